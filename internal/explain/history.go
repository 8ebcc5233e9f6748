// A function's IR from pass to pass.
//
// Handles change whenever a function is compacted, and the text form numbers its
// values afresh, so neither gives a readable difference. Here an instruction
// takes the number of the one that had its operation, type and position in the
// step before. Each distinct line is kept once, and a step is a list of lines.

package explain

import (
	"slices"

	"lucc/compile"
	"lucc/internal/source"
	"lucc/ir"
)

// A History follows one function. The zero value is ready to use.
type History struct {
	lines []historyLine
	steps []historyStep

	lineNumbers    map[historyLine]int
	names          map[identity][]int // as of the last step, in order
	blockNames     map[int]int        // by the number of a block's first or last instruction
	values, blocks int                // the numbers given out
	remarks        int
}

type historyLine struct {
	text   string
	pos    ir.Pos
	number int // tells equal instructions apart
}

type historyStep struct {
	pass        string
	first, last int // of the function's remarks
	lines       []int
}

type identity struct {
	op        ir.Op
	typ       ir.Type
	pos, call ir.Pos
}

// Add records a step unless its pass changed nothing, and reports whether it did.
func (h *History) Add(step compile.Step) (isNew bool) {
	if step.Pass == compile.FirstStep {
		h.lineNumbers = map[historyLine]int{}
	}
	isEnd := step.Pass == compile.FirstStep || step.Pass == compile.LastStep
	isGated := step.Pass != "minimal" && step.Pass != "always-inline" && step.Pass != "resolve-queries"
	if step.Remarks == h.remarks && isGated && !isEnd {
		return false
	}
	var order ir.Order
	f := step.Func
	order.Compute(f)
	values := h.numberValues(f, order.Blocks)
	added := historyStep{pass: step.Pass, first: h.remarks, last: step.Remarks}
	for line := range f.Listing(order.Blocks, values, h.numberBlocks(f, order.Blocks, values)) {
		key := historyLine{line.Text, f.Loc(line.Value).Pos, values[line.Value]}
		number, found := h.lineNumbers[key]
		if !found {
			number, h.lineNumbers[key], h.lines = len(h.lines), len(h.lines), append(h.lines, key)
		}
		added.lines = append(added.lines, number)
	}
	if h.remarks = step.Remarks; isEnd || !slices.Equal(added.lines, h.steps[len(h.steps)-1].lines) {
		h.steps, isNew = append(h.steps, added), true
	}
	if step.Pass == compile.LastStep {
		h.lineNumbers, h.names, h.blockNames = nil, nil, nil
	}
	return isNew
}

// A Line is a line of IR, with the source that it came from.
type Line struct {
	Text  string
	Place source.Location
}

// Lines returns the IR of the last step.
func (h *History) Lines(files *source.Table) (lines []Line) {
	for _, i := range h.steps[len(h.steps)-1].lines {
		lines = append(lines, Line{h.lines[i].text, files.Location(h.lines[i].pos)})
	}
	return lines
}

func (h *History) numberValues(f *ir.Func, blocks []ir.Block) []int {
	numbers, names := make([]int, f.NumValues()), make(map[identity][]int, len(h.names))
	name := func(v ir.Value, loc ir.Loc) {
		id := identity{op: f.Op(v), typ: f.Type(v), pos: loc.Pos}
		if loc.Site != 0 {
			id.call = f.Sites[loc.Site].Call.Pos
		}
		if old := h.names[id]; len(names[id]) < len(old) {
			numbers[v] = old[len(names[id])]
		} else {
			h.values++
			numbers[v] = h.values
		}
		names[id] = append(names[id], numbers[v])
	}
	for _, b := range blocks {
		for v := range f.Insts(b) {
			for i := range f.NumArgs(v) {
				if arg := f.Arg(v, i); f.Op(arg) == ir.SlotAddr && numbers[arg] == 0 {
					name(arg, f.Slots[f.Aux(arg)].Loc)
				}
			}
			name(v, f.Loc(v))
		}
	}
	h.names = names
	return numbers
}

func (h *History) numberBlocks(f *ir.Func, blocks []ir.Block, values []int) []int {
	numbers, names, taken := make([]int, f.NumBlocks()), map[int]int{}, map[int]bool{0: true}
	for _, b := range blocks[1:] {
		first, last := values[f.FirstNonPhi(b)], values[f.Last(b)]
		number := h.blockNames[first]
		if taken[number] {
			number = h.blockNames[last]
		}
		if taken[number] {
			h.blocks++
			number = h.blocks
		}
		numbers[b], names[first], names[last], taken[number] = number, number, number, true
	}
	h.blockNames = names
	return numbers
}
