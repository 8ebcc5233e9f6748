// The warnings that have names, and the groups that turn them on.

package diag

// A Warning names a kind of warning. To add one, add a constant and its row.
type Warning uint8

// The warnings. Unnamed is on by default and has no option of its own.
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
	UnusedResult
	Varargs
	CharSubscripts
	Format
	Parentheses
	PointerSign
	ReturnType
	Switch
	UnknownPragmas
	UnusedButSetVariable
	UnusedFunction
	UnusedLabel
	UnusedValue
	UnusedVariable
	EmptyBody
	SignCompare
	UnusedParameter
	DateTime
	DeclarationAfterStatement
	FormatSecurity
	MissingPrototypes
	OldStyleDefinition
	Pedantic
	PointerArith
	Shadow
	StrictPrototypes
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
	UnusedResult:                {"unused-result", byDefault},
	Varargs:                     {"varargs", byDefault},
	CharSubscripts:              {"char-subscripts", byAll},
	Format:                      {"format", byAll},
	Parentheses:                 {"parentheses", byAll},
	PointerSign:                 {"pointer-sign", byAll},
	ReturnType:                  {"return-type", byAll},
	Switch:                      {"switch", byAll},
	UnknownPragmas:              {"unknown-pragmas", byAll},
	UnusedButSetVariable:        {"unused-but-set-variable", byAll},
	UnusedFunction:              {"unused-function", byAll},
	UnusedLabel:                 {"unused-label", byAll},
	UnusedValue:                 {"unused-value", byAll},
	UnusedVariable:              {"unused-variable", byAll},
	EmptyBody:                   {"empty-body", byExtra},
	SignCompare:                 {"sign-compare", byExtra},
	UnusedParameter:             {"unused-parameter", byExtra},
	DateTime:                    {"date-time", byName},
	DeclarationAfterStatement:   {"declaration-after-statement", byName},
	FormatSecurity:              {"format-security", byName},
	MissingPrototypes:           {"missing-prototypes", byName},
	OldStyleDefinition:          {"old-style-definition", byName},
	Pedantic:                    {"pedantic", byName},
	PointerArith:                {"pointer-arith", byName},
	Shadow:                      {"shadow", byName},
	StrictPrototypes:            {"strict-prototypes", byName},
	Undef:                       {"undef", byName},
	VLA:                         {"vla", byName},
}

// String returns the name that follows -W.
func (w Warning) String() string { return warnings[w].name }
