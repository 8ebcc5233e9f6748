package lex

import (
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"lucc/internal/diag"
	"lucc/internal/source"
	"lucc/internal/testenv"
)

var (
	c89   = Options{Std: C89}
	gnu17 = Options{Std: C17, GNU: true}
	c23   = Options{Std: C23}
)

func scan(text string, opts Options) (kinds []Kind, spellings []string) {
	files, names := new(source.Table), NewNames(opts)
	file := files.Add("in.c", source.Clean([]byte(text), false), 0, false)
	l := NewLexer(file.Base, opts, names, diag.NewSink(files, diag.Policy{}))
	for t := l.Next(); t.Kind != EOF; t = l.Next() {
		kinds, spellings = append(kinds, t.Kind), append(spellings, Spelling(t, files, names, opts))
	}
	return kinds, spellings
}

func TestSizes(t *testing.T) {
	if token, entry := unsafe.Sizeof(Token{}), unsafe.Sizeof(Entry{}); token != 12 || entry != 32 || len(classes) != 256 {
		t.Errorf("a token has %d bytes, an entry %d, the class table %d", token, entry, len(classes))
	}
}

func TestScan(t *testing.T) {
	for _, test := range []struct {
		opts       Options
		text, want string
	}{
		{gnu17, "a+++++b<<=c->d...e..f", "a ++ ++ + b <<= c -> d ... e . . f"},
		{gnu17, "1e+5 0x1p-3+.5 1..2e 0xe+1", "1e+5 0x1p-3 + .5 1..2e 0xe+1"},
		{gnu17, "<%%:%:%><::>", "<% %:%: %> <: :>"},
		{c89, "<%0x1p-3::a//**/b", "< % 0x1p - 3 : : a / b"},
		{gnu17, `L"a\"b"u8"c"u8'd'U'\''`, `L"a\"b" u8"c" u8 'd' U'\''`},
		{c23, `u8'd' 1'000 R"(a)"`, `u8'd' 1'000 R "(a)"`},
		{gnu17, "R\"x(a\n)\")x\"b", "R\"x(a\n)\")x\" b"},
		{gnu17, "a/*/ */b// c\nd", "a b d"},
		{gnu17, "a$b caf\\u00e9 \u00e9t\u00e9@\u201cx\xff", "a$b café été @ \u201c x \xff"},
		{gnu17, "in\\\nt a_name_of_sixteen+'x\ny", "int a_name_of_sixteen + 'x y"},
	} {
		if _, got := scan(test.text, test.opts); strings.Join(got, " ") != test.want {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestEveryPunctuator(t *testing.T) {
	for kind := firstPunctuator; kind < firstKeyword; kind++ {
		if kinds, _ := scan(kind.String(), gnu17); len(kinds) != 1 || kinds[0] != kind {
			t.Errorf("%s scans as %v", kind, kinds)
		}
	}
}

func TestKeywordsFollowTheDialect(t *testing.T) {
	for word, want := range map[string][3]bool{
		"inline": {false, true, true}, "asm": {false, true, false}, "bool": {false, false, true}, "__inline": {true, true, true},
	} {
		for i, opts := range []Options{c89, gnu17, c23} {
			if names := NewNames(opts); names.Entry(names.Intern(word)).Keyword.IsKeyword() != want[i] {
				t.Errorf("%s in %+v: want keyword = %v", word, opts, want[i])
			}
		}
	}
}

func TestScanWordMatchesTheClasses(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`[a-zA-Z0-9_]{0,20}`).Draw(t, "word")
		_, alone := scanWord(append([]byte(word), make([]byte, 8)...))
		for c := range 256 {
			length, hash := scanWord(append(append([]byte(word), byte(c)), " trailing text"...))
			if stops := classes[c] > digit; stops != (length == len(word)) || stops && hash != alone {
				t.Fatalf("%q then byte %d: length %d", word, c, length)
			}
		}
	})
}

func TestNamesSurviveGrowth(t *testing.T) {
	names := NewNames(gnu17)
	first := names.Len()
	for round := range 2 {
		for i := range 20000 {
			if name := fmt.Sprint("name$", i); int(names.Intern(name)) != first+i || names.Name(Ident(first+i)) != name {
				t.Fatalf("round %d: %s was lost", round, name)
			}
		}
	}
}

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]Num{
		"0":                    {Digits: "0", Base: 10},
		"017lu":                {Digits: "017", Base: 8, Value: 15, Longs: 1, Unsigned: true},
		"0XfF'ffLL":            {Digits: "0XfFff", Base: 16, Value: 65535, Longs: 2},
		"0b101uwb":             {Digits: "0b101", Base: 2, Value: 5, Unsigned: true, BitInt: true},
		"18446744073709551615": {Digits: "18446744073709551615", Base: 10, Value: 1<<64 - 1},
		"18446744073709551616": {Digits: "18446744073709551616", Base: 10, Overflow: true},
		"09.5e+3F":             {Digits: "09.5e+3", Base: 10, IsFloat: true, Suffix: "f"},
		"0x.8p1f128":           {Digits: "0x.8p1", Base: 16, IsFloat: true, Suffix: "f128"},
		"1.iL":                 {Digits: "1.", Base: 10, IsFloat: true, Imaginary: true, Suffix: "l"},
	} {
		if got, err := ParseNumber(text); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for text := range strings.FieldsSeq("09 0x 0b2 0b12 1lL 1uu 1e 1e+ 0x1.0 0x.p1 1.0ff 1.0ii 1.2.3 1f") {
		if _, err := ParseNumber(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestQuotedLiterals(t *testing.T) {
	for text, want := range map[string]string{
		`"\a\e\0\1234\x41\u00e9\?"`: "\a\x1b\x00S4Aé?",
		"\"\xe9\"":                  "\xe9",
		`u"é\U0001F600"`:            "\xe9\x00\x3d\xd8\x00\xde",
		`L"\x1234"`:                 "\x34\x12\x00\x00",
		`R"x(\n")x"`:                `\n"`,
	} {
		if got, problem := AppendString(nil, text, EncodingOf(text)); string(got) != want || problem != nil {
			t.Errorf("%s: got %q, %v", text, got, problem)
		}
	}
	for text, want := range map[string]int64{`'a'`: 97, `'\377'`: -1, `'ab'`: 0x6162, `u8'\xff'`: 255, `L'\xffffffff'`: -1, `U'\xffffffff'`: 1<<32 - 1} {
		if got, _ := CharValue(text, gnu17); got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
	for text, isError := range map[string]bool{`''`: true, `'\x'`: true, `'\u12'`: true, `U'\ud800'`: true, `'\x100'`: false, `'\q'`: false, `'abcde'`: false} {
		if _, problem := CharValue(text, gnu17); problem == nil || problem.IsError != isError {
			t.Errorf("%s: got %+v", text, problem)
		}
	}
}
