/* Calls the functions that checks.h lists, and names each as it starts.
   With an argument it also stops after every instruction, and checks that the
   unwinder finds the caller's frame and registers from there. */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

typedef unsigned long word;
typedef word function(word, word);

enum { rbx = 3, rbp = 6, r12 = 12, r15 = 15 }; /* as DWARF numbers them */

static int stepping, found;

/* The function is the third argument, and the flags to run it with the fourth.
   Each callee-saved register holds its own number meanwhile. */
word call(word, word, function *, word);
__asm__("call: .cfi_startproc; .cfi_undefined rip\n"
        "push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15; pushf\n"
        "mov $3, %ebx; mov $6, %ebp; mov $12, %r12d; mov $13, %r13d; mov $14, %r14d; mov $15, %r15d\n"
        "push %rcx; popf; call *%rdx\n"
        "popf; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret\n"
        ".cfi_endproc");

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *unused) {
    if (_Unwind_GetRegionStart(frame) != (word)call) return _URC_NO_REASON;
    found = 1;
    for (int reg = rbx; reg <= r15; reg++)
        if ((reg == rbx || reg == rbp || reg >= r12) && _Unwind_GetGR(frame, reg) != reg) found = 0;
    return _URC_END_OF_STACK;
}

static void stepped(int signal) {
    found = 0;
    _Unwind_Backtrace(visit, NULL);
    if (!found) _Exit(2);
}

#define CHECK(f, x, y, want) { \
    function f; \
    puts(#f), fflush(stdout); \
    if (call(x, y, f, stepping ? trap_flag : 0) != want) return 1; }

int main(int argc, char **argv) {
    const word trap_flag = 0x100;
    stepping = argc > 1;
    signal(SIGTRAP, stepped);
#include "checks.h"
}
