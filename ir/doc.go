// Package ir is lucc's intermediate representation: one SSA form, from
// lowering to instruction selection.
//
// A [Module] holds symbols. A function's [Func] holds blocks, and a block
// holds instructions: phis first, one terminator last. An instruction and
// its result share one name, a [Value]. Values and blocks are 32-bit
// handles into pointer-free arrays, so facts about them belong in slices
// indexed by handle.
//
// Constants, parameters and the addresses of symbols and slots float: they
// are in no block, are usable anywhere, and are interned, so equal ones are
// the same Value.
//
// There are no use lists. [Func.Replace] leaves a forwarding mark, which
// [Func.Arg] and [Func.Args] follow.
//
// # Meaning
//
// Integers are bit patterns and wrap. An operation that breaks a promise
// made by its [Flags], shifts by the width or more, or converts a float that
// is out of range yields poison. Poison spreads through arithmetic, but not
// through the unchosen side of a Select or Phi. Branching on it, dividing by
// it or using it as an address is undefined; Freeze turns it into some fixed
// value. Memory that was never written holds arbitrary bits, not poison.
//
// Division by zero and signed division overflow are undefined, as is an
// access outside an object. Every operation for which [Func.CanSpeculate]
// holds may run where the program would not have run it, unless [Func.MayRaise].
//
// A pointer keeps the object that it came from through PtrAdd, so pointers
// that compare equal are not interchangeable. IntToPtr may yield a pointer to
// any object whose address has escaped.
//
// # Edges that cannot be split
//
// The targets of IndirectJump and AsmGoto are pinned blocks. A pinned block
// has that one predecessor and no phis, and stays a block of its own, so
// the edge into it is never critical and never needs splitting.
package ir
