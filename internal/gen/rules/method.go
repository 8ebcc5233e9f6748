// The method of one rule: a list of steps, each nested in the one before.

package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A step is a declaration, a test, or a loop over both orders of two operands.
type step struct {
	declare, value string
	test           string
	swap           [2]string
}

type methodWriter struct {
	*generator
	rule      *Rule
	steps     []step
	hooks     []step // asked only once the whole shape has matched
	bound     map[string]bool
	constants map[string]bool
	temps     int
}

func (g *generator) method(matcher *Matcher, rule *Rule) error {
	w := &methodWriter{generator: g, rule: rule, bound: map[string]bool{}, constants: map[string]bool{}}
	root := rule.Pattern
	if root.Name != "" && root.Name != "v" {
		w.steps = append(w.steps, step{declare: root.Name, value: "v"})
	}
	params := w.variables(operands(root))
	w.testFlags(root, "v")
	if root.IsConst() {
		w.matchConst(root, "v")
	}
	for i, arg := range operands(root) {
		w.match(arg, params[i], true)
	}
	w.steps = append(w.steps, w.hooks...)
	for _, condition := range rule.Conditions {
		w.steps = append(w.steps, step{test: strings.TrimSpace(condition)})
	}
	action := rule.Result
	if g.Rewrite {
		result, err := parseTree(rule.Result)
		if err != nil {
			return err
		}
		w.steps = append(w.steps, step{test: fmt.Sprintf("m.allow(%q, v)", rule.Name)})
		action = "m.replace(v, " + w.build(result, "t") + ")"
	}
	body := w.nest(action + "\nreturn true")
	body = declareIfUsed("op", "f.Op(v)", body)
	body = declareIfUsed("t", "f.Type(v)", body)
	body = declareIfUsed("f", "m.f", body)
	g.line("\nfunc (m *%s) %s(%s ir.Value, %s) bool {\n%s\n}",
		g.Receiver, methodName(rule), strings.Join(append([]string{"v"}, params...), ", "), matcher.Params, body)
	return nil
}

// nest wraps the action in the steps, from the inside out.
func (w *methodWriter) nest(code string) string {
	canFail := false
	for i := len(w.steps) - 1; i >= 0; i-- {
		switch s := w.steps[i]; {
		case s.test != "":
			for ; i > 0 && canJoin(w.steps[i-1].test) && canJoin(s.test); i-- {
				s.test = w.steps[i-1].test + " && " + s.test
			}
			code, canFail = "if "+s.test+" {\n"+code+"\n}", true
		case s.declare != "":
			if mentions(code, strings.TrimSuffix(s.declare, ", _")) {
				code = s.declare + " := " + s.value + "\n" + code
			}
		default:
			code = fmt.Sprintf("for range 2 {\n%s\n%s, %s = %[3]s, %[2]s\n}", code, s.swap[0], s.swap[1])
		}
	}
	if canFail {
		code += "\nreturn false"
	}
	return code
}

func canJoin(test string) bool { return test != "" && !strings.ContainsAny(test, ";|") }

func (w *methodWriter) test(format string, args ...any) {
	w.steps = append(w.steps, step{test: fmt.Sprintf(format, args...)})
}

// variables names the values that the nodes match: by their own names where those are new.
func (w *methodWriter) variables(nodes []*Node) []string {
	var names []string
	for _, n := range nodes {
		if n.Name == "" || w.bound[n.Name] {
			w.temps++
			names = append(names, fmt.Sprint("v", w.temps))
		} else {
			w.bound[n.Name] = true
			names = append(names, n.Name)
		}
	}
	return names
}

// match adds the steps that test value against n. The dispatcher has already
// tested the operation of a root's operand.
func (w *methodWriter) match(n *Node, value string, opTested bool) {
	if n.Name != "" && n.Name != value {
		w.test("%s == %s", value, n.Name)
	}
	if n.Integer != "" {
		w.test("f.IsConst(%s, %s)", value, n.Integer)
	}
	if len(n.Ops) > 0 && !opTested {
		w.test("%s", oneOf("f.Op("+value+")", n.Ops))
	}
	if len(n.Types) > 0 {
		w.test("%s", oneOf("f.Type("+value+")", n.Types))
	}
	if n.IsConst() {
		w.matchConst(n, value)
	} else if len(n.Ops) > 0 {
		w.matchInstruction(n, value)
	}
}

func (w *methodWriter) testFlags(n *Node, value string) {
	for _, flag := range n.Flags {
		w.test("f.Flags(%s)&%s != 0", value, flag)
	}
}

func (w *methodWriter) matchConst(n *Node, value string) {
	if len(n.Args) == 0 {
		return
	}
	switch bits := n.Args[0]; {
	case bits.Integer != "" || w.constants[bits.Name]:
		w.test("f.IsConst(%s, %s)", value, cmp.Or(bits.Integer, bits.Name))
	case bits.Name != "":
		w.constants[bits.Name] = true
		w.steps = append(w.steps, step{declare: bits.Name + ", _", value: "f.Const(" + value + ")"})
	}
}

func (w *methodWriter) matchInstruction(n *Node, value string) {
	w.testFlags(n, value)
	if n.Mark == '!' || !w.Rewrite && n.Mark != '?' && !OpOf(n.Ops[0]).IsFloating() {
		w.hooks = append(w.hooks, step{test: "m.covers(v, " + value + ")"})
	}
	names := w.variables(n.Args)
	for i, name := range names {
		w.steps = append(w.steps, step{declare: name, value: fmt.Sprintf("f.Arg(%s, %d)", value, i)})
	}
	ordered := slices.ContainsFunc(n.Ops, func(op string) bool { return !OpOf(op).IsCommutative() })
	if !ordered && w.orderMatters(w.rule, n) {
		w.steps = append(w.steps, step{swap: [2]string(names)})
	}
	for i, arg := range n.Args {
		w.match(arg, names[i], false)
	}
}

// integer returns the Go expression of a result that is a constant, or "".
func (w *methodWriter) integer(n *Node) string {
	if w.constants[n.Name] {
		return n.Name
	}
	return n.Integer
}

// build returns the Go expression that makes a result; a constant gets type typ.
func (w *methodWriter) build(n *Node, typ string) string {
	if bits := w.integer(n); bits != "" {
		return fmt.Sprintf("f.Int(%s, %s)", typ, bits)
	}
	if len(n.Ops) == 0 {
		return cmp.Or(n.Name, n.Value)
	}
	if len(n.Types) > 0 {
		typ = n.Types[0]
	}
	op, flags := n.Ops[0], cmp.Or(strings.Join(n.Flags, "|"), "0")
	var args []string
	for _, arg := range n.Args {
		args = append(args, w.build(arg, typ))
	}
	switch {
	case len(args) == 3:
		return fmt.Sprintf("m.choose(%s)", strings.Join(args, ", "))
	case len(args) == 1 && (len(n.Types) > 0 || OpOf(op).IsConversion()):
		return fmt.Sprintf("m.convert(%s, %s, %s, %s)", op, typ, flags, args[0])
	case len(args) == 1:
		return fmt.Sprintf("m.unary(%s, %s, %s)", op, flags, args[0])
	case w.integer(n.Args[1]) != "":
		return fmt.Sprintf("m.withConst(%s, %s, %s, %s)", op, flags, args[0], w.integer(n.Args[1]))
	case w.integer(n.Args[0]) != "":
		return fmt.Sprintf("m.constWith(%s, %s, %s, %s)", op, flags, w.integer(n.Args[0]), args[1])
	}
	return fmt.Sprintf("m.binary(%s, %s, %s, %s)", op, flags, args[0], args[1])
}
