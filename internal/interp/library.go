// The few functions of the C library that test programs call.

package interp

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"lucc/internal/fold"
	"lucc/ir"
)

// The statuses that a shell reports for a process that a signal ended.
const (
	statusTrap  = 132
	statusAbort = 134
)

func (m *Machine) library(name string, args []Value) Value {
	for _, arg := range args {
		m.defined(arg, "an argument of "+name)
	}
	switch name {
	case "malloc":
		return m.allocate(args[0].Low).start()
	case "calloc":
		o := m.allocate(args[0].Low * args[1].Low)
		clear(o.cells)
		return o.start()
	case "free":
		if args[0].Low != 0 {
			release([]*object{m.objectOf(args[0])})
		}
		return Value{}
	case "memcpy", "memmove":
		m.move(args[0], args[1], args[2].Low)
		return args[0]
	case "memset":
		m.fill(args[0], args[1], args[2].Low)
		return args[0]
	case "memcmp":
		return Int(int64(bytes.Compare(m.bytes(args[0], args[2].Low), m.bytes(args[1], args[2].Low))))
	case "strlen":
		return Int(int64(len(m.text(args[0]))))
	case "strcmp":
		return Int(int64(strings.Compare(m.text(args[0]), m.text(args[1]))))
	case "putchar":
		m.Output.WriteByte(byte(args[0].Low))
		return Int(args[0].Low & 0xff)
	case "puts":
		return m.print(m.text(args[0]) + "\n")
	case "printf":
		return m.print(m.format(m.text(args[0]), args[1:]))
	case "abort":
		panic(stop{&Exit{statusAbort}})
	case "exit":
		panic(stop{&Exit{int(args[0].Low)}})
	}
	unsupported("the function " + name)
	return Value{}
}

func (m *Machine) print(text string) Value {
	m.Output.WriteString(text)
	return Int(int64(len(text)))
}

func (m *Machine) bytes(ptr Value, size int64) []byte {
	var read []byte
	for _, c := range m.cells(ptr, size, false) {
		read = append(read, byte(m.defined(Value{Low: int64(c.bits), Poison: c.poison}, "text")))
	}
	return read
}

func (m *Machine) text(ptr Value) string {
	var size int64
	for m.load(ir.I8, ptr.plus(size)).Low != 0 {
		size++
	}
	return string(m.bytes(ptr, size))
}

var conversion = regexp.MustCompile(`%([-+ #0-9.]*)([lzjt]*)(.)`)

func (m *Machine) format(format string, args []Value) string {
	return conversion.ReplaceAllStringFunc(format, func(spec string) string {
		parts := conversion.FindStringSubmatch(spec)
		prefix, verb, t := "%"+parts[1], parts[3], ir.I64
		if verb == "%" {
			return "%"
		}
		if len(args) == 0 {
			m.undefined("too few arguments for the format %q", format)
		}
		if parts[2] == "" {
			t = ir.I32
		}
		arg := args[0]
		args = args[1:]
		switch verb {
		case "d", "i":
			return fmt.Sprintf(prefix+"d", arg.Low)
		case "u", "o", "x", "X":
			return fmt.Sprintf(prefix+strings.Replace(verb, "u", "d", 1), t.Unsigned(arg.Low))
		case "c":
			return string([]byte{byte(arg.Low)})
		case "s":
			return fmt.Sprintf(prefix+"s", m.text(arg))
		case "f", "e":
			return fmt.Sprintf(prefix+verb, fold.Float(ir.F64, arg.Low))
		}
		unsupported("the conversion " + spec)
		return ""
	})
}
