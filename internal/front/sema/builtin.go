// Builtins that are not functions of the library.
//
// A name is looked up the first time that it is used, and from then on has a
// declaration that leads to its row.

package sema

import (
	"slices"
	"strings"

	"lucc/internal/front/ast"
	"lucc/internal/source"
)

// A builtin is one row of the table.
type builtin struct {
	name string
	id   ast.Builtin
	// signature, in the letters of librarySignature, converts the arguments.
	// Without one they are only made values.
	signature   string
	least, most int8 // arguments; -1 is any number
	check       builtinCheck
	typ         ast.Type // from the name's suffix
}

// A builtinCheck says which function finishes a builtin.
type builtinCheck uint8

const (
	checkPlain builtinCheck = iota
	checkBits
	checkFloatTest
	checkOverflow
	checkOverflowTest
	checkTypedOverflow
	checkVarargs
	checkHint
	checkQuery
	checkFloatConstant
	checkVector
	checkTgmath
	checkCPU
	checkPowi
	checkAtomic
	checkAtomicObject
	checkSync
	checkLockFree
)

var builtins = [...]builtin{
	{"expect", ast.BuiltinExpect, "lll", 2, 2, checkHint, 0},
	{"expect_with_probability", ast.BuiltinExpectWithProbability, "llld", 3, 3, checkHint, 0},
	{"assume_aligned", ast.BuiltinAssumeAligned, "pPzz", 2, 3, checkHint, 0},
	{"prefetch", ast.BuiltinPrefetch, "vPii", 1, 3, checkHint, 0},
	{"frame_address", ast.BuiltinFrameAddress, "pu", 1, 1, checkHint, 0},
	{"return_address", ast.BuiltinReturnAddress, "pu", 1, 1, checkHint, 0},
	{"extract_return_addr", 0, "pp", 1, 1, checkHint, 0},
	{"frob_return_addr", 0, "pp", 1, 1, checkHint, 0},
	{"alloca_with_align", ast.BuiltinAlloca, "pzz", 2, 2, checkHint, 0},
	{"setjmp", ast.BuiltinSetjmp, "ip", 1, 1, checkHint, 0},
	{"longjmp", ast.BuiltinLongjmp, "vpi", 2, 2, checkHint, 0},
	{"unreachable", ast.BuiltinUnreachable, "v", 0, 0, checkPlain, 0},
	{"trap", ast.BuiltinTrap, "v", 0, 0, checkPlain, 0},
	{"__clear_cache", ast.BuiltinClearCache, "vpp", 2, 2, checkPlain, 0},
	{"thread_pointer", ast.BuiltinThreadPointer, "p", 0, 0, checkPlain, 0},
	{"constant_p", ast.BuiltinConstantP, "", 1, 1, checkQuery, 0},
	{"object_size", ast.BuiltinObjectSize, "zPi", 2, 2, checkQuery, 0},
	{"dynamic_object_size", ast.BuiltinDynamicObjectSize, "zPi", 2, 2, checkQuery, 0},
	{"classify_type", 0, "", 1, 1, checkQuery, 0},
	{"LINE", 0, "", 0, 0, checkQuery, 0},
	{"FILE", 0, "", 0, 0, checkQuery, 0},
	{"FUNCTION", 0, "", 0, 0, checkQuery, 0},
	{"va_start", ast.BuiltinVaStart, "", 1, 2, checkVarargs, 0},
	{"c23_va_start", ast.BuiltinVaStart, "", 1, -1, checkVarargs, 0},
	{"va_end", ast.BuiltinVaEnd, "", 1, 1, checkVarargs, 0},
	{"va_copy", ast.BuiltinVaCopy, "", 2, 2, checkVarargs, 0},
	{"va_arg_pack", ast.BuiltinVaArgPack, "i", 0, 0, checkPlain, 0},
	{"va_arg_pack_len", ast.BuiltinVaArgPackLen, "i", 0, 0, checkPlain, 0},
	{"clz", ast.BuiltinClz, "", 1, 1, checkBits, 0},
	{"ctz", ast.BuiltinCtz, "", 1, 1, checkBits, 0},
	{"clrsb", ast.BuiltinClrsb, "", 1, 1, checkBits, 0},
	{"ffs", ast.BuiltinFfs, "", 1, 1, checkBits, 0},
	{"popcount", ast.BuiltinPopcount, "", 1, 1, checkBits, 0},
	{"parity", ast.BuiltinParity, "", 1, 1, checkBits, 0},
	{"bswap16", ast.BuiltinBswap, "", 1, 1, checkBits, ast.UShort},
	{"bswap32", ast.BuiltinBswap, "", 1, 1, checkBits, ast.UInt},
	{"bswap64", ast.BuiltinBswap, "", 1, 1, checkBits, ast.ULong},
	{"bswap128", ast.BuiltinBswap, "", 1, 1, checkBits, ast.UInt128},
	{"add_overflow", ast.BuiltinAddOverflow, "", 3, 3, checkOverflow, 0},
	{"sub_overflow", ast.BuiltinSubOverflow, "", 3, 3, checkOverflow, 0},
	{"mul_overflow", ast.BuiltinMulOverflow, "", 3, 3, checkOverflow, 0},
	{"add_overflow_p", ast.BuiltinAddOverflow, "", 3, 3, checkOverflowTest, 0},
	{"sub_overflow_p", ast.BuiltinSubOverflow, "", 3, 3, checkOverflowTest, 0},
	{"mul_overflow_p", ast.BuiltinMulOverflow, "", 3, 3, checkOverflowTest, 0},
	{"inf", 0, "F", 0, 0, checkFloatConstant, 0},
	{"huge_val", 0, "F", 0, 0, checkFloatConstant, 0},
	{"nans", 0, "FS", 1, 1, checkFloatConstant, 0},
	{"signbit", ast.BuiltinSignbit, "", 1, 1, checkFloatTest, 0},
	{"isnan", ast.BuiltinIsNaN, "", 1, 1, checkFloatTest, 0},
	{"isinf", ast.BuiltinIsInfSign, "", 1, 1, checkFloatTest, 0},
	{"isinf_sign", ast.BuiltinIsInfSign, "", 1, 1, checkFloatTest, 0},
	{"isfinite", ast.BuiltinIsFinite, "", 1, 1, checkFloatTest, 0},
	{"isnormal", ast.BuiltinIsNormal, "", 1, 1, checkFloatTest, 0},
	{"fpclassify", ast.BuiltinFpclassify, "", 6, 6, checkFloatTest, 0},
	{"isgreater", ast.BuiltinIsGreater, "", 2, 2, checkFloatTest, 0},
	{"isgreaterequal", ast.BuiltinIsGreaterEqual, "", 2, 2, checkFloatTest, 0},
	{"isless", ast.BuiltinIsLess, "", 2, 2, checkFloatTest, 0},
	{"islessequal", ast.BuiltinIsLessEqual, "", 2, 2, checkFloatTest, 0},
	{"islessgreater", ast.BuiltinIsLessGreater, "", 2, 2, checkFloatTest, 0},
	{"isunordered", ast.BuiltinIsUnordered, "", 2, 2, checkFloatTest, 0},
	{"complex", ast.BuiltinComplex, "", 2, 2, checkFloatTest, 0},
	{"shuffle", ast.BuiltinShuffle, "", 2, 3, checkVector, 0},
	{"shufflevector", ast.BuiltinShuffleVector, "", 3, -1, checkVector, 0},
	{"cpu_init", 0, "i", 0, 0, checkCPU, 0},
	{"cpu_supports", 0, "iS", 1, 1, checkCPU, 0},
	{"cpu_is", 0, "iS", 1, 1, checkCPU, 0},
	{"powi", 0, "FFi", 2, 2, checkPowi, 0},
	{"tgmath", 0, "", 3, -1, checkTgmath, 0},
}

func builtinRow(table []builtin, name string) (builtin, bool) {
	if i := slices.IndexFunc(table, func(b builtin) bool { return b.name == name }); i >= 0 {
		return table[i], true
	}
	return builtin{}, false
}

// isReserved reports whether name belongs to a family of builtins, so that
// calling it undeclared cannot be meant as an implicit declaration.
func isReserved(name string) bool {
	return strings.HasPrefix(name, builtinPrefix) || strings.HasPrefix(name, "__atomic_") || strings.HasPrefix(name, "__sync_")
}

// findBuiltin returns the row for a name, with the type that its suffix asks for.
func findBuiltin(name string) (builtin, bool) {
	name, ok := strings.CutPrefix(name, builtinPrefix)
	if !ok {
		return findAtomic(name)
	}
	if b, ok := builtinRow(builtins[:], name); ok && b.typ != 0 {
		return b, true
	}
	for i, suffix := range [...]string{"", "l", "ll"} {
		signed := [...]ast.Type{ast.Int, ast.Long, ast.LongLong}[i]
		if stem, ok := strings.CutSuffix(name, suffix); ok {
			if b, ok := builtinRow(builtins[:], stem); ok && b.check == checkBits && b.typ == 0 {
				b.typ = signed
				return b, true
			}
		}
		// As in smul_overflow and uaddll_overflow.
		if stem, ok := strings.CutSuffix(name, suffix+"_overflow"); ok && len(stem) == 4 && (stem[0] == 's' || stem[0] == 'u') {
			b, ok := builtinRow(builtins[:], stem[1:]+"_overflow")
			b.name, b.typ, b.check = name, signed, checkTypedOverflow
			return b, ok
		}
	}
	for _, f := range floatFamily {
		if stem, ok := strings.CutSuffix(name, f.suffix); ok {
			b, ok := builtinRow(builtins[:], stem)
			hasFamily := b.check == checkFloatConstant || b.check == checkPowi && len(f.suffix) < 2 || b.id >= ast.BuiltinSignbit && b.id <= ast.BuiltinIsInfSign
			if ok && (hasFamily || f.suffix == "") {
				b.typ = f.typ
				return b, true
			}
		}
	}
	return builtin{}, false
}

// declareBuiltin declares name at file scope if it is a builtin's, or returns zero.
func (c *Checker) declareBuiltin(name ast.Name) (d ast.Decl) {
	spelling := c.spell(name)
	if !isReserved(spelling) {
		return 0
	}
	symbol := strings.TrimPrefix(spelling, builtinPrefix)
	if b, ok := findBuiltin(spelling); ok {
		var n *ast.DeclNode
		d, n = c.u.NewDecl(ast.DeclFunc, name, c.u.FuncOf(ast.Int, nil, ast.Unprototyped), 0)
		n.Flags, n.Index = isBuiltin, uint32(len(c.builtins))
		c.builtins = append(c.builtins, b)
	} else if signature, family := librarySignature(symbol); signature != "" {
		d = c.libraryDecl(name, symbol, signature, family)
	}
	c.names.Entry(name).Ordinary = uint32(d)
	return d
}

// A builtinCall is a use of a builtin, with its arguments converted.
type builtinCall struct {
	builtin
	spelling string
	pos      source.Pos
	args     []ast.Expr
	result   ast.Type
}

func (c *Checker) callBuiltin(b builtin, name ast.Name, pos source.Pos, args []ast.Expr) ast.Expr {
	call := &builtinCall{builtin: b, spelling: c.spell(name), pos: pos, args: slices.Clone(args)}
	switch {
	case len(args) < int(b.least):
		return c.fail(pos, "too few arguments to '%s'", call.spelling)
	case b.most >= 0 && len(args) > int(b.most):
		return c.fail(pos, "too many arguments to '%s'", call.spelling)
	}
	var params []ast.Type
	if b.signature != "" {
		t := c.signatureType(b.signature, b.typ)
		call.result, params = c.u.Result(t), c.u.Params(t)
	}
	for i, arg := range args {
		switch {
		case params != nil:
			call.args[i] = c.argument(call, i, params[i])
		case b.check != checkVarargs && b.check != checkTgmath:
			call.args[i] = c.value(arg)
		}
		if c.kindOf(call.args[i]) == ast.KindInvalid {
			return Invalid
		}
	}
	return c.finishBuiltin(call)
}

func (c *Checker) finishBuiltin(call *builtinCall) ast.Expr {
	switch call.check {
	case checkBits:
		return c.bitsBuiltin(call)
	case checkFloatTest:
		return c.floatTest(call)
	case checkOverflow, checkOverflowTest, checkTypedOverflow:
		return c.overflowBuiltin(call)
	case checkVarargs:
		return c.varargsBuiltin(call)
	case checkHint:
		return c.hintBuiltin(call)
	case checkQuery:
		return c.queryBuiltin(call)
	case checkFloatConstant:
		if len(call.args) == 0 {
			return c.infinity(call.typ, call.pos)
		}
		if e := c.nan(call.typ, call.pos, call.args[0], false); e != 0 {
			return e
		}
		return c.badArgument(call, 0, "a string literal")
	case checkVector:
		return c.shuffle(call)
	case checkCPU:
		return c.cpuBuiltin(call)
	case checkPowi:
		mode := [...]string{ast.Binary32: "sf", ast.Binary64: "df", ast.Extended80: "xf", ast.Binary128: "tf"}[c.u.Format(call.typ)]
		return c.callDecl(c.libraryDecl(c.names.Intern(call.spelling), "__powi"+mode+"2", call.signature, call.typ), call.pos, call.args)
	case checkTgmath:
		return c.tgmath(call)
	case checkAtomic, checkAtomicObject, checkSync, checkLockFree:
		return c.atomicBuiltin(call)
	}
	return c.builtinNode(call.id, call.result, call.pos, call.args...)
}

// argument converts argument i to the type t.
func (c *Checker) argument(call *builtinCall, i int, t ast.Type) ast.Expr {
	if t == c.letterType('P', 0) {
		t = c.u.PointerTo(ast.Void.With(ast.Const | ast.Volatile))
	}
	return c.assignable(call.args[i], t, destination{toArgument, int32(i + 1), c.names.Intern(call.spelling)})
}

func (c *Checker) badArgument(call *builtinCall, i int, wanted string) ast.Expr {
	arg := call.args[i]
	return c.reject(c.u.Expr(arg).Pos, arg, "argument %d of '%s' must be %s, not %s", i+1, call.spelling, wanted, c.quoteTypeOf(arg))
}

// constantArgument returns argument i, or fallback if there is none, as an IntConst.
func (c *Checker) constantArgument(call *builtinCall, i int, low, high, fallback int64) ast.Expr {
	if i < len(call.args) {
		fallback = c.intInRange(call.args[i], "this argument of '"+call.spelling+"'", low, high)
	}
	return c.intConst(ast.Int, fallback, call.pos)
}

func (c *Checker) builtinNode(id ast.Builtin, t ast.Type, pos source.Pos, args ...ast.Expr) ast.Expr {
	flags := inherited
	switch {
	case id == ast.BuiltinExpect, id == ast.BuiltinExpectWithProbability, id == ast.BuiltinConstantP,
		id >= ast.BuiltinClz && id <= ast.BuiltinComplex:
		flags = 0
	case id == ast.BuiltinObjectSize, id == ast.BuiltinDynamicObjectSize, id == ast.BuiltinAssumeAligned, id >= ast.BuiltinShuffle:
		flags = ast.Runtime
	}
	if id >= ast.BuiltinAddOverflow && id <= ast.BuiltinMulOverflow && c.kindOf(args[2]) == ast.KindPointer {
		flags = inherited
	}
	for _, arg := range args {
		if arg == Invalid {
			return Invalid
		}
		if id != ast.BuiltinConstantP {
			flags |= c.u.Expr(arg).Flags & inherited
		}
	}
	e := c.u.NewExpr(ast.BuiltinCall, flags, t, pos, 0, c.u.NewArgs(args))
	c.u.Expr(e).Aux = uint16(id)
	return e
}

func (c *Checker) foldedBuiltin(id ast.Builtin, t ast.Type, pos source.Pos, args ...ast.Expr) ast.Expr {
	return c.folded(c.builtinNode(id, t, pos, args...))
}
