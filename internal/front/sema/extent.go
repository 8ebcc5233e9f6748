// The extent of an expression in the source, for underlining.
//
// Nodes hold one position each, so the extent is worked out when a message
// needs it: the outermost operands from the tree, and the brackets around them
// from the text.

package sema

import (
	"bytes"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/source"
)

// underline adds the extent of e to d.
func (c *Checker) underline(d *diag.Diagnostic, e ast.Expr) *diag.Diagnostic {
	if d == nil {
		return nil
	}
	first, last := c.firstToken(c.u.Expr(e)), c.lastToken(c.u.Expr(e))
	if first == 0 || last == 0 || c.diags.Files.Compare(first, last) > 0 {
		return d
	}
	return d.Range(first, last)
}

func (c *Checker) firstToken(n *ast.ExprNode) source.Pos {
	parentheses := boolToInt(n.Is(ast.Parenthesized))
	for startsWithOperand(n) {
		n = c.u.Expr(n.X)
		parentheses += boolToInt(n.Is(ast.Parenthesized))
	}
	if n.Pos == 0 || n.Pos.InMacro() {
		return n.Pos
	}
	line, start := c.diags.Files.File(n.Pos).Line(n.Pos)
	before := line[:min(int(n.Pos-start), len(line))]
	for ; parentheses > 0; parentheses-- {
		if shorter, ok := bytes.CutSuffix(bytes.TrimRight(before, " \t"), []byte("(")); ok {
			before = shorter
		}
	}
	return start + source.Pos(len(before))
}

func startsWithOperand(n *ast.ExprNode) bool {
	switch n.Op {
	case ast.Index, ast.Member, ast.Arrow, ast.Lane, ast.PostInc, ast.PostDec, ast.Call:
		return true
	}
	return n.Is(ast.Implicit) || n.Op >= ast.Add && n.Op <= ast.CompoundAssign
}

func (c *Checker) lastToken(n *ast.ExprNode) source.Pos {
	var closers int64
	for {
		closers += boolToInt(n.Is(ast.Parenthesized)) + boolToInt(n.Op == ast.Call || n.Op == ast.Index || n.Op == ast.Lane)
		next := c.lastOperand(n)
		if next == 0 {
			break
		}
		n = c.u.Expr(next)
	}
	last := n.Pos
	if last == 0 || last.InMacro() {
		return last
	}
	text, quote := c.diags.Files.Text(last), byte(0)
	for i := 0; closers > 0 && i < len(text) && text[i] != '\n'; i++ {
		switch b := text[i]; {
		case b == '\\':
			i++
		case b == quote:
			quote = 0
		case quote != 0:
		case b == '"' || b == '\'':
			quote = b
		case b == ')' || b == ']':
			last, closers = n.Pos+source.Pos(i), closers-1
		}
	}
	return last
}

func (c *Checker) lastOperand(n *ast.ExprNode) ast.Expr {
	switch {
	case n.Op == ast.Cond || n.Op == ast.Call:
		if args := c.u.Args(n); len(args) > 0 {
			return args[len(args)-1]
		}
	case n.Op == ast.Index || n.Op == ast.Lane || n.Op >= ast.Add && n.Op <= ast.CompoundAssign:
		return n.Y
	case n.Op == ast.Deref || n.Op >= ast.Load && n.Op <= ast.Not || n.Op == ast.PreInc || n.Op == ast.PreDec:
		return n.X
	}
	return 0
}
