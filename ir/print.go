// Printing the text form; docs/ir.md describes it. Values and blocks are
// numbered afresh, so functions that differ only in their handles print alike.

package ir

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"lucc/internal/source"
)

// String returns the text form of the module.
func (m *Module) String() string { return m.text(nil) }

// Annotated returns the text form with each instruction's position in a comment.
func (m *Module) Annotated() string { return m.text(m.Files) }

func (m *Module) text(files *source.Table) string {
	p := printer{files: files}
	p.printf("version %d\n", TextVersion)
	for _, text := range m.Assembly {
		p.printf("asm %q\n", text.Text)
	}
	for _, sym := range m.Symbols {
		p.symbol(sym)
	}
	return p.String()
}

// String returns the text form of the function, and of the data that it owns.
func (f *Func) String() string {
	var p printer
	p.function(f)
	return strings.TrimPrefix(p.String(), "\n")
}

type printer struct {
	strings.Builder
	files  *source.Table
	f      *Func
	values []int // the number of each value, from 1
	blocks []int
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(&p.Builder, format, args...) }

func (p *printer) words(words ...string) {
	for _, word := range words {
		if word != "" {
			p.WriteString(" " + word)
		}
	}
}

// setting prints name=value, unless the value is zero.
func (p *printer) setting[T comparable](name, verb string, value T) {
	if value != *new(T) {
		p.printf(" %s="+verb, name, value)
	}
}

func symbolText(sym *Symbol) string {
	for i, r := range sym.Name {
		if !isWordRune(r, i) {
			return "@" + strconv.Quote(sym.Name)
		}
	}
	return "@" + sym.Name
}

func (p *printer) symbol(sym *Symbol) {
	if sym.Body != nil {
		p.function(sym.Body)
		return
	}
	p.printf("%s %s", kindNames[sym.Kind], symbolText(sym))
	p.properties(sym)
	if sym.Data != nil {
		p.data(sym.Data)
	}
	p.printf("\n")
}

func (p *printer) properties(sym *Symbol) {
	attrs := sym.Attrs
	if sym.IsLocal() {
		attrs &^= Direct
	}
	p.words(linkageNames[sym.Linkage], visibilityNames[sym.Visibility], tlsNames[sym.TLS])
	p.words(attrNames.of(uint32(attrs))...)
	p.setting("size", "%d", sym.Size)
	p.setting("align", "%d", sym.Align)
	p.setting("section", "%q", sym.Section)
	p.setting("symver", "%q", sym.Version)
	p.setting("init", "%d", sym.InitPriority)
	p.setting("fini", "%d", sym.FiniPriority)
	if sym.Alias != nil {
		p.printf(" alias=%s", symbolText(sym.Alias))
	}
}

func (p *printer) data(data *Data) {
	if len(data.Runs)+len(data.Relocs) == 0 {
		p.printf(" {}")
		return
	}
	p.printf(" {\n")
	for _, run := range data.Runs {
		p.printf("\t%d: %+q\n", run.Offset, run.Bytes)
	}
	for _, reloc := range data.Relocs {
		p.printf("\t%d: %s %s", reloc.Offset, IntOfSize(reloc.Size), symbolText(reloc.Target))
		if reloc.Minus != nil {
			p.printf(" minus %s", symbolText(reloc.Minus))
		}
		p.printf("%s\n", offsetText(reloc.Addend))
	}
	p.printf("}")
}

func offsetText(offset int64) string {
	if offset == 0 {
		return ""
	}
	return fmt.Sprintf("%+d", offset)
}

func (p *printer) function(f *Func) {
	for _, sym := range f.Owned {
		p.symbol(sym)
	}
	blocks := p.number(f)
	p.printf("\nfunc %s", symbolText(f.Sym))
	p.parameters(f.Sig, func(i int) string { return fmt.Sprintf("p%d %s", i, f.Sig.Params[i].Type) })
	if len(f.Sig.Results) > 0 {
		p.words(resultsText(f.Sig.Results))
	}
	p.properties(f.Sym)
	p.words(traitNames.of(uint32(f.Traits))...)
	p.setting("features", "%#x", f.Features)
	p.printf(" {\n")
	p.slots()
	for _, b := range blocks {
		p.blockHeader(b)
		for v := range f.Insts(b) {
			p.inst(v)
		}
	}
	p.printf("}\n")
}

// number numbers the blocks, reachable ones first, and their values.
func (p *printer) number(f *Func) []Block {
	var order Order
	order.Compute(f)
	blocks := order.Blocks
	for b := range f.Blocks() {
		if !order.Reachable(b) {
			blocks = append(blocks, b)
		}
	}
	p.f, p.values, p.blocks = f, make([]int, f.NumValues()), make([]int, f.NumBlocks())
	count := 0
	for i, b := range blocks {
		p.blocks[b] = i
		for v := range f.Insts(b) {
			if f.Type(v) != Void {
				count++
				p.values[v] = count
			}
		}
	}
	return blocks
}

// slots declares the slots that are used, numbered by first use.
func (p *printer) slots() {
	count := 0
	for v := range p.f.Values() {
		for i := range p.f.NumArgs(v) {
			if arg := p.f.Arg(v, i); p.f.Op(arg) == SlotAddr && p.values[arg] == 0 {
				count++
				p.values[arg] = count
				slot := p.f.Slots[p.f.Aux(arg)]
				p.printf("\ts%d = slot size=%d align=%d\n", count, slot.Size, slot.Align)
			}
		}
	}
}

func (p *printer) blockHeader(b Block) {
	if b == Entry && len(p.f.Succs(b)) == 0 {
		return
	}
	p.printf("b%d:", p.blocks[b])
	if p.f.IsPinned(b) {
		for _, label := range p.f.Labels {
			if label.Block == b {
				p.words(symbolText(label.Symbol))
			}
		}
	}
	p.printf("\n")
}

func (p *printer) parameters(sig *Signature, text func(i int) string) {
	var items []string
	for i, param := range sig.Params {
		item := text(i)
		if param.Role != Plain {
			item += fmt.Sprintf(" %s(%d, %d)", roleNames[param.Role], param.Size, param.Align)
		}
		if param.Restrict {
			item += " restrict"
		}
		items = append(items, item)
	}
	if sig.Variadic {
		items = slices.Insert(items, min(sig.Named, len(items)), "...")
	}
	p.printf("(%s)", strings.Join(items, ", "))
}

func resultsText(results []Type) string {
	if len(results) < 2 {
		return resultType(results).String()
	}
	var names []string
	for _, t := range results {
		names = append(names, t.String())
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// operand returns the text of a value. A literal names its type unless it is implied.
func (p *printer) operand(v Value, implied Type) string {
	f, t := p.f, p.f.Type(v)
	var text string
	switch f.Op(v) {
	case Addr:
		return symbolText(f.Symbol(v))
	case SlotAddr:
		return fmt.Sprintf("s%d", p.values[v])
	case Param:
		return fmt.Sprintf("p%d", f.Aux(v))
	case Poison:
		text = "poison"
	case WideConst:
		low, high := f.WideBits(v)
		text = fmt.Sprintf("wide(%#x, %#x)", low, high)
	case Const:
		bits, _ := f.Const(v)
		if t == Bool {
			return strconv.FormatBool(bits != 0)
		}
		text = constantText(t, bits)
	default:
		return fmt.Sprintf("v%d", p.values[v])
	}
	if t != implied {
		text += ":" + t.String()
	}
	return text
}

// constantText gives a float's value in decimal, or else its bits in hexadecimal.
func constantText(t Type, bits int64) string {
	if !t.IsFloat() {
		return strconv.FormatInt(bits, 10)
	}
	x := math.Float64frombits(uint64(bits))
	if t == F32 {
		x = float64(math.Float32frombits(uint32(bits)))
	}
	if t == F16 || math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Sprintf("%#x", t.Unsigned(bits))
	}
	return strconv.FormatFloat(x, 'g', -1, t.Bits())
}
