// Statements.

package lower

import (
	"cmp"
	"math"
	"slices"

	"lucc/internal/dense"
	"lucc/internal/front/ast"
	"lucc/ir"
)

// An exit is where break or continue goes, and how many cleanups stay armed there.
type exit struct {
	to    target
	depth int
}

type jumpContext struct {
	breakTo, continueTo exit
	// dispatches says that the innermost switch ends in a Switch instruction,
	// so that each of its cases needs a block.
	dispatches bool
}

// isDead reports whether s can be left out because control cannot get into it.
func (l *lowerer) isDead(s *ast.StmtNode) bool { return !l.live() && s.Flags&ast.HasLabel == 0 }

func (l *lowerer) statement(stmt ast.Stmt) {
	s := l.u.Stmt(stmt)
	if s.Kind == ast.StmtEmpty || l.isDead(s) && s.Kind != ast.StmtDecl {
		return
	}
	l.b.Loc.Pos = s.Pos
	switch s.Kind {
	case ast.StmtBlock:
		l.block(s)
	case ast.StmtExpr:
		l.discard(s.X)
	case ast.StmtDecl:
		l.declaration(s.Decl())
	case ast.StmtIf:
		l.ifStatement(s)
	case ast.StmtLoop:
		l.loop(s)
	case ast.StmtDo:
		l.doLoop(s)
	case ast.StmtSwitch:
		l.switchStatement(s)
	case ast.StmtLabel:
		l.label(s.Label())
		l.relinkCleanups(0)
	case ast.StmtGoto:
		l.cleanUpForGoto(s.Label())
		l.jump(target(s.Label()))
	case ast.StmtGotoIndirect:
		l.computedGoto(s)
	case ast.StmtBreak:
		l.exitTo(l.jumps.breakTo)
	case ast.StmtContinue:
		l.exitTo(l.jumps.continueTo)
	case ast.StmtReturn:
		l.returnStatement(s)
	case ast.StmtAsm:
		l.asm(s)
	}
}

func (l *lowerer) block(s *ast.StmtNode) {
	outer := l.enterBlock(s)
	l.leaveBlock(s, outer)
}

func (l *lowerer) newExit() exit { return exit{l.newTarget(), len(l.cleanups)} }

func (l *lowerer) exitTo(e exit) {
	l.cleanUp(e.depth)
	l.jump(e.to)
}

func (l *lowerer) ifStatement(s *ast.StmtNode) {
	end := l.newTarget()
	for {
		then, otherwise := l.newTarget(), end
		if s.Else() != 0 {
			otherwise = l.newTarget()
		}
		if to := l.shortcut(s.Body); to != 0 {
			l.branch(s.X, to, otherwise, bias{})
		} else {
			l.branch(s.X, then, otherwise, bias{})
			l.land(then)
			l.statement(s.Body)
		}
		if s.Else() == 0 {
			break
		}
		l.jump(end)
		l.land(otherwise)
		next := l.u.Stmt(s.Else())
		if next.Kind != ast.StmtIf || l.isDead(next) {
			l.statement(s.Else())
			break
		}
		s = next
	}
	l.land(end)
}

// shortcut returns where a statement goes if it is nothing but a jump, or else
// zero. Unoptimized code keeps the jump, for a breakpoint to stop at.
func (l *lowerer) shortcut(stmt ast.Stmt) target {
	switch s, depth := l.u.Stmt(stmt), len(l.cleanups); {
	case !l.optimize:
	case s.Kind == ast.StmtBlock && len(l.u.Children(s)) == 1:
		return l.shortcut(l.u.Children(s)[0])
	case s.Kind == ast.StmtBreak && l.jumps.breakTo.depth == depth:
		return l.jumps.breakTo.to
	case s.Kind == ast.StmtContinue && l.jumps.continueTo.depth == depth:
		return l.jumps.continueTo.to
	case s.Kind == ast.StmtGoto && depth == 0:
		return target(s.Label())
	}
	return 0
}

// loopBody lowers the body of a loop, and continues where "continue" goes.
func (l *lowerer) loopBody(body ast.Stmt, end exit) {
	outer := l.jumps
	l.jumps.breakTo, l.jumps.continueTo = end, l.newExit()
	l.statement(body)
	l.land(l.jumps.continueTo.to)
	l.jumps = outer
}

func (l *lowerer) loop(s *ast.StmtNode) {
	head, end := l.newTarget(), l.newExit()
	l.openLoop(head)
	if s.X != 0 {
		body := l.newTarget()
		l.branch(s.X, body, end.to, bias{})
		l.land(body)
	}
	l.loopBody(s.Body, end)
	l.discard(s.Step())
	l.jump(head)
	l.land(end.to)
}

func (l *lowerer) doLoop(s *ast.StmtNode) {
	end := l.newExit()
	if l.isZero(s.X) {
		l.loopBody(s.Body, end)
	} else {
		head := l.newTarget()
		l.openLoop(head)
		l.loopBody(s.Body, end)
		l.branch(s.X, head, end.to, bias{})
	}
	l.land(end.to)
}

func (l *lowerer) label(label ast.Label) {
	switch info := &l.definition.Labels[label]; {
	case info.Name == 0 && l.jumps.dispatches:
		l.openShared(target(label))
	case info.Name == 0:
		l.land(target(label))
	case info.Used || info.AddressTaken:
		l.openLoop(target(label))
	}
}

// switchStatement lowers the body first, so that the Switch can name the
// blocks that its labels turned out to share.
func (l *lowerer) switchStatement(s *ast.StmtNode) {
	labels, end := l.u.Switch(s), l.newExit()
	fallback := choose(labels.Default != 0, target(labels.Default), end.to)
	var x ir.Value
	if l.live() {
		x = l.value(s.X)
	}
	l.b.Loc.Pos = s.Pos
	if c, constant := l.f.Const(x); constant || len(labels.Cases) == 0 {
		l.jump(l.chosenCase(labels.Cases, c, l.f.Type(x), fallback))
	}
	head, outer := l.b, l.jumps
	l.jumps.breakTo, l.jumps.dispatches = end, l.live()
	l.leave()
	l.statement(s.Body)
	if l.jumps.dispatches {
		l.emitSwitch(&head, x, labels.Cases, l.blockOf(fallback))
	}
	l.jumps = outer
	l.land(end.to)
}

func (l *lowerer) chosenCase(cases []ast.Case, x int64, t ir.Type, fallback target) target {
	for _, c := range cases {
		if t.Unsigned(x-c.Low) <= t.Unsigned(c.High-c.Low) {
			return target(c.Label)
		}
	}
	return fallback
}

func (l *lowerer) emitSwitch(head *ir.Builder, x ir.Value, written []ast.Case, fallback ir.Block) {
	t := l.f.Type(x)
	highest := int64(math.MaxInt64) >> (64 - t.Bits())
	l.succOf = dense.Extended(l.succOf, l.f.NumBlocks())
	succs := append(l.blocks[:0], fallback)
	cases := make([]ir.Case, 0, len(written))
	for _, c := range written {
		block := l.targets[c.Label].block
		if block == fallback || block == 0 {
			continue
		}
		if l.succOf[block] == 0 {
			l.succOf[block] = int32(len(succs))
			succs = append(succs, block)
		}
		next := ir.Case{Low: t.Wrap(c.Low), High: t.Wrap(c.High), Succ: int(l.succOf[block])}
		if last := len(cases) - 1; last >= 0 && cases[last].Succ == next.Succ && cases[last].High+1 == next.Low {
			next.Low, cases = cases[last].Low, cases[:last]
		}
		if next.Low > next.High { // an unsigned range that crosses the sign bit
			cases = append(cases, ir.Case{Low: next.Low, High: highest, Succ: next.Succ})
			next.Low = ^highest
		}
		cases = append(cases, next)
	}
	slices.SortFunc(cases, func(a, b ir.Case) int { return cmp.Compare(a.Low, b.Low) })
	for _, block := range succs {
		l.succOf[block] = 0
	}
	if l.blocks = succs; len(cases) == 0 {
		head.Jump(fallback)
	} else {
		head.Switch(x, cases, succs...)
	}
}
