// The conversions of printf, in terms of package fmt's.

package interp

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"lucc/internal/fold"
	"lucc/ir"
)

// A conversion is what follows a percent sign.
type conversion struct {
	flags            string
	width, precision int // the precision is negative if there is none
	typ              ir.Type
	verb             byte
}

func (m *Machine) format(format string, args []Value) string {
	next := func() Value {
		if len(args) == 0 {
			m.undefined("too few arguments for the format %q", format)
		}
		defer func() { args = args[1:] }()
		return args[0]
	}
	var text strings.Builder
	for rest := format; ; {
		plain, spec, found := strings.Cut(rest, "%")
		if text.WriteString(plain); !found {
			return text.String()
		}
		var c conversion
		if c, rest = parseConversion(spec, next); c.verb == '%' {
			text.WriteByte('%')
		} else {
			text.WriteString(m.convert(c, next()))
		}
	}
}

func parseConversion(spec string, next func() Value) (c conversion, rest string) {
	rest = spec
	take := func(set string) string {
		before := rest
		rest = strings.TrimLeft(rest, set)
		return before[:len(before)-len(rest)]
	}
	number := func() int {
		if take("*") != "" {
			return int(next().Low)
		}
		n, _ := strconv.Atoi(take("0123456789"))
		return n
	}
	c = conversion{flags: take("-+ #0"), precision: -1, typ: ir.I64}
	if c.width = number(); c.width < 0 {
		c.flags, c.width = c.flags+"-", -c.width
	}
	if take(".") != "" {
		c.precision = number()
	}
	switch take("hlzjt") {
	case "":
		c.typ = ir.I32
	case "h":
		c.typ = ir.I16
	case "hh":
		c.typ = ir.I8
	}
	const widest = 1e6 // package fmt's limit
	if rest == "" || max(c.width, c.precision) > widest {
		unsupported("the conversion %" + spec)
	}
	c.verb = rest[0]
	return c, rest[1:]
}

func (m *Machine) convert(c conversion, arg Value) string {
	switch x := fold.Float(ir.F64, arg.Low); c.verb {
	case 'd', 'i':
		return c.print('d', c.typ.Wrap(arg.Low))
	case 'u':
		return c.print('d', c.typ.Unsigned(arg.Low))
	case 'o', 'x', 'X':
		return c.print(c.verb, c.typ.Unsigned(arg.Low))
	case 'p':
		return c.pad(fmt.Sprintf("%#x", arg.Low))
	case 'c':
		return c.pad(string([]byte{byte(arg.Low)}))
	case 's':
		return c.pad(m.textUpTo(arg, int64(c.precision)))
	case 'f', 'e', 'E', 'g', 'G':
		if math.IsInf(x, 0) || math.IsNaN(x) {
			return c.pad(strings.ToLower(strings.TrimPrefix(fmt.Sprint(x), "+")))
		}
		if c.precision < 0 {
			c.precision = 6
		}
		return c.print(c.verb, x)
	}
	unsupported("the conversion %" + string(c.verb))
	return ""
}

func (c conversion) print(verb byte, value any) string {
	if c.precision < 0 {
		return fmt.Sprintf("%"+c.flags+"*"+string(verb), c.width, value)
	}
	return fmt.Sprintf("%"+c.flags+"*.*"+string(verb), c.width, c.precision, value)
}

// pad counts bytes, as C does.
func (c conversion) pad(text string) string {
	padding := strings.Repeat(" ", max(c.width-len(text), 0))
	if strings.Contains(c.flags, "-") {
		return text + padding
	}
	return padding + text
}
