package ir

import (
	"iter"
	"strings"
)

// A Line is a line of a function's text form: an instruction, or else the label of a block.
type Line struct {
	Text  string
	Block Block
	Value Value // zero for a label
}

// Listing yields the text of some blocks, in which the caller numbers the
// values and the blocks: both tables are indexed by handle. That lets a viewer
// keep the names the same from one pass to the next.
func (f *Func) Listing(blocks []Block, valueNumbers, blockNumbers []int) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		p := printer{f: f, values: valueNumbers, blocks: blockNumbers}
		take := func() string {
			defer p.Reset()
			return strings.TrimSpace(p.String())
		}
		for _, b := range blocks {
			if p.printf("b%d:", p.blocks[b]); !yield(Line{Text: take(), Block: b}) {
				return
			}
			for v := range f.Insts(b) {
				if p.inst(v); !yield(Line{take(), b, v}) {
					return
				}
			}
		}
	}
}
