// Link times lucc's linker beside GNU ld, lld and mold. Run it from the
// project's root, with gcc installed:
//
//	go run ./bench/link
//
// Every linker gets the command line that gcc would give it, and every program
// is run to check it. A linker that is not installed is left out.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

var (
	runs = flag.Int("runs", 21, "links to time for each figure")
	keep = flag.String("dir", "", "keep the inputs in this directory")
)

// A linker is a program and the options that it needs before the common ones.
type linker struct {
	name    string
	command []string
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := measureAll(); err != nil {
		log.Fatal(err)
	}
}

func measureAll() error {
	temp, err := os.MkdirTemp("", "lucc-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	dir, err := filepath.Abs(cmp.Or(*keep, temp))
	if err != nil {
		return err
	}
	ours := filepath.Join(dir, "ld.lucc")
	if _, err := run(".", "go", "build", "-o", ours, "./cmd/lucc"); err != nil {
		return err
	}
	linkers := slices.DeleteFunc([]linker{
		{"lucc", []string{ours}},
		{"GNU ld", []string{"ld.bfd"}},
		{"lld", []string{lld()}},
		{"mold", []string{"mold", "--no-fork"}},
	}, func(l linker) bool {
		_, err := exec.LookPath(l.command[0])
		return err != nil
	})
	programs, err := generate(dir)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "program\tlinker\twall ms\tCPU ms\tlucc's wall ÷ this\t")
	for _, p := range programs {
		times, err := measure(dir, p, linkers)
		if err != nil {
			return err
		}
		for i, t := range times {
			fmt.Fprintf(table, "%s\t%s\t%.1f\t%.1f\t%.2f\t\n", p.name, linkers[i].name,
				t.wall.Seconds()*1000, t.cpu.Seconds()*1000, t.ratio(times[0]))
		}
	}
	return table.Flush()
}

// lld returns the name of lld, which Debian installs with its version.
func lld() string {
	if paths, _ := filepath.Glob("/usr/bin/ld.lld*"); len(paths) > 0 {
		return paths[0]
	}
	return "ld.lld"
}

// A timing holds the least of several runs, which other load disturbs least.
type timing struct{ wall, cpu time.Duration }

func (t timing) ratio(ours timing) float64 { return ours.wall.Seconds() / t.wall.Seconds() }

// measure lets the linkers take turns, so that all see the same conditions.
func measure(dir string, p program, linkers []linker) ([]timing, error) {
	args, err := linkerArgs(dir, p)
	if err != nil {
		return nil, err
	}
	times := slices.Repeat([]timing{{time.Hour, time.Hour}}, len(linkers))
	for range *runs {
		for i, l := range linkers {
			if err := os.RemoveAll(filepath.Join(dir, "a.out")); err != nil {
				return nil, err
			}
			cmd := exec.Command(l.command[0], slices.Concat(l.command[1:], args)...)
			cmd.Dir, cmd.Stderr = dir, os.Stderr
			start := time.Now()
			if err := cmd.Run(); err != nil {
				return nil, fmt.Errorf("%s on %s: %w", l.name, p.name, err)
			}
			times[i].wall = min(times[i].wall, time.Since(start))
			times[i].cpu = min(times[i].cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
			if output, err := run(dir, "./a.out"); err != nil || output != p.output {
				return nil, fmt.Errorf("%s linked by %s printed %q: %w", p.name, l.name, output, err)
			}
		}
	}
	return times, nil
}

// linkerArgs asks gcc for its linker's command line, and drops the LTO plugin from it.
func linkerArgs(dir string, p program) ([]string, error) {
	output, err := run(dir, "gcc", slices.Concat([]string{"-###", "-fno-use-linker-plugin"}, p.args)...)
	for line := range strings.Lines(output) {
		if _, args, ok := strings.Cut(line, "collect2 "); ok {
			return strings.Fields(strings.ReplaceAll(args, `"`, "")), nil
		}
	}
	return nil, cmp.Or(err, fmt.Errorf("gcc -### shows no link:\n%s", output))
}

func run(dir, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return string(output), err
}
