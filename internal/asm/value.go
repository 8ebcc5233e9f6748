// The values of expressions.
//
// A value is an Expr: at most one symbol added and one subtracted, which is all
// that a relocation can express. An operation that does not fit that shape yet,
// such as the product of a distance that is still unknown, becomes a formula
// behind a nameless symbol, and is tried again when more is known.
//
// Cost: a formula is evaluated once in each generation.

package asm

type operator uint8

const (
	opIdentity operator = iota
	opAdd
	opSubtract
	opMultiply
	opDivide
	opRemainder
	opShiftLeft
	opShiftRight
	opAnd
	opOr
	opXor
	opOrNot
	opEqual
	opNotEqual
	opLess
	opLessOrEqual
	opGreater
	opGreaterOrEqual
	opLogicalAnd
	opLogicalOr
)

// maxDepth limits the nesting of expressions, of symbols that are defined in
// terms of later ones, and of macros and included files.
const maxDepth = 1000

// A formulaID is an index into assembly.formulas. Zero means none.
type formulaID uint32

type formula struct {
	op          operator
	known       bool   // whether result holds the value
	generation  uint32 // of known and result
	origin      originID
	left, right Expr
	result      Expr
}

func (x Expr) isConstant() bool { return x.Symbol == 0 && x.Minus == 0 }

func (a *assembly) newFormula(op operator, left, right Expr) formulaID {
	a.formulas = append(a.formulas, formula{op: op, origin: a.originID(), left: left, right: right})
	return formulaID(len(a.formulas) - 1)
}

func (a *assembly) postpone(op operator, left, right Expr) Expr {
	value := a.newFormula(op, left, right)
	return Expr{Symbol: a.newSymbol("", symbol{kind: symbolEquated, value: value})}
}

// withoutMinus returns x as a symbol and an addend.
func (a *assembly) withoutMinus(x Expr) Expr {
	if x.Minus == 0 {
		return x
	}
	single := a.postpone(opIdentity, Expr{Symbol: x.Symbol, Minus: x.Minus}, Expr{})
	single.Addend, single.Modifier = x.Addend, x.Modifier
	return single
}

// combine returns "left op right", folded as far as is possible now.
func (a *assembly) combine(op operator, left, right Expr) Expr {
	if x, ok := a.fold(op, left, right); ok {
		return x
	}
	return a.postpone(op, left, right)
}

func (a *assembly) formulaOf(s Symbol) formulaID {
	if s.isLabel() {
		return 0
	}
	return a.symbols[s].value
}

// reduce replaces the equated symbols in x by their values, where it can.
func (a *assembly) reduce(x Expr) Expr {
	if x.Minus == 0 && a.formulaOf(x.Symbol) == 0 {
		return x
	}
	reduced, ok := a.fold(opSubtract, a.valueOf(x.Symbol), a.valueOf(x.Minus))
	if !ok {
		return x
	}
	reduced.Addend += x.Addend
	reduced.Modifier = x.Modifier
	return reduced
}

// valueOf returns the value of an equated symbol, or else the symbol itself.
func (a *assembly) valueOf(s Symbol) Expr {
	if id := a.formulaOf(s); id != 0 {
		if x, ok := a.evaluate(id); ok {
			return x
		}
	}
	return Expr{Symbol: s}
}

func (a *assembly) evaluate(id formulaID) (Expr, bool) {
	f := &a.formulas[id]
	if f.generation != a.generation && a.depth < maxDepth {
		// Until this evaluation ends the value is unknown, which ends a cycle.
		f.generation, f.known = a.generation, false
		a.depth++
		f.result, f.known = a.fold(f.op, a.reduce(f.left), a.reduce(f.right))
		a.depth--
		f.known = f.known && a.formulaOf(f.result.Symbol) == 0 && a.formulaOf(f.result.Minus) == 0
	}
	return f.result, f.known && f.generation == a.generation
}

// fold computes "left op right" if the result is an Expr.
func (a *assembly) fold(op operator, left, right Expr) (Expr, bool) {
	switch {
	case op == opIdentity:
		return left, true
	case op == opAdd:
		return a.sum(left, right)
	case op == opSubtract:
		return a.sum(left, Expr{Symbol: right.Minus, Minus: right.Symbol, Addend: -right.Addend})
	case left.isConstant() && right.isConstant():
		result, ok := arithmetic(op, left.Addend, right.Addend)
		return Expr{Addend: result}, ok
	case opEqual <= op && op <= opGreaterOrEqual:
		if difference, ok := a.fold(opSubtract, left, right); ok && difference.isConstant() {
			return a.fold(op, difference, Expr{})
		}
	}
	return Expr{}, false
}

func (a *assembly) sum(left, right Expr) (Expr, bool) {
	added, subtracted := [2]Symbol{left.Symbol, right.Symbol}, [2]Symbol{left.Minus, right.Minus}
	total := left.Addend + right.Addend
	for i := range added {
		for j := range subtracted {
			if distance, ok := a.distance(subtracted[j], added[i]); ok {
				added[i], subtracted[j] = 0, 0
				total += distance
			}
		}
	}
	if added[0] != 0 && added[1] != 0 || subtracted[0] != 0 && subtracted[1] != 0 {
		return Expr{}, false
	}
	return Expr{Symbol: added[0] | added[1], Minus: subtracted[0] | subtracted[1], Addend: total}, true
}

// distance returns to - from, if that is known.
func (a *assembly) distance(from, to Symbol) (int64, bool) {
	if from == 0 || to == 0 || from == to {
		return 0, from == to
	}
	start, end := a.placeOf(from), a.placeOf(to)
	if start.section != end.section || start.section == 0 {
		return 0, false
	}
	if a.laidOut {
		return a.addressOf(end) - a.addressOf(start), true
	}

	const maxFragments = 256 // keeps the search from making assembly quadratic
	low, high, sign := start.fragment, end.fragment, int64(1)
	if low > high {
		low, high, sign = high, low, -1
	}
	distance := int64(end.offset) - int64(start.offset)
	for i, f := range a.sections[start.section].fragments[low+1 : high+1] {
		if f.kind != fragmentFill || i == maxFragments {
			return 0, false
		}
		distance += sign * f.value
	}
	return distance, true
}

// arithmetic follows GNU as: >> is unsigned and a true comparison is -1. It
// fails on a division by zero.
func arithmetic(op operator, x, y int64) (int64, bool) {
	truth := func(holds bool, value int64) (int64, bool) {
		if holds {
			return value, true
		}
		return 0, true
	}
	switch op {
	case opMultiply:
		return x * y, true
	case opShiftLeft:
		return x << uint64(y), true
	case opShiftRight:
		return int64(uint64(x) >> uint64(y)), true
	case opAnd:
		return x & y, true
	case opOr:
		return x | y, true
	case opXor:
		return x ^ y, true
	case opOrNot:
		return x | ^y, true
	case opEqual:
		return truth(x == y, -1)
	case opNotEqual:
		return truth(x != y, -1)
	case opLess:
		return truth(x < y, -1)
	case opLessOrEqual:
		return truth(x <= y, -1)
	case opGreater:
		return truth(x > y, -1)
	case opGreaterOrEqual:
		return truth(x >= y, -1)
	case opLogicalAnd:
		return truth(x != 0 && y != 0, 1)
	case opLogicalOr:
		return truth(x != 0 || y != 0, 1)
	}
	switch {
	case y == 0:
		return 0, false
	case op == opDivide:
		return x / y, true
	}
	return x % y, true
}
