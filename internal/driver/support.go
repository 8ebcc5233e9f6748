// lucc's support code and headers as files, and the cache that holds them.

package driver

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"lucc/internal/link/ar"
	"lucc/internal/runtime"
)

// compileSupport compiles a member of the runtime.
func compileSupport(name string, text []byte) ([]byte, error) {
	b, err := newBuild(strings.Fields(runtime.Flags + " -w -nostdinc"))
	if err != nil {
		return nil, err
	}
	j := &job{build: b, path: name, language: languageC, text: text}
	if j.run(); j.failed {
		return nil, errors.New(strings.TrimSpace(j.messages.String()))
	}
	return j.result, nil
}

// compileSupportOnce is compileSupport through the cache. The members that a
// static C library needs take longer to compile than the link takes.
func compileSupportOnce(name string, text []byte) ([]byte, error) {
	dir, err := userCache()
	if err != nil {
		return compileSupport(name, text)
	}
	path := filepath.Join(dir, stem(name)+".o")
	if data, err := os.ReadFile(path); err == nil && len(data) > 0 {
		return data, nil
	}
	data, err := compileSupport(name, text)
	if err == nil {
		_ = writeOutput(path, data) // a cache that cannot be written only costs time
	}
	return data, err
}

// supportArchive returns the whole runtime as an archive.
func supportArchive() ([]byte, error) {
	library := runtime.Library{Compile: compileSupport}
	var members []ar.Member
	for _, name := range library.Members() {
		data, err := library.Object(name)
		if err != nil {
			return nil, err
		}
		members = append(members, ar.Member{Name: withSuffix(name, ".o"), Data: data})
	}
	return ar.Build(members)
}

func hashOf(text string) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text))
	return fmt.Sprintf("%016x", hash.Sum64())
}

// buildHash tells builds of lucc apart. The start of a Go executable holds a digest of all of it.
func buildHash() string {
	start := make([]byte, 32<<10)
	self, _ := os.Executable()
	if f, err := os.Open(self); err == nil {
		_, _ = io.ReadFull(f, start)
		_ = f.Close()
	}
	return hashOf(string(start))
}

// userCache returns a directory that belongs to this user and this build of lucc.
func userCache() (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, "lucc", buildHash())
	return dir, os.MkdirAll(dir, 0o777)
}

// cacheDir is userCache, or a new temporary directory if the user has none.
func cacheDir() (string, error) {
	if dir, err := userCache(); err == nil {
		return dir, nil
	}
	return os.MkdirTemp("", "lucc")
}

// cachedFile returns the path of a file in the cache, making it if need be.
func cachedFile(name string, content func() ([]byte, error)) (string, error) {
	dir, err := cacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, name)
	if exists(path) {
		return path, nil
	}
	data, err := content()
	if err != nil {
		return "", err
	}
	return path, writeOutput(path, data)
}

// cachedHeaders returns a directory that holds lucc's own headers, for -nostdinc -isystem.
func cachedHeaders() (string, error) {
	dir, err := cacheDir()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, "include")
	return dir, fs.WalkDir(runtime.Headers{}, ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, name)
		if err != nil || exists(path) {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(path, 0o777)
		}
		text, err := fs.ReadFile(runtime.Headers{}, name)
		if err != nil {
			return err
		}
		return writeOutput(path, text)
	})
}
