package analysis

import "lucc/ir"

// IsMemoryFunction reports whether Fill, Copy or Move may turn into a call of sym.
// Such a function has callers that the IR does not show, and must not use those operations itself.
func IsMemoryFunction(sym *ir.Symbol) bool {
	return sym.Name == "memset" || sym.Name == "memcpy" || sym.Name == "memmove"
}
