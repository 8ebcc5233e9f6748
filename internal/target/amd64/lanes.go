// Moving lanes: into vectors, out of them, and between them.

package amd64

import (
	"encoding/binary"
	"slices"

	"lucc/internal/back"
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/abi"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// interleaving returns the instruction that alternates the lanes of two vectors' low or high halves.
func interleaving(lane int64, high bool) isa.Op {
	if high {
		return [...]isa.Op{isa.PUNPCKHBW, isa.PUNPCKHWD, isa.PUNPCKHDQ, isa.PUNPCKHQDQ}[lane]
	}
	return [...]isa.Op{isa.PUNPCKLBW, isa.PUNPCKLWD, isa.PUNPCKLDQ, isa.PUNPCKLQDQ}[lane]
}

// inLowLane returns a vector register whose first lane is a scalar.
func (m *generator) inLowLane(x ir.Value) mir.Reg {
	t := m.f.Type(x)
	if back.ClassOf(t) == mir.Vector {
		return m.Reg(x)
	}
	result := m.newVector()
	m.plain(crossMove(t), 0).def(result).value(x).emit()
	return result
}

// constantLanes selects a vector whose lanes are all constants, and reports whether they were.
func (m *generator) constantLanes(v ir.Value, lane func(i int) ir.Value) bool {
	t := m.f.Type(v)
	var words [4]uint64
	for i := range t.Lanes() {
		if op := m.f.Op(lane(i)); op != ir.Const && op != ir.Poison {
			return false
		}
		bits, _ := m.constantBits(lane(i))
		words[i*t.Bits()/64] |= bits << (i * t.Bits() % 64)
	}
	m.DefineConstant(m.Reg(v), m.vectorRecipe(max(int(t.Size()), 4), words[:]...))
	return true
}

func (m *generator) splat(v, x ir.Value) {
	t := m.f.Type(v)
	if m.constantLanes(v, func(int) ir.Value { return x }) {
		return
	}
	source, lane := m.inLowLane(x), laneIndex(t)
	if m.has(abi.AVX2) {
		m.plain([...]isa.Op{isa.VPBROADCASTB, isa.VPBROADCASTW, isa.VPBROADCASTD, isa.VPBROADCASTQ}[lane], width(t)).result(v).use(source).emit()
		return
	}
	for ; lane < 2; lane++ {
		source = m.combine(interleaving(lane, false), source, source)
	}
	source = m.permuted(isa.PSHUFD, source, [...]int64{2: 0, 3: 0b01_00_01_00}[lane])
	m.join(v, source, source)
}

// join makes v of a low half and, if it is that wide, a high one.
func (m *generator) join(v ir.Value, low, high mir.Reg) {
	if m.f.Type(v).Size() == ymmSize {
		m.plain(isa.VINSERTF128, ymmSize).result(v).use(low).use(high).imm(1).emit()
	} else {
		m.copyTo(m.Reg(v), low)
	}
}

// build interleaves scalars, then pairs of them, and so on.
func (m *generator) build(v ir.Value) {
	f := m.f
	t := f.Type(v)
	if m.constantLanes(v, func(i int) ir.Value { return f.Arg(v, i) }) {
		return
	}
	if first := f.Arg(v, 0); !slices.ContainsFunc(f.Args(v), func(lane ir.Value) bool { return lane != first }) {
		m.splat(v, first)
		return
	}
	var gather func(first, count int) mir.Reg
	gather = func(first, count int) mir.Reg {
		if count == 1 {
			return m.inLowLane(f.Arg(v, first))
		}
		count /= 2
		return m.combine(interleaving(laneIndex(t)+log2(int64(count)), false), gather(first, count), gather(first+count, count))
	}
	if half := t.Lanes() / 2; t.Size() == ymmSize {
		m.join(v, gather(0, half), gather(half, half))
	} else {
		m.join(v, gather(0, t.Lanes()), mir.NoReg)
	}
}

func (m *generator) insert(v, vector, scalar ir.Value) {
	op := [...]isa.Op{isa.PINSRB, isa.PINSRW, isa.PINSRD, isa.PINSRQ}[laneIndex(m.f.Type(v))]
	m.plain(op, 0).onto(m.Reg(v), m.Reg(vector)).value(scalar).imm(int64(m.f.Aux(v))).emit()
}

// half returns the sixteen bytes of a vector that hold the byte at offset.
func (m *generator) half(vector ir.Value, offset int64) mir.Reg {
	if offset < xmmSize {
		return m.Reg(vector)
	}
	result := m.newVector()
	m.plain(isa.VEXTRACTF128, ymmSize).def(result).value(vector).imm(1).emit()
	return result
}

func (m *generator) extract(v, vector ir.Value) {
	t := m.f.Type(v)
	offset := int64(m.f.Aux(v)) * t.Size()
	source := m.half(vector, offset)
	switch offset %= xmmSize; {
	case offset == 0:
	case t == ir.I16:
		m.plain(isa.PEXTRW, 4).result(v).use(source).imm(offset / 2).emit()
		return
	case offset%4 == 0:
		source = m.permuted(isa.PSHUFD, source, 0b11_10_01_00>>(offset/2))
	default:
		source = m.shiftedBy(isa.PSRLDQ, source, offset)
	}
	if back.ClassOf(t) == mir.Vector {
		m.copyTo(m.Reg(v), source)
	} else {
		m.plain(crossMove(t), 0).result(v).use(source).emit()
	}
}

type shuffleKind uint8

const (
	noShuffle shuffleKind = iota
	byHalves              // takes whole runs of sixteen bytes
	byNothing             // takes the first bytes of the first operand
	byDoublewords
	byPermuting // takes doublewords of 32-byte vectors
	byPacking   // takes every other byte, or every other word
	byInterleaving
	byShifting // takes consecutive bytes, from one operand into the other
	byTable
)

// A shufflePlan says how to do a Shuffle.
type shufflePlan struct {
	kind shuffleKind
	// bytes has the source of each byte of the result. The second operand's start at ymmSize.
	bytes []byte
}

// runs reports whether bytes consists of aligned runs of that length.
func runs(bytes []byte, length int) bool {
	for i, b := range bytes {
		if first := bytes[i-i%length]; int(first)%length != 0 || int(b-first) != i%length {
			return false
		}
	}
	return len(bytes) >= length
}

func planShuffle(f *ir.Func, v ir.Value) shufflePlan {
	from := f.Type(f.Arg(v, 0))
	size := int(from.Elem().Size())
	var bytes []byte
	for _, lane := range f.Lanes(v) {
		for i := range size {
			bytes = append(bytes, byte(int(lane)/from.Lanes()%2*ymmSize+int(lane)%from.Lanes()*size+i))
		}
	}
	plan := shufflePlan{bytes: bytes}
	isWide := max(len(bytes), int(from.Size())) > xmmSize
	hasWide := f.Features&abi.AVX2 != 0 && from.Size() == ymmSize
	switch {
	case bytes[0] == 0 && runs(bytes, len(bytes)):
		plan.kind = byNothing
	case runs(bytes, xmmSize):
		plan.kind = byHalves
	case size <= 2 && len(bytes) == int(from.Size()) && (len(bytes) == xmmSize || hasWide) && takesEveryOther(f.Lanes(v)):
		plan.kind = byPacking
	case isWide && hasWide && runs(bytes, 4):
		plan.kind = byPermuting
	case isWide:
	case runs(bytes, 4) && (len(bytes) < xmmSize || interleavingOf(bytes) == 0):
		plan.kind = byDoublewords
	case interleavingOf(bytes) != 0:
		plan.kind = byInterleaving
	case isShifted(bytes):
		plan.kind = byShifting
	case f.Features&abi.SSSE3 != 0:
		plan.kind = byTable
	}
	return plan
}

func takesEveryOther(lanes []uint8) bool {
	for i, lane := range lanes {
		if int(lane) != int(lanes[0]%2)+2*i {
			return false
		}
	}
	return true
}

// interleavingOf returns the instruction that takes those bytes from two operands in order, or zero.
func interleavingOf(bytes []byte) isa.Op {
	for lane := range 4 {
		matches := bytes[0] == 0 || bytes[0] == xmmSize/2
		for i, b := range bytes {
			pair, operand, within := i>>(lane+1), i>>lane%2, i%(1<<lane)
			matches = matches && int(b) == int(bytes[0])+operand*ymmSize+pair<<lane+within
		}
		if matches {
			return interleaving(int64(lane), bytes[0] != 0)
		}
	}
	return 0
}

func isShifted(bytes []byte) bool {
	for i, b := range bytes {
		position := int(bytes[0]) + i
		if int(b) != position/xmmSize*ymmSize+position%xmmSize {
			return false
		}
	}
	return bytes[0] < xmmSize
}

func (m *generator) shuffle(v, x, y ir.Value) {
	plan := planShuffle(m.f, v)
	bytes := plan.bytes
	source := func(i int) mir.Reg {
		b := bytes[min(i, len(bytes)-1)]
		return m.half([...]ir.Value{x, y}[b/ymmSize], int64(b%ymmSize))
	}
	var low, high mir.Reg
	switch plan.kind {
	case byHalves:
		if low = source(0); len(bytes) > xmmSize {
			high = source(xmmSize)
		}
	case byNothing:
		m.copyTo(m.Reg(v), m.Reg(x))
		return
	case byPermuting:
		m.copyTo(m.Reg(v), m.permuteWide(x, y, bytes))
		return
	case byPacking:
		low = m.pack(m.f.Type(v).Elem(), x, y, bytes[0] != 0)
		if len(bytes) == ymmSize { // each half was packed by itself
			m.plain(isa.VPERMQ, ymmSize).result(v).use(low).imm(0b11_01_10_00).emit()
			return
		}
	case byDoublewords:
		low = m.shuffleDoublewords(bytes, source)
	case byInterleaving:
		low = m.combine(interleavingOf(bytes), m.Reg(x), m.Reg(y))
	case byShifting:
		count := int64(bytes[0])
		if low = m.shiftedBy(isa.PSRLDQ, m.Reg(x), count); slices.Max(bytes) >= ymmSize {
			low = m.combine(isa.POR, low, m.shiftedBy(isa.PSLLDQ, m.Reg(y), xmmSize-count))
		}
	default:
		if low = m.lookUp(x, bytes, 0); slices.Max(bytes) >= ymmSize {
			low = m.combine(isa.POR, low, m.lookUp(y, bytes, 1))
		}
	}
	m.join(v, low, high)
}

// shuffleDoublewords uses SHUFPS, which takes two lanes of one register and two of another.
func (m *generator) shuffleDoublewords(bytes []byte, source func(offset int) mir.Reg) mir.Reg {
	var from [4]mir.Reg
	var lanes [4]int64
	for i := range from {
		from[i], lanes[i] = source(4*i), int64(bytes[min(4*i, len(bytes)-1)]%xmmSize/4)
	}
	shuffle := func(x, y mir.Reg, lanes [4]int64) mir.Reg {
		order := lanes[0] | lanes[1]<<2 | lanes[2]<<4 | lanes[3]<<6
		if x == y {
			return m.permuted(isa.PSHUFD, x, order)
		}
		result := m.newVector()
		m.plain(isa.SHUFPS, xmmSize).onto(result, x).use(y).imm(order).emit()
		return result
	}
	for i := 0; i < len(from); i += 2 {
		if from[i] != from[i+1] {
			from[i] = shuffle(from[i], from[i+1], [4]int64{lanes[i], 0, lanes[i+1], 0})
			lanes[i], lanes[i+1] = 0, 2
		}
	}
	return shuffle(from[0], from[2], lanes)
}

// permuteWide puts the doublewords of each operand in place, and blends the two.
func (m *generator) permuteWide(x, y ir.Value, bytes []byte) mir.Reg {
	var indexes [4]uint64
	var fromSecond int64
	for i := range len(bytes) / 4 {
		indexes[i/2] |= uint64(bytes[4*i]%ymmSize/4) << (i % 2 * 32)
		fromSecond |= int64(bytes[4*i]/ymmSize) << i
	}
	order := m.vectorConstant(ymmSize, indexes[:]...)
	result := m.combineLike(isa.VPERMD, x, order, m.Reg(x))
	if fromSecond == 0 {
		return result
	}
	second, blended := m.combineLike(isa.VPERMD, x, order, m.Reg(y)), m.NewReg(m.f.Type(x))
	m.plain(isa.VPBLENDD, ymmSize).onto(blended, result).use(second).imm(fromSecond).emit()
	return blended
}

// lookUp takes the bytes that come from one operand, and leaves zeros for the others.
func (m *generator) lookUp(vector ir.Value, bytes []byte, operand byte) mir.Reg {
	const zero = 0x80
	var table [xmmSize]byte
	for i, b := range bytes {
		if table[i] = b % xmmSize; b/ymmSize != operand {
			table[i] = zero
		}
	}
	return m.combine(isa.PSHUFB, m.Reg(vector), m.vectorConstant(xmmSize, binary.LittleEndian.Uint64(table[:]), binary.LittleEndian.Uint64(table[8:])))
}
