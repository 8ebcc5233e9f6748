// The unwinding interface of the Itanium C++ ABI, and the encodings of the
// tables behind it.

#include "types.h"

_Noreturn void abort(void);

enum reason {
    NO_REASON, FOREIGN_EXCEPTION_CAUGHT, FATAL_PHASE2_ERROR, FATAL_PHASE1_ERROR, NORMAL_STOP,
    END_OF_STACK, HANDLER_FOUND, INSTALL_CONTEXT, CONTINUE_UNWIND,
};

enum action { SEARCH_PHASE = 1, CLEANUP_PHASE = 2, HANDLER_FRAME = 4, FORCE_UNWIND = 8, AT_END_OF_STACK = 16 };

struct context;
struct exception;

typedef enum reason personality_function(int version, int actions, u64 class, struct exception *, struct context *);
typedef enum reason stop_function(int version, int actions, u64 class, struct exception *, struct context *, void *);

struct exception {
    u64 class;
    void (*cleanup)(enum reason, struct exception *);
    stop_function *stop; // null unless the unwind is forced
    u64 goal;            // the argument of stop, or else what identifies the handler's frame
};

// Each reader advances the cursor that it is given.

static u64 read_unsigned(const u8 **cursor, int size) {
    u64 value = 0;
    for (int i = 0; i < size; i++)
        value |= (u64)*(*cursor)++ << 8 * i;
    return value;
}

static i64 read_signed(const u8 **cursor, int size) {
    return (i64)(read_unsigned(cursor, size) << (64 - 8 * size)) >> (64 - 8 * size);
}

static u64 read_uleb(const u8 **cursor) {
    u64 value = 0;
    for (int shift = 0;; shift += 7) {
        u8 byte = *(*cursor)++;
        value |= (u64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

static i64 read_sleb(const u8 **cursor) {
    const u8 *start = *cursor;
    u64 value = read_uleb(cursor);
    i64 spare = 64 - 7 * (*cursor - start);
    return spare > 0 ? (i64)(value << spare) >> spare : (i64)value;
}

// A pointer's encoding has its format in the low four bits, and its base above them.
enum { PC_RELATIVE = 0x10, INDIRECT = 0x80, OMITTED = 0xff };

static u64 read_pointer(const u8 **cursor, int encoding) {
    u64 place = (u64)*cursor, value;
    switch (encoding & 0xf) {
    case 0x1: value = read_uleb(cursor); break;
    case 0x2: value = read_unsigned(cursor, 2); break;
    case 0x3: value = read_unsigned(cursor, 4); break;
    case 0x9: value = read_sleb(cursor); break;
    case 0xa: value = read_signed(cursor, 2); break;
    case 0xb: value = read_signed(cursor, 4); break;
    default: value = read_unsigned(cursor, 8); break;
    }
    if (value == 0)
        return 0;
    if ((encoding & 0x70) == PC_RELATIVE)
        value += place;
    else if (encoding & 0x70)
        abort(); // no compiler for this system uses another base
    return encoding & INDIRECT ? *(u64 *)value : value;
}
