// The options that travel with a unit, as words: NAME=NUMBER for a field of
// compile.Options or of its Code, and +NAME or -NAME for a switch.

package lto

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"lucc/compile"
	"lucc/ir"
)

// carried returns the fields of options that decide what code is made, by name.
func carried(options *compile.Options) (names []string, fields []reflect.Value) {
	names = []string{"Level", "InlineLimit"}
	for _, name := range names {
		fields = append(fields, reflect.ValueOf(options).Elem().FieldByName(name))
	}
	for field, value := range reflect.ValueOf(&options.Code).Elem().Fields() {
		names, fields = append(names, field.Name), append(fields, value)
	}
	return names, fields
}

// formatOptions gives the same text for options that give the same code.
func formatOptions(options *compile.Options) string {
	var words []string
	names, fields := carried(options)
	for i, field := range fields {
		if field.Kind() != reflect.String && !field.IsZero() {
			words = append(words, fmt.Sprintf("%s=%v", names[i], field))
		}
	}
	for _, flag := range compile.Flags() {
		switch on := flag.IsOn(options); {
		case on == flag.IsOn(&compile.Options{Level: options.Level}):
		case on:
			words = append(words, "+"+flag.Name)
		default:
			words = append(words, "-"+flag.Name)
		}
	}
	return strings.Join(words, " ")
}

// parseOptions returns base, with what formatOptions described in place of its own.
func parseOptions(text string, base compile.Options) (*compile.Options, error) {
	options := &base
	options.Switches = nil
	names, fields := carried(options)
	byName := map[string]reflect.Value{}
	for i, field := range fields {
		if field.Kind() != reflect.String {
			field.SetZero()
			byName[names[i]] = field
		}
	}
	for word := range strings.FieldsSeq(text) {
		name, value, isField := strings.Cut(word, "=")
		number, _ := strconv.ParseUint(value, 10, 31)
		switch field := byName[name]; {
		case !isField:
			options.Switches = append(options.Switches, compile.Switch{Name: word[1:], On: word[0] == '+'})
		case !field.IsValid():
			return nil, ir.ErrVersion
		case field.CanInt():
			field.SetInt(int64(number))
		case field.CanUint():
			field.SetUint(number)
		default:
			field.SetBool(true)
		}
	}
	return options, nil
}
