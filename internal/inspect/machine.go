// Machine instructions, whatever they were read from, and what is counted of them.

package inspect

import (
	"slices"
	"strconv"
	"strings"
)

// A body is the code of one function.
type body struct {
	name  string
	bytes int
	insts []instruction
}

// An instruction has Intel's mnemonic and order of operands.
type instruction struct {
	op   string
	args [3]operand

	// A jump or call goes to one of these, unless it is indirect.
	target int // an index in the body, plus one
	callee string
}

type operandKind uint8

const (
	absent operandKind = iota
	general
	vector
	immediate
	memory
	other
)

type operand struct {
	kind       operandKind
	size       uint8    // of a register, in bytes
	reg, index register // of memory, reg is the base
	scale      uint8
	value      int64 // an immediate or a displacement
}

// A register is a general register of any size. Zero means none, or some other register.
type register uint8

const (
	rax register = 1 + iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r11          = r8 + 3
	numRegisters = r8 + 8
)

func (o operand) is(r register) bool { return o.kind == general && o.reg == r }

func (in *instruction) isJump() bool { return in.op[0] == 'j' }

func (in *instruction) isPadding() bool {
	return strings.HasPrefix(in.op, "nop") || in.op == "endbr64" || in.op == "int3" || in.op == "xchg" && in.args[0] == in.args[1]
}

func (in *instruction) setsFramePointer() bool {
	return in.op == "mov" && in.args[0].is(rbp) && in.args[1].is(rsp)
}

func (b *body) count() *Function {
	fn := &Function{Name: b.name, Bytes: b.bytes}
	frame := rsp
	for i := range b.insts {
		in := &b.insts[i]
		if in.isPadding() {
			continue
		}
		fn.Instructions++
		*fn.kindOf(in)++
		isStack := func(o operand) bool { return o.kind == memory && (o.reg == rsp || o.reg == frame) }
		switch {
		case in.op == "call":
			fn.Calls = append(fn.Calls, in.calleeName())
		case in.isJump() && in.target > 0 && in.target <= i+1:
			fn.BackwardJumps++
		case in.isJump() && in.callee != "" && !strings.Contains(in.callee, ".cold") && !strings.Contains(b.name, ".cold"):
			fn.TailCalls = append(fn.TailCalls, in.callee)
		case in.setsFramePointer() && i > 0 && b.insts[i-1].op == "push" && b.insts[i-1].args[0].is(rbp):
			frame = rbp
		case in.op == "push" || in.op == "pop" || in.op != "lea" && slices.ContainsFunc(in.args[:], isStack):
			fn.StackAccesses++
		}
	}
	if fn.BackwardJumps > 0 {
		fn.Loops = countLoops(len(b.insts), b.successors)
	}
	return fn
}

func (in *instruction) calleeName() string {
	if in.callee == "" {
		return indirectCallee
	}
	return in.callee
}

// kindOf returns the counter for an instruction, and notes the width of a vector operation.
func (fn *Function) kindOf(in *instruction) *int {
	k, op := &fn.Kinds, in.op
	var width uint8
	for _, arg := range in.args {
		if arg.kind == vector {
			width = max(width, arg.size)
		}
	}
	switch {
	case width > 0 && isPacked(in):
		fn.VectorBits = max(fn.VectorBits, 8*int(width))
		return &k.Vector
	case strings.Contains(op, "mov") && op[0] != 'c', op == "push", op == "pop", op == "leave", op == "xchg":
		return &k.Move
	case width > 0, op[0] == 'f':
		return &k.Float
	case op == "call":
		return &k.Call
	case in.isJump(), op == "ret":
		return &k.Branch
	case op == "cmp", op == "test", op == "bt":
		return &k.Compare
	case op == "mul", op == "imul", op == "mulx":
		return &k.Multiply
	case op == "div", op == "idiv":
		return &k.Divide
	}
	return &k.Arithmetic
}

// isPacked reports whether an instruction on vector registers computes several
// lanes. Scalar code too moves whole registers, clears them and masks signs.
func isPacked(in *instruction) bool {
	op := strings.TrimPrefix(in.op, "v")
	isFloatMask := strings.HasPrefix(op, "and") || strings.HasPrefix(op, "or") || strings.HasPrefix(op, "xor")
	switch {
	case strings.HasPrefix(op, "mov") || isFloatMask:
		return max(in.args[0].size, in.args[1].size) > 16 && in.args[0] != in.args[1]
	case op == "pxor":
		return in.args[0] != in.args[1]
	}
	return strings.HasPrefix(op, "p") || strings.HasSuffix(op, "ps") || strings.HasSuffix(op, "pd") || in.args[0].size > 16
}

func (b *body) successors(i int, into []int) []int {
	in := &b.insts[i]
	if in.isJump() && in.target > 0 {
		into = append(into, in.target-1)
	}
	if in.op != "jmp" && in.op != "ret" && in.op != "ud2" && i+1 < len(b.insts) {
		into = append(into, i+1)
	}
	return into
}

// countLoops returns the number of nodes to which a depth-first search finds a
// way back. A backward jump alone is no loop: code that was moved out of line ends in one.
func countLoops(nodes int, successors func(node int, into []int) []int) (loops int) {
	const seen, open, header = 1, 2, 4
	state := make([]uint8, nodes)
	var stack []int // a complemented entry closes its node
	for root := range nodes {
		for stack = append(stack, root); len(stack) > 0; {
			node := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			switch {
			case node < 0:
				state[^node] &^= open
			case state[node] == 0:
				state[node] = seen | open
				stack = successors(node, append(stack, ^node))
			case state[node] == seen|open:
				state[node] |= header
				loops++
			}
		}
	}
	return loops
}

// constant returns the integer that the body returns, if it does nothing else.
func (b *body) constant() (result string) {
	for i := range b.insts {
		in := &b.insts[i]
		to, from := in.args[0], in.args[1]
		switch {
		case in.isPadding(), in.setsFramePointer(), (in.op == "push" || in.op == "pop") && to.is(rbp), in.op == "leave":
		case in.op == "ret":
			return result
		case in.op == "xor" && to.is(rax) && to == from:
			result = "0"
		case in.op == "mov" && to.is(rax) && from.kind == immediate:
			result = strconv.FormatInt(signExtend(from.value, to.size), 10)
		default:
			return ""
		}
	}
	return ""
}

func signExtend(x int64, size uint8) int64 { return x << (64 - 8*size) >> (64 - 8*size) }
