// The checked tree as text, a node to a line.

package cc

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"lucc/internal/front/ast"
	"lucc/internal/source"
)

// exprNames and stmtNames follow the order of package ast; a test checks that.
const (
	exprNames = `Invalid IntConst BigConst FloatConst StringLit DeclRef CompoundLit LabelAddr Deref Index Member Arrow Lane
		RealPart ImagPart Load AddrOf Decay Cast Neg BitNot Not Add Sub Mul Div Rem And Or Xor Shl Shr PtrAdd PtrSub PtrDiff
		Eq Ne Lt Le Gt Ge LogAnd LogOr Comma Cond CondElse Assign CompoundAssign PreInc PreDec PostInc PostDec
		Call BuiltinCall StmtValue InitList`
	stmtNames = `Empty Block Expression Declaration If Loop Do Switch Label Goto GotoIndirect Break Continue Return Asm`
)

// A node is one of a declaration, a statement and an expression.
type node struct {
	decl  ast.Decl
	stmt  ast.Stmt
	expr  ast.Expr
	depth int
}

type dumper struct {
	*ast.Unit
	exprNames, stmtNames []string
	function             *ast.Function
	children             []node
}

// Dump returns the tree of each function and variable that is defined outside
// system headers. Every conversion is a node, and so is every read of an lvalue.
func (u *Unit) Dump() []byte {
	const deepest = 64 // levels that are indented, so that a long chain takes linear room
	d := dumper{Unit: u.tree, exprNames: strings.Fields(exprNames), stmtNames: strings.Fields(stmtNames)}
	files := u.diags.Files
	var text []byte
	var pending []node
	for _, decl := range slices.Backward(u.tree.Globals) {
		if !files.InSystemHeader(files.Site(u.tree.Decl(decl).Pos)) {
			pending = append(pending, node{decl: decl})
		}
	}
	for len(pending) > 0 {
		n := pending[len(pending)-1]
		pending, d.children = pending[:len(pending)-1], d.children[:0]
		label, pos := d.describe(n)
		where := files.Location(pos)
		if n.depth > 0 {
			text = fmt.Appendf(text, "%*s%s <%d:%d>\n", 2*min(n.depth, deepest), "", label, where.Line, where.Column)
		} else {
			text = fmt.Appendf(text, "%s <%v>\n", label, where)
		}
		for _, child := range slices.Backward(d.children) {
			if child != (node{}) {
				child.depth = n.depth + 1
				pending = append(pending, child)
			}
		}
	}
	return text
}

func (d *dumper) add(children ...node) { d.children = append(d.children, children...) }

// describe returns the line for a node, and adds its children.
func (d *dumper) describe(n node) (string, source.Pos) {
	switch {
	case n.decl != 0:
		return d.declaration(n.decl), d.Decl(n.decl).Pos
	case n.stmt != 0:
		s := d.Stmt(n.stmt)
		return strings.TrimSpace(d.stmtNames[s.Kind] + " " + d.statement(s)), s.Pos
	}
	e := d.Expr(n.expr)
	label := strings.TrimSpace(d.exprNames[e.Op] + " " + d.expression(e))
	return fmt.Sprintf("%s '%s'", label, d.TypeString(e.Type)), e.Pos
}

func (d *dumper) declaration(decl ast.Decl) string {
	n, kind := d.Decl(decl), "Variable"
	switch {
	case n.Kind == ast.DeclFunc && d.Function(decl) != nil:
		kind, d.function = "Function", d.Function(decl)
		for _, param := range d.function.Params {
			d.add(node{decl: param})
		}
		d.add(node{stmt: d.function.Body})
	case n.Kind == ast.DeclFunc:
		kind = "Function"
	case n.Is(ast.Param):
		kind = "Parameter"
	default:
		d.add(node{expr: n.Init})
	}
	return fmt.Sprintf("%s %s '%s'", kind, d.Spelling(n.Name), d.TypeString(n.Type))
}

func (d *dumper) statement(s *ast.StmtNode) (detail string) {
	x, body := node{expr: s.X}, node{stmt: s.Body}
	switch s.Kind {
	case ast.StmtBlock:
		for _, child := range d.Children(s) {
			d.add(node{stmt: child})
		}
	case ast.StmtDecl:
		d.add(node{decl: s.Decl()})
	case ast.StmtIf:
		d.add(x, body, node{stmt: s.Else()})
	case ast.StmtLoop:
		d.add(x, body, node{expr: s.Step()})
	case ast.StmtDo:
		d.add(body, x)
	case ast.StmtSwitch:
		d.add(x, body)
		for _, c := range d.Switch(s).Cases {
			if detail += fmt.Sprint(" ", c.Low); c.High != c.Low {
				detail += fmt.Sprint("...", c.High)
			}
			detail += ":" + d.label(c.Label)
		}
	case ast.StmtLabel, ast.StmtGoto:
		return d.label(s.Label())
	case ast.StmtAsm:
		for _, operand := range slices.Concat(d.Asm(s).Outputs, d.Asm(s).Inputs) {
			d.add(node{expr: operand.X})
		}
		return strconv.Quote(d.Asm(s).Template)
	default:
		d.add(x)
	}
	return strings.TrimSpace(detail)
}

func (d *dumper) label(label ast.Label) string {
	if name := d.function.Labels[label].Name; name != 0 {
		return d.Spelling(name)
	}
	return fmt.Sprint("#", label)
}

func (d *dumper) expression(e *ast.ExprNode) (detail string) {
	x, y := node{expr: e.X}, node{expr: e.Y}
	switch e.Op {
	case ast.IntConst:
		if !d.IsSigned(e.Type) {
			return fmt.Sprint(uint64(e.Int()))
		}
		return fmt.Sprint(e.Int())
	case ast.BigConst:
		return d.BigInt(e).String()
	case ast.FloatConst:
		return d.float(e)
	case ast.StringLit:
		return strconv.Quote(strings.TrimSuffix(string(d.StringBytes(e.Str())), "\x00"))
	case ast.DeclRef:
		return d.Spelling(d.Decl(e.Decl()).Name)
	case ast.CompoundLit:
		d.add(node{expr: d.Decl(e.Decl()).Init})
	case ast.LabelAddr:
		return d.label(e.Label())
	case ast.Member, ast.Arrow:
		d.add(x)
		return d.Spelling(d.Field(e.Field()).Name)
	case ast.Cond, ast.Call, ast.BuiltinCall:
		if e.Op != ast.BuiltinCall {
			d.add(x)
		}
		for _, arg := range d.Args(e) {
			d.add(node{expr: arg})
		}
	case ast.StmtValue:
		d.add(node{stmt: e.Body()}, y)
	case ast.InitListExpr:
		for _, item := range d.InitList(e).Items {
			d.add(node{expr: item.X})
		}
	case ast.CompoundAssign:
		d.add(x, y)
		return d.exprNames[e.Operator()]
	default:
		if d.add(x); e.Op.IsBinary() || e.Op == ast.Index || e.Op == ast.Lane || e.Op == ast.CondElse || e.Op == ast.Assign {
			d.add(y)
		}
		if e.Op == ast.Cast && e.Is(ast.Implicit) {
			return "implicit"
		}
	}
	return ""
}

func (d *dumper) float(e *ast.ExprNode) string {
	switch bits := d.FloatBits(e); d.Size(e.Type) {
	case 4:
		return fmt.Sprint(math.Float32frombits(uint32(bits.Lo)))
	case 8:
		return fmt.Sprint(math.Float64frombits(bits.Lo))
	default:
		return fmt.Sprintf("bits=%#x:%016x", bits.Hi, bits.Lo)
	}
}
