// Package identity says what lucc calls itself, to the driver and to programs.
package identity

// Version is lucc's own version.
const Version = "0.1.0"

// The release of gcc that lucc passes for.
const (
	GCCMajor = "12"
	GCCMinor = "2"
	GCCPatch = "0"
)

// GCCVersion is that release in full.
const GCCVersion = GCCMajor + "." + GCCMinor + "." + GCCPatch

// Macros are the same for every target and every command line.
const Macros = `#define __lucc__ 1
#define __lucc_version__ "` + Version + `"
#define __GNUC__ ` + GCCMajor + `
#define __GNUC_MINOR__ ` + GCCMinor + `
#define __GNUC_PATCHLEVEL__ ` + GCCPatch + `
#define __VERSION__ "` + GCCVersion + `"
#define __GXX_ABI_VERSION 1017
#define __GNUC_EXECUTION_CHARSET_NAME "UTF-8"
#define __GNUC_WIDE_EXECUTION_CHARSET_NAME "UTF-32LE"
#define __PRAGMA_REDEFINE_EXTNAME 1
#define __BITINT_MAXWIDTH__ 128
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __STDC_EMBED_NOT_FOUND__ 0
#define __STDC_EMBED_FOUND__ 1
#define __STDC_EMBED_EMPTY__ 2
`
