package rules

import (
	"fmt"
	"go/token"
	"regexp"
	"strings"

	"lucc/ir"
)

// A Matcher is an ordered list of rules.
type Matcher struct {
	Name   string
	Params string // Go parameters that follow the value
	Rules  []*Rule
}

// A Rule is one pattern and what becomes of it.
type Rule struct {
	Name       string
	Where      string // file:line
	Pattern    *Node
	Conditions []string
	Result     string
}

// A Node is a part of a pattern or of a result.
type Node struct {
	Name    string // the variable that it binds or uses
	Integer string // a Go expression, if it is a constant
	Value   string // a Go expression that yields it

	Ops   []string // alternatives, as Go expressions
	Flags []string // Go expressions
	Types []string // alternatives, as Go expressions
	Mark  byte     // '!', '?' or zero
	Args  []*Node
}

var flagNames = map[string]string{
	"nsw": "ir.NoSignedWrap", "nuw": "ir.NoUnsignedWrap", "exact": "ir.Exact", "finite": "ir.Finite",
	"nsz": "ir.NoSignedZero", "reassoc": "ir.Reassociate", "recip": "ir.Reciprocal",
}

var (
	matcherLine = regexp.MustCompile(`^matcher (\w+)\((.*)\)$`)
	ruleLine    = regexp.MustCompile(`^([a-z][a-z0-9-]*):\s+(.*?)\s+=>\s+(.*)$`)
	literal     = regexp.MustCompile(`^(-?(0x[0-9a-fA-F]+|[0-9]+)|true|false)$`)
	wordPrefix  = regexp.MustCompile(`^-?\w+`)
)

// Parse adds the rules of a file to matchers. Rules ahead of the file's first
// matcher line go to the last matcher so far.
func Parse(matchers []*Matcher, file, text string) ([]*Matcher, error) {
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		where := fmt.Sprintf("%s:%d", file, i+1)
		line := withoutComment(lines[i])
		if line == "" {
			continue
		}
		for i+1 < len(lines) && strings.IndexAny(lines[i+1], " \t") == 0 {
			i++
			line += " " + withoutComment(lines[i])
		}
		if parts := matcherLine.FindStringSubmatch(line); parts != nil {
			matchers = append(matchers, &Matcher{Name: parts[1], Params: parts[2]})
			continue
		}
		if len(matchers) == 0 {
			return nil, fmt.Errorf("%s: a rule needs a matcher line before it", where)
		}
		rule, err := parseRule(line)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", where, err)
		}
		rule.Where = where
		last := matchers[len(matchers)-1]
		last.Rules = append(last.Rules, rule)
	}
	return matchers, nil
}

func withoutComment(line string) string {
	line, _, _ = strings.Cut(line, "//")
	return strings.TrimSpace(line)
}

func parseRule(line string) (*Rule, error) {
	parts := ruleLine.FindStringSubmatch(line)
	if parts == nil {
		return nil, fmt.Errorf(`want "name: pattern => result"`)
	}
	clauses := strings.Split(parts[2], " if ")
	pattern, err := parseTree(clauses[0])
	if err != nil {
		return nil, err
	}
	if len(pattern.Ops) == 0 {
		return nil, fmt.Errorf("the pattern must be an instruction")
	}
	for _, node := range pattern.All() {
		for _, name := range node.Ops {
			op := OpOf(name)
			if op == ir.Invalid {
				return nil, fmt.Errorf("unknown operation %s", name)
			}
			if op != ir.Const && !op.IsVariadic() && len(node.Args) > op.Arity() {
				return nil, fmt.Errorf("%s has only %d operands", name, op.Arity())
			}
		}
	}
	return &Rule{Name: parts[1], Pattern: pattern, Conditions: clauses[1:], Result: parts[3]}, nil
}

// OpOf returns the operation that an element of Node.Ops names, or ir.Invalid.
func OpOf(expr string) ir.Op { return ir.OpNamed(strings.ToLower(strings.TrimPrefix(expr, "ir."))) }

// All returns n and all the nodes beneath it.
func (n *Node) All() []*Node {
	all := []*Node{n}
	for _, arg := range n.Args {
		all = append(all, arg.All()...)
	}
	return all
}

// IsConst reports whether a pattern matches only constants.
func (n *Node) IsConst() bool { return n.Integer != "" || len(n.Ops) == 1 && n.Ops[0] == "ir.Const" }

// A parser keeps its first error, and then acts as if its text had ended.
type parser struct {
	rest string
	err  error
}

func parseTree(text string) (*Node, error) {
	p := &parser{rest: text}
	node := p.node()
	if strings.TrimSpace(p.rest) != "" {
		p.fail("the end")
	}
	return node, p.err
}

func (p *parser) fail(want string) {
	if p.err == nil {
		p.err = fmt.Errorf("want %s at %q", want, p.rest)
	}
	p.rest = ""
}

func (p *parser) accept(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

func (p *parser) word() string {
	word := wordPrefix.FindString(p.rest)
	if word == "" {
		p.fail("a name")
	}
	p.rest = p.rest[len(word):]
	return word
}

func (p *parser) goUntil(closer string) string {
	code, rest, ok := strings.Cut(p.rest, closer)
	if !ok {
		p.fail(closer)
	}
	p.rest = rest
	return code
}

func (p *parser) node() *Node {
	n := &Node{}
	switch {
	case p.accept("{"):
		n.Integer = p.goUntil("}")
	case p.accept("["):
		n.Value = p.goUntil("]")
	case p.accept("("):
		p.instruction(n)
	default:
		p.atom(n)
	}
	return n
}

func (p *parser) atom(n *Node) {
	switch word := p.word(); {
	case literal.MatchString(word):
		n.Integer = strings.NewReplacer("true", "-1", "false", "0").Replace(word)
	case word == "m" || word == "f" || word == "t" || word == "op" || !token.IsIdentifier(word):
		p.fail("another name than " + word)
	case word != "_":
		n.Name = word
	}
	if p.accept("@(") {
		p.instruction(n)
	} else {
		p.types(n)
	}
}

func (p *parser) instruction(n *Node) {
	n.Ops = p.alternatives()
	for p.accept(".") {
		if p.accept("{") {
			n.Flags = append(n.Flags, p.goUntil("}"))
		} else if flag, ok := flagNames[p.word()]; ok {
			n.Flags = append(n.Flags, flag)
		} else {
			p.fail("a known flag")
		}
	}
	p.types(n)
	for _, mark := range []string{"!", "?"} {
		if p.accept(mark) {
			n.Mark = mark[0]
		}
	}
	for p.err == nil {
		p.rest = strings.TrimSpace(p.rest)
		if p.accept(")") {
			return
		}
		n.Args = append(n.Args, p.node())
	}
}

func (p *parser) types(n *Node) {
	if p.accept("<") {
		if n.Types = p.alternatives(); !p.accept(">") {
			p.fail(">")
		}
	}
}

func (p *parser) alternatives() []string {
	if p.accept("{") {
		return []string{p.goUntil("}")}
	}
	names := []string{"ir." + p.word()}
	for p.accept("|") {
		names = append(names, "ir."+p.word())
	}
	return names
}
