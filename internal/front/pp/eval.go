// The expressions of #if, by precedence climbing in 64 bits.

package pp

import (
	"cmp"

	"lucc/internal/diag"
	"lucc/internal/front/lex"
)

const maxExpressionDepth = 10000

type value struct {
	bits     int64
	unsigned bool
}

func truth(b bool) value {
	if b {
		return value{bits: 1}
	}
	return value{}
}

type evaluator struct {
	*Preprocessor
	token   lex.Token
	depth   int
	skipped int // how many enclosing operators do not evaluate this operand
	failed  bool
}

// evaluateLine reads and evaluates the rest of a directive.
func (p *Preprocessor) evaluateLine(directive string) bool {
	e := evaluator{Preprocessor: p}
	if e.advance(); e.token.Kind == lex.Newline {
		e.fail("#%s with no expression", directive)
	}
	v := e.binary(commaLevel)
	if e.token.Kind != lex.Newline {
		e.fail("missing binary operator before '%s'", p.Spelling(e.token))
	}
	for len(p.contexts) > 0 {
		p.leaveContext()
	}
	return v.bits != 0 && !e.failed
}

func (e *evaluator) advance() {
	if !e.failed {
		e.token = e.expanded()
	}
}

// fail reports the first fault, and makes the expression seem to end there.
func (e *evaluator) fail(format string, args ...any) {
	if !e.failed {
		e.Diags.Errorf(e.token.Pos, format, args...)
	}
	e.failed, e.token.Kind = true, lex.Newline
}

func (e *evaluator) expect(kind lex.Kind) {
	if e.token.Kind != kind {
		e.fail("expected '%s' in preprocessor expression", kind)
	}
	e.advance()
}

const (
	commaLevel = 1 + iota
	conditionalLevel
	unaryLevel = 13
)

var precedence = [lex.NumKinds]uint8{
	lex.Comma: commaLevel, lex.Question: conditionalLevel,
	lex.OrOr: 3, lex.AndAnd: 4, lex.Pipe: 5, lex.Caret: 6, lex.Amp: 7,
	lex.Eq: 8, lex.NotEq: 8,
	lex.Less: 9, lex.Greater: 9, lex.LessEq: 9, lex.GreaterEq: 9,
	lex.Shl: 10, lex.Shr: 10,
	lex.Plus: 11, lex.Minus: 11,
	lex.Star: 12, lex.Slash: 12, lex.Percent: 12,
}

// binary evaluates an expression whose operators bind at least as tightly as level.
func (e *evaluator) binary(level uint8) value {
	if e.depth++; e.depth > maxExpressionDepth {
		e.fail("preprocessor expression is nested more than %d deep", maxExpressionDepth)
	}
	left := e.unary()
	for precedence[e.token.Kind] >= level {
		op := e.token
		tighter, isTrue := precedence[op.Kind]+1, left.bits != 0
		e.advance()
		switch op.Kind {
		case lex.AndAnd:
			left = truth(e.operand(tighter, isTrue).bits != 0 && isTrue)
		case lex.OrOr:
			left = truth(e.operand(tighter, !isTrue).bits != 0 || isTrue)
		case lex.Question:
			yes := e.operand(commaLevel, isTrue)
			e.expect(lex.Colon)
			left = e.operand(conditionalLevel, !isTrue)
			if left.unsigned = left.unsigned || yes.unsigned; isTrue {
				left.bits = yes.bits
			}
		default:
			left = e.apply(op, left, e.binary(tighter))
		}
	}
	e.depth--
	return left
}

func (e *evaluator) operand(level uint8, evaluated bool) value {
	if evaluated {
		return e.binary(level)
	}
	e.skipped++
	v := e.binary(level)
	e.skipped--
	return v
}

func (e *evaluator) apply(op lex.Token, a, b value) value {
	r := value{unsigned: a.unsigned || b.unsigned}
	order := cmp.Compare(a.bits, b.bits)
	if r.unsigned {
		order = cmp.Compare(uint64(a.bits), uint64(b.bits))
	}
	switch op.Kind {
	case lex.Comma:
		return b
	case lex.Shl, lex.Shr:
		return shift(a, b, op.Kind == lex.Shl)
	case lex.Slash, lex.Percent:
		return e.divide(op, a, b)
	case lex.Eq, lex.NotEq:
		return truth((order == 0) == (op.Kind == lex.Eq))
	case lex.Less, lex.GreaterEq:
		return truth((order < 0) == (op.Kind == lex.Less))
	case lex.Greater, lex.LessEq:
		return truth((order > 0) == (op.Kind == lex.Greater))
	case lex.Pipe:
		r.bits = a.bits | b.bits
	case lex.Caret:
		r.bits = a.bits ^ b.bits
	case lex.Amp:
		r.bits = a.bits & b.bits
	case lex.Plus:
		r.bits = a.bits + b.bits
	case lex.Minus:
		r.bits = a.bits - b.bits
	case lex.Star:
		r.bits = a.bits * b.bits
	}
	return r
}

// shift follows gcc, where a negative count shifts the other way.
func shift(a, count value, left bool) value {
	n := uint64(count.bits)
	if count.bits < 0 && !count.unsigned {
		n, left = -n, !left
	}
	switch {
	case left:
		a.bits <<= n
	case a.unsigned:
		a.bits = int64(uint64(a.bits) >> n)
	default:
		a.bits >>= n
	}
	return a
}

func (e *evaluator) divide(op lex.Token, a, b value) value {
	r := value{unsigned: a.unsigned || b.unsigned}
	switch {
	case b.bits == 0:
		if e.skipped == 0 {
			e.token.Pos = op.Pos
			e.fail("division by zero in preprocessor expression")
		}
	case r.unsigned:
		r.bits = int64(uint64(a.bits) / uint64(b.bits))
	default:
		r.bits = a.bits / b.bits
	}
	if op.Kind == lex.Percent {
		r.bits = a.bits - r.bits*b.bits
	}
	return r
}

func (e *evaluator) unary() (v value) {
	switch kind := e.token.Kind; kind {
	case lex.Plus, lex.Minus, lex.Tilde, lex.Not:
		e.advance()
		switch v = e.binary(unaryLevel); kind {
		case lex.Minus:
			v.bits = -v.bits
		case lex.Tilde:
			v.bits = ^v.bits
		case lex.Not:
			v = truth(v.bits == 0)
		}
		return v
	case lex.LParen:
		e.advance()
		v = e.binary(commaLevel)
		e.expect(lex.RParen)
		return v
	case lex.Number:
		v = e.number()
	case lex.Char:
		v = e.character()
	case lex.Identifier:
		v = e.word()
	case lex.Newline:
		e.fail("expected a value in preprocessor expression")
	default:
		e.fail("'%s' is not valid here in a preprocessor expression", e.Spelling(e.token))
	}
	e.advance()
	return v
}

func (e *evaluator) number() value {
	n, err := lex.ParseNumber(e.Spelling(e.token))
	switch {
	case err != nil:
		e.fail("%v", err)
	case n.IsFloat || n.Imaginary:
		e.fail("floating constant in preprocessor expression")
	case n.Overflow:
		e.Diags.Pedanticf(diag.Unnamed, e.token.Pos, "integer constant is too large for its type")
	}
	return value{int64(n.Value), n.Unsigned || int64(n.Value) < 0}
}

func (e *evaluator) character() value {
	spelling := e.Spelling(e.token)
	bits, problem := lex.CharValue(spelling, e.Lang)
	if problem != nil && problem.IsError {
		e.fail("%s", problem.Message)
	}
	encoding := lex.EncodingOf(spelling)
	return value{bits, encoding != lex.Plain && encoding != lex.Wide}
}

// word evaluates defined, or an identifier that is no macro.
func (e *evaluator) word() value {
	if id := e.token.Ident(); id != e.words.defined {
		keyword := e.Names.Entry(id).Keyword
		if keyword != lex.KwTrue && keyword != lex.KwFalse && e.skipped == 0 && e.Diags.Enabled(diag.Undef) {
			e.Diags.Warnf(diag.Undef, e.token.Pos, "'%s' is not defined, evaluates to 0", e.Names.Name(id))
		}
		return truth(keyword == lex.KwTrue)
	}
	e.token = e.read()
	parenthesized := e.token.Kind == lex.LParen
	if parenthesized {
		e.token = e.read()
	}
	if e.token.Kind != lex.Identifier {
		e.fail("operator 'defined' needs an identifier")
		return value{}
	}
	v := truth(e.isDefined(e.token.Ident()))
	if parenthesized {
		if e.token = e.read(); e.token.Kind != lex.RParen {
			e.fail("missing ')' after 'defined'")
		}
	}
	return v
}
