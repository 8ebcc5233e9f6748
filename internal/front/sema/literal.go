// Literals.

package sema

import (
	"bytes"
	"math"
	"math/big"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

func (c *Checker) intConst(t ast.Type, v int64, pos source.Pos) ast.Expr {
	return c.u.NewExpr(ast.IntConst, ast.Folded, t, pos, ast.Expr(v), ast.Expr(v>>32))
}

func (c *Checker) boolConst(t ast.Type, v bool, pos source.Pos) ast.Expr {
	return c.intConst(t, boolToInt(v), pos)
}

func (c *Checker) sizeConst(v int64, pos source.Pos) ast.Expr {
	return c.intConst(c.u.Model.SizeT, v, pos)
}

func (c *Checker) literal(t ast.Type, v int64, pos source.Pos) ast.Expr {
	return c.u.NewExpr(ast.IntConst, 0, t, pos, ast.Expr(v), ast.Expr(v>>32))
}

// Bool returns the constant true or false.
func (c *Checker) Bool(v bool, pos source.Pos) ast.Expr {
	return c.literal(ast.Bool, boolToInt(v), pos)
}

// Nullptr returns the constant nullptr.
func (c *Checker) Nullptr(pos source.Pos) ast.Expr {
	return c.cast(ast.CastIntToPtr, ast.Nullptr, c.literal(ast.Int, 0, pos))
}

// Number returns the constant with the given spelling.
func (c *Checker) Number(spelling string, pos source.Pos) ast.Expr {
	if len(spelling) == 1 {
		return c.literal(ast.Int, int64(spelling[0]-'0'), pos)
	}
	num, err := lex.ParseNumber(spelling)
	var e ast.Expr
	switch {
	case err != nil:
		return c.fail(pos, "%s", err)
	case num.IsFloat:
		e = c.floatLiteral(&num, pos)
	case num.BitInt:
		e = c.bitIntLiteral(&num, pos)
	default:
		e = c.literal(c.integerType(&num, pos), int64(num.Value), pos)
	}
	if num.Imaginary && e != Invalid {
		t := c.u.TypeOf(e)
		return c.builtinNode(ast.BuiltinComplex, c.u.ComplexOf(t), pos, c.convert(c.intConst(ast.Int, 0, pos), t), e)
	}
	return e
}

// integerType returns the first type of the standard's list that holds num.
func (c *Checker) integerType(num *lex.Num, pos source.Pos) ast.Type {
	if num.Overflow {
		c.breach(diag.Unnamed, pos, "integer constant is too large for its type")
	}
	for _, signed := range []ast.Type{ast.Int, ast.Long, ast.LongLong}[num.Longs:] {
		width := c.u.Bits(signed)
		if !num.Unsigned && num.Value>>(width-1) == 0 {
			return signed
		}
		if (num.Unsigned || num.Base != 10) && num.Value>>width == 0 {
			return c.withSign(signed, false)
		}
	}
	c.breach(diag.Unnamed, pos, "integer constant is so large that it is unsigned")
	return ast.ULongLong
}

func (c *Checker) bitIntLiteral(num *lex.Num, pos source.Pos) ast.Expr {
	v := new(big.Int)
	if len(num.Digits) > 8*maxBitInt {
		return c.fail(pos, "integer constant is too large for a _BitInt")
	}
	v.SetString(num.Digits, 0)
	width := max(v.BitLen(), 1) + int(boolToInt(!num.Unsigned))
	if width > maxBitInt {
		return c.fail(pos, "integer constant is too large for a _BitInt")
	}
	t := c.u.BitInt(width, !num.Unsigned)
	return c.constantNode(fromBig(c.u, v, t), t, pos)
}

func (c *Checker) floatLiteral(num *lex.Num, pos source.Pos) ast.Expr {
	t := floatTypeOfSuffix(num.Suffix)
	switch num.Suffix {
	case "d":
		t = ast.Double
	case "w":
		t = ast.LongDouble
	case "q":
		t = ast.Float128
	}
	if t == ast.Invalid {
		return c.fail(pos, "decimal floating-point is not supported")
	}
	format := c.u.Format(t)
	bits := parseFloat(format, num.Digits)
	if classify(format, bits) == infinite {
		c.warnf(diag.Overflow, pos, "floating constant exceeds the range of %s", c.quote(t))
	}
	return c.u.NewFloatConst(t, pos, bits)
}

// floatTypeOfSuffix returns the type that a suffix gives a constant or a function of <math.h>.
func floatTypeOfSuffix(suffix string) ast.Type {
	for _, family := range floatFamily {
		if family.suffix == suffix {
			return family.typ
		}
	}
	return ast.Invalid
}

var floatFamily = [...]struct {
	suffix string
	typ    ast.Type
}{
	{"", ast.Double}, {"f", ast.Float}, {"l", ast.LongDouble}, {"f16", ast.Float16}, {"f32", ast.Float32},
	{"f64", ast.Float64}, {"f128", ast.Float128}, {"f32x", ast.Float32x}, {"f64x", ast.Float64x}, {"q", ast.Float128},
}

func (c *Checker) reportProblem(p *lex.Problem, pos source.Pos) {
	switch {
	case p == nil:
	case p.IsError:
		c.errorf(pos, "%s", p.Message)
	case p.Multichar:
		c.warnf(diag.Multichar, pos, "%s", p.Message)
	default:
		c.warnf(diag.Unnamed, pos, "%s", p.Message)
	}
}

// characterType returns the type of one code unit of a literal.
func (c *Checker) characterType(enc lex.Encoding) ast.Type {
	switch {
	case enc == lex.Wide:
		return c.u.Model.WcharT
	case enc == lex.UTF32:
		return ast.UInt
	case enc == lex.UTF16:
		return ast.UShort
	case enc == lex.UTF8 && c.isC23():
		return ast.UChar
	}
	return ast.Char
}

// Char returns the character constant with the given spelling.
func (c *Checker) Char(spelling string, pos source.Pos) ast.Expr {
	opts := c.opts.Lang
	opts.UnsignedChar = !c.u.Model.CharSigned
	v, problem := lex.CharValue(spelling, opts)
	c.reportProblem(problem, pos)
	t := ast.Int
	if enc := lex.EncodingOf(spelling); enc != lex.Plain {
		t = c.characterType(enc)
	}
	return c.literal(t, wrap(c.u, v, t), pos)
}

// String returns the string literal that adjacent ones with these spellings make.
func (c *Checker) String(spellings []string, pos source.Pos) ast.Expr {
	enc, length := lex.Plain, 0
	for _, s := range spellings {
		if own := lex.EncodingOf(s); own != lex.Plain {
			if enc != lex.Plain && enc != own {
				return c.fail(pos, "string literals with different prefixes cannot be joined")
			}
			enc = own
		}
		length += len(s)
	}
	image := make([]byte, 0, length*enc.Size())
	for _, s := range spellings {
		var problem *lex.Problem
		image, problem = lex.AppendString(image, s, enc)
		c.reportProblem(problem, pos)
	}
	return c.stringNode(image, c.characterType(enc), pos)
}

// stringNode terminates image and makes a literal of it.
func (c *Checker) stringNode(image []byte, char ast.Type, pos source.Pos) ast.Expr {
	size := c.u.Size(char)
	image = append(image, make([]byte, size)...)
	t := c.u.ArrayOf(char, int64(len(image))/size)
	e := c.u.NewExpr(ast.StringLit, ast.Lvalue, t, pos, ast.Expr(c.u.NewString(image)), 0)
	c.u.Expr(e).Aux = uint16(size)
	return e
}

// Text returns the contents of a narrow string literal, up to the first null character.
func (c *Checker) Text(e ast.Expr) string {
	n := c.u.Expr(e)
	if n.Op != ast.StringLit || n.Aux != 1 {
		c.reject(n.Pos, e, "expected a narrow string literal")
		return ""
	}
	text, _, _ := bytes.Cut(c.u.StringBytes(n.Str()), []byte{0})
	return string(text)
}

// FunctionName returns __func__.
func (c *Checker) FunctionName(pos source.Pos) ast.Expr {
	if c.fn == nil {
		c.breach(diag.Unnamed, pos, "'__func__' is not defined outside a function")
		return c.stringNode(nil, ast.Char.With(ast.Const), pos)
	}
	if c.fn.name.Op == ast.OpInvalid {
		name := c.spell(c.u.Decl(c.fn.decl).Name)
		c.fn.name = *c.u.Expr(c.stringNode([]byte(name), ast.Char.With(ast.Const), pos))
	}
	e := c.clone(Invalid)
	*c.u.Expr(e) = c.fn.name
	c.u.Expr(e).Pos = pos
	return e
}

// clone copies a node that has no operands.
func (c *Checker) clone(e ast.Expr) ast.Expr {
	twin := c.u.NewExpr(ast.OpInvalid, 0, ast.Invalid, 0, 0, 0)
	*c.u.Expr(twin) = *c.u.Expr(e)
	return twin
}

// constantNode returns a node for the integer or real floating value v.
func (c *Checker) constantNode(v Value, t ast.Type, pos source.Pos) ast.Expr {
	switch {
	case v.Kind == FloatValue:
		return c.u.NewFloatConst(t, pos, v.Float)
	case v.Big != nil:
		return c.u.NewBigConst(t, pos, v.Big)
	}
	return c.intConst(t, v.Int, pos)
}

func (c *Checker) infinity(t ast.Type, pos source.Pos) ast.Expr {
	return c.u.NewFloatConst(t, pos, EncodeFloat(c.u.Format(t), math.Inf(1)))
}
