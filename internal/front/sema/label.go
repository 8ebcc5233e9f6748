// Labels, and the rule that no jump enters the scope of a variably modified
// type or a statement expression.
//
// Such a region is an interval of a counter that runs through the function. A
// jump is legal if it comes from within the innermost region around its label.
//
// Cost: constant per label and per jump.

package sema

import (
	"math"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/source"
)

type jumps struct {
	clock   int
	regions []region
	region  int // the innermost open one, plus one
	// labelRegions holds the region around each label.
	labelRegions []int
	gotos        []jump
}

type region struct {
	open, close int
	outer       int
	decl        ast.Decl // zero for a statement expression
}

type jump struct {
	label  ast.Label
	moment int
	pos    source.Pos
}

func (j *jumps) now() int {
	j.clock++
	return j.clock
}

func (j *jumps) enterRegion(d ast.Decl) {
	j.regions = append(j.regions, region{j.now(), math.MaxInt, j.region, d})
	j.region = len(j.regions)
}

func (j *jumps) leaveRegions(until int) {
	for j.region > until {
		r := &j.regions[j.region-1]
		r.close, j.region = j.now(), r.outer
	}
}

func (c *Checker) enterVariablyModified(d ast.Decl) { c.fn.enterRegion(d) }

// checkEntry checks a jump, made at a moment, to a label within a region.
func (c *Checker) checkEntry(pos source.Pos, moment, within int) {
	if within == 0 {
		return
	}
	switch r := c.fn.regions[within-1]; {
	case r.open < moment && moment < r.close:
	case r.decl == 0:
		c.errorf(pos, "jump into a statement expression")
	default:
		n := c.u.Decl(r.decl)
		c.errorf(pos, "jump into the scope of '%s', whose type is variably modified", c.spell(n.Name)).Notef(n.Pos, "declared here")
	}
}

func (c *Checker) newLabel(name ast.Name, pos source.Pos) ast.Label {
	fn := c.fn
	if len(fn.Labels) == 0 {
		fn.Labels, fn.labelRegions = make([]ast.LabelInfo, 1, 4), make([]int, 1, 4)
	}
	fn.Labels = append(fn.Labels, ast.LabelInfo{Name: name, Pos: pos})
	fn.labelRegions = append(fn.labelRegions, 0)
	return ast.Label(len(fn.Labels) - 1)
}

// namedLabel returns the label that name stands for. Unless it is local, it is
// bound for the whole function, outside any scope; checkJumps unbinds it.
func (c *Checker) namedLabel(name ast.Name, pos source.Pos) ast.Label {
	entry := c.names.Entry(name)
	if entry.Label == 0 {
		entry.Label = uint32(c.newLabel(name, pos))
	}
	return ast.Label(c.meaning(entry.Label))
}

// LocalLabel handles __label__ name.
func (c *Checker) LocalLabel(name ast.Name, pos source.Pos) {
	if c.boundHere(labels, name) != 0 {
		c.errorf(pos, "duplicate label declaration '%s'", c.spell(name))
	}
	c.bind(labels, name, uint32(c.newLabel(name, pos)))
}

// Label adds the label name:.
func (c *Checker) Label(name ast.Name, pos source.Pos, attrs *Attributes) {
	label := c.namedLabel(name, pos)
	info := &c.fn.Labels[label]
	if info.Defined {
		c.errorf(pos, "duplicate label '%s'", c.spell(name)).Notef(info.Pos, "previous definition is here")
	}
	info.Cold, info.Hot = attrs.flags&ast.Cold != 0, attrs.flags&ast.Hot != 0
	info.Used = info.Used || attrs.flags&ast.Unused != 0
	c.placeLabel(label, pos, hasNamed)
}

func (c *Checker) placeLabel(label ast.Label, pos source.Pos, kind ast.StmtFlags) {
	info := &c.fn.Labels[label]
	info.Pos, info.Guard, info.Defined = pos, c.fn.guard, true
	c.fn.labelRegions[label] = c.fn.region
	c.add(ast.StmtNode{Kind: ast.StmtLabel, Flags: ast.HasLabel | kind, Pos: pos, Aux: uint32(label)})
}

// JumpTarget returns the label name, as the target of a goto or an asm goto.
func (c *Checker) JumpTarget(name ast.Name, pos source.Pos) ast.Label {
	label := c.namedLabel(name, pos)
	c.fn.Labels[label].Used = true
	c.fn.gotos = append(c.fn.gotos, jump{label, c.fn.now(), pos})
	return label
}

// Goto adds a goto statement.
func (c *Checker) Goto(pos source.Pos, label ast.Label) {
	c.add(ast.StmtNode{Kind: ast.StmtGoto, Pos: pos, Aux: uint32(label)})
}

// GotoIndirect adds goto *e.
func (c *Checker) GotoIndirect(pos source.Pos, e ast.Expr) {
	c.Pedantic(pos, GNUOnly, "computed goto")
	if e = c.value(e); c.kindOf(e) != ast.KindPointer && !c.isNull(e) {
		e = c.reject(pos, e, "computed goto needs a pointer, not %s", c.quoteTypeOf(e))
	}
	c.add(ast.StmtNode{Kind: ast.StmtGotoIndirect, Pos: pos, X: c.convert(e, ast.VoidPtr)})
}

// LabelAddress returns &&name.
func (c *Checker) LabelAddress(pos source.Pos, name ast.Name) ast.Expr {
	if c.fn == nil {
		return c.fail(pos, "label '%s' referenced outside of any function", c.spell(name))
	}
	c.Pedantic(pos, GNUOnly, "taking the address of a label")
	label := c.namedLabel(name, pos)
	c.fn.Labels[label].Used, c.fn.Labels[label].AddressTaken = true, true
	return c.u.NewExpr(ast.LabelAddr, 0, ast.VoidPtr, pos, ast.Expr(label), 0)
}

// checkJumps is called at the end of a function.
func (c *Checker) checkJumps() {
	fn := c.fn
	for _, j := range fn.gotos {
		c.checkEntry(j.pos, j.moment, fn.labelRegions[j.label])
	}
	defined := func(yield func(string) bool) {
		for _, info := range fn.Labels {
			if info.Defined && !yield(c.u.Spelling(info.Name)) {
				return
			}
		}
	}
	for _, info := range fn.Labels {
		switch {
		case info.Name == 0:
			continue
		case c.wasMuted:
		case info.Used && !info.Defined:
			c.suggest(c.errorf(info.Pos, "label '%s' used but not defined", c.spell(info.Name)), info.Pos, info.Name, defined)
		case !info.Used:
			c.warnf(diag.UnusedLabel, info.Pos, "label '%s' defined but not used", c.spell(info.Name))
		}
		c.names.Entry(info.Name).Label = 0
	}
}
