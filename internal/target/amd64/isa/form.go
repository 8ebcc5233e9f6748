// The shape of the generated table, and the search for an instruction's form.
//
// The forms of an operation are adjacent, common ones first, and few have more
// than nine. A search classifies each operand once and then tests a form with
// a handful of ANDs.

package isa

// An operation is the range of forms that share an Op.
type operation struct {
	mnemonic   string
	first, end uint16
}

// A mnemonic is a name that the assembler accepts for an Op.
type mnemonic struct {
	name string
	op   Op
}

// A pattern lists the kinds of a form's operands.
type pattern [4]arg

// A form is one line of the table.
type form struct {
	pattern   pattern
	sizes     sizeSet
	family    family
	prefix    uint8 // a prefix that is part of the opcode
	opcodeMap uint8
	digit     uint8  // ModRM.reg, if no operand goes there
	opcode    uint16 // one byte or two
	flags     formFlags
}

// The opcode maps, numbered as in a VEX prefix.
const (
	map0F = 1 + iota
	map0F38
	map0F3A
)

// A sizeSet is a set of values of Inst.Size.
type sizeSet uint8

const (
	size0 sizeSet = 1 << iota
	size1
	size2
	size4
	size8
	size10
	size16
	size32

	anySize = ^sizeSet(0)
	sizeXMM = anySize &^ size32
)

var sizeSets = [256]sizeSet{0: size0, 1: size1, 2: size2, 4: size4, 8: size8, 10: size10, 16: size16, 32: size32}

// A family says what Inst.Size means to a form.
type family uint8

const (
	unsized family = iota
	integer
	vector
	x87Real
	x87Integer
)

// formFlags are the flags that instructions.txt describes.
type formFlags uint16

const (
	vex formFlags = 1 << iota
	setsW
	setsL
	default64
	conditional
	bare
	needsXY
	relaxable
	flippable
	lockable
)

func (op Op) forms() []form { return forms[operations[op].first:operations[op].end] }

// String returns the AT&T mnemonic, without a condition or a suffix.
func (op Op) String() string { return operations[op].mnemonic }

// fittingForms returns the first of candidates that takes the instruction's
// size and operands, and those after it. The result is empty if none does.
func (in *Inst) fittingForms(candidates []form) []form {
	size := sizeSets[in.Size]
	first, second, third, fourth := in.Args[0].class(in.Size), in.Args[1].class(in.Size), classNone, classNone
	if in.Args[2].Kind != None {
		third, fourth = in.Args[2].class(in.Size), in.Args[3].class(in.Size)
	}
	for i := range candidates {
		f := &candidates[i]
		if args[f.pattern[1]].accepts&second != 0 && args[f.pattern[0]].accepts&first != 0 && f.sizes&size != 0 &&
			args[f.pattern[2]].accepts&third != 0 && args[f.pattern[3]].accepts&fourth != 0 {
			return candidates[i:]
		}
	}
	return nil
}

// choose returns fitting[0], the first form that fits the instruction, unless
// a special case prefers a later one.
func (in *Inst) choose(fitting []form) *form {
	f := &fitting[0]
	switch {
	case f.flags&flippable != 0:
		// The two-byte VEX prefix can extend ModRM.reg but not ModRM.rm.
		source := &in.Args[f.pattern.count()-1]
		if source.Kind == Register && source.Reg.Number() >= 8 && in.Args[0].Reg.Number() < 8 && in.Prefix&longVEX == 0 {
			return &fitting[1]
		}
	case in.Op == XCHG && in.Size == 4 && f.pattern[1] == argAv && in.Args[0].Reg == RAX:
		// The short form is NOP, which would not clear the upper half.
		return &fitting[2]
	}
	return f
}

// form returns the form that encodes the instruction, or nil.
func (in *Inst) form() *form {
	if fitting := in.fittingForms(in.Op.forms()); fitting != nil {
		return in.choose(fitting)
	}
	return nil
}

// HasForm reports whether the operation takes this size and these kinds of
// operand, with immediates of these values. It does not look into addresses.
func (in *Inst) HasForm() bool { return in.fittingForms(in.Op.forms()) != nil }

func (p pattern) count() int {
	count := 0
	for count < len(p) && p[count] != 0 {
		count++
	}
	return count
}

// size returns the operand size that Inst.Size means to the form.
func (f *form) size(size uint8) uint8 {
	if size == 0 && f.flags&default64 != 0 {
		return 8
	}
	return size
}

// width returns the width in bytes of an operand of the given kind.
func (f *form) width(kind arg, size uint8) uint8 {
	switch width := args[kind].width; width {
	case sizeWide:
		return f.size(size)
	case upTo32:
		return min(f.size(size), 4)
	case vectorWide:
		if f.family == vector && size == 32 {
			return 32
		}
		return 16
	case eitherWidth:
		return 4
	default:
		return width
	}
}
