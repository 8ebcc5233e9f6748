// Copying blocks, within a function or from another: the one mechanism under
// inlining, unrolling, jump threading and compaction.

package ir

import "lucc/internal/dense"

// A Cloner copies blocks and remembers what became of each value and block.
// Its storage is reused, and starting anew costs only what was last copied.
// It never writes to the source, unless that is also the destination.
type Cloner struct {
	from, to *Func

	values       []Value
	blocks       []Block
	mappedValues []Value
	mappedBlocks []Block
	siteBase     uint32 // added to the inline sites of the source
	copies       []copied
	order        Order
}

type copied struct{ old, new Value }

// Begin starts a copy from one function to another, or to itself.
func (c *Cloner) Begin(from, to *Func) {
	for _, v := range c.mappedValues {
		c.values[v] = 0
	}
	for _, b := range c.mappedBlocks {
		c.blocks[b] = 0
	}
	c.from, c.to, c.siteBase = from, to, 0
	c.mappedValues, c.mappedBlocks = c.mappedValues[:0], c.mappedBlocks[:0]
	c.values = dense.Extended(c.values, from.NumValues())
	c.blocks = dense.Extended(c.blocks, from.NumBlocks())
}

// BeginInline starts a copy of callee into the function that holds call. The
// parameters stand for args, and positions record the call.
func (c *Cloner) BeginInline(callee, to *Func, call Loc, args []Value) {
	c.Begin(callee, to)
	c.siteBase = uint32(len(to.Sites))
	to.Sites = append(to.Sites, Site{Callee: callee.Sym, Call: call})
	for _, site := range callee.Sites[1:] {
		to.Sites = append(to.Sites, Site{Callee: site.Callee, Call: c.loc(site.Call)})
	}
	for _, v := range callee.floating {
		if in := &callee.insts[v]; in.op == Param {
			c.Map(v, args[in.aux])
		}
	}
}

// Map makes a value of the source stand for another. An instruction mapped
// beforehand is not copied.
func (c *Cloner) Map(old, replacement Value) {
	c.values[old] = replacement
	c.mappedValues = append(c.mappedValues, old)
}

// Value returns what stands for a value of the source. Within one function,
// a value that was not copied stands for itself.
func (c *Cloner) Value(old Value) Value {
	old = c.from.Resolve(old)
	if int(old) < len(c.values) && c.values[old] != 0 {
		return c.values[old]
	}
	if c.from == c.to {
		return old
	}
	v := c.importFloating(old)
	c.Map(old, v)
	return v
}

// Block returns the copy of a block, or zero if it was not copied.
func (c *Cloner) Block(old Block) Block {
	if int(old) >= len(c.blocks) {
		return 0
	}
	return c.blocks[old]
}

func (c *Cloner) loc(old Loc) Loc { return Loc{Pos: old.Pos, Site: old.Site + c.siteBase} }

func (c *Cloner) importFloating(old Value) Value {
	switch in := &c.from.insts[old]; in.op {
	case Addr:
		return c.to.Addr(c.from.Symbol(old))
	case SlotAddr:
		slot := c.from.Slots[in.aux]
		slot.Loc = c.loc(slot.Loc)
		return c.to.NewSlot(slot)
	case Const, WideConst, Poison, Param:
		return c.to.intern(in.op, in.typ, in.args, in.aux)
	}
	panic("ir: a copied instruction uses one that was not copied")
}

// Inst copies one instruction, neither a phi nor a terminator, to where the builder stands.
func (c *Cloner) Inst(old Value, at *Builder) Value {
	v := c.copyInst(old, at.Block, at.Before)
	c.mapArgs(old, v)
	return v
}

// copyInst makes a copy of old that has room for its operands.
func (c *Cloner) copyInst(old Value, b Block, before Value) Value {
	from, to := c.from, c.to
	v := to.newValue()
	in := &to.insts[v]
	*in = from.insts[old]
	in.loc = c.loc(in.loc)
	if in.op.IsVariadic() {
		in.setSpan(to.operands.add(from.rawArgs(in), 0))
	}
	if from != to && opTable[in.op].traits&hasDetail != 0 {
		in.aux = to.addDetail(from.details[in.aux])
	}
	to.link(v, b, before)
	c.Map(old, v)
	return v
}

func (c *Cloner) mapArgs(old, v Value) {
	for i, arg := range c.from.rawArgs(&c.from.insts[old]) {
		c.to.SetArg(v, i, c.Value(arg))
	}
}

// Blocks copies a set of blocks and the edges among them. Edges from outside
// are left out, with their phi operands. Edges to outside, which only a copy
// within one function may have, go to the same blocks, whose phis get the
// copied operands. Other users outside still use the originals.
func (c *Cloner) Blocks(blocks []Block) {
	for _, old := range blocks {
		if c.blocks[old] == 0 {
			c.mapBlock(old, c.to.NewBlock())
		}
	}
	c.copies = c.copies[:0]
	for _, old := range blocks {
		c.to.blocks[c.blocks[old]].pinned = c.from.IsPinned(old)
		for v := c.from.First(old); v != 0; v = c.from.Next(v) {
			if c.values[v] == 0 {
				c.copies = dense.Append(c.copies, copied{v, c.copyInst(v, c.blocks[old], 0)})
			}
		}
	}
	for _, pair := range c.copies {
		if in := &c.to.insts[pair.new]; in.op == Phi {
			in.args[1] = 0 // operands arrive with the edges
		} else {
			c.mapArgs(pair.old, pair.new)
		}
	}
	firstCopy := Value(c.to.NumValues())
	if len(c.copies) > 0 {
		firstCopy = c.copies[0].new
	}
	for _, old := range blocks {
		for i := range c.from.Succs(old) {
			c.copyEdge(c.blocks[old], c.from.Succs(old)[i], firstCopy)
		}
	}
}

func (c *Cloner) mapBlock(old, replacement Block) {
	c.blocks[old] = replacement
	c.mappedBlocks = append(c.mappedBlocks, old)
}

func (c *Cloner) copyEdge(source Block, succ Edge, firstCopy Value) {
	target := c.blocks[succ.Block]
	inside := target != 0
	if !inside {
		target = succ.Block
	}
	c.to.AddEdge(source, target, succ.Weight)
	for phi := range c.from.Phis(succ.Block) {
		user := phi
		if inside {
			if user = c.values[phi]; user < firstCopy || c.to.Block(user) != target {
				continue // mapped beforehand
			}
		}
		c.to.AddArg(user, c.Value(c.from.Arg(phi, int(succ.Index))))
	}
}

// Compact makes to a copy of from without its holes: unreachable blocks,
// removed and replaced values, unused constants and slots. Blocks and
// instructions are renumbered in reverse postorder, which later walks find
// in cache. Several goroutines may read the result at once.
func (c *Cloner) Compact(from, to *Func) {
	to.Reset(from.Sym, from.Sig)
	to.Traits, to.Features = from.Traits, from.Features
	to.Sites = append(to.Sites[:0], from.Sites...)
	to.Owned = append(to.Owned, from.Owned...)
	c.Begin(from, to)
	c.mapBlock(Entry, Entry)
	c.order.Compute(from)
	c.Blocks(c.order.Blocks)
	for _, label := range from.Labels {
		to.Labels = append(to.Labels, BlockLabel{Symbol: label.Symbol, Block: c.blocks[label.Block]})
	}
}
