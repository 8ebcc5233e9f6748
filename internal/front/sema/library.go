// The functions of the C library that the compiler knows.
//
// Each can be named with the prefix __builtin_, which declares it on first use,
// and gives an implicit declaration its proper type. The tables are static, so
// they cost nothing until they are asked.

package sema

import (
	"slices"
	"strings"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/source"
)

const builtinPrefix = "__builtin_"

// librarySignature returns the signature of a library function, or "". A
// signature has a letter for the result and one for each parameter:
//
//	v void      i int       u unsigned  l long   L long long  z size_t
//	p void *    P const void *          s char * S const char *         a va_list
//	b bool      d double    e long double   F the family's type   C its complex type   . variadic
//	n void, and does not return           * makes a pointer of what precedes it
//
// The family is the type that the suffix of a function of <math.h> asks for.
func librarySignature(name string) (signature string, family ast.Type) {
	if signature = plainSignature(name); signature != "" {
		return signature, 0
	}
	for _, f := range floatFamily {
		if stem, ok := strings.CutSuffix(name, f.suffix); ok {
			if signature = mathSignature(stem); signature != "" {
				return signature, f.typ
			}
		}
	}
	return "", 0
}

var plainSignatures = [...]struct{ signature, names string }{
	{"ppPz", " memcpy memmove mempcpy "},
	{"ppiz", " memset "},
	{"iPPz", " memcmp bcmp "},
	{"pPiz", " memchr "},
	{"vpz", " bzero "},
	{"vPpz", " bcopy "},
	{"zS", " strlen "},
	{"zSz", " strnlen "},
	{"zSS", " strspn strcspn "},
	{"ssS", " strcpy strcat stpcpy "},
	{"ssSz", " strncpy strncat stpncpy "},
	{"iSS", " strcmp strcasecmp "},
	{"iSSz", " strncmp strncasecmp "},
	{"sSi", " strchr strrchr index rindex "},
	{"sSS", " strstr strpbrk "},
	{"sS", " strdup "},
	{"sSz", " strndup "},
	{"pz", " malloc alloca "},
	{"pzz", " calloc aligned_alloc "},
	{"ppz", " realloc "},
	{"ip*zz", " posix_memalign "},
	{"vp", " free "},
	{"n", " abort "},
	{"ni", " exit _exit _Exit "},
	{"ii", " abs ffs putchar putchar_unlocked isalnum isalpha isascii isblank iscntrl isdigit isgraph islower " +
		"isprint ispunct isspace isupper isxdigit toascii tolower toupper "},
	{"ll", " labs imaxabs "},
	{"LL", " llabs "},
	{"iS", " puts puts_unlocked "},
	{"zszSP", " strftime "},
	{"i", " fork "},
	{"iS.", " printf printf_unlocked scanf "},
	{"ipS.", " fprintf fprintf_unlocked fscanf "},
	{"isS.", " sprintf "},
	{"iszS.", " snprintf "},
	{"iSS.", " sscanf "},
	{"iSa", " vprintf vscanf "},
	{"ipSa", " vfprintf vfscanf "},
	{"isSa", " vsprintf "},
	{"iszSa", " vsnprintf "},
	{"iSSa", " vsscanf "},
	{"iip", " fputc putc fputc_unlocked putc_unlocked "},
	{"iSp", " fputs fputs_unlocked "},
	{"zPzzp", " fwrite fwrite_unlocked "},
	{"ppPzz", " __memcpy_chk __memmove_chk __mempcpy_chk "},
	{"ppizz", " __memset_chk "},
	{"ssSz", " __strcpy_chk __strcat_chk __stpcpy_chk "},
	{"ssSzz", " __strncpy_chk __strncat_chk __stpncpy_chk "},
	{"iiS.", " __printf_chk "},
	{"ipiS.", " __fprintf_chk "},
	{"isizS.", " __sprintf_chk "},
	{"iszizS.", " __snprintf_chk "},
	{"iiSa", " __vprintf_chk "},
	{"ipiSa", " __vfprintf_chk "},
	{"isizSa", " __vsprintf_chk "},
	{"iszizSa", " __vsnprintf_chk "},
}

// isListed reports whether name is a word of list, which starts and ends with a space.
func isListed(list, name string) bool {
	for name != "" {
		at := strings.Index(list, name)
		if at < 0 {
			break
		}
		if at > 0 && list[at-1] == ' ' && list[at+len(name)] == ' ' {
			return true
		}
		list = list[at+len(name):]
	}
	return false
}

func plainSignature(name string) string {
	for i := range plainSignatures {
		if isListed(plainSignatures[i].names, name) {
			return plainSignatures[i].signature
		}
	}
	return ""
}

func mathSignature(stem string) string {
	switch stem {
	case "acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "ceil", "cos", "cosh", "erf", "erfc", "exp",
		"exp10", "exp2", "expm1", "fabs", "floor", "lgamma", "log", "log10", "log1p", "log2", "logb", "nearbyint",
		"rint", "round", "roundeven", "sin", "sinh", "sqrt", "tan", "tanh", "tgamma", "trunc", "significand",
		"j0", "j1", "y0", "y1":
		return "FF"
	case "atan2", "copysign", "fdim", "fmax", "fmin", "fmod", "hypot", "nextafter", "pow", "remainder", "drem", "scalb":
		return "FFF"
	case "fma":
		return "FFFF"
	case "ldexp", "scalbn":
		return "FFi"
	case "scalbln":
		return "FFl"
	case "nexttoward":
		return "FFe"
	case "frexp":
		return "FFi*"
	case "modf":
		return "FFF*"
	case "remquo":
		return "FFFi*"
	case "sincos":
		return "vFF*F*"
	case "ilogb", "finite":
		return "iF"
	case "lrint", "lround":
		return "lF"
	case "llrint", "llround":
		return "LF"
	case "nan":
		return "FS"
	case "cabs", "carg", "creal", "cimag":
		return "FC"
	case "conj", "cproj", "cacos", "cacosh", "casin", "casinh", "catan", "catanh", "ccos", "ccosh", "cexp", "clog",
		"csin", "csinh", "csqrt", "ctan", "ctanh":
		return "CC"
	case "cpow":
		return "CCC"
	}
	return ""
}

// signatureType returns the function type that a signature spells.
func (c *Checker) signatureType(signature string, family ast.Type) ast.Type {
	var room [8]ast.Type
	types, style := room[:0], ast.Prototyped
	for _, letter := range signature {
		switch letter {
		case '.':
			style = ast.Variadic
		case '*':
			types[len(types)-1] = c.u.PointerTo(types[len(types)-1])
		default:
			types = append(types, c.letterType(letter, family))
		}
	}
	return c.u.FuncOf(types[0], types[1:], style)
}

func (c *Checker) letterType(letter rune, family ast.Type) ast.Type {
	u := c.u
	switch letter {
	case 'z':
		return u.Model.SizeT
	case 'P':
		return u.PointerTo(ast.Void.With(ast.Const))
	case 's':
		return u.PointerTo(ast.Char)
	case 'S':
		return u.PointerTo(ast.Char.With(ast.Const))
	case 'F':
		return family
	case 'C':
		return u.ComplexOf(family)
	case 'a':
		if u.Kind(u.VaList()) == ast.KindArray {
			return u.PointerTo(u.Elem(u.VaList()))
		}
		return u.VaList()
	}
	return [...]ast.Type{
		'v': ast.Void, 'n': ast.Void, 'i': ast.Int, 'u': ast.UInt, 'l': ast.Long, 'L': ast.LongLong,
		'p': ast.VoidPtr, 'e': ast.LongDouble, 'd': ast.Double, 'b': ast.Bool,
	}[letter]
}

// knowsLibrary reports whether the plain name may be taken for the library's.
func (c *Checker) knowsLibrary(name string) bool {
	return !c.opts.NoBuiltin && !slices.Contains(c.opts.NoBuiltinNames, name)
}

// recognizeLibrary is called when the function n is first used.
func (c *Checker) recognizeLibrary(n *ast.DeclNode) {
	if n.Linkage != ast.External {
		return
	}
	name := c.spell(n.Name)
	switch strings.TrimLeft(name, "_") {
	case "setjmp", "sigsetjmp", "savectx", "vfork", "getcontext":
		n.Flags |= ast.ReturnsTwice
	}
	signature, family := librarySignature(name)
	if signature == "" || !c.knowsLibrary(name) {
		return
	}
	if name == "alloca" && !c.u.HasPrototype(n.Type) { // as old programs declare it; no library has it
		n.Type = c.u.FuncOf(c.u.Result(n.Type), []ast.Type{c.u.Model.SizeT}, ast.Prototyped)
	}
	// Pointers need not agree: FILE * is only void * here.
	alike := func(a, b ast.Type) bool { return c.u.Kind(a) == c.u.Kind(b) && c.u.Size(a) == c.u.Size(b) }
	t := c.signatureType(signature, family)
	if alike(c.u.Result(t), c.u.Result(n.Type)) && c.u.Style(t) == c.u.Style(n.Type) && slices.EqualFunc(c.u.Params(t), c.u.Params(n.Type), alike) {
		n.Flags |= ast.Library
		if signature[0] == 'n' {
			n.Flags |= ast.NoReturn
		}
	} else if c.opts.Lang.GNU && c.u.HasPrototype(n.Type) && c.u.Kind(family) != ast.KindFloat128 && len(c.u.Params(t)) != len(c.u.Params(n.Type)) {
		c.warnf(diag.BuiltinDeclarationMismatch, n.Pos, "conflicting types for the library function '%s'; expected %s", name, c.quote(t))
	}
}

// libraryDecl declares a function under name that calls the library's symbol.
func (c *Checker) libraryDecl(name ast.Name, symbol, signature string, family ast.Type) ast.Decl {
	d, n := c.u.NewDecl(ast.DeclFunc, name, c.signatureType(signature, family), 0)
	n.Storage, n.Linkage, n.Flags = ast.Static, ast.External, ast.Library|ast.Referenced
	if signature[0] == 'n' {
		n.Flags |= ast.NoReturn
	}
	c.u.EditAttrs(d).AsmName = symbol
	return d
}

// runtimeCall calls a function of the compiler's runtime.
func (c *Checker) runtimeCall(symbol, signature string, pos source.Pos, args ...ast.Expr) ast.Expr {
	return c.callDecl(c.libraryDecl(c.names.Intern(symbol), symbol, signature, 0), pos, args)
}

func (c *Checker) callDecl(d ast.Decl, pos source.Pos, args []ast.Expr) ast.Expr {
	return c.Call(c.u.NewExpr(ast.DeclRef, 0, c.u.Decl(d).Type, pos, ast.Expr(d), 0), args, pos)
}

// expandLibraryCall returns what a call of the library function d, of type t,
// is as an expression, or zero if it stays a call.
func (c *Checker) expandLibraryCall(d ast.Decl, t ast.Type, pos source.Pos, args []ast.Expr) ast.Expr {
	u := c.u
	name, result := strings.TrimPrefix(c.spell(u.Decl(d).Name), builtinPrefix), u.Result(t)
	if len(args) == 0 || slices.Contains(args, Invalid) || c.fn != nil && c.fn.decl == d {
		return 0
	}
	switch name {
	case "abs", "labs", "llabs", "imaxabs":
		return c.foldedBuiltin(ast.BuiltinAbs, result, pos, args...)
	case "alloca":
		return c.convert(c.alloca(pos, args[0], int64(u.Model.MaxAlign)), result)
	case "strlen":
		if text, ok := (evaluator{u, anywhere}).text(args[0]); ok {
			return c.intConst(result, int64(len(text)), pos)
		}
	case "strcmp":
		a, aKnown := evaluator{u, anywhere}.text(args[0])
		if b, bKnown := (evaluator{u, anywhere}).text(args[1]); aKnown && bKnown {
			return c.intConst(result, int64(slices.Compare(a, b)), pos)
		}
	}
	switch {
	case u.Kind(result) < ast.KindFloat16 || u.Kind(result) > ast.KindComplex:
	case strings.HasPrefix(name, "fabs"):
		return c.foldedBuiltin(ast.BuiltinFabs, result, pos, args...)
	case strings.HasPrefix(name, "copysign"):
		return c.foldedBuiltin(ast.BuiltinCopysign, result, pos, args...)
	case strings.HasPrefix(name, "nan"):
		return c.nan(result, pos, args[0], true)
	case strings.HasPrefix(name, "creal"):
		return u.NewExpr(ast.RealPart, u.Expr(args[0]).Flags&inherited, result, pos, args[0], 0)
	case strings.HasPrefix(name, "cimag"):
		return u.NewExpr(ast.ImagPart, u.Expr(args[0]).Flags&inherited, result, pos, args[0], 0)
	case strings.HasPrefix(name, "conj"):
		return c.unary(ast.BitNot, pos, args[0])
	}
	return 0
}

var headers = [...]struct{ header, names string }{
	{"stddef.h", " NULL size_t ptrdiff_t wchar_t offsetof "},
	{"stdbool.h", " bool true false "},
	{"stdint.h", " int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t SIZE_MAX "},
	{"stdarg.h", " va_list va_start va_arg va_end va_copy "},
	{"limits.h", " CHAR_BIT INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX "},
	{"stdio.h", " FILE EOF stdin stdout stderr printf fprintf sprintf snprintf scanf sscanf puts putchar fopen fclose fgets getchar "},
	{"stdlib.h", " malloc calloc realloc free exit abort atoi qsort getenv abs EXIT_SUCCESS EXIT_FAILURE "},
	{"string.h", " memcpy memmove memset memcmp strlen strcpy strncpy strcat strcmp strncmp strchr strstr strdup "},
	{"math.h", " sqrt pow fabs floor ceil sin cos exp log "},
	{"assert.h", " assert "},
	{"errno.h", " errno "},
}

// suggestHeader tells d which standard header declares name, if one does.
func (c *Checker) suggestHeader(d *diag.Diagnostic, pos source.Pos, name ast.Name) bool {
	for _, h := range headers {
		if isListed(h.names, c.spell(name)) {
			d.Notef(pos, "'%s' is declared in <%s>; did you forget to include it?", c.spell(name), h.header)
			return true
		}
	}
	return false
}
