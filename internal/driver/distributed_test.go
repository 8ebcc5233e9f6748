package driver

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"lucc/internal/testenv"
)

// A workspace is a directory with a small program, in which commands run. TestMain has put lucc on PATH.
type workspace struct {
	*testing.T
	dir string
	env []string
}

func newWorkspace(t *testing.T) *workspace {
	w := &workspace{T: t, dir: t.TempDir()}
	w.write("value.h", "#define VALUE 1\n")
	w.write("main.c", "#include <stddef.h>\n#include <stdio.h>\n#include \"value.h\"\nint main(void) { printf(\"%d\", VALUE); }\n")
	return w
}

func (w *workspace) write(name, text string) {
	if err := os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o644); err != nil {
		w.Fatal(err)
	}
}

func (w *workspace) run(program string, args ...string) string {
	w.Helper()
	command := exec.Command(program, args...)
	command.Dir, command.Env = w.dir, append(os.Environ(), w.env...)
	output, err := command.CombinedOutput()
	if err != nil {
		w.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

// buildThrough compiles the program under a wrapper, and checks what it prints.
func (w *workspace) buildThrough(wrapper, want string) {
	w.Helper()
	w.run(wrapper, "lucc", "-O2", "-MD", "-c", "main.c", "-o", "main.o")
	if got := w.run("lucc", "run", "main.o"); got != want {
		w.Errorf("the program printed %q, want %q", got, want)
	}
}

func TestCcache(t *testing.T) {
	ccache, w := testenv.Tool(t, "ccache"), newWorkspace(t)
	w.env = []string{"CCACHE_DIR=" + t.TempDir(), "CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime"}
	w.buildThrough(ccache, "1")
	w.buildThrough(ccache, "1")
	w.write("value.h", "#define VALUE 22\n")
	w.buildThrough(ccache, "22")
	if stats := w.run(ccache, "--print-stats"); !strings.Contains(stats, "\ndirect_cache_hit\t1\n") {
		t.Errorf("want one direct hit:\n%s", stats)
	}
}

func TestDistcc(t *testing.T) {
	distcc, distccd, w := testenv.Tool(t, "distcc"), testenv.Tool(t, "distccd"), newWorkspace(t)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_ = listener.SetDeadline(time.Now().Add(time.Minute))

	// The server gives up root, so it needs a copy of lucc that anyone can reach.
	public, err := os.MkdirTemp("", "lucc")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(public)
	w.run("cp", testenv.Tool(t, "lucc"), public)
	w.write("commands", filepath.Join(public, "lucc")+"\n")
	w.run("cp", "commands", public)
	w.run("chmod", "-R", "a+rX", public)

	served := make(chan error, 1)
	go func() { served <- serveOnce(listener, distccd, filepath.Join(public, "commands")) }()
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	w.env = []string{"DISTCC_HOSTS=127.0.0.1:" + port, "DISTCC_FALLBACK=0", "DISTCC_DIR=" + t.TempDir()}
	w.buildThrough(distcc, "1")
	if err := <-served; err != nil {
		t.Error(err)
	}
}

// serveOnce hands the next connection to distccd, which may run only the listed commands.
func serveOnce(listener *net.TCPListener, distccd, commandList string) error {
	connection, err := listener.AcceptTCP()
	if err != nil {
		return err
	}
	defer connection.Close()
	socket, err := connection.File()
	if err != nil {
		return err
	}
	defer socket.Close()
	server := exec.Command(distccd, "--inetd", "--allow", "127.0.0.1", "--log-stderr", "--log-level", "error")
	server.Env = append(os.Environ(), "DISTCC_CMDLIST="+commandList)
	server.Stdin, server.Stdout, server.Stderr = socket, socket, os.Stderr
	return server.Run()
}
