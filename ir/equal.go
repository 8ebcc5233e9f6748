// Comparing functions.

package ir

import "slices"

// SameCode reports whether two compact functions differ only in their names,
// positions and branch weights. Functions with assembly, variable arguments,
// labels or data of their own are never the same.
func SameCode(f, g *Func) bool {
	if len(f.insts) != len(g.insts) || len(f.blocks) != len(g.blocks) || f.Traits != g.Traits || f.Features != g.Features ||
		len(f.Labels)+len(g.Labels)+len(f.Owned)+len(g.Owned) > 0 || !sameSignature(f.Sig, g.Sig) {
		return false
	}
	if !slices.EqualFunc(f.Slots, g.Slots, func(a, b Slot) bool { return a.Size == b.Size && a.Align == b.Align }) {
		return false
	}
	sameEdge := func(a, b Edge) bool { return a.Block == b.Block && a.Index == b.Index }
	for b := range Block(len(f.blocks)) {
		if f.First(b) != g.First(b) || !slices.EqualFunc(f.Succs(b), g.Succs(b), sameEdge) {
			return false
		}
	}
	for v := Value(1); int(v) < len(f.insts); v++ {
		if !sameInst(f, g, v) {
			return false
		}
	}
	return true
}

func sameSignature(a, b *Signature) bool {
	return a.Variadic == b.Variadic && a.Named == b.Named && slices.Equal(a.Params, b.Params) && slices.Equal(a.Results, b.Results)
}

func sameInst(f, g *Func, v Value) bool {
	a, b := &f.insts[v], &g.insts[v]
	if a.op != b.op || a.typ != b.typ || a.flags != b.flags || a.block != b.block || a.next != b.next {
		return false
	}
	if a.op == Addr {
		return f.Symbol(v) == g.Symbol(v)
	}
	if a.op.IsVariadic() && !slices.Equal(f.rawArgs(a), g.rawArgs(b)) || !a.op.IsVariadic() && a.args != b.args {
		return false
	}
	if opTable[a.op].traits&hasDetail == 0 {
		return a.aux == b.aux
	}
	switch detail := f.detail(v).(type) {
	case *Signature:
		return sameSignature(detail, g.Signature(v))
	case []Case:
		return slices.Equal(detail, g.Cases(v))
	case []uint8:
		return slices.Equal(detail, g.Lanes(v))
	}
	return false
}
