// Chunked storage.
//
// Growing one array by copying touches several times the memory that it ends
// up holding. Fixed chunks touch each page once and keep addresses stable.

package ast

const (
	chunkBits = 11
	chunkSize = 1 << chunkBits
)

// A table is an array that grows a chunk at a time.
type table[T any] struct {
	chunks []*[chunkSize]T
	len    uint32
}

func (t *table[T]) at(i uint32) *T { return &t.chunks[i>>chunkBits][i%chunkSize] }

// add appends an element, which the caller must overwrite whole.
func (t *table[T]) add() (uint32, *T) {
	i := t.len
	if int(i>>chunkBits) == len(t.chunks) {
		t.chunks = append(t.chunks, new([chunkSize]T))
	}
	t.len++
	return i, t.at(i)
}

// A pool holds immutable lists of handles, each preceded by its length.
// A list is named by its chunk and offset, plus one; zero is the empty list.
type pool[T ~uint32] struct {
	chunks [][]T
}

func (p *pool[T]) add(list []T) uint32 {
	if len(list) == 0 {
		return 0
	}
	last := len(p.chunks) - 1
	if last < 0 || len(p.chunks[last])+len(list) >= chunkSize {
		p.chunks = append(p.chunks, make([]T, 0, max(chunkSize, len(list)+1)))
		last++
	}
	chunk := p.chunks[last]
	p.chunks[last] = append(append(chunk, T(len(list))), list...)
	return uint32(last<<chunkBits+len(chunk)) + 1
}

func (p *pool[T]) at(handle uint32) []T {
	if handle == 0 {
		return nil
	}
	rest := p.chunks[(handle-1)>>chunkBits][(handle-1)%chunkSize:]
	end := rest[0] + 1
	return rest[1:end:end]
}
