// Statements.
//
// Each method appends its statement to the innermost open block. The body of
// an if or a loop is such a block too, and comes out unwrapped if it holds
// only one statement.

package sema

import (
	"slices"
	"strings"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// The reasons for ast.HasLabel. A switch absorbs the cases within it.
const (
	hasCase  = ast.HasLabel << 1
	hasNamed = ast.HasLabel << 2
)

// A Block is a list of statements that is being read, with its scope.
type Block struct {
	scope  Scope
	first  int
	guard  ast.Decl
	region int
}

// OpenBlock starts a block.
func (c *Checker) OpenBlock() Block {
	return Block{c.OpenScope(), len(c.stmts), c.fn.guard, c.fn.region}
}

// CloseBlock ends a block whose braces are at open and end.
func (c *Checker) CloseBlock(b Block, open, end source.Pos) ast.Stmt {
	children := c.leave(b)
	var flags ast.StmtFlags
	for _, child := range children {
		flags |= c.u.Stmt(child).Flags
	}
	return c.u.NewBlock(open, end, flags, children)
}

// CloseBody ends a block that has no braces of its own.
func (c *Checker) CloseBody(b Block, end source.Pos) ast.Stmt {
	switch len(c.stmts) - b.first {
	case 0:
		c.leave(b)
		return 0
	case 1:
		if s := c.stmts[b.first]; c.u.Stmt(s).Kind != ast.StmtDecl {
			c.leave(b)
			return s
		}
	}
	return c.CloseBlock(b, c.u.Stmt(c.stmts[b.first]).Pos, end)
}

// leave closes the scope of b. The statements that it returns are soon overwritten.
func (c *Checker) leave(b Block) []ast.Stmt {
	children := c.stmts[b.first:]
	for _, child := range children {
		if n := c.u.Stmt(child); n.Kind == ast.StmtExpr {
			c.warnUnusedValue(n.X)
		}
	}
	if c.warnsOfUnused {
		c.warnUnusedLocals()
	}
	c.stmts = c.stmts[:b.first]
	c.fn.guard = b.guard
	c.fn.leaveRegions(b.region)
	c.CloseScope(b.scope)
	return children
}

// Add appends a statement that CloseBlock or CloseBody returned.
func (c *Checker) Add(s ast.Stmt) {
	if s != 0 {
		c.stmts = append(c.stmts, s)
	}
}

func (c *Checker) add(node ast.StmtNode) { c.stmts = append(c.stmts, c.u.NewStmt(node)) }

// ExprStmt adds the statement e;.
func (c *Checker) ExprStmt(pos source.Pos, e ast.Expr) {
	c.add(ast.StmtNode{Kind: ast.StmtExpr, Pos: pos, X: c.value(e)})
}

// A StmtValue is a statement expression that is being read.
type StmtValue struct {
	block      Block
	staticInit bool
}

// BeginStmtValue starts ({ ... }) within a function.
func (c *Checker) BeginStmtValue(pos source.Pos) StmtValue {
	c.Pedantic(pos, GNUOnly, "statement expressions")
	v := StmtValue{c.OpenBlock(), c.staticInit}
	c.staticInit = false
	c.fn.enterRegion(0)
	return v
}

// EndStmtValue ends ({ ... }), whose braces are at open and end.
func (c *Checker) EndStmtValue(v StmtValue, open, end source.Pos) ast.Expr {
	c.staticInit = v.staticInit
	t, result := ast.Void, ast.Expr(0)
	if last := len(c.stmts) - 1; last >= v.block.first && c.u.Stmt(c.stmts[last]).Kind == ast.StmtExpr {
		result = c.u.Stmt(c.stmts[last]).X
		t, c.stmts = c.u.TypeOf(result).Unqualified(), c.stmts[:last]
	}
	if len(c.stmts) == v.block.first && c.u.Expr(result).Op == ast.IntConst && c.staticInit {
		c.leave(v.block)
		return result
	}
	return c.u.NewExpr(ast.StmtValue, inherited, t, open, ast.Expr(c.CloseBlock(v.block, open, end)), result)
}

// Test checks the controlling expression of an if or a loop.
func (c *Checker) Test(e ast.Expr) ast.Expr {
	if n := c.u.Expr(e); n.Op == ast.Assign && !n.Is(ast.Parenthesized) {
		c.underline(c.warnf(diag.Parentheses, n.Pos, "suggest parentheses around assignment used as truth value"), e)
	}
	return c.Condition(e)
}

// If returns an if statement, without adding it.
func (c *Checker) If(pos source.Pos, cond ast.Expr, then, otherwise ast.Stmt) ast.Stmt {
	flags := c.u.Stmt(then).Flags | c.u.Stmt(otherwise).Flags
	return c.u.NewStmt(ast.StmtNode{Kind: ast.StmtIf, Flags: flags, Pos: pos, X: cond, Body: then, Aux: uint32(otherwise)})
}

// A Loop holds the parts of a loop.
type Loop struct {
	Pos        source.Pos
	Cond, Step ast.Expr
	Body       ast.Stmt
	TestLast   bool // it is do ... while
	unroll     uint16
}

// NewLoop starts a loop, and takes any pragma that precedes it.
func (c *Checker) NewLoop(pos source.Pos) Loop {
	loop := Loop{Pos: pos, unroll: c.pragmas.unroll}
	c.pragmas.unroll = 0
	return loop
}

// InLoop adds delta to the depth of loop bodies.
func (c *Checker) InLoop(delta int) { c.fn.loops += delta }

// AddLoop adds a loop.
func (c *Checker) AddLoop(loop *Loop) {
	node := ast.StmtNode{Kind: ast.StmtLoop, Flags: c.u.Stmt(loop.Body).Flags, Unroll: loop.unroll, Pos: loop.Pos, X: loop.Cond, Body: loop.Body}
	if loop.TestLast {
		node.Kind = ast.StmtDo
	}
	if loop.Step != 0 {
		node.Aux = uint32(c.value(loop.Step))
	}
	c.add(node)
}

// Break adds a break statement.
func (c *Checker) Break(pos source.Pos) {
	if c.fn.loops == 0 && len(c.fn.switches) == 0 {
		c.errorf(pos, "'break' is not within a loop or switch")
	}
	c.add(ast.StmtNode{Kind: ast.StmtBreak, Pos: pos})
}

// Continue adds a continue statement.
func (c *Checker) Continue(pos source.Pos) {
	if c.fn.loops == 0 {
		c.errorf(pos, "'continue' is not within a loop")
	}
	c.add(ast.StmtNode{Kind: ast.StmtContinue, Pos: pos})
}

// Return adds a return statement, whose value e may be zero.
func (c *Checker) Return(pos source.Pos, e ast.Expr) {
	result := c.fn.result
	isVoid := c.u.Kind(result) == ast.KindVoid
	switch {
	case e == 0:
		if !isVoid && result != ast.Invalid && (c.opts.Lang.Std >= lex.C99 || c.diags.Enabled(diag.ReturnType)) {
			c.breach(diag.Unnamed, pos, "'return' with no value, in a function returning %s", c.quote(result))
		}
	case isVoid:
		if e = c.value(e); c.kindOf(e) > ast.KindVoid {
			c.underline(c.breach(diag.Unnamed, pos, "'return' with a value, in a function returning void"), e)
		}
	default:
		e = c.assignable(e, result, destination{kind: toResult})
		c.warnLocalAddress(e)
	}
	c.add(ast.StmtNode{Kind: ast.StmtReturn, Pos: pos, X: e})
}

// An openSwitch is a switch statement whose body is being read.
type openSwitch struct {
	*ast.Switch
	x       ast.Expr
	written ast.Type // the operand's type before promotion
	moment  int
	// wide is the variable that holds an operand of more than 64 bits. Then x
	// grows into a chain that maps its value to the number of a case.
	wide ast.Decl
	save ast.Expr
}

// BeginSwitch starts a switch on e.
func (c *Checker) BeginSwitch(e ast.Expr) {
	e = c.value(e)
	pos := c.u.Expr(e).Pos
	if !c.kindOf(e).IsInteger() {
		e = c.reject(pos, e, "switch quantity of type %s is not an integer", c.quoteTypeOf(e))
	}
	s := openSwitch{Switch: new(ast.Switch), written: c.u.TypeOf(e), x: c.promoteStandard(e), moment: c.fn.now()}
	if t := c.u.TypeOf(s.x); c.u.Size(t) > 8 {
		s.wide = c.hiddenVariable(t, pos)
		s.save, s.x = c.store(s.wide, s.x, pos), c.intConst(ast.Int, -1, pos)
	}
	c.fn.switches = append(c.fn.switches, s)
}

// caseLabel adds the label of a case or default, and returns its switch or nil.
func (c *Checker) caseLabel(pos source.Pos, keyword lex.Kind) (*openSwitch, ast.Label) {
	if len(c.fn.switches) == 0 {
		c.errorf(pos, "'%s' label is not within a switch", keyword)
		return nil, 0
	}
	s := &c.fn.switches[len(c.fn.switches)-1]
	c.checkEntry(pos, s.moment, c.fn.region)
	label := c.newLabel(0, pos)
	c.fn.Labels[label].Used, c.fn.Labels[label].FallenInto = true, c.fn.fallsThrough
	c.fn.fallsThrough = false
	c.placeLabel(label, pos, hasCase)
	return s, label
}

// AllowFallthrough says that control is meant to fall into the next case.
func (c *Checker) AllowFallthrough() {
	if c.fn != nil {
		c.fn.fallsThrough = true
	}
}

// Case adds a case label. The high bound is zero unless it is a range.
func (c *Checker) Case(pos source.Pos, low, high ast.Expr) {
	s, label := c.caseLabel(pos, lex.KwCase)
	if high == 0 {
		high = low
	}
	first, ok := c.requireInt(low, "a case label")
	if !ok || s == nil || s.x == Invalid {
		return
	}
	last, ok := c.requireInt(high, "a case label")
	if !ok {
		return
	}
	if s.wide != 0 {
		first = int64(len(s.Cases))
		last = first
		within := c.logical(ast.LogAnd, pos, c.compareWide(s, lex.GreaterEq, low), c.compareWide(s, lex.LessEq, high))
		s.x = c.Conditional(pos, within, c.intConst(ast.Int, first, pos), s.x)
	}
	t := c.u.TypeOf(s.x)
	first, last = wrap(c.u, first, t), wrap(c.u, last, t)
	if compareInts(first, last, c.u.IsSigned(t)) > 0 {
		c.warnf(diag.Unnamed, pos, "empty range specified")
		return
	}
	s.Cases = append(s.Cases, ast.Case{Low: first, High: last, Label: label})
}

func (c *Checker) compareWide(s *openSwitch, token lex.Kind, bound ast.Expr) ast.Expr {
	bound = c.value(bound)
	n, t := c.u.Expr(bound), c.u.Decl(s.wide).Type
	v, _ := c.constant(bound)
	return c.Binary(token, n.Pos, c.read(s.wide, n.Pos), c.constantNode(fromBig(c.u, toBig(c.u, v, n.Type), t), t, n.Pos))
}

// Default adds a default label.
func (c *Checker) Default(pos source.Pos) {
	s, label := c.caseLabel(pos, lex.KwDefault)
	if s == nil {
		return
	}
	if s.Default != 0 {
		c.errorf(pos, "multiple default labels in one switch").Notef(c.fn.Labels[s.Default].Pos, "the first is here")
	}
	s.Default = label
}

// EndSwitch adds the switch statement that BeginSwitch started.
func (c *Checker) EndSwitch(pos source.Pos, body ast.Stmt) {
	var s openSwitch
	pop(&c.fn.switches, &s)
	signed := c.u.IsSigned(c.u.TypeOf(s.x))
	slices.SortFunc(s.Cases, func(a, b ast.Case) int {
		if a.Low == b.Low {
			return int(a.Label) - int(b.Label)
		}
		return compareInts(a.Low, b.Low, signed)
	})
	for i := 1; i < len(s.Cases); i++ {
		if a, b := s.Cases[i-1], s.Cases[i]; compareInts(a.High, b.Low, signed) >= 0 {
			c.errorf(c.fn.Labels[max(a.Label, b.Label)].Pos, "duplicate case value %d", b.Low).
				Notef(c.fn.Labels[min(a.Label, b.Label)].Pos, "previously used here")
		}
	}
	c.warnCases(pos, &s)
	if s.wide != 0 {
		s.x = c.comma(pos, s.save, s.x)
	}
	var flags ast.StmtFlags
	if c.u.Stmt(body).Flags&hasNamed != 0 {
		flags = ast.HasLabel | hasNamed
	}
	c.add(ast.StmtNode{Kind: ast.StmtSwitch, Flags: flags, Pos: pos, X: s.x, Body: body, Aux: c.u.AddSwitch(s.Switch)})
}

// memoryConstraints are the letters that demand memory on some target.
const memoryConstraints = "moV<>QA"

// AsmOperand checks an output or input of an asm statement.
func (c *Checker) AsmOperand(operand *ast.AsmOperand, isOutput bool) {
	writes := operand.Constraint != "" && (operand.Constraint[0] == '=' || operand.Constraint[0] == '+')
	switch {
	case isOutput && !writes:
		c.errorf(operand.Pos, "output operand constraint lacks '='")
	case !isOutput && writes:
		c.errorf(operand.Pos, "input operand constraint contains '%c'", operand.Constraint[0])
	}
	if d := c.rootVariable(operand.X); d != 0 {
		c.u.Decl(d).Flags |= wasRead
		if isOutput || strings.ContainsAny(operand.Constraint, memoryConstraints) {
			c.u.Decl(d).Flags |= ast.AddressTaken
		}
	}
	switch n := c.u.Expr(operand.X); {
	case !isOutput && n.Is(ast.Lvalue) && !c.u.IsComplete(n.Type) && c.u.Kind(n.Type).IsRecord():
		operand.X = c.u.NewExpr(ast.Load, n.Flags&inherited|ast.Runtime, n.Type.Unqualified(), n.Pos, operand.X, 0)
	case !isOutput:
		operand.X = c.value(operand.X)
	case c.u.Kind(n.Type) != ast.KindArray || !n.Is(ast.Lvalue):
		c.modifiable(operand.X, operand.Pos, "asm output")
	}
}

// Asm adds an asm statement, which it keeps.
func (c *Checker) Asm(pos source.Pos, asm *ast.Asm) {
	const maxOperands = 30
	if len(asm.Outputs)+len(asm.Inputs)+len(asm.Labels) > maxOperands {
		c.errorf(pos, "more than %d operands in 'asm'", maxOperands)
	}
	asm.Volatile = asm.Volatile || asm.Goto || len(asm.Outputs) == 0
	c.add(ast.StmtNode{Kind: ast.StmtAsm, Pos: pos, Aux: c.u.AddAsm(asm)})
}
