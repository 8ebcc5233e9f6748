// Control flow.
//
// Code jumps to targets, which become blocks only if they must. The first jump
// to a target is parked: its block is left open, and if no other jump follows,
// the code after the target simply continues there. So a constant condition or
// a do-while(0) leaves no trace.
//
// Where control cannot reach, statements are skipped. The rest of an
// expression that was cut short goes into a block that is thrown away.

package lower

import (
	"lucc/internal/dense"
	"lucc/internal/front/ast"
	"lucc/ir"
)

// A target is a point to jump to. The function's labels are the first ones.
type target uint32

// A landing is what is known of a target.
type landing struct {
	block  ir.Block
	parked ir.Block // the one block that jumps here, while block is zero
	from   ir.Pos   // of the parked jump
}

func (l *lowerer) newTarget() target {
	l.targets = dense.Append(l.targets, landing{})
	return target(len(l.targets) - 1)
}

// live reports whether control can reach the code being emitted.
func (l *lowerer) live() bool { return l.b.Block != l.limbo }

// leave says that control does not go on from here.
func (l *lowerer) leave() { l.b.Block = l.limbo }

func (l *lowerer) unreachable() {
	if l.live() {
		l.b.Unreachable()
		l.leave()
	}
}

// blockOf returns the block of a target, making it if need be.
func (l *lowerer) blockOf(t target) ir.Block {
	to := &l.targets[t]
	if to.block == 0 {
		to.block = l.f.NewBlock()
		if to.parked != 0 {
			b := ir.Builder{Func: l.f, Block: to.parked, Loc: ir.Loc{Pos: to.from}}
			b.Jump(to.block)
		}
	}
	return to.block
}

func (l *lowerer) jump(t target) {
	if !l.live() {
		return
	}
	if to := &l.targets[t]; to.block == 0 && to.parked == 0 {
		to.parked, to.from = l.b.Block, l.b.Loc.Pos
	} else {
		l.b.Jump(l.blockOf(t))
	}
	l.leave()
}

// A bias is how likely a condition is to hold, as a pair of edge weights.
type bias struct{ yes, no uint32 }

func (b bias) negated() bias { return bias{b.no, b.yes} }

// fork jumps to one of two targets, as a Bool says.
func (l *lowerer) fork(cond ir.Value, yes, no target, odds bias) {
	switch c, constant := l.f.Const(cond); {
	case !l.live():
	case constant && c == 0:
		l.jump(no)
	case constant || yes == no:
		l.jump(yes)
	default:
		l.b.Branch(cond, l.blockOf(yes), l.blockOf(no))
		succs := l.f.Succs(l.b.Block)
		succs[0].Weight, succs[1].Weight = odds.yes, odds.no
		l.leave()
	}
}

// land puts a target here, after all the jumps to it.
func (l *lowerer) land(t target) {
	switch to := &l.targets[t]; {
	case to.block == 0 && to.parked == 0:
	case to.block == 0 && !l.live():
		l.b.Block = to.parked
	default:
		l.jump(t)
		l.b.Block = to.block
	}
}

// open puts a target here, in a block of its own, for jumps that are yet to come.
func (l *lowerer) open(t target) {
	block := l.blockOf(t)
	l.jump(t)
	l.b.Block = block
}

// openShared is open, but adjacent targets share a block.
func (l *lowerer) openShared(t target) {
	here := l.b.Block
	if l.targets[t] == (landing{}) && l.live() && here != ir.Entry && l.f.First(here) == 0 {
		l.targets[t].block = here
		return
	}
	l.open(t)
}

// openLoop is open for a target that perhaps only later code jumps to.
func (l *lowerer) openLoop(t target) {
	l.open(t)
	l.maybeOrphans = l.maybeOrphans || len(l.f.Preds(l.b.Block)) == 0
}

// A merge gathers the value that each of several paths computes.
type merge struct {
	end  target
	base int // in operands
}

func (l *lowerer) newMerge() merge { return merge{l.newTarget(), len(l.operands)} }

// yield ends one path of a merge with its value.
func (l *lowerer) yield(m merge, v ir.Value) {
	if l.live() {
		l.operands = append(l.operands, v)
		l.jump(m.end)
	}
}

// merged continues after all the paths have yielded, and returns their value.
func (l *lowerer) merged(m merge, t ir.Type) ir.Value {
	l.land(m.end)
	values := l.operands[m.base:]
	l.operands = l.operands[:m.base]
	switch len(values) {
	case 0:
		return l.f.Poison(t)
	case 1:
		return values[0]
	}
	phi := l.f.NewPhi(l.b.Block, t, values...)
	l.f.SetLoc(phi, l.b.Loc)
	return phi
}

func (l *lowerer) computedGoto(s *ast.StmtNode) {
	address := l.value(s.X)
	if l.live() {
		l.b.Loc.Pos = s.Pos
		l.jumpAddresses = append(l.jumpAddresses, address)
		l.jump(l.dispatch)
	}
}

// finishComputedGotos joins them in one IndirectJump, which keeps the edges
// linear in number, and ties each label's symbol to a pinned block on the way to it.
func (l *lowerer) finishComputedGotos() {
	f := l.f
	l.blocks = l.blocks[:0]
	for label, info := range l.definition.Labels {
		if !info.AddressTaken {
			continue
		}
		l.maybeOrphans = true
		pad := f.NewBlock()
		f.Labels = append(f.Labels, ir.BlockLabel{Symbol: l.labelSymbol(l.decl, ast.Label(label)), Block: pad})
		if to := l.targets[label].block; to != 0 {
			b := ir.Builder{Func: f, Block: pad, Loc: ir.Loc{Pos: info.Pos}}
			b.Jump(to)
			l.blocks = append(l.blocks, pad)
		}
	}
	if len(l.jumpAddresses) == 0 {
		return
	}
	all := merge{l.dispatch, len(l.operands)}
	l.operands = append(l.operands, l.jumpAddresses...)
	if address := l.merged(all, ir.Ptr); len(l.blocks) > 0 {
		l.b.IndirectJump(address, l.blocks...)
	} else {
		l.unreachable()
	}
}

// removeOrphans removes the blocks that the entry does not reach.
func (l *lowerer) removeOrphans() {
	f := l.f
	l.reached.Reset(f.NumBlocks())
	l.reached.Add(ir.Entry)
	l.blocks = append(l.blocks[:0], ir.Entry)
	for i := 0; i < len(l.blocks); i++ {
		for _, succ := range f.Succs(l.blocks[i]) {
			if l.reached.Add(succ.Block) {
				l.blocks = append(l.blocks, succ.Block)
			}
		}
	}
	for b := range f.Blocks() {
		if !l.reached.Has(b) {
			f.RemoveBlock(b)
		}
	}
}
