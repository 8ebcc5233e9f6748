// Package flow holds the passes that follow values along paths, and change
// the paths: ranges, jump threading and tail calls.
//
// Each pass reports whether it changed the function.
package flow

import "lucc/internal/opt"

// Scratch is the memory that one worker's flow passes borrow.
type Scratch struct {
	*opt.Scratch
}
