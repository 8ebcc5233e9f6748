// Parsing a function's body. Only a phi may use a value before its definition.

package ir

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"text/scanner"
)

type bodyParser struct {
	*parser
	f      *Func
	build  Builder
	values map[string]Value
	blocks map[string]Block
	phis   []pendingPhi
}

type pendingPhi struct {
	phi      Value
	from     []Block
	operands []operandText
}

// An operandText is an operand whose value may have to wait for a type or a definition.
type operandText struct {
	value     Value // if it is known
	name      string
	literal   string // a number, "poison" or "wide"
	low, high uint64
}

func (p *parser) function(sym *Symbol) {
	sig := &Signature{}
	var names []string
	p.parameters(sig, func() Type {
		names = append(names, p.word())
		return p.typeName()
	})
	sig.Results = p.results()
	f := NewFunc(sym, sig)
	sym.Body = f
	p.properties(sym, f)
	p.expect("{")
	p.endLine()

	body := bodyParser{parser: p, f: f, build: f.AtEnd(Entry), values: map[string]Value{}, blocks: map[string]Block{}}
	for i, name := range names {
		body.values[name] = f.Param(i)
	}
	for ; p.text != "}"; p.endLine() {
		body.line()
	}
	body.finish()
	p.advance()
}

func (p *bodyParser) line() {
	word := p.word()
	switch {
	case p.accept(":"):
		p.blockHeader(word)
	case p.accept("="):
		if p.values[word] != 0 {
			p.fail("%s is defined twice", word)
		}
		p.values[word] = p.instruction(p.word())
	default:
		p.instruction(word)
	}
}

func (p *bodyParser) blockHeader(name string) {
	if len(p.blocks) == 0 && p.f.First(Entry) == 0 {
		p.blocks[name] = Entry
	}
	p.build.MoveTo(p.block(name))
	if p.f.First(p.build.Block) != 0 {
		p.fail("block %s is defined twice", name)
	}
	for p.kind == '@' {
		sym := p.symbol()
		if sym.Index < 0 {
			sym.Kind, sym.Linkage, sym.Attrs = Label, Private, Direct
		}
		p.f.Labels = append(p.f.Labels, BlockLabel{Symbol: sym, Block: p.build.Block})
		p.f.Pin(p.build.Block)
	}
}

// block returns the block with that name. The entry is called "entry" unless it has a header.
func (p *bodyParser) block(name string) Block {
	if p.blocks[name] == 0 {
		p.blocks[name] = Entry
		if name != "entry" {
			p.blocks[name] = p.f.NewBlock()
		}
	}
	return p.blocks[name]
}

// finish gives the phis their operands, in the order of their blocks' predecessors.
func (p *bodyParser) finish() {
	for _, pending := range p.phis {
		for _, pred := range p.f.Preds(p.f.Block(pending.phi)) {
			i := slices.Index(pending.from, pred.Block)
			if i < 0 {
				p.fail("a phi of %s lacks an operand for a predecessor", p.f.Sym.Name)
			}
			pending.from[i] = 0
			p.f.AddArg(pending.phi, p.value(pending.operands[i], p.f.Type(pending.phi)))
		}
	}
}

func (p *bodyParser) instruction(mnemonic string) Value {
	op, flags := p.mnemonic(mnemonic)
	switch {
	case mnemonic == "slot":
		return p.slot()
	case op == Invalid || op.IsFloating():
		p.fail("unknown operation %q", mnemonic)
	case op == Phi:
		return p.phi()
	case op == Call:
		return p.call(flags)
	}
	var text *Assembly
	t, stated := typeNamed(p.text)
	if op == Asm || op == AsmGoto {
		text = p.assembly()
		t = resultType(text.Results())
	} else if stated {
		p.advance()
	}
	args, offset := p.operands(op, t, text)
	v := p.build.Emit(op, t, flags, args...)
	if implied, ok := impliedResult(op, p.f.argTypes(v, nil)); ok && !stated {
		p.f.SetType(v, implied)
	} else if !stated && text == nil {
		p.fail("%s needs the type of its result", op)
	}
	p.f.SetAux(v, uint32(offset))
	if text != nil {
		p.f.SetAux(v, p.f.addDetail(text))
	}
	if op.IsTerminator() && op != Ret {
		p.successors(v)
	}
	p.instSettings(v)
	return v
}

func (p *bodyParser) mnemonic(mnemonic string) (Op, Flags) {
	words := strings.Split(mnemonic, ".")
	op, flags := OpNamed(words[0]), Flags(0)
	for _, word := range words[1:] {
		if bit := slices.Index(op.flagNames(), word); bit >= 0 && word != "" {
			flags |= 1 << bit
		} else if order := slices.Index(orderingNames, word); order > 0 && op.isAccess() {
			flags |= Ordered(Ordering(order))
		} else {
			p.fail("%s has no flag %q", words[0], word)
		}
	}
	return op, flags
}

// operands reads an instruction's operands, and the offset after an address.
func (p *bodyParser) operands(op Op, result Type, asm *Assembly) (args []Value, offset int64) {
	count := op.Arity()
	switch op {
	case Ret:
		count = len(p.f.Sig.Results)
	case Vector:
		count = result.Lanes()
	case Asm, AsmGoto:
		count = asm.numArgs()
	}
	texts, types := make([]operandText, count), make([]Type, count)
	for i := range texts {
		if i > 0 {
			p.expect(",")
		}
		if texts[i] = p.operand(); texts[i].literal == "" {
			types[i] = p.f.Type(p.value(texts[i], Void))
		}
		if i == 0 && (op == Load || op == Store) {
			offset = p.offset()
		}
	}
	for i, text := range texts {
		implied := impliedOperand(op, result, types, i)
		if op == Ret {
			implied = p.f.Sig.Results[i]
		}
		args = append(args, p.value(text, implied))
		types[i] = p.f.Type(args[i])
	}
	return args, offset
}

func (p *bodyParser) operand() operandText {
	var text operandText
	switch {
	case p.kind == '@':
		return operandText{value: p.f.Addr(p.symbol())}
	case p.text == "true" || p.text == "false":
		return operandText{value: p.f.Bool(p.boolean())}
	case p.text == "poison":
		text.literal = p.advance()
	case p.text == "wide":
		text.literal = p.advance()
		p.expect("(")
		text.low = uint64(p.integer())
		p.expect(",")
		text.high = uint64(p.integer())
		p.expect(")")
	case p.kind == scanner.Ident:
		return operandText{name: p.advance()}
	default:
		text.literal = p.number()
	}
	if p.accept(":") {
		return operandText{value: p.value(text, p.typeName())}
	}
	return text
}

// value resolves an operand; a literal gets type t.
func (p *bodyParser) value(text operandText, t Type) Value {
	switch {
	case text.value != 0:
		return text.value
	case text.name != "":
		if p.values[text.name] == 0 {
			p.fail("%s is not defined", text.name)
		}
		return p.values[text.name]
	case t == Void || t == Tuple:
		p.fail("%s needs a type, as in %[1]s:i32", text.literal)
	case text.literal == "poison":
		return p.f.Poison(t)
	case text.literal == "wide":
		return p.f.Wide(t, text.low, text.high)
	case (t == F32 || t == F64) && !strings.HasPrefix(text.literal, "0x"):
		x, err := strconv.ParseFloat(text.literal, t.Bits())
		if err != nil {
			p.fail("%s is not a number of type %s", text.literal, t)
		}
		return p.f.Float(t, x)
	}
	return p.f.Int(t, p.integerFrom(text.literal))
}

func (p *bodyParser) successors(v Value) {
	f, op := p.f, p.f.Op(v)
	var cases []Case
	for i := 0; !p.atLineEnd(); i++ {
		if i > 0 || f.NumArgs(v) > 0 {
			p.expect(",")
		}
		to, weight := p.block(p.word()), int64(0)
		if p.accept("[") {
			cases = p.cases(cases, i)
		}
		if p.accept("(") {
			weight = p.integer()
			p.expect(")")
		}
		f.AddEdge(p.build.Block, to, uint32(weight))
		if op == IndirectJump || op == AsmGoto {
			f.Pin(to)
		}
	}
	if op == Switch {
		slices.SortFunc(cases, func(a, b Case) int { return cmp.Compare(a.Low, b.Low) })
		f.SetCases(v, cases)
	}
}

func (p *bodyParser) cases(cases []Case, succ int) []Case {
	for range p.list("]") {
		low := p.integer()
		high := low
		if p.accept("to") {
			high = p.integer()
		}
		cases = append(cases, Case{Low: low, High: high, Succ: succ})
	}
	return cases
}

func (p *bodyParser) instSettings(v Value) {
	f, op := p.f, p.f.Op(v)
	var class, field int64
	var lanes []uint8
	passing := &Passing{Align: naturalAlign(op, f.accessedType(v))}
	for name := range p.settings() {
		switch {
		case name == "aux" && opTable[op].traits&hasAux != 0:
			f.SetAux(v, uint32(p.integer()))
		case name == "align":
			passing.Align = p.integer()
		case name == "class":
			class = p.integer()
		case name == "field":
			field = p.integer()
		case name == "size":
			passing.Size = p.integer()
		case name == "piece":
			passing.Pieces = append(passing.Pieces, Piece{Type: p.typeName(), Offset: p.integer()})
		case name == "lanes":
			for p.expect("["); !p.accept("]"); {
				lanes = append(lanes, uint8(p.integer()))
			}
		default:
			p.fail("%s has no setting %q", op, name)
		}
	}
	if op.isAccess() {
		f.SetFlags(v, f.Flags(v).WithAlign(passing.Align))
	}
	switch op {
	case Load, Store:
		f.insts[v].args[2] = Value(MakeTag(uint8(class), uint32(field)))
	case VaArg:
		f.SetAux(v, f.addDetail(passing))
	case Shuffle:
		f.SetAux(v, f.addDetail(lanes))
	}
}

func (p *bodyParser) slot() Value {
	slot := Slot{Align: 1}
	for name := range p.settings() {
		switch name {
		case "size":
			slot.Size = p.integer()
		case "align":
			slot.Align = p.integer()
		default:
			p.fail("a slot has no setting %q", name)
		}
	}
	return p.f.NewSlot(slot)
}

func (p *bodyParser) phi() Value {
	pending := pendingPhi{phi: p.build.Emit(Phi, p.typeName(), 0)}
	for more := true; more; more = p.accept(",") {
		pending.from = append(pending.from, p.block(p.word()))
		p.expect(":")
		pending.operands = append(pending.operands, p.operand())
	}
	p.phis = append(p.phis, pending)
	return pending.phi
}

func (p *bodyParser) call(flags Flags) Value {
	sig := &Signature{Results: p.results()}
	callee := p.value(p.operand(), Ptr)
	var args []Value
	p.parameters(sig, func() Type {
		args = append(args, p.value(p.operand(), Void))
		return p.f.Type(args[len(args)-1])
	})
	return p.build.Call(sig, flags, callee, args...)
}

func (p *bodyParser) assembly() *Assembly {
	p.expect("{")
	text := &Assembly{Text: p.quoted()}
	for name := range p.settings() {
		switch name {
		case "basic":
			text.Basic = p.boolean()
		case "volatile":
			text.Volatile = p.boolean()
		case "operand":
			text.Operands = append(text.Operands, p.asmOperand())
		case "clobber":
			text.Clobbers = append(text.Clobbers, p.quoted())
		case "label":
			text.Labels = append(text.Labels, p.quoted())
		default:
			p.fail("asm has no setting %q", name)
		}
	}
	p.expect("}")
	return text
}

func (p *bodyParser) asmOperand() AsmOperand {
	p.expect("(")
	operand := AsmOperand{Constraint: p.quoted(), Type: p.typeName()}
	for name := range p.settings() {
		switch name {
		case "name":
			operand.Name = p.quoted()
		case "register":
			operand.Register = p.quoted()
		case "output":
			operand.Output = p.boolean()
		case "memory":
			operand.InMemory = p.boolean()
		default:
			p.fail("an asm operand has no setting %q", name)
		}
	}
	p.expect(")")
	return operand
}
