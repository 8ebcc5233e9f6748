// The constants that a function's code reads from memory.

package back

import "lucc/internal/asm"

// A Pool holds the constants of one function. The linker merges those of different functions.
type Pool struct {
	out       *asm.Buffer
	constants []poolConstant
	labels    map[poolKey]asm.Symbol
}

type poolKey struct {
	words [4]uint64
	size  int
}

type poolConstant struct {
	poolKey
	label asm.Symbol
}

func (p *Pool) reset(out *asm.Buffer) {
	for _, c := range p.constants {
		delete(p.labels, c.poolKey)
	}
	p.out, p.constants = out, p.constants[:0]
}

// Add returns the label of a constant of 4, 8, 16 or 32 bytes, which is aligned to its size.
func (p *Pool) Add(size int, words ...uint64) asm.Symbol {
	key := poolKey{size: size}
	copy(key.words[:], words)
	label, ok := p.labels[key]
	if !ok {
		if p.labels == nil {
			p.labels = map[poolKey]asm.Symbol{}
		}
		label = p.out.NewLabel()
		p.labels[key] = label
		p.constants = append(p.constants, poolConstant{key, label})
	}
	return label
}

func (p *Pool) emit() {
	out, size := p.out, 0
	for _, c := range p.constants {
		if c.size != size {
			size = c.size
			out.Section(out.Unit().Section(asm.ConstantSection(size)))
			out.Align(int64(size), 0)
		}
		out.Define(c.label)
		for _, word := range c.words[:(size+7)/8] {
			out.Int(min(size, 8), word)
		}
	}
}
