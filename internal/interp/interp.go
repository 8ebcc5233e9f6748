// Package interp runs IR directly. It is the definition of what the IR means,
// and the judge in tests of the optimizer, so it favours plainness over speed.
//
// Poison is tracked through values and memory. Undefined behaviour stops the
// run with an [*Undefined] error; what the interpreter cannot model, such as
// inline assembly, stops it with [errors.ErrUnsupported].
package interp

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"lucc/internal/fold"
	"lucc/ir"
)

// A Value is a scalar, or the lanes of a vector or tuple.
type Value struct {
	fold.Bits
	Poison bool
	Lanes  []Value
	object *object // that a pointer came from; nil if it came from an integer
}

// Int returns the scalar of up to 64 bits whose sign-extended bits are x.
func Int(x int64) Value { return Value{Low: x} }

// Undefined reports undefined behaviour.
type Undefined struct {
	Function string
	Reason   string
	Pos      ir.Pos
	Calls    []ir.Pos // the innermost of the calls that led there
}

func (u *Undefined) Error() string { return "undefined behaviour in " + u.Function + ": " + u.Reason }

// An Exit reports that the program ended itself, as by exit or a trap.
type Exit struct{ Status int }

func (e *Exit) Error() string { return fmt.Sprint("exit status ", e.Status) }

// ErrTooLong reports that a run exceeded its steps, or its depth of calls.
var ErrTooLong = errors.New("the program ran too long")

const maxCallDepth = 10000

// A Machine holds the memory of one program.
type Machine struct {
	Output bytes.Buffer // what the program printed
	Steps  int          // how many more instructions may run

	// Stream and Errors take standard output and error instead of Output, unless they are nil.
	Stream, Errors io.Writer
	Input          io.Reader
	// Strict applies the rules of C to IR that has not been optimized.
	Strict bool

	objects []*object // in address order
	symbols map[*ir.Symbol]*object
	frame   *frame
	depth   int
}

// New returns a machine that may run that many instructions.
func New(steps int) *Machine { return &Machine{Steps: steps, symbols: map[*ir.Symbol]*object{}} }

// A stop unwinds the interpreter.
type stop struct{ err error }

// Call runs a function and returns its results.
func (m *Machine) Call(f *ir.Func, args ...Value) (results []Value, err error) {
	defer func() {
		if r := recover(); r != nil {
			stopped, ok := r.(stop)
			if !ok {
				panic(r)
			}
			m.frame, m.depth, err = nil, 0, stopped.err
		}
	}()
	return m.run(f, f.Sig, args), nil
}

func (m *Machine) undefined(format string, args ...any) {
	const mostCalls = 8
	fr := m.frame
	fault := &Undefined{Function: fr.f.Sym.Name, Reason: fmt.Sprintf(format, args...), Pos: fr.f.Loc(fr.at).Pos}
	for fr = fr.caller; fr != nil && len(fault.Calls) < mostCalls; fr = fr.caller {
		fault.Calls = append(fault.Calls, fr.f.Loc(fr.at).Pos)
	}
	panic(stop{fault})
}

func unsupported(what any) { panic(stop{fmt.Errorf("%v: %w", what, errors.ErrUnsupported)}) }

// defined returns the bits of a value that must not be poison.
func (m *Machine) defined(v Value, use string) int64 {
	if v.Poison {
		m.undefined("%s used as %s", m.poisonName(), use)
	}
	return v.Low
}

type frame struct {
	f      *ir.Func
	caller *frame
	at     ir.Value      // the instruction that is running
	sig    *ir.Signature // of the call
	args   []Value
	values []Value
	slots  []*object
	stack  []*object // from Alloca
}

func (m *Machine) run(f *ir.Func, sig *ir.Signature, args []Value) []Value {
	caller := m.frame
	fr := &frame{f: f, caller: caller, sig: sig, args: args, values: make([]Value, f.NumValues()), slots: make([]*object, len(f.Slots))}
	m.frame = fr
	if m.depth++; m.depth > maxCallDepth {
		panic(stop{ErrTooLong})
	}
	for b := ir.Entry; ; {
		for v := f.FirstNonPhi(b); v != 0; v = f.Next(v) {
			if m.Steps--; m.Steps < 0 {
				panic(stop{ErrTooLong})
			}
			if fr.at = v; !f.Op(v).IsTerminator() {
				fr.values[v] = m.execute(v)
			}
		}
		if last := f.Last(b); f.Op(last) == ir.Ret {
			results := m.operands(last)
			release(fr.slots)
			release(fr.stack)
			m.frame = caller
			m.depth--
			return results
		}
		b = m.follow(f.Succs(b), m.successor(b))
	}
}

// follow takes a successor edge. The phis at its end all read before any writes.
func (m *Machine) follow(succs []ir.Edge, i int) ir.Block {
	f, edge := m.frame.f, succs[i]
	var incoming []Value
	for phi := range f.Phis(edge.Block) {
		incoming = append(incoming, m.operand(phi, int(edge.Index)))
	}
	for phi := range f.Phis(edge.Block) {
		m.frame.values[phi], incoming = incoming[0], incoming[1:]
	}
	return edge.Block
}

func (m *Machine) successor(b ir.Block) int {
	f := m.frame.f
	switch last := f.Last(b); f.Op(last) {
	case ir.Branch:
		return int(1 + m.defined(m.operand(last, 0), "a condition"))
	case ir.Switch:
		x := m.defined(m.operand(last, 0), "a condition")
		for _, c := range f.Cases(last) {
			if c.Low <= x && x <= c.High {
				return c.Succ
			}
		}
	case ir.IndirectJump:
		target := m.symbolAt(m.operand(last, 0))
		for _, label := range f.Labels {
			for i, succ := range f.Succs(b) {
				if label.Symbol == target && label.Block == succ.Block {
					return i
				}
			}
		}
		m.undefined("jump to %s, which is not a successor", target.Name)
	case ir.Unreachable:
		m.undefined("reached unreachable code")
	case ir.AsmGoto:
		unsupported(ir.AsmGoto)
	}
	return 0
}

func (m *Machine) operands(v ir.Value) []Value {
	values := make([]Value, m.frame.f.NumArgs(v))
	for i := range values {
		values[i] = m.operand(v, i)
	}
	return values
}

func (m *Machine) operand(user ir.Value, i int) Value {
	fr, f := m.frame, m.frame.f
	v := f.Arg(user, i)
	switch t := f.Type(v); f.Op(v) {
	case ir.Const, ir.WideConst:
		bits, _ := fold.Of(f, v)
		if t.IsVector() {
			return decode(t, encode(ir.I128, Value{Bits: bits}))
		}
		return Value{Bits: bits}
	case ir.Poison:
		return perLane(t, func(int) Value { return Value{Poison: true} })
	case ir.Param:
		if int(f.Aux(v)) >= len(fr.args) {
			m.undefined("too few arguments")
		}
		return fr.args[f.Aux(v)]
	case ir.Addr:
		return m.addressOf(f.Symbol(v))
	case ir.SlotAddr:
		slot := &fr.slots[f.Aux(v)]
		if *slot == nil {
			*slot = m.allocate(f.Slots[f.Aux(v)].Size)
		}
		return (*slot).start()
	}
	return fr.values[v]
}
