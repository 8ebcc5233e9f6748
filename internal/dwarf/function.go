// Entries for functions, their blocks and inlined calls, and variables.

package dwarf

import "lucc/ir"

// A Range is the code from Start up to End.
type Range struct{ Start, End Ref }

// A Location says where a variable is. The zero Location is nowhere.
type Location struct {
	InFrame  bool
	Offset   int64 // from the canonical frame address
	Align    int64 // if not zero, that address is rounded up to a multiple of this
	Indirect bool  // what is there is the variable's address

	Symbol      Ref // otherwise, its own address
	ThreadLocal bool
}

// A Function tells a Writer where a function and its variables are.
type Function struct {
	Code Range
	// NewLabel returns a Ref for the writer to define.
	NewLabel func() Ref
	// Where finds a variable of the function, or of the call being described.
	Where func(ir.DebugVariableID) Location
}

// function is the state of a Writer within a function.
type function struct {
	Function
	localTypes map[ir.DebugTypeID]Ref // the entries that localType made
}

// The operations of location expressions, and the entries of range lists.
const (
	opAddr           = 0x03
	opDeref          = 0x06
	opConst8u        = 0x0e
	opConstu         = 0x10
	opConsts         = 0x11
	opAnd            = 0x1a
	opDiv            = 0x1b
	opFbreg          = 0x91
	opFormTLSAddress = 0x9b
	opCallFrameCFA   = 0x9c

	rleEndOfList   = 0
	rleOffsetPair  = 4
	rleBaseAddress = 5
	rleStartLength = 7
)

// Reset empties the writer's tables.
func (w *Writer) Reset() {
	w.Info.Reset()
	w.Code.Reset()
	w.Ranges.Reset()
	w.function = function{}
}

// EndUnit closes the unit's entry and its list of code.
func (w *Writer) EndUnit() {
	w.End()
	w.Code.bytes(rleEndOfList)
}

// AddCode lists code as part of the unit.
func (w *Writer) AddCode(code Range) {
	w.Code.bytes(rleStartLength)
	w.Code.address(code.Start)
	w.Code.refer(Patch{Ref: code.End, Minus: code.Start})
}

// BeginFunction opens the entry of Debug.Functions[index] and describes its
// parameters.
func (w *Writer) BeginFunction(index int, addresses Function) {
	w.function = function{Function: addresses}
	f := &w.unit.debug.Functions[index]
	signature := &w.unit.debug.Types[f.Type]
	w.begin(shapeFunction, f.Name, signature.Elem)
	w.position(f.Pos)
	w.Info.flag(f.External)
	w.Info.flag(signature.Prototyped)
	w.contiguous(addresses.Code)
	w.Info.bytes(1, opCallFrameCFA)
	for _, id := range f.Params {
		w.Local(id, true)
	}
	if signature.Variadic {
		w.begin(shapeEllipsis, "", 0)
	}
}

// BeginBlock opens the entry of a scope that covers the given code.
func (w *Writer) BeginBlock(code []Range) { w.beginCovering(shapeBlock, shapeScatteredBlock, code) }

// BeginInlined opens the entry of an inlined call of Debug.Functions[index].
func (w *Writer) BeginInlined(index int, call ir.Pos, code []Range) {
	w.beginCovering(shapeInlined, shapeScatteredInlined, code)
	w.Info.uint32(w.unit.origins[index])
	w.position(call)
}

func (w *Writer) beginCovering(contiguous, scattered shape, code []Range) {
	if len(code) == 1 {
		w.begin(contiguous, "", 0)
		w.contiguous(code[0])
		return
	}
	w.begin(scattered, "", 0)
	list := w.NewLabel()
	w.Info.refer(Patch{Size: 4, Ref: list})
	w.Ranges.refer(Patch{Ref: list, Defines: true})
	w.Ranges.bytes(rleBaseAddress)
	base := code[0].Start
	w.Ranges.address(base)
	for _, r := range code {
		w.Ranges.bytes(rleOffsetPair)
		w.Ranges.refer(Patch{Ref: r.Start, Minus: base})
		w.Ranges.refer(Patch{Ref: r.End, Minus: base})
	}
	w.Ranges.bytes(rleEndOfList)
}

func (w *Writer) contiguous(code Range) {
	w.Info.address(code.Start)
	w.Info.refer(Patch{Size: 4, Ref: code.End, Minus: code.Start})
}

// Local describes a variable or parameter of the innermost open entry.
func (w *Writer) Local(id ir.DebugVariableID, isParameter bool) {
	v := &w.unit.debug.Variables[id]
	w.localType(v.Type)
	if isParameter {
		w.variable(shapeParameter, v, w.Where(id))
	} else {
		w.variable(shapeVariable, v, w.Where(id))
	}
	clear(w.localTypes)
}

// Global describes a variable at file scope, which another unit defines if it
// has no location.
func (w *Writer) Global(id ir.DebugVariableID, at Location) {
	switch v := &w.unit.debug.Variables[id]; {
	case at == Location{}:
		w.begin(shapeDeclaredGlobal, v.Name, v.Type)
	case v.Symbol.IsLocal():
		w.variable(shapeVariable, v, at)
	default:
		w.variable(shapeGlobal, v, at)
	}
}

func (w *Writer) variable(s shape, v *ir.DebugVariable, at Location) {
	w.begin(s, v.Name, v.Type)
	w.position(v.Pos)
	start := w.beginExpression()
	w.pushAddress(at)
	if at.Indirect {
		w.Info.bytes(opDeref)
	}
	w.endExpression(start)
}

func (w *Writer) beginExpression() (start int) {
	w.Info.bytes(0)
	return len(w.Info.Data)
}

// endExpression sets the length of an expression, which is always short.
func (w *Writer) endExpression(start int) { w.Info.Data[start-1] = byte(len(w.Info.Data) - start) }

func (w *Writer) pushAddress(at Location) {
	switch {
	case at.InFrame && at.Align != 0:
		w.Info.bytes(opFbreg)
		w.Info.signed(at.Offset + at.Align - 1)
		w.Info.bytes(opConsts)
		w.Info.signed(-at.Align)
		w.Info.bytes(opAnd)
	case at.InFrame:
		w.Info.bytes(opFbreg)
		w.Info.signed(at.Offset)
	case at.ThreadLocal:
		w.Info.bytes(opConst8u)
		w.Info.refer(Patch{Size: 8, Ref: at.Symbol, ThreadLocal: true})
		w.Info.bytes(opFormTLSAddress)
	case at.Symbol != 0:
		w.Info.bytes(opAddr)
		w.Info.address(at.Symbol)
	}
}

// localType repeats, within the function, a type that is built on an array of
// variable length. Only here is it known where that length is kept.
func (w *Writer) localType(id ir.DebugTypeID) {
	t := &w.unit.debug.Types[id]
	if !t.Varies {
		return
	}
	w.localType(t.Elem)
	if w.localTypes == nil {
		w.localTypes = map[ir.DebugTypeID]Ref{}
	}
	w.localTypes[id] = w.NewLabel()
	w.Info.refer(Patch{Ref: w.localTypes[id], Defines: true})
	w.typeEntry(t)
}

// computedCount writes the length of an array as its size over that of an
// element, if both can be found.
func (w *Writer) computedCount(array *ir.DebugType) bool {
	if w.Where == nil {
		return false
	}
	element := &w.unit.debug.Types[array.Elem]
	size, elementSize := w.Where(array.SizeVar), w.Where(element.SizeVar)
	if !size.InFrame || !elementSize.InFrame && element.Size == 0 {
		return false
	}
	w.begin(shapeComputedCount, "", 0)
	start := w.beginExpression()
	w.pushAddress(size)
	w.Info.bytes(opDeref)
	if elementSize.InFrame {
		w.pushAddress(elementSize)
		w.Info.bytes(opDeref)
	} else {
		w.Info.bytes(opConstu)
		w.Info.unsigned(element.Size)
	}
	w.Info.bytes(opDiv)
	w.endExpression(start)
	return true
}
