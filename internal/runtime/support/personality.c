// The personality of C functions compiled with -fexceptions: they catch
// nothing, but run their cleanups as an exception or a cancellation passes.

#include "unwind.h"

const u8 *_Unwind_GetLanguageSpecificData(struct context *);
u64 _Unwind_GetRegionStart(struct context *);
u64 _Unwind_GetIPInfo(struct context *, int *interrupted);
void _Unwind_SetGR(struct context *, int reg, u64 value);
void _Unwind_SetIP(struct context *, u64 value);

// Returns the address of the cleanups for the call at pc, or 0.
static u64 find_landing_pad(const u8 *table, u64 function, u64 pc) {
    int encoding = *table++;
    u64 base = encoding == OMITTED ? function : read_pointer(&table, encoding);
    if (*table++ != OMITTED)
        read_uleb(&table); // the types that C++ catches
    encoding = *table++;
    u64 size = read_uleb(&table);
    for (const u8 *end = table + size; table < end;) {
        u64 start = function + read_pointer(&table, encoding);
        u64 length = read_pointer(&table, encoding);
        u64 pad = read_pointer(&table, encoding);
        read_uleb(&table); // the action
        if (pc - start < length)
            return pad ? base + pad : 0;
    }
    return 0;
}

enum reason __gcc_personality_v0(int version, int actions, u64 class, struct exception *exception,
                                 struct context *context) {
    if (version != 1)
        return FATAL_PHASE1_ERROR;
    const u8 *table = _Unwind_GetLanguageSpecificData(context);
    if (!(actions & CLEANUP_PHASE) || !table)
        return CONTINUE_UNWIND;
    int interrupted;
    u64 pc = _Unwind_GetIPInfo(context, &interrupted);
    u64 pad = find_landing_pad(table, _Unwind_GetRegionStart(context), pc - !interrupted);
    if (!pad)
        return CONTINUE_UNWIND;
    _Unwind_SetGR(context, 0, (u64)exception);
    _Unwind_SetGR(context, 1, 0);
    _Unwind_SetIP(context, pad);
    return INSTALL_CONTEXT;
}
