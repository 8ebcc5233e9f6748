// Where headers and the C library are.
//
// The candidates cover the layouts of Debian (multiarch), Fedora (lib64), Arch
// and Alpine (lib), and any of these under --sysroot.

package driver

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lucc/internal/front/pp"
	"lucc/internal/runtime"
	"lucc/internal/target/amd64/predef"
)

const installLibc = "install the C library's development files: libc6-dev on Debian and Ubuntu, glibc-devel on Fedora, glibc on Arch, musl-dev on Alpine"

func (b *build) sysroot() string { return strings.TrimSuffix(b.last(keySysroot).value, "/") }

func (b *build) headerRoot() string {
	if b.on(keyHeaderRoot) {
		return strings.TrimSuffix(b.last(keyHeaderRoot).value, "/")
	}
	return b.sysroot()
}

// underRoot resolves a directory that is written as =/dir or $SYSROOT/dir.
func underRoot(root, dir string) string {
	for _, prefix := range []string{"=", "$SYSROOT"} {
		if rest, ok := strings.CutPrefix(dir, prefix); ok {
			return root + rest
		}
	}
	return dir
}

// environmentPath splits a variable like PATH, in which an empty part means the working directory.
func environmentPath(variable string) []string {
	dirs := filepath.SplitList(os.Getenv(variable))
	for i, dir := range dirs {
		if dir == "" {
			dirs[i] = "."
		}
	}
	return dirs
}

// A dirList holds directories that exist, each once under any name.
type dirList struct {
	root string
	seen []fs.FileInfo
}

func (l *dirList) admit(template pp.Dir, paths ...string) (dirs []pp.Dir) {
	for _, path := range paths {
		template.Path = underRoot(l.root, path)
		info, err := os.Stat(template.Path)
		if err == nil && info.IsDir() && !slices.ContainsFunc(l.seen, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
			l.seen, dirs = append(l.seen, info), append(dirs, template)
		}
	}
	return dirs
}

// includeDirs returns the search path for headers. As in gcc, a -I that names
// a system directory is dropped, which keeps #include_next working.
func (b *build) includeDirs() []pp.Dir {
	root := b.headerRoot()
	list, asSystem := dirList{root: root}, pp.Dir{System: true}
	system := list.admit(asSystem, append(b.values(keySystemDir), environmentPath("C_INCLUDE_PATH")...)...)
	if !b.on(keyNoStdInc) {
		system = append(system, pp.Dir{Path: "lucc", FS: runtime.Headers{}, System: true})
		system = append(system, list.admit(asSystem, root+"/usr/local/include", root+"/usr/include/"+predef.Triple, root+"/usr/include")...)
	}
	system = append(system, list.admit(asSystem, b.values(keyAfterDir)...)...)
	quoteList := dirList{root, slices.Clone(list.seen)}
	quoted := quoteList.admit(pp.Dir{QuoteOnly: true}, b.values(keyQuoteDir)...)
	user := list.admit(pp.Dir{}, append(b.values(keyIncludeDir), environmentPath("CPATH")...)...)
	return slices.Concat(quoted, user, system)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// systemLibraryDirs returns the directories under root that may hold libraries.
func systemLibraryDirs(root string) (dirs []string) {
	for _, dir := range []string{"/usr/lib/" + predef.Triple, "/lib/" + predef.Triple, "/usr/lib64", "/lib64", "/usr/lib", "/lib"} {
		if exists(root + dir) {
			dirs = append(dirs, root+dir)
		}
	}
	return dirs
}

// libraryDirs returns where start files are looked for, and libraries after -L.
func (b *build) libraryDirs() []string {
	return slices.Concat(b.values(keyPrefix), environmentPath("LIBRARY_PATH"), systemLibraryDirs(b.sysroot()))
}

// findIn returns the path of name in the first of dirs that has it, or "".
func findIn(dirs []string, name string) string {
	for _, dir := range dirs {
		if path := filepath.Join(dir, name); exists(path) {
			return path
		}
	}
	return ""
}

// startFiles returns the paths of some of the C library's objects.
func startFiles(dirs []string, names ...string) ([]string, error) {
	paths := make([]string, len(names))
	for i, name := range names {
		if paths[i] = findIn(dirs, name); paths[i] == "" {
			return nil, fmt.Errorf("cannot find %s; %s", name, installLibc)
		}
	}
	return paths, nil
}

// dynamicLoader returns the program interpreter of the C library in dirs.
// Both loaders may be installed, so it goes by a file that only glibc has.
func dynamicLoader(dirs []string) string {
	if libc := findIn(dirs, "libc.so"); libc != "" && !exists(filepath.Dir(libc)+"/libc_nonshared.a") {
		return predef.MuslLoader
	}
	return predef.GlibcLoader
}
