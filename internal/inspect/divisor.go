// Recovering the divisor from a division that was turned into a multiplication.
//
// Compilers differ in their sequences, but all compute about x*m/2^s. So one walk
// keeps each register as a rational multiple of some unknown x, ignoring rounding
// and the corrections for the sign. Wherever a product is shifted right and its
// factor lies just above 1/d, that is a division by d; a later shift of the same
// product overrules it.

package inspect

import (
	"math/big"
	"math/bits"
	"slices"
	"strings"
)

// A term is what a register holds.
type term struct {
	origin  int      // numbers the unknown; zero if factor is the value itself
	factor  *big.Rat // never changed, since terms share it
	product int      // the multiplication behind it, from 1
	isSign  bool     // it is 0 or ±1, by the sign of something
}

type product struct {
	multiplier *big.Rat
	divisor    *big.Int // nil unless this is a division
}

type divisorSearch struct {
	registers [numRegisters]term
	slots     map[operand]term // unoptimized code loads x more than once
	origins   int
	products  []product
}

func (b *body) divisors() (found []string) {
	if !slices.ContainsFunc(b.insts, func(in instruction) bool { return strings.Contains(in.op, "mul") }) {
		return nil
	}
	s := divisorSearch{slots: map[operand]term{}}
	for i := range b.insts {
		s.step(&b.insts[i])
	}
	seen := map[string]bool{}
	for _, p := range s.products {
		if text := p.divisor.String(); p.divisor != nil && !seen[text] {
			found, seen[text] = append(found, text), true
		}
	}
	return found
}

func (s *divisorSearch) read(o operand) term {
	var t term
	switch o.kind {
	case immediate:
		return term{factor: big.NewRat(o.value, 1)}
	case general:
		t = s.registers[o.reg]
	case memory:
		t = s.slots[o]
	}
	if t.factor == nil {
		s.origins++
		t = term{origin: s.origins, factor: big.NewRat(1, 1)}
		s.write(o, t)
	}
	return t
}

func (s *divisorSearch) write(o operand, t term) {
	const maxBits = 256
	if t.factor != nil && t.factor.Num().BitLen()+t.factor.Denom().BitLen() > maxBits {
		t = term{}
	}
	if o.kind == general {
		s.registers[o.reg] = t
	} else if o.kind == memory && (o.reg == rbp || o.reg == rsp) {
		s.slots[o] = t
	}
}

func (s *divisorSearch) step(in *instruction) {
	to, from := in.args[0], in.args[1]
	switch in.op {
	case "cmp", "test", "push", "cdqe", "cwde":
	case "mov", "movsx", "movsxd", "movzx":
		if from.kind == immediate && to.kind == general && to.size == 4 {
			from.value = int64(uint32(from.value))
		}
		s.write(to, s.read(from))
	case "cdq", "cqo":
		s.registers[rdx] = term{origin: -1, factor: new(big.Rat), isSign: true}
	case "add", "sub":
		s.write(to, s.add(s.read(to), s.read(from), in.op == "sub"))
	case "lea":
		s.write(to, s.address(from))
	case "shl", "sal", "shr", "sar":
		s.write(to, s.shift(in))
	case "and":
		s.mask(s.read(to), from)
		s.write(to, term{})
	case "mul", "imul", "mulx":
		s.multiplyInstruction(in)
	case "call":
		for _, r := range [...]register{rax, rcx, rdx, rsi, rdi, r8, r8 + 1, r8 + 2, r11} {
			s.registers[r] = term{}
		}
	default:
		s.write(to, term{})
	}
}

func (t term) times(factor *big.Rat) term {
	t.factor = new(big.Rat).Mul(t.factor, factor)
	return t
}

func powerOfTwo(n int) *big.Rat {
	power := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), uint(max(n, -n))))
	if n < 0 {
		power.Inv(power)
	}
	return power
}

func (s *divisorSearch) add(x, y term, subtract bool) term {
	if subtract {
		y = y.times(big.NewRat(-1, 1))
	}
	switch {
	case x.isSign && y.product > 0 && s.products[y.product-1].divisor != nil:
		if divisor := s.products[y.product-1].divisor; subtract {
			divisor.Neg(divisor)
		}
		return y
	case y.isSign:
		return x
	case x.origin != y.origin || x.isSign:
		return term{}
	}
	return term{origin: x.origin, factor: new(big.Rat).Add(x.factor, y.factor), product: max(x.product, y.product)}
}

func (s *divisorSearch) address(o operand) term {
	if o.value != 0 || o.index == 0 {
		return term{}
	}
	scaled := s.read(operand{kind: general, reg: o.index}).times(big.NewRat(int64(o.scale), 1))
	if o.reg == 0 {
		return scaled
	}
	return s.add(s.read(operand{kind: general, reg: o.reg}), scaled, false)
}

func (s *divisorSearch) shift(in *instruction) term {
	x, count := s.read(in.args[0]), 1
	if in.args[1].kind == immediate {
		count = int(in.args[1].value & 63)
	} else if in.args[1].kind != absent {
		return term{}
	}
	if in.op == "shl" || in.op == "sal" {
		return x.times(powerOfTwo(count))
	}
	// Only an unsigned product that fills its register has more than a sign in its top bit.
	isFull := in.op == "shr" && count == 63 && x.factor.Cmp(powerOfTwo(31)) > 0
	if count == 8*int(in.args[0].size)-1 && !isFull {
		return term{origin: -1, factor: new(big.Rat), isSign: true}
	}
	return s.judge(x.times(powerOfTwo(-count)))
}

// mask handles the clearing of low bits, which ends a quotient's shift and starts its multiplication.
func (s *divisorSearch) mask(x term, mask operand) {
	if x.product > 0 && mask.kind == immediate && bits.OnesCount32(uint32(mask.value)) > 16 {
		s.judge(x.times(powerOfTwo(-bits.TrailingZeros32(uint32(mask.value)))))
	}
}

func (s *divisorSearch) multiplyInstruction(in *instruction) {
	to, from, third := in.args[0], in.args[1], in.args[2]
	high := func(x register, y operand, size uint8) term {
		p := s.multiply(s.read(operand{kind: general, reg: x}), s.read(y), size, in.op == "imul")
		if p.factor == nil || size == 1 {
			return p
		}
		return s.judge(p.times(powerOfTwo(-8 * int(size))))
	}
	switch {
	case in.op == "mulx":
		p := high(rdx, third, to.size)
		s.write(from, term{})
		s.write(to, p)
	case from.kind == absent && to.size == 1:
		s.registers[rax] = high(rax, to, 1)
	case from.kind == absent && to.kind == general:
		s.registers[rdx], s.registers[rax] = high(rax, to, to.size), term{}
	case from.kind == absent:
		s.registers[rdx], s.registers[rax] = high(rax, to, 8), term{}
	case third.kind == absent:
		s.write(to, s.multiply(s.read(to), s.read(from), to.size, true))
	default:
		s.write(to, s.multiply(s.read(from), s.read(third), to.size, true))
	}
}

// multiply returns the full product of two operands of that size, if just one is constant.
func (s *divisorSearch) multiply(x, y term, size uint8, signed bool) term {
	if x.origin == 0 {
		x, y = y, x
	}
	if x.origin == 0 || y.origin != 0 || size == 0 || !y.factor.IsInt() || !y.factor.Num().IsInt64() {
		return term{}
	}
	multiplier := big.NewRat(signExtend(y.factor.Num().Int64(), size), 1)
	if !signed && multiplier.Sign() < 0 {
		multiplier.Add(multiplier, powerOfTwo(8*int(size)))
	}
	// A shift just before belongs to the division; anything else made its dividend.
	if x.product > 0 || x.factor.Num().Cmp(big.NewInt(1)) != 0 {
		x = s.makeUnknown(x)
	}
	s.products = append(s.products, product{multiplier: new(big.Rat).Abs(multiplier)})
	x.product = len(s.products)
	return x.times(multiplier)
}

// makeUnknown gives a value an origin of its own, in all the registers that hold it.
func (s *divisorSearch) makeUnknown(old term) term {
	s.origins++
	fresh := term{origin: s.origins, factor: big.NewRat(1, 1)}
	for r, t := range s.registers {
		if t == old {
			s.registers[r] = fresh
		}
	}
	return fresh
}

// judge records the divisor that t stands for, if it has one, and returns t.
func (s *divisorSearch) judge(t term) term {
	if t.product == 0 || t.factor.Sign() == 0 {
		return t
	}
	p, factor := &s.products[t.product-1], new(big.Rat).Abs(t.factor)
	divisor := new(big.Int).Quo(factor.Denom(), factor.Num())
	divisor.Add(divisor, big.NewInt(1))
	excess := new(big.Rat).Mul(factor, new(big.Rat).SetInt(divisor))
	excess.Sub(excess, big.NewRat(1, 1))
	isRoundedUp := new(big.Rat).Mul(excess, p.multiplier).Cmp(big.NewRat(4, 1)) < 0
	if isRoundedUp && excess.Cmp(powerOfTwo(-7)) < 0 && divisor.BitLen() > 1 && factor.Num().BitLen() > 4 {
		if p.divisor = divisor; t.factor.Sign() < 0 {
			divisor.Neg(divisor)
		}
	}
	return t
}
