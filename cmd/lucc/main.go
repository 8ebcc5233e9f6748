// Lucc is an optimizing C compiler, assembler and linker with gcc's command line.
// Under the names that "lucc links" makes, it also acts as ld, ar, ranlib and strip.
package main

import (
	"os"

	"lucc/internal/driver"
)

func main() { os.Exit(driver.Main(os.Args)) }
