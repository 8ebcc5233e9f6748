// Reading files from disk.

package source

import (
	"errors"
	"io"
)

// MaxFileSize is the size of the largest file that is read.
const MaxFileSize = 1 << 30

// ErrTooLarge reports a file of more than MaxFileSize bytes.
var ErrTooLarge = errors.New("file is larger than the limit of 1 GiB")

// An Identity is the same for all paths that lead to one file.
type Identity [2]uint64

// A Loader reads files into shared blocks, so that a hundred headers touch no
// more pages than their text needs. The zero value is ready to use.
type Loader struct{ free []byte }

// Buffer returns size bytes with room for Padding more.
func (l *Loader) Buffer(size int) []byte {
	const block = 128 << 10
	room := size + Padding
	if room > len(l.free) {
		if room > block/4 {
			return make([]byte, size, room)
		}
		l.free = make([]byte, block)
	}
	buf := l.free[:size:room]
	l.free = l.free[room:]
	return buf
}

// ReadStream reads input whose size is not known beforehand.
func ReadStream(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, MaxFileSize+1))
	if len(text) > MaxFileSize {
		return nil, ErrTooLarge
	}
	return text, err
}
