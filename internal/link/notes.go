// What the output says about itself as a whole.

package link

import (
	"debug/elf"
	"slices"

	"lucc/internal/link/elffile"
)

const (
	noteHeaderSize = 16 // with the owner's name
	noteBuildID    = 3
	notePackage    = 0xcafe1a7e
)

func (l *linker) buildNotes() {
	if l.buildID != nil {
		l.buildIDNote = l.addNote(".note.gnu.build-id", "GNU", noteBuildID, l.buildID)
	}
	if l.packageMetadata != "" {
		l.addNote(".note.package", "FDO", notePackage, []byte(l.packageMetadata+"\x00"))
	}
	if o := l.execStackUser(); o != nil && l.execStack == byDefault {
		l.execStack = allow
		l.warnf("%s asks for an executable stack; pass -z execstack or -z noexecstack to choose", o.name)
	}
}

// addNote adds a note whose owner has a name of three letters.
func (l *linker) addNote(name, owner string, typ uint32, contents []byte) *section {
	header := elffile.Bytes([]uint32{4, uint32(len(contents)), typ})
	padding := make([]byte, -len(contents)&3)
	return l.addTable(name, elf.SHT_NOTE, 4, slices.Concat(header, []byte(owner+"\x00"), contents, padding))
}

func (l *linker) execStackUser() *object {
	for _, o := range l.objects {
		if o.wantsExec {
			return o
		}
	}
	return nil
}
