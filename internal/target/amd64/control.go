// Jumps and jump tables.

package amd64

import (
	"lucc/internal/asm"
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// A jumpTable holds addresses in code at a fixed address, and elsewhere distances from itself.
type jumpTable struct {
	label asm.Symbol
	cases []ir.Case
	block uint32 // whose successors the cases name; set when its jump is emitted
	used  bool
}

func (m *generator) jump() { m.special(mir.Jump).emit() }

func (m *generator) indirectJump(target ir.Value) {
	m.special(opIndirectJump).does(isa.JMP, 8).from(target).emit()
}

// unreachable traps, unless what comes before plainly does not return.
func (m *generator) unreachable(v ir.Value) {
	in := m.special(opUnreachable)
	if before := m.f.Op(m.f.Prev(v)); before != ir.Call && before != ir.Trap && !m.f.Sym.Has(ir.Naked) {
		in.does(isa.UD2, 0)
	}
	in.emit()
}

func (m *generator) tableJump(v, index ir.Value) {
	label := m.Out.NewLabel()
	in := m.special(opTableJump).does(isa.JMP, 8)
	in.Imm = int64(len(m.tables))
	m.tables = append(m.tables, jumpTable{label: label, cases: m.f.Cases(v)})
	if m.PositionDependent {
		in.Scale = wordSize
		in.at(atSymbol, uint32(label), 0).value(index).emit()
		return
	}
	table := m.NewConstant(ir.Ptr, m.plain(isa.LEA, 8).at(atSymbol, uint32(label), 0).Inst)
	if !m.IsInHotLoop() {
		m.Machine.Materialize(table, table)
	}
	distance, target := m.newWord(), m.newWord()
	m.plain(isa.MOVSXD, 8).def(distance).indexed(table, m.Reg(index), 4).emit()
	m.plain(isa.ADD, 8).update(target, distance).use(table).emit()
	in.use(target).emit()
}

// EmitTables emits the jump tables.
func (m *generator) EmitTables() {
	if m.frame.start != 0 {
		m.emitLandingTable()
	}
	out := m.Out
	for _, table := range m.tables {
		if !table.used {
			continue
		}
		size, entry := 4, asm.Expr{Minus: table.label}
		if m.PositionDependent {
			size, entry = wordSize, asm.Expr{}
		}
		out.Section(m.TableSection())
		out.Align(int64(size), 0)
		out.Define(table.label)
		succs := m.Machine.SuccsOf(&m.Machine.Blocks[table.block])
		var index int64
		for _, c := range table.cases {
			for ; index <= c.High; index++ {
				entry.Symbol = m.Layout.Label(succs[0].To)
				if index >= c.Low {
					entry.Symbol = m.Layout.Label(succs[c.Succ].To)
				}
				out.Value(size, entry)
			}
		}
	}
}
