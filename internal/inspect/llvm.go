// Reading LLVM IR as text, in which an instruction is a line.

package inspect

import (
	"fmt"
	"strconv"
	"strings"
)

type llvmFunction struct {
	*Function
	blocks  map[string]int
	targets [][]string // the successors of each block
}

func readLLVM(text string) (functions []*Function) {
	var fn *llvmFunction
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, ";")
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "define "):
			fn = &llvmFunction{Function: &Function{Name: globalName(line)}, blocks: map[string]int{}, targets: [][]string{nil}}
		case fn == nil || line == "" || line[0] == '#':
		case line == "}":
			fn.findLoops()
			functions, fn = append(functions, fn.Function), nil
		case strings.HasSuffix(line, ":"):
			fn.blocks[strings.TrimSuffix(line, ":")] = len(fn.targets)
			fn.targets = append(fn.targets, nil)
		default:
			fn.instruction(line)
		}
	}
	return functions
}

// globalName returns the name that is defined or called in a line, or "" if that is not a global.
func globalName(line string) string {
	for word := range strings.FieldsSeq(line) {
		if name, _, isCalled := strings.Cut(word, "("); isCalled && name != "" && (name[0] == '@' || name[0] == '%') {
			if name[0] == '%' {
				break
			}
			return strings.Trim(name[1:], `"`)
		}
	}
	return ""
}

func (fn *llvmFunction) instruction(line string) {
	if _, definition, ok := strings.Cut(line, " = "); ok && line[0] == '%' {
		line = definition
	}
	for _, marker := range [...]string{"tail ", "musttail ", "notail "} {
		line = strings.TrimPrefix(line, marker)
	}
	for _, after := range strings.Split(line, "label %")[1:] {
		label, _, _ := strings.Cut(strings.ReplaceAll(after, ",", " "), " ")
		fn.targets[len(fn.targets)-1] = append(fn.targets[len(fn.targets)-1], label)
	}
	op, operands, _ := strings.Cut(line, " ")
	isCase := strings.Contains(operands, "label %") && op != "br" && op != "switch" && op != "indirectbr" && op != "callbr"
	callee := globalName(operands)
	if isCase || op == "]" || strings.HasPrefix(callee, "llvm.dbg.") || strings.HasPrefix(callee, "llvm.lifetime.") {
		return
	}
	fn.Instructions++
	*fn.kindOf(op, operands, callee)++
	if words := strings.Fields(operands); op == "ret" && fn.Instructions == 1 && len(words) > 1 {
		value := strings.TrimSuffix(words[1], ",")
		if _, err := strconv.ParseFloat(value, 64); err == nil || value == "true" || value == "false" {
			fn.Constant = value
		}
	}
}

func (fn *llvmFunction) kindOf(op, operands, callee string) *int {
	k := &fn.Kinds
	if bits := vectorBits(operands); bits > 0 {
		if fn.VectorBits = max(fn.VectorBits, bits); op != "load" && op != "store" && op != "phi" && op != "alloca" {
			return &k.Vector
		}
	}
	switch op {
	case "alloca":
		return &k.Alloca
	case "load":
		return &k.Load
	case "store":
		return &k.Store
	case "phi":
		return &k.Phi
	case "call", "invoke":
		if strings.HasPrefix(callee, "llvm.") {
			return &k.Arithmetic
		}
		fn.Calls = append(fn.Calls, (&instruction{callee: callee}).calleeName())
		return &k.Call
	case "br", "switch", "indirectbr", "ret", "unreachable":
		return &k.Branch
	case "icmp", "fcmp":
		return &k.Compare
	case "mul":
		return &k.Multiply
	case "sdiv", "udiv", "srem", "urem":
		return &k.Divide
	case "fadd", "fsub", "fmul", "fdiv", "frem", "fneg":
		return &k.Float
	}
	return &k.Arithmetic
}

// vectorBits returns the size of the first type such as <4 x i32> in text, or zero.
func vectorBits(text string) int {
	_, rest, _ := strings.Cut(text, "<")
	inside, _, isClosed := strings.Cut(rest, ">")
	var lanes int
	var element string
	if _, err := fmt.Sscanf(inside, "%d x %s", &lanes, &element); !isClosed || err != nil {
		return 0
	}
	bits, err := strconv.Atoi(element[1:])
	if element == "float" {
		bits = 32
	} else if err != nil {
		bits = 64
	}
	return lanes * bits
}

func (fn *llvmFunction) findLoops() {
	successors := func(block int, into []int) []int {
		for _, label := range fn.targets[block] {
			into = append(into, fn.blocks[label])
		}
		return into
	}
	for block := range fn.targets {
		for _, target := range successors(block, nil) {
			if target <= block {
				fn.BackwardJumps++
			}
		}
	}
	fn.Loops = countLoops(len(fn.targets), successors)
}
