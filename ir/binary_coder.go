// One walk that both writes and reads the binary form, so that the two
// directions cannot disagree. Instructions and blocks are spelt out for speed;
// everything else is the exported fields of its type, in order, as varints.

package ir

import (
	"encoding/binary"
	"reflect"
	"slices"

	"lucc/internal/source"
)

// A coder appends to data if it is writing, and otherwise consumes it.
type coder struct {
	writing bool
	data    []byte
	symbols []*Symbol
	numbers map[*Symbol]int // writing: the index of each in symbols

	files   *source.Table
	shift   Pos         // reading: what positions have moved by
	inMacro map[Pos]Pos // reading outside bodies: what stands for each position in a macro
}

// number writes x and returns it, or returns what it reads.
func (c *coder) number(x uint64) uint64 {
	if c.writing {
		c.data = binary.AppendUvarint(c.data, x)
		return x
	}
	x, size := binary.Uvarint(c.data)
	c.data = c.data[size:]
	return x
}

func (c *coder) signed(x int64) int64 {
	folded := c.number(uint64(x<<1 ^ x>>63))
	return int64(folded>>1) ^ -int64(folded&1)
}

func (c *coder) length(n int) int { return int(c.number(uint64(n))) }

// near codes a field by its distance from base.
func near[T ~uint8 | ~uint16 | ~uint32 | ~int32](c *coder, field *T, base T) {
	*field = base + T(c.signed(int64(int32(*field-base))))
}

// numberOf returns the index of a symbol, which it adds if it is new.
func (c *coder) numberOf(sym *Symbol) int {
	number, known := c.numbers[sym]
	if !known {
		number = len(c.symbols)
		c.numbers[sym], c.symbols = number, append(c.symbols, sym)
	}
	return number
}

func (c *coder) symbol(sym **Symbol) {
	switch {
	case !c.writing:
		if *sym = nil; c.number(0) != 0 {
			*sym = c.symbols[c.length(0)]
		}
	case *sym == nil:
		c.number(0)
	default:
		c.number(1)
		c.length(c.numberOf(*sym))
	}
}

// site codes a position as its outermost macro use, by the distance from the last one.
func (c *coder) site(pos, last *Pos) {
	site := *pos
	if c.writing && site.InMacro() {
		site = c.files.Site(site)
	}
	near(c, &site, *last)
	if *last = site; !c.writing {
		if *pos = 0; site != 0 {
			*pos = site + c.shift
		}
	}
}

// position is like site, but keeps apart the positions within one macro use,
// since a position identifies a function to the debug information.
func (c *coder) position(pos *Pos) {
	var original, last Pos
	if c.writing && pos.InMacro() {
		original = *pos
	}
	c.site(pos, &last)
	if near(c, &original, 0); original == 0 || c.inMacro == nil {
		return
	}
	if c.inMacro[original] == 0 {
		c.inMacro[original] = c.files.Expand(*pos, 1, *pos)
	}
	*pos = c.inMacro[original]
}

func (c *coder) bytes(data []byte) []byte {
	size := c.length(len(data))
	if c.writing {
		c.data = append(c.data, data...)
	} else {
		data, c.data = c.data[:size:size], c.data[size:]
	}
	return data
}

// record codes what pointer points to.
func (c *coder) record(pointer any) { c.value(reflect.ValueOf(pointer).Elem()) }

func (c *coder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		var bit uint64
		if v.Bool() {
			bit = 1
		}
		v.SetBool(c.number(bit) != 0)
	case reflect.String:
		v.SetString(string(c.bytes([]byte(v.String()))))
	case reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				c.value(field)
			}
		}
	case reflect.Slice, reflect.Array:
		c.list(v)
	case reflect.Pointer:
		c.pointer(v)
	case reflect.Func: // has done its work by now
	default:
		if v.Type() == reflect.TypeFor[Pos]() {
			c.position(v.Addr().Interface().(*Pos))
		} else if v.CanInt() {
			v.SetInt(c.signed(v.Int()))
		} else {
			v.SetUint(c.number(v.Uint()))
		}
	}
}

func (c *coder) list(v reflect.Value) {
	if v.Type() == reflect.TypeFor[[]byte]() {
		v.SetBytes(c.bytes(v.Bytes()))
		return
	}
	size := c.length(v.Len())
	if !c.writing && v.Kind() == reflect.Slice {
		v.SetLen(0)
		v.Grow(size)
		v.SetLen(size)
	}
	for i := range size {
		c.value(v.Index(i))
	}
}

func (c *coder) pointer(v reflect.Value) {
	switch pointer := v.Addr().Interface().(type) {
	case **Symbol:
		c.symbol(pointer)
	case **Func: // follows its symbol
	default:
		present := !v.IsNil()
		if c.record(&present); !present {
			v.SetZero()
			return
		}
		if !c.writing {
			v.Set(reflect.New(v.Type().Elem()))
		}
		c.value(v.Elem())
	}
}

// detailKinds returns one value of each type that Func.details may hold.
func detailKinds() []any {
	return []any{(*Symbol)(nil), (*Signature)(nil), (*Passing)(nil), (*Assembly)(nil), []Case(nil), []uint8(nil)}
}

// sized codes the length of a list, which it makes that long and zero if it is reading.
func sized[S ~[]T, T any](c *coder, list *S) {
	if size := c.length(len(*list)); !c.writing {
		*list = slices.Grow((*list)[:0], size)[:size]
		clear(*list)
	}
}

func (c *coder) function(f *Func) {
	c.record(f)
	kinds := detailKinds()
	sized(c, &f.details)
	for i, detail := range f.details {
		kind := c.length(max(0, slices.IndexFunc(kinds, func(k any) bool { return reflect.TypeOf(k) == reflect.TypeOf(detail) })))
		cell := reflect.New(reflect.TypeOf(kinds[kind])).Elem()
		if c.writing {
			cell.Set(reflect.ValueOf(detail))
		}
		c.value(cell)
		f.details[i] = cell.Interface()
	}
	var last Pos
	sized(c, &f.insts)
	for v := range Value(len(f.insts)) {
		c.inst(f, v, &last)
	}
	sized(c, &f.blocks)
	for b := range Block(len(f.blocks)) {
		c.block(f, b)
	}
	if !c.writing {
		f.internAll()
	}
}

func (c *coder) inst(f *Func, v Value, last *Pos) {
	in := &f.insts[v]
	if near(c, &in.op, 0); in.op == Invalid {
		return
	}
	near(c, &in.typ, 0)
	near(c, &in.flags, 0)
	near(c, &in.aux, 0)
	near(c, &in.loc.Site, 0)
	c.site(&in.loc.Pos, last)
	if in.op == Addr { // its operands are a hash key, which internAll makes anew
		return
	}
	if !in.op.IsVariadic() {
		for i := in.op.Arity(); i < len(in.args); i++ {
			near(c, &in.args[i], 0)
		}
	} else if count := c.length(int(in.span().len)); !c.writing {
		list := f.operands.add(nil, count)
		list.len = list.cap
		in.setSpan(list)
	}
	args := f.rawArgs(in)
	for i := range args {
		near(c, &args[i], v)
	}
}

func (c *coder) block(f *Func, b Block) {
	blk := &f.blocks[b]
	c.record(&blk.pinned)
	if c.record(&blk.removed); blk.removed {
		return
	}
	for _, list := range [...]*span{&blk.preds, &blk.succs} {
		if count := c.length(int(list.len)); !c.writing {
			*list = f.edges.add(nil, count)
			list.len = list.cap
		}
		edges := f.edges.items(*list)
		for i := range edges {
			near(c, &edges[i].Block, b)
			near(c, &edges[i].Index, 0)
			near(c, &edges[i].Weight, 0)
		}
	}
	for previous, v := Value(0), blk.first; ; previous, v = v, f.Next(v) {
		if near(c, &v, previous); v == 0 {
			return
		}
		if !c.writing {
			f.link(v, b, 0)
		}
	}
}

// internAll builds the set of floating values for instructions that were just read.
func (f *Func) internAll() {
	for v := range Value(len(f.insts)) {
		in := &f.insts[v]
		if !in.op.IsFloating() {
			continue
		}
		if sym := f.Symbol(v); sym != nil {
			in.args = [3]Value{Value(sym.Index), Value(len(sym.Name))}
		}
		i, mask := in.hash(), uint32(len(f.floating)-1)
		for f.floating[i&mask] != 0 {
			i++
		}
		f.floating[i&mask] = v
		if f.numFloating++; 2*f.numFloating > len(f.floating) {
			f.growFloating()
		}
	}
}
