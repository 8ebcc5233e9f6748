// The functions of the C library that self-contained programs commonly call.
// They go through the machine's memory, so their accesses are checked too.

package interp

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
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
	const mostParameters = 4
	padded := append(slices.Clip(args), make([]Value, mostParameters)...) // for a call with too few
	if result, ok := m.memoryFunction(name, padded); ok {
		return result
	}
	if result, ok := m.stringFunction(name, padded); ok {
		return result
	}
	if result, ok := m.streamFunction(name, padded, len(args)); ok {
		return result
	}
	switch name {
	case "__assert_fail":
		m.write(m.Errors, fmt.Sprintf("%s:%d: assertion '%s' failed\n", m.text(padded[1]), padded[2].Low, m.text(padded[0])))
		panic(stop{&Exit{statusAbort}})
	case "abort":
		panic(stop{&Exit{statusAbort}})
	case "exit", "_Exit":
		panic(stop{&Exit{int(padded[0].Low)}})
	}
	return arithmeticFunction(name, padded[0], padded[1])
}

func (m *Machine) memoryFunction(name string, args []Value) (result Value, ok bool) {
	switch name {
	case "malloc":
		return m.allocateHeap(args[0].Low).start(), true
	case "calloc":
		o := m.allocateHeap(args[0].Low * args[1].Low)
		clear(o.cells)
		return o.start(), true
	case "realloc":
		o := m.allocateHeap(args[1].Low)
		copy(o.cells, m.free(args[0]))
		return o.start(), true
	case "free":
		m.free(args[0])
	case "memcpy", "memmove":
		m.move(args[0], args[1], args[2].Low)
	case "memset":
		m.fill(args[0], args[1], args[2].Low)
	case "memcmp":
		return Int(int64(bytes.Compare(m.bytes(args[0], args[2].Low), m.bytes(args[1], args[2].Low)))), true
	case "qsort":
		m.sort(args[0], args[1].Low, args[2].Low, m.symbolAt(args[3]))
	default:
		return result, false
	}
	return args[0], true
}

func (m *Machine) allocateHeap(size int64) *object {
	o := m.allocate(size)
	o.onHeap = true
	return o
}

// free returns what the object held.
func (m *Machine) free(ptr Value) []cell {
	if ptr.Low == 0 {
		return nil
	}
	o := m.objectOf(ptr)
	if o.dead || !o.onHeap || o.address != ptr.Low {
		m.undefined("freeing memory that malloc did not give, or that is already free")
	}
	defer release([]*object{o})
	return o.cells
}

func (m *Machine) sort(base Value, count, size int64, compare *ir.Symbol) {
	all := m.cells(base, count*size, true)
	var elements []Value
	for i := int64(0); i < int64(len(all)); i += size {
		elements = append(elements, base.plus(i))
	}
	sig := &ir.Signature{Params: []ir.Parameter{{Type: ir.Ptr}, {Type: ir.Ptr}}, Results: []ir.Type{ir.I32}}
	slices.SortStableFunc(elements, func(a, b Value) int { return int(m.call(sig, compare, []Value{a, b}).Low) })
	var sorted []cell
	for _, element := range elements {
		sorted = append(sorted, m.cells(element, size, false)...)
	}
	copy(all, sorted)
}

func (m *Machine) stringFunction(name string, args []Value) (result Value, ok bool) {
	found := func(index int) (Value, bool) {
		if index < 0 {
			return Value{}, true
		}
		return args[0].plus(int64(index)), true
	}
	switch name {
	case "strlen":
		return Int(int64(len(m.text(args[0])))), true
	case "strcmp":
		return Int(int64(strings.Compare(m.text(args[0]), m.text(args[1])))), true
	case "strncmp":
		return Int(int64(strings.Compare(m.textUpTo(args[0], args[2].Low), m.textUpTo(args[1], args[2].Low)))), true
	case "strchr":
		return found(strings.IndexByte(m.text(args[0])+"\x00", byte(args[1].Low)))
	case "strrchr":
		return found(strings.LastIndexByte(m.text(args[0])+"\x00", byte(args[1].Low)))
	case "strstr":
		return found(strings.Index(m.text(args[0]), m.text(args[1])))
	case "strcpy":
		m.setText(args[0], m.text(args[1])+"\x00")
	case "strncpy":
		text := m.textUpTo(args[1], args[2].Low)
		m.fill(args[0], Int(0), args[2].Low)
		m.setText(args[0], text)
	case "strcat":
		m.setText(args[0], m.text(args[0])+m.text(args[1])+"\x00")
	case "strdup":
		return m.newText(m.text(args[0])), true
	case "atoi", "atol", "atoll":
		return Int(leadingNumber(m.text(args[0]))), true
	default:
		return result, false
	}
	return args[0], true
}

func leadingNumber(text string) (n int64) {
	text, isNegative := strings.CutPrefix(strings.TrimLeft(text, " \t\n\v\f\r"), "-")
	for _, digit := range []byte(strings.TrimPrefix(text, "+")) {
		if digit < '0' || digit > '9' {
			break
		}
		n = 10*n + int64(digit-'0')
	}
	if isNegative {
		return -n
	}
	return n
}

// streamFunction handles output and input, in a call that has count arguments.
func (m *Machine) streamFunction(name string, args []Value, count int) (result Value, ok bool) {
	formatted := func(at int) string { return m.format(m.text(args[at]), args[at+1:max(count, at+1)]) }
	switch name {
	case "putchar":
		m.write(m.Stream, string([]byte{byte(args[0].Low)}))
		return Int(args[0].Low & 0xff), true
	case "putc", "fputc":
		m.write(m.streamAt(args[1]), string([]byte{byte(args[0].Low)}))
		return Int(args[0].Low & 0xff), true
	case "puts":
		return m.write(m.Stream, m.text(args[0])+"\n"), true
	case "fputs":
		return m.write(m.streamAt(args[1]), m.text(args[0])), true
	case "fwrite":
		m.write(m.streamAt(args[3]), string(m.bytes(args[0], args[1].Low*args[2].Low)))
		return args[2], true
	case "printf":
		return m.write(m.Stream, formatted(0)), true
	case "fprintf":
		return m.write(m.streamAt(args[0]), formatted(1)), true
	case "sprintf":
		text := formatted(1)
		m.setText(args[0], text+"\x00")
		return Int(int64(len(text))), true
	case "snprintf":
		text := formatted(2)
		if room := uint64(args[1].Low); room > 0 {
			m.setText(args[0], text[:min(uint64(len(text)), room-1)]+"\x00")
		}
		return Int(int64(len(text))), true
	case "fflush":
		return Int(0), true
	case "getchar":
		var next [1]byte
		if m.Input != nil {
			if n, _ := m.Input.Read(next[:]); n == 1 {
				return Int(int64(next[0])), true
			}
		}
		return Int(-1), true
	}
	return result, false
}

// standardStreams are the variables that hold a FILE *, which here is the index plus one.
var standardStreams = [...]string{"stdout", "stderr"}

func (m *Machine) streamAt(file Value) io.Writer {
	if file.Low != 1 && file.Low != 2 {
		m.undefined("%#x is no open file", file.Low)
	}
	return [...]io.Writer{m.Stream, m.Errors}[file.Low-1]
}

func (m *Machine) write(w io.Writer, text string) Value {
	if w == nil {
		w = &m.Output
	}
	if _, err := io.WriteString(w, text); err != nil {
		panic(stop{err})
	}
	return Int(int64(len(text)))
}

func arithmeticFunction(name string, x, y Value) Value {
	double := func(f func(float64) float64) Value { return Int(int64(math.Float64bits(f(fold.Float(ir.F64, x.Low))))) }
	withSecond := func(f func(float64, float64) float64) Value {
		return double(func(x float64) float64 { return f(x, fold.Float(ir.F64, y.Low)) })
	}
	switch name {
	case "sqrt":
		return double(math.Sqrt)
	case "floor":
		return double(math.Floor)
	case "ceil":
		return double(math.Ceil)
	case "round":
		return double(math.Round)
	case "sin":
		return double(math.Sin)
	case "cos":
		return double(math.Cos)
	case "exp":
		return double(math.Exp)
	case "log":
		return double(math.Log)
	case "pow":
		return withSecond(math.Pow)
	case "fmod":
		return withSecond(math.Mod)
	}
	unsupported("the function " + name)
	return Value{}
}

func (m *Machine) bytes(ptr Value, size int64) []byte {
	var read []byte
	for _, c := range m.cells(ptr, size, false) {
		read = append(read, byte(m.defined(Value{Low: int64(c.bits), Poison: c.poison}, "text")))
	}
	return read
}

func (m *Machine) text(ptr Value) string { return m.textUpTo(ptr, -1) }

// textUpTo reads a string, but no more than limit bytes unless that is negative.
func (m *Machine) textUpTo(ptr Value, limit int64) string {
	var size int64
	for size != limit && m.load(ir.I8, ptr.plus(size)).Low != 0 {
		size++
	}
	return string(m.bytes(ptr, size))
}

func (m *Machine) setText(ptr Value, text string) {
	cells := m.cells(ptr, int64(len(text)), true)
	for i := range cells {
		cells[i] = cell{bits: text[i]}
	}
}

func (m *Machine) newText(text string) Value {
	ptr := m.allocateHeap(int64(len(text) + 1)).start()
	m.setText(ptr, text+"\x00")
	return ptr
}
