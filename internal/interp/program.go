// Running a whole program, and C's stricter rules.
//
// In the IR an overflow only yields poison, and fresh memory is arbitrary. A
// strict machine stops at the overflow itself, and keeps poison for what was
// never written, so that it stops where such a value decides something.

package interp

import (
	"errors"
	"slices"

	"lucc/ir"
)

// Main runs a module's main function, and returns the exit status.
func (m *Machine) Main(module *ir.Module, args []string) (status int, err error) {
	main := module.Lookup("main")
	if main == nil || main.Body == nil {
		return 0, errors.New("there is no function 'main'")
	}
	if slices.ContainsFunc(module.Symbols, func(sym *ir.Symbol) bool { return sym.Has(ir.Constructor | ir.Destructor) }) {
		return 0, errors.New("the interpreter runs no constructors or destructors")
	}
	// The arguments end with a null pointer, which also serves as the environment.
	argv := m.allocate(ir.Ptr.Size() * int64(len(args)+1))
	clear(argv.cells)
	next := argv.start()
	for _, arg := range args {
		m.store(ir.Ptr, next, m.newText(arg))
		next = next.plus(ir.Ptr.Size())
	}
	results, err := m.Call(main.Body, Int(int64(len(args))), argv.start(), next)
	if exit, ok := errors.AsType[*Exit](err); ok {
		return exit.Status, nil
	}
	if err != nil || len(results) == 0 {
		return 0, err
	}
	if results[0].Poison {
		return 0, &Undefined{Function: main.Name, Reason: m.poisonName() + " used as the exit status", Pos: main.Pos}
	}
	return int(results[0].Low), nil
}

func (m *Machine) poisonName() string {
	if m.Strict {
		return "an uninitialized value"
	}
	return "poison"
}

// checkStrictly stops at an operation that has made poison of operands that were not.
func (m *Machine) checkStrictly(op ir.Op, x, y Value) {
	switch op {
	case ir.Add, ir.Sub, ir.Mul:
		m.undefined("signed overflow: %d %c %d", x.Low, "+-*"[op-ir.Add], y.Low)
	case ir.Neg, ir.Abs:
		m.undefined("signed overflow: negation of %d", x.Low)
	case ir.Shl, ir.LShr, ir.AShr:
		m.undefined("shift of %d by %d is out of range", x.Low, y.Low)
	case ir.PtrAdd:
		m.undefined("a pointer moved by %d bytes leaves its object", y.Low)
	case ir.FToS, ir.FToU:
		m.undefined("a floating-point value is out of the integer's range")
	}
}
