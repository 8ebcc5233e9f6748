// Vector operations whose lanes change place or width, across several registers.

package legal

import (
	"slices"

	"lucc/ir"
)

// partsOf returns the parts of a vector, which is its own only part if it fits in a register.
func (l *Legalizer) partsOf(v ir.Value) []ir.Value {
	if parts := l.splitParts(v); parts != nil {
		return parts
	}
	return []ir.Value{v}
}

func laneRun(first, step, count int) []int {
	lanes := make([]int, count)
	for i := range lanes {
		lanes[i] = first + i*step
	}
	return lanes
}

// pick returns those lanes of sources, which are vectors of one type laid end to end.
func (l *Legalizer) pick(sources []ir.Value, lanes []int) ir.Value {
	t := l.Func.Type(sources[0])
	width := t.Lanes()
	var used []ir.Value
	for _, lane := range lanes {
		if source := sources[lane/width]; !slices.Contains(used, source) {
			used = append(used, source)
		}
	}
	if len(used) > 2 && len(lanes) != width || len(lanes) == 1 {
		scalars := make([]ir.Value, len(lanes))
		for i, lane := range lanes {
			scalars[i] = l.lane(sources[lane/width], lane%width)
		}
		if len(lanes) == 1 {
			return scalars[0]
		}
		return l.Emit(ir.Vector, ir.VectorOf(t.Elem(), len(lanes)), 0, scalars...)
	}
	if len(used) == 1 {
		used = append(used, used[0])
	}
	// Each further source is merged into what the others have given.
	result := used[0]
	for n, next := range used[1:] {
		order, isIdentity := make([]uint8, len(lanes)), len(lanes) == width
		for i, lane := range lanes {
			switch source := sources[lane/width]; {
			case source == used[0] && n == 0:
				order[i] = uint8(lane % width)
			case source == next:
				order[i] = uint8(width + lane%width)
			default:
				order[i] = uint8(i)
			}
			isIdentity = isIdentity && int(order[i]) == i
		}
		if !isIdentity {
			result = l.Shuffle(result, next, order)
		}
	}
	return result
}

// pickParts is pick for a result in parts of that many lanes.
func (l *Legalizer) pickParts(sources []ir.Value, lanes []int, partLanes int) (parts []ir.Value) {
	for chunk := range slices.Chunk(lanes, partLanes) {
		parts = append(parts, l.pick(sources, chunk))
	}
	return parts
}

func (l *Legalizer) shuffleLanes(v ir.Value) []int {
	count := 2 * l.Func.Type(l.Func.Arg(v, 0)).Lanes()
	var lanes []int
	for _, lane := range l.Func.Lanes(v) {
		lanes = append(lanes, int(lane)%count)
	}
	return lanes
}

// lanesPerPart returns how many lanes of t go into one register.
func (l *Legalizer) lanesPerPart(t ir.Type) int {
	return min(t.Lanes(), int(l.vectors.limit/t.Elem().Size()))
}

// regroup returns the parts of a Shuffle or a conversion, or nil if v is neither or has no vector parts.
func (l *Legalizer) regroup(v ir.Value) []ir.Value {
	f := l.Func
	op, t := f.Op(v), f.Type(v)
	if op != ir.Shuffle && (op < ir.Trunc || op > ir.FToU) {
		return nil
	}
	x := f.Arg(v, 0)
	if t.Bits() > 64 || f.Type(x).Bits() > 64 || !t.IsVector() {
		return nil
	}
	if op == ir.Shuffle {
		return l.pickParts(slices.Concat(l.partsOf(x), l.partsOf(f.Arg(v, 1))), l.shuffleLanes(v), l.lanesPerPart(t))
	}
	return l.convertParts(op, t, l.partsOf(x))
}

// convertParts converts the parts of a vector to those of type t. Integers
// change width a step at a time, so that the parts of one step share its work.
func (l *Legalizer) convertParts(op ir.Op, t ir.Type, parts []ir.Value) (converted []ir.Value) {
	from := l.Func.Type(parts[0])
	to := t
	switch op {
	case ir.Trunc:
		to = ir.VectorOf(from.Elem()-1, t.Lanes())
	case ir.ZExt, ir.SExt:
		to = ir.VectorOf(from.Elem()+1, t.Lanes())
	}
	switch lanes := l.lanesPerPart(to); {
	case lanes <= from.Lanes():
		for _, piece := range l.pickParts(parts, laneRun(0, 1, t.Lanes()), lanes) {
			converted = append(converted, l.Convert(op, ir.VectorOf(to.Elem(), lanes), piece))
		}
	case op == ir.Trunc:
		converted = l.pickParts(l.inHalfLanes(parts), laneRun(0, 2, t.Lanes()), lanes)
	default:
		for _, part := range parts {
			converted = append(converted, l.Convert(op, ir.VectorOf(to.Elem(), from.Lanes()), part))
		}
		converted = l.pickParts(converted, laneRun(0, 1, t.Lanes()), lanes)
	}
	if to != t {
		return l.convertParts(op, t, converted)
	}
	return converted
}

// inHalfLanes reinterprets vectors as having twice the lanes, of which the even ones are the low halves.
func (l *Legalizer) inHalfLanes(vectors []ir.Value) (halved []ir.Value) {
	for _, v := range vectors {
		t := l.Func.Type(v)
		halved = append(halved, l.reinterpret(withLanes(t, t.Elem().Size()/2), v))
	}
	return halved
}

// shuffleByHalves does a Shuffle of large registers in their halves, or returns zero if they are small.
func (l *Legalizer) shuffleByHalves(v ir.Value) ir.Value {
	f := l.Func
	t, from := f.Type(v), f.Type(f.Arg(v, 0))
	if max(t.Size(), from.Size()) <= widestChunk {
		return 0
	}
	lanes := int(widestChunk / t.Elem().Size())
	sources := []ir.Value{f.Arg(v, 0), f.Arg(v, 1)}
	if from.Size() > widestChunk {
		sources = l.pickParts(sources, laneRun(0, 1, 2*from.Lanes()), lanes)
	}
	return l.pick(l.pickParts(sources, l.shuffleLanes(v), lanes), laneRun(0, 1, t.Lanes()))
}
