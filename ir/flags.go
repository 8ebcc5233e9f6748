package ir

import "math/bits"

// Flags qualify an instruction. Arithmetic, memory accesses and calls each
// give the bits their own meaning.
type Flags uint16

// Promises of arithmetic. Breaking one yields poison.
const (
	NoSignedWrap   Flags = 1 << iota // on PtrAdd: the result stays within the object
	NoUnsignedWrap                   // on ZExt: the operand is not negative
	Exact                            // a division or right shift drops no set bits; Or's operands share none

	Finite       // no operand or result is NaN or infinite
	NoSignedZero // the sign of a zero does not matter
	Reassociate  // algebra may change the rounding
	Reciprocal   // x/y may become x*(1/y)
	Contract     // a product may fuse with a sum

	FastMath = Finite | NoSignedZero | Reassociate | Reciprocal | Contract
)

// Facts about a Call or an Asm.
const (
	NoReads      Flags = 1 << iota // reads no memory that the program can change
	NoWrites                       // changes nothing that the program can see, and returns
	NoReturn                       // never returns
	ReturnsTwice                   // as setjmp does
	Fresh                          // the result points to memory that nothing else does
	Cold                           // rarely runs
	Tail                           // nothing in this frame is needed after it; Ret follows
	NoBuiltin                      // the callee's name says nothing about what it does

	Frequent Flags = 1 << 9 // a profile counted it among the program's busiest calls
)

// Volatile marks a memory access that must happen exactly as written.
const Volatile Flags = 1 << 8

const (
	alignShift    = 9
	orderingShift = 12
	fieldMask     = 7

	// MaxAccessAlign is the largest alignment that an access records.
	MaxAccessAlign = 1 << fieldMask
)

// An Ordering says how an atomic access orders the accesses around it.
type Ordering uint8

// The orderings of C11, after NotAtomic.
const (
	NotAtomic Ordering = iota
	Relaxed
	Acquire
	Release
	AcquireRelease
	Sequential
)

// Aligned returns the flags of an access at a multiple of align bytes.
func Aligned(align int64) Flags {
	return Flags(bits.TrailingZeros64(uint64(align)|MaxAccessAlign)) << alignShift
}

// Ordered returns the flags of an access with that ordering.
func Ordered(order Ordering) Flags { return Flags(order) << orderingShift }

// Align returns an access's alignment in bytes.
func (fl Flags) Align() int64 { return 1 << (fl >> alignShift & fieldMask) }

// WithAlign returns an access's flags with another alignment.
func (fl Flags) WithAlign(align int64) Flags { return fl&^(fieldMask<<alignShift) | Aligned(align) }

// Ordering returns an access's ordering.
func (fl Flags) Ordering() Ordering { return Ordering(fl >> orderingShift & fieldMask) }

// IsPlain reports whether an access is neither volatile nor atomic.
func (fl Flags) IsPlain() bool { return fl&(Volatile|fieldMask<<orderingShift) == 0 }

// A Tag says which accesses may touch the same bytes, by the source
// language's rules. It pairs a class of scalar types with a field: a number
// for one member of one struct type. Zero in either part means any, so the
// zero Tag aliases everything.
type Tag uint32

// MakeTag returns a tag. Only the low 24 bits of field count, and fields that
// collide merely alias, so a hash will do.
func MakeTag(class uint8, field uint32) Tag { return Tag(class) | Tag(field)<<8 }

// Class returns the tag's class of scalar types.
func (t Tag) Class() uint8 { return uint8(t) }

// Field returns the tag's field.
func (t Tag) Field() uint32 { return uint32(t >> 8) }

// MayAlias reports whether accesses with these tags may overlap.
func (t Tag) MayAlias(u Tag) bool {
	if t.Field() != 0 && u.Field() != 0 {
		return t.Field() == u.Field()
	}
	return t.Class() == u.Class() || t.Class() == 0 || u.Class() == 0
}

// Merge returns a tag that aliases everything that t or u does.
func (t Tag) Merge(u Tag) Tag {
	switch {
	case t == u:
		return t
	case t.Class() == u.Class():
		return MakeTag(t.Class(), 0)
	}
	return 0
}

// An Access describes a Load or Store, apart from its address and value.
type Access struct {
	Offset int32 // added to the address
	Tag    Tag
	Flags  Flags // the alignment is that of the sum
}
