// The kinds of token, and how each is spelled.

package lex

// A Kind classifies a token.
type Kind uint8

// Kinds whose spelling varies.
const (
	EOF Kind = iota
	Identifier
	Number // a preprocessing number; see ParseNumber
	Char   // a character constant, with its prefix and quotes
	String // a string literal, with its prefix and quotes
	Other  // a byte that starts no token

	Pragma // opens a pragma for the parser: its tokens follow, then PragmaEnd
	PragmaEnd

	// The remaining kinds of this group never leave the preprocessor.
	Newline
	Parameter
	Stringify
	Paste
	Placemarker
	VaOpt

	firstPunctuator
)

// Punctuators. A digraph has the kind of what it stands for.
const (
	LBracket      = firstPunctuator + iota // [
	RBracket                               // ]
	LParen                                 // (
	RParen                                 // )
	LBrace                                 // {
	RBrace                                 // }
	Dot                                    // .
	Arrow                                  // ->
	Inc                                    // ++
	Dec                                    // --
	Amp                                    // &
	Star                                   // *
	Plus                                   // +
	Minus                                  // -
	Tilde                                  // ~
	Not                                    // !
	Slash                                  // /
	Percent                                // %
	Shl                                    // <<
	Shr                                    // >>
	Less                                   // <
	Greater                                // >
	LessEq                                 // <=
	GreaterEq                              // >=
	Eq                                     // ==
	NotEq                                  // !=
	Caret                                  // ^
	Pipe                                   // |
	AndAnd                                 // &&
	OrOr                                   // ||
	Question                               // ?
	Colon                                  // :
	ColonColon                             // ::
	Semicolon                              // ;
	Ellipsis                               // ...
	Comma                                  // ,
	Hash                                   // #
	HashHash                               // ##
	Assign                                 // =
	StarAssign                             // *=
	SlashAssign                            // /=
	PercentAssign                          // %=
	PlusAssign                             // +=
	MinusAssign                            // -=
	ShlAssign                              // <<=
	ShrAssign                              // >>=
	AmpAssign                              // &=
	CaretAssign                            // ^=
	PipeAssign                             // |=

	firstKeyword
)

// Keywords. Alternative spellings share a kind, and the token keeps its Ident.
const (
	KwAuto = firstKeyword + iota
	KwBreak
	KwCase
	KwChar
	KwConst
	KwContinue
	KwDefault
	KwDo
	KwDouble
	KwElse
	KwEnum
	KwExtern
	KwFloat
	KwFor
	KwGoto
	KwIf
	KwInt
	KwLong
	KwRegister
	KwReturn
	KwShort
	KwSigned
	KwSizeof
	KwStatic
	KwStruct
	KwSwitch
	KwTypedef
	KwUnion
	KwUnsigned
	KwVoid
	KwVolatile
	KwWhile
	KwInline
	KwRestrict
	KwAlignas
	KwAlignof
	KwGNUAlignof
	KwAtomic
	KwBitInt
	KwBool
	KwComplex
	KwImaginary
	KwGeneric
	KwNoreturn
	KwStaticAssert
	KwThreadLocal
	KwConstexpr
	KwTrue
	KwFalse
	KwNullptr
	KwTypeof
	KwTypeofUnqual
	KwFloat16
	KwFloat32
	KwFloat64
	KwFloat128
	KwFloat32x
	KwFloat64x
	KwDecimal32
	KwDecimal64
	KwDecimal128
	KwInt128
	KwAsm
	KwAttribute
	KwAutoType
	KwExtension
	KwLabel
	KwReal
	KwImag
	KwFunc
	KwFunction
	KwPrettyFunction
	KwBuiltinVaArg
	KwBuiltinOffsetof
	KwBuiltinTypesCompatible
	KwBuiltinChooseExpr
	KwBuiltinConvertVector
	KwBuiltinHasAttribute

	// NumKinds is the size of a table indexed by Kind.
	NumKinds
)

// IsKeyword reports whether k is a keyword.
func (k Kind) IsKeyword() bool { return k >= firstKeyword }

// IsWord reports whether k is an identifier or a keyword, and so has an Ident.
func (k Kind) IsWord() bool { return k == Identifier || k >= firstKeyword }

// String returns the usual spelling of a punctuator or keyword, and describes any other kind.
func (k Kind) String() string {
	if k.IsKeyword() {
		for i := range keywords {
			if keywords[i].kind == k {
				return keywords[i].name
			}
		}
	}
	return kindNames[k]
}

var kindNames = [NumKinds]string{
	EOF:        "end of file",
	Identifier: "identifier",
	Number:     "number",
	Char:       "character constant",
	String:     "string literal",
	Other:      "stray character",
	Pragma:     "#pragma",
	PragmaEnd:  "end of #pragma",
	Newline:    "end of line",

	LBracket:      "[",
	RBracket:      "]",
	LParen:        "(",
	RParen:        ")",
	LBrace:        "{",
	RBrace:        "}",
	Dot:           ".",
	Arrow:         "->",
	Inc:           "++",
	Dec:           "--",
	Amp:           "&",
	Star:          "*",
	Plus:          "+",
	Minus:         "-",
	Tilde:         "~",
	Not:           "!",
	Slash:         "/",
	Percent:       "%",
	Shl:           "<<",
	Shr:           ">>",
	Less:          "<",
	Greater:       ">",
	LessEq:        "<=",
	GreaterEq:     ">=",
	Eq:            "==",
	NotEq:         "!=",
	Caret:         "^",
	Pipe:          "|",
	AndAnd:        "&&",
	OrOr:          "||",
	Question:      "?",
	Colon:         ":",
	ColonColon:    "::",
	Semicolon:     ";",
	Ellipsis:      "...",
	Comma:         ",",
	Hash:          "#",
	HashHash:      "##",
	Assign:        "=",
	StarAssign:    "*=",
	SlashAssign:   "/=",
	PercentAssign: "%=",
	PlusAssign:    "+=",
	MinusAssign:   "-=",
	ShlAssign:     "<<=",
	ShrAssign:     ">>=",
	AmpAssign:     "&=",
	CaretAssign:   "^=",
	PipeAssign:    "|=",
}
