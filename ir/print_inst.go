package ir

import (
	"fmt"
	"slices"
	"strings"
)

func (p *printer) inst(v Value) {
	f := p.f
	p.printf("\t")
	if f.Type(v) != Void {
		p.printf("v%d = ", p.values[v])
	}
	p.printf("%s", strings.Join(p.mnemonic(v), "."))
	switch op := f.Op(v); op {
	case Call:
		p.call(v)
	case Phi:
		p.phi(v)
	default:
		if op == Asm || op == AsmGoto {
			p.assembly(f.Assembly(v))
		} else if _, implied := impliedResult(op, f.argTypes(v, nil)); !implied {
			p.words(f.Type(v).String())
		}
		p.words(strings.Join(append(p.operands(v), p.successors(v)...), ", "))
		p.settings(v)
	}
	if pos := f.Loc(v).Pos; p.files != nil && pos != 0 {
		p.printf(" // %s", p.files.Location(pos))
	}
	p.printf("\n")
}

// mnemonic returns the operation's name and its flags.
func (p *printer) mnemonic(v Value) []string {
	op, flags := p.f.Op(v), p.f.Flags(v)
	words := append([]string{op.String()}, op.flagNames().of(uint32(flags))...)
	if op.isAccess() && flags.Ordering() != NotAtomic {
		words = append(words, orderingNames[flags.Ordering()])
	}
	return words
}

func (p *printer) operands(v Value) []string {
	f, op := p.f, p.f.Op(v)
	// The parser learns types from left to right, and only from names or stated types.
	known := f.argTypes(v, nil)
	for i := range known {
		if arg := f.Op(f.Arg(v, i)); Const <= arg && arg <= Poison {
			known[i] = Void
		}
	}
	var items []string
	for i := range known {
		arg := f.Arg(v, i)
		implied := impliedOperand(op, f.Type(v), known, i)
		if op == Ret && i < len(f.Sig.Results) {
			implied = f.Sig.Results[i]
		}
		items = append(items, p.operand(arg, implied))
		known[i] = f.Type(arg)
	}
	if op == Load || op == Store {
		items[0] += offsetText(int64(f.Offset(v)))
	}
	return items
}

func (p *printer) successors(v Value) []string {
	f := p.f
	if !f.Op(v).IsTerminator() {
		return nil
	}
	succs := f.Succs(f.Block(v))
	cases := make([][]string, len(succs))
	if f.Op(v) == Switch {
		for _, c := range f.Cases(v) {
			text := fmt.Sprint(c.Low)
			if c.High != c.Low {
				text += fmt.Sprint(" to ", c.High)
			}
			cases[c.Succ] = append(cases[c.Succ], text)
		}
	}
	var items []string
	for i, succ := range succs {
		item := fmt.Sprintf("b%d", p.blocks[succ.Block])
		if len(cases[i]) > 0 {
			item += " [" + strings.Join(cases[i], ", ") + "]"
		}
		if succ.Weight != 0 && len(succs) > 1 {
			item += fmt.Sprintf(" (%d)", succ.Weight)
		}
		items = append(items, item)
	}
	return items
}

// settings prints what follows the operands.
func (p *printer) settings(v Value) {
	f, op := p.f, p.f.Op(v)
	if opTable[op].traits&hasAux != 0 {
		p.setting("aux", "%d", f.Aux(v))
	}
	if align := f.Flags(v).Align(); op.isAccess() && align != naturalAlign(op, f.accessedType(v)) {
		p.setting("align", "%d", align)
	}
	switch op {
	case Load, Store:
		p.setting("class", "%d", f.Tag(v).Class())
		p.setting("field", "%d", f.Tag(v).Field())
	case Shuffle:
		p.printf(" lanes=%v", f.Lanes(v))
	case VaArg:
		passing := f.Passing(v)
		p.printf(" size=%d align=%d", passing.Size, passing.Align)
		for _, piece := range passing.Pieces {
			p.printf(" piece=%s+%d", piece.Type, piece.Offset)
		}
	}
}

func (p *printer) call(v Value) {
	sig := p.f.Signature(v)
	p.words(resultsText(sig.Results), p.operand(p.f.Arg(v, 0), Ptr))
	p.parameters(sig, func(i int) string { return p.operand(p.f.Arg(v, 1+i), Void) })
}

// phi prints the operands in the order of the blocks that they come from.
func (p *printer) phi(v Value) {
	f := p.f
	preds := f.Preds(f.Block(v))
	indexes := make([]int, min(len(preds), f.NumArgs(v)))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(i, j int) int {
		if preds[i].Block == preds[j].Block {
			return int(preds[i].Index - preds[j].Index)
		}
		return p.blocks[preds[i].Block] - p.blocks[preds[j].Block]
	})
	var items []string
	for _, i := range indexes {
		items = append(items, fmt.Sprintf("b%d: %s", p.blocks[preds[i].Block], p.operand(f.Arg(v, i), f.Type(v))))
	}
	p.words(f.Type(v).String(), strings.Join(items, ", "))
}

func (p *printer) assembly(text *Assembly) {
	p.printf(" {%q", text.Text)
	p.setting("basic", "%t", text.Basic)
	p.setting("volatile", "%t", text.Volatile)
	for _, operand := range text.Operands {
		p.printf(" operand=(%q %s", operand.Constraint, operand.Type)
		p.setting("name", "%q", operand.Name)
		p.setting("register", "%q", operand.Register)
		p.setting("output", "%t", operand.Output)
		p.setting("memory", "%t", operand.InMemory)
		p.printf(")")
	}
	for _, clobber := range text.Clobbers {
		p.printf(" clobber=%q", clobber)
	}
	for _, label := range text.Labels {
		p.printf(" label=%q", label)
	}
	p.printf("}")
}
