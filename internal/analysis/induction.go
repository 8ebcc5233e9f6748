// Induction variables and trip counts.
//
// These are questions about one loop, answered from its header's phis and the
// test at its latch. They need a loop with one edge in and one edge back.
//
// Cost: constant per question; expressions are followed to a fixed depth.

package analysis

import "lucc/ir"

const maxExpressionDepth = 6

// A Cycle is a loop with one edge into its header from outside, and one from inside.
type Cycle struct {
	Loop                     Loop
	Header, Preheader, Latch ir.Block
	Entry, Back              int // the positions of those edges among the header's predecessors

	f     *ir.Func
	loops *Loops
}

// Cycle describes l, if it has that shape.
func (t *Loops) Cycle(f *ir.Func, l Loop) (Cycle, bool) {
	header := t.Header(l)
	preds := f.Preds(header)
	if len(preds) != 2 || t.IsIrreducible(l) {
		return Cycle{}, false
	}
	c := Cycle{Loop: l, Header: header, Entry: 0, Back: 1, f: f, loops: t}
	if t.Contains(l, preds[0].Block) {
		c.Entry, c.Back = 1, 0
	}
	c.Preheader, c.Latch = preds[c.Entry].Block, preds[c.Back].Block
	return c, !t.Contains(l, c.Preheader) && t.Contains(l, c.Latch)
}

// IsInvariant reports whether v is defined outside the loop.
func (c *Cycle) IsInvariant(v ir.Value) bool { return !c.loops.Contains(c.Loop, c.f.Block(v)) }

// An Induction is a header phi that each iteration advances by an invariant.
type Induction struct {
	Phi   ir.Value
	Start ir.Value
	Next  ir.Value // Phi + Step, an Add or a PtrAdd
	Step  ir.Value
}

// Induction reports whether v is an induction variable of the loop.
func (c *Cycle) Induction(v ir.Value) (Induction, bool) {
	f := c.f
	if f.Op(v) != ir.Phi || f.Block(v) != c.Header || f.Type(v).IsWide() || f.Type(v) == ir.Bool {
		return Induction{}, false
	}
	next := f.Arg(v, c.Back)
	if op := f.Op(next); op != ir.Add && op != ir.PtrAdd {
		return Induction{}, false
	}
	base, step := f.Arg(next, 0), f.Arg(next, 1)
	if step == v {
		base, step = step, base
	}
	return Induction{Phi: v, Start: f.Arg(v, c.Entry), Next: next, Step: step}, base == v && c.IsInvariant(step)
}

// Stride returns the constant by which v grows from one iteration to the next,
// wrapping in its type, if it is computed linearly from induction variables.
func (c *Cycle) Stride(v ir.Value) (int64, bool) { return c.stride(v, 0, maxExpressionDepth) }

// stride is Stride for a value all of whose operations must make the promise.
func (c *Cycle) stride(v ir.Value, promise ir.Flags, depth int) (int64, bool) {
	f, t := c.f, c.f.Type(v)
	if c.IsInvariant(v) {
		return 0, true
	}
	if iv, ok := c.Induction(v); ok {
		step, isConst := f.Const(iv.Step)
		return step, isConst && f.Flags(iv.Next)&promise == promise && (step >= 0 || promise&ir.NoUnsignedWrap == 0)
	}
	if depth == 0 || t.IsWide() {
		return 0, false
	}
	op := f.Op(v)
	switch op {
	case ir.SExt, ir.ZExt:
		inner := ExtensionPromise(f, v)
		x, ok := c.stride(f.Arg(v, 0), inner, depth-1)
		// A signed value that crosses zero jumps when it is then read as unsigned.
		return x, ok && (op == ir.ZExt || promise&ir.NoUnsignedWrap == 0)
	case ir.Add, ir.PtrAdd, ir.Sub, ir.Mul, ir.Shl:
	case ir.Trunc:
		x, ok := c.stride(f.Arg(v, 0), 0, depth-1)
		return t.Wrap(x), ok && promise == 0
	default:
		return 0, false
	}
	x, ok := c.stride(f.Arg(v, 0), promise, depth-1)
	if !ok || f.Flags(v)&promise != promise {
		return 0, false
	}
	y, ok := f.Const(f.Arg(v, 1))
	switch op {
	case ir.Mul:
		x, ok = x*y, ok && (y >= 0 || promise&ir.NoUnsignedWrap == 0)
	case ir.Shl:
		x <<= y & 63
	case ir.Sub:
		y, ok = c.stride(f.Arg(v, 1), promise, depth-1)
		x -= y
	default:
		y, ok = c.stride(f.Arg(v, 1), promise, depth-1)
		x += y
	}
	return t.Wrap(x), ok && (promise == 0 || t.Wrap(x) == x)
}

// EmitFirst adds code that computes v as it is in the first iteration. v must have a stride.
func (c *Cycle) EmitFirst(at *ir.Builder, v ir.Value) ir.Value {
	return c.emitFirst(at, v, ir.Invalid, c.f.Type(v))
}

// emitFirst computes the first value of v, extended to type t. Extensions go to
// the leaves, since the promises that the stride rests on may be broken in a
// first iteration that does not use v.
func (c *Cycle) emitFirst(at *ir.Builder, v ir.Value, extension ir.Op, t ir.Type) ir.Value {
	f := c.f
	switch op := f.Op(v); {
	case c.IsInvariant(v):
	case op == ir.Phi:
		v = f.Arg(v, c.Entry)
	case op == ir.Trunc:
		v = at.Convert(op, f.Type(v), c.EmitFirst(at, f.Arg(v, 0)))
	case op == ir.SExt || op == ir.ZExt:
		if ExtensionPromise(f, v) == ir.NoSignedWrap {
			op = ir.SExt
		}
		return c.emitFirst(at, f.Arg(v, 0), op, t)
	case op == ir.PtrAdd:
		return at.Binary(op, 0, c.EmitFirst(at, f.Arg(v, 0)), c.EmitFirst(at, f.Arg(v, 1)))
	default:
		return at.Binary(op, 0, c.emitFirst(at, f.Arg(v, 0), extension, t), c.emitFirst(at, f.Arg(v, 1), extension, t))
	}
	return at.Resize(extension, t, v)
}

// ExtensionPromise returns the flag that lets an SExt or ZExt move inside the arithmetic that feeds it.
func ExtensionPromise(f *ir.Func, extension ir.Value) ir.Flags {
	if f.Op(extension) == ir.SExt || f.NoUnsignedWrap(extension) {
		return ir.NoSignedWrap // of a value that is not negative, the two extensions agree
	}
	return ir.NoUnsignedWrap
}

// A Count is a test at the latch that bounds the iterations. The loop goes round
// again while "x Op Limit" holds, where x starts as Start+Offset and grows by Step.
type Count struct {
	Induction Induction
	Compare   ir.Value
	Op        ir.Op
	Limit     ir.Value
	Offset    int64
	Step      int64
	Guarded   bool // a strict test with a step of one, which Start is known to pass
	Exit      int  // the latch's successor that leaves the loop
}

// Count finds the loop's bound, if it has one that it surely reaches. Other exits may come first.
func (c *Cycle) Count() (Count, bool) {
	f, branch := c.f, c.f.Last(c.Latch)
	if f.Op(branch) != ir.Branch || !f.Op(f.Arg(branch, 0)).IsIntCompare() {
		return Count{}, false
	}
	count := Count{Compare: f.Arg(branch, 0), Exit: 1 - int(f.Preds(c.Header)[c.Back].Index)}
	tested := f.Arg(count.Compare, 0)
	count.Op, count.Limit = f.Op(count.Compare), f.Arg(count.Compare, 1)
	if c.IsInvariant(tested) {
		tested, count.Op, count.Limit = count.Limit, count.Op.Swapped(), tested
	}
	if count.Exit == 0 {
		count.Op = count.Op.Negated()
	}
	phi := tested
	if op := f.Op(tested); op == ir.Add || op == ir.PtrAdd {
		phi = f.Arg(tested, 0)
	}
	iv, ok := c.Induction(phi)
	if !ok || tested != phi && tested != iv.Next || !c.IsInvariant(count.Limit) {
		return Count{}, false
	}
	count.Induction = iv
	if count.Step, ok = f.Const(iv.Step); tested != phi {
		count.Offset = count.Step
	}
	count.Guarded = count.isStrict() && magnitude(count.Offset) == 1 && c.isGuarded(count.Op, iv.Start, count.Limit)
	return count, ok && !c.loops.Contains(c.Loop, f.Succs(c.Latch)[count.Exit].Block) && count.isReached(f)
}

// isGuarded reports whether the branch that leads to the loop has found that "x op y" holds.
func (c *Cycle) isGuarded(op ir.Op, x, y ir.Value) bool {
	f, preds := c.f, c.f.Preds(c.Preheader)
	if len(preds) != 1 || f.Op(f.Last(preds[0].Block)) != ir.Branch {
		return false
	}
	cond := f.Arg(f.Last(preds[0].Block), 0)
	tested := f.Op(cond)
	if !tested.IsIntCompare() {
		return false
	}
	if preds[0].Index == 1 {
		tested = tested.Negated()
	}
	a, b := f.Arg(cond, 0), f.Arg(cond, 1)
	if tested == ir.Ne && f.IsConst(b, 0) {
		tested = ir.UGt
	}
	// A test of narrow values holds of their extensions too.
	same := func(wide, narrow ir.Value) bool {
		if bits, ok := f.Const(narrow); ok && bits >= 0 && f.IsConst(wide, bits) {
			return true
		}
		keepsOrder := f.Op(wide) == ir.SExt || f.Op(wide) == ir.ZExt && (op >= ir.ULt) && f.Op(x) != ir.SExt && f.Op(y) != ir.SExt
		return wide == narrow || keepsOrder && f.Arg(wide, 0) == narrow
	}
	return tested == op && same(x, a) && same(y, b) || tested == op.Swapped() && same(x, b) && same(y, a)
}

// isReached reports whether the counter must come to its limit, and not step over it.
func (n *Count) isReached(f *ir.Func) bool {
	const maxStep = 1 << 30
	next, t := n.Induction.Next, f.Type(n.Induction.Phi)
	if n.Step == 0 || n.Step > maxStep || n.Step < -maxStep || n.Op == ir.Eq {
		return false
	}
	isUnit := n.Step == 1 || n.Step == -1
	if n.Op == ir.Ne {
		return isUnit || f.NoSignedWrap(next)
	}
	rises := n.Op == ir.SLt || n.Op == ir.SLe || n.Op == ir.ULt || n.Op == ir.ULe
	if rises != (n.Step > 0) {
		return false
	}
	switch isSigned := n.Op <= ir.SLe; {
	case isUnit && n.isStrict():
		return true
	case t == ir.Ptr:
		return !isSigned && f.NoSignedWrap(next)
	case isSigned && f.NoSignedWrap(next), !isSigned && rises && f.NoUnsignedWrap(next):
		return true
	}
	// With a constant limit, the step that follows the last good value may be seen not to wrap.
	limit, ok := f.Const(n.Limit)
	good, exists := Satisfying(n.Op, limit, t)
	return ok && exists && t.Unsigned(-1)-good.Span >= magnitude(n.Step)
}

func (n *Count) isStrict() bool {
	return n.Op == ir.SLt || n.Op == ir.SGt || n.Op == ir.ULt || n.Op == ir.UGt
}

// EmitRepeats adds code that computes, as an I64, how often the back edge is taken.
func (n *Count) EmitRepeats(at *ir.Builder) ir.Value {
	f := at.Func
	first, limit := n.Induction.Start, n.Limit
	if f.Type(first) == ir.Ptr {
		first, limit = at.Convert(ir.PtrToInt, ir.I64, first), at.Convert(ir.PtrToInt, ir.I64, limit)
	}
	t := f.Type(first)
	first = at.Binary(ir.Add, 0, first, f.Int(t, n.Offset))
	low, high := first, limit
	if n.Step < 0 {
		low, high = high, low
	}
	repeats := at.Resize(ir.ZExt, ir.I64, at.Binary(ir.Sub, 0, high, low))
	step, one := f.Int(ir.I64, int64(magnitude(n.Step))), f.Int(ir.I64, 1)
	if n.Op == ir.Ne || n.Guarded {
		return at.Binary(ir.UDiv, 0, repeats, step)
	}
	if n.isStrict() {
		repeats = at.Binary(ir.Sub, 0, repeats, one)
	}
	repeats = at.Binary(ir.Add, 0, at.Binary(ir.UDiv, 0, repeats, step), one)
	return at.Select(at.Compare(n.Op, first, limit), repeats, f.Int(ir.I64, 0))
}

// Repeats returns how often the back edge is taken, if that is a constant.
func (n *Count) Repeats(f *ir.Func) (uint64, bool) {
	t := f.Type(n.Limit)
	start, startKnown := f.Const(n.Induction.Start)
	limit, limitKnown := f.Const(n.Limit)
	if !startKnown || !limitKnown {
		return 0, false
	}
	first := t.Wrap(start + n.Offset)
	if goesOn, _ := (Arc{First: first}).Decide(n.Op, limit, t); !goesOn {
		return 0, true
	}
	distance := t.Unsigned(limit - first)
	if n.Step < 0 {
		distance = t.Unsigned(first - limit)
	}
	if n.isStrict() || n.Op == ir.Ne {
		distance--
	}
	return distance/magnitude(n.Step) + 1, true
}
