// Package legal rewrites a function until a target can select all of it.
//
// The result is still IR, without what no 64-bit processor has: 128-bit
// integers, arithmetic on F16 and F128, block copies, sparse switches, VaArg.
// The target is asked about the operations that only some processors have.
//
// Cost: one scan of the instructions. A rewriting step runs only if the scan
// met something for it, and is linear but for sorting.
package legal

import (
	"slices"

	"lucc/internal/opt"
	"lucc/ir"
)

// A Target says what a processor can do, and knows its va_list.
type Target interface {
	// Selects reports whether the target takes v as it is. It is asked about
	// vector operations and a few scalar ones that have a general expansion.
	Selects(f *ir.Func, v ir.Value) bool
	// VectorSize returns the bytes in the widest register that f may use.
	VectorSize(f *ir.Func) int64
	// Refuse reports that v passes a type that no register holds. It does not return.
	Refuse(v ir.Value, t ir.Type)
	// ExpandVaArg replaces a VaArg by loads, stores and branches.
	ExpandVaArg(f *ir.Func, v ir.Value)
}

// A Legalizer holds the storage that one worker reuses.
type Legalizer struct {
	ir.Builder // stands ahead of the instruction being rewritten

	Target Target

	module   *ir.Module
	order    ir.Order
	doubtful []ir.Value
	halves   []pair // by I128 value
	phis     []ir.Value
	vectors  vectorSplitting
	switches switchLowering
}

// A typeSet has a bit for each scalar type, and one for all vectors.
type typeSet uint32

const anyVector typeSet = 1 << 16

func (s typeSet) has(t ir.Type) bool { return s&(1<<t) != 0 }

// isDoubtful marks the scalar operations that may need rewriting at ordinary types.
var isDoubtful = [256]bool{
	ir.SMulHi: true, ir.UMulHi: true, ir.Abs: true, ir.Clz: true, ir.Ctz: true, ir.Popcount: true,
	ir.SMulOverflows: true, ir.UMulOverflows: true,
	ir.SDiv: true, ir.UDiv: true, ir.SRem: true, ir.URem: true,
	ir.SToF: true, ir.UToF: true, ir.FToS: true, ir.FToU: true,
	ir.IsConstant: true, ir.ObjectSize: true,
	ir.Copy: true, ir.Move: true, ir.Fill: true, ir.Atomic: true, ir.VaArg: true, ir.Switch: true,
}

// Run legalizes f, a function of m.
func (l *Legalizer) Run(m *ir.Module, f *ir.Func) {
	l.module, l.Func = m, f
	types := l.scan()
	if types&anyVector != 0 {
		l.vectors.limit = l.Target.VectorSize(f)
		l.splitVectors()
		l.expandVectors()
		types = l.scan()
	}
	if types.has(ir.F16) || types.has(ir.F128) {
		l.softenFloats()
		types = l.scan()
	}
	if types.has(ir.I128) {
		l.splitWideInts()
		l.scan()
	}
	// Backwards, because splitting a block costs what follows the split.
	for _, v := range slices.Backward(l.doubtful) {
		l.Builder = f.Before(v)
		l.rewrite(v)
	}
	if types.has(ir.F80) {
		l.demoteExtended()
	}
}

// scan lists the doubtful instructions and returns the types in use.
func (l *Legalizer) scan() (types typeSet) {
	f := l.Func
	l.doubtful = l.doubtful[:0]
	for v, end := ir.Value(1), ir.Value(f.NumValues()); v < end; v++ {
		types |= 1 << min(f.Type(v), 16)
		if isDoubtful[f.Op(v)] && f.Block(v) != 0 && !f.Type(v).IsVector() {
			l.doubtful = append(l.doubtful, v)
		}
	}
	return types
}

func (l *Legalizer) rewrite(v ir.Value) {
	f := l.Func
	switch f.Op(v) {
	case ir.IsConstant:
		f.Replace(v, f.Bool(false))
	case ir.ObjectSize:
		const wantsMinimum = 2
		if f.Aux(v)&wantsMinimum != 0 {
			f.Replace(v, l.word(0))
		} else {
			f.Replace(v, l.word(-1))
		}
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		opt.DivideByConstant(f, v) // unoptimized code has not had this yet
	case ir.Copy, ir.Move:
		l.expandCopy(v)
	case ir.Fill:
		l.expandFill(v)
	case ir.VaArg:
		l.Target.ExpandVaArg(f, v)
	case ir.Switch:
		l.switches.lower(f, v)
	default:
		if !l.Target.Selects(f, v) {
			l.expandScalar(v)
		}
	}
}

// word returns an I64 constant.
func (l *Legalizer) word(x int64) ir.Value { return l.Func.Int(ir.I64, x) }

// binary adds an operation that promises nothing.
func (l *Legalizer) binary(op ir.Op, x, y ir.Value) ir.Value { return l.Binary(op, 0, x, y) }

// withConst adds an operation on x and a constant of its type.
func (l *Legalizer) withConst(op ir.Op, x ir.Value, c int64) ir.Value {
	y := l.Func.Int(l.Func.Type(x), c)
	if op.IsCompare() {
		return l.Compare(op, x, y)
	}
	return l.Binary(op, 0, x, y)
}

// call adds a call of a library function. An I128 passes as two words.
func (l *Legalizer) call(name string, result ir.Type, args ...ir.Value) ir.Value {
	f := l.Func
	sig := &ir.Signature{}
	for _, arg := range args {
		sig.Params = append(sig.Params, ir.Parameter{Type: f.Type(arg)})
	}
	if result != ir.Void {
		sig.Results = []ir.Type{result}
	}
	return l.Call(sig, 0, f.Addr(l.module.Library(name)), args...)
}

// temporary returns the address of a new slot for a value of up to 16 bytes.
func (l *Legalizer) temporary() ir.Value { return l.Func.NewSlot(ir.Slot{Size: 16, Align: 16}) }
