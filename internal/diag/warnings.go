// The warnings that have names, and the groups that turn them on.

package diag

// A Warning names a kind of warning. To add one, add a constant and its row.
type Warning uint8

// The warnings, in the order of their groups. Unnamed is on by default and has no option of its own.
const (
	Unnamed Warning = iota
	AddressOfPackedMember
	Attributes
	BuiltinDeclarationMismatch
	BuiltinMacroRedefined
	CoverageMismatch
	CPP
	DeprecatedDeclarations
	DiscardedQualifiers
	DivByZero
	EndifLabels
	FreeNonheapObject
	ImplicitFunctionDeclaration
	ImplicitInt
	IncompatiblePointerTypes
	IntConversion
	IntToPointerCast
	MacroRedefined
	MissingProfile
	Multichar
	Overflow
	PointerToIntCast
	Pragmas
	ReturnLocalAddr
	ShiftCountNegative
	ShiftCountOverflow
	SizeofArrayArgument
	SwitchBool
	UnusedResult
	Varargs
	Address
	ArrayBounds
	ArrayCompare
	BoolCompare
	BoolOperation
	CharSubscripts
	DanglingElse
	EnumCompare
	Format
	FormatExtraArgs
	FormatZeroLength
	IntInBoolContext
	LogicalNotParentheses
	MaybeUninitialized
	MemsetTransposedArgs
	MisleadingIndentation
	MissingBraces
	MultistatementMacros
	Nonnull
	Parentheses
	PointerSign
	RemovedCheck
	ReturnType
	SequencePoint
	SizeofPointerDiv
	SizeofPointerMemaccess
	Switch
	TautologicalCompare
	Uninitialized
	UnknownPragmas
	Unused
	UnusedButSetVariable
	UnusedConstVariable
	UnusedFunction
	UnusedLabel
	UnusedLocalTypedefs
	UnusedValue
	UnusedVariable
	UseAfterFree
	AbsoluteValue
	CastFunctionType
	EmptyBody
	EnumConversion
	IgnoredQualifiers
	ImplicitFallthrough
	MissingFieldInitializers
	OldStyleDeclaration
	OverrideInit
	ShiftNegativeValue
	SignCompare
	TypeLimits
	UnusedButSetParameter
	UnusedParameter
	CastQual
	Conversion
	DateTime
	DeclarationAfterStatement
	FloatConversion
	FloatEqual
	FormatNonliteral
	FormatSecurity
	LogicalOp
	MissingDeclarations
	MissingPrototypes
	OldStyleDefinition
	Pedantic
	PointerArith
	Shadow
	SignConversion
	StrictPrototypes
	SwitchDefault
	SwitchEnum
	Undef
	VLA

	numWarnings
)

// A group is the option that turns a warning on when it is not named itself.
type group uint8

const (
	byDefault group = iota
	byAll
	byExtra
	byName
)

var warnings = [numWarnings]struct {
	name  string
	group group
}{
	AddressOfPackedMember:       {"address-of-packed-member", byDefault},
	Attributes:                  {"attributes", byDefault},
	BuiltinDeclarationMismatch:  {"builtin-declaration-mismatch", byDefault},
	BuiltinMacroRedefined:       {"builtin-macro-redefined", byDefault},
	CoverageMismatch:            {"coverage-mismatch", byDefault},
	CPP:                         {"cpp", byDefault},
	DeprecatedDeclarations:      {"deprecated-declarations", byDefault},
	DiscardedQualifiers:         {"discarded-qualifiers", byDefault},
	DivByZero:                   {"div-by-zero", byDefault},
	EndifLabels:                 {"endif-labels", byDefault},
	FreeNonheapObject:           {"free-nonheap-object", byDefault},
	ImplicitFunctionDeclaration: {"implicit-function-declaration", byDefault},
	ImplicitInt:                 {"implicit-int", byDefault},
	IncompatiblePointerTypes:    {"incompatible-pointer-types", byDefault},
	IntConversion:               {"int-conversion", byDefault},
	IntToPointerCast:            {"int-to-pointer-cast", byDefault},
	MacroRedefined:              {"macro-redefined", byDefault},
	MissingProfile:              {"missing-profile", byDefault},
	Multichar:                   {"multichar", byDefault},
	Overflow:                    {"overflow", byDefault},
	PointerToIntCast:            {"pointer-to-int-cast", byDefault},
	Pragmas:                     {"pragmas", byDefault},
	ReturnLocalAddr:             {"return-local-addr", byDefault},
	ShiftCountNegative:          {"shift-count-negative", byDefault},
	ShiftCountOverflow:          {"shift-count-overflow", byDefault},
	SizeofArrayArgument:         {"sizeof-array-argument", byDefault},
	SwitchBool:                  {"switch-bool", byDefault},
	UnusedResult:                {"unused-result", byDefault},
	Varargs:                     {"varargs", byDefault},
	Address:                     {"address", byAll},
	ArrayBounds:                 {"array-bounds", byAll},
	ArrayCompare:                {"array-compare", byAll},
	BoolCompare:                 {"bool-compare", byAll},
	BoolOperation:               {"bool-operation", byAll},
	CharSubscripts:              {"char-subscripts", byAll},
	DanglingElse:                {"dangling-else", byAll},
	EnumCompare:                 {"enum-compare", byAll},
	Format:                      {"format", byAll},
	FormatExtraArgs:             {"format-extra-args", byAll},
	FormatZeroLength:            {"format-zero-length", byAll},
	IntInBoolContext:            {"int-in-bool-context", byAll},
	LogicalNotParentheses:       {"logical-not-parentheses", byAll},
	MaybeUninitialized:          {"maybe-uninitialized", byAll},
	MemsetTransposedArgs:        {"memset-transposed-args", byAll},
	MisleadingIndentation:       {"misleading-indentation", byAll},
	MissingBraces:               {"missing-braces", byAll},
	MultistatementMacros:        {"multistatement-macros", byAll},
	Nonnull:                     {"nonnull", byAll},
	Parentheses:                 {"parentheses", byAll},
	PointerSign:                 {"pointer-sign", byAll},
	RemovedCheck:                {"removed-check", byAll},
	ReturnType:                  {"return-type", byAll},
	SequencePoint:               {"sequence-point", byAll},
	SizeofPointerDiv:            {"sizeof-pointer-div", byAll},
	SizeofPointerMemaccess:      {"sizeof-pointer-memaccess", byAll},
	Switch:                      {"switch", byAll},
	TautologicalCompare:         {"tautological-compare", byAll},
	Uninitialized:               {"uninitialized", byAll},
	UnknownPragmas:              {"unknown-pragmas", byAll},
	Unused:                      {"unused", byAll},
	UnusedButSetVariable:        {"unused-but-set-variable", byAll},
	UnusedConstVariable:         {"unused-const-variable", byAll},
	UnusedFunction:              {"unused-function", byAll},
	UnusedLabel:                 {"unused-label", byAll},
	UnusedLocalTypedefs:         {"unused-local-typedefs", byAll},
	UnusedValue:                 {"unused-value", byAll},
	UnusedVariable:              {"unused-variable", byAll},
	UseAfterFree:                {"use-after-free", byAll},
	AbsoluteValue:               {"absolute-value", byExtra},
	CastFunctionType:            {"cast-function-type", byExtra},
	EmptyBody:                   {"empty-body", byExtra},
	EnumConversion:              {"enum-conversion", byExtra},
	IgnoredQualifiers:           {"ignored-qualifiers", byExtra},
	ImplicitFallthrough:         {"implicit-fallthrough", byExtra},
	MissingFieldInitializers:    {"missing-field-initializers", byExtra},
	OldStyleDeclaration:         {"old-style-declaration", byExtra},
	OverrideInit:                {"override-init", byExtra},
	ShiftNegativeValue:          {"shift-negative-value", byExtra},
	SignCompare:                 {"sign-compare", byExtra},
	TypeLimits:                  {"type-limits", byExtra},
	UnusedButSetParameter:       {"unused-but-set-parameter", byExtra},
	UnusedParameter:             {"unused-parameter", byExtra},
	CastQual:                    {"cast-qual", byName},
	Conversion:                  {"conversion", byName},
	DateTime:                    {"date-time", byName},
	DeclarationAfterStatement:   {"declaration-after-statement", byName},
	FloatConversion:             {"float-conversion", byName},
	FloatEqual:                  {"float-equal", byName},
	FormatNonliteral:            {"format-nonliteral", byName},
	FormatSecurity:              {"format-security", byName},
	LogicalOp:                   {"logical-op", byName},
	MissingDeclarations:         {"missing-declarations", byName},
	MissingPrototypes:           {"missing-prototypes", byName},
	OldStyleDefinition:          {"old-style-definition", byName},
	Pedantic:                    {"pedantic", byName},
	PointerArith:                {"pointer-arith", byName},
	Shadow:                      {"shadow", byName},
	SignConversion:              {"sign-conversion", byName},
	StrictPrototypes:            {"strict-prototypes", byName},
	SwitchDefault:               {"switch-default", byName},
	SwitchEnum:                  {"switch-enum", byName},
	Undef:                       {"undef", byName},
	VLA:                         {"vla", byName},
}

// String returns the name that follows -W.
func (w Warning) String() string { return warnings[w].name }

// parent returns the warning whose option also governs w, or Unnamed.
func (w Warning) parent() Warning {
	switch w {
	case UnusedButSetParameter, UnusedButSetVariable, UnusedFunction, UnusedLabel,
		UnusedLocalTypedefs, UnusedParameter, UnusedValue, UnusedVariable:
		return Unused
	case UnusedConstVariable:
		return UnusedVariable
	case FormatExtraArgs, FormatZeroLength, Nonnull:
		return Format
	case FloatConversion, SignConversion:
		return Conversion
	case DanglingElse:
		return Parentheses
	case MaybeUninitialized:
		return Uninitialized
	}
	return Unnamed
}

// AnyOptional reports whether some warning that is off by default may be on.
func (s *Sink) AnyOptional() bool {
	for w := numWarnings - 1; warnings[w].group != byDefault; w-- {
		if s.Enabled(w) {
			return true
		}
	}
	return false
}
