// Package source holds the files of a compilation and the positions within them.
package source

// A Pos names one byte of a file or of a macro expansion. Zero means none.
type Pos uint32
