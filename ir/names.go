// The words of the text form, shared by its printer and its parser.

package ir

// TextVersion is the version of the text form, which its first line states.
const TextVersion = 1

// A bitNames gives the name of each bit of a set, from the lowest.
type bitNames []string

var (
	arithmeticFlagNames = bitNames{"nsw", "nuw", "exact", "finite", "nsz", "reassoc", "recip", "contract"}
	callFlagNames       = bitNames{"noreads", "nowrites", "noreturn", "twice", "fresh", "cold", "tail", "nobuiltin", 9: "frequent"}
	accessFlagNames     = bitNames{8: "volatile"}

	attrNames = bitNames{
		"direct", "used", "retained", "readonly", "mergeable", "cstring", "resolved", "constructor", "destructor",
		"alwaysinline", "inlinehint", "noinline", "noclone", "flatten", "hot", "rare", "naked", "unexposed",
	}
	traitNames = bitNames{
		"callssetjmp", "nullisvalid", "roundingmath", "nolibrary", "nooptimize", "optimizesize",
		"keepframepointer", "protectstack", "protectstackstrong", "protectstackalways", "trappingmath",
		"runscleanups",
	}

	kindNames       = []string{Function: "func", Variable: "data", Label: "label"}
	linkageNames    = []string{Internal: "internal", Private: "private", Weak: "weak", Common: "common", InlineOnly: "inlineonly"}
	visibilityNames = []string{Hidden: "hidden", Protected: "protected", InternalVisibility: "internalvisibility"}
	tlsNames        = []string{GlobalDynamic: "globaldynamic", LocalDynamic: "localdynamic", InitialExec: "initialexec", LocalExec: "localexec"}
	orderingNames   = []string{Relaxed: "relaxed", Acquire: "acquire", Release: "release", AcquireRelease: "acqrel", Sequential: "seqcst"}
	roleNames       = []string{Copied: "copied", ResultAddress: "result"}
)

func (names bitNames) of(set uint32) []string {
	var words []string
	for bit, name := range names {
		if name != "" && set&(1<<bit) != 0 {
			words = append(words, name)
		}
	}
	return words
}

func (op Op) isAccess() bool { return opTable[op].traits&accesses != 0 }

func (op Op) flagNames() bitNames {
	switch {
	case op.isAccess():
		return accessFlagNames
	case op == Call || op == Asm || op == AsmGoto:
		return callFlagNames
	}
	return arithmeticFlagNames
}

// naturalAlign is the alignment that an access has unless its text gives one.
func naturalAlign(op Op, accessed Type) int64 {
	if op == Load || op == Store || op == Atomic || op == CmpXchg {
		return Aligned(accessed.Size()).Align()
	}
	return 1
}

// accessedType returns the type that an access reads or writes.
func (f *Func) accessedType(v Value) Type {
	if f.Op(v) == Store {
		return f.AccessType(v)
	}
	return f.Type(v)
}
