// Floating-point types without registers or arithmetic of their own.
//
// F128 arithmetic is done by the support library, under libgcc's names. F16
// is computed in F32, which has enough bits that rounding twice is harmless.
// F80 values live in memory, so its phis and selects move to memory too.

package legal

import "lucc/ir"

// modeName returns libgcc's name for a type.
func modeName(t ir.Type) string {
	return [...]string{ir.I64: "di", ir.I128: "ti", ir.F16: "hf", ir.F32: "sf", ir.F64: "df", ir.F80: "xf", ir.F128: "tf"}[t]
}

func isSoft(t ir.Type) bool { return t == ir.F16 || t == ir.F128 }

func (l *Legalizer) softenFloats() {
	f := l.Func
	for v := range f.Values() { // also meets what is added on the way
		op := f.Op(v)
		isConversion := ir.FConvert <= op && op <= ir.FToU
		if isArithmetic := ir.FEq <= op && op <= ir.FUnordered || ir.FAdd <= op && op <= ir.FSqrt; !isArithmetic && !isConversion {
			continue
		}
		from := f.Type(f.Arg(v, 0))
		if !isSoft(from) && !isSoft(f.Type(v)) {
			continue
		}
		l.Builder = f.Before(v)
		switch {
		case isConversion:
			f.Replace(v, l.softConversion(op, f.Type(v), f.Arg(v, 0)))
		case op == ir.FNeg, op == ir.FAbs, op == ir.FCopySign: // only touch the sign bit
		case from == ir.F16:
			f.Replace(v, l.inSinglePrecision(v))
		case op.IsCompare():
			f.Replace(v, l.softComparison(op, f.Arg(v, 0), f.Arg(v, 1)))
		case op == ir.FSqrt:
			f.Replace(v, l.call("sqrtf128", from, f.Arg(v, 0)))
		default:
			f.Replace(v, l.call("__"+op.String()[1:]+"tf3", from, f.Arg(v, 0), f.Arg(v, 1)))
		}
	}
}

func (l *Legalizer) inSinglePrecision(v ir.Value) ir.Value {
	f := l.Func
	op, x := f.Op(v), l.Convert(ir.FConvert, ir.F32, f.Arg(v, 0))
	if op == ir.FSqrt {
		return l.Convert(ir.FConvert, ir.F16, l.Unary(op, 0, x))
	}
	y := l.Convert(ir.FConvert, ir.F32, f.Arg(v, 1))
	if op.IsCompare() {
		return l.Compare(op, x, y)
	}
	return l.Convert(ir.FConvert, ir.F16, l.binary(op, x, y))
}

func (l *Legalizer) softComparison(op ir.Op, x, y ir.Value) ir.Value {
	name, againstZero := "__unordtf2", ir.Ne
	switch op {
	case ir.FEq:
		name, againstZero = "__eqtf2", ir.Eq
	case ir.FNe:
		name = "__netf2"
	case ir.FLt:
		name, againstZero = "__lttf2", ir.SLt
	case ir.FLe:
		name, againstZero = "__letf2", ir.SLe
	}
	return l.withConst(againstZero, l.call(name, ir.I32, x, y), 0)
}

// softConversion converts x to type t by a library call.
func (l *Legalizer) softConversion(op ir.Op, t ir.Type, x ir.Value) ir.Value {
	from := l.Func.Type(x)
	switch {
	case from == ir.F16 && t != ir.F32:
		return l.Convert(op, t, l.Convert(ir.FConvert, ir.F32, x))
	case op == ir.FConvert && t > from:
		return l.call("__extend"+modeName(from)+modeName(t)+"2", t, x)
	case op == ir.FConvert:
		return l.call("__trunc"+modeName(from)+modeName(t)+"2", t, x)
	case t == ir.F16: // an integer that F32 must round is too large for F16 anyway
		return l.Convert(ir.FConvert, t, l.Convert(op, ir.F32, x))
	case op == ir.SToF:
		from = max(from, ir.I64)
		return l.call("__float"+modeName(from)+modeName(t), t, l.Resize(ir.SExt, from, x))
	case op == ir.UToF:
		from = max(from, ir.I64)
		return l.call("__floatun"+modeName(from)+modeName(t), t, l.Resize(ir.ZExt, from, x))
	}
	name, wide := "__fix", max(t, ir.I64)
	if op == ir.FToU {
		name = "__fixuns"
	}
	return l.Resize(ir.ZExt, t, l.call(name+modeName(from)+modeName(wide), wide, x))
}

// demoteExtended replaces the phis and selects of F80 by stores and loads.
func (l *Legalizer) demoteExtended() {
	f := l.Func
	for v := range f.Values() {
		if f.Type(v) != ir.F80 {
			continue
		}
		switch f.Op(v) {
		case ir.Phi:
			l.demotePhi(v)
		case ir.Select:
			l.Builder = f.Before(v)
			ifTrue, ifFalse := l.temporary(), l.temporary()
			l.Store(ifTrue, f.Arg(v, 1), ir.Access{})
			l.Store(ifFalse, f.Arg(v, 2), ir.Access{})
			f.Replace(v, l.Load(ir.F80, l.Select(f.Arg(v, 0), ifTrue, ifFalse), ir.Access{}))
		}
	}
}

func (l *Legalizer) demotePhi(phi ir.Value) {
	f := l.Func
	block, slot := f.Block(phi), l.temporary()
	for i := range len(f.Preds(block)) {
		pred := f.Preds(block)[i]
		if len(f.Succs(pred.Block)) > 1 {
			pred.Block = f.SplitEdge(pred.Block, int(pred.Index))
		}
		l.Builder = f.Before(f.Last(pred.Block))
		l.Store(slot, f.Arg(phi, i), ir.Access{})
	}
	l.Builder = f.Before(f.FirstNonPhi(block))
	f.Replace(phi, l.Load(ir.F80, slot, ir.Access{}))
}
