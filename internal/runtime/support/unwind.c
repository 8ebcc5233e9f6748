// The unwinder, for programs that have no shared one: it serves exceptions,
// the exit and cancellation of threads, and backtraces.
//
// Each entry point captures its own registers and steps outwards, working out
// each caller's from the tables. It never returns into the frames that it has
// stepped over, but loads a frame's registers and jumps to its landing pad.

#include "unwind.h"

#ifdef __x86_64__
// DWARF's numbers: rax rdx rcx rbx rsi rdi rbp rsp, r8 to r15, return address.
enum { STACK_POINTER = 7, PROGRAM_COUNTER = 16, REGISTER_COUNT };

__asm__(".pushsection .text\n"
        ".globl __lucc_capture, __lucc_resume\n"
        ".hidden __lucc_capture, __lucc_resume\n"
        "__lucc_capture:\n"
        "    movq %rbx, 24(%rdi)\n"
        "    movq %rbp, 48(%rdi)\n"
        "    movq %r12, 96(%rdi)\n"
        "    movq %r13, 104(%rdi)\n"
        "    movq %r14, 112(%rdi)\n"
        "    movq %r15, 120(%rdi)\n"
        "    leaq 8(%rsp), %rax\n"
        "    movq %rax, 56(%rdi)\n"
        "    movq (%rsp), %rax\n"
        "    movq %rax, 128(%rdi)\n"
        "    ret\n"
        "__lucc_resume:\n"
        "    movq (%rdi), %rax\n"
        "    movq 8(%rdi), %rdx\n"
        "    movq 24(%rdi), %rbx\n"
        "    movq 48(%rdi), %rbp\n"
        "    movq 96(%rdi), %r12\n"
        "    movq 104(%rdi), %r13\n"
        "    movq 112(%rdi), %r14\n"
        "    movq 120(%rdi), %r15\n"
        "    movq 128(%rdi), %rcx\n"
        "    movq 56(%rdi), %rsp\n" // last: a signal may now overwrite the registers' home
        "    jmp *%rcx\n"
        ".popsection\n");
#endif

// Stores the registers that its caller has on return from it.
__attribute__((visibility("hidden"))) void __lucc_capture(u64 *registers);
__attribute__((visibility("hidden"))) _Noreturn void __lucc_resume(const u64 *registers);

#include "frames.h"

// One frame of the stack.
struct context {
    u64 registers[REGISTER_COUNT];
    int interrupted; // by a signal, so its address is not that of a return
    int described;   // if not, the stack ends here
    struct description function;
    struct rules rules;
    u64 argument_size;
};

static void inspect(struct context *c) {
    u64 pc = c->registers[PROGRAM_COUNTER] - !c->interrupted;
    c->described = c->registers[PROGRAM_COUNTER] && describe(pc, &c->function);
    if (c->described)
        c->argument_size = find_rules(&c->function, pc, &c->rules);
    else
        c->function = (struct description){0};
}

static u64 recover(const struct rule *rule, const u64 *registers, u64 cfa, u64 present) {
    switch (rule->how) {
    case LOST: return 0;
    case AT_OFFSET: return *(u64 *)(cfa + rule->operand);
    case IS_OFFSET: return cfa + rule->operand;
    case IN_REGISTER: return registers[rule->operand];
    case AT_EXPRESSION: return *(u64 *)evaluate((const u8 *)rule->operand, registers, cfa);
    case IS_EXPRESSION: return evaluate((const u8 *)rule->operand, registers, cfa);
    default: return present;
    }
}

// Moves a context to its caller.
static void step(struct context *c) {
    const struct rules *rules = &c->rules;
    u64 cfa = rules->cfa_expression ? evaluate(rules->cfa_expression, c->registers, 0)
                                    : c->registers[rules->cfa_register] + rules->cfa_offset;
    u64 caller[REGISTER_COUNT];
    for (int i = 0; i < REGISTER_COUNT; i++)
        caller[i] = recover(&rules->registers[i], c->registers, cfa, i == STACK_POINTER ? cfa : c->registers[i]);
    for (int i = 0; i < REGISTER_COUNT; i++)
        c->registers[i] = caller[i];
    c->registers[PROGRAM_COUNTER] = caller[c->function.return_column];
    c->interrupted = c->function.is_signal_frame;
    inspect(c);
}

static void leave_entry_point(struct context *c) {
    c->interrupted = 0;
    inspect(c);
    if (!c->described)
        abort(); // the program was linked without an index of its unwind tables
    step(c);
}

// Makes c the context of the entry point's caller.
#define START(c) (__lucc_capture((c)->registers), leave_entry_point(c))

static u64 identify(const struct context *c) { return c->registers[STACK_POINTER] - c->interrupted; }

static enum reason ask(struct context *c, struct exception *e, int actions) {
    personality_function *personality = c->function.personality;
    return personality ? personality(1, actions, e->class, e, c) : CONTINUE_UNWIND;
}

// Steps to the next frame that has something to run, and goes there.
static enum reason clean_up(struct context *c, struct exception *e) {
    for (;; step(c)) {
        int actions = CLEANUP_PHASE;
        if (e->stop) {
            actions |= FORCE_UNWIND | (c->described ? 0 : AT_END_OF_STACK);
            if (e->stop(1, actions, e->class, e, c, (void *)e->goal) != NO_REASON)
                return FATAL_PHASE2_ERROR;
        } else if (identify(c) == e->goal) {
            actions |= HANDLER_FRAME;
        }
        if (!c->described)
            return e->stop ? END_OF_STACK : FATAL_PHASE2_ERROR;
        enum reason answer = ask(c, e, actions);
        if (answer == INSTALL_CONTEXT) {
            c->registers[STACK_POINTER] += c->argument_size;
            __lucc_resume(c->registers);
        }
        if (answer != CONTINUE_UNWIND || actions & HANDLER_FRAME)
            return FATAL_PHASE2_ERROR;
    }
}

// Looks for a handler, and only if there is one unwinds to it.
static enum reason throw(struct context *start, struct exception *e) {
    for (struct context c = *start; c.described; step(&c)) {
        enum reason answer = ask(&c, e, SEARCH_PHASE);
        if (answer == HANDLER_FOUND) {
            e->stop = 0;
            e->goal = identify(&c);
            return clean_up(start, e);
        }
        if (answer != CONTINUE_UNWIND)
            return FATAL_PHASE1_ERROR;
    }
    return END_OF_STACK;
}

enum reason _Unwind_RaiseException(struct exception *e) {
    struct context c;
    START(&c);
    return throw(&c, e);
}

enum reason _Unwind_ForcedUnwind(struct exception *e, stop_function *stop, void *argument) {
    struct context c;
    START(&c);
    e->stop = stop;
    e->goal = (u64)argument;
    return clean_up(&c, e);
}

void _Unwind_Resume(struct exception *e) {
    struct context c;
    START(&c);
    clean_up(&c, e);
    abort();
}

enum reason _Unwind_Resume_or_Rethrow(struct exception *e) {
    struct context c;
    START(&c);
    return e->stop ? clean_up(&c, e) : throw(&c, e);
}

enum reason _Unwind_Backtrace(enum reason visit(struct context *, void *), void *argument) {
    struct context c;
    for (START(&c);; step(&c)) {
        if (visit(&c, argument) != NO_REASON)
            return FATAL_PHASE1_ERROR;
        if (!c.described)
            return END_OF_STACK;
    }
}

void _Unwind_DeleteException(struct exception *e) {
    if (e->cleanup)
        e->cleanup(FOREIGN_EXCEPTION_CAUGHT, e);
}

u64 _Unwind_FindEnclosingFunction(u64 return_address) {
    struct description function;
    return describe(return_address - 1, &function) ? function.start : 0;
}

u64 _Unwind_GetIPInfo(struct context *c, int *interrupted) {
    *interrupted = c->interrupted;
    return c->registers[PROGRAM_COUNTER];
}

u64 _Unwind_GetIP(struct context *c) { return c->registers[PROGRAM_COUNTER]; }
void _Unwind_SetIP(struct context *c, u64 value) { c->registers[PROGRAM_COUNTER] = value; }
u64 _Unwind_GetGR(struct context *c, int reg) { return c->registers[reg]; }
void _Unwind_SetGR(struct context *c, int reg, u64 value) { c->registers[reg] = value; }
u64 _Unwind_GetCFA(struct context *c) { return c->registers[STACK_POINTER]; } // that of the frame it called
u64 _Unwind_GetRegionStart(struct context *c) { return c->function.start; }
const u8 *_Unwind_GetLanguageSpecificData(struct context *c) { return c->function.handlers; }
u64 _Unwind_GetDataRelBase(struct context *c) { return 0; }
u64 _Unwind_GetTextRelBase(struct context *c) { return 0; }
