// Reading the table: templates are expanded, and each form is translated into
// the Go literal that stands for it.

package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type table struct {
	operations []*operation
	byName     map[string]*operation
	spellings  []spelling
	templates  map[string][]string
}

type operation struct {
	name       string
	mnemonic   string
	forms      []string // Go literals
	signatures []string // the distinct lists of operands
}

func (op *operation) constant() string { return strings.ToUpper(op.name) }

// A spelling is a mnemonic that the assembler accepts for an operation.
type spelling struct {
	mnemonic string
	op       *operation
}

func parseTable(text string) (*table, error) {
	t := &table{byName: map[string]*operation{}, templates: map[string][]string{}}
	var template string
	for i, line := range strings.Split(text, "\n") {
		fields := strings.Fields(line)
		switch {
		case len(fields) == 0 || line[0] == '#':
		case line[0] == '\t':
			t.templates[template] = append(t.templates[template], line)
		case fields[0] == "define" && len(fields) == 2:
			template = fields[1]
		default:
			if err := t.addLine(line); err != nil {
				return nil, fmt.Errorf("%d: %w", i+1, err)
			}
		}
	}
	return t, nil
}

func (t *table) addLine(line string) error {
	if head, items, ok := strings.Cut(line, ": "); ok {
		return t.expand(strings.Fields(head), strings.Split(items, ", "))
	}
	fields := strings.Fields(line)
	if fields[0] != "alias" {
		return t.addForm(fields)
	}
	for _, name := range fields[2:] {
		if t.byName[name] == nil {
			return fmt.Errorf("no operation %q", name)
		}
		t.spellings = append(t.spellings, spelling{fields[1], t.byName[name]})
	}
	return nil
}

// expand adds the lines of the template head[0] once for each item.
func (t *table) expand(head, items []string) error {
	lines := t.templates[head[0]]
	if lines == nil {
		return fmt.Errorf("no template %q", head[0])
	}
	for _, item := range items {
		var args [10]string
		copy(args[:], slices.Insert(strings.Fields(item), 1, head[1:]...))
		var pairs []string
		for i, arg := range args {
			pairs = append(pairs, "$"+strconv.Itoa(i), arg)
		}
		replacer := strings.NewReplacer(pairs...)
		for _, line := range lines {
			if err := t.addLine(replacer.Replace(line)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *table) operation(field string) *operation {
	name, mnemonic, _ := strings.Cut(field, ":")
	op := t.byName[name]
	if op == nil {
		op = &operation{name: name, mnemonic: cmp.Or(mnemonic, name)}
		t.byName[name] = op
		t.operations = append(t.operations, op)
		t.spellings = append(t.spellings, spelling{op.mnemonic, op})
	}
	return op
}

var flagNames = map[string]string{
	"W": "setsW", "L": "setsL", "d64": "default64", "cc": "conditional", "bare": "bare",
	"xy": "needsXY", "got": "relaxable", "flip": "flippable", "lock": "lockable",
}

func (t *table) addForm(fields []string) error {
	if len(fields) < 4 {
		return errors.New("a form needs a name, sizes, operands and an encoding")
	}
	sizes, family, err := parseSizes(fields[1])
	if err != nil {
		return err
	}
	encoding, flags, err := parseEncoding(fields[3])
	if err != nil {
		return err
	}
	for _, flag := range fields[4:] {
		if flagNames[flag] == "" {
			return fmt.Errorf("no flag %q", flag)
		}
		flags = append(flags, flagNames[flag])
	}
	if slices.Contains(flags, "default64") {
		sizes += "|size0"
	}
	var operands string
	if fields[2] != "-" {
		operands = "arg" + strings.ReplaceAll(fields[2], ",", ", arg")
	}

	op := t.operation(fields[0])
	op.forms = append(op.forms, fmt.Sprintf("{pattern{%s}, %s, %s, %s, %s}",
		operands, sizes, family, encoding, cmp.Or(strings.Join(flags, "|"), "0")))
	if !slices.Contains(op.signatures, fields[2]) {
		op.signatures = append(op.signatures, fields[2])
	}
	return nil
}

var sizeNames = map[rune]string{'b': "size1", 'w': "size2", 'l': "size4", 'q': "size8", 'x': "sizeXMM", 'y': "size32"}

// parseSizes returns the set of sizes and the family that they belong to.
func parseSizes(field string) (sizes, family string, err error) {
	switch field[0] {
	case '-':
		return "anySize", "unsized", nil
	case 'f':
		return "size" + field[1:], "x87Real", nil
	case 'i':
		return "size" + field[1:], "x87Integer", nil
	case 'x', 'y':
		family = "vector"
	default:
		family = "integer"
	}
	var names []string
	for _, letter := range field {
		if sizeNames[letter] == "" {
			return "", "", fmt.Errorf("no size %q", letter)
		}
		names = append(names, sizeNames[letter])
	}
	return strings.Join(names, "|"), family, nil
}

// parseEncoding returns a form's prefix, map, digit and opcode, and the flags
// that they imply.
func parseEncoding(field string) (encoding string, flags []string, err error) {
	field, digit, _ := strings.Cut(field, "/")
	field, addend, _ := strings.Cut(field, "+")
	parts := strings.Split(field, ".")
	prefix, opcodeMap := "0", "0"
	for _, part := range parts[:len(parts)-1] {
		switch part {
		case "VEX":
			flags = append(flags, "vex")
		case "0F", "0F38", "0F3A":
			opcodeMap = "map" + part
		case "66", "67", "9B", "F2", "F3":
			prefix = "0x" + part
		default:
			return "", nil, fmt.Errorf("no prefix or map %q", part)
		}
	}
	opcode, opcodeErr := strconv.ParseUint(parts[len(parts)-1], 16, 16)
	offset, offsetErr := strconv.ParseUint(cmp.Or(addend, "0"), 16, 8)
	encoding = fmt.Sprintf("%s, %s, %s, 0x%02X", prefix, opcodeMap, cmp.Or(digit, "0"), opcode+offset)
	return encoding, flags, errors.Join(opcodeErr, offsetErr)
}
