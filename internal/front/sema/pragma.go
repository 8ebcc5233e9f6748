// Pragmas that affect declarations and statements.

package sema

import (
	"slices"
	"strconv"
	"strings"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/source"
)

type pragmaState struct {
	pack         int
	packStack    []savedPack
	visibilities []ast.Visibility
	options      functionOptions
	optionStack  []functionOptions
	weak         []weakPragma
	renames      map[ast.Name]string
	unroll       uint16
}

type savedPack struct {
	label string
	pack  int
}

type functionOptions struct{ target, optimize string }

type weakPragma struct {
	name, target string
	pos          source.Pos
}

// Pragma applies a pragma, given as the spellings of its tokens.
func (c *Checker) Pragma(pos source.Pos, words []string) {
	isPunctuation := func(w string) bool { return w == "(" || w == ")" || w == "," || w == "=" }
	words = slices.DeleteFunc(words, isPunctuation)
	if len(words) > 1 && words[0] == "GCC" {
		words = words[1:]
	}
	if len(words) > 0 && !c.applyPragma(pos, words[0], words[1:]) {
		c.warnf(diag.Pragmas, pos, "malformed '#pragma %s' ignored", words[0])
	}
}

func (c *Checker) applyPragma(pos source.Pos, name string, args []string) (ok bool) {
	p := &c.pragmas
	switch name {
	case "pack":
		return c.packPragma(args)
	case "weak":
		if len(args) != 1 && len(args) != 2 {
			return false
		}
		p.weak = append(p.weak, weakPragma{args[0], strings.Join(args[1:], ""), pos})
	case "redefine_extname":
		if len(args) != 2 {
			return false
		}
		c.rename(c.names.Intern(args[0]), args[1])
	case "visibility":
		if len(args) == 2 && args[0] == "push" {
			p.visibilities = append(p.visibilities, c.visibility(args[1], pos))
			return true
		}
		return len(args) == 1 && args[0] == "pop" && pop(&p.visibilities, new(ast.Visibility))
	case "target":
		p.options.target = joinOptions(p.options.target, strings.ReplaceAll(strings.Join(args, ","), `"`, ""))
	case "optimize":
		p.options.optimize = joinOptions(p.options.optimize, strings.ReplaceAll(strings.Join(args, ","), `"`, ""))
	case "push_options":
		p.optionStack = append(p.optionStack, p.options)
	case "pop_options":
		return pop(&p.optionStack, &p.options)
	case "reset_options":
		p.options = functionOptions{}
	case "unroll":
		// Only a hint, so a count that is not a plain number is dropped.
		if count, err := strconv.ParseUint(strings.Join(args, " "), 0, 16); err == nil {
			p.unroll = uint16(max(count, 1))
		}
	case "scalar_storage_order":
		c.errorf(pos, "'#pragma scalar_storage_order' is not supported")
	}
	return true
}

// pop moves the top of stack to *top, if there is one.
func pop[T any](stack *[]T, top *T) bool {
	n := len(*stack)
	if n > 0 {
		*top, *stack = (*stack)[n-1], (*stack)[:n-1]
	}
	return n > 0
}

// packPragma applies pack(), pack(n), pack(push[, label][, n]) or pack(pop[, label]).
func (c *Checker) packPragma(args []string) bool {
	p := &c.pragmas
	action, label, pack := "", "", -1
	for i, arg := range args {
		n, err := strconv.ParseUint(arg, 0, 8)
		switch {
		case err == nil && n <= 16 && n&(n-1) == 0:
			pack = int(n)
		case err != nil && i == 0:
			action = arg
		case err != nil && label == "":
			label = arg
		default:
			return false
		}
	}
	switch action {
	case "":
		p.pack = c.opts.PackStruct
	case "push":
		p.packStack = append(p.packStack, savedPack{label, p.pack})
	case "pop":
		var saved savedPack
		for found := false; !found; found = label == "" || saved.label == label {
			if !pop(&p.packStack, &saved) {
				return false
			}
			p.pack = saved.pack
		}
	default:
		return false
	}
	if pack >= 0 {
		p.pack = pack
	}
	return true
}

func (c *Checker) rename(name ast.Name, symbol string) {
	if c.pragmas.renames == nil {
		c.pragmas.renames = map[ast.Name]string{}
	}
	c.pragmas.renames[name] = symbol
	if d := c.linked(name); d != 0 {
		c.applyPragmas(d)
	}
}

// applyPragmas gives d, which has linkage, what the pragmas in force say of it.
func (c *Checker) applyPragmas(d ast.Decl) {
	p := &c.pragmas
	if len(p.visibilities) == 0 && p.renames == nil || c.u.Decl(d).Linkage != ast.External {
		return
	}
	if n := len(p.visibilities); n > 0 && c.u.Attrs(d).Visibility == ast.VisibilityUnspecified {
		c.u.EditAttrs(d).Visibility = p.visibilities[n-1]
	}
	if symbol := p.renames[c.u.Decl(d).Name]; symbol != "" && c.u.Attrs(d).AsmName == "" {
		c.u.EditAttrs(d).AsmName = symbol
	}
}

func (c *Checker) applyOptionPragmas(d ast.Decl) {
	if options := c.pragmas.options; options != (functionOptions{}) {
		attrs := c.u.EditAttrs(d)
		attrs.Target = joinOptions(options.target, attrs.Target)
		attrs.Optimize = joinOptions(options.optimize, attrs.Optimize)
	}
}

func (c *Checker) applyWeakPragmas() {
	for _, weak := range c.pragmas.weak {
		name := c.names.Intern(weak.name)
		d := c.linked(name)
		if d == 0 && weak.target != "" {
			like := c.u.Decl(c.linked(c.names.Intern(weak.target)))
			var n *ast.DeclNode
			d, n = c.u.NewDecl(like.Kind, name, like.Type, weak.pos)
			n.Storage, n.Linkage = like.Storage, ast.External
		}
		if d == 0 {
			continue
		}
		c.u.Decl(d).Flags |= ast.Weak
		if weak.target != "" {
			c.u.EditAttrs(d).Alias = weak.target
			c.list(d)
		}
	}
}
