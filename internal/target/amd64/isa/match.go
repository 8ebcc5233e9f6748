// From a mnemonic and operands, as written, to a form.
//
// A mnemonic may be read in several ways: movq is MOVQ, and also MOV with the
// suffix q. Each reading is tried, with each size that its suffix allows, until
// a form takes the operands and agrees with the widths of their registers.

package isa

import (
	"slices"
	"strings"

	"lucc/internal/asm"
)

// A reading is a way to take a mnemonic apart.
type reading struct {
	op        Op
	suffix    string
	cond      Cond
	predicate int // the immediate that the mnemonic stands for, or noPredicate
}

const noPredicate = -1

// appendReadings appends every reading of name, those without a suffix first.
func appendReadings(dst []reading, name string) []reading {
	for length := 0; length <= 2 && length < len(name); length++ {
		stem, suffix := name[:len(name)-length], name[len(name)-length:]
		if length == 1 && !strings.Contains("bwlqstxy", suffix) || length == 2 && suffix != "ll" {
			continue
		}
		i, _ := slices.BinarySearchFunc(mnemonics[:], stem, func(m mnemonic, stem string) int {
			return strings.Compare(m.name, stem)
		})
		for ; i < len(mnemonics) && mnemonics[i].name == stem; i++ {
			if op := mnemonics[i].op; op.forms()[0].flags&conditional == 0 {
				dst = append(dst, reading{op: op, suffix: suffix, predicate: noPredicate})
			}
		}
		for _, op := range [...]Op{JCC, SETCC, CMOVCC} {
			if rest, ok := strings.CutPrefix(stem, op.String()); ok {
				if cond, ok := CondNamed(rest); ok {
					dst = append(dst, reading{op, suffix, cond, noPredicate})
				}
			}
		}
	}
	if len(dst) == 0 {
		return appendPredicateReadings(dst, name)
	}
	return dst
}

// CondNamed returns the condition that mnemonics spell as name.
func CondNamed(name string) (Cond, bool) {
	if index := slices.Index(conditionNames[:], name); index >= 0 {
		return Cond(index), true
	}
	switch name {
	case "z":
		return CondE, true
	case "c":
		return CondB, true
	case "pe":
		return CondP, true
	case "po":
		return CondNP, true
	case "nz", "nc", "na", "nae", "nb", "nbe", "ng", "nge", "nl", "nle":
		cond, _ := CondNamed(name[1:])
		return cond.Not(), true
	}
	return 0, false
}

// comparisons holds the predicates of CMPPS and its like, by immediate. Some
// have two names. Only the first eight exist without VEX.
var comparisons = [32][2]string{
	{"eq", "eq_oq"}, {"lt", "lt_os"}, {"le", "le_os"}, {"unord", "unord_q"},
	{"neq", "neq_uq"}, {"nlt", "nlt_us"}, {"nle", "nle_us"}, {"ord", "ord_q"},
	{"eq_uq"}, {"nge", "nge_us"}, {"ngt", "ngt_us"}, {"false", "false_oq"},
	{"neq_oq"}, {"ge", "ge_os"}, {"gt", "gt_os"}, {"true", "true_uq"},
	{"eq_os"}, {"lt_oq"}, {"le_oq"}, {"unord_s"}, {"neq_us"}, {"nlt_uq"}, {"nle_uq"}, {"ord_s"},
	{"eq_us"}, {"nge_uq"}, {"ngt_uq"}, {"false_os"}, {"neq_os"}, {"ge_oq"}, {"gt_oq"}, {"true_us"},
}

// halves holds the predicates of PCLMULQDQ, by immediate.
var halves = [...]string{0x00: "lqlq", 0x01: "hqlq", 0x10: "lqhq", 0x11: "hqhq"}

// appendPredicateReadings reads mnemonics such as cmpltsd and pclmulhqlqdq.
func appendPredicateReadings(dst []reading, name string) []reading {
	for _, op := range [...]Op{CMPPS, CMPPD, CMPSS, CMPSD, VCMPPS, VCMPPD, VCMPSS, VCMPSD, PCLMULQDQ, VPCLMULQDQ} {
		whole := op.String()
		rest, hasHead := strings.CutPrefix(name, strings.TrimSuffix(whole[:len(whole)-2], "q"))
		middle, hasTail := strings.CutSuffix(rest, whole[len(whole)-2:])
		if !hasHead || !hasTail || middle == "" {
			continue
		}
		predicate := slices.Index(halves[:], middle)
		if op != PCLMULQDQ && op != VPCLMULQDQ {
			known := comparisons[:8]
			if name[0] == 'v' {
				known = comparisons[:]
			}
			predicate = slices.IndexFunc(known, func(names [2]string) bool { return slices.Contains(names[:], middle) })
		}
		if predicate >= 0 {
			dst = append(dst, reading{op: op, predicate: predicate})
		}
	}
	return dst
}

// assemble emits the instruction. The text of its operands is for messages.
func (in *parsedInst) assemble(mnemonic, operands string, s *asm.Statement) {
	var room [4]reading
	readings := appendReadings(room[:0], mnemonic)
	for _, r := range readings {
		candidate := in.readAs(r)
		if f := candidate.match(r.suffix); f != nil {
			candidate.emit(f, r, s)
			return
		}
	}
	switch {
	case len(readings) == 0:
		s.Failf("unknown instruction '%s'", mnemonic)
	case operands == "":
		s.Failf("'%s' needs operands", mnemonic)
	default:
		s.Failf("'%s' cannot take the operands '%s'", mnemonic, operands)
	}
}

// readAs returns the instruction with the operation of r, and with the
// operands that AT&T syntax spells specially for it put right.
func (in *parsedInst) readAs(r reading) parsedInst {
	out := *in
	out.Op, out.Cond = r.op, r.cond
	first := &out.Args[0]
	switch kind := r.op.forms()[0].pattern[0]; {
	case r.predicate != noPredicate && out.count < len(out.Args):
		out.Args[out.count] = Imm(int64(r.predicate))
	case args[kind].accepts == classDirect:
		if first.isAbsolute() && first.Segment == NoReg && !out.indirect {
			first.Kind = Direct
		}
	case out.indirect:
		out.Op = 0
	case r.op == INT && *first == Imm(3) && out.count == 1:
		out.Op, *first = INT3, Operand{}
	case r.op == XCHG && r.suffix != "l" && *first == R(RAX) && out.Args[1] == R(RAX) && out.widths == [4]uint8{8, 8}:
		out.Inst = Inst{Op: NOP, Prefix: out.Prefix}
	}
	return out
}

func (o *Operand) isAbsolute() bool { return o.Kind == Memory && o.Reg == NoReg && o.Index == NoReg }

// match sets the instruction's size and returns its form, or nil.
func (in *parsedInst) match(suffix string) *form {
	forms := in.Op.forms()
	if len(forms) == 0 {
		return nil
	}
	// Where nothing says otherwise, GNU as takes the first of these that exists.
	sizes := [...]uint8{0, 4, 8, 2, 1, 10, 32}
	if forms[0].family == x87Integer {
		sizes[1], sizes[3] = 2, 4
	}
	for _, in.Size = range sizes {
		for fitting := in.fittingForms(forms); fitting != nil; fitting = in.fittingForms(fitting[1:]) {
			if f := &fitting[0]; f.takesSuffix(suffix, in.Size, in.Op) && in.agreesWith(f) {
				return in.choose(fitting)
			}
		}
	}
	return nil
}

func (f *form) takesSuffix(suffix string, size uint8, op Op) bool {
	switch {
	case suffix == "":
		return true
	case f.family == unsized:
		return op == SETCC && suffix == "b" || op == NOP && suffix == "q" && size == 8 || f.takesIdleSuffix(suffix)
	case f.family == vector && f.flags&needsXY == 0:
		return false
	case f.family == x87Integer && suffix == "ll":
		return size == 8
	}
	return suffix == f.family.suffix(f.size(size))
}

// takesIdleSuffix reports whether a suffix only repeats what the operands say,
// as in "movw %ax, %ds" or "pmovmskbl".
func (f *form) takesIdleSuffix(suffix string) bool {
	if f.pattern[0] == argS || f.pattern[1] == argS {
		return suffix == "w" || suffix == "l"
	}
	return f.pattern[0] == argGa && (suffix == "l" || suffix == "q")
}

// agreesWith reports whether the operands, whose classes fit the form, also
// have the widths and the shapes that it needs.
func (in *parsedInst) agreesWith(f *form) bool {
	for i, kind := range f.pattern {
		o, width := &in.Args[i], in.widths[i]
		var ok bool
		switch {
		case kind == argO:
			ok = o.isAbsolute()
		case kind == argX:
			ok = *o == Operand{Kind: Memory, Reg: RSI, Segment: o.Segment} && (o.Segment == NoReg || o.Segment == DS)
		case kind == argY:
			ok = *o == Operand{Kind: Memory, Reg: RDI, Segment: o.Segment} && (o.Segment == NoReg || o.Segment == ES)
		case o.Kind != Register && o.Index.bank() != X0:
			ok = true
		case args[kind].width == eitherWidth:
			ok = width == 4 || width == 8
		default:
			ok = width == f.width(kind, in.Size)
		}
		if !ok {
			return false
		}
	}
	return true
}

func (in *parsedInst) emit(f *form, r reading, s *asm.Statement) {
	writesMemory := in.Args[0].Kind == Memory || in.Op == XCHG && in.Args[1].Kind == Memory
	switch {
	case in.Prefix&Lock != 0 && (f.flags&lockable == 0 || !writesMemory):
		s.Failf("'lock' needs an instruction that reads and writes memory")
	case in.Prefix&(Rep|RepNE|Data16|Rex64) != 0 && f.flags&vex != 0:
		s.Failf("a VEX instruction cannot have this prefix")
	case r.suffix == "" && in.sizeIsGuessed(f):
		s.Warnf("no suffix or register gives the size of '%v'; using '%[1]v%s'", in.Op, f.family.suffix(in.Size))
	}
	for i, kind := range f.pattern {
		if o := &in.Args[i]; kind == argO && o.Segment != NoReg {
			s.Buffer().Int(1, uint64(segmentPrefixes[o.Segment.Number()]))
		}
	}
	if err := in.encode(s.Buffer(), f); err != nil {
		s.Failf("%v", err)
		s.Buffer().Begin(0)
	}
}

// sizeIsGuessed reports whether a form with another size fits just as well.
func (in *parsedInst) sizeIsGuessed(f *form) bool {
	if f.family == unsized || f.flags&default64 != 0 || f.family == vector && f.flags&needsXY == 0 {
		return false
	}
	other := *in
	for _, other.Size = range [...]uint8{2, 4, 8, 32} {
		if g := other.form(); g != nil && other.Size != in.Size && (f.family != vector || other.Size == 32) && other.agreesWith(g) {
			return true
		}
	}
	return false
}
