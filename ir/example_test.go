package ir_test

import (
	"fmt"
	"log"

	"lucc/ir"
)

func ExampleBuilder() {
	sig := &ir.Signature{Params: []ir.Parameter{{Type: ir.I32}}, Results: []ir.Type{ir.I32}}
	f := ir.NewFunc(ir.NewSymbol("magnitude", ir.Function, ir.External), sig)
	x, negative, done := f.Param(0), f.NewBlock(), f.NewBlock()

	b := f.AtEnd(ir.Entry)
	b.Branch(b.Compare(ir.SLt, x, f.Int(ir.I32, 0)), negative, done)
	b.MoveTo(negative)
	negated := b.Unary(ir.Neg, 0, x)
	b.Jump(done)
	b.MoveTo(done)
	b.Ret(f.NewPhi(done, ir.I32, x, negated)) // in the order in which the edges were made

	if err := ir.Verify(f); err != nil {
		log.Fatal(err)
	}
	fmt.Print(f)
	// Output:
	// func @magnitude(p0 i32) i32 {
	// b0:
	// 	v1 = slt p0, 0
	// 	branch v1, b1, b2
	// b1:
	// 	v2 = neg p0
	// 	jump b2
	// b2:
	// 	v3 = phi i32 b0: p0, b1: v2
	// 	ret v3
	// }
}
