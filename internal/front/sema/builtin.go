// Builtins that are not functions of the library.
//
// A name is looked up the first time that it is used, and from then on has a
// declaration that leads to its row.

package sema

import (
	"math/big"
	"slices"
	"strings"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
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

func (c *Checker) bitsBuiltin(call *builtinCall) ast.Expr {
	operand, result := call.typ, ast.Int
	switch call.id {
	case ast.BuiltinBswap:
		result = operand
	case ast.BuiltinClz, ast.BuiltinCtz, ast.BuiltinPopcount, ast.BuiltinParity:
		operand = c.withSign(operand, false)
	}
	return c.foldedBuiltin(call.id, result, call.pos, c.argument(call, 0, operand))
}

func (c *Checker) floatTest(call *builtinCall) ast.Expr {
	args, last := call.args, len(call.args)-1
	t, result := c.u.TypeOf(args[last]), ast.Int
	if len(args) == 2 && c.kindOf(args[0]).IsReal() && c.kindOf(args[1]).IsReal() {
		t = c.commonType(c.u.Expr(args[0]), c.u.Expr(args[1]))
	}
	if !strings.HasSuffix(call.spelling, call.name) {
		t = call.typ
	}
	if !c.u.Kind(t).IsFloat() {
		return c.badArgument(call, last, "of a real floating type")
	}
	for i := range args {
		if call.id == ast.BuiltinFpclassify && i < last {
			args[i] = c.argument(call, i, ast.Int)
		} else {
			args[i] = c.argument(call, i, t)
		}
	}
	if call.id == ast.BuiltinComplex {
		result = c.u.ComplexOf(t)
	}
	return c.foldedBuiltin(call.id, result, call.pos, args...)
}

// nan returns the NaN whose payload the string e spells, or zero if that is not known.
func (c *Checker) nan(t ast.Type, pos source.Pos, e ast.Expr, quiet bool) ast.Expr {
	text, ok := evaluator{c.u, anywhere}.text(e)
	payload := new(big.Int)
	if ok && len(text) > 0 {
		_, ok = payload.SetString(string(text), 0)
	}
	if !ok {
		return 0
	}
	return c.u.NewFloatConst(t, pos, makeNaN(c.u.Format(t), false, quiet, payload))
}

func (c *Checker) overflowBuiltin(call *builtinCall) ast.Expr {
	u, args := c.u, call.args
	if call.check == checkTypedOverflow {
		t := c.withSign(call.typ, call.name[0] == 's')
		return c.builtinNode(call.id, ast.Bool, call.pos, c.argument(call, 0, t), c.argument(call, 1, t), c.argument(call, 2, u.PointerTo(t)))
	}
	for i := range 2 {
		if !c.kindOf(args[i]).IsInteger() {
			return c.badArgument(call, i, "an integer")
		}
		args[i] = c.promote(args[i])
	}
	result := u.TypeOf(args[2])
	if call.check == checkOverflowTest {
		if !u.Kind(result).IsInteger() || u.Kind(result) == ast.KindBool {
			return c.badArgument(call, 2, "an integer")
		}
		if f := c.sourceBitField(u.Expr(args[2])); f != nil && int(f.Width) < u.Bits(result) {
			result = u.BitInt(int(f.Width), u.IsSigned(result))
		}
		return c.foldedBuiltin(call.id, ast.Bool, call.pos, args[0], args[1], c.after(args[2], c.convert(c.intConst(ast.Int, 0, call.pos), result)))
	}
	if elem := u.Elem(result); u.Kind(result) != ast.KindPointer || !u.Kind(elem).IsInteger() || u.Kind(elem) == ast.KindBool || elem.Is(ast.Const|ast.Atomic) {
		return c.badArgument(call, 2, "a pointer to a modifiable integer")
	}
	return c.builtinNode(call.id, ast.Bool, call.pos, args...)
}

// vaListAddress returns the address of the va_list e.
func (c *Checker) vaListAddress(e ast.Expr) ast.Expr {
	u := c.u
	n, list := u.Expr(e), u.VaList()
	if u.Kind(list) == ast.KindArray {
		if e = c.value(e); c.kindOf(e) == ast.KindPointer && c.compatibleBare(u.Elem(u.TypeOf(e)), u.Elem(list)) {
			return e
		}
	} else if c.compatibleBare(n.Type, list) {
		return c.addressOf(n.Pos, e)
	}
	return c.reject(n.Pos, e, "expected a 'va_list', not %s", c.quote(n.Type))
}

func (c *Checker) varargsBuiltin(call *builtinCall) ast.Expr {
	list := c.vaListAddress(call.args[0])
	switch {
	case call.id == ast.BuiltinVaCopy:
		return c.builtinNode(call.id, ast.Void, call.pos, list, c.vaListAddress(call.args[1]))
	case call.id == ast.BuiltinVaStart && (c.fn == nil || !c.u.IsVariadic(c.u.Decl(c.fn.decl).Type)):
		return c.fail(call.pos, "'va_start' used in a function with fixed arguments")
	case call.id == ast.BuiltinVaStart && len(call.args) == 2 && !c.isC23() && len(c.fn.Params) > 0:
		if n := c.u.Expr(call.args[1]); n.Op != ast.DeclRef || n.Decl() != c.fn.Params[len(c.fn.Params)-1] {
			c.warnf(diag.Varargs, call.pos, "the second argument of 'va_start' is not the last named parameter")
		}
	}
	return c.builtinNode(call.id, ast.Void, call.pos, list)
}

// VaArg returns __builtin_va_arg(list, t).
func (c *Checker) VaArg(pos source.Pos, list ast.Expr, t ast.Type) ast.Expr {
	t = t.Unqualified()
	switch {
	case t == ast.Invalid:
		return Invalid
	case !c.u.IsComplete(t) || c.u.Kind(t) == ast.KindArray:
		return c.fail(pos, "'va_arg' cannot fetch a value of type %s", c.quote(t))
	}
	passed := c.argumentType(t)
	if c.u.Size(passed) != c.u.Size(t) {
		c.warnf(diag.Varargs, pos, "%s is promoted to %s when passed through '...'", c.quote(t), c.quote(passed))
	}
	return c.convert(c.builtinNode(ast.BuiltinVaArg, passed, pos, c.vaListAddress(list)), t)
}

func (c *Checker) alloca(pos source.Pos, size ast.Expr, align int64) ast.Expr {
	if c.fn != nil {
		c.fn.CallsAlloca = true
	}
	return c.builtinNode(ast.BuiltinAlloca, ast.VoidPtr, pos, size, c.intConst(ast.Int, align, pos))
}

func (c *Checker) hintBuiltin(call *builtinCall) ast.Expr {
	args := call.args
	switch call.id {
	case 0:
		return args[0]
	case ast.BuiltinExpect:
		return c.foldedBuiltin(call.id, call.result, call.pos, args...)
	case ast.BuiltinExpectWithProbability:
		v, ok := c.constant(args[2])
		probability, _ := hostFloat(ast.Binary64, v.Float)
		if !ok || !(probability >= 0 && probability <= 1) {
			return c.badArgument(call, 2, "a constant from 0 to 1")
		}
		args[2] = c.intConst(ast.Int, int64(probability*1e6), call.pos)
	case ast.BuiltinAssumeAligned:
		if len(args) == 2 {
			args = append(args, c.sizeConst(0, call.pos))
		}
	case ast.BuiltinPrefetch:
		args = []ast.Expr{args[0], c.constantArgument(call, 1, 0, 1, 0), c.constantArgument(call, 2, 0, 3, 3)}
	case ast.BuiltinFrameAddress, ast.BuiltinReturnAddress:
		args[0] = c.constantArgument(call, 0, 0, 255, 0)
	case ast.BuiltinAlloca:
		return c.alloca(call.pos, args[0], max(int64(c.alignment(args[1]))/8, int64(c.u.Model.MaxAlign)))
	case ast.BuiltinSetjmp:
		if c.fn != nil {
			c.fn.CallsReturnsTwice = true
		}
	case ast.BuiltinLongjmp:
		c.constantArgument(call, 1, 1, 1, 1)
		args = args[:1]
	}
	return c.builtinNode(call.id, call.result, call.pos, args...)
}

func (c *Checker) queryBuiltin(call *builtinCall) ast.Expr {
	pos := call.pos
	switch call.name {
	case "constant_p":
		n := c.u.Expr(call.args[0])
		v, known := evaluate(c.u, call.args[0], anywhere)
		if known = known && (v.Kind != AddressValue || v.Addr.Base == ast.BaseString && v.Addr.Addend == 0); known ||
			!c.opts.Optimize || c.fn == nil || n.Is(ast.HasEffects) || !c.u.Kind(n.Type).IsReal() {
			return c.boolConst(ast.Int, known, pos)
		}
		return c.builtinNode(call.id, ast.Int, pos, call.args...)
	case "classify_type":
		return c.intConst(ast.Int, classifyType(c.kindOf(call.args[0])), pos)
	case "LINE":
		return c.intConst(ast.Int, int64(c.diags.Files.Location(pos).Line), pos)
	case "FILE":
		return c.value(c.stringNode([]byte(c.diags.Files.Location(pos).File), ast.Char.With(ast.Const), pos))
	case "FUNCTION":
		return c.value(c.FunctionName(pos))
	}
	kind := c.constantArgument(call, 1, 0, 3, 0)
	which := c.u.Expr(kind).Int()
	if size, ok := c.objectSize(call.args[0], which&1 != 0); ok {
		return c.sizeConst(size, pos)
	}
	if !c.opts.Optimize || c.fn == nil || c.u.Expr(call.args[0]).Is(ast.HasEffects) {
		return c.sizeConst(-boolToInt(which < 2), pos)
	}
	return c.builtinNode(call.id, call.result, pos, call.args[0], kind)
}

// classifyType returns gcc's number for a kind of type.
func classifyType(kind ast.Kind) int64 {
	switch {
	case kind.IsInteger():
		return 1
	case kind.IsFloat():
		return 8
	}
	return [ast.KindFunc + 1]int64{ast.KindPointer: 5, ast.KindComplex: 9, ast.KindStruct: 12, ast.KindUnion: 13, ast.KindVector: -1}[kind]
}

// objectSize returns the bytes from the pointer e to the end of the variable
// that it is written to point into, or of the innermost member if closest is set.
func (c *Checker) objectSize(e ast.Expr, closest bool) (int64, bool) {
	u := c.u
	offset, limit := int64(0), int64(-1)
	if u.Expr(e).Is(ast.HasEffects) {
		return 0, false
	}
	for n := u.Expr(e); ; n = u.Expr(n.X) {
		switch {
		case n.Op == ast.AddrOf, n.Op == ast.Decay, n.Op == ast.Deref, n.Op == ast.Cast && n.Cast() == ast.CastNoOp:
		case (n.Op == ast.Index || n.Op == ast.PtrAdd) && u.Expr(n.Y).Op == ast.IntConst:
			offset += u.Expr(n.Y).Int() * u.Size(u.Elem(u.TypeOf(n.X)))
		case n.Op == ast.Member || n.Op == ast.Arrow:
			if closest && limit < 0 && u.IsComplete(n.Type) {
				limit = max(u.Size(n.Type)-offset, 0)
			}
			offset += u.Field(n.Field()).Offset
		case (n.Op == ast.DeclRef || n.Op == ast.StringLit) && u.IsComplete(n.Type) && !u.IsVLA(n.Type):
			if u.Kind(n.Type).IsRecord() && u.Record(n.Type).Flexible {
				return 0, false
			}
			size := max(u.Size(n.Type)-offset, 0) * boolToInt(offset >= 0)
			if limit >= 0 {
				size = min(size, limit)
			}
			return size, true
		default:
			return 0, false
		}
	}
}

func (c *Checker) shuffle(call *builtinCall) ast.Expr {
	u, args := c.u, call.args
	t, other, mask := u.TypeOf(args[0]), u.TypeOf(args[1]), u.TypeOf(args[len(args)-1])
	if u.Kind(t) != ast.KindVector {
		return c.badArgument(call, 0, "a vector")
	}
	if len(args) > 2 && u.Bare(other) != u.Bare(t) {
		return c.badArgument(call, 1, "a vector like the first")
	}
	if call.id == ast.BuiltinShuffle {
		if u.Kind(mask) != ast.KindVector || !u.Kind(u.Elem(mask)).IsInteger() || u.Len(mask) != u.Len(t) || u.Size(mask) != u.Size(t) {
			return c.badArgument(call, len(args)-1, "an integer vector of the same shape")
		}
		return c.builtinNode(call.id, t, call.pos, args...)
	}
	lanes := int64(len(args) - 2)
	if lanes&(lanes-1) != 0 {
		return c.fail(call.pos, "the number of indices of '%s' must be a power of 2", call.spelling)
	}
	for i := 2; i < len(args); i++ {
		args[i] = c.constantArgument(call, i, -1, 2*u.Len(t)-1, 0)
	}
	return c.builtinNode(call.id, u.VectorOf(u.Elem(t), lanes), call.pos, args...)
}

// ConvertVector returns __builtin_convertvector(e, t).
func (c *Checker) ConvertVector(pos source.Pos, e ast.Expr, t ast.Type) ast.Expr {
	e = c.value(e)
	if from := c.u.TypeOf(e); c.u.Kind(from) != ast.KindVector || c.u.Kind(t) != ast.KindVector || c.u.Len(from) != c.u.Len(t) {
		return c.reject(pos, e, "'%s' needs two vector types with the same number of lanes", lex.KwBuiltinConvertVector)
	}
	return c.builtinNode(ast.BuiltinConvertVector, t.Unqualified(), pos, e)
}
