// Matching a command line against the table of options.
//
// Parsing only sorts the arguments by key, in order. What they mean is asked
// later, by the code that needs to know: usually "what came last?".

package driver

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"lucc/compile"
	"lucc/internal/diag"
)

// A setting is one option as it was given.
type setting struct {
	name  string // the table's spelling; empty for an input file
	value string
	on    bool // false for the no- form
}

// String spells s for a message.
func (s setting) String() string {
	if s.on {
		return s.name + s.value
	}
	return s.name[:2] + "no-" + s.name[2:] + s.value
}

type settings [numKeys][]setting

// last returns the setting that wins, or the zero value.
func (s *settings) last(k key) setting {
	if len(s[k]) == 0 {
		return setting{}
	}
	return s[k][len(s[k])-1]
}

// on reports whether an option was given and not taken back.
func (s *settings) on(k key) bool { return s.last(k).on }

// off reports whether the no- form of an option wins.
func (s *settings) off(k key) bool { return len(s[k]) > 0 && !s.on(k) }

// has reports whether the option with this spelling was given at all.
func (s *settings) has(k key, name string) bool {
	return slices.ContainsFunc(s[k], func(given setting) bool { return given.name == name })
}

func (s *settings) values(k key) (values []string) {
	for _, given := range s[k] {
		values = append(values, given.value)
	}
	return values
}

// parse adds args to s, and returns every fault in them.
func (s *settings) parse(args []string) error {
	var faults []error
	var forwarded []string // by -Wp and -Xpreprocessor
	for len(args) > 0 {
		arg := args[0]
		if args = args[1:]; arg == "-" || !strings.HasPrefix(arg, "-") {
			s[keyInput] = append(s[keyInput], setting{value: arg, on: true})
			continue
		}
		row, given := match(arg)
		if row == nil {
			if given, ok := tuningFlag(arg); ok {
				s[keyTuning] = append(s[keyTuning], given)
			} else {
				faults = append(faults, unrecognized(arg))
			}
			continue
		}
		if given.value == "" && (row.form == either || row.form == separate) {
			if len(args) == 0 {
				faults = append(faults, fmt.Errorf("missing argument to '%s'", arg))
				break
			}
			given.value, args = args[0], args[1:]
		}
		if err := row.check(arg, given); err != nil {
			faults = append(faults, err)
		}
		switch row.name {
		case "-Wp,":
			forwarded = append(forwarded, strings.Split(given.value, ",")...)
		case "-Xpreprocessor":
			forwarded = append(forwarded, given.value)
		}
		s[row.key] = append(s[row.key], given)
	}
	if forwarded != nil {
		faults = append(faults, s.parse(fromPreprocessor(forwarded)))
	}
	return errors.Join(faults...)
}

// fromPreprocessor translates cpp's own options, among which -MD and -MMD take a file.
func fromPreprocessor(args []string) (translated []string) {
	for _, arg := range args {
		if translated = append(translated, arg); arg == "-MD" || arg == "-MMD" {
			translated = append(translated, "-MF")
		}
	}
	return translated
}

// match finds the longest option that arg is a use of.
func match(arg string) (best *option, given setting) {
	positive := arg
	if len(arg) > 5 && arg[2:5] == "no-" {
		positive = arg[:2] + arg[5:]
	}
	for i := range options {
		row := &options[i]
		if row.form == heading || row.name[1] != arg[1] || best != nil && len(best.name) >= len(row.name) {
			continue
		}
		spelled := arg
		if row.form == toggle || row.form == toggleValue {
			spelled = positive
		}
		if rest, ok := strings.CutPrefix(spelled, row.name); ok {
			if value, ok := row.operand(rest); ok {
				best, given = row, setting{row.name, value, spelled == arg}
			}
		}
	}
	if best == nil && strings.HasPrefix(arg, "--") && len(arg) > len("--xyz") && arg[2] != '-' {
		return match(arg[1:]) // --static, --print-search-dirs, --std=c99
	}
	return best, given
}

// operand returns the value in what follows an option's name, and whether its form allows that.
func (o *option) operand(rest string) (value string, ok bool) {
	switch {
	case rest == "":
		return "", o.form != joined || o.operandName[0] == '['
	case o.form == joined || o.form == either:
		return rest, true
	case o.form == toggleValue || o.form == separate && o.name[1] == '-':
		return strings.CutPrefix(rest, "=")
	}
	return "", false
}

func (o *option) check(arg string, given setting) error {
	if o.key == keyRefused && given.on {
		return refusal(arg)
	}
	choices := strings.Trim(o.operandName, "[]")
	if given.value != "" && strings.Contains(choices, "|") && !slices.Contains(strings.Split(choices, "|"), given.value) {
		return fmt.Errorf("unrecognized command-line option '%s'; the valid arguments to '%s' are: %s", arg, o.name, strings.ReplaceAll(choices, "|", " "))
	}
	return nil
}

// refusal rejects an option that gcc knows. It has the words that build systems look for.
func refusal(arg string) error {
	return fmt.Errorf("unrecognized command-line option '%s': lucc does not implement it, and ignoring it would change the program", arg)
}

func unrecognized(arg string) error {
	if meant := diag.Closest(arg, spellings()); meant != "" {
		return fmt.Errorf("unrecognized command-line option '%s'; did you mean '%s'?", arg, meant)
	}
	return fmt.Errorf("unrecognized command-line option '%s'", arg)
}

// spellings yields every option that is complete in itself.
func spellings() iter.Seq[string] {
	var all []string
	for _, row := range &options {
		if row.form != heading && row.key != keyRefused {
			all = append(all, row.name)
		}
		if row.form == toggle {
			all = append(all, setting{name: row.name}.String())
		}
	}
	for name := range strings.FieldsSeq(tuningFlags) {
		all = append(all, "-f"+name, "-fno-"+name)
	}
	for _, name := range warningNames() {
		all = append(all, "-W"+name)
	}
	return slices.Values(all)
}

// listed reports whether a list of names, each between white space, has name.
// A name that ends in "=" stands for itself with any value.
func listed(list, name string) bool {
	if equals := strings.IndexByte(name, '='); equals >= 0 {
		name = name[:equals+1]
	}
	for rest := list; name != "" && !strings.ContainsAny(name, " \t\n"); {
		i := strings.Index(rest[1:], name) + 1
		if i == 0 {
			break
		}
		if rest[i-1] <= ' ' && rest[i+len(name)] <= ' ' {
			return true
		}
		rest = rest[i:]
	}
	return false
}

// tuningFlag recognises the switch of a pass: one of gcc's, or one of lucc's own.
func tuningFlag(arg string) (given setting, ok bool) {
	name, ok := strings.CutPrefix(arg, "-f")
	name, off := strings.CutPrefix(name, "no-")
	isOwn := func(flag compile.Flag) bool { return flag.Name == name }
	return setting{name: "-f" + name, on: !off}, ok && (listed(tuningFlags, name) || slices.ContainsFunc(compile.Flags(), isOwn))
}
