// Package link is lucc's ELF linker.
package link

// Link runs a job. If ok is false, diagnostics holds at least one error and
// no output was written.
func Link(job *Job) (diagnostics []Diagnostic, ok bool) {
	return []Diagnostic{{Text: "the built-in linker is not implemented yet; use -fuse-ld=bfd"}}, false
}
