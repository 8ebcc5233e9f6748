// Initializers: where the values go.
//
// Static values are written to sparse pages of bytes, and automatic ones are
// listed. When a designator goes back over something already initialized, the
// bytes are overwritten at once; relocations and items are left where they are
// and filtered at the end, in one sorted sweep.
//
// Cost: linear, or n log n once a designator has gone backwards.

package sema

import (
	"cmp"
	"encoding/binary"
	"math/big"
	"slices"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/source"
)

const (
	pageSize = 4096
	// minImageItems is how many constants make a copy better than stores.
	minImageItems = 16
)

type sink struct {
	pages     []ast.Run
	pageIndex map[int64]int // by offset; made when a write first goes backwards
	relocs    []ast.Reloc
	items     []ast.InitItem
	erasures  []erasure

	expected  int64 // the size of the object, as far as is known
	highWater int64 // nothing at or past it has been stored
	backwards bool
	effects   ast.ExprFlags

	// refused is an error to report if the current element has a value.
	refused    string
	refusedPos source.Pos
}

// An erasure kills the relocations or items, made before it, that lie within it.
type erasure struct {
	start, end int64
	before     int
}

func (s *sink) emptied() sink { return sink{items: s.items[:0], erasures: s.erasures[:0]} }

// each calls store with every offset that the ranges in force make of offset.
func (in *Initializer) each(offset int64, repeats []repeat, store func(int64)) {
	if len(repeats) == 0 {
		store(offset)
		return
	}
	for i := repeats[0].count - 1; i >= 0; i-- {
		in.each(offset-i*repeats[0].stride, repeats[1:], store)
	}
}

// clear forgets whatever has been stored in p.
func (in *Initializer) clear(p part) {
	if p.bitField != 0 || p.offset >= in.highWater && len(in.repeats) == 0 {
		return
	}
	size := in.c.u.Size(p.typ)
	if !in.c.u.IsComplete(p.typ) {
		size = in.expected - p.offset
	}
	in.each(p.offset, in.repeats, func(at int64) {
		if at >= in.highWater {
			return
		}
		in.erase(at, size)
		for end := min(at+size, in.highWater); in.static && at < end; at = roundUp(at+1, pageSize) {
			if page := in.findPage(at &^ (pageSize - 1)); page != nil {
				length := int64(len(page.Bytes))
				clear(page.Bytes[min(at-page.Offset, length):min(end-page.Offset, length)])
			}
		}
	})
}

func (s *sink) erase(offset, size int64) {
	s.backwards = true
	if count := len(s.relocs) + len(s.items); count > 0 {
		s.erasures = append(s.erasures, erasure{offset, offset + size, count})
	}
}

// claim notes a store to size bytes at offset.
func (s *sink) claim(offset, size int64) {
	if offset < s.highWater {
		s.erase(offset, size)
	}
	s.highWater = max(s.highWater, offset+size)
}

func (s *sink) findPage(offset int64) *ast.Run {
	last := len(s.pages) - 1
	switch {
	case last >= 0 && s.pages[last].Offset == offset:
		return &s.pages[last]
	case s.pageIndex == nil && (last < 0 || s.pages[last].Offset < offset):
		return nil
	case s.pageIndex == nil:
		s.pageIndex = map[int64]int{}
		for i, page := range s.pages {
			s.pageIndex[page.Offset] = i
		}
	}
	if i, ok := s.pageIndex[offset]; ok {
		return &s.pages[i]
	}
	return nil
}

// window returns the bytes from offset on: size of them, or as many as its page has.
func (s *sink) window(offset, size int64) []byte {
	start := offset &^ (pageSize - 1)
	page := s.findPage(start)
	if page == nil {
		if s.pageIndex != nil {
			s.pageIndex[start] = len(s.pages)
		}
		capacity := int64(pageSize)
		if start == 0 {
			capacity = min(max(s.expected, 8), pageSize)
		}
		s.pages = append(s.pages, ast.Run{Offset: start, Bytes: make([]byte, 0, capacity)})
		page = &s.pages[len(s.pages)-1]
	}
	end := int(min(offset-start+size, pageSize))
	if end > len(page.Bytes) {
		page.Bytes = slices.Grow(page.Bytes, end-len(page.Bytes))[:end]
	}
	return page.Bytes[offset-start : end]
}

// write stores image at offset. Zeros over nothing take no room.
func (s *sink) write(offset int64, image []byte) {
	if offset >= s.highWater && !slices.ContainsFunc(image, func(b byte) bool { return b != 0 }) {
		return
	}
	s.claim(offset, int64(len(image)))
	for len(image) > 0 {
		n := copy(s.window(offset, int64(len(image))), image)
		offset, image = offset+int64(n), image[n:]
	}
}

// writeBits stores the low bits of image in the bit-field f at offset.
func (s *sink) writeBits(offset int64, f *ast.FieldNode, image []byte) {
	for i := range int64(f.Width) {
		bit, at := image[i/8]>>(i%8)&1, int64(f.Bit)+i
		b := &s.window(offset+at/8, 1)[0]
		*b = *b&^(1<<(at%8)) | bit<<(at%8)
	}
	s.highWater = max(s.highWater, offset+(int64(f.Bit)+int64(f.Width)+7)/8)
}

func (s *sink) relocate(offset int64, size uint8, address ast.Address) {
	s.write(offset, make([]byte, 16)[:size])
	s.highWater = max(s.highWater, offset+int64(size))
	s.relocs = append(s.relocs, ast.Reloc{Offset: offset, Address: address, Size: size})
}

func (in *Initializer) storeString(p part, e ast.Expr) {
	c, u := in.c, in.c.u
	n := u.Expr(e)
	image, char := u.StringBytes(n.Str()), u.Elem(p.typ).Unqualified()
	length := u.Len(n.Type)
	if room := u.Len(p.typ); room < 0 {
		in.grow(p.offset, length, u.Size(char))
	} else {
		if length-1 > room {
			c.breach(diag.Unnamed, n.Pos, "initializer-string for %s is too long", c.quote(p.typ))
		}
		length = min(length, room)
	}
	in.each(p.offset, in.repeats, func(at int64) {
		if in.static {
			in.write(at, image[:length*u.Size(char)])
		} else if length > 0 {
			in.addItem(ast.InitItem{Offset: at, Type: u.ArrayOf(char, length), X: c.clone(e)})
		}
	})
}

func (in *Initializer) storeValue(p part, e ast.Expr) {
	c, u := in.c, in.c.u
	t := p.typ.Unqualified()
	if u.Decl(in.decl).Is(ast.Constexpr) && u.Kind(t).IsReal() {
		e = c.value(e)
		c.checkRepresentable(e, t)
	}
	if u.Kind(t) == ast.KindArray && e != Invalid {
		t = u.TypeOf(e)
		in.grow(0, u.Len(t), u.Size(u.Elem(t)))
		e = u.NewExpr(ast.Load, 0, t, u.Expr(e).Pos, e, 0)
	} else {
		e = c.assignable(e, t, destination{kind: toInitializer})
	}
	switch {
	case c.kindOf(e) == ast.KindInvalid:
	case in.static:
		in.storeConstant(p, e)
	default:
		in.storeItems(p, e)
	}
}

// checkRepresentable checks that converting e to t, for a constexpr, keeps its value.
func (c *Checker) checkRepresentable(e ast.Expr, t ast.Type) {
	u, from := c.u, c.u.TypeOf(e)
	v, ok := c.constant(e)
	exactly := func(v Value, t ast.Type) *big.Float {
		if v.Kind == FloatValue {
			return unpack(u.Format(t), v.Float).big()
		}
		return new(big.Float).SetInt(toBig(u, v, t))
	}
	switch {
	case !u.Kind(from).IsReal():
	case !ok || v.Kind == AddressValue || u.Kind(t).IsInteger() && v.Kind != IntValue:
		c.reject(u.Expr(e).Pos, e, "the initializer of a constexpr %s is not a constant of its kind", c.quote(t))
	case v.Kind == IntValue || classify(u.Format(from), v.Float) != notANumber:
		if converted, _ := (evaluator{u, required}).convert(v, from, t); exactly(converted, t).Cmp(exactly(v, from)) != 0 {
			c.reject(u.Expr(e).Pos, e, "the initializer of a constexpr is not representable in %s", c.quote(t))
		}
	}
}

func (in *Initializer) storeConstant(p part, e ast.Expr) {
	c, u := in.c, in.c.u
	n := u.Expr(e)
	if n.Op == ast.IntConst && len(in.repeats) == 0 { // what huge tables are made of
		var image [8]byte
		binary.LittleEndian.PutUint64(image[:], uint64(n.Int()))
		in.writePart(u, p.offset, p.bitField, image[:u.Size(n.Type)])
		return
	}
	if n.Op == ast.Cast && n.Cast() == ast.CastToUnion {
		in.clear(p)
		in.storeConstant(p, n.X)
		return
	}
	v, ok := evaluate(u, e, initializer)
	if v.Kind == AddressValue && v.Addr.Base >= ast.BaseLabel && c.fn != nil {
		v.Addr.Decl = c.fn.decl
	}
	if !ok || v.Kind == AddressValue && p.bitField != 0 {
		c.reject(n.Pos, e, "initializer element is not constant")
		return
	}
	size := u.Size(n.Type)
	var room [32]byte
	switch v.Kind {
	case ObjectValue:
		in.clear(p)
		data := evaluator{u, initializer}.contents(v.Addr)
		in.each(p.offset, in.repeats, func(at int64) { in.copyData(at, data, v.Addr.Addend, size) })
	case AddressValue:
		in.each(p.offset, in.repeats, func(at int64) { in.relocate(at, uint8(size), v.Addr) })
	default:
		image := appendValue(u, room[:0], v, n.Type)
		in.each(p.offset, in.repeats, func(at int64) { in.writePart(u, at, p.bitField, image) })
	}
}

func (s *sink) writePart(u *ast.Unit, offset int64, bitField ast.Field, image []byte) {
	if bitField != 0 {
		s.writeBits(offset, u.Field(bitField), image)
	} else {
		s.write(offset, image)
	}
}

// copyData copies the size bytes at from in data to offset.
func (s *sink) copyData(offset int64, data *ast.Data, from, size int64) {
	for _, run := range runsWithin(data, from, size) {
		start, end := max(from, run.Offset), min(from+size, run.Offset+int64(len(run.Bytes)))
		s.write(offset+start-from, run.Bytes[start-run.Offset:end-run.Offset])
	}
	for _, r := range relocsWithin(data, from, size) {
		s.relocate(offset+r.Offset-from, r.Size, r.Address)
	}
}

func (in *Initializer) storeItems(p part, e ast.Expr) {
	c := in.c
	n, t := c.u.Expr(e), p.typ.Unqualified()
	in.effects |= n.Flags & ast.HasEffects
	if len(in.repeats) == 0 {
		in.addItem(ast.InitItem{Offset: p.offset, Field: p.bitField, Type: t, X: e})
		return
	}
	// A range evaluates its value once. The first item saves it for the others.
	var saved ast.Decl
	in.each(p.offset, in.repeats, func(at int64) {
		item := ast.InitItem{Offset: at, Field: p.bitField, Type: t}
		switch {
		case n.Op <= ast.FloatConst:
			item.X = c.clone(e)
		case saved == 0:
			saved = c.hiddenVariable(t, n.Pos)
			item.X = c.store(saved, e, n.Pos)
		default:
			item.X = c.read(saved, n.Pos)
		}
		in.addItem(item)
	})
}

func (in *Initializer) addItem(item ast.InitItem) {
	if item.Field == 0 {
		in.claim(item.Offset, in.c.u.Size(item.Type))
	} else {
		in.highWater = max(in.highWater, item.Offset+in.itemSize(&item))
	}
	in.items = append(in.items, item)
}

func (in *Initializer) itemSize(item *ast.InitItem) int64 {
	if f := in.c.u.Field(item.Field); item.Field != 0 {
		return (int64(f.Bit) + int64(f.Width) + 7) / 8
	}
	return in.c.u.Size(item.Type)
}

// survivors returns the entries that no later erasure contains, in order.
// The extents are those of subobjects, so any two nest or are disjoint, unless
// they are in different members of a union; then the union was erased whole.
func survivors[T any](entries []T, erasures []erasure, extent func(*T) (offset, size int64)) []T {
	if len(erasures) == 0 {
		return entries
	}
	type event struct {
		erasure
		entry bool
	}
	events := make([]event, 0, len(entries)+len(erasures))
	for _, e := range erasures {
		events = append(events, event{erasure: e})
	}
	for i := range entries {
		offset, size := extent(&entries[i])
		events = append(events, event{erasure{offset, offset + size, i}, true})
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	dead := make([]bool, len(entries))
	var open []erasure // those around the current offset, outermost first
	for _, e := range events {
		for len(open) > 0 && open[len(open)-1].end <= e.start {
			open = open[:len(open)-1]
		}
		inner := len(open) - 1
		for inner >= 0 && open[inner].end < e.end {
			inner--
		}
		if e.entry {
			dead[e.before] = inner >= 0 && open[inner].before > e.before
			continue
		}
		if inner >= 0 {
			e.before = max(e.before, open[inner].before)
		}
		open = append(open, e.erasure)
	}
	var kept []T
	for i := range entries {
		if !dead[i] {
			kept = append(kept, entries[i])
		}
	}
	return kept
}

// data returns the image that has been written.
func (s *sink) data(size int64) *ast.Data {
	data := &ast.Data{Size: size, Runs: s.pages}
	data.Relocs = survivors(s.relocs, s.erasures, func(r *ast.Reloc) (int64, int64) { return r.Offset, int64(r.Size) })
	slices.SortFunc(data.Runs, func(a, b ast.Run) int { return cmp.Compare(a.Offset, b.Offset) })
	slices.SortFunc(data.Relocs, func(a, b ast.Reloc) int { return cmp.Compare(a.Offset, b.Offset) })
	return data
}

// automatic returns the initializer of an automatic variable of type t.
func (in *Initializer) automatic(t ast.Type, size int64) ast.Expr {
	c, u := in.c, in.c.u
	items := in.liveItems()
	switch kind := u.Kind(t); {
	case len(items) == 1 && u.Bare(items[0].Type) == u.Bare(t) && kind != ast.KindArray:
		return items[0].X
	case kind.IsScalar():
		return c.convert(c.intConst(ast.Int, 0, in.pos), t)
	}
	list := &ast.InitList{Zero: u.IsVLA(t)}
	covered, constants := int64(0), 0
	for i := range items {
		if items[i].Field == 0 {
			covered += u.Size(items[i].Type)
		}
		if suitsImage(u, &items[i]) {
			constants++
		}
	}
	// Once a designator has gone backwards items may overlap, and their sum means nothing.
	list.Zero = list.Zero || covered < size || in.backwards
	if constants >= minImageItems && !in.backwards && size <= 32*int64(constants) {
		list.Zero, list.Image = false, in.extractImage(&items, size)
	}
	list.Items = slices.Clone(items)
	return u.NewInitList(t, in.pos, in.effects|ast.Runtime, list)
}

// liveItems drops the items that were overridden. One of them may be the item
// that saves the value of a range, so those stores move ahead of the first load.
func (in *Initializer) liveItems() []ast.InitItem {
	u := in.c.u
	extent := func(item *ast.InitItem) (int64, int64) { return item.Offset, in.itemSize(item) }
	if len(in.erasures) == 0 {
		return in.items
	}
	var saves ast.Expr
	for i := range in.items {
		item := &in.items[i]
		if n := u.Expr(item.X); n.Op == ast.Assign && u.Expr(n.X).Op == ast.DeclRef && u.Decl(u.Expr(n.X).Decl()).Name == 0 {
			if saves == 0 {
				saves = item.X
			} else {
				saves = in.c.comma(n.Pos, saves, item.X)
			}
			item.X = in.c.read(u.Expr(n.X).Decl(), n.Pos)
		}
	}
	items := survivors(in.items, in.erasures, extent)
	if i := slices.IndexFunc(items, func(item ast.InitItem) bool { return u.Expr(item.X).Op == ast.Load }); i >= 0 && saves != 0 {
		items[i].X = in.c.comma(in.pos, saves, items[i].X)
	}
	return items
}

// suitsImage reports whether item can be stored ahead of its turn. A bit-field
// cannot, since overriding one is not noticed.
func suitsImage(u *ast.Unit, item *ast.InitItem) bool {
	return item.Field == 0 && u.Expr(item.X).Op <= ast.FloatConst
}

// extractImage moves the constants among items to an image.
func (in *Initializer) extractImage(items *[]ast.InitItem, size int64) *ast.Data {
	u := in.c.u
	image := sink{expected: size}
	*items = slices.DeleteFunc(*items, func(item ast.InitItem) bool {
		if !suitsImage(u, &item) {
			return false
		}
		v, _ := Fold(u, item.X)
		var room [16]byte
		image.write(item.Offset, appendValue(u, room[:0], v, item.Type))
		return true
	})
	return image.data(size)
}
