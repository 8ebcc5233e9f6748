// Memory is a set of objects, each at an address of its own that is never reused.

package interp

import (
	"slices"
	"sort"

	"lucc/internal/fold"
	"lucc/ir"
)

type object struct {
	address                int64
	cells                  []cell
	symbol                 *ir.Symbol
	dead, readOnly, onHeap bool
}

// A cell is a byte of memory.
type cell struct {
	bits   byte
	poison bool
	object *object // if it is part of a pointer
}

const (
	objectAlign   = 1 << 12
	maxObjectSize = 1 << 26
)

func (o *object) start() Value { return Value{Low: o.address, object: o} }

func (o *object) holds(address, size int64) bool {
	offset := address - o.address
	return offset >= 0 && size >= 0 && offset <= int64(len(o.cells))-size
}

func (v Value) plus(offset int64) Value {
	v.Low += offset
	return v
}

func (m *Machine) allocate(size int64) *object {
	if size < 0 || size > maxObjectSize {
		unsupported("an object that large")
	}
	o := &object{address: 1 << 20, cells: make([]cell, size)}
	if n := len(m.objects); n > 0 {
		last := m.objects[n-1]
		o.address = last.address + (int64(len(last.cells))/objectAlign+2)*objectAlign
	}
	m.scramble(o.cells)
	m.objects = append(m.objects, o)
	return o
}

// scramble gives memory arbitrary contents.
func (m *Machine) scramble(cells []cell) {
	for i := range cells {
		cells[i] = cell{bits: 0xa5, poison: m.Strict}
	}
}

func release(objects []*object) {
	for _, o := range objects {
		if o != nil {
			o.dead, o.cells = true, nil
		}
	}
}

// addressOf returns a symbol's address, and gives it memory on first use.
func (m *Machine) addressOf(sym *ir.Symbol) Value {
	switch {
	case sym.Has(ir.Resolved):
		unsupported("an indirect function")
	case sym.Alias != nil:
		return m.addressOf(sym.Alias)
	case sym.MayBeNull():
		return Value{}
	case sym.Data == nil && slices.Contains(standardStreams[:], sym.Name):
		variable := m.allocate(ir.Ptr.Size()).start()
		m.store(ir.Ptr, variable, Int(int64(slices.Index(standardStreams[:], sym.Name)+1)))
		return variable
	case sym.Kind == ir.Variable && sym.Data == nil:
		unsupported("the external variable " + sym.Name)
	}
	o := m.symbols[sym]
	if o == nil {
		o = m.allocate(sym.Size)
		o.symbol, m.symbols[sym] = sym, o
		if sym.Data != nil {
			m.initialize(o, sym.Data)
		}
		o.readOnly = sym.Has(ir.ReadOnly)
	}
	return o.start()
}

func (m *Machine) initialize(o *object, data *ir.Data) {
	clear(o.cells)
	for _, run := range data.Runs {
		for i, b := range run.Bytes {
			o.cells[run.Offset+int64(i)].bits = b
		}
	}
	for _, reloc := range data.Relocs {
		value := m.addressOf(reloc.Target).plus(reloc.Addend)
		if reloc.Minus != nil {
			value = Int(value.Low - m.addressOf(reloc.Minus).Low)
		}
		m.store(ir.IntOfSize(reloc.Size), o.start().plus(reloc.Offset), value)
	}
}

// objectOf returns the object that a pointer came from or, failing that, points into.
func (m *Machine) objectOf(ptr Value) *object {
	address := m.defined(ptr, "an address")
	if ptr.object != nil {
		return ptr.object
	}
	i := sort.Search(len(m.objects), func(i int) bool { return m.objects[i].address > address })
	if i == 0 {
		m.undefined("no object is at address %#x", address)
	}
	return m.objects[i-1]
}

func (m *Machine) symbolAt(ptr Value) *ir.Symbol {
	o := m.objectOf(ptr)
	if o.symbol == nil || o.symbol.Kind == ir.Variable || o.address != ptr.Low {
		m.undefined("no code is at address %#x", ptr.Low)
	}
	return o.symbol
}

func (m *Machine) cells(ptr Value, size int64, writing bool) []cell {
	if size == 0 {
		return nil
	}
	o := m.objectOf(ptr)
	offset := ptr.Low - o.address
	switch {
	case o.dead:
		m.undefined("access to an object whose life has ended")
	case !o.holds(ptr.Low, size):
		m.undefined("access to %d bytes at offset %d in an object of %d", size, offset, len(o.cells))
	case writing && o.readOnly:
		m.undefined("write to the constant %s", o.symbol.Name)
	}
	return o.cells[offset : offset+size]
}

func (m *Machine) load(t ir.Type, ptr Value) Value {
	cells := m.cells(ptr, t.Size(), false)
	v := decode(t, cells)
	if m.Strict && v.Poison { // a struct may be passed with its padding
		v.Poison = !slices.ContainsFunc(cells, func(c cell) bool { return !c.poison })
	}
	return v
}

func (m *Machine) store(t ir.Type, ptr, v Value) { copy(m.cells(ptr, t.Size(), true), encode(t, v)) }

func (m *Machine) move(to, from Value, size int64) {
	copy(m.cells(to, size, true), m.cells(from, size, false))
}

func (m *Machine) fill(ptr, filler Value, size int64) {
	cells := m.cells(ptr, size, true)
	for i := range cells {
		cells[i] = cell{bits: byte(filler.Low), poison: filler.Poison}
	}
}

func encode(t ir.Type, v Value) []cell {
	cells := make([]cell, 0, t.Size())
	for i := range t.Lanes() {
		lane := v.lane(i)
		words := [2]int64{lane.Low, lane.High}
		for at := range t.Elem().Size() {
			cells = append(cells, cell{byte(words[at/8] >> (at % 8 * 8)), lane.Poison, lane.object})
		}
	}
	return cells
}

func decode(t ir.Type, cells []cell) Value {
	size := int(t.Elem().Size())
	return perLane(t, func(i int) Value {
		var lane Value
		var words [2]int64
		for at, c := range cells[i*size:][:size] {
			words[at/8] |= int64(c.bits) << (at % 8 * 8)
			lane.Poison = lane.Poison || c.poison
		}
		lane.Bits = fold.Bits{Low: t.Wrap(words[0]), High: words[1]}
		if t == ir.Ptr && cells[0].object == cells[size-1].object {
			lane.object = cells[0].object
		}
		return lane
	})
}
