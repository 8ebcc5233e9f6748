// Reading assembly and disassembly, in AT&T or Intel syntax.
//
// This is no assembler: it takes any mnemonic, and of an operand only what the
// summary needs, so that it reads whatever a compiler may print.

package inspect

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// A listing gathers functions, and resolves their jumps once their labels are known.
type listing struct {
	bodies       []*body
	labels       map[string]int // of the last body
	jumps        map[int]string // by index, the label that each of its jumps names
	total, plain int            // instructions with operands; those among them without a register of ours
}

func (l *listing) start(name string) {
	for i, label := range l.jumps {
		if target, ok := l.labels[label]; ok {
			in := &l.current().insts[i]
			in.target, in.callee = min(target+1, len(l.current().insts)), ""
		}
	}
	l.bodies, l.labels, l.jumps = append(l.bodies, &body{name: name}), map[string]int{}, map[int]string{}
}

func (l *listing) current() *body { return l.bodies[len(l.bodies)-1] }

// add appends an instruction, and returns it with the target that it names, if any.
func (l *listing) add(text string) (in *instruction, target string) {
	parsed, target := parseInstruction(text)
	if parsed.op == "" || len(l.bodies) == 0 {
		return nil, ""
	}
	if parsed.args[0].kind != absent && target == "" {
		l.total++
		if !slices.ContainsFunc(parsed.args[:], func(o operand) bool { return o.size > 0 || o.reg > 0 }) && parsed.op[0] != 'f' {
			l.plain++
		}
	}
	b := l.current()
	if parsed.isJump() && target != "" {
		l.jumps[len(b.insts)] = target
	}
	b.insts = append(b.insts, parsed)
	return &b.insts[len(b.insts)-1], target
}

func (l *listing) finish(emit func(*body)) error {
	l.start("")
	endsFunction := func(b *body) bool {
		return slices.ContainsFunc(b.insts, func(in instruction) bool { return in.op == "ret" || in.op == "jmp" || in.op == "call" })
	}
	if !slices.ContainsFunc(l.bodies, endsFunction) {
		return errOtherKind
	}
	if 2*l.plain > l.total {
		return errors.New("this is not code for x86-64")
	}
	for _, b := range l.bodies {
		if len(b.insts) > 0 {
			emit(b)
		}
	}
	return nil
}

func readAssembly(text string, emit func(*body)) error {
	var l listing
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if label, rest, ok := strings.Cut(line, ":"); ok && label != "" && !strings.ContainsAny(label, " \t%") {
			if line = strings.TrimSpace(rest); !isLocalLabel(label) {
				l.start(strings.Trim(label, `"`))
			}
			if len(l.bodies) > 0 {
				l.labels[label] = len(l.current().insts)
			}
		}
		if line == "" || line[0] == '.' {
			continue
		}
		if in, target := l.add(line); in != nil && !isLocalLabel(target) {
			in.callee = withoutSuffix(target)
		}
	}
	return l.finish(emit)
}

func isLocalLabel(name string) bool {
	return name == "" || name[0] == '.' || '0' <= name[0] && name[0] <= '9' || strings.HasPrefix(name, "LBB")
}

// withoutSuffix drops @PLT or a version from a symbol.
func withoutSuffix(symbol string) string {
	name, _, _ := strings.Cut(symbol, "@")
	return name
}

// disassemblyHeading returns the name in a line such as "0000000000001130 <main>:", or "".
func disassemblyHeading(line string) string {
	address, name, _ := strings.Cut(line, " <")
	name, closed := strings.CutSuffix(name, ">:")
	if !closed || !isHex(address) {
		return ""
	}
	return name
}

func isHex(text string) bool { return text != "" && strings.Trim(text, "0123456789abcdef") == "" }

func readDisassembly(text string, emit func(*body)) error {
	var l listing
	var last *instruction
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if name := disassemblyHeading(line); name != "" {
			l.start(name)
			last = nil
		}
		address, rest, _ := strings.Cut(line, ":")
		fields := strings.Fields(rest)
		if !isHex(address) || len(fields) == 0 || len(l.bodies) == 0 {
			continue
		}
		if strings.HasPrefix(fields[0], "R_X86_64_") {
			if last != nil && len(fields) > 1 {
				l.relocate(last, fields[1])
			}
			continue
		}
		for len(fields) > 0 && len(fields[0]) == 2 && isHex(fields[0]) {
			fields = fields[1:]
		}
		l.labels[address] = len(l.current().insts)
		if code, _, _ := strings.Cut(strings.Join(fields, " "), "#"); code != "" {
			last = l.addDisassembled(code)
		}
	}
	l.bodies = slices.DeleteFunc(l.bodies, func(b *body) bool {
		return b != l.current() && (b.name[0] == '.' || strings.Contains(b.name, "@plt"))
	})
	return l.finish(emit)
}

// addDisassembled adds an instruction whose target, if it has one, reads "1130 <name+0x10>".
func (l *listing) addDisassembled(code string) *instruction {
	code, symbol, _ := strings.Cut(code, "<")
	in, target := l.add(code)
	if target == "" {
		return in
	}
	if in.isJump() {
		l.jumps[len(l.current().insts)-1] = strings.TrimPrefix(target, "0x")
	}
	// In an object, a target that awaits relocation is printed as the next instruction.
	name, _, _ := strings.Cut(symbol, ">")
	if in.callee = withoutSuffix(name); strings.Contains(name, "+") || name == "" {
		in.callee = unknownCallee
	}
	return in
}

// relocate applies a relocation such as "puts-0x4" to the last instruction.
func (l *listing) relocate(in *instruction, symbol string) {
	name, _, _ := strings.Cut(strings.ReplaceAll(symbol, "+", "-"), "-")
	switch {
	case strings.HasPrefix(name, ".") && in.isJump():
		in.callee = ""
	case in.isJump() || in.op == "call":
		in.callee = name
	case in.args[1].kind == immediate:
		in.args[1].kind = other
	}
	delete(l.jumps, len(l.current().insts)-1)
}

const prefixes = " lock rep repz repe repnz repne notrack bnd data16 rex64 cs ds addr32 "

// parseInstruction also returns the target of a direct jump or call.
func parseInstruction(text string) (in instruction, target string) {
	fields := strings.Fields(text)
	for len(fields) > 0 && strings.Contains(prefixes, " "+strings.TrimSuffix(fields[0], ";")+" ") {
		fields = fields[1:]
	}
	if len(fields) == 0 {
		return in, ""
	}
	operands := strings.Join(fields[1:], " ")
	in.op = intelMnemonic(strings.ToLower(fields[0]))
	texts, parse := splitOperands(operands), parseIntelOperand
	if strings.ContainsAny(operands, "%$") {
		slices.Reverse(texts)
		parse = parseATTOperand
	}
	for i, text := range texts[:min(len(texts), len(in.args))] {
		in.args[i] = parse(text)
	}
	if kind := in.args[0].kind; (in.isJump() || in.op == "call") && kind != general && !strings.ContainsAny(operands, "*[") {
		target = operands
	}
	return in, target
}

const suffixed = " mov movabs add sub mul imul mulx div idiv lea shl sal shr sar and xor cmp test bt push pop call jmp ret leave xchg "

// intelMnemonic translates those mnemonics of AT&T's that the summary tells apart.
func intelMnemonic(op string) string {
	stem := op[:len(op)-1]
	switch {
	case op == "movabs" || stem == "movabs":
		return "mov"
	case strings.Contains("bwlq", op[len(stem):]) && strings.Contains(suffixed, " "+stem+" "):
		return stem
	case len(op) == len("movzbl") && (strings.HasPrefix(op, "movz") || strings.HasPrefix(op, "movs")):
		return op[:len("movz")] + "x"
	case op == "cltq" || op == "cwtl":
		return "cdqe"
	case op == "cltd" || op == "cqto":
		return "cdq"
	}
	return op
}

func splitOperands(text string) (operands []string) {
	depth, start := 0, 0
	for i, c := range text + "," {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0 && i > start:
			operands, start = append(operands, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return operands
}

func parseNumber(text string) operand {
	if x, err := strconv.ParseInt(text, 0, 64); err == nil {
		return operand{kind: immediate, value: x}
	}
	if x, err := strconv.ParseUint(text, 0, 64); err == nil {
		return operand{kind: immediate, value: int64(x)}
	}
	return operand{kind: other}
}

// registerNames has the general registers of 1, 2, 4 and 8 bytes.
var registerNames = [...][numRegisters - 1]string{
	{"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b"},
	{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w"},
	{"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d"},
	{"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"},
}

func parseRegister(name string) operand {
	name = strings.Trim(name, "%* ")
	for log := range registerNames {
		if i := slices.Index(registerNames[log][:], name); i >= 0 {
			return operand{kind: general, size: 1 << log, reg: rax + register(i)}
		}
	}
	if len(name) > 3 && name[1:3] == "mm" && 'x' <= name[0] && name[0] <= 'z' {
		return operand{kind: vector, size: 16 << (name[0] - 'x'), value: parseNumber(name[3:]).value}
	}
	return operand{kind: other}
}

func parseATTOperand(text string) operand {
	if number, ok := strings.CutPrefix(text, "$"); ok {
		return parseNumber(number)
	}
	displacement, inside, isMemory := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	if !isMemory {
		return parseRegister(text)
	}
	parts := strings.Split(inside+",,", ",")
	return operand{
		kind: memory, reg: parseRegister(parts[0]).reg, index: parseRegister(parts[1]).reg,
		scale: uint8(cmp.Or(parseNumber(parts[2]).value, 1)), value: parseNumber(displacement).value,
	}
}

func parseIntelOperand(text string) operand {
	if !strings.Contains(text, "[") {
		if o := parseRegister(text); o.kind != other {
			return o
		}
		return parseNumber(text)
	}
	// gcc writes the displacement ahead of the bracket, and others within it.
	o := operand{kind: memory, scale: 1}
	text = strings.NewReplacer("PTR", "+", "ptr", "+", "[", "+", "]", "", "-", "+-", " ", "").Replace(text)
	for part := range strings.SplitSeq(text, "+") {
		left, right, _ := strings.Cut(part, "*")
		switch r := cmp.Or(parseRegister(left).reg, parseRegister(right).reg); {
		case r == 0:
			o.value += parseNumber(part).value
		case right == "" && o.reg == 0:
			o.reg = r
		default:
			o.index, o.scale = r, uint8(cmp.Or(parseNumber(left).value, parseNumber(right).value, 1))
		}
	}
	return o
}
