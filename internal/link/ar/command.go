// The ar and ranlib commands.
//
// An archive is read whole, edited as a list, and written anew, so a command
// that fails leaves it as it was.

package ar

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lucc/internal/link/fileio"
)

const usage = `Usage: lucc ar [-]{dmpqrstx}[modifiers] [position] archive [file...]
 operations:
  r        - add files, replacing members of the same name
  q        - append files
  d        - delete members
  m        - move members to the end, or to a position
  t        - list members
  p        - print members
  x        - extract members
  s        - write the index of symbols, as ranlib does
 modifiers:
  [a] [b]  - put the files after or before the member named as position
  [S]      - write no index
  [T]      - make a thin archive, which holds paths instead of contents (--thin)
  [v]      - say what is done
  [D]      - store zero for dates and owners (always so)
  [c] [u] [U] [o] [l] - accepted; they change nothing
  @<file>  - read options from <file>
`

// A command is one run of ar.
type command struct {
	operation byte
	modifiers string
	position  string
	path      string
	files     []string
	stdout    io.Writer
	report    []byte // for stdout

	thin    bool
	members []Member
}

// Run is the ar command. Its arguments come without the program's name.
func Run(args []string, stdout io.Writer) error {
	c := &command{stdout: stdout}
	if answered, err := c.parse(args); answered || err != nil {
		return err
	}
	return c.run()
}

// Ranlib is the ranlib command.
func Ranlib(args []string, stdout io.Writer) error {
	var paths []string
	for _, arg := range args {
		switch {
		case arg == "-D", arg == "-U", arg == "-t":
		case arg == "-v", arg == "-V", arg == "--version":
			return say(stdout, "lucc ranlib (compatible with GNU ranlib) 2.40\n")
		case arg == "-h", arg == "--help":
			return say(stdout, "Usage: lucc ranlib archive...\nWrites each archive's index of symbols.\n")
		case strings.HasPrefix(arg, "-"):
			return fmt.Errorf("unrecognized option '%s'", arg)
		default:
			paths = append(paths, arg)
		}
	}
	if len(paths) == 0 {
		return errors.New("no archive named")
	}
	for _, path := range paths {
		if err := (&command{operation: 's', path: path, stdout: stdout}).run(); err != nil {
			return err
		}
	}
	return nil
}

func say(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return err
}

func (c *command) has(modifiers string) bool { return strings.ContainsAny(c.modifiers, modifiers) }

// parse reports whether the arguments only asked a question.
func (c *command) parse(args []string) (answered bool, err error) {
	var letters string
	for ; len(args) > 0 && (letters == "" || strings.HasPrefix(args[0], "-")); args = args[1:] {
		switch arg := args[0]; {
		case arg == "--version", arg == "-V", arg == "V":
			return true, say(c.stdout, "lucc ar (compatible with GNU ar) 2.40\n")
		case arg == "--help", arg == "-h":
			return true, say(c.stdout, usage)
		case arg == "--thin":
			c.modifiers += "T"
		case arg == "--plugin" && len(args) > 1:
			args = args[1:]
		case strings.HasPrefix(arg, "--plugin="), arg == "--":
		case strings.HasPrefix(arg, "--"):
			return false, fmt.Errorf("unrecognized option '%s'", arg)
		default:
			letters += strings.TrimPrefix(arg, "-")
		}
	}
	if err := c.parseLetters(letters); err != nil {
		return false, err
	}
	if c.has("abi") && len(args) > 0 {
		c.position, args = args[0], args[1:]
	}
	if len(args) == 0 {
		return false, errors.New("no archive named")
	}
	c.path, c.files = args[0], args[1:]
	return false, nil
}

func (c *command) parseLetters(letters string) error {
	for _, letter := range letters {
		switch {
		case strings.ContainsRune("abicsSTvDUuol", letter):
			c.modifiers += string(letter)
		case !strings.ContainsRune("dmpqrtx", letter):
			return fmt.Errorf("option '%c' is not supported", letter)
		case c.operation != 0 && c.operation != byte(letter):
			return fmt.Errorf("two operations given: '%c' and '%c'", c.operation, letter)
		default:
			c.operation = byte(letter)
		}
	}
	if c.operation == 0 && c.has("s") {
		c.operation = 's'
	}
	if c.operation == 0 {
		return errors.New("no operation given; see 'lucc ar --help'")
	}
	return nil
}

func (c *command) run() error {
	err := c.read()
	if err == nil {
		switch c.operation {
		case 't', 'p', 'x':
			err = c.inspect()
		default:
			err = c.edit()
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.path, fileio.Cause(err))
	}
	_, err = c.stdout.Write(c.report)
	return err
}

func readFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, fileio.Cause(err))
	}
	return data, nil
}

func (c *command) read() error {
	data, err := os.ReadFile(c.path)
	if adding := c.operation == 'r' || c.operation == 'q'; adding && (errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0) {
		c.thin = c.has("T")
		return nil
	}
	if err != nil {
		return err
	}
	archive, err := Parse(data)
	if err != nil {
		return err
	}
	if c.thin = archive.Thin; c.has("T") && !c.thin {
		return errors.New("an ordinary archive cannot be made thin")
	}
	c.members, err = archive.Members()
	return err
}

// nameOf returns the name that a file has as a member.
func (c *command) nameOf(file string) string {
	if !c.thin {
		return filepath.Base(file)
	}
	if filepath.IsAbs(file) {
		return file
	}
	from, to := resolveDir(c.path), resolveDir(file)
	if dir, err := filepath.Rel(from, to); err == nil {
		to = dir
	}
	return filepath.Join(to, filepath.Base(file))
}

// resolveDir returns the directory of a file, with no symbolic links in it.
func resolveDir(file string) string {
	dir, _ := filepath.Abs(filepath.Dir(file)) // on failure, reading the file reports why
	dir, _ = filepath.EvalSymlinks(dir)
	return dir
}

func (c *command) logf(format string, args ...any) {
	if c.has("v") {
		c.report = fmt.Appendf(c.report, format+"\n", args...)
	}
}

// fill reads the contents of a thin archive's member.
func (c *command) fill(m *Member) (err error) {
	if c.thin && m.Data == nil {
		m.Data, err = readFile(ThinPath(c.path, m.Name))
	}
	return err
}

func (c *command) inspect() error {
	missing := map[string]bool{}
	for _, file := range c.files {
		missing[c.nameOf(file)] = true
	}
	for _, m := range c.members {
		if _, named := missing[m.Name]; !named && len(c.files) > 0 {
			continue
		}
		missing[m.Name] = false
		if err := c.show(m); err != nil {
			return err
		}
	}
	for _, file := range c.files {
		if missing[c.nameOf(file)] {
			return fmt.Errorf("no member named %s", file)
		}
	}
	return nil
}

func (c *command) show(m Member) error {
	if c.operation != 't' || c.has("v") {
		if err := c.fill(&m); err != nil {
			return err
		}
	}
	switch c.operation {
	case 't':
		if c.has("v") {
			c.report = fmt.Appendf(c.report, "rw-r--r-- 0/0 %6d Jan  1 00:00 1970 ", len(m.Data))
		}
		if c.thin {
			m.Name = ThinPath(c.path, m.Name)
		}
		c.report = append(c.report, m.Name+"\n"...)
	case 'p':
		c.report = append(c.report, m.Data...)
	default:
		if c.thin || !filepath.IsLocal(m.Name) || filepath.Base(m.Name) != m.Name {
			return fmt.Errorf("cannot extract %s: only the plain names of an ordinary archive can be", m.Name)
		}
		c.logf("x - %s", m.Name)
		if err := fileio.WriteFile(m.Name, m.Data, 0o666); err != nil {
			return fmt.Errorf("cannot write %s: %w", m.Name, err)
		}
	}
	return nil
}

func (c *command) edit() error {
	var added []Member
	var err error
	switch c.operation {
	case 'r', 'q':
		added, err = c.readFiles()
	case 'd', 'm':
		added, err = c.takeOut()
	}
	if err != nil {
		return err
	}
	if c.operation == 'r' {
		added = c.replace(added)
	}
	at := len(c.members)
	if c.position != "" {
		name := c.nameOf(c.position)
		if at = slices.IndexFunc(c.members, func(m Member) bool { return m.Name == name }); at < 0 {
			return fmt.Errorf("no member named %s", c.position)
		} else if c.has("a") {
			at++
		}
	}
	for _, m := range added {
		c.logf("a - %s", m.Name)
	}
	c.members = slices.Insert(c.members, at, added...)
	for i := range c.members {
		if err := c.fill(&c.members[i]); err != nil {
			return err
		}
	}
	data, err := build(c.members, format{thin: c.thin, index: !c.has("S")})
	if err != nil {
		return err
	}
	return fileio.Update(c.path, data)
}

// readFiles reads the files to add. A thin archive gives up its members to another.
func (c *command) readFiles() ([]Member, error) {
	var members []Member
	for _, file := range c.files {
		data, err := readFile(file)
		if err != nil {
			return nil, err
		}
		inner, err := Parse(data)
		if err != nil || !c.thin {
			members = append(members, Member{Name: c.nameOf(file), Data: data})
			continue
		}
		nested, err := inner.Members()
		if err != nil || !inner.Thin {
			return nil, fmt.Errorf("cannot add %s: only a thin archive can go into a thin archive", file)
		}
		for _, m := range nested {
			members = append(members, Member{Name: c.nameOf(ThinPath(file, m.Name))})
		}
	}
	return members, nil
}

// positions returns where the members of each name are.
func (c *command) positions() map[string][]int {
	positions := map[string][]int{}
	for i, m := range c.members {
		positions[m.Name] = append(positions[m.Name], i)
	}
	return positions
}

// replace puts files in the place of members, and returns those that are new.
// A member is replaced once, so a/x.o and b/x.o both get in.
func (c *command) replace(files []Member) []Member {
	positions := c.positions()
	return slices.DeleteFunc(files, func(file Member) bool {
		at := positions[file.Name]
		if len(at) > 0 {
			c.logf("r - %s", file.Name)
			c.members[at[0]], positions[file.Name] = file, at[1:]
		}
		return len(at) > 0
	})
}

// takeOut removes the named members, and returns those that are to be moved.
func (c *command) takeOut() ([]Member, error) {
	var moved []Member
	positions, gone := c.positions(), map[uint64]bool{}
	for _, file := range c.files {
		name := c.nameOf(file)
		at := positions[name]
		switch {
		case len(at) == 0 && c.operation == 'm':
			return nil, fmt.Errorf("no member named %s", file)
		case len(at) == 0:
			continue
		case c.operation == 'm':
			moved = append(moved, c.members[at[0]])
		default:
			c.logf("d - %s", name)
		}
		gone[c.members[at[0]].Offset], positions[name] = true, at[1:]
	}
	c.members = slices.DeleteFunc(c.members, func(m Member) bool { return gone[m.Offset] })
	return moved, nil
}
