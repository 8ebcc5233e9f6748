// Options writes the manual page of the driver's options to the file named by its argument.
package main

import (
	"log"
	"os"

	"lucc/internal/driver"
)

func main() {
	if err := os.WriteFile(os.Args[1], []byte(driver.Manual()), 0o644); err != nil {
		log.Fatal(err)
	}
}
