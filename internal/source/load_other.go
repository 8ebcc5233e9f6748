//go:build !unix

package source

import (
	"errors"
	"hash/fnv"
	"os"
	"path/filepath"
)

// Read returns the bytes of a file. The error does not repeat the path.
func (l *Loader) Read(path string) ([]byte, Identity, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, Identity{}, errors.Unwrap(err)
	}
	defer f.Close() //nolint:errcheck // nothing was written
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, Identity{}, err
	}
	hash := fnv.New64a()
	hash.Write([]byte(absolute))
	text, err := ReadStream(f)
	return text, Identity{hash.Sum64()}, err
}
