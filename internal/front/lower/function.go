// Functions: settings, parameters, returns and the final tidying.

package lower

import (
	"slices"
	"strings"

	"lucc/internal/dense"
	"lucc/internal/front/ast"
	"lucc/internal/machine"
	"lucc/ir"
)

// A lowerer lowers one body at a time, and keeps its memory for the next.
type lowerer struct {
	*Program
	u *ast.Unit
	f *ir.Func
	b ir.Builder

	body
	locals   []local
	cleanups []cleanup
	targets  []landing

	// Stacks, on which each construct works above the height that it found.
	spine    []ast.Expr
	tests    []pendingTest
	operands []ir.Value

	jumpAddresses []ir.Value // of the computed gotos
	succOf        []int32    // by block, while a switch is being built; otherwise zero
	blocks        []ir.Block
	reached       dense.Set[ir.Block]
	fieldTags     []uint32
	plans         map[planStep]*plan
	roots         map[machine.Features]*plan
}

// body is the state that starts afresh with each function.
type body struct {
	decl       ast.Decl
	definition *ast.Function
	result     *plan
	root       *plan // of the plans for this function's features

	optimize, strictAliasing bool
	signedFlags              ir.Flags // of signed arithmetic
	pointerFlags             ir.Flags
	floatFlags               ir.Flags

	limbo        ir.Block // takes what is emitted where control cannot reach
	maybeOrphans bool     // some block may turn out to be unreachable
	dispatch     target   // where computed gotos meet
	jumps        jumpContext
	scope        scope
	tooWide      bool     // a vector was reported
	cleanupList  ir.Value // the slot that heads it, if unwinding must find cleanups

	checks    Checks
	aborts    bool // on overflow, as -ftrapv asks
	watch     watch
	addressed *ast.ExprNode // the lvalue of which only the address is being taken
}

func newLowerer(p *Program) *lowerer {
	return &lowerer{Program: p, u: p.unit, plans: map[planStep]*plan{}, roots: map[machine.Features]*plan{}}
}

// function lowers the body of sym into f.
func (l *lowerer) function(sym *ir.Symbol, f *ir.Func) {
	d := l.bodies[sym.Index]
	definition := l.u.Function(d)
	f.Reset(sym, nil)
	l.f, l.b = f, f.AtEnd(ir.Entry)
	l.b.Loc.Pos = sym.Pos
	l.body = body{decl: d, definition: definition, limbo: f.NewBlock()}
	l.locals = dense.Zeroed(l.locals, definition.NumLocals)
	l.targets = dense.Zeroed(l.targets, max(len(definition.Labels), 1))
	l.jumpAddresses = l.jumpAddresses[:0]
	l.dispatch = l.newTarget()
	l.configure()
	l.beginCleanupList()
	l.receiveParameters()

	block := l.u.Stmt(definition.Body)
	l.block(block)
	l.b.Loc.Pos = block.End()
	switch {
	case !l.live():
	case sym.Has(ir.Naked):
		l.unreachable()
	default:
		l.returnNothing()
	}
	l.finishComputedGotos()
	f.RemoveBlock(l.limbo)
	if l.maybeOrphans {
		l.removeOrphans()
	}
}

// configure applies the options, and the attributes that override them.
func (l *lowerer) configure() {
	n, attrs := l.u.Decl(l.decl), l.u.Attrs(l.decl)
	options := l.options
	for option := range strings.FieldsFuncSeq(attrs.Optimize, isSeparator) {
		options.applyOptimize(option)
	}
	for option := range strings.FieldsFuncSeq(attrs.Target, isSeparator) {
		features, ok := options.Target.ApplyFeature(options.Features, option)
		if !ok {
			l.diags.Errorf(n.Pos, "attribute 'target' argument '%s' is unknown", option)
			continue
		}
		options.Features = features
	}
	switch {
	case n.Is(ast.NoStackProtector | ast.Naked):
		options.Traits &^= ir.ProtectStack | ir.ProtectStackStrong | ir.ProtectStackAlways
	case n.Is(ast.StackProtect) && options.Traits&(ir.ProtectStack|ir.ProtectStackStrong) != 0:
		options.Traits |= ir.ProtectStackAlways
	}
	l.f.Traits, l.f.Features = options.Traits, options.Features
	l.root = l.rootPlan(options.Features)

	l.optimize = options.Optimize
	l.strictAliasing = options.Optimize && !options.NoStrictAliasing
	l.floatFlags = options.FloatFlags
	if !options.Wrapv {
		l.signedFlags = ir.NoSignedWrap
	}
	if !options.WrapPointers {
		l.pointerFlags = ir.NoSignedWrap
	}
	l.chooseChecks(&options)
}

func isSeparator(r rune) bool { return r == ',' || r == ' ' }

// applyOptimize obeys one word of the optimize attribute. Those that only tune are ignored.
func (o *Options) applyOptimize(option string) {
	switch strings.TrimPrefix(strings.TrimPrefix(option, "-f"), "-") {
	case "O0", "0":
		o.Optimize = false
		o.Traits |= ir.NoOptimize
	case "Os", "s":
		o.Traits |= ir.OptimizeSize
	case "wrapv":
		o.Wrapv = true
	case "no-strict-overflow":
		o.Wrapv, o.WrapPointers = true, true
	case "no-strict-aliasing":
		o.NoStrictAliasing = true
	case "no-delete-null-pointer-checks":
		o.Traits |= ir.NullIsValid
	case "no-tree-loop-distribute-patterns":
		o.Traits |= ir.NoLibrary
	case "no-omit-frame-pointer":
		o.Traits |= ir.KeepFramePointer
	case "no-stack-protector":
		o.Traits &^= ir.ProtectStack | ir.ProtectStackStrong | ir.ProtectStackAlways
	case "rounding-math":
		o.Traits |= ir.RoundingMath
	case "no-fast-math":
		o.FloatFlags &= ir.Contract
	case "fp-contract=off":
		o.FloatFlags &^= ir.Contract
	}
}

// receiveParameters sets the signature, and puts each parameter in its variable.
func (l *lowerer) receiveParameters() {
	u, params := l.u, l.definition.Params
	functionType := u.Decl(l.decl).Type
	l.result = l.extend(l.root, u.Result(functionType))
	last := l.result
	for _, d := range params {
		last = l.extend(last, u.Decl(d).Type)
	}
	if u.IsVariadic(functionType) {
		last = l.extend(last, ellipsis)
	}
	l.f.Sig = last.signature()
	if l.f.Sym.Has(ir.Naked) {
		return
	}
	step, ownSignature := l.result, false
	for _, d := range params {
		first := step.numParams
		n := u.Decl(d)
		step = l.extend(step, n.Type)
		if l.optimize && n.Type.Is(ast.Restrict) && u.Kind(n.Type) == ast.KindPointer {
			if !ownSignature {
				l.f.Sig, ownSignature = new(*l.f.Sig), true
				l.f.Sig.Params = slices.Clone(l.f.Sig.Params)
			}
			l.f.Sig.Params[first].Restrict = true
		}
		if n.Is(ast.Referenced) || !l.optimize {
			l.receive(d, step, first)
		}
	}
}

// receive makes the variable d hold the argument that starts at parameter first.
func (l *lowerer) receive(d ast.Decl, step *plan, first int) {
	n := l.u.Decl(d)
	if step.Mode == machine.InMemory {
		const smallSize = 16
		incoming := l.placeAt(l.f.Param(first), l.u.Bare(n.Type))
		if l.u.Size(n.Type) <= smallSize || l.u.AlignOf(d) > incoming.align {
			l.copy(l.variable(d), incoming)
		} else {
			l.locate(d, incoming.addr)
		}
		return
	}
	base := len(l.operands)
	for i := range step.Pieces {
		l.operands = append(l.operands, l.f.Param(first+i))
	}
	if pieces := l.operands[base:]; l.inMemory(n.Type) {
		l.storePieces(l.variable(d), step.Pieces, pieces)
	} else {
		l.initializeScalar(d, l.joinPieces(n.Type, step.Pieces, pieces))
	}
	l.operands = l.operands[:base]
}

func (l *lowerer) returnStatement(s *ast.StmtNode) {
	t := l.u.Result(l.u.Decl(l.decl).Type)
	if s.X == 0 || l.u.Kind(t) == ast.KindVoid {
		l.discard(s.X)
		l.callAllCleanups()
		l.b.Loc.Pos = s.Pos
		l.returnNothing()
		return
	}
	base := len(l.operands)
	if l.result.Mode == machine.InMemory {
		l.evaluateInto(l.placeAt(l.f.Param(0), l.u.Bare(t)), s.X)
	} else {
		l.pushPieces(l.result, l.operand(s.X))
	}
	l.callAllCleanups()
	l.b.Loc.Pos = s.Pos
	l.ret(base)
}

// returnNothing returns without a value, which is legal if the caller uses none.
func (l *lowerer) returnNothing() {
	base := len(l.operands)
	for _, t := range l.f.Sig.Results {
		if l.definition.IsMain {
			l.operands = append(l.operands, l.f.Int(t, 0))
		} else {
			l.operands = append(l.operands, l.f.Poison(t))
		}
	}
	l.ret(base)
}

// ret pops the operands above base and returns them.
func (l *lowerer) ret(base int) {
	if l.live() {
		l.b.Ret(l.operands[base:]...)
		l.leave()
	}
	l.operands = l.operands[:base]
}
