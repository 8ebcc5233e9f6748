// The cleanup attribute under -fexceptions.
//
// The IR has no edges for unwinding. Instead a function keeps the cleanups that
// are due in a list in its frame, as ir.RunsCleanups describes, and the back end
// adds code that runs the list when an exception or a cancellation passes.
// Ordinary exits still call each cleanup directly.

package lower

import (
	"slices"

	"lucc/internal/front/ast"
	"lucc/ir"
)

// beginCleanupList must come before any other slot is made.
func (l *lowerer) beginCleanupList() {
	if !l.options.Exceptions || !l.definition.HasCleanup {
		return
	}
	word := ir.Ptr.Size()
	l.f.Traits |= ir.RunsCleanups
	l.cleanupList = l.f.NewSlot(ir.Slot{Size: 2 * word, Align: word, Loc: l.b.Loc})
	l.publishCleanups(nil)
}

func (l *lowerer) storeWord(record ir.Value, index int64, v ir.Value) {
	word := ir.Ptr.Size()
	l.b.Store(record, v, ir.Access{Offset: int32(index * word), Flags: ir.Aligned(word) | ir.Volatile})
}

// armCleanup makes the cleanup of d due.
func (l *lowerer) armCleanup(d ast.Decl) {
	c := cleanup{kind: callCleanup, decl: d}
	if l.cleanupList != 0 {
		call := l.u.Expr(l.u.Attrs(d).Cleanup)
		if call.Op != ast.Call || l.inMemory(call.Type) {
			l.diags.Errorf(l.u.Decl(d).Pos, "with -fexceptions, a cleanup must be an ordinary function that returns a scalar or nothing")
			return
		}
		c.value = l.f.NewSlot(ir.Slot{Size: 3 * ir.Ptr.Size(), Align: ir.Ptr.Size(), Loc: l.b.Loc})
	}
	l.cleanups = append(l.cleanups, c)
	l.relinkCleanups(len(l.cleanups) - 1)
}

// relinkCleanups fills in the records of the cleanups from a depth up, and publishes them all.
// A label needs that too, since a jump to it may have passed a declaration.
func (l *lowerer) relinkCleanups(depth int) {
	if l.cleanupList == 0 || !l.live() {
		return
	}
	next := l.innermostRecord(l.cleanups[:depth])
	for _, c := range l.cleanups[depth:] {
		if c.kind == callCleanup {
			call := l.u.Expr(l.u.Attrs(c.decl).Cleanup)
			l.storeWord(c.value, 0, next)
			l.storeWord(c.value, 1, l.f.Addr(l.entity(l.u.Callee(call)).callee))
			l.storeWord(c.value, 2, l.address(l.variable(c.decl)))
			next = c.value
		}
	}
	l.storeWord(l.cleanupList, 0, next)
}

// publishCleanups says that only those in due are still to be run.
func (l *lowerer) publishCleanups(due []cleanup) {
	if l.cleanupList != 0 {
		l.storeWord(l.cleanupList, 0, l.innermostRecord(due))
	}
}

func (l *lowerer) innermostRecord(due []cleanup) ir.Value {
	for _, c := range slices.Backward(due) {
		if c.kind == callCleanup {
			return c.value
		}
	}
	return l.f.Int(ir.Ptr, 0)
}
