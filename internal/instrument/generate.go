// Adding counters.
//
// Each function gets a record in one section, where the runtime finds them all
// at exit. It is the record of the file, after two addresses: that of its unit,
// and that of the function, if a pointer to it can exist. A unit is the address
// of the runtime, which makes the linker bring that, and the path of a profile.

package instrument

import (
	"encoding/binary"
	"strconv"

	"lucc/ir"
)

const (
	recordSection = "__lucc_profile"
	addressWords  = 2
)

// AddCounters makes m's loaded bodies count, and add their counts to the file
// at path on exit. Atomic counters stay exact when threads race.
func AddCounters(m *ir.Module, path string, atomic bool) {
	vote := m.Library("__lucc_profile_call")
	vote.Visibility, vote.Attrs = ir.Hidden, ir.Direct
	unit := newData(".Lprofile", wordSize+int64(len(path))+1, &ir.Data{
		Runs:   []ir.Run{{Offset: wordSize, Bytes: []byte(path)}},
		Relocs: []ir.Reloc{{Size: wordSize, Target: vote}},
	})
	voteSignature := &ir.Signature{Params: []ir.Parameter{{Type: ir.Ptr}, {Type: ir.Ptr}}}
	pointedTo := addressesTaken(m)
	var p plan
	for _, sym := range m.Symbols {
		if !isCounted(sym) {
			continue
		}
		f := sym.Body
		p.compute(f)
		record := newRecord(sym, &p, unit)
		if sym.IsDefined() && (pointedTo[sym] || !sym.IsLocal()) {
			record.Data.Relocs = append(record.Data.Relocs, ir.Reloc{Offset: wordSize, Size: wordSize, Target: sym})
		}
		word := func(at *ir.Builder, i int) ir.Value {
			return at.Offset(f.Addr(record), wordSize*int64(addressWords+recordWords+i))
		}
		for i, counter := range p.counters {
			at := counter.builder(f)
			increment(&at, word(&at, i), atomic)
		}
		for i, call := range p.indirect {
			at := f.Before(call)
			at.Call(voteSignature, 0, f.Addr(vote), word(&at, len(p.counters)+i*voteWords), f.Arg(call, 0))
		}
	}
}

// newData returns a variable outside the module, whose later indices lowering may have given to strings.
func newData(name string, size int64, data *ir.Data) *ir.Symbol {
	sym := ir.NewSymbol(name, ir.Variable, ir.Private)
	sym.Size, sym.Align, sym.Data = size, wordSize, data
	return sym
}

func newRecord(sym *ir.Symbol, p *plan, unit *ir.Symbol) *ir.Symbol {
	var header []byte
	for _, word := range [recordWords]uint64{nameHash(sym.Name), p.shape, uint64(len(p.counters)), uint64(len(p.indirect))} {
		header = binary.LittleEndian.AppendUint64(header, word)
	}
	words := addressWords + recordWords + len(p.counters) + voteWords*len(p.indirect)
	record := newData(".Lprofile."+strconv.Itoa(sym.Index), wordSize*int64(words), &ir.Data{
		Runs:   []ir.Run{{Offset: addressWords * wordSize, Bytes: header}},
		Relocs: []ir.Reloc{{Size: wordSize, Target: unit}},
	})
	record.Section = recordSection
	return record
}

// addressesTaken returns the symbols that m does more with than call.
func addressesTaken(m *ir.Module) map[*ir.Symbol]bool {
	taken := map[*ir.Symbol]bool{}
	for _, sym := range m.Symbols {
		for i := 0; sym.Data != nil && i < len(sym.Data.Relocs); i++ {
			taken[sym.Data.Relocs[i].Target] = true
		}
		if !isCounted(sym) {
			continue
		}
		for v := range sym.Body.Values() {
			for i, arg := range sym.Body.Args(v) {
				if target := sym.Body.Symbol(arg); target != nil && (i > 0 || sym.Body.Op(v) != ir.Call) {
					taken[target] = true
				}
			}
		}
	}
	return taken
}

// builder returns a builder for code that runs whenever control passes the place.
func (p place) builder(f *ir.Func) ir.Builder {
	b := p.block
	if p.succ != atStart {
		b = f.SplitEdge(b, p.succ)
	}
	first := f.FirstNonPhi(b)
	for f.Op(first) == ir.Proj {
		first = f.Next(first)
	}
	return f.Before(first)
}

func increment(at *ir.Builder, counter ir.Value, atomic bool) {
	one, access := at.Func.Int(ir.I64, 1), ir.Access{Tag: ir.MakeTag(uint8(ir.I64), 0), Flags: ir.Aligned(wordSize)}
	if atomic {
		at.EmitAux(ir.Atomic, ir.I64, access.Flags|ir.Ordered(ir.Relaxed), uint32(ir.AtomicAdd), counter, one)
	} else {
		at.Store(counter, at.Binary(ir.Add, 0, at.Load(ir.I64, counter, access), one), access)
	}
}
