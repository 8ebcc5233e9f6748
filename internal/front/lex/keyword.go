// Which words are keywords, and in which dialects.

package lex

// A Std is an edition of the C standard.
type Std uint8

// The editions, oldest first.
const (
	C89 Std = iota
	C94
	C99
	C11
	C17
	C23
)

// Options are the choices that decide how text splits into tokens.
type Options struct {
	Std          Std
	GNU          bool // -std=gnu*, as opposed to -std=c*
	NoAsm        bool // -fno-asm: asm and typeof are not GNU keywords
	Trigraphs    bool
	NoDollars    bool // -fno-dollars-in-identifiers
	Assembler    bool // the text is assembly, to be preprocessed only
	UnsignedChar bool // plain char is unsigned
}

// A dialect is a condition under which a word is a keyword.
type dialect uint8

const (
	always dialect = iota
	sinceC99
	sinceC99OrGNU
	sinceC23
	sinceC23OrGNU
	onlyGNU
)

func (o Options) has(d dialect) bool {
	gnu := o.GNU && !o.NoAsm
	switch d {
	case sinceC99:
		return o.Std >= C99
	case sinceC99OrGNU:
		return o.Std >= C99 || gnu
	case sinceC23:
		return o.Std >= C23
	case sinceC23OrGNU:
		return o.Std >= C23 || gnu
	case onlyGNU:
		return gnu
	}
	return true
}

var keywords = [...]struct {
	name string
	kind Kind
	when dialect
}{
	{"auto", KwAuto, always},
	{"break", KwBreak, always},
	{"case", KwCase, always},
	{"char", KwChar, always},
	{"const", KwConst, always},
	{"__const", KwConst, always},
	{"__const__", KwConst, always},
	{"continue", KwContinue, always},
	{"default", KwDefault, always},
	{"do", KwDo, always},
	{"double", KwDouble, always},
	{"else", KwElse, always},
	{"enum", KwEnum, always},
	{"extern", KwExtern, always},
	{"float", KwFloat, always},
	{"for", KwFor, always},
	{"goto", KwGoto, always},
	{"if", KwIf, always},
	{"int", KwInt, always},
	{"long", KwLong, always},
	{"register", KwRegister, always},
	{"return", KwReturn, always},
	{"short", KwShort, always},
	{"signed", KwSigned, always},
	{"__signed", KwSigned, always},
	{"__signed__", KwSigned, always},
	{"sizeof", KwSizeof, always},
	{"static", KwStatic, always},
	{"struct", KwStruct, always},
	{"switch", KwSwitch, always},
	{"typedef", KwTypedef, always},
	{"union", KwUnion, always},
	{"unsigned", KwUnsigned, always},
	{"void", KwVoid, always},
	{"volatile", KwVolatile, always},
	{"__volatile", KwVolatile, always},
	{"__volatile__", KwVolatile, always},
	{"while", KwWhile, always},
	{"inline", KwInline, sinceC99OrGNU},
	{"__inline", KwInline, always},
	{"__inline__", KwInline, always},
	{"restrict", KwRestrict, sinceC99},
	{"__restrict", KwRestrict, always},
	{"__restrict__", KwRestrict, always},
	{"_Alignas", KwAlignas, always},
	{"alignas", KwAlignas, sinceC23},
	{"_Alignof", KwAlignof, always},
	{"alignof", KwAlignof, sinceC23},
	{"__alignof__", KwGNUAlignof, always},
	{"__alignof", KwGNUAlignof, always},
	{"_Atomic", KwAtomic, always},
	{"_BitInt", KwBitInt, always},
	{"_Bool", KwBool, always},
	{"bool", KwBool, sinceC23},
	{"_Complex", KwComplex, always},
	{"__complex", KwComplex, always},
	{"__complex__", KwComplex, always},
	{"_Imaginary", KwImaginary, always},
	{"_Generic", KwGeneric, always},
	{"_Noreturn", KwNoreturn, always},
	{"_Static_assert", KwStaticAssert, always},
	{"static_assert", KwStaticAssert, sinceC23},
	{"_Thread_local", KwThreadLocal, always},
	{"__thread", KwThreadLocal, always},
	{"thread_local", KwThreadLocal, sinceC23},
	{"constexpr", KwConstexpr, sinceC23},
	{"true", KwTrue, sinceC23},
	{"false", KwFalse, sinceC23},
	{"nullptr", KwNullptr, sinceC23},
	{"typeof", KwTypeof, sinceC23OrGNU},
	{"__typeof", KwTypeof, always},
	{"__typeof__", KwTypeof, always},
	{"typeof_unqual", KwTypeofUnqual, sinceC23},
	{"__typeof_unqual", KwTypeofUnqual, always},
	{"__typeof_unqual__", KwTypeofUnqual, always},
	{"_Float16", KwFloat16, always},
	{"_Float32", KwFloat32, always},
	{"_Float64", KwFloat64, always},
	{"_Float128", KwFloat128, always},
	{"_Float32x", KwFloat32x, always},
	{"_Float64x", KwFloat64x, always},
	{"_Decimal32", KwDecimal32, always},
	{"_Decimal64", KwDecimal64, always},
	{"_Decimal128", KwDecimal128, always},
	{"__int128", KwInt128, always},
	{"__int128__", KwInt128, always},
	{"asm", KwAsm, onlyGNU},
	{"__asm", KwAsm, always},
	{"__asm__", KwAsm, always},
	{"__attribute__", KwAttribute, always},
	{"__attribute", KwAttribute, always},
	{"__auto_type", KwAutoType, always},
	{"__extension__", KwExtension, always},
	{"__label__", KwLabel, always},
	{"__real__", KwReal, always},
	{"__real", KwReal, always},
	{"__imag__", KwImag, always},
	{"__imag", KwImag, always},
	{"__func__", KwFunc, always},
	{"__FUNCTION__", KwFunction, always},
	{"__PRETTY_FUNCTION__", KwPrettyFunction, always},
	{"__builtin_va_arg", KwBuiltinVaArg, always},
	{"__builtin_offsetof", KwBuiltinOffsetof, always},
	{"__builtin_types_compatible_p", KwBuiltinTypesCompatible, always},
	{"__builtin_choose_expr", KwBuiltinChooseExpr, always},
	{"__builtin_convertvector", KwBuiltinConvertVector, always},
	{"__builtin_has_attribute", KwBuiltinHasAttribute, always},
}
