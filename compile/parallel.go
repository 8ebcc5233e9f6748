// The function that threads run for another's parallel loops.

package compile

import "lucc/ir"

// maxLoopThreads is the most shares that the runtime divides a loop into.
const maxLoopThreads = 64

// runLatePasses runs them, and returns the function that they outlined from f, or nil.
func (w *worker) runLatePasses(f *ir.Func) (outlined *ir.Func) {
	w.loop.Threads, w.loop.Outlined = min(w.options.Code.LoopThreads, maxLoopThreads), nil
	w.runAll(f, latePasses[:])
	w.loop.Threads = 0 // not for a copy of f, or a part of it
	return w.loop.Outlined
}

// generateWithOutlined generates f and the function outlined from it, which takes the place of a variant.
func (w *worker) generateWithOutlined(u *unit, f, outlined *ir.Func) {
	w.inspect(parallelize, outlined)
	w.runAll(outlined, latePasses[:])
	w.generateAs(u, w.compact(outlined), len(w.module.Symbols)+numExtraPieces+u.Sym.Index)
	references := u.references
	u.variant = new(u.code)
	w.generate(u, w.compact(f))
	u.references = append(u.references, references...)
}
