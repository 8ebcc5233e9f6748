// Emitting a function: its symbol, its blocks in the layout's order, and its data.

package back

import (
	"debug/elf"

	"lucc/ir"
)

const (
	functionAlign = 16
	cacheLine     = 64
	loopAlign     = 16
	maxLoopSkip   = 10 // more padding than this costs more than the alignment gains
)

func (w *Worker) emitFunction() {
	f, sym, out := w.Func, w.Func.Sym, w.Out
	align := sym.Align
	if w.Optimize && !f.Has(ir.OptimizeSize) && !sym.Has(ir.Rare) {
		align = max(align, functionAlign)
	}
	out.Section(w.section())
	if align > 1 {
		out.Align(align, 0)
	}
	s := w.Symbol(sym)
	Export(out, s, sym)
	out.SetType(s, elf.STT_FUNC)
	out.Define(s)

	w.beginDebug()
	w.generator.EmitStart()
	places := w.Layout.places
	for i, place := range places {
		if place.aligned && place.loopBytes != 0 {
			out.Align(cacheLine, int(place.loopBytes)-1) // pads only if the loop would cross a line
		} else if place.aligned {
			out.Align(loopAlign, maxLoopSkip)
		}
		if place.labeled {
			out.Define(w.Layout.Label(place.Block))
			w.restartLine()
		}
		next := NoBlock
		if i+1 < len(places) {
			next = places[i+1].Block
		}
		w.generator.EmitBlock(place, next)
	}
	w.generator.EmitEnd()
	for _, label := range f.Labels {
		out.Alias(w.Symbol(label.Symbol), w.Layout.Label(w.labeledBlock(label)), 0)
	}
	out.EndSymbol(s)
	w.endDebug()

	w.generator.EmitTables()
	w.Pool.emit()
}

// labeledBlock returns the machine block at which a label stands: the entry if nothing reaches it.
func (w *Worker) labeledBlock(label ir.BlockLabel) uint32 {
	return w.Layout.destination[w.Selector.position[label.Block]]
}
