// Calls of the C library whose results are known, or can be had more cheaply.
// Lowering has already turned memcpy, fabs and their kind into operations.

package opt

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"lucc/internal/analysis"
	"lucc/internal/fold"
	"lucc/ir"
)

// libraryName returns the name of the library function that v calls, or "".
func libraryName(f *ir.Func, v ir.Value) string {
	if f.Op(v) != ir.Call || f.Flags(v)&(ir.NoBuiltin|ir.Tail) != 0 {
		return ""
	}
	if callee := f.Callee(v); callee != nil && callee.Body == nil && callee.Alias == nil && callee.Linkage == ir.External {
		return callee.Name
	}
	return ""
}

// hasTypes reports whether a call has that result and those arguments, which one without a prototype may not.
func hasTypes(f *ir.Func, call ir.Value, result ir.Type, params ...ir.Type) bool {
	return f.Type(call) == result && slices.EqualFunc(f.Args(call)[1:], params, func(arg ir.Value, t ir.Type) bool { return f.Type(arg) == t })
}

// foldLibraryCall simplifies a call, and returns what stands for it; or zero if it is unchanged.
func (w *walk) foldLibraryCall(v ir.Value) ir.Value {
	f, t := w.f, w.f.Type(v)
	switch name := libraryName(f, v); {
	case name == "":
	case name == "strlen" && hasTypes(f, v, ir.I64, ir.Ptr):
		if text, ok := constantString(f, f.Arg(v, 1)); ok && w.allowFolding(v) {
			return w.replace(v, f.Int(t, int64(len(text))))
		}
	case name == "strcmp" && hasTypes(f, v, ir.I32, ir.Ptr, ir.Ptr):
		return w.foldStrcmp(v, maxString)
	case name == "strncmp" && hasTypes(f, v, ir.I32, ir.Ptr, ir.Ptr, ir.I64):
		if limit, ok := f.Const(f.Arg(v, 3)); ok && limit >= 0 {
			return w.foldStrcmp(v, limit)
		}
	case name == "memcmp" && hasTypes(f, v, ir.I32, ir.Ptr, ir.Ptr, ir.I64):
		return w.foldMemcmp(v)
	case (name == "strchr" || name == "strrchr") && hasTypes(f, v, ir.Ptr, ir.Ptr, ir.I32):
		return w.foldStrchr(v, name == "strrchr")
	case (name == "pow" || name == "powf") && (t == ir.F32 || t == ir.F64) && hasTypes(f, v, t, t, t):
		return w.foldPow(v)
	}
	return 0
}

func (w *walk) allowFolding(call ir.Value) bool {
	if !w.Allow("library-call", w.f, call) {
		return false
	}
	if w.Gate.Recording() {
		w.Gate.Describe("%s is not called: its arguments allow something simpler", w.f.Callee(call).Name)
	}
	return true
}

// loadAt adds a load ahead of a call, which reads those bytes too.
func (w *walk) loadAt(call ir.Value, t ir.Type, ptr ir.Value) ir.Value {
	base, offset := analysis.SplitAddress(w.f, ptr)
	if sym := constantAt(w.f, base); sym != nil {
		if value := constantValue(w.f, sym, offset, t); value != 0 {
			return value
		}
	}
	b := w.f.Before(call)
	load := b.Load(t, ptr, ir.Access{})
	w.memory.AddRead(load, w.memory.Before(call))
	return load
}

// compareFirstBytes replaces a comparison that the first bytes decide.
func (w *walk) compareFirstBytes(v ir.Value) ir.Value {
	e := w.editor(v)
	x := e.convert(ir.ZExt, ir.I32, w.loadAt(v, ir.I8, w.f.Arg(v, 1)))
	y := e.convert(ir.ZExt, ir.I32, w.loadAt(v, ir.I8, w.f.Arg(v, 2)))
	return w.replace(v, e.binary(ir.Sub, x, y))
}

func (w *walk) foldStrcmp(v ir.Value, limit int64) ir.Value {
	f := w.f
	x, knowX := constantString(f, f.Arg(v, 1))
	y, knowY := constantString(f, f.Arg(v, 2))
	x, y = x[:min(int64(len(x)), limit)], y[:min(int64(len(y)), limit)]
	switch {
	case knowX && knowY || limit == 0:
		if w.allowFolding(v) {
			return w.replace(v, f.Int(ir.I32, int64(bytes.Compare(x, y))))
		}
	case limit == 1 || knowX && len(x) == 0 || knowY && len(y) == 0:
		if w.allowFolding(v) {
			return w.compareFirstBytes(v)
		}
	}
	return 0
}

func (w *walk) foldMemcmp(v ir.Value) ir.Value {
	f := w.f
	size, ok := f.Const(f.Arg(v, 3))
	if !ok || uint64(size) > maxString {
		return 0
	}
	x, knowX := constantBytes(f, f.Arg(v, 1), size)
	y, knowY := constantBytes(f, f.Arg(v, 2), size)
	switch {
	case (knowX && knowY || size == 0) && w.allowFolding(v):
		return w.replace(v, f.Int(ir.I32, int64(bytes.Compare(x, y))))
	case size == 1 && w.allowFolding(v):
		return w.compareFirstBytes(v)
	}
	return 0
}

// foldEquality turns a test of strlen, or of a short memcmp, against zero into one of memory; or returns zero.
func (w *walk) foldEquality(v ir.Value) ir.Value {
	f := w.f
	op, call := f.Op(v), f.Arg(v, 0)
	if op > ir.Ne || f.Op(call) != ir.Call || !f.IsConst(f.Arg(v, 1), 0) {
		return 0
	}
	name := libraryName(f, call)
	if name == "strlen" && hasTypes(f, call, ir.I64, ir.Ptr) && w.rewriter.HasOneUse(call) && w.allowFolding(call) {
		first, e := w.loadAt(call, ir.I8, f.Arg(call, 1)), w.editor(v)
		return e.made(e.Compare(op, first, f.Int(ir.I8, 0)))
	}
	if name != "memcmp" || !hasTypes(f, call, ir.I32, ir.Ptr, ir.Ptr, ir.I64) {
		return 0
	}
	size, ok := f.Const(f.Arg(call, 3))
	if !ok || size < 1 || size > 16 || !w.allowFolding(call) {
		return 0
	}
	// Two loads from each side, which may overlap, cover the bytes.
	t, b := chunk(0, size), f.Before(call)
	difference := func(offset int64) ir.Value {
		x, y := w.loadAt(call, t, b.Offset(f.Arg(call, 1), offset)), w.loadAt(call, t, b.Offset(f.Arg(call, 2), offset))
		return w.editor(v).binary(ir.Xor, x, y)
	}
	differs := difference(0)
	if size > t.Size() {
		rest := difference(size - t.Size())
		differs = w.editor(v).binary(ir.Or, differs, rest)
	}
	e := w.editor(v)
	return e.made(e.Compare(op, differs, f.Int(t, 0)))
}

func (w *walk) foldStrchr(v ir.Value, last bool) ir.Value {
	f := w.f
	wanted, ok := f.Const(f.Arg(v, 2))
	if !ok {
		return 0
	}
	text, ok := constantString(f, f.Arg(v, 1))
	if !ok || !w.allowFolding(v) {
		return 0
	}
	search := bytes.IndexByte
	if last {
		search = bytes.LastIndexByte
	}
	at := search(append(text, 0), byte(wanted))
	if at < 0 {
		return w.replace(v, f.Int(ir.Ptr, 0))
	}
	return w.replace(v, w.editor(v).binary(ir.PtrAdd, f.Arg(v, 1), f.Int(ir.I64, int64(at))))
}

// foldPow knows the exponents whose results are exact. Like other compilers, it
// does not keep the errno of a square that overflows.
func (w *walk) foldPow(v ir.Value) ir.Value {
	f, t, x := w.f, w.f.Type(v), w.f.Arg(v, 1)
	bits, ok := f.Const(f.Arg(v, 2))
	switch exponent := fold.Float(t, bits); {
	case ok && exponent == 1 && w.allowFolding(v):
		return w.replace(v, x)
	case ok && exponent == 2 && w.allowFolding(v):
		return w.replace(v, w.editor(v).binary(ir.FMul, x, x))
	}
	return 0
}

// foldQuotient uses, under fast math, that each of sine, cosine and tangent follows from the others.
func (w *walk) foldQuotient(v ir.Value) ir.Value {
	f, t := w.f, w.f.Type(v)
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	suffix, isSine := strings.CutPrefix(libraryName(f, x), "sin")
	if !isSine || f.Flags(v)&ir.FastMath != ir.FastMath || !hasTypes(f, x, t, t) || !hasTypes(f, y, t, t) ||
		f.Arg(x, 1) != f.Arg(y, 1) || f.HasEffect(x) || f.ReadsMemory(x) || suffix != "" && suffix != "f" {
		return 0
	}
	var name string
	switch libraryName(f, y) {
	case "tan" + suffix:
		name = "cos" + suffix
	case "cos" + suffix:
		name = "tan" + suffix
	}
	if name == "" || !w.mayCall(name) || !w.allowFolding(x) {
		return 0
	}
	b := f.Before(v)
	return b.Call(f.Signature(x), f.Flags(x), f.Addr(w.Module.Library(name)), f.Arg(x, 1))
}

// mayCall reports whether a name still means the library's function.
func (s *Scratch) mayCall(name string) bool {
	sym := s.Module.Lookup(name)
	return sym == nil || sym.Kind == ir.Function && !sym.IsDefined()
}

// expandStrcpy copies a string of known length as bytes.
func expandStrcpy(f *ir.Func, s *Scratch, v ir.Value) {
	if !hasTypes(f, v, ir.Ptr, ir.Ptr, ir.Ptr) {
		return
	}
	target, source := f.Arg(v, 1), f.Arg(v, 2)
	if text, ok := constantString(f, source); ok && s.explain("library-call", f, v, "this string's length is known, so it is copied as bytes") {
		b := f.Before(v)
		b.Emit(ir.Copy, ir.Void, 0, target, source, f.Int(ir.I64, int64(len(text)+1)))
		f.Replace(v, target)
	}
}

// expandPrintf replaces a printf whose result is unused, if it needs no formatting.
func expandPrintf(f *ir.Func, s *Scratch, v ir.Value) {
	if f.NumArgs(v) < 2 || f.Type(v) != ir.I32 || !s.mayCall("puts") || !s.mayCall("putchar") {
		return
	}
	text, ok := constantString(f, f.Arg(v, 1))
	format := string(text)
	isPlain := ok && f.NumArgs(v) == 2 && !strings.Contains(format, "%")
	var callee string
	var arg func() ir.Value
	switch {
	case isPlain && len(format) == 1:
		callee, arg = "putchar", func() ir.Value { return f.Int(ir.I32, int64(format[0])) }
	case isPlain && strings.HasSuffix(format, "\n"):
		callee, arg = "puts", func() ir.Value { return f.Addr(ownString(f, format[:len(format)-1])) }
	case ok && format == "%s\n" && hasTypes(f, v, ir.I32, ir.Ptr, ir.Ptr):
		callee, arg = "puts", func() ir.Value { return f.Arg(v, 2) }
	case ok && format == "%c" && hasTypes(f, v, ir.I32, ir.Ptr, ir.I32):
		callee, arg = "putchar", func() ir.Value { return f.Arg(v, 2) }
	}
	if callee == "" || !s.explain("library-call", f, v, "this printf needs no formatting, so it calls "+callee) {
		return
	}
	b, value := f.Before(v), arg()
	sig := &ir.Signature{Params: []ir.Parameter{{Type: f.Type(value)}}, Results: []ir.Type{ir.I32}}
	b.Call(sig, f.Flags(v), f.Addr(s.Module.Library(callee)), value)
	f.Remove(v)
}

// ownData returns a new constant that is emitted with f.
func ownData(f *ir.Func, content []byte, align int64) *ir.Symbol {
	sym := ir.NewSymbol(".L"+f.Sym.Name+".data."+strconv.Itoa(len(f.Owned)), ir.Variable, ir.Private)
	sym.Attrs |= ir.ReadOnly
	sym.Size, sym.Align, sym.Data = int64(len(content)), align, &ir.Data{Runs: []ir.Run{{Bytes: content}}}
	f.Owned = append(f.Owned, sym)
	return sym
}

func ownString(f *ir.Func, text string) *ir.Symbol {
	sym := ownData(f, []byte(text+"\x00"), 1)
	sym.Attrs |= ir.Mergeable | ir.CString
	return sym
}
