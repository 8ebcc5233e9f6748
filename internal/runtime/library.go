package runtime

// A Library is the support code that compilers call and the C library lacks,
// as an archive whose members are compiled when a link needs them.
type Library struct {
	// Compile turns a member's C source, which includes no header, into an
	// object. It must use the options in Flags, and be safe for concurrent use.
	Compile func(name string, source []byte) ([]byte, error)
}

// Flags are the compiler options that the members are written for.
const Flags = "-O2 -fPIC -fvisibility=hidden -fno-builtin -fno-stack-protector"

// Replaces reports whether the runtime does the work of -lNAME.
func (Library) Replaces(library string) bool {
	return library == "gcc" || library == "gcc_eh" || library == "gcc_s" || library == "atomic"
}

// Member names the member that defines a symbol, or returns "".
func (Library) Member(symbol string) string { return "" }

// Members returns the names of all members.
func (Library) Members() []string { return nil }

// Object compiles a member.
func (lib Library) Object(member string) ([]byte, error) { return lib.Compile(member, nil) }
