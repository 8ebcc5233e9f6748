// Mini compiles a small language with lucc's public packages. docs/tutorial.md walks through it.
//
//	mini FILE                     interpret the syntax tree
//	mini -ir FILE                 print the IR
//	mini -o FILE.o [-O=N] FILE    write an object, to be linked by "lucc FILE.o"
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"

	"lucc/compile"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "mini:", err)
		os.Exit(1)
	}
}

func run() error {
	printIR := flag.Bool("ir", false, "print the IR")
	output := flag.String("o", "", "write an object to this `file`")
	level := flag.Uint("O", 2, "the `level` of optimization, from 0 to 3")
	if flag.Parse(); flag.NArg() != 1 || *level > uint(compile.O3) {
		return errors.New("usage: mini [-ir | -o FILE.o [-O=0..3]] FILE")
	}
	text, err := os.ReadFile(flag.Arg(0))
	if err != nil {
		return err
	}
	program, err := parse(flag.Arg(0), string(text))
	switch {
	case err != nil:
		return err
	case *printIR:
		_, err = fmt.Print(lower(program))
		return err
	case *output == "":
		return interpret(program, os.Stdout)
	}
	result, err := compile.Module(lower(program), &compile.Options{Level: compile.Level(*level)})
	if err != nil {
		return err
	}
	return os.WriteFile(*output, result.Object.Bytes(), 0o666)
}
