// Scopes.
//
// An identifier's entry holds its innermost meaning in each name space, so a
// lookup is a load. A binding made inside a block goes on a stack with what it
// hides, and closing the block undoes it.
//
// Cost: constant per lookup and per binding.

package sema

import (
	"iter"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// A space is one of C's name spaces.
type space uint8

const (
	ordinary space = iota // holds an ast.Decl
	tags                  // holds an ast.Type
	labels                // holds an ast.Label
)

// inBlock marks a slot that holds an index into the binding stack. Any other
// slot holds the meaning itself, which is that of file scope.
const inBlock = 1 << 31

type binding struct {
	name    ast.Name
	space   space
	meaning uint32
	hidden  uint32 // the slot's former content
}

type scopes struct {
	bindings []binding
	start    int // the current scope's first binding
	depth    int // zero at file scope
}

// A Scope is what is needed to return to the enclosing scope.
type Scope struct{ start int }

// OpenScope enters a block scope.
func (c *Checker) OpenScope() Scope {
	outer := Scope{c.start}
	c.start = len(c.bindings)
	c.depth++
	return outer
}

// CloseScope leaves the scope that OpenScope entered.
func (c *Checker) CloseScope(outer Scope) {
	for i := len(c.bindings) - 1; i >= c.start; i-- {
		b := &c.bindings[i]
		*slot(c.names.Entry(b.name), b.space) = b.hidden
	}
	c.bindings = c.bindings[:c.start]
	c.start = outer.start
	c.depth--
}

func slot(entry *lex.Entry, s space) *uint32 {
	switch s {
	case ordinary:
		return &entry.Ordinary
	case tags:
		return &entry.Tag
	}
	return &entry.Label
}

func (c *Checker) meaning(content uint32) uint32 {
	if content&inBlock != 0 {
		return c.bindings[content&^inBlock].meaning
	}
	return content
}

// bind gives name a meaning in the current scope.
func (c *Checker) bind(s space, name ast.Name, meaning uint32) {
	content := slot(c.names.Entry(name), s)
	if c.depth == 0 {
		*content = meaning
		return
	}
	c.bindings = append(c.bindings, binding{name, s, meaning, *content})
	*content = uint32(len(c.bindings)-1) | inBlock
}

// boundHere returns the meaning that the current scope gives name, or zero.
func (c *Checker) boundHere(s space, name ast.Name) uint32 {
	content := *slot(c.names.Entry(name), s)
	if c.depth == 0 || content&inBlock != 0 && int(content&^inBlock) >= c.start {
		return c.meaning(content)
	}
	return 0
}

func (c *Checker) lookup(name ast.Name) ast.Decl {
	return ast.Decl(c.meaning(c.names.Entry(name).Ordinary))
}

// declaredHere returns the valid declaration of name in the current scope, or zero.
func (c *Checker) declaredHere(name ast.Name) ast.Decl {
	if d := ast.Decl(c.boundHere(ordinary, name)); d != 0 && c.u.Decl(d).Kind != ast.DeclInvalid {
		return d
	}
	return 0
}

// linked returns the entity with linkage that has the name, in scope or not.
func (c *Checker) linked(name ast.Name) ast.Decl { return ast.Decl(c.names.Entry(name).Aux) }

// IsDeclared reports whether name is an ordinary identifier in scope.
func (c *Checker) IsDeclared(name ast.Name) bool { return c.names.Entry(name).Ordinary != 0 }

// IsTypedef reports whether name is a typedef name in the current scope.
func (c *Checker) IsTypedef(name ast.Name) bool {
	return c.u.Decl(c.lookup(name)).Kind == ast.DeclTypedef
}

// suggest adds to d the candidate that name may be a misspelling of.
func (c *Checker) suggest(d *diag.Diagnostic, pos source.Pos, name ast.Name, candidates iter.Seq[string]) {
	const budget = 50 // each search reads every name
	if d == nil || c.suggestions >= budget {
		return
	}
	c.suggestions++
	written := c.spell(name)
	if best := diag.Closest(written, candidates); best != "" && len(written) > 2 {
		d.Message += "; did you mean '" + best + "'?"
		d.Fix(pos, len(written), best)
	}
}

// visible yields the names in scope whose declarations are of the given kinds.
func (c *Checker) visible(kinds ...ast.DeclKind) iter.Seq[string] {
	var wanted [ast.DeclEnumerator + 1]bool
	for _, kind := range kinds {
		wanted[kind] = true
	}
	return func(yield func(string) bool) {
		for name := ast.Name(1); int(name) < c.names.Len(); name++ {
			entry, n := c.names.Entry(name), c.u.Decl(c.lookup(name))
			isKeyword := entry.Keyword != lex.Identifier
			candidate := wanted[n.Kind] && !n.Is(ast.ImplicitlyDeclared) ||
				wanted[ast.DeclTypedef] && isKeyword || wanted[ast.DeclFunc] && entry.Macro != 0
			if candidate && !yield(c.names.Name(name)) {
				return
			}
		}
	}
}
