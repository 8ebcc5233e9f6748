//go:build unix

package source

import (
	"io"
	"syscall"
)

// Read returns the bytes of a file in four system calls; package os takes nine.
// The error does not repeat the path.
func (l *Loader) Read(path string) ([]byte, Identity, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, Identity{}, err
	}
	defer syscall.Close(fd) //nolint:errcheck // nothing was written
	var stat syscall.Stat_t
	if err := syscall.Fstat(fd, &stat); err != nil {
		return nil, Identity{}, err
	}
	id := Identity{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev differs between systems
	if stat.Mode&syscall.S_IFMT != syscall.S_IFREG || stat.Size == 0 {
		text, err := ReadStream(descriptor(fd))
		return text, id, err
	}
	if stat.Size > MaxFileSize {
		return nil, id, ErrTooLarge
	}
	text := l.Buffer(int(stat.Size))
	_, err = io.ReadFull(descriptor(fd), text)
	return text, id, err
}

type descriptor int

func (fd descriptor) Read(buf []byte) (int, error) {
	n, err := syscall.Read(int(fd), buf)
	if n == 0 && err == nil {
		err = io.EOF
	}
	return max(n, 0), err
}
