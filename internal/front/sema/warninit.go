// Warnings about initializers. Designators show that the author knows what is
// left out, and {0} is the usual way to clear anything.

package sema

import (
	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/source"
)

// warnMissingField is called as the braces of the top frame close.
func (in *Initializer) warnMissingField() {
	u, f := in.c.u, in.top()
	if f.kind != ast.KindStruct || f.typ == ast.Invalid || f.next >= f.end || in.anyDesignator {
		return
	}
	given, field := f.next-int64(u.Record(f.typ).First), u.Field(ast.Field(f.next))
	if given > 1 || given == 1 && !in.lastZero {
		if field.Name != 0 && u.Size(field.Type) > 0 {
			in.c.warnf(diag.MissingFieldInitializers, in.lastPos, "missing initializer for field '%s' of %s", in.c.spell(field.Name), in.c.quote(f.typ))
		}
	}
}

// warnMissingBraces is called as a value starts the aggregate p without a brace.
func (in *Initializer) warnMissingBraces(p part, pos source.Pos) {
	if in.c.vigilant && !in.lacksBraces && !in.lastZero && !in.anyDesignator && in.c.u.Kind(p.typ) != ast.KindVector {
		in.lacksBraces = true
		in.c.warnf(diag.MissingBraces, pos, "missing braces around the initializer of %s", in.c.quote(p.typ))
	}
}

// warnOverride is called as a designated value is stored in p.
func (in *Initializer) warnOverride(p part, pos source.Pos) {
	if !in.c.diags.Enabled(diag.OverrideInit) || in.c.u.Size(p.typ) == 0 {
		return
	}
	if in.assigned[p] {
		in.c.warnf(diag.OverrideInit, pos, "this initializer overrides an earlier one")
	}
	if in.assigned == nil {
		in.assigned = map[part]bool{}
	}
	in.assigned[p] = true
}
