// Merging equal strings and constants.
//
// A mergeable section is cut into pieces. The first piece with given contents
// stays where it is and stands for all later ones. Workers share out the
// pieces by hash, and each finds first occurrences in a table of its own, so
// they need no locks and their number does not affect the result.
//
// Cost: linear in bytes. Finding the piece at an offset takes constant time.

package link

import (
	"bytes"
	"debug/elf"
	"hash/maphash"
	"math"
	"math/bits"
)

// pieces describes a section that was cut up.
type pieces struct {
	list []piece // and one more, which starts at the end of the section
	// firstIn holds, for every granule of the section, the piece that its
	// first byte belongs to.
	firstIn []uint32
	pool    []*section // all sections that were merged with this one
	self    uint32     // its index in pool
}

const granule = 32

type piece struct {
	start uint32
	// original is the first piece with the same contents.
	original pieceRef
	// hash and offset are never needed together, and share a field: the hash
	// of the contents, and from place on the offset in the output section.
	hashOrOffset uint32
}

type pieceRef struct{ section, piece uint32 }

func (s *section) pieceData(i uint32) []byte {
	return s.data[s.pieces.list[i].start:s.pieces.list[i+1].start]
}

func isMergeable(s *section) bool {
	return s.has(elf.SHF_MERGE) && !s.has(elf.SHF_WRITE|elf.SHF_TLS) && len(s.relocs) == 0 &&
		s.entrySize != 0 && len(s.data) > 0 && len(s.data)%int(s.entrySize) == 0
}

func (l *linker) mergeConstants() {
	var all []*section
	var pools [][]*section
	for _, out := range l.outputs {
		for _, pool := range poolsOf(out) {
			pools = append(pools, pool)
			for i, s := range pool {
				s.pieces = &pieces{pool: pool, self: uint32(i)}
			}
			all = append(all, pool...)
		}
	}
	seed, workers := maphash.MakeSeed(), l.workers()
	l.parallel(workers, len(all), func(_, i int) { all[i].cut(seed) })
	l.parallel(workers, len(pools)*workers, func(_, i int) {
		findOriginals(pools[i/workers], uint32(i%workers), uint32(workers))
	})
}

// poolsOf groups the mergeable members of a section by the shape of their pieces.
func poolsOf(out *outputSection) [][]*section {
	type shape struct {
		entrySize, align uint32
		strings          bool
	}
	var pools [][]*section
	var index map[shape]int
	var size uint64
	for _, s := range out.members {
		if size += s.size + uint64(s.align); isMergeable(s) && size < math.MaxUint32/4 { // offsets have 32 bits
			key := shape{s.entrySize, s.align, s.has(elf.SHF_STRINGS)}
			if index == nil {
				index = map[shape]int{}
			}
			if _, ok := index[key]; !ok {
				index[key] = len(pools)
				pools = append(pools, nil)
			}
			pools[index[key]] = append(pools[index[key]], s)
		}
	}
	return pools
}

// cut splits a section into pieces and hashes them.
func (s *section) cut(seed maphash.Seed) {
	p := s.pieces
	count := len(s.data) / int(s.entrySize)
	if s.has(elf.SHF_STRINGS) && s.entrySize == 1 {
		count = bytes.Count(s.data, []byte{0})
	}
	p.list = make([]piece, 0, count+2)
	p.firstIn = make([]uint32, 0, len(s.data)/granule+1)
	for start := 0; start < len(s.data); {
		end := start + s.pieceLength(s.data[start:])
		for len(p.firstIn)*granule < end {
			p.firstIn = append(p.firstIn, uint32(len(p.list)))
		}
		p.list = append(p.list, piece{start: uint32(start), hashOrOffset: uint32(maphash.Bytes(seed, s.data[start:end]))})
		start = end
	}
	p.list = append(p.list, piece{start: uint32(len(s.data))})
}

// pieceLength returns the length of the piece that data starts with.
func (s *section) pieceLength(data []byte) int {
	unit := int(s.entrySize)
	if !s.has(elf.SHF_STRINGS) {
		return unit
	}
	if unit == 1 {
		if end := bytes.IndexByte(data, 0); end >= 0 {
			return end + 1
		}
		return len(data)
	}
	for end := unit; end < len(data); end += unit {
		if bytes.Count(data[end-unit:end], []byte{0}) == unit {
			return end
		}
	}
	return len(data)
}

// An originalTable is an open-addressed set of the distinct pieces seen so far.
type originalTable struct {
	entries []original
	count   int
}

type original struct {
	ref         pieceRef
	hash, start uint32
	length      uint32 // zero if the entry is free
}

// findOriginals sets piece.original for one share of a pool's pieces.
func findOriginals(pool []*section, share, shares uint32) {
	var table originalTable
	total, done := 0, 0
	for _, s := range pool {
		total += len(s.pieces.list)
	}
	for i, s := range pool {
		list := s.pieces.list
		if done += len(list); !table.hasRoom(len(list)) {
			// Expect the rest to bring new pieces at the rate so far, but do not trust a small sample.
			needed := table.count + len(list)
			table.resize(max(needed, min(table.count*total/done, 16*needed)))
		}
		for j := range uint32(len(list) - 1) {
			if hash := list[j].hashOrOffset; hash>>16*shares>>16 == share {
				candidate := original{pieceRef{uint32(i), j}, hash, list[j].start, list[j+1].start - list[j].start}
				list[j].original = table.add(pool, candidate)
			}
		}
	}
}

// add returns the first piece that equals candidate.
func (t *originalTable) add(pool []*section, candidate original) pieceRef {
	mask := uint32(len(t.entries) - 1)
	for i := candidate.hash & mask; ; i = (i + 1) & mask {
		entry := &t.entries[i]
		if entry.length == 0 {
			*entry = candidate
			t.count++
			return candidate.ref
		}
		if entry.hash == candidate.hash && bytes.Equal(entry.data(pool), candidate.data(pool)) {
			return entry.ref
		}
	}
}

func (o *original) data(pool []*section) []byte {
	return pool[o.ref.section].data[o.start : o.start+o.length]
}

func (t *originalTable) hasRoom(more int) bool { return 4*(t.count+more) <= 3*len(t.entries) }

// resize makes room for so many entries.
func (t *originalTable) resize(count int) {
	old := t.entries
	t.entries = make([]original, 1<<bits.Len(uint(count+count/3+1)))
	// A fresh page that is read before it is written faults twice, and the second fault stops every thread.
	for i := 0; i < len(t.entries); i += 128 {
		t.entries[i].length = 0
	}
	mask := uint32(len(t.entries) - 1)
	for _, entry := range old {
		if entry.length == 0 {
			continue
		}
		i := entry.hash & mask
		for t.entries[i].length != 0 {
			i = (i + 1) & mask
		}
		t.entries[i] = entry
	}
}

// placePieces gives each piece of a section that has been placed its offset,
// and sets the section's size. Earlier sections of the pool must be done.
func (s *section) placePieces() {
	p := s.pieces
	next, align := uint32(s.offset), s.align
	for i := range uint32(len(p.list) - 1) {
		piece := &p.list[i]
		if first := piece.original; first != (pieceRef{p.self, i}) {
			piece.hashOrOffset = p.pool[first.section].pieces.list[first.piece].hashOrOffset
			continue
		}
		next = (next + align - 1) &^ (align - 1)
		piece.hashOrOffset = next
		next += p.list[i+1].start - piece.start
	}
	s.size = uint64(next) - s.offset
}

// writePieces copies the pieces that stayed in a section into zeroed memory.
func (s *section) writePieces(buf []byte) {
	p := s.pieces
	for i := range uint32(len(p.list) - 1) {
		if piece := &p.list[i]; piece.original == (pieceRef{p.self, i}) {
			copy(buf[uint64(piece.hashOrOffset)-s.offset:], s.pieceData(i))
		}
	}
}

// addrOf returns the address of the byte that was at an offset in the input.
func (s *section) addrOf(offset uint64) uint64 {
	p := s.pieces
	if p == nil {
		return s.addr() + offset
	}
	i := len(p.list) - 2
	if offset < uint64(len(s.data)) {
		for i = int(p.firstIn[offset/granule]); uint64(p.list[i+1].start) <= offset; {
			i++
		}
	}
	return s.out.addr + uint64(p.list[i].hashOrOffset) + offset - uint64(p.list[i].start)
}
