// The meaning of a preprocessing number.

package lex

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"
)

// A Num is a decoded numeric constant. Choosing its type is left to the caller.
type Num struct {
	// Digits is the spelling without suffix or digit separators. It keeps the
	// base prefix, so strconv.ParseFloat and math/big with base 0 accept it.
	Digits    string
	Value     uint64 // the low 64 bits of an integer
	Overflow  bool   // the integer needs more than 64 bits
	Base      uint8  // 2, 8, 10 or 16
	IsFloat   bool
	Imaginary bool // GNU suffix i or j

	Unsigned bool  // u
	Longs    uint8 // l or ll, on an integer
	BitInt   bool  // wb

	// Suffix is a floating constant's suffix in lower case: "", "f", "l", "d",
	// "w", "q", "f16", "f32", "f64", "f128", "f32x", "f64x", "df", "dd" or "dl".
	Suffix string
}

// ParseNumber decodes the spelling of a Number token.
func ParseNumber(s string) (Num, error) {
	if value, ok := plainDecimal(s); ok {
		return Num{Digits: s, Value: value, Base: 10}, nil
	}
	s = strings.ReplaceAll(s, "'", "")
	n, start := Num{Base: 10}, 0
	if len(s) > 2 && s[0] == '0' {
		switch {
		case s[1]|0x20 == 'x' && (digitValue(s[2]) < 16 || s[2] == '.'):
			n.Base, start = 16, 2
		case s[1]|0x20 == 'b' && digitValue(s[2]) < 2:
			n.Base, start = 2, 2
		}
	}
	end := skipDigits(s, start, max(n.Base, 10))
	if end < len(s) && n.Base != 2 && (s[end] == '.' || s[end]|0x20 == n.exponentLetter()) {
		err := n.parseFloat(s, end)
		return n, err
	}
	if n.Base == 10 && s[0] == '0' {
		n.Base = 8
	}
	n.Digits = s[:end]
	for _, c := range []byte(s[start:end]) {
		digit := digitValue(c)
		if digit >= n.Base {
			return n, fmt.Errorf("invalid digit '%c' in base-%d constant", c, n.Base)
		}
		high, low := bits.Mul64(n.Value, uint64(n.Base))
		sum, carry := bits.Add64(low, uint64(digit), 0)
		n.Value, n.Overflow = sum, n.Overflow || high|carry != 0
	}
	if !n.parseIntegerSuffix(s[end:]) {
		return n, fmt.Errorf("invalid suffix '%s' on integer constant", s[end:])
	}
	return n, nil
}

// plainDecimal decodes the commonest constants: decimal, small and without a suffix.
func plainDecimal(s string) (value uint64, ok bool) {
	if len(s) > 18 || len(s) > 1 && s[0] == '0' {
		return 0, false
	}
	for i := range len(s) {
		if s[i]-'0' > 9 {
			return 0, false
		}
		value = value*10 + uint64(s[i]-'0')
	}
	return value, true
}

func (n *Num) exponentLetter() byte {
	if n.Base == 16 {
		return 'p'
	}
	return 'e'
}

// digitValue returns the value of a hexadecimal digit, or 16.
func digitValue(c byte) uint8 {
	switch {
	case c-'0' <= 9:
		return c - '0'
	case c|0x20-'a' < 6:
		return c | 0x20 - 'a' + 10
	}
	return 16
}

func skipDigits(s string, at int, base uint8) int {
	for at < len(s) && digitValue(s[at]) < base {
		at++
	}
	return at
}

func (n *Num) parseIntegerSuffix(s string) bool {
	for s != "" {
		length := 1
		sized := n.Longs > 0 || n.BitInt
		switch letter := s[0] | 0x20; {
		case letter == 'u' && !n.Unsigned:
			n.Unsigned = true
		case (letter == 'i' || letter == 'j') && !n.Imaginary:
			n.Imaginary = true
		case letter == 'l' && !sized:
			if len(s) > 1 && s[1] == s[0] {
				length = 2
			}
			n.Longs = uint8(length)
		case !sized && (strings.HasPrefix(s, "wb") || strings.HasPrefix(s, "WB")):
			n.BitInt, length = true, 2
		default:
			return false
		}
		s = s[length:]
	}
	return true
}

// parseFloat goes on from the point or exponent letter at s[at].
func (n *Num) parseFloat(s string, at int) error {
	n.IsFloat = true
	if s[at] == '.' {
		at = skipDigits(s, at+1, n.Base)
	}
	if n.Base == 16 && at == len("0x.") && s[at-1] == '.' {
		return errors.New("no digits in hexadecimal floating constant")
	}
	if at < len(s) && s[at]|0x20 == n.exponentLetter() {
		if at++; at < len(s) && (s[at] == '+' || s[at] == '-') {
			at++
		}
		end := skipDigits(s, at, 10)
		if end == at {
			return errors.New("exponent has no digits")
		}
		at = end
	} else if n.Base == 16 {
		return errors.New("hexadecimal floating constant needs an exponent")
	}
	n.Digits = s[:at]
	suffix := strings.ToLower(s[at:])
	n.Suffix = strings.Trim(suffix, "ij")
	n.Imaginary = len(n.Suffix) == len(suffix)-1
	switch n.Suffix {
	case "", "f", "l", "d", "w", "q", "f16", "f32", "f64", "f128", "f32x", "f64x", "df", "dd", "dl":
		if n.Imaginary || n.Suffix == suffix {
			return nil
		}
	}
	return fmt.Errorf("invalid suffix '%s' on floating constant", s[at:])
}
