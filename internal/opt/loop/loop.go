// Package loop holds the loop passes.
package loop

import "lucc/internal/opt"

// Scratch is the memory that one worker's loop passes borrow.
type Scratch struct {
	*opt.Scratch
}
