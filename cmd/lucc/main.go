// Lucc is an optimizing C compiler, assembler and linker with gcc's command line.
// Under the names that "lucc links" makes, it also acts as ld, ar, ranlib and strip.
//
// The settings below spare each run a goroutine and some system calls.
//
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0
package main

import (
	"os"

	"lucc/internal/driver"
)

func main() { os.Exit(driver.Main(os.Args)) }
