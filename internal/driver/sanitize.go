// The options that ask for run-time checks.

package driver

import (
	"cmp"
	"fmt"
	"strings"

	"lucc/cc"
	"lucc/internal/front/lex"
)

// sanitize returns the checks that are wanted. A sanitizer that lucc lacks is refused.
func (b *build) sanitize() (s cc.Sanitize, err error) {
	s.Trapv = b.on(keyTrapv)
	for _, given := range b.settings[keySanitize] {
		set, on, names := &s.Trap, given.on, cmp.Or(given.value, "all")
		switch given.name {
		case "-fsanitize":
			set = &s.Checks
		case "-fsanitize-recover":
			set, on = &s.Fatal, !on
		}
		for name := range strings.SplitSeq(names, ",") {
			these := cc.ChecksNamed(name)
			if these == 0 && set == &s.Checks && on {
				return s, fmt.Errorf("unrecognized command-line option '-fsanitize=%s': lucc lacks this sanitizer", name)
			}
			if name == "all" {
				these = cc.ChecksNamed("undefined")
			}
			if *set &^= these; on {
				*set |= these
			}
		}
	}
	if b.lang.Std == lex.C89 { // which lets any value be shifted left
		s.Checks &^= cc.ChecksNamed("shift-base")
	}
	return s, nil
}
