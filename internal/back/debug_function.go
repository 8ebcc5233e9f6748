// Debug information for a function: lines, scopes, inlined calls, variables.
//
// Scopes and inlined calls form one tree of regions. As instructions are
// emitted, each one's position says which region it is in, and a label marks
// every place where that changes. Afterwards the tree is written out with the
// ranges that those labels bound. A variable has a location if it is in memory.
//
// Cost: a binary search for each change of position; linear otherwise.

package back

import (
	"cmp"
	"slices"
	"sort"

	"lucc/internal/asm"
	"lucc/internal/dense"
	"lucc/internal/dwarf"
	"lucc/ir"
)

// A region is a scope or an inlined call. The function's scopes come first, and
// then one region for each of its Sites.
type region struct {
	parent         int32
	child, sibling int32     // the first child with code, and the next; zero if none
	callee         int32     // an index in Debug.Functions, or undescribed
	start          dwarf.Ref // of the open range; zero if none is open
	firstRange     int32     // one more than an index in tracker.ranges
	lastRange      int32
}

const undescribed = -1

// A linkedRange is an element of a region's list of ranges.
type linkedRange struct {
	dwarf.Range
	next int32
}

// A home is the slot of a variable, in one copy of its function.
type home struct {
	site     uint32
	variable ir.DebugVariableID
	slot     int
}

func compareHomes(a, b home) int {
	return cmp.Or(cmp.Compare(a.site, b.site), cmp.Compare(a.variable, b.variable))
}

// A tracker follows the source position of the code being emitted.
type tracker struct {
	writer *dwarf.Writer
	source *ir.DebugFunction // nil if the function is not described
	index  int               // of source

	start      dwarf.Ref
	loc        ir.Loc
	file, line uint32 // of the last row; line is zero if a new row is due
	inPrologue bool

	regions []region
	current int32
	ranges  []linkedRange
	homes   []home
	site    uint32              // whose variables are being described
	used    map[*ir.Symbol]bool // by the function; filled when first needed
	scratch []dwarf.Range
}

func (w *Worker) newLabel() dwarf.Ref { return dwarf.Ref(w.Out.NewLabel()) }

func (w *Worker) labelHere() dwarf.Ref {
	label := w.newLabel()
	w.Out.Define(asm.Symbol(label))
	return label
}

// beginDebug starts to track the function, whose code starts here.
func (w *Worker) beginDebug() {
	t := &w.tracker
	t.source = nil
	if w.debug == nil {
		return
	}
	index, ok := w.debug.functionAt[w.Func.Sym.Pos]
	if !ok {
		return
	}
	if t.writer == nil {
		t.writer, t.used = w.debug.NewWriter(), map[*ir.Symbol]bool{}
	}
	t.writer.Reset()
	clear(t.used)
	t.source, t.index, t.start = &w.debug.Functions[index], index, w.labelHere()
	t.loc, t.line, t.inPrologue = ir.Loc{}, 0, true
	t.current, t.ranges = 0, t.ranges[:0]

	t.regions = dense.Zeroed(t.regions, len(t.source.Scopes)+len(w.Func.Sites))
	for i, scope := range t.source.Scopes {
		t.regions[i].parent = int32(scope.Parent)
	}
	for i := 1; i < len(w.Func.Sites); i++ {
		site := &w.Func.Sites[i]
		r := &t.regions[len(t.source.Scopes)+i]
		r.parent, r.callee = w.regionOf(w.visible(site.Call)), undescribed
		if callee, ok := w.debug.functionAt[site.Callee.Pos]; ok && w.debug.Functions[callee].MayInline {
			r.callee = int32(callee)
		}
	}
	t.regions[0].start = t.start
	w.addRow(t.source.Pos, 0)
}

// visible moves a position out of the inlined calls that are not described.
func (w *Worker) visible(loc ir.Loc) ir.Loc {
	t := &w.tracker
	for loc.Site != 0 && t.regions[len(t.source.Scopes)+int(loc.Site)].callee == undescribed {
		loc = w.Func.Sites[loc.Site].Call
	}
	return loc
}

func (w *Worker) regionOf(loc ir.Loc) int32 {
	scopes := w.tracker.source.Scopes
	if loc.Site != 0 {
		return int32(len(scopes)) + int32(loc.Site)
	}
	pos := w.debug.sources.Site(loc.Pos)
	i := max(sort.Search(len(scopes), func(i int) bool { return scopes[i].Start > pos })-1, 0)
	for i > 0 && scopes[i].End < pos {
		i = scopes[i].Parent
	}
	return int32(i)
}

// Locate says where the instruction about to be emitted comes from.
func (w *Worker) Locate(loc ir.Loc) {
	if t := &w.tracker; t.source != nil && loc != t.loc && loc.Pos != 0 {
		w.moveTo(loc)
	}
}

// restartLine gives the next instruction a row even if its line is the same.
// A debugger that steps into the middle of a row does not stop there.
func (w *Worker) restartLine() { w.tracker.loc, w.tracker.line = ir.Loc{}, 0 }

func (w *Worker) moveTo(loc ir.Loc) {
	t := &w.tracker
	t.loc = loc
	loc = w.visible(loc)
	var flags dwarf.LineFlags
	if t.inPrologue {
		if pos := w.debug.sources.Site(loc.Pos); loc.Site == 0 && w.isInHeading(pos) {
			return
		}
		t.inPrologue, t.line, flags = false, 0, dwarf.PrologueEnd
	}
	if next := w.regionOf(loc); next != t.current {
		t.enter(next, w.labelHere())
		t.line = 0
	}
	w.addRow(loc.Pos, flags)
}

// isInHeading reports whether pos lies between the function's name and its
// body, as that of the code that stores its parameters does.
func (w *Worker) isInHeading(pos ir.Pos) bool {
	source := w.tracker.source
	return w.tracker.loc.Pos == source.Pos || w.debug.sources.Site(source.Pos) <= pos && pos < source.Scopes[0].Start
}

func (w *Worker) addRow(pos ir.Pos, flags dwarf.LineFlags) {
	t := &w.tracker
	if file, line, column := t.writer.Locate(pos); file != t.file || line != t.line {
		t.file, t.line = file, line
		w.Out.Line(file, line, column, flags)
	}
}

// enter makes next the current region, from the given label onwards.
func (t *tracker) enter(next int32, here dwarf.Ref) {
	common := next
	for ; t.regions[common].start == 0; common = t.regions[common].parent {
		t.regions[common].start = here
	}
	for ; t.current != common; t.current = t.regions[t.current].parent {
		t.close(t.current, here)
	}
	t.current = next
}

// close ends a region's open range. Its first range also links it to its parent.
func (t *tracker) close(index int32, here dwarf.Ref) {
	r := &t.regions[index]
	t.ranges = append(t.ranges, linkedRange{Start: r.start, End: here})
	added := int32(len(t.ranges))
	if r.firstRange != 0 {
		t.ranges[r.lastRange-1].next = added
	} else {
		parent := &t.regions[r.parent]
		r.firstRange, r.sibling, parent.child = added, parent.child, index
	}
	r.start, r.lastRange = 0, added
}

// endDebug describes the function, whose code ends here.
func (w *Worker) endDebug() {
	t := &w.tracker
	if t.source == nil {
		return
	}
	code := dwarf.Range{Start: t.start, End: w.labelHere()}
	t.enter(0, code.End)
	w.findHomes()
	t.site = 0
	t.writer.AddCode(code)
	t.writer.BeginFunction(t.index, dwarf.Function{Code: code, NewLabel: w.newLabel, Where: w.whereIs})
	w.describeRegion(0)
	w.debug.emit(w.Out, t.writer)
}

// findHomes lists the slots that hold variables.
func (w *Worker) findHomes() {
	t := &w.tracker
	t.homes = t.homes[:0]
	for i, slot := range w.Func.Slots {
		if id := w.debug.BySlotVar[slot.Var]; id != 0 && w.Frame.slots[i].used {
			t.homes = append(t.homes, home{slot.Loc.Site, id, i})
		}
	}
	slices.SortStableFunc(t.homes, compareHomes)
}

// whereIs finds a variable of the site being described.
func (w *Worker) whereIs(id ir.DebugVariableID) dwarf.Location {
	t, v := &w.tracker, &w.debug.Variables[id]
	if v.Symbol != nil {
		// A static that this code does not use may not be in the object.
		if !w.uses(v.Symbol) {
			return dwarf.Location{}
		}
		return w.staticLocation(v.Symbol)
	}
	i, found := slices.BinarySearchFunc(t.homes, home{site: t.site, variable: id}, compareHomes)
	if !found {
		return dwarf.Location{}
	}
	slot := t.homes[i].slot
	at := dwarf.Location{InFrame: true, Offset: w.generator.FrameStart() + w.Frame.Offset(slot)}
	if align := w.Frame.Align(slot); align > StackAlign {
		at.Align = align
	}
	// A slot of another size holds the variable's address, or, once the optimizer
	// has been at it, only a part of it.
	if at.Indirect = w.Func.Slots[slot].Size != v.Size; at.Indirect && w.Optimize {
		return dwarf.Location{}
	}
	return at
}

func (w *Worker) uses(sym *ir.Symbol) bool {
	used := w.tracker.used
	if len(used) == 0 {
		used[w.Func.Sym] = true
		for other := range w.Func.Symbols() {
			used[other] = true
		}
	}
	return used[sym]
}

// describeRegion writes the contents of a region's entry, and closes it.
func (w *Worker) describeRegion(index int32) {
	t := &w.tracker
	scopes := t.source.Scopes
	if int(index) < len(scopes) {
		t.site = 0
		for _, id := range scopes[index].Variables {
			t.writer.Local(id, false)
		}
	} else {
		t.site = uint32(int(index) - len(scopes))
		w.describeInlinedVariables(&w.debug.Functions[t.regions[index].callee])
	}

	for child := t.regions[index].child; child != 0; child = t.regions[child].sibling {
		t.scratch = t.scratch[:0]
		for i := t.regions[child].firstRange; i != 0; i = t.ranges[i-1].next {
			t.scratch = append(t.scratch, t.ranges[i-1].Range)
		}
		if int(child) < len(scopes) {
			t.writer.BeginBlock(t.scratch)
		} else {
			call := w.visible(w.Func.Sites[int(child)-len(scopes)].Call)
			t.writer.BeginInlined(int(t.regions[child].callee), call.Pos, t.scratch)
		}
		w.describeRegion(child)
	}
	t.writer.End()
}

// describeInlinedVariables describes those of a callee's variables that have slots.
func (w *Worker) describeInlinedVariables(callee *ir.DebugFunction) {
	t := &w.tracker
	first, _ := slices.BinarySearchFunc(t.homes, home{site: t.site}, compareHomes)
	for _, h := range t.homes[first:] {
		if h.site != t.site {
			break
		}
		if w.debug.Variables[h.variable].Name != "" {
			t.writer.Local(h.variable, slices.Contains(callee.Params, h.variable))
		}
	}
}
