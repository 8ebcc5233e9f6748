package opt

import "lucc/ir"

func (w *walk) foldLibraryCall(ir.Value) ir.Value { return 0 }
