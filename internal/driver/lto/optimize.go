// The optimizer's part in a link.

package lto

import (
	"errors"
	"fmt"
	"slices"

	"lucc/compile"
	"lucc/internal/link"
	"lucc/internal/source"
	"lucc/ir"
)

// A Compiler compiles a merged module, and reports whatever the user asked to see of that.
type Compiler func(m *ir.Module, options *compile.Options) (object []byte, err error)

// A unit is an object whose IR has been decoded.
type unit struct {
	*link.Unit
	heading
	image *ir.Image

	// symbols has, for each symbol of the image, what a reference to it means in the merged module.
	symbols []*ir.Symbol
}

// A group is the units that were compiled with the same options.
type group struct {
	options *compile.Options
	files   *source.Table
	units   []*unit
}

// Optimizer returns the linker's optimizer. The options give what does not
// affect the code, such as threads and reports.
func Optimizer(options compile.Options, compiler Compiler) link.Optimizer {
	return func(program *link.Program) (replacements []link.Replacement) {
		groups := formGroups(program, options)
		inAssembly := map[string]bool{}
		for _, g := range groups {
			for _, u := range g.units {
				for _, name := range u.asmNames {
					inAssembly[name] = true
				}
			}
		}
		for _, g := range groups {
			if len(g.units) == 0 {
				continue
			}
			r := g.replacement()
			needed := program.Needed(r.Units)
			m, err := g.merge(program, func(name string) bool { return inAssembly[name] || isCalledByCompiler(name) || needed(name) })
			if err == nil {
				r.Data, err = compiler(m, g.options)
			}
			if err != nil {
				program.Warn("%s: linking the code of the separate objects, since %v", r.Name, err)
				continue
			}
			replacements = append(replacements, r)
		}
		return replacements
	}
}

func formGroups(program *link.Program, base compile.Options) (groups []*group) {
	byOptions := map[string]*group{}
	join := func(u *link.Unit) error {
		start, data, err := parseSection(u)
		if err != nil {
			return err
		}
		g := byOptions[start.options]
		if g == nil {
			g = &group{files: new(source.Table)}
			if g.options, err = parseOptions(start.options, base); err != nil {
				return err
			}
			byOptions[start.options], groups = g, append(groups, g)
		}
		image, err := ir.Decode(data, g.files)
		if err == nil && definesOnly(u.Data, image.Module) {
			g.units = append(g.units, &unit{Unit: u, heading: start, image: image})
		}
		return err
	}
	for _, u := range program.Units {
		// Other versions and rewritten objects are everyday matters, and lose nothing but speed.
		if err := join(u); err != nil && !errors.Is(err, ir.ErrVersion) && !errors.Is(err, errAltered) {
			program.Warn("%s: linking its machine code, since %v", u.Name, err)
		}
	}
	return groups
}

func (g *group) replacement() link.Replacement {
	r := link.Replacement{Name: g.units[0].Name}
	if others := len(g.units) - 1; others > 0 {
		r.Name += fmt.Sprintf(" (optimized with %d more)", others)
	}
	for _, u := range g.units {
		r.Units = append(r.Units, u.Unit)
	}
	return r
}

// isCalledByCompiler reports whether optimization or code generation may add a
// reference to a name. A program that defines it must go on doing so.
func isCalledByCompiler(name string) bool {
	return len(name) > 2 && name[:2] == "__" || slices.Contains([]string{
		"memcpy", "memmove", "memset", "memcmp", "strlen", "puts", "putchar",
		"cos", "cosf", "tan", "tanf", "sincos", "sincosf", "sqrt", "sqrtf", "sqrtl", "sqrtf128", "abort",
	}, name)
}
