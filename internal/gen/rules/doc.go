// Package rules reads the rule language and compiles it to Go. The optimizer's
// identities and each target's instruction selection are written in it.
//
// A file holds comments, matchers and rules. A rule goes on over indented lines.
//
//	matcher simplify()
//
//	// Signed addition cannot wrap, so a positive addend makes x larger.
//	sum-exceeds: (SGt (Add.nsw x (Const c)) x) if c > 0 => true
//
// A matcher becomes a method that takes an ir.Value v and the Go parameters in
// its parentheses, applies the first of its rules that matches v, and reports
// whether there was one. The receiver m has a field f, the *ir.Func.
//
// # Patterns
//
//	x                 any value; the same value wherever the name recurs
//	_                 any value
//	3, -1, true       that constant
//	(Const c)         any constant of up to 64 bits, as the int64 c
//	(Add x y)         an instruction; operands left out are not examined
//	(Add|Sub x y)     either operation
//	(Add.nsw.nuw x y) with those flags: nsw, nuw, exact, finite, nsz, reassoc, recip
//	(Add<I32|I64> x)  with one of those types
//	x<F32|F64>        any value of one of those types
//	sum@(Add x y)     names the instruction too
//
// Both orders of a commutative operation's operands are tried. Any number of
// conditions may follow, each "if" and the header of a Go if statement. They
// see the pattern's names, m, f, the root v, its type t and its operation op.
//
// # Selection
//
// What follows "=>" is Go statements. An inner instruction matches only if
// m.covers(v, inner) holds, unless it is marked as in (Add? x y). Floating
// values, such as constants and addresses, always match.
//
// # Rewriting
//
// The constant of a commutative operation is taken to be its second operand.
// m.covers is asked only about instructions marked as in (Add! x y). A match
// must pass m.allow(name, v), and m.replace(v, result) gets what follows "=>":
//
//	x                 a value of the pattern
//	c, 3, {c + 1}     a constant, typed like its fellow operand or else like v
//	[m.helper(x)]     a Go expression that yields a value
//	(Add.nsw x y)     a new instruction; (ZExt<I64> x) if not of type t
//	({op} x y)        one whose operation is a Go expression
//	(Add.{flags} x y) one whose flags are
package rules
