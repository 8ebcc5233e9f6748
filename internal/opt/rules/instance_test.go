// Random instances of a pattern.

package rules_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"lucc/internal/fold"
	language "lucc/internal/gen/rules"
	"lucc/internal/interp"
	"lucc/ir"
)

var (
	integers = []ir.Type{ir.I8, ir.I8, ir.I8, ir.I16, ir.I32, ir.I32, ir.I64, ir.I64, ir.I128, ir.Bool}
	floats   = []ir.Type{ir.F32, ir.F64}
	anyType  = slices.Concat(integers, floats, []ir.Type{ir.Ptr, ir.Ptr})
	numbers  = []float64{0, math.Copysign(0, -1), 1, -1, 2, 0.5, 3, 0.1, -7.25, 1e30, 1e-40, math.Inf(1), math.NaN()}
	flagsOf  = map[string]ir.Flags{
		"ir.NoSignedWrap": ir.NoSignedWrap, "ir.NoUnsignedWrap": ir.NoUnsignedWrap, "ir.Exact": ir.Exact, "ir.Finite": ir.Finite,
		"ir.NoSignedZero": ir.NoSignedZero, "ir.Reassociate": ir.Reassociate, "ir.Reciprocal": ir.Reciprocal,
	}
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// edge returns the bits of a scalar, most often one near a boundary.
func edge(t ir.Type, random *rand.Rand) int64 {
	if t.IsFloat() {
		return fold.FloatBits(t, pick(random, numbers...))
	}
	width := min(t.Bits(), 64)
	power, near := int64(1)<<random.IntN(width), int64(random.IntN(3)-1)
	return t.Wrap(pick(random, near, int64(random.IntN(9)), int64(random.IntN(width+1)), int64(width-1), int64(width/2),
		power, power-1, -power, 1<<(width-1)+near, random.Int64()<<1|near&1))
}

func sample(t ir.Type, random *rand.Rand) interp.Value {
	var value interp.Value
	switch {
	case t.IsVector():
		for range t.Lanes() {
			value.Lanes = append(value.Lanes, sample(t.Elem(), random))
		}
	case t == ir.I128:
		value.Low, value.High = edge(ir.I64, random), edge(ir.I64, random)
	default:
		value.Low = edge(t, random)
	}
	return value
}

type instance struct {
	ir.Builder
	random *rand.Rand
	values map[string]ir.Value
	ints   map[string]int64
	recent []int64 // constants, which later ones tend to be related to
	failed bool
}

// instantiate makes f return a random match of the pattern, unless the dice give one that is not valid.
func instantiate(f *ir.Func, pattern *language.Node, random *rand.Rand) bool {
	f.Reset(ir.NewSymbol("f", ir.Function, ir.External), &ir.Signature{})
	in := &instance{Builder: f.AtEnd(ir.Entry), random: random, values: map[string]ir.Value{}, ints: map[string]int64{}}
	result := in.build(pattern, in.typeFor(pattern))
	if in.failed {
		return false
	}
	if f.Type(result) == ir.Bool {
		result = in.Convert(ir.SExt, ir.I8, result)
	}
	f.Sig.Results = []ir.Type{f.Type(result)}
	in.Ret(result)
	return ir.Verify(f) == nil
}

// typeFor chooses a type that a node is likely to allow.
func (in *instance) typeFor(n *language.Node) ir.Type {
	if len(n.Types) > 0 {
		name := strings.ToLower(strings.TrimPrefix(pick(in.random, n.Types...), "ir."))
		return anyType[slices.IndexFunc(anyType, func(t ir.Type) bool { return t.String() == name })]
	}
	if len(n.Ops) == 0 {
		return pick(in.random, anyType...)
	}
	switch op := language.OpOf(n.Ops[0]); {
	case ir.Eq <= op && op <= ir.UMulOverflows || op == ir.IsConstant:
		return ir.Bool
	case ir.FAdd <= op && op <= ir.FSqrt || ir.FConvert <= op && op <= ir.UToF:
		return pick(in.random, floats...)
	case op == ir.PtrAdd || op == ir.IntToPtr || op == ir.Addr || op == ir.SlotAddr:
		return ir.Ptr
	case op == ir.PtrToInt:
		return ir.I64
	case op == ir.Select || op == ir.Bitcast:
		return pick(in.random, anyType...)
	}
	return pick(in.random, integers...)
}

func (in *instance) build(n *language.Node, t ir.Type) ir.Value {
	f := in.Func
	v := in.values[n.Name]
	switch {
	case v != 0:
	case n.IsConst():
		v = in.constant(n, t)
	case len(n.Ops) == 0:
		v = in.leaf(t, 2)
	default:
		v = in.instruction(n, language.OpOf(pick(in.random, n.Ops...)), t)
	}
	if n.Name != "" {
		in.values[n.Name] = v
	}
	in.failed = in.failed || f.Type(v) != t
	return v
}

func (in *instance) constant(n *language.Node, t ir.Type) ir.Value {
	if literal, err := strconv.ParseInt(n.Integer, 0, 64); err == nil {
		return in.Func.Int(t, literal)
	}
	c := edge(t, in.random)
	if len(in.recent) > 0 && t.IsInt() {
		other := pick(in.random, in.recent...)
		c = pick(in.random, c, c, c, other, other+1, other-1, int64(t.Bits())-other, int64(t.Bits()/2)-other)
	}
	if len(n.Args) > 0 {
		if earlier, ok := in.ints[n.Args[0].Name]; ok {
			c = earlier
		}
		in.ints[n.Args[0].Name] = c
	}
	in.recent = append(in.recent, c)
	return in.Func.Int(t, c)
}

// param returns a parameter of type t, sometimes one that is in use already.
func (in *instance) param(t ir.Type) ir.Value {
	sig := in.Func.Sig
	if i := slices.IndexFunc(sig.Params, func(p ir.Parameter) bool { return p.Type == t }); i >= 0 && in.random.IntN(3) == 0 {
		return in.Func.Param(i)
	}
	sig.Params = append(sig.Params, ir.Parameter{Type: t})
	return in.Func.Param(len(sig.Params) - 1)
}

// leaf returns a value for a variable: a parameter, or something that a rule's condition may look for.
func (in *instance) leaf(t ir.Type, depth int) ir.Value {
	random, free := in.random, &language.Node{}
	switch {
	case t == ir.Bool && random.IntN(4) == 0:
		return in.Compare(ir.FLt, in.param(ir.F32), in.param(ir.F32))
	case t == ir.Bool:
		return in.Compare(ir.Eq+ir.Op(random.IntN(10)), in.param(ir.I8), in.constant(free, ir.I8))
	case t.IsFloat() && random.IntN(8) == 0:
		return in.constant(free, t)
	case depth == 0 || random.IntN(2) == 0 || t == ir.Ptr || t == ir.F32 || t.IsVector():
		return in.param(t)
	case t == ir.F64:
		return in.Convert(ir.FConvert, t, in.param(ir.F32))
	case t > ir.I8 && random.IntN(2) == 0:
		return in.Convert(pick(random, ir.ZExt, ir.SExt), t, in.leaf(t-1-ir.Type(random.IntN(int(t-ir.I8))), depth-1))
	case random.IntN(6) == 0:
		return in.Unary(ir.Neg, 0, in.leaf(t, depth-1))
	}
	op := pick(random, ir.And, ir.And, ir.And, ir.Or, ir.Xor, ir.Add, ir.Mul, ir.Shl, ir.LShr, ir.AShr, ir.UDiv, ir.URem, ir.UMin, ir.SMax)
	return in.Binary(op, 0, in.leaf(t, depth-1), in.constant(free, t))
}

// operandTypes chooses the types of the operands of an instruction of type t.
func (in *instance) operandTypes(n *language.Node, op ir.Op, t ir.Type) []ir.Type {
	switch first := append(slices.Clone(n.Args), &language.Node{})[0]; {
	case op == ir.Select:
		return []ir.Type{ir.Bool, t, t}
	case op == ir.PtrAdd:
		return []ir.Type{ir.Ptr, ir.I64}
	case op == ir.Extract:
		return []ir.Type{ir.VectorOf(t, 2)}
	case op == ir.Splat:
		return []ir.Type{t.Elem()}
	case op == ir.Insert:
		return []ir.Type{t, t.Elem()}
	case op == ir.Vector:
		return []ir.Type{t.Elem(), t.Elem()}
	case op.IsConversion() || ir.Eq <= op && op <= ir.UMulOverflows || op == ir.IsConstant:
		if t = in.typeFor(first); in.values[first.Name] != 0 {
			t = in.Func.Type(in.values[first.Name])
		}
	}
	return []ir.Type{t, t}[:op.Arity()]
}

func (in *instance) instruction(n *language.Node, op ir.Op, t ir.Type) ir.Value {
	f := in.Func
	switch op {
	case ir.Poison:
		return f.Poison(t)
	case ir.Const, ir.WideConst:
		return in.constant(n, t)
	case ir.Alloca:
		return in.EmitAux(op, ir.Ptr, 0, 8, f.Int(ir.I64, 8))
	case ir.SlotAddr:
		return f.NewSlot(ir.Slot{Size: 8, Align: 8})
	case ir.Addr:
		sym := ir.NewSymbol("g", ir.Variable, ir.Internal)
		sym.Size, sym.Data = 8, &ir.Data{}
		return f.Addr(sym)
	}
	var args []ir.Value
	for i, operand := range in.operandTypes(n, op, t) {
		node := &language.Node{}
		if i < len(n.Args) {
			node = n.Args[i]
		}
		args = append(args, in.build(node, operand))
	}
	var flags ir.Flags
	for _, name := range n.Flags {
		flags |= flagsOf[name]
	}
	switch op {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl:
		flags |= pick(in.random, 0, 0, ir.NoSignedWrap, ir.NoUnsignedWrap, ir.NoSignedWrap|ir.NoUnsignedWrap)
	case ir.Neg, ir.Abs:
		flags |= pick(in.random, 0, ir.NoSignedWrap)
	case ir.LShr, ir.AShr, ir.SDiv, ir.UDiv:
		flags |= pick(in.random, 0, 0, ir.Exact)
	}
	return in.Emit(op, t, flags, args...)
}
