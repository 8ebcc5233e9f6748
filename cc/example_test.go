package cc_test

import (
	"fmt"
	"log"

	"lucc/cc"
	"lucc/compile"
)

// An editor checks its buffer, and gets every fault at once.
func ExampleParseFile() {
	const text = `int area(int width) {
	int spare;
	return width * height;
}`
	_, diagnostics, _ := cc.ParseFile("area.c", cc.Config{Text: []byte(text), Warnings: []string{"all"}})
	for _, d := range diagnostics {
		fmt.Println(d.Position, d.Severity)
	}
	// Output:
	// area.c:2:6 warning
	// area.c:3:17 error
}

func ExampleUnit_Definitions() {
	const text = `#include <stdio.h>
static char line[WIDTH];
size_t count(FILE *from) { return fread(line, 1, sizeof line, from); }`
	unit, _, err := cc.ParseFile("count.c", cc.Config{Text: []byte(text), Defines: []string{"WIDTH=80"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range unit.Definitions() {
		fmt.Printf("%d: %s is %s\n", d.Line, d.Name, d.Type)
	}
	// Output:
	// 2: line is char[80]
	// 3: count is size_t (FILE *)
}

// From C to an object, with the optimizer's remarks.
func ExampleUnit_Lower() {
	unit, _, err := cc.ParseFile("tenth.c", cc.Config{Text: []byte("long tenth(long x) { return x / 10; }")})
	if err != nil {
		log.Fatal(err)
	}
	module, err := unit.Lower("tenth.c")
	if err != nil {
		log.Fatal(err)
	}
	result, err := compile.Module(module, &compile.Options{Level: compile.O2, Remarks: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, remark := range result.Remarks {
		if remark.Text != "" {
			fmt.Println(module.Files.Location(remark.Pos), remark.Text)
		}
	}
	fmt.Printf("%q\n", result.Object.Bytes()[:4])
	// Output:
	// tenth.c:1:31 division by 10 became a multiplication by 0x6666666666666667
	// "\x7fELF"
}
