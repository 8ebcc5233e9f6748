// __builtin_cpu_init, __builtin_cpu_supports and __builtin_cpu_is, which read
// variables that the runtime fills in.

package sema

import (
	"slices"
	"strings"

	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

func (c *Checker) cpuBuiltin(call *builtinCall) ast.Expr {
	pos, names := call.pos, c.u.Model.CPUFeatures
	switch {
	case names == "":
		return c.fail(pos, "'%s' is not supported on this target", call.spelling)
	case call.name == "cpu_init":
		return c.runtimeCall("__cpu_indicator_init", "i", pos)
	case call.name == "cpu_is":
		names = c.u.Model.CPUVendors
	}
	text, ok := evaluator{c.u, anywhere}.text(call.args[0])
	if !ok {
		return c.badArgument(call, 0, "a string literal")
	}
	index := int64(slices.Index(strings.Fields(names), string(text)))
	number := func(v int64) ast.Expr { return c.intConst(ast.UInt, v, pos) }
	switch {
	case index < 0:
		return c.reject(pos, call.args[0], "'%s' does not know \"%s\"", call.spelling, text)
	case call.name == "cpu_is":
		return c.Binary(lex.Eq, pos, c.runtimeWord("__cpu_model", 0, pos), number(index+1))
	}
	// The first 32 features follow three words that describe the model.
	variable, word := "__cpu_model", int64(3)
	if index >= 32 {
		variable, word = "__cpu_features2", index/32-1
	}
	return c.Binary(lex.NotEq, pos, c.Binary(lex.Amp, pos, c.runtimeWord(variable, word, pos), number(1<<(index%32))), number(0))
}

// runtimeWord returns an element of an array of unsigned ints that the runtime defines.
func (c *Checker) runtimeWord(symbol string, index int64, pos source.Pos) ast.Expr {
	t := c.u.ArrayOf(c.u.NewSugared(ast.UInt, ast.Sugar{MayAlias: true}), -1)
	d, n := c.u.NewDecl(ast.DeclVar, c.names.Intern(symbol), t, pos)
	n.Storage, n.Linkage, n.Flags = ast.Static, ast.External, ast.Referenced
	return c.Subscript(pos, c.designate(d, pos), c.intConst(ast.Int, index, pos))
}
