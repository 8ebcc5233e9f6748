// The atomic operations that a compiler does not expand.
//
// An object that the processor can update in one instruction is updated that
// way, so that these functions agree with inline code. Any other is guarded by
// one of a table of locks. Every operation is sequentially consistent.

#include "types.h"

void *memcpy(void *to, const void *from, u64 size);
int memcmp(const void *a, const void *b, u64 size);
int sched_yield(void);

#define ORDER __ATOMIC_SEQ_CST

// The compiler knows these names as builtins, so the functions take them as labels.
#define FUNCTION(result, name, parameters)                   \
    result runtime_##name parameters __asm__("__atomic_" #name); \
    result runtime_##name parameters

// Visible, so that the modules of a program share one table.
__attribute__((visibility("default"))) struct {
    _Alignas(64) u32 held;
} __lucc_atomic_locks[64];

static u32 *lock(const void *object) {
    // Only the offset in the page counts: the object may be mapped twice.
    u32 *held = &__lucc_atomic_locks[(u64)object / 64 % 64].held;
    while (__atomic_exchange_n(held, 1, ORDER))
        sched_yield();
    return held;
}

static void unlock(u32 *held) { __atomic_store_n(held, 0, ORDER); }

static _Bool swap_if_locked(u64 size, void *object, void *expected, const void *desired) {
    u32 *held = lock(object);
    _Bool equal = memcmp(object, expected, size) == 0;
    if (equal)
        memcpy(object, desired, size);
    else
        memcpy(expected, object, size);
    unlock(held);
    return equal;
}

static _Bool swap_if_16(u128 *object, u128 *expected, u128 desired) {
#ifdef __x86_64__
    if ((u64)object % 16 == 0) {
        u64 lo = low(*expected), hi = high(*expected);
        u8 swapped;
        __asm__ volatile("lock cmpxchg16b %1; sete %0"
                         : "=q"(swapped), "+m"(*object), "+a"(lo), "+d"(hi)
                         : "b"(low(desired)), "c"(high(desired))
                         : "memory", "cc");
        if (!swapped)
            *expected = join(hi, lo);
        return swapped;
    }
#endif
    return swap_if_locked(16, object, expected, &desired);
}

#ifdef __x86_64__
// Intel and AMD promise that an aligned vector load is atomic on their
// processors with AVX. Unlike a swap, it works on read-only memory.
static _Bool has_atomic_vectors(void) {
    static int known; // 1 for no, 2 for yes
    int answer = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (answer == 0) {
        u32 a = 1, b, c = 0, d;
        __asm__("cpuid" : "+a"(a), "=b"(b), "+c"(c), "=d"(d));
        answer = 1 + (c >> 28 & 1);
        __atomic_store_n(&known, answer, __ATOMIC_RELAXED);
    }
    return answer == 2;
}
#endif

static u128 load_16(u128 *object) {
    u128 value = 0;
#ifdef __x86_64__
    if ((u64)object % 16 == 0 && has_atomic_vectors()) {
        __asm__ volatile("movdqa %1, %%xmm0; movdqu %%xmm0, %0" : "=m"(value) : "m"(*object) : "xmm0", "memory");
        return value;
    }
#endif
    swap_if_16(object, &value, 0);
    return value;
}

#define PRIMITIVES(size, type)                                                     \
    static type load_##size(type *object) { return __atomic_load_n(object, ORDER); } \
    static _Bool swap_if_##size(type *object, type *expected, type desired) {      \
        return __atomic_compare_exchange_n(object, expected, desired, 0, ORDER, ORDER); \
    }

PRIMITIVES(1, u8)
PRIMITIVES(2, u16)
PRIMITIVES(4, u32)
PRIMITIVES(8, u64)

#define UPDATE(size, type, name, updated, result)                                  \
    FUNCTION(type, name##_##size, (type *object, type operand, int order)) {       \
        type old = load_##size(object);                                            \
        while (!swap_if_##size(object, &old, updated))                             \
            ;                                                                      \
        return result;                                                             \
    }

#define OPERATOR(size, type, name, updated)            \
    UPDATE(size, type, fetch_##name, updated, old)     \
    UPDATE(size, type, name##_fetch, updated, updated)

#define SIZED(size, type)                                                                    \
    UPDATE(size, type, exchange, operand, old)                                               \
    OPERATOR(size, type, add, old + operand)                                                 \
    OPERATOR(size, type, sub, old - operand)                                                 \
    OPERATOR(size, type, and, old & operand)                                                 \
    OPERATOR(size, type, or, old | operand)                                                  \
    OPERATOR(size, type, xor, old ^ operand)                                                 \
    OPERATOR(size, type, nand, ~(old & operand))                                             \
    FUNCTION(type, load_##size, (type *object, int order)) { return load_##size(object); }   \
    FUNCTION(void, store_##size, (type *object, type value, int order)) {                    \
        runtime_exchange_##size(object, value, order);                                       \
    }                                                                                        \
    FUNCTION(_Bool, compare_exchange_##size,                                                 \
             (type *object, type *expected, type desired, int success, int failure)) {       \
        return swap_if_##size(object, expected, desired);                                    \
    }

SIZED(1, u8)
SIZED(2, u16)
SIZED(4, u32)
SIZED(8, u64)
SIZED(16, u128)

// The functions for objects of any size.

union value { u8 _1; u16 _2; u32 _4; u64 _8; u128 _16; };

static _Bool is_word(u64 size, const void *object) {
    return size - 1 < 16 && (size & (size - 1)) == 0 && (u64)object % size == 0;
}

#define BY_SIZE(size, CASE)   \
    switch (size) {           \
    case 1: CASE(1); break;   \
    case 2: CASE(2); break;   \
    case 4: CASE(4); break;   \
    case 8: CASE(8); break;   \
    default: CASE(16); break; \
    }

FUNCTION(_Bool, is_lock_free, (u64 size, const void *object)) { return size <= 8 && is_word(size, object); }

FUNCTION(void, load, (u64 size, void *object, void *result, int order)) {
    if (is_word(size, object)) {
        union value value;
#define LOAD(size) value._##size = load_##size(object)
        BY_SIZE(size, LOAD)
        memcpy(result, &value, size);
        return;
    }
    u32 *held = lock(object);
    memcpy(result, object, size);
    unlock(held);
}

// result may be operand, or null.
FUNCTION(void, exchange, (u64 size, void *object, void *operand, void *result, int order)) {
    if (is_word(size, object)) {
        union value value;
        memcpy(&value, operand, size);
#define EXCHANGE(size) value._##size = runtime_exchange_##size(object, value._##size, order)
        BY_SIZE(size, EXCHANGE)
        if (result)
            memcpy(result, &value, size);
        return;
    }
    u32 *held = lock(object);
    for (u64 i = 0; i < size; i++) {
        u8 old = ((u8 *)object)[i];
        ((u8 *)object)[i] = ((u8 *)operand)[i];
        if (result)
            ((u8 *)result)[i] = old;
    }
    unlock(held);
}

FUNCTION(void, store, (u64 size, void *object, void *operand, int order)) {
    runtime_exchange(size, object, operand, 0, order);
}

FUNCTION(_Bool, compare_exchange, (u64 size, void *object, void *expected, void *desired, int success, int failure)) {
    if (!is_word(size, object))
        return swap_if_locked(size, object, expected, desired);
    union value old, new;
    _Bool swapped;
    memcpy(&old, expected, size);
    memcpy(&new, desired, size);
#define SWAP_IF(size) swapped = swap_if_##size(object, &old._##size, new._##size)
    BY_SIZE(size, SWAP_IF)
    if (!swapped)
        memcpy(expected, &old, size);
    return swapped;
}

// Raises the exceptions that a compound assignment to an atomic float held
// back. The bits are those of x86's <fenv.h>.
FUNCTION(void, feraiseexcept, (int exceptions)) {
    static const struct { int bit; float dividend, divisor; } causes[] = {
        {0x01, 0, 0}, {0x04, 1, 0}, {0x08, 0x1p100f, 0x1p-100f}, {0x10, 0x1p-100f, 0x1p100f}, {0x20, 1, 3},
    };
    for (u64 i = 0; i < sizeof causes / sizeof *causes; i++) {
        volatile float dividend = causes[i].dividend, divisor = causes[i].divisor;
        if (exceptions & causes[i].bit)
            dividend = dividend / divisor;
    }
}

// <stdatomic.h> has these as macros, but they must exist as functions too.
void atomic_thread_fence(int order) { __atomic_thread_fence(ORDER); }
void atomic_signal_fence(int order) { __atomic_signal_fence(ORDER); }
_Bool atomic_flag_test_and_set(u8 *flag) { return __atomic_exchange_n(flag, 1, ORDER); }
_Bool atomic_flag_test_and_set_explicit(u8 *flag, int order) { return atomic_flag_test_and_set(flag); }
void atomic_flag_clear(u8 *flag) { __atomic_store_n(flag, 0, ORDER); }
void atomic_flag_clear_explicit(u8 *flag, int order) { atomic_flag_clear(flag); }
