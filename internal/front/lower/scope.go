// Local variables, and what must be undone when they go out of scope.
//
// A variable is a stack slot. When optimizing, a scalar that keeps its first
// value is just that value, and a slot that will stay in memory gets lifetime
// marks. Both need the declaration to come before every use, so neither is
// done in a block that can be entered in the middle.

package lower

import (
	"slices"

	"lucc/internal/front/ast"
	"lucc/ir"
)

type local struct {
	value ir.Value // its address; zero until it is needed
	bound bool     // value is instead the variable's value
}

// A cleanup is an entry of the one stack that every way out of a scope unwinds.
type cleanup struct {
	kind  cleanupKind
	decl  ast.Decl
	value ir.Value
}

type cleanupKind uint8

const (
	endLifetime cleanupKind = iota
	restoreStack
	keepStack // was restoreStack, until alloca put something above it
	callCleanup
)

// maxMarkedDepth bounds the lifetime marks that one jump can need.
const maxMarkedDepth = 32

// A scope describes the innermost block.
type scope struct {
	nesting  int
	depth    int  // of the cleanups at its start
	hasLabel bool // it can be entered in the middle
	// labelDepth is depth for the innermost block that has a label. A goto
	// leaves every block within that one.
	labelDepth int
}

// enterBlock runs the statements of a block, and returns the scope around it.
func (l *lowerer) enterBlock(s *ast.StmtNode) scope {
	outer := l.scope
	l.scope.nesting++
	l.scope.depth, l.scope.hasLabel = len(l.cleanups), s.Flags&ast.HasLabel != 0
	if l.scope.hasLabel {
		l.scope.labelDepth = l.scope.depth
	}
	for _, child := range l.u.Children(s) {
		l.statement(child)
	}
	return outer
}

func (l *lowerer) leaveBlock(s *ast.StmtNode, outer scope) {
	if depth := l.scope.depth; depth < len(l.cleanups) {
		l.b.Loc.Pos = s.End()
		l.cleanUp(depth)
		l.cleanups = l.cleanups[:depth]
	}
	l.scope = outer
}

// cleanUp runs the cleanups above a depth. They stay armed for other paths.
func (l *lowerer) cleanUp(depth int) {
	for i := len(l.cleanups) - 1; i >= depth; i-- {
		l.run(i)
	}
}

func (l *lowerer) cleanUpForGoto(label ast.Label) {
	guard := l.definition.Labels[label].Guard
	for i, c := range slices.Backward(l.cleanups) {
		if c.kind == endLifetime && i >= l.scope.labelDepth || c.kind != endLifetime && c.decl > guard {
			l.run(i)
		}
	}
}

// callAllCleanups prepares to return, which frees the stack by itself.
func (l *lowerer) callAllCleanups() {
	for i, c := range slices.Backward(l.cleanups) {
		if c.kind == callCleanup {
			l.run(i)
		}
	}
}

func (l *lowerer) run(i int) {
	switch c := l.cleanups[i]; {
	case !l.live():
	case c.kind == endLifetime:
		l.b.Emit(ir.LifeEnd, ir.Void, 0, c.value)
	case c.kind == restoreStack:
		l.b.Emit(ir.StackRestore, ir.Void, 0, c.value)
	case c.kind == callCleanup:
		pos := l.b.Loc.Pos
		l.publishCleanups(l.cleanups[:i])
		l.discard(l.u.Attrs(c.decl).Cleanup)
		l.b.Loc.Pos = pos
	}
}

// alloca allocates memory that lasts until the function returns, even within the scope of a VLA.
func (l *lowerer) alloca(size ir.Value, align int64) ir.Value {
	for i := range l.cleanups {
		if c := &l.cleanups[i]; c.kind == restoreStack {
			c.kind = keepStack
		}
	}
	return l.b.EmitAux(ir.Alloca, ir.Ptr, 0, uint32(max(align, l.layout.MaxAlign)), size)
}

func (l *lowerer) declaration(d ast.Decl) {
	u := l.u
	n := u.Decl(d)
	if n.Kind != ast.DeclVar || n.Storage != ast.Auto || !l.live() && !l.scope.hasLabel {
		return
	}
	switch {
	case u.IsVLA(n.Type):
		if l.checks&CheckVLABound != 0 {
			l.checkVLA(n.Type)
		}
		l.cleanups = append(l.cleanups, cleanup{restoreStack, d, l.b.Emit(ir.StackSave, ir.Ptr, 0)})
		align := max(u.AlignOf(d), l.layout.MaxAlign)
		l.locate(d, l.b.EmitAux(ir.Alloca, ir.Ptr, 0, uint32(align), l.sizeOf(n.Type)))
	case !l.optimize:
		l.variable(d) // a debugger shows even one that is unused
	case l.wantsLifetime(n):
		slot := l.variable(d).addr
		l.b.Emit(ir.LifeStart, ir.Void, 0, slot)
		l.cleanups = append(l.cleanups, cleanup{endLifetime, d, slot})
	}
	if l.live() {
		l.initialize(d)
	}
	if u.Attrs(d).Cleanup != 0 {
		l.armCleanup(d)
	}
}

// locate makes a variable live at an address outside the slots. In unoptimized
// code its slot holds that address, for a debugger to find.
func (l *lowerer) locate(d ast.Decl, address ir.Value) {
	n := l.u.Decl(d)
	l.locals[n.Index] = local{value: address}
	if !l.optimize {
		size := ir.Ptr.Size()
		slot := l.f.NewSlot(ir.Slot{Size: size, Align: size, Loc: ir.Loc{Pos: n.Pos}, Var: uint32(d)})
		l.b.Store(slot, address, ir.Access{Flags: ir.Aligned(size)})
	}
}

func (l *lowerer) wantsLifetime(n *ast.DeclNode) bool {
	return l.scope.nesting > 1 && !l.scope.hasLabel && (n.Is(ast.AddressTaken) || l.inMemory(n.Type)) &&
		len(l.cleanups) < maxMarkedDepth && !l.definition.CallsReturnsTwice
}

// initializeScalar gives a variable its first value.
func (l *lowerer) initializeScalar(d ast.Decl, v ir.Value) {
	n := l.u.Decl(d)
	fixed := !n.Is(ast.Assigned|ast.AddressTaken) && !n.Type.Is(ast.Volatile|ast.Atomic) && l.u.Kind(n.Type) != ast.KindVector
	dominates := !l.scope.hasLabel || l.b.Block == ir.Entry
	// Code that is always inlined counts on its constant arguments to fold, at every level.
	binds := fixed && dominates && !l.definition.CallsReturnsTwice && (l.optimize || l.f.Sym.Has(ir.AlwaysInline))
	if !binds || !l.optimize && !l.u.Decl(l.decl).Is(ast.Artificial) { // a debugger reads the slot
		to := l.variable(d)
		to.typ = to.typ.Without(ast.Atomic)
		l.store(to, v)
	}
	if binds {
		l.locals[n.Index] = local{value: v, bound: true}
	}
}

// variable returns the place of an automatic variable.
func (l *lowerer) variable(d ast.Decl) place {
	n := l.u.Decl(d)
	slot := &l.locals[n.Index]
	switch {
	case slot.bound: // it is only being read
		held := l.temporary(n.Type)
		l.store(held, slot.value)
		return held
	case slot.value == 0:
		slot.value = l.f.NewSlot(ir.Slot{Size: l.u.Size(n.Type), Align: l.preferredAlign(d), Loc: ir.Loc{Pos: n.Pos}, Var: uint32(d)})
	}
	return place{addr: slot.value, typ: n.Type, align: l.u.AlignOf(d)}
}

// loadVariable returns the value of an automatic scalar.
func (l *lowerer) loadVariable(d ast.Decl) ir.Value {
	if slot := l.locals[l.u.Decl(d).Index]; slot.bound {
		return slot.value
	}
	return l.load(l.variable(d))
}

// temporary returns fresh memory for a value of type t.
func (l *lowerer) temporary(t ast.Type) place {
	align := l.u.Align(t)
	slot := l.f.NewSlot(ir.Slot{Size: l.u.Size(t), Align: align, Loc: l.b.Loc})
	return place{addr: slot, typ: t.Unqualified(), align: align}
}
