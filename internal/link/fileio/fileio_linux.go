package fileio

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// Below this size one read costs less than a mapping and its page faults.
const mapThreshold = 16 << 10

type identity struct{ device, inode uint64 }

func identify(stat *unix.Stat_t) identity { return identity{stat.Dev, stat.Ino} }

// Open returns the contents of a file. Its error does not repeat the path.
func Open(path string) (Input, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return Input{}, err
	}
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil || stat.Mode&unix.S_IFMT == unix.S_IFIFO {
		return readStream(os.NewFile(uintptr(fd), path))
	}
	defer unix.Close(fd) //nolint:errcheck // only read from
	in := Input{id: identify(&stat), mapped: stat.Size >= mapThreshold}
	if in.mapped {
		in.Data, err = unix.Mmap(fd, 0, int(stat.Size), unix.PROT_READ, unix.MAP_PRIVATE)
		return in, err
	}
	in.Data = make([]byte, stat.Size)
	n, err := unix.Read(fd, in.Data)
	in.Data = in.Data[:max(n, 0)]
	return in, err
}

func readStream(file *os.File) (Input, error) {
	data, err := io.ReadAll(file)
	return Input{Data: data}, Cause(errors.Join(err, file.Close()))
}

// Close invalidates in.Data.
func (in *Input) Close() {
	if in.mapped {
		_ = unix.Munmap(in.Data) // fails only for a range that is not mapped
	}
	*in = Input{}
}

// IndexOf returns the position among inputs of the regular file at path, or -1.
func IndexOf(inputs []Input, path string) int {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return -1
	}
	for i := range inputs {
		if inputs[i].id == identify(&stat) {
			return i
		}
	}
	return -1
}

// createUnnamed returns a file that vanishes if the process dies, or nil where
// the system could not make one or could not name it later.
func createUnnamed(path string, perm fs.FileMode) *os.File {
	if unix.Access("/proc/self/fd", unix.F_OK) != nil {
		return nil
	}
	fd, err := unix.Open(filepath.Dir(path), unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, uint32(perm))
	if err != nil {
		return nil
	}
	return os.NewFile(uintptr(fd), path)
}

// nameUnnamed links file at path, in place of whatever is there. Another
// process may take the name once it is free; the last to finish wins.
func nameUnnamed(file *os.File, path string) error {
	source := "/proc/self/fd/" + strconv.Itoa(int(file.Fd()))
	for {
		err := unix.Linkat(unix.AT_FDCWD, source, unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
		if err != unix.EEXIST {
			return err
		}
		if err := unix.Unlink(path); err != nil && err != unix.ENOENT {
			return err
		}
	}
}
