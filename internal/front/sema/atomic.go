// The __atomic and __sync builtins, reduced to one set of operations on
// integers and pointers.

package sema

import (
	"strconv"
	"strings"

	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
)

var atomicBuiltins = [...]builtin{
	{"__atomic_load_n", ast.BuiltinAtomicLoad, "", 2, 2, checkAtomic, 0},
	{"__atomic_store_n", ast.BuiltinAtomicStore, "", 3, 3, checkAtomic, 0},
	{"__atomic_exchange_n", ast.BuiltinAtomicExchange, "", 3, 3, checkAtomic, 0},
	{"__atomic_compare_exchange_n", ast.BuiltinAtomicCompareExchange, "", 6, 6, checkAtomic, 0},
	{"__atomic_load", ast.BuiltinAtomicLoad, "", 3, 3, checkAtomicObject, 0},
	{"__atomic_store", ast.BuiltinAtomicStore, "", 3, 3, checkAtomicObject, 0},
	{"__atomic_exchange", ast.BuiltinAtomicExchange, "", 4, 4, checkAtomicObject, 0},
	{"__atomic_compare_exchange", ast.BuiltinAtomicCompareExchange, "", 6, 6, checkAtomicObject, 0},
	{"__atomic_test_and_set", ast.BuiltinAtomicExchange, "", 2, 2, checkAtomic, ast.UChar},
	{"__atomic_clear", ast.BuiltinAtomicStore, "", 2, 2, checkAtomic, ast.UChar},
	{"__atomic_thread_fence", ast.BuiltinAtomicThreadFence, "vi", 1, 1, checkPlain, 0},
	{"__atomic_signal_fence", ast.BuiltinAtomicSignalFence, "vi", 1, 1, checkPlain, 0},
	{"__atomic_always_lock_free", 0, "izP", 2, 2, checkLockFree, 0},
	{"__atomic_is_lock_free", 0, "izP", 2, 2, checkLockFree, 0},
	{"__sync_bool_compare_and_swap", ast.BuiltinSyncBoolCompareSwap, "", 3, -1, checkSync, 0},
	{"__sync_val_compare_and_swap", ast.BuiltinSyncValCompareSwap, "", 3, -1, checkSync, 0},
	{"__sync_lock_test_and_set", ast.BuiltinAtomicExchange, "", 2, -1, checkSync, 0},
	{"__sync_lock_release", ast.BuiltinAtomicStore, "", 1, -1, checkSync, 0},
	{"__sync_synchronize", ast.BuiltinAtomicThreadFence, "", 0, -1, checkSync, 0},
}

// findAtomic returns the row for a name, which may end in a size such as _4.
func findAtomic(name string) (builtin, bool) {
	if b, ok := builtinRow(atomicBuiltins[:], name); ok {
		return b, true
	}
	for i, op := range [...]string{"add", "sub", "and", "or", "xor", "nand"} {
		before, after := ast.BuiltinAtomicFetchAdd+ast.Builtin(i), ast.BuiltinAtomicAddFetch+ast.Builtin(i)
		switch name {
		case "__atomic_fetch_" + op:
			return builtin{name, before, "", 3, 3, checkAtomic, 0}, true
		case "__atomic_" + op + "_fetch":
			return builtin{name, after, "", 3, 3, checkAtomic, 0}, true
		case "__sync_fetch_and_" + op:
			return builtin{name, before, "", 2, -1, checkSync, 0}, true
		case "__sync_" + op + "_and_fetch":
			return builtin{name, after, "", 2, -1, checkSync, 0}, true
		}
	}
	for i, t := range [...]ast.Type{ast.UChar, ast.UShort, ast.UInt, ast.ULongLong, ast.UInt128} {
		if stem, ok := strings.CutSuffix(name, "_"+strconv.Itoa(1<<i)); ok {
			b, ok := findAtomic(stem)
			if b.check == checkAtomicObject {
				b, ok = findAtomic(stem + "_n")
			}
			b.typ = t
			return b, ok
		}
	}
	return builtin{}, false
}

func isAtomicSize(size int64) bool { return size > 0 && size <= 16 && size&(size-1) == 0 }

func (c *Checker) atomicBuiltin(call *builtinCall) ast.Expr {
	u := c.u
	switch {
	case call.check == checkLockFree:
		return c.lockFree(call)
	case call.id == ast.BuiltinAtomicThreadFence:
		return c.builtinNode(call.id, ast.Void, call.pos, c.intConst(ast.Int, ast.OrderSeqCst, call.pos))
	case c.kindOf(call.args[0]) != ast.KindPointer:
		return c.badArgument(call, 0, "a pointer")
	case call.typ != 0:
		call.args[0] = c.asPointerTo(call.args[0], call.typ)
	}
	t := u.Elem(u.TypeOf(call.args[0])).Unqualified()
	if call.check == checkAtomicObject {
		return c.atomicObject(call, t)
	}
	if kind := u.Kind(t); !kind.IsInteger() && kind != ast.KindPointer || !u.IsComplete(t) {
		return c.badArgument(call, 0, "a pointer to an integer or a pointer")
	}
	constant := func(v int64) ast.Expr { return c.intConst(ast.Int, v, call.pos) }
	p, args := call.args[0], call.args
	switch {
	case call.name == "__atomic_test_and_set":
		call.args = []ast.Expr{p, constant(1), args[1]}
		return c.convert(c.atomicScalar(call, t), ast.Bool)
	case call.name == "__atomic_clear":
		call.args = []ast.Expr{p, constant(0), args[1]}
	case call.check != checkSync:
	case call.id == ast.BuiltinAtomicStore:
		call.args = []ast.Expr{p, constant(0), constant(ast.OrderRelease)}
	case call.id == ast.BuiltinSyncBoolCompareSwap || call.id == ast.BuiltinSyncValCompareSwap:
		call.args = args[:3]
	default:
		call.args = []ast.Expr{p, args[1], constant(ast.OrderSeqCst)}
	}
	return c.atomicScalar(call, t)
}

// atomicScalar converts the operands of an operation on the integer or pointer type t.
func (c *Checker) atomicScalar(call *builtinCall, t ast.Type) ast.Expr {
	// Each letter is an operand after the first: a value, its address, a bool or an order.
	operands, result := "vo", t
	switch call.id {
	case ast.BuiltinAtomicLoad:
		operands = "o"
	case ast.BuiltinAtomicStore:
		result = ast.Void
	case ast.BuiltinAtomicCompareExchange:
		operands, result = "avboo", ast.Bool
	case ast.BuiltinSyncBoolCompareSwap:
		operands, result = "vv", ast.Bool
	case ast.BuiltinSyncValCompareSwap:
		operands = "vv"
	}
	for i, letter := range operands {
		arg := &call.args[i+1]
		switch {
		case letter == 'v' && c.canCast(*arg, t):
			*arg = c.convert(*arg, t)
		case letter == 'a' && c.kindOf(*arg) == ast.KindPointer:
			*arg = c.convert(*arg, c.u.PointerTo(t))
		default:
			*arg = c.argument(call, i+1, [...]ast.Type{'v': t, 'a': ast.VoidPtr, 'b': ast.Bool, 'o': ast.Int}[letter])
		}
	}
	return c.builtinNode(call.id, result, call.pos, call.args...)
}

// asPointerTo makes the pointer e one to t, through which anything may be accessed.
func (c *Checker) asPointerTo(e ast.Expr, t ast.Type) ast.Expr {
	return c.cast(ast.CastNoOp, c.u.PointerTo(c.u.NewSugared(t, ast.Sugar{MayAlias: true})), e)
}

// atomicObject handles the forms that take every value by address, for any type t.
func (c *Checker) atomicObject(call *builtinCall, t ast.Type) ast.Expr {
	u, args := c.u, call.args
	size, pointers := u.Size(t), 2
	if call.id == ast.BuiltinAtomicExchange || call.id == ast.BuiltinAtomicCompareExchange {
		pointers = 3
	}
	for i, arg := range args[:pointers] {
		if elem := u.Elem(u.TypeOf(arg)); c.kindOf(arg) != ast.KindPointer || !u.IsComplete(elem) || u.Size(elem) != size || size == 0 {
			return c.badArgument(call, i, "a pointer to an object of the atomic one's size")
		}
	}
	if !isAtomicSize(size) {
		return c.atomicLibraryCall(call, size, pointers)
	}
	bits := c.integerOfSize(size, false)
	for i := range pointers {
		args[i] = c.asPointerTo(args[i], bits)
	}
	bits = u.Elem(u.TypeOf(args[0]))
	object := func(i int) ast.Expr { return c.Unary(lex.Star, call.pos, args[i]) }
	switch call.id {
	case ast.BuiltinAtomicLoad:
		call.args = []ast.Expr{args[0], args[2]}
	case ast.BuiltinAtomicExchange:
		call.args = []ast.Expr{args[0], c.value(object(1)), args[3]}
	default:
		args[pointers-1] = c.value(object(pointers - 1))
		return c.atomicScalar(call, bits)
	}
	return c.toVoid(c.Assign(lex.Assign, call.pos, object(pointers-1), c.atomicScalar(call, bits)))
}

// atomicLibraryCall calls the runtime's function of the same name, which takes the size first.
func (c *Checker) atomicLibraryCall(call *builtinCall, size int64, pointers int) ast.Expr {
	args := []ast.Expr{c.sizeConst(size, call.pos)}
	for _, p := range call.args[:pointers] {
		args = append(args, c.convert(p, ast.VoidPtr))
	}
	orders, signature := call.args[pointers:], "vz"+strings.Repeat("p", pointers)+"i"
	if call.id == ast.BuiltinAtomicCompareExchange {
		args[0] = c.after(orders[0], args[0])
		orders, signature = orders[1:], "bzpppii"
	}
	return c.runtimeCall(call.name, signature, call.pos, append(args, orders...)...)
}

// lockFree says that the sizes up to a pointer's are lock-free, and no others.
func (c *Checker) lockFree(call *builtinCall) ast.Expr {
	if call.name == "__atomic_is_lock_free" && c.u.Expr(call.args[0]).Op != ast.IntConst {
		return c.runtimeCall(call.name, "bzp", call.pos, call.args[0], c.convert(call.args[1], ast.VoidPtr))
	}
	size, ok := c.requireInt(call.args[0], "the size")
	if !ok {
		return Invalid
	}
	return c.after(call.args[1], c.boolConst(ast.Bool, isAtomicSize(size) && size <= int64(c.u.Model.PointerSize), call.pos))
}
