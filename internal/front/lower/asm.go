// Inline assembly.
//
// An operand goes in a register whenever its constraint and type allow, which
// leaves the variable behind it free to be promoted.

package lower

import (
	"slices"
	"strconv"
	"strings"

	"lucc/internal/front/ast"
	"lucc/internal/machine"
	"lucc/ir"
)

// An asmBuilder gathers the operands of one asm statement.
type asmBuilder struct {
	*lowerer
	source  *ast.Asm
	text    *ir.Assembly
	args    []ir.Value
	outputs []place
	flags   ir.Flags
	failed  bool
}

func (l *lowerer) asm(s *ast.StmtNode) {
	source := l.u.Asm(s)
	a := asmBuilder{lowerer: l, source: source, flags: ir.NoReads | ir.NoWrites}
	a.text = &ir.Assembly{Text: source.Template, Pos: s.Pos, Basic: source.Basic, Volatile: source.Volatile, Clobbers: source.Clobbers}
	if source.Basic || slices.Contains(source.Clobbers, "memory") {
		a.flags = 0
	}
	for _, output := range source.Outputs {
		a.output(output)
	}
	for _, input := range source.Inputs {
		a.input(input)
	}
	for i, output := range source.Outputs {
		if strings.Contains(output.Constraint, "+") {
			a.inputHalf(i)
		}
	}
	l.b.Loc.Pos = s.Pos
	switch {
	case a.failed || !l.live():
	case len(source.Labels) == 0:
		a.storeOutputs(l.b.Asm(a.text, a.flags, a.args))
	default:
		a.emitGoto()
	}
}

func (a *asmBuilder) errorf(operand ast.AsmOperand, format string) {
	a.diags.Errorf(operand.Pos, format, operand.Constraint)
	a.failed = true
}

// describe starts the description of an operand of type t, and returns the forms it may take.
func (a *asmBuilder) describe(operand ast.AsmOperand, t ast.Type) (ir.AsmOperand, machine.Constraint) {
	constraint := strings.NewReplacer("=", "", "+", "").Replace(operand.Constraint)
	for i, output := range a.source.Outputs {
		if output.Name != "" {
			constraint = strings.ReplaceAll(constraint, "["+output.Name+"]", strconv.Itoa(i))
		}
	}
	described := ir.AsmOperand{Name: operand.Name, Constraint: constraint, Register: a.registerOf(operand.X), Type: a.typeOf(t)}
	forms := a.options.Target.Constraint(constraint)
	if forms == 0 {
		a.errorf(operand, "invalid constraint '%s' in 'asm'")
	}
	if a.inMemory(t) {
		if described.Type = ir.IntOfSize(a.u.Size(t)); described.Type == ir.Void {
			forms &= machine.AllowsMemory
		}
	}
	described.InMemory = forms == machine.AllowsMemory
	if forms == 0 && !a.failed {
		a.errorf(operand, "an operand of this size cannot meet the constraint '%s'")
	}
	return described, forms
}

// registerOf returns the register that a register variable asks for.
func (a *asmBuilder) registerOf(e ast.Expr) string {
	n := a.u.Expr(e)
	if n.Op == ast.Load {
		n = a.u.Expr(n.X)
	}
	if n.Op == ast.DeclRef && a.u.Decl(n.Decl()).Is(ast.Register) {
		return a.u.Attrs(n.Decl()).AsmName
	}
	return ""
}

func (a *asmBuilder) output(operand ast.AsmOperand) {
	p := a.place(operand.X)
	described, forms := a.describe(operand, p.typ)
	described.Output, described.InMemory = true, forms&machine.AllowsRegister == 0
	switch {
	case forms == machine.AllowsImmediate:
		a.errorf(operand, "an output cannot have the constraint '%s'")
	case described.InMemory:
		a.passAddress(operand, p)
		a.flags = 0
	}
	a.text.Operands, a.outputs = append(a.text.Operands, described), append(a.outputs, p)
}

func (a *asmBuilder) input(operand ast.AsmOperand) {
	n := a.u.Expr(operand.X)
	described, forms := a.describe(operand, n.Type)
	isLvalue := n.Op == ast.Load || n.Op == ast.Decay
	if forms == machine.AllowsMemory|machine.AllowsImmediate {
		described.InMemory = n.Op == ast.Load
	}
	switch {
	case a.failed:
	case described.InMemory && isLvalue:
		a.passAddress(operand, a.place(n.X))
	case described.InMemory:
		a.passAddress(operand, a.inPlace(a.operand(operand.X)))
	case a.inMemory(n.Type):
		a.args = append(a.args, a.read(a.operand(operand.X).at.raw(), described.Type))
	default:
		a.args = append(a.args, a.value(operand.X))
	}
	a.text.Operands = append(a.text.Operands, described)
}

func (a *asmBuilder) passAddress(operand ast.AsmOperand, p place) {
	if p.isBitField {
		a.errorf(operand, "a bit-field cannot meet the constraint '%s'")
	}
	a.args = append(a.args, a.address(p))
	a.flags &^= ir.NoReads
}

// inputHalf adds the input that a "+" output implies.
func (a *asmBuilder) inputHalf(i int) {
	output, p := a.text.Operands[i], a.outputs[i]
	switch {
	case a.failed:
	case output.InMemory:
		a.args = append(a.args, a.address(p))
	case a.inMemory(p.typ):
		a.args = append(a.args, a.read(p.raw(), output.Type))
	default:
		a.args = append(a.args, a.load(p))
	}
	a.text.Operands = append(a.text.Operands, ir.AsmOperand{Constraint: strconv.Itoa(i), Type: output.Type, InMemory: output.InMemory})
}

func (a *asmBuilder) storeOutputs(asm ir.Value) {
	values := []ir.Value{asm}
	if a.f.Type(asm) == ir.Tuple {
		values = nil
		for i, t := range a.text.Results() {
			values = append(values, a.b.Proj(t, asm, i))
		}
	}
	for i, p := range a.outputs {
		switch {
		case a.text.Operands[i].InMemory:
			continue
		case a.inMemory(p.typ):
			a.write(p.raw(), values[0])
		default:
			a.store(p, values[0])
		}
		values = values[1:]
	}
}

// emitGoto gives each way out a pinned block of its own, which stores the outputs.
func (a *asmBuilder) emitGoto() {
	exits := []ir.Block{a.f.NewBlock()}
	for _, label := range a.source.Labels {
		a.text.Labels = append(a.text.Labels, label.Name)
		exits = append(exits, a.f.NewBlock())
	}
	asm := a.b.Asm(a.text, a.flags, a.args, exits...)
	for i, label := range a.source.Labels {
		a.b.Block = exits[i+1]
		a.storeOutputs(asm)
		a.cleanUpForGoto(label.Label)
		a.b.Jump(a.blockOf(target(label.Label)))
	}
	a.b.Block = exits[0]
	a.storeOutputs(asm)
	a.open(a.newTarget())
}
