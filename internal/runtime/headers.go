// Package runtime holds the headers and support code that lucc carries inside itself.
package runtime

import (
	"embed"
	"io/fs"
	"path"
)

//go:embed include
var headers embed.FS

// Headers holds the headers that belong to the compiler rather than the C library.
type Headers struct{}

// Open implements fs.FS.
func (Headers) Open(name string) (fs.File, error) { return headers.Open(path.Join("include", name)) }
