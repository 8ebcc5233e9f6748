// Memory SSA, as a side table.
//
// All of memory is one variable. Each instruction that writes gives it a new
// version, and so does a block where different versions meet. A question about
// one location walks back through versions, skipping the writes that cannot
// touch it, until a budget runs out.
//
// Cost: linear to build; each query is bounded.

package analysis

import (
	"lucc/internal/dense"
	"lucc/ir"
)

// A Version is a state of memory: that after an instruction, or at the start of a block.
type Version uint32

const mergeBit = 1 << 31

// Write returns the instruction that made the version, or zero.
func (v Version) Write() ir.Value {
	if v&mergeBit != 0 {
		return 0
	}
	return ir.Value(v)
}

// Merge returns the block at whose start the version arises, or zero.
func (v Version) Merge() ir.Block {
	if v&mergeBit == 0 {
		return 0
	}
	return ir.Block(v &^ mergeBit)
}

// Memory holds the versions of one function. It stays right while instructions
// and edges are removed, but not when a write is added or moved.
type Memory struct {
	f       *ir.Func
	aliases *Aliases
	before  []Version // by instruction
	blocks  []memoryBlock
	walk    uint32 // numbers the current query
	pending []Version
}

type memoryBlock struct {
	exit Version
	walk uint32 // the last query that passed its merge
}

// Compute finds the versions of f, given its blocks in reverse postorder.
func (m *Memory) Compute(f *ir.Func, order []ir.Block, aliases *Aliases) {
	m.f, m.aliases, m.walk = f, aliases, 0
	m.before = dense.Sized(m.before, f.NumValues())
	m.blocks = dense.Zeroed(m.blocks, f.NumBlocks())
	for _, b := range order {
		current := m.entry(b)
		for v := f.First(b); v != 0; v = f.Next(v) {
			m.before[v] = current
			if f.Op(v) >= ir.Load && f.WritesMemory(v) {
				current = Version(v)
			}
		}
		m.blocks[b].exit = current
	}
}

func (m *Memory) entry(b ir.Block) Version {
	var common Version
	for i, pred := range m.f.Preds(b) {
		exit := m.blocks[pred.Block].exit
		if i > 0 && exit != common {
			return Version(b) | mergeBit
		}
		common = exit
	}
	if common == 0 {
		return Version(b) | mergeBit
	}
	return common
}

// Before returns the version that an instruction sees.
func (m *Memory) Before(v ir.Value) Version { return m.before[v] }

// After returns the version that a Load or Store leaves.
func (m *Memory) After(v ir.Value) Version {
	if m.f.Op(v) == ir.Store {
		return Version(v)
	}
	return m.before[v]
}

// AtEnd returns the version at the end of a block.
func (m *Memory) AtEnd(b ir.Block) Version { return m.blocks[b].exit }

// AddRead records the version that a new instruction sees.
func (m *Memory) AddRead(v ir.Value, version Version) {
	m.before = dense.Extended(m.before, int(v)+1)
	m.before[v] = version
}

// LastWrite walks back from a version to the first that may have changed loc,
// or is a merge. After budget steps it returns the one that it has reached.
func (m *Memory) LastWrite(loc Location, version Version, budget int) Version {
	for ; budget > 0 && version.Write() != 0 && !m.aliases.MayWrite(version.Write(), loc); budget-- {
		version = m.before[version]
	}
	return version
}

// Unchanged reports whether loc surely holds in version now what it held in an
// older one, which dominates it and is no older than loc's base.
func (m *Memory) Unchanged(loc Location, older, now Version) bool {
	budget := 96
	m.walk++
	m.pending = append(m.pending[:0], now)
	for len(m.pending) > 0 {
		version := m.pending[len(m.pending)-1]
		m.pending = m.pending[:len(m.pending)-1]
		for ; version != older && version.Write() != 0; version = m.before[version] {
			if budget--; budget < 0 || m.aliases.MayWrite(version.Write(), loc) {
				return false
			}
		}
		b := version.Merge()
		if version == older || m.blocks[b].walk == m.walk {
			continue
		}
		m.blocks[b].walk = m.walk
		preds := m.f.Preds(b)
		if budget -= len(preds); budget < 0 || b == ir.Entry {
			return false
		}
		for _, pred := range preds {
			m.pending = append(m.pending, m.blocks[pred.Block].exit)
		}
	}
	return true
}
