// Reading .eh_frame: finding the record of an address, and running its
// instructions to learn where the caller's registers are.
//
// The includer defines REGISTER_COUNT.

// What a function's FDE and its CIE say.
struct description {
    u64 start, size;
    const u8 *common, *common_end, *own, *own_end; // instructions
    u64 code_unit;
    i64 data_unit;
    u64 return_column;
    int pointer_encoding;
    int is_signal_frame;
    personality_function *personality;
    const u8 *handlers;
};

static void parse_fde(const u8 *fde, struct description *d) {
    *d = (struct description){0};
    u64 length = read_unsigned(&fde, 4);
    d->own_end = fde + length;
    const u8 *cie = fde;
    cie -= read_unsigned(&fde, 4);

    length = read_unsigned(&cie, 4);
    d->common_end = cie + length;
    int version = cie[4], handlers_encoding = OMITTED;
    const u8 *letters = cie += 5;
    while (*cie++)
        ;
    d->code_unit = read_uleb(&cie);
    d->data_unit = read_sleb(&cie);
    d->return_column = version == 1 ? *cie++ : read_uleb(&cie);
    int augmented = *letters == 'z';
    length = augmented ? read_uleb(&cie) : 0;
    d->common = cie + length;
    for (; *letters; letters++) {
        if (*letters == 'R') {
            d->pointer_encoding = *cie++;
        } else if (*letters == 'L') {
            handlers_encoding = *cie++;
        } else if (*letters == 'S') {
            d->is_signal_frame = 1;
        } else if (*letters == 'P') {
            int encoding = *cie++;
            d->personality = (personality_function *)read_pointer(&cie, encoding);
        }
    }

    d->start = read_pointer(&fde, d->pointer_encoding);
    d->size = read_pointer(&fde, d->pointer_encoding & 0xf);
    length = augmented ? read_uleb(&fde) : 0;
    d->own = fde + length;
    if (handlers_encoding != OMITTED)
        d->handlers = (const u8 *)read_pointer(&fde, handlers_encoding);
}

struct segment { u32 type, flags; u64 offset, address, physical, file_size, size, align; };
struct module { u64 base; const char *name; const struct segment *segments; u16 count; };
struct search { u64 pc; const u8 *index; };

enum { PT_LOAD = 1, PT_GNU_EH_FRAME = 0x6474e550 };

int dl_iterate_phdr(int visit(struct module *, u64 size, void *data), void *data);

static int find_module(struct module *module, u64 size, void *data) {
    struct search *search = data;
    const u8 *index = 0;
    int found = 0;
    for (const struct segment *s = module->segments; s < module->segments + module->count; s++) {
        if (s->type == PT_LOAD && search->pc - (module->base + s->address) < s->size)
            found = 1;
        if (s->type == PT_GNU_EH_FRAME)
            index = (const u8 *)(module->base + s->address);
    }
    if (found)
        search->index = index;
    return found;
}

// Describes the function that holds pc. Returns 0 if none does.
static int describe(u64 pc, struct description *d) {
    enum { SORTED_OFFSETS = 0x3b };
    struct search search = {pc, 0};
    dl_iterate_phdr(find_module, &search);
    const u8 *index = search.index;
    if (!index || index[3] != SORTED_OFFSETS)
        return 0;
    const u8 *cursor = index + 4;
    read_pointer(&cursor, index[1]);
    u64 count = read_pointer(&cursor, index[2]);
    const struct { i32 start, fde; } *row = (const void *)cursor;
    if (count == 0)
        return 0;
    for (; count > 1; count -= count / 2) {
        if ((u64)index + row[count / 2].start <= pc)
            row += count / 2;
    }
    parse_fde(index + row->fde, d);
    return pc - d->start < d->size;
}

// Returns the result of a DWARF operator on two values.
static i64 combine(int operator, i64 a, i64 b) {
    switch (operator) {
    case 0x1a: return a & b;
    case 0x1b: return a / b;
    case 0x1c: return (u64)a - b;
    case 0x1d: return (u64)a % b;
    case 0x1e: return (u64)a * b;
    case 0x21: return a | b;
    case 0x22: return (u64)a + b;
    case 0x24: return (u64)a << b;
    case 0x25: return (u64)a >> b;
    case 0x26: return a >> b;
    case 0x27: return a ^ b;
    case 0x29: return a == b;
    case 0x2a: return a >= b;
    case 0x2b: return a > b;
    case 0x2c: return a <= b;
    case 0x2d: return a < b;
    case 0x2e: return a != b;
    }
    abort();
}

enum {
    OP_ADDR = 0x03, OP_DEREF = 0x06, OP_CONST1U = 0x08, OP_CONST8S = 0x0f, OP_CONSTU, OP_CONSTS,
    OP_DUP, OP_DROP, OP_OVER, OP_PICK, OP_SWAP, OP_ROT, OP_ABS = 0x19, OP_NEG = 0x1f, OP_NOT,
    OP_PLUS_UCONST = 0x23, OP_BRA = 0x28, OP_SKIP = 0x2f, OP_LIT0, OP_REG0 = 0x50, OP_BREG0 = 0x70,
    OP_BREGX = 0x92, OP_DEREF_SIZE = 0x94, OP_NOP = 0x96,
};

// Evaluates the expression at code, which starts with its length, with one
// value on the stack.
static u64 evaluate(const u8 *code, const u64 *registers, u64 initial) {
    enum { DEPTH = 64 };
    u64 stack[DEPTH], *top = stack, value, length = read_uleb(&code);
    const u8 *end = code + length, *address;
    *top = initial;
    while (code < end) {
        int op = *code++;
        if (top == stack + DEPTH - 1)
            abort();
        switch (op) {
        case OP_ADDR: *++top = read_unsigned(&code, 8); break;
        case OP_CONSTU: *++top = read_uleb(&code); break;
        case OP_CONSTS: *++top = read_sleb(&code); break;
        case OP_DEREF: *top = *(u64 *)*top; break;
        case OP_DEREF_SIZE: address = (const u8 *)*top, *top = read_unsigned(&address, *code++); break;
        case OP_DUP: value = *top, *++top = value; break;
        case OP_OVER: value = top[-1], *++top = value; break;
        case OP_PICK: value = top[-*code++], *++top = value; break;
        case OP_DROP: top--; break;
        case OP_SWAP: value = *top, *top = top[-1], top[-1] = value; break;
        case OP_ROT: value = *top, *top = top[-1], top[-1] = top[-2], top[-2] = value; break;
        case OP_ABS: *top = (i64)*top < 0 ? -*top : *top; break;
        case OP_NEG: *top = -*top; break;
        case OP_NOT: *top = ~*top; break;
        case OP_PLUS_UCONST: *top += read_uleb(&code); break;
        case OP_BRA: value = read_signed(&code, 2), code += *top-- ? (i64)value : 0; break;
        case OP_SKIP: value = read_signed(&code, 2), code += (i64)value; break;
        case OP_BREGX: value = registers[read_uleb(&code)], *++top = value + read_sleb(&code); break;
        case OP_NOP: break;
        default:
            if (op >= OP_CONST1U && op <= OP_CONST8S) {
                int size = 1 << (op - OP_CONST1U) / 2;
                *++top = op & 1 ? (u64)read_signed(&code, size) : read_unsigned(&code, size);
            } else if (op >= OP_LIT0 && op < OP_REG0) {
                *++top = op - OP_LIT0;
            } else if (op >= OP_REG0 && op < OP_REG0 + REGISTER_COUNT) {
                *++top = registers[op - OP_REG0];
            } else if (op >= OP_BREG0 && op < OP_BREG0 + REGISTER_COUNT) {
                *++top = registers[op - OP_BREG0] + read_sleb(&code);
            } else {
                value = *top--;
                *top = combine(op, *top, value);
            }
        }
    }
    return *top;
}

// How to recover one of the caller's registers. The frame's address, the CFA,
// is the stack pointer that the caller had.
struct rule {
    enum { UNCHANGED, LOST, AT_OFFSET, IS_OFFSET, IN_REGISTER, AT_EXPRESSION, IS_EXPRESSION } how;
    i64 operand;
};

struct rules {
    struct rule registers[REGISTER_COUNT + 1]; // the last takes what is said of any others
    u64 cfa_register;
    i64 cfa_offset;
    const u8 *cfa_expression;
};

// The state of the program that builds the rules for one address.
struct program {
    const struct description *function;
    const u8 *code, *end;
    u64 location, pc;
    struct rules initial;
    u64 argument_size; // of what has been pushed for the call at pc
};

enum {
    CFA_NOP, CFA_SET_LOC, CFA_ADVANCE_LOC1, CFA_ADVANCE_LOC2, CFA_ADVANCE_LOC4, CFA_OFFSET_EXTENDED,
    CFA_RESTORE_EXTENDED, CFA_UNDEFINED, CFA_SAME_VALUE, CFA_REGISTER, CFA_REMEMBER_STATE, CFA_RESTORE_STATE,
    CFA_DEF_CFA, CFA_DEF_CFA_REGISTER, CFA_DEF_CFA_OFFSET, CFA_DEF_CFA_EXPRESSION, CFA_EXPRESSION,
    CFA_OFFSET_EXTENDED_SF, CFA_DEF_CFA_SF, CFA_DEF_CFA_OFFSET_SF, CFA_VAL_OFFSET, CFA_VAL_OFFSET_SF,
    CFA_VAL_EXPRESSION, CFA_GNU_ARGS_SIZE = 0x2e, CFA_GNU_NEGATIVE_OFFSET,
    CFA_ADVANCE_LOC = 0x40, CFA_OFFSET = 0x80, CFA_RESTORE = 0xc0, // with an operand in the low six bits
};

static const u8 *skip_expression(const u8 **code) {
    const u8 *start = *code;
    u64 length = read_uleb(code);
    *code += length;
    return start;
}

// Runs an instruction that sets the rule of a register.
static void set_rule(struct program *p, struct rules *rules, int op, u64 reg) {
    const u8 **code = &p->code;
    i64 unit = p->function->data_unit;
    reg = reg < REGISTER_COUNT ? reg : REGISTER_COUNT;
    struct rule *rule = &rules->registers[reg];
    switch (op) {
    case CFA_OFFSET:
    case CFA_OFFSET_EXTENDED: *rule = (struct rule){AT_OFFSET, read_uleb(code) * unit}; break;
    case CFA_OFFSET_EXTENDED_SF: *rule = (struct rule){AT_OFFSET, read_sleb(code) * unit}; break;
    case CFA_GNU_NEGATIVE_OFFSET: *rule = (struct rule){AT_OFFSET, -read_uleb(code) * unit}; break;
    case CFA_VAL_OFFSET: *rule = (struct rule){IS_OFFSET, read_uleb(code) * unit}; break;
    case CFA_VAL_OFFSET_SF: *rule = (struct rule){IS_OFFSET, read_sleb(code) * unit}; break;
    case CFA_REGISTER: *rule = (struct rule){IN_REGISTER, read_uleb(code)}; break;
    case CFA_EXPRESSION: *rule = (struct rule){AT_EXPRESSION, (i64)skip_expression(code)}; break;
    case CFA_VAL_EXPRESSION: *rule = (struct rule){IS_EXPRESSION, (i64)skip_expression(code)}; break;
    case CFA_UNDEFINED: rule->how = LOST; break;
    case CFA_SAME_VALUE: rule->how = UNCHANGED; break;
    case CFA_RESTORE:
    case CFA_RESTORE_EXTENDED: *rule = p->initial.registers[reg]; break;
    default: abort();
    }
}

// Runs instructions until they pass p->pc or end. Returns 1 if it stopped
// sooner, to go back to remembered rules.
static int run(struct program *p, struct rules *rules) {
    const struct description *d = p->function;
    const u8 **code = &p->code;
    while (*code < p->end && p->location <= p->pc) {
        int byte = *(*code)++, op = byte & 0xc0 ? byte & 0xc0 : byte;
        switch (op) {
        case CFA_NOP: break;
        case CFA_SET_LOC: p->location = read_pointer(code, d->pointer_encoding); break;
        case CFA_ADVANCE_LOC: p->location += (byte & 0x3f) * d->code_unit; break;
        case CFA_ADVANCE_LOC1: p->location += read_unsigned(code, 1) * d->code_unit; break;
        case CFA_ADVANCE_LOC2: p->location += read_unsigned(code, 2) * d->code_unit; break;
        case CFA_ADVANCE_LOC4: p->location += read_unsigned(code, 4) * d->code_unit; break;
        case CFA_DEF_CFA:
        case CFA_DEF_CFA_SF:
        case CFA_DEF_CFA_REGISTER:
            rules->cfa_register = read_uleb(code);
            rules->cfa_expression = 0;
            if (op != CFA_DEF_CFA_REGISTER)
                rules->cfa_offset = op == CFA_DEF_CFA ? (i64)read_uleb(code) : read_sleb(code) * d->data_unit;
            break;
        case CFA_DEF_CFA_OFFSET: rules->cfa_offset = read_uleb(code); break;
        case CFA_DEF_CFA_OFFSET_SF: rules->cfa_offset = read_sleb(code) * d->data_unit; break;
        case CFA_DEF_CFA_EXPRESSION: rules->cfa_expression = skip_expression(code); break;
        case CFA_GNU_ARGS_SIZE: p->argument_size = read_uleb(code); break;
        case CFA_REMEMBER_STATE: {
            struct rules remembered = *rules;
            if (run(p, rules))
                *rules = remembered;
            break;
        }
        case CFA_RESTORE_STATE: return 1;
        case CFA_OFFSET:
        case CFA_RESTORE: set_rule(p, rules, op, byte & 0x3f); break;
        default: set_rule(p, rules, op, read_uleb(code));
        }
    }
    return 0;
}

// Finds the rules that hold at pc, and returns the size of the pushed arguments.
static u64 find_rules(const struct description *d, u64 pc, struct rules *rules) {
    struct program p = {d, d->common, d->common_end, d->start, pc};
    *rules = p.initial;
    run(&p, rules);
    p.initial = *rules;
    p.code = d->own;
    p.end = d->own_end;
    run(&p, rules);
    return p.argument_size;
}
