//go:build !linux

package fileio

import (
	"errors"
	"io/fs"
	"os"
	"slices"
)

type identity struct{ info fs.FileInfo }

// Open returns the contents of a file. Its error does not repeat the path.
func Open(path string) (Input, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Input{}, Cause(err)
	}
	data, err := os.ReadFile(path)
	return Input{Data: data, id: identity{info}}, Cause(err)
}

// Close invalidates in.Data.
func (in *Input) Close() { *in = Input{} }

// IndexOf returns the position among inputs of the regular file at path, or -1.
func IndexOf(inputs []Input, path string) int {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return -1
	}
	return slices.IndexFunc(inputs, func(in Input) bool { return os.SameFile(in.id.info, info) })
}

func createUnnamed(string, fs.FileMode) *os.File { return nil }

func nameUnnamed(*os.File, string) error { return errors.ErrUnsupported }
