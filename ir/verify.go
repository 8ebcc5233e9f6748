// The verifier: the invariants that every pass may assume and must keep.
//
// Unreachable blocks must be well formed, but dominance is not asked of them.

package ir

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Verify checks every function and variable of the module.
func (m *Module) Verify() error {
	for _, sym := range m.Symbols {
		if sym.Body != nil {
			if err := Verify(sym.Body); err != nil {
				return err
			}
		}
		if sym.Data != nil && !sym.Data.fits(sym.Size) {
			return fmt.Errorf("invalid IR in %s: its data is out of order or beyond its size", sym.Name)
		}
	}
	return nil
}

func (d *Data) fits(size int64) bool {
	runsEnd, relocsEnd := int64(0), int64(0)
	for _, run := range d.Runs {
		if run.Offset < runsEnd {
			return false
		}
		runsEnd = run.Offset + int64(len(run.Bytes))
	}
	for _, reloc := range d.Relocs {
		if reloc.Offset < relocsEnd {
			return false
		}
		relocsEnd = reloc.Offset + reloc.Size
	}
	return max(runsEnd, relocsEnd) <= size
}

// Verify returns the first fault of a function, or nil.
func Verify(f *Func) error {
	check := verifier{Func: f, rank: make([]int32, f.NumValues())}
	if err := check.function(); err != nil {
		return fmt.Errorf("invalid IR in %s: %w", f.Sym.Name, err)
	}
	return nil
}

type verifier struct {
	*Func
	dom   Dominators
	rank  []int32 // of each instruction within its block
	types []Type
}

func (f *verifier) function() error {
	if len(f.Preds(Entry)) > 0 {
		return errors.New("the entry block has a predecessor")
	}
	for b := range f.Blocks() {
		if err := cmp.Or(f.blockShape(b), f.blockEdges(b)); err != nil {
			return fmt.Errorf("block %d %w", b, err)
		}
	}
	f.dom.Compute(f.Func)
	for _, b := range f.dom.Blocks {
		for v := range f.Insts(b) {
			if err := f.operandsExist(v); err != nil {
				return fmt.Errorf("%s (value %d in block %d) %w", f.Op(v), v, b, err)
			}
			if problem := f.typeProblem(v); problem != "" {
				return fmt.Errorf("%s: %s", f.describe(v), problem)
			}
		}
	}
	return nil
}

func (f *verifier) describe(v Value) string {
	var names []string
	for _, t := range f.argTypes(v, nil) {
		names = append(names, t.String())
	}
	return fmt.Sprintf("%s(%s) %s (value %d in block %d)", f.Op(v), strings.Join(names, ", "), f.Type(v), v, f.Block(v))
}

func (f *verifier) blockShape(b Block) error {
	if !f.Op(f.Last(b)).IsTerminator() {
		return errors.New("has no terminator")
	}
	previous := Value(0)
	for v := f.First(b); v != 0; previous, v = v, f.Next(v) {
		switch op := f.Op(v); {
		case f.Block(v) != b || f.Prev(v) != previous || op <= SlotAddr:
			return errors.New("has a broken list of instructions")
		case op.IsTerminator() && v != f.Last(b):
			return errors.New("has a terminator before its end")
		case op == Phi && previous != 0 && f.Op(previous) != Phi:
			return errors.New("has a phi after another instruction")
		case op == Phi && f.NumArgs(v) != len(f.Preds(b)):
			return fmt.Errorf("has %d predecessors, but a phi with %d operands", len(f.Preds(b)), f.NumArgs(v))
		}
		f.rank[v] = f.rank[previous] + 1
	}
	return nil
}

func (f *verifier) blockEdges(b Block) error {
	last := f.Last(b)
	pins := f.Op(last) == IndirectJump || f.Op(last) == AsmGoto
	for i, succ := range f.Succs(b) {
		preds := f.Preds(succ.Block)
		if f.IsRemoved(succ.Block) || int(succ.Index) >= len(preds) || preds[succ.Index].Block != b || int(preds[succ.Index].Index) != i {
			return errors.New("has a successor that does not point back")
		}
		if pins && (!f.IsPinned(succ.Block) || len(preds) != 1 || f.Op(f.First(succ.Block)) == Phi) {
			return errors.New("has an edge that cannot be split, to a block that is not pinned, is shared or has a phi")
		}
	}
	for i, pred := range f.Preds(b) {
		succs := f.Succs(pred.Block)
		if int(pred.Index) >= len(succs) || succs[pred.Index].Block != b || int(succs[pred.Index].Index) != i {
			return errors.New("has a predecessor that does not point back")
		}
	}
	if !f.succsFit(last, len(f.Succs(b))) {
		return fmt.Errorf("has %d successors, which does not suit its %s", len(f.Succs(b)), f.Op(last))
	}
	return nil
}

func (f *verifier) succsFit(terminator Value, count int) bool {
	switch f.Op(terminator) {
	case Jump:
		return count == 1
	case Branch:
		return count == 2
	case AsmGoto:
		return count == 1+len(f.Assembly(terminator).Labels)
	case Switch:
		cases := f.Cases(terminator)
		for i, c := range cases {
			if c.Succ >= count || c.Low > c.High || i > 0 && c.Low <= cases[i-1].High {
				return false
			}
		}
		return count > 0
	}
	return count == 0 || f.Op(terminator) == IndirectJump
}

// operandsExist checks that each operand is defined on every path to its use.
func (f *verifier) operandsExist(v Value) error {
	for i := range f.NumArgs(v) {
		arg, at := f.Arg(v, i), f.Block(v)
		if f.Op(v) == Phi {
			if at = f.Preds(at)[i].Block; !f.dom.Reachable(at) {
				continue
			}
		}
		switch home := f.Block(arg); {
		case f.Type(arg) == Void || f.Op(arg) == Invalid:
			return fmt.Errorf("has operand %d, which is missing or removed", i)
		case home == at && f.Op(v) != Phi && f.rank[arg] >= f.rank[v], !f.dom.Dominates(home, at):
			return fmt.Errorf("is not dominated by operand %d (%s, value %d in block %d)", i, f.Op(arg), arg, home)
		}
	}
	return nil
}

func (f *verifier) typeProblem(v Value) string {
	op, t := f.Op(v), f.Type(v)
	f.types = f.argTypes(v, f.types[:0])
	args := f.types
	if implied, ok := impliedResult(op, args); ok && implied != t {
		return "the result should be " + implied.String()
	}
	for i, arg := range args {
		if implied := impliedOperand(op, t, args, i); implied != Void && implied != arg {
			return fmt.Sprintf("operand %d should be %s", i, implied)
		}
		if (arg == Tuple) != (op == Proj) {
			return "only Proj takes a tuple, and nothing else"
		}
	}
	if !f.kindsFit(v, args) {
		return "the operation does not apply to these types"
	}
	return ""
}

// kindsFit checks what the implied types leave open.
func (f *verifier) kindsFit(v Value, args []Type) bool {
	op, t := f.Op(v), f.Type(v)
	switch {
	case op == And || op == Or || op == Xor || op == Not:
		return t.Elem().IsInt()
	case Add <= op && op <= ByteSwap, SAddOverflows <= op && op <= UMulOverflows:
		return args[0].Elem().IsInt() && args[0] != Bool
	case op.IsIntCompare():
		return args[0].Elem().IsInt() || args[0] == Ptr
	case FEq <= op && op <= FSqrt:
		return args[0].Elem().IsFloat()
	case op.IsConversion():
		return converts(op, args[0], t)
	}
	switch op {
	case Load, Store:
		return f.AccessType(v) > Bool && f.AccessType(v) != Tuple
	case LifeStart, LifeEnd:
		return f.Op(f.Arg(v, 0)) == SlotAddr
	case Switch:
		return args[0].IsInt() && args[0] != I128
	case Vector:
		return len(args) == t.Lanes()
	case Shuffle:
		return len(f.Lanes(v)) == t.Lanes() && t.Elem() == args[0].Elem()
	case Proj:
		results := f.Results(f.Arg(v, 0))
		return int(f.Aux(v)) < len(results) && results[f.Aux(v)] == t
	case Asm, AsmGoto:
		return len(args) == f.Assembly(v).numArgs()
	case Ret:
		return slices.Equal(args, f.Sig.Results)
	case Call:
		sig := f.Signature(v)
		return len(args) > 0 && args[0] == Ptr && t == sig.ResultType() &&
			slices.EqualFunc(args[1:], sig.Params, func(t Type, param Parameter) bool { return t == param.Type })
	}
	return true
}

func converts(op Op, from, to Type) bool {
	if op == Bitcast {
		return from.Size() == to.Size() && from > Bool && to > Bool && from != Ptr && to != Ptr
	}
	if from.Lanes() != to.Lanes() {
		return false
	}
	from, to = from.Elem(), to.Elem()
	switch op {
	case Trunc:
		return from.IsInt() && to.IsInt() && to < from && to != Bool
	case ZExt, SExt:
		return from.IsInt() && to.IsInt() && to > from
	case FConvert:
		return from.IsFloat() && to.IsFloat() && from != to
	case SToF, UToF:
		return from.IsInt() && from != Bool && to.IsFloat()
	case FToS, FToU:
		return from.IsFloat() && to.IsInt() && to != Bool
	}
	return true
}
