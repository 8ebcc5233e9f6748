// From the tree to IR. Each variable is a stack slot; the optimizer makes SSA of them.

package main

import (
	"slices"

	"lucc/ir"
)

type lowerer struct {
	ir.Builder
	symbols        map[*function]*ir.Symbol
	printf, format *ir.Symbol
	slots          []ir.Value
}

// word describes an access to a variable.
var word = ir.Access{Flags: ir.Aligned(8)}

func lower(p *program) *ir.Module {
	m := ir.NewModule(p.name)
	define := func(name string, kind ir.SymbolKind) *ir.Symbol {
		sym := m.Declare(name, kind)
		sym.Linkage, sym.Attrs = ir.Internal, ir.Direct
		return sym
	}
	const format = "%ld\n\x00"
	l := &lowerer{symbols: map[*function]*ir.Symbol{}, printf: m.Declare("printf", ir.Function), format: define("format", ir.Variable)}
	l.format.Size, l.format.Data = int64(len(format)), &ir.Data{Runs: []ir.Run{{Bytes: []byte(format)}}}
	for _, f := range p.functions {
		l.symbols[f] = define("mini_"+f.name, ir.Function) // apart from the C library's names
	}
	for _, f := range p.functions {
		l.function(f)
	}

	l.begin(m.Declare("main", ir.Function), &ir.Signature{Results: []ir.Type{ir.I32}})
	l.expression(&expression{op: "call", callee: p.main})
	l.Ret(l.Func.Int(ir.I32, 0))
	return m
}

func signature(f *function) *ir.Signature {
	return &ir.Signature{Params: slices.Repeat([]ir.Parameter{{Type: ir.I64}}, f.params), Results: []ir.Type{ir.I64}}
}

func (l *lowerer) begin(sym *ir.Symbol, sig *ir.Signature) {
	sym.Body = ir.NewFunc(sym, sig)
	l.Builder = sym.Body.AtEnd(ir.Entry)
}

func (l *lowerer) constant(x int64) ir.Value { return l.Func.Int(ir.I64, x) }

func (l *lowerer) function(f *function) {
	l.begin(l.symbols[f], signature(f))
	l.slots = nil
	for i := range f.variables {
		l.slots = append(l.slots, l.Func.NewSlot(ir.Slot{Size: 8, Align: 8}))
		if i < f.params {
			l.Store(l.slots[i], l.Func.Param(i), word)
		}
	}
	l.block(f.body)
	l.Ret(l.constant(0))
}

func (l *lowerer) block(body []*statement) {
	for _, s := range body {
		l.statement(s)
	}
}

func (l *lowerer) statement(s *statement) {
	f := l.Func
	switch s.kind {
	case "=":
		l.Store(l.slots[s.variable], l.expression(s.value), word)
	case "print":
		sig := &ir.Signature{Params: []ir.Parameter{{Type: ir.Ptr}, {Type: ir.I64}}, Results: []ir.Type{ir.I32}, Variadic: true, Named: 1}
		l.Call(sig, 0, f.Addr(l.printf), f.Addr(l.format), l.expression(s.value))
	case "return":
		l.Ret(l.expression(s.value))
		l.MoveTo(f.NewBlock()) // for what follows, which nothing reaches
	case "if":
		then, otherwise, done := f.NewBlock(), f.NewBlock(), f.NewBlock()
		l.test(s.value, then, otherwise)
		l.fill(then, s.body, done)
		l.fill(otherwise, s.otherwise, done)
		l.MoveTo(done)
	case "while":
		top, body, done := f.NewBlock(), f.NewBlock(), f.NewBlock()
		l.Jump(top)
		l.MoveTo(top)
		l.test(s.value, body, done)
		l.fill(body, s.body, top)
		l.MoveTo(done)
	}
}

func (l *lowerer) test(condition *expression, ifTrue, ifFalse ir.Block) {
	l.Branch(l.Compare(ir.Ne, l.expression(condition), l.constant(0)), ifTrue, ifFalse)
}

// fill lowers statements into a block, and then jumps to another.
func (l *lowerer) fill(block ir.Block, body []*statement, next ir.Block) {
	l.MoveTo(block)
	l.block(body)
	l.Jump(next)
}

var operations = map[string]ir.Op{"+": ir.Add, "-": ir.Sub, "*": ir.Mul, "==": ir.Eq, "!=": ir.Ne, "<": ir.SLt, ">": ir.SGt}

func (l *lowerer) expression(e *expression) ir.Value {
	var operands []ir.Value
	for _, operand := range e.operands {
		operands = append(operands, l.expression(operand))
	}
	switch e.op {
	case "number":
		return l.constant(e.number)
	case "variable":
		return l.Load(ir.I64, l.slots[e.variable], word)
	case "call":
		return l.Call(signature(e.callee), 0, l.Func.Addr(l.symbols[e.callee]), operands...)
	}
	x, y := operands[0], operands[1]
	switch op := operations[e.op]; {
	case e.op == "/":
		return l.divide(x, y)
	case e.op == "%":
		return l.Binary(ir.Sub, 0, x, l.Binary(ir.Mul, 0, y, l.divide(x, y)))
	case op.IsCompare():
		return l.Convert(ir.ZExt, ir.I64, l.Compare(op, x, y))
	default:
		return l.Binary(op, 0, x, y) // no flags, so it wraps
	}
}

// divide keeps from SDiv the divisors for which it may be undefined: 0 and -1. For both, x*y is the answer.
func (l *lowerer) divide(x, y ir.Value) ir.Value {
	isSpecial := l.Compare(ir.ULe, l.Binary(ir.Add, 0, y, l.constant(1)), l.constant(1))
	quotient := l.Binary(ir.SDiv, 0, x, l.Select(isSpecial, l.constant(1), y))
	return l.Select(isSpecial, l.Binary(ir.Mul, 0, x, y), quotient)
}
