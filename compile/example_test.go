package compile_test

import (
	"fmt"
	"log"
	"strings"

	"lucc/compile"
	"lucc/ir"
)

// Build a function with package ir, and compile it to assembly.
func ExampleModule() {
	module := ir.NewModule("example")
	sym := module.Declare("twice", ir.Function)
	f := ir.NewFunc(sym, &ir.Signature{Params: []ir.Parameter{{Type: ir.I64}}, Results: []ir.Type{ir.I64}})
	b := f.AtEnd(ir.Entry)
	b.Ret(b.Binary(ir.Mul, 0, f.Param(0), f.Int(ir.I64, 2)))
	sym.Body = f

	result, err := compile.Module(module, &compile.Options{Level: compile.O2, Assembly: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Contains(string(result.Text), "twice:"), strings.Contains(string(result.Text), "imul"))
	// Output: true false
}

func ExampleTransform() {
	module, err := ir.Parse("example.ir", `
func @same(x i32) i32 {
	y = add x, 7
	z = sub y, 7
	ret z
}`)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := compile.Transform(module, []string{"simplify", "dead-code"}, &compile.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Print(module.Lookup("same").Body)
	// Output:
	// func @same(p0 i32) i32 {
	// 	ret p0
	// }
}
