// Switches that only pick constants.
//
// If every case hands constants to the same phis, or returns them, the choice
// becomes arithmetic or a load from a table, behind one range test.
//
// Leaves: unreachable blocks. Cost: linear in the tables made.

package opt

import (
	"encoding/binary"
	"slices"

	"lucc/internal/opt/rules"
	"lucc/ir"
)

const (
	minTableCases    = 3
	maxTableEntries  = 1 << 12
	maxTableResults  = 4
	maxTableSparsity = 4 // entries for each case
)

// SwitchTables turns switches that pick constants into tables.
func SwitchTables(f *ir.Func, s *Scratch) {
	for b := range f.Blocks() {
		if last := f.Last(b); f.Op(last) == ir.Switch && len(f.Cases(last)) >= minTableCases {
			tabulate(f, s, b)
		}
	}
}

// outcomeOf returns where a successor edge leads, zero meaning a return, and the values that it brings.
func outcomeOf(f *ir.Func, succ ir.Edge) (join ir.Block, values []ir.Value) {
	if first := f.First(succ.Block); f.Op(first) == ir.Ret {
		return 0, slices.Clone(f.Args(first))
	}
	for phi := range f.Phis(succ.Block) {
		if values = append(values, f.Arg(phi, int(succ.Index))); len(values) > maxTableResults {
			break
		}
	}
	return succ.Block, values
}

// tableColumns returns, for each value that the cases bring, what it is at each index.
func tableColumns(f *ir.Func, b ir.Block) (join ir.Block, columns [][]ir.Value) {
	cases, succs := f.Cases(f.Last(b)), f.Succs(b)
	low := cases[0].Low
	span := uint64(cases[len(cases)-1].High - low)
	join, values := outcomeOf(f, succs[cases[0].Succ])
	if span >= uint64(min(maxTableEntries, maxTableSparsity*len(cases))) || len(values) == 0 || len(values) > maxTableResults {
		return 0, nil
	}
	columns = make([][]ir.Value, len(values))
	for i := range int64(span + 1) {
		if cases[0].High < low+i {
			cases = cases[1:]
		}
		succ := succs[0]
		if cases[0].Low <= low+i {
			succ = succs[cases[0].Succ]
		}
		destination, values := outcomeOf(f, succ)
		if destination != join {
			return 0, nil
		}
		for j, value := range values {
			columns[j] = append(columns[j], value)
		}
	}
	for _, column := range columns {
		if !isUniform(column) && slices.ContainsFunc(column, func(v ir.Value) bool { return !fitsTable(f, v) }) {
			return 0, nil
		}
	}
	return join, columns
}

func isUniform(column []ir.Value) bool {
	return !slices.ContainsFunc(column, func(v ir.Value) bool { return v != column[0] })
}

func fitsTable(f *ir.Func, v ir.Value) bool {
	if sym := f.Symbol(v); sym != nil {
		// A table is emitted with its function, which keeps only its own references alive.
		return sym.Has(ir.CString)
	}
	return f.Op(v) == ir.Const
}

func tabulate(f *ir.Func, s *Scratch, b ir.Block) {
	choice := f.Last(b)
	join, columns := tableColumns(f, b)
	if columns == nil {
		return
	}
	x, low := f.Arg(choice, 0), f.Cases(choice)[0].Low
	covered := rules.Between(f.Type(x), low, low+int64(len(columns[0])-1))
	if covered.IsFull() || !s.explain("switch-table", f, choice, "this switch only picks constants, so it looks them up") {
		return
	}
	lookup := f.NewBlock()
	e := &editor{Func: f, Block: lookup, Loc: f.Loc(choice)}
	index := e.convert(ir.ZExt, ir.I64, e.withConst(ir.Add, x, -low))
	var results []ir.Value
	for _, column := range columns {
		results = append(results, e.lookUp(column, index))
	}
	if join == 0 {
		e.Ret(results...)
	} else {
		e.Jump(join)
		for phi := range f.Phis(join) {
			f.AddArg(phi, results[0])
			results = results[1:]
		}
	}
	f.RemoveSuccs(b, func(i int) bool { return i != 0 })
	f.Succs(b)[0].Weight = 0
	f.AddEdge(b, lookup, 0)
	f.SwapSuccs(b)
	build := f.Before(choice)
	f.Rewrite(choice, ir.Branch, 0, rules.Test{X: x, Mask: -1, Range: covered}.Build(&build))
}

// lookUp returns element index of a column.
func (e *editor) lookUp(column []ir.Value, index ir.Value) ir.Value {
	f := e.Func
	if isUniform(column) {
		return column[0]
	}
	t := f.Type(column[0])
	numbers := make([]int64, len(column))
	for i, v := range column {
		if f.Op(v) == ir.Const {
			numbers[i], _ = f.Const(v)
		}
	}
	if step, ok := commonStep(numbers); ok && t.IsInt() && t != ir.Bool {
		return e.withConst(ir.Add, e.withConst(ir.Mul, e.convert(ir.Trunc, t, index), step), numbers[0])
	}
	element := t
	if t.IsInt() {
		element = ir.I8
		for slices.ContainsFunc(numbers, func(n int64) bool { return element.Wrap(n) != n }) {
			element++
		}
	}
	size := element.Size()
	var content []byte
	for i, n := range numbers {
		content = binary.LittleEndian.AppendUint64(content[:int64(i)*size], uint64(n))
	}
	table := ownData(f, content[:int64(len(numbers))*size], size)
	for i, v := range column {
		if sym := f.Symbol(v); sym != nil {
			table.Data.Relocs = append(table.Data.Relocs, ir.Reloc{Offset: int64(i) * size, Size: size, Target: sym})
		}
	}
	address := e.Binary(ir.PtrAdd, ir.NoSignedWrap, f.Addr(table), e.withConst(ir.Mul, index, size))
	value := e.Load(element, address, ir.Access{Flags: ir.Aligned(size)})
	if t == ir.Bool {
		return e.Compare(ir.Ne, value, f.Int(element, 0))
	}
	return e.convert(ir.SExt, t, value)
}

func commonStep(numbers []int64) (int64, bool) {
	step := numbers[1] - numbers[0]
	for i, n := range numbers {
		if n != numbers[0]+int64(i)*step {
			return 0, false
		}
	}
	return step, true
}
