// The macros that exist before the first line of a file.

package driver

import (
	"strconv"
	"strings"

	"lucc/internal/front/identity"
	"lucc/internal/front/lex"
	"lucc/internal/target/amd64/predef"
	"lucc/ir"
)

type macroText struct{ strings.Builder }

// defineIf adds definitions, each a name, a space and a value.
func (m *macroText) defineIf(condition bool, definitions ...string) {
	if !condition {
		return
	}
	for _, definition := range definitions {
		m.WriteString("#define " + definition + "\n")
	}
}

// either adds one of two definitions.
func (m *macroText) either(condition bool, yes, no string) {
	m.defineIf(condition, yes)
	m.defineIf(!condition, no)
}

// predefinedMacros returns the text of <built-in>.
func (b *build) predefinedMacros(lang lex.Options) string {
	var m macroText
	m.Grow(len(identity.Macros) + len(predef.Macros) + 1024)
	m.defineIf(true, "__STDC__ 1")
	m.either(b.freestanding(), "__STDC_HOSTED__ 0", "__STDC_HOSTED__ 1")
	m.defineIf(lang.Assembler, "__ASSEMBLER__ 1")
	m.defineIf(!lang.Assembler && lang.Std > lex.C89, "__STDC_VERSION__ "+standards[lang.Std].version)
	m.defineIf(lang.Std >= lex.C11 || lang.GNU && lang.Std >= lex.C99, "__STDC_UTF_16__ 1", "__STDC_UTF_32__ 1")
	if b.on(keyUndef) {
		return m.String()
	}
	m.WriteString(identity.Macros)
	m.WriteString(predef.Macros)
	for _, name := range b.target.FeatureMacros(b.features) {
		m.defineIf(true, name+" 1")
	}
	m.defineIf(lang.GNU, "linux 1", "unix 1")
	m.defineIf(!lang.GNU, "__STRICT_ANSI__ 1")
	m.defineIf(lang.UnsignedChar, "__CHAR_UNSIGNED__ 1")
	m.either(b.gnu89Inline(), "__GNUC_GNU_INLINE__ 1", "__GNUC_STDC_INLINE__ 1")
	m.defineIf(b.level > 0, "__OPTIMIZE__ 1")
	m.defineIf(b.forSize, "__OPTIMIZE_SIZE__ 1")
	m.defineIf(b.level == 0 || b.off(keyInline), "__NO_INLINE__ 1")
	m.defineIf(b.on(keyExceptions), "__EXCEPTIONS 1")
	m.defineIf(b.on(keyPthread), "_REENTRANT 1")
	m.defineIf(!b.back.Code.NoUnwindTables, "__GCC_HAVE_DWARF2_CFI_ASM 1")

	if code := &b.back.Code; code.ProtectBranches && code.ProtectReturns {
		m.defineIf(true, "__CET__ 3")
	} else {
		m.defineIf(code.ProtectBranches, "__CET__ 1")
		m.defineIf(code.ProtectReturns, "__CET__ 2")
	}

	level, executable := b.pic()
	m.defineIf(level > 0, "__PIC__ "+strconv.Itoa(level), "__pic__ "+strconv.Itoa(level))
	m.defineIf(executable, "__PIE__ "+strconv.Itoa(level), "__pie__ "+strconv.Itoa(level))

	liberties := b.floatFlags() &^ ir.Contract
	m.defineIf(b.fastMath(), "__FAST_MATH__ 1")
	m.either(liberties&ir.Finite != 0, "__FINITE_MATH_ONLY__ 1", "__FINITE_MATH_ONLY__ 0")
	m.either(liberties != 0, "__GCC_IEC_559 0", "__GCC_IEC_559 2")
	m.either(liberties != 0, "__GCC_IEC_559_COMPLEX 0", "__GCC_IEC_559_COMPLEX 2")
	m.defineIf(b.noMathErrno(), "__NO_MATH_ERRNO__ 1")
	m.defineIf(b.on(keyRoundingMath), "__ROUNDING_MATH__ 1")

	if protector := b.last(keyStackProtector); protector.on {
		m.defineIf(protector.name == "-fstack-protector", "__SSP__ 1")
		m.defineIf(protector.name == "-fstack-protector-all", "__SSP_ALL__ 2")
		m.defineIf(protector.name == "-fstack-protector-strong", "__SSP_STRONG__ 3")
	}
	return m.String()
}

// commandLineMacros returns -D and -U as directives.
func (b *build) commandLineMacros() string {
	var text strings.Builder
	for _, given := range b.settings[keyMacro] {
		line, _, _ := strings.Cut(strings.ReplaceAll(given.value, "\r", "\n"), "\n") // as in gcc, one option is one line
		name, value, hasValue := strings.Cut(line, "=")
		switch {
		case given.name == "-U":
			line = "#undef " + line
		case hasValue:
			line = "#define " + name + " " + value
		default:
			line = "#define " + name + " 1"
		}
		if strings.HasSuffix(strings.TrimRight(line, " \t"), `\`) {
			line += "/**/" // or it would swallow the next option
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}
