// Package rules simplifies one pure instruction at a time, by the identities
// in its .rules files. No rule may make code worse, and none may undo another.
//
// The rules keep values in one form: a constant is the second operand, x-c is
// an addition, a product with a power of two is a shift, a comparison with a
// constant is strict and one without is "less", and an address has its
// constant offset outermost.
package rules

//go:generate go run lucc/internal/gen/rules/rulegen -rewrite -receiver Rewriter -o rules_gen.go any.rules arithmetic.rules bitwise.rules conversion.rules compare.rules select.rules address.rules float.rules

import (
	"lucc/internal/dense"
	"lucc/internal/diag"
	"lucc/internal/fold"
	"lucc/ir"
)

// maxDepth bounds how far one rewrite may lead to others.
const maxDepth = 24

// A Rewriter applies the rules to one function. Its storage is reused.
type Rewriter struct {
	f     *ir.Func
	gate  *diag.Gate
	host  Host
	facts []facts // by value

	root, result ir.Value
	depth        int
}

// A Host takes each instruction that a rule makes.
type Host interface {
	// Visit simplifies v as it would any other instruction, and returns what stands for it.
	Visit(v ir.Value) ir.Value
}

type facts struct {
	known
	uses int32 // an estimate, fit only for judging profit
}

// Begin starts on a function, whose instructions must then be seen after their operands.
func (m *Rewriter) Begin(f *ir.Func, gate *diag.Gate, host Host) {
	m.f, m.gate, m.host, m.depth = f, gate, host, 0
	m.facts = dense.Zeroed(m.facts, f.NumValues())
	for v := range f.Values() {
		for _, arg := range f.Args(v) {
			m.facts[arg].uses++
		}
	}
}

// Rewrite returns a simpler value that equals a pure instruction, or zero. It
// may put v's operands in order, and adds what it needs ahead of v.
func (m *Rewriter) Rewrite(v ir.Value) ir.Value {
	f := m.f
	op := f.Op(v)
	if f.Op(f.Arg(v, 0)) <= ir.Poison {
		if folded := fold.Inst(f, v); folded != 0 && m.allow("fold", v) {
			return folded
		}
	}
	if op == ir.Vector {
		return 0
	}
	m.orderOperands(v, op)
	if m.depth >= maxDepth {
		return 0
	}
	outer := m.root
	m.root = v
	m.depth++
	matched := op >= ir.Trunc && m.anyWidth(v) || !f.Type(v).IsWide() && !f.Type(f.Arg(v, 0)).IsWide() && m.scalar(v)
	m.depth--
	m.root = outer
	if matched {
		return m.result
	}
	return m.learn(v)
}

func (m *Rewriter) orderOperands(v ir.Value, op ir.Op) {
	f := m.f
	if op.Arity() != 2 {
		return
	}
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	constantFirst := f.Op(x) <= ir.WideConst && f.Op(y) > ir.WideConst
	switch op {
	case ir.SGt, ir.SGe, ir.UGt, ir.UGe:
		if f.Op(y) > ir.WideConst {
			f.Rewrite(v, op.Swapped(), f.Flags(v), y, x)
		}
	default:
		if constantFirst && (op.IsCommutative() || op.IsIntCompare()) {
			f.Rewrite(v, op.Swapped(), f.Flags(v), y, x)
		}
	}
}

// Moved records that the users of v are about to use w instead.
func (m *Rewriter) Moved(v, w ir.Value) {
	m.facts = dense.Extended(m.facts, m.f.NumValues())
	if uses := m.facts[v].uses; uses > 0 {
		m.count(w, uses, 0)
		m.count(v, -uses, 0)
	}
}

// Swapped records that one use of v has become a use of w.
func (m *Rewriter) Swapped(v, w ir.Value) {
	m.facts = dense.Extended(m.facts, m.f.NumValues())
	m.count(w, 1, 0)
	m.count(v, -1, 0)
}

// count changes the uses of v. A pure instruction uses its operands only while it is used itself.
func (m *Rewriter) count(v ir.Value, change int32, depth int) {
	uses := &m.facts[v].uses
	before := *uses
	*uses += change
	if (before > 0) == (*uses > 0) || depth == 4 || !m.f.Op(v).IsPure() {
		return
	}
	for _, arg := range m.f.Args(v) {
		m.count(arg, max(-1, min(change, 1)), depth+1)
	}
}

// HasOneUse reports whether v seems to have no more than one user.
func (m *Rewriter) HasOneUse(v ir.Value) bool { return int(v) >= len(m.facts) || m.facts[v].uses <= 1 }

// The rest is what the generated code calls.

func (m *Rewriter) covers(_, inner ir.Value) bool { return m.HasOneUse(inner) }

func (m *Rewriter) allow(name string, v ir.Value) bool { return m.gate.Allow(name, m.f.Loc(v).Pos) }

func (m *Rewriter) replace(_, result ir.Value) { m.result = m.f.Resolve(result) }

func (m *Rewriter) visit(v ir.Value) ir.Value {
	m.facts = dense.Extended(m.facts, m.f.NumValues())
	return m.host.Visit(v)
}

func (m *Rewriter) convert(op ir.Op, t ir.Type, flags ir.Flags, x ir.Value) ir.Value {
	if m.f.Type(x) == t {
		return x
	}
	b := m.f.Before(m.root)
	return m.visit(b.Emit(op, t, flags, x))
}

func (m *Rewriter) unary(op ir.Op, flags ir.Flags, x ir.Value) ir.Value {
	b := m.f.Before(m.root)
	return m.visit(b.Unary(op, flags, x))
}

func (m *Rewriter) binary(op ir.Op, flags ir.Flags, x, y ir.Value) ir.Value {
	b := m.f.Before(m.root)
	if op.IsCompare() {
		return m.visit(b.Compare(op, x, y))
	}
	return m.visit(b.Binary(op, flags, x, y))
}

func (m *Rewriter) withConst(op ir.Op, flags ir.Flags, x ir.Value, c int64) ir.Value {
	t := m.f.Type(x)
	if op == ir.PtrAdd {
		t = ir.I64
	}
	return m.binary(op, flags, x, m.f.Int(t, c))
}

func (m *Rewriter) constWith(op ir.Op, flags ir.Flags, c int64, y ir.Value) ir.Value {
	return m.binary(op, flags, m.f.Int(m.f.Type(y), c), y)
}

func (m *Rewriter) choose(cond, x, y ir.Value) ir.Value {
	b := m.f.Before(m.root)
	return m.visit(b.Select(cond, x, y))
}
