package fileio

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, path, want string) {
	t.Helper()
	in, err := Open(path)
	check(t, err)
	defer in.Close()
	if string(in.Data) != want {
		t.Errorf("%s holds %q, want %q", path, in.Data, want)
	}
}

func TestOutputAppearsOnlyOnCommit(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	check(t, WriteFile(path, []byte("old"), 0o666))
	start := func() *Output {
		out, err := Create(path, 0o666)
		check(t, err)
		_, err = out.WriteString("new")
		check(t, err)
		expect(t, path, "old")
		return out
	}
	start().Discard()
	check(t, start().Commit())
	expect(t, path, "new")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the directory holds %v", entries)
	}
}

func TestUpdateKeepsLinkAndMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	check(t, WriteFile(path, nil, 0o666))
	check(t, os.Chmod(path, 0o777))
	check(t, os.Symlink(path, path+"-link"))
	check(t, Update(path+"-link", []byte("new")))
	expect(t, path, "new")
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o777 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestDescriptorIsWrittenInPlace(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/fd as Linux has it")
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "redirected"))
	check(t, err)
	defer file.Close()
	check(t, WriteFile("/dev/fd/"+strconv.Itoa(int(file.Fd())), []byte("text"), 0o666))
	expect(t, file.Name(), "text")
}

func TestWritersMayRaceForOneName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	write := func() error {
		out, err := Create(path, 0o666)
		if err != nil {
			return err
		}
		if _, err := out.WriteString("whole"); err != nil {
			return err
		}
		return out.Commit()
	}
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for range 300 {
				if err := write(); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	writers.Wait()
	expect(t, path, "whole")
}
