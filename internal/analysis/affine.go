// Addresses as sums.
//
// Two addresses with the same terms are a constant distance apart, in every
// iteration of every loop; and a loop's strides say how far each term moves
// from one iteration to the next. Dependence tests rest on those two facts.
//
// Cost: constant; expressions are followed to a fixed depth.

package analysis

import (
	"cmp"
	"slices"

	"lucc/ir"
)

const (
	maxTerms      = 6
	maxTermsDepth = 10
)

// A Term is a value, extended to 64 bits if it is narrower, times a constant.
type Term struct {
	Value     ir.Value
	Extension ir.Op // SExt, ZExt or Invalid
	Factor    int64
}

// Terms is a sum in a fixed order, so that equal sums compare equal. Unused terms are zero and come last.
type Terms [maxTerms]Term

// An Affine is an address: one term is a pointer, with a factor of 1.
type Affine struct {
	Terms  Terms
	Offset int64
}

// AffineAddress returns the address that a Load or Store touches.
func AffineAddress(f *ir.Func, access ir.Value) Affine {
	sum := Affine{Offset: int64(f.Offset(access))}
	if addr := f.Arg(access, 0); !sum.add(f, Term{Value: addr, Factor: 1}, maxTermsDepth) {
		return Affine{Terms: Terms{{Value: addr, Factor: 1}}, Offset: int64(f.Offset(access))}
	}
	for i, term := range sum.Terms {
		if term.Factor == 0 {
			sum.Terms[i] = Term{}
		}
	}
	slices.SortFunc(sum.Terms[:], func(x, y Term) int {
		return cmp.Or(cmp.Compare(y.Value, x.Value), cmp.Compare(y.Extension, x.Extension))
	})
	return sum
}

// promise returns the flag that lets the term's extension move inside its arithmetic.
func (t Term) promise() ir.Flags {
	switch t.Extension {
	case ir.SExt:
		return ir.NoSignedWrap
	case ir.ZExt:
		return ir.NoUnsignedWrap
	}
	return 0
}

func (t Term) constant(f *ir.Func, v ir.Value) (int64, bool) {
	c, ok := f.Const(v)
	if t.Extension == ir.ZExt {
		c = int64(f.Type(v).Unsigned(c))
	}
	return c, ok && f.Type(v) != ir.Ptr
}

func (sum *Affine) add(f *ir.Func, term Term, depth int) bool {
	v := term.Value
	if c, ok := term.constant(f, v); ok {
		sum.Offset += c * term.Factor
		return true
	}
	part := func(i int, factor int64) bool {
		return sum.add(f, Term{f.Arg(v, i), term.Extension, term.Factor * factor}, depth-1)
	}
	switch op, promised := f.Op(v), f.Flags(v)&term.promise() == term.promise(); {
	case depth == 0:
	case (op == ir.Add || op == ir.PtrAdd) && promised, op == ir.Or && f.Flags(v)&ir.Exact != 0:
		return part(0, 1) && part(1, 1)
	case op == ir.Sub && promised:
		return part(0, 1) && part(1, -1)
	case op == ir.Neg && promised:
		return part(0, -1)
	case (op == ir.Mul || op == ir.Shl) && promised:
		if c, ok := term.constant(f, f.Arg(v, 1)); ok {
			if op == ir.Shl {
				c = 1 << (c & 63)
			}
			return part(0, c)
		}
	case (op == ir.SExt || op == ir.ZExt) && term.Extension == ir.Invalid && f.Type(f.Arg(v, 0)) != ir.Bool:
		if term.Extension = ir.ZExt; ExtensionPromise(f, v) == ir.NoSignedWrap {
			term.Extension = ir.SExt
		}
		return part(0, 1)
	}
	return sum.Terms.add(term)
}

func (terms *Terms) add(term Term) bool {
	for i := range terms {
		if t := &terms[i]; t.Value == 0 || t.Value == term.Value && t.Extension == term.Extension {
			*t = Term{term.Value, term.Extension, t.Factor + term.Factor}
			return true
		}
	}
	return false
}

// TermsStride returns the constant by which a sum grows from one iteration to the next, if there is one.
func (c *Cycle) TermsStride(terms *Terms) (total int64, ok bool) {
	for _, term := range terms {
		if term.Value == 0 {
			break
		}
		stride, ok := c.stride(term.Value, term.promise(), maxExpressionDepth)
		if !ok {
			return 0, false
		}
		total += stride * term.Factor
	}
	return total, true
}

// EmitFirstTerms adds code that computes an address's terms, which must have a
// stride, as they are in the first iteration.
func (c *Cycle) EmitFirstTerms(at *ir.Builder, terms *Terms) ir.Value {
	var pointer ir.Value
	offset := c.f.Int(ir.I64, 0)
	for _, term := range terms {
		if term.Value == 0 {
			break
		}
		first := c.EmitFirst(at, term.Value)
		if c.f.Type(first) == ir.Ptr {
			pointer = first
			continue
		}
		scaled := at.Binary(ir.Mul, 0, at.Resize(term.Extension, ir.I64, first), c.f.Int(ir.I64, term.Factor))
		offset = at.Binary(ir.Add, 0, scaled, offset)
	}
	return at.Binary(ir.PtrAdd, 0, pointer, offset)
}
