// Writing the output.
//
// The file is cut into blocks of whole sections. A worker builds a block in a
// buffer that it reuses, hashes it for the build ID while it is still in the
// cache, and writes it at its offset. That takes no page faults in the output,
// and a full disk is an ordinary error.

package link

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/cespare/xxhash/v2"

	"lucc/internal/link/elffile"
	"lucc/internal/link/fileio"
	"lucc/internal/machine/psabi"
)

const blockSize = 256 << 10

// A block is a range of the file and the sections in it.
type block struct {
	start, end uint64
	sections   []*section
}

// scratch is the memory that one worker reuses.
type scratch struct {
	buf  []byte
	site psabi.Site
}

func (s *section) fileOffset() uint64 { return s.out.offset + s.offset }

func (l *linker) writeOutput() {
	perm := fs.FileMode(0o777)
	if l.relocatable {
		perm = 0o666
	}
	out, err := fileio.Create(l.output, perm)
	if err != nil {
		l.errorf("cannot create %s: %v", l.output, err)
		return
	}
	if _, seekErr := out.Seek(0, io.SeekStart); seekErr != nil { // a pipe
		image := make(memoryImage, l.fileSize())
		if err = l.writeBlocks(image); !l.failed {
			_, err = out.Write(image)
		}
	} else {
		err = l.writeBlocks(out)
	}
	if err == nil {
		l.run((*linker).writeMap, (*linker).writeDependencies)
	}
	if err != nil || l.failed {
		out.Discard()
	} else {
		err = out.Commit()
	}
	if err != nil {
		l.errorf("cannot write %s: %v", l.output, fileio.Cause(err))
	}
}

type memoryImage []byte

func (m memoryImage) WriteAt(data []byte, offset int64) (int, error) {
	return copy(m[offset:], data), nil
}

func (l *linker) fileSize() uint64 {
	return l.sectionTable + uint64(1+len(l.listed))*elffile.SectionSize
}

func (l *linker) writeBlocks(file io.WriterAt) error {
	blocks := l.cutBlocks()
	digests := make([]uint64, len(blocks))
	workers := make([]scratch, l.workers())
	failures := make([]error, len(workers))
	l.parallel(len(workers), len(blocks), func(worker, i int) {
		if failures[worker] != nil {
			return
		}
		data := l.buildBlock(blocks[i], &workers[worker])
		if l.hashBuildID {
			digests[i] = xxhash.Sum64(data)
		}
		_, failures[worker] = file.WriteAt(data, int64(blocks[i].start))
	})
	if err := errors.Join(failures...); err != nil || !l.hashBuildID || l.buildIDNote == nil {
		return err
	}
	var id []byte
	for len(id) < len(l.buildID) {
		id = binary.LittleEndian.AppendUint64(id, xxhash.Sum64(slices.Concat(id, elffile.Bytes(digests))))
	}
	_, err := file.WriteAt(id[:len(l.buildID)], int64(l.buildIDNote.fileOffset()+noteHeaderSize))
	return err
}

func (l *linker) cutBlocks() []block {
	headers := &section{out: &outputSection{}, fill: l.writeHeaders}
	headers.size = elffile.HeaderSize + uint64(len(l.segments))*elffile.SegmentSize
	table := &section{out: &outputSection{offset: l.sectionTable}, fill: l.writeSectionTable, size: l.fileSize() - l.sectionTable}

	blocks := []block{{}}
	add := func(s *section) {
		last := &blocks[len(blocks)-1]
		if start := s.fileOffset(); start-last.end > blockSize { // leave a hole
			blocks = append(blocks, block{start: start})
		} else if last.end-last.start >= blockSize {
			blocks = append(blocks, block{start: last.end})
		}
		last = &blocks[len(blocks)-1]
		last.sections, last.end = append(last.sections, s), s.fileOffset()+s.size
	}
	add(headers)
	for _, out := range l.listed {
		for _, s := range out.members {
			// What is all zeros is left to the gaps.
			if s.size > 0 && (s.data != nil || s.fill != nil) {
				add(s)
			}
		}
	}
	add(table)
	return blocks
}

func (l *linker) buildBlock(b block, w *scratch) []byte {
	size := int(b.end - b.start)
	if cap(w.buf) < size {
		w.buf = make([]byte, size, size+size/2)
	}
	done := uint64(0)
	for _, s := range b.sections {
		start := s.fileOffset() - b.start
		gap, buf := w.buf[done:start], w.buf[start:start+s.size:start+s.size]
		done = start + s.size
		clear(gap)
		if s.out.has(elf.SHF_EXECINSTR) && s.offset > 0 { // the pieces of .init run into each other
			l.pad(gap[max(len(gap)-int(s.align)+1, 0):])
		}
		l.buildSection(s, buf, &w.site)
	}
	return w.buf[:size]
}

func (l *linker) pad(gap []byte) {
	for i := len(gap) % len(l.abi.Nop); i < len(gap); {
		i += copy(gap[i:], l.abi.Nop)
	}
}

func (l *linker) buildSection(s *section, buf []byte, site *psabi.Site) {
	switch {
	case s.fill != nil:
		clear(buf)
		s.fill(buf)
	case s.pieces != nil:
		clear(buf)
		s.writePieces(buf)
	default:
		copy(buf, s.data)
	}
	switch {
	case len(s.relocs) == 0 || l.relocatable:
	case s.has(elf.SHF_ALLOC):
		l.relocate(s, buf, site)
	default:
		l.relocateUnloaded(s, buf, site)
	}
}

func (l *linker) writeHeaders(buf []byte) {
	header := elf.Header64{
		Type: uint16(elf.ET_EXEC), Machine: uint16(l.abi.Machine), Version: uint32(elf.EV_CURRENT),
		Entry: l.entryAddr, Ehsize: elffile.HeaderSize,
		Shoff: l.sectionTable, Shentsize: elffile.SectionSize,
		Shnum: uint16(1 + len(l.listed)), Shstrndx: uint16(l.sectionNames.out.index),
	}
	copy(header.Ident[:], elf.ELFMAG)
	header.Ident[elf.EI_CLASS] = byte(elf.ELFCLASS64)
	header.Ident[elf.EI_DATA] = byte(elf.ELFDATA2LSB)
	header.Ident[elf.EI_VERSION] = byte(elf.EV_CURRENT)
	for _, o := range l.objects {
		header.Flags |= o.file.Header.Flags
		if elf.OSABI(o.file.Header.Ident[elf.EI_OSABI]) == elf.ELFOSABI_LINUX { // it uses GNU extensions
			header.Ident[elf.EI_OSABI] = byte(elf.ELFOSABI_LINUX)
		}
	}
	if l.relocatable {
		header.Type = uint16(elf.ET_REL)
	} else {
		header.Phoff, header.Phentsize, header.Phnum = elffile.HeaderSize, elffile.SegmentSize, uint16(len(l.segments))
		if l.positionIndependent() {
			header.Type = uint16(elf.ET_DYN)
		}
	}
	elffile.Table[elf.Header64](buf)[0] = header
	copy(buf[elffile.HeaderSize:], elffile.Bytes(l.segments))
}

func (l *linker) writeSectionTable(buf []byte) {
	headers := elffile.Table[elf.Section64](buf)
	name := uint32(1)
	for _, out := range l.listed {
		header := &headers[out.index]
		*header = elf.Section64{
			Name: name, Type: uint32(out.typ), Flags: uint64(out.flags), Addr: out.addr, Off: out.offset,
			Size: out.size, Info: out.info, Addralign: out.align, Entsize: out.entrySize,
		}
		if out.link != nil {
			header.Link = out.link.index
		}
		if out.infoSection != nil {
			header.Info = out.infoSection.index
		}
		name += uint32(len(out.name) + 1)
	}
}
