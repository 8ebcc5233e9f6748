// Package fileio reads whole files without copying them, and writes files
// that appear complete or not at all.
package fileio

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// An Input is the contents of a file.
type Input struct {
	Data   []byte // read-only
	mapped bool
	id     identity
}

// An Output is a file being written. Nothing is at its path until Commit.
type Output struct {
	*os.File
	path    string
	temp    string // the file's present name, if it has one of its own
	unnamed bool
}

// Create starts the file that will replace path. A device, a pipe or an open
// descriptor, such as /dev/null or /dev/stdout, is written in place.
func Create(path string, perm fs.FileMode) (*Output, error) {
	out := &Output{path: path}
	var err error
	if info, statErr := os.Stat(path); statErr == nil && (!info.Mode().IsRegular() || namesDescriptor(path)) {
		out.File, err = os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0)
	} else if out.File = createUnnamed(path, perm); out.File != nil {
		out.unnamed = true
	} else {
		out.temp = filepath.Join(filepath.Dir(path), ".lucc-"+strconv.FormatUint(rand.Uint64(), 36))
		out.File, err = os.OpenFile(out.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	}
	if err != nil {
		return nil, Cause(err)
	}
	return out, nil
}

// namesDescriptor reports whether path is a link to a file that some process
// has open. Replacing the link would not reach the file.
func namesDescriptor(path string) bool {
	path = filepath.Clean(path)
	return path == "/dev/stdout" || path == "/dev/stderr" ||
		strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/")
}

// Commit closes the file and gives it its name.
func (out *Output) Commit() error {
	var err error
	if out.unnamed {
		err = nameUnnamed(out.File, out.path)
	}
	if closeErr := out.Close(); err == nil {
		err = closeErr
	}
	if err == nil && out.temp != "" {
		err = os.Rename(out.temp, out.path)
	}
	if err != nil {
		out.Discard()
	}
	return Cause(err)
}

// Discard abandons the file, and leaves what was at its path.
func (out *Output) Discard() {
	_ = out.Close() // the contents no longer matter
	if out.temp != "" {
		_ = os.Remove(out.temp)
	}
}

// WriteFile replaces path with data.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	out, err := Create(path, perm)
	if err != nil {
		return err
	}
	if _, err := out.Write(data); err != nil {
		out.Discard()
		return Cause(err)
	}
	return out.Commit()
}

// Cause strips an error of the operation and path that package os adds.
func Cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}

// Update replaces the contents of a file as an editor would: it follows a
// symbolic link, and keeps the permissions. A new file is readable by all.
func Update(path string, data []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return WriteFile(path, data, 0o666)
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return Cause(err)
	}
	if err := WriteFile(path, data, info.Mode().Perm()); err != nil || !info.Mode().IsRegular() {
		return err
	}
	return Cause(os.Chmod(path, info.Mode())) // the umask may have taken bits away
}
