/* What the x86 intrinsic headers share.
 *
 * Every intrinsic is a macro, which lucc does not even tokenize until it is
 * used. Those that C can express use vector operators, so that the optimizer
 * sees them; the others are one instruction of inline assembly. Each argument
 * is evaluated once.
 *
 * In a function that may use AVX, %v prints "v" and %d0 prints operand 0
 * twice, which turns an SSE instruction into its VEX form. */

#ifndef _LUCC_SIMD_H
#define _LUCC_SIMD_H

typedef int __m64 __attribute__((__vector_size__(8), __may_alias__));
typedef float __m128 __attribute__((__vector_size__(16), __may_alias__));
typedef float __m128_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef double __m128d __attribute__((__vector_size__(16), __may_alias__));
typedef double __m128d_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef long long __m128i __attribute__((__vector_size__(16), __may_alias__));
typedef long long __m128i_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef char __v16qi __attribute__((__vector_size__(16)));
typedef unsigned char __v16qu __attribute__((__vector_size__(16)));
typedef short __v8hi __attribute__((__vector_size__(16)));
typedef unsigned short __v8hu __attribute__((__vector_size__(16)));
typedef int __v4si __attribute__((__vector_size__(16)));
typedef unsigned int __v4su __attribute__((__vector_size__(16)));
typedef long long __v2di __attribute__((__vector_size__(16)));
typedef unsigned long long __v2du __attribute__((__vector_size__(16)));
typedef float __v4sf __attribute__((__vector_size__(16)));
typedef double __v2df __attribute__((__vector_size__(16)));

/* Scalars at any address, within an object of any type. */
typedef short __lucc_short __attribute__((__may_alias__, __aligned__(1)));
typedef int __lucc_int __attribute__((__may_alias__, __aligned__(1)));
typedef long long __lucc_long __attribute__((__may_alias__, __aligned__(1)));
typedef float __lucc_float __attribute__((__may_alias__, __aligned__(1)));
typedef double __lucc_double __attribute__((__may_alias__, __aligned__(1)));

#define __lucc_load(T, Stored, p) ((T)*(const Stored *)(p))
#define __lucc_store(Stored, p, a) ((void)(*(Stored *)(p) = (a)))
#define __lucc_make(T, Lanes, ...) (__extension__(T)(Lanes){__VA_ARGS__})
#define __lucc_lanes(T, Lanes, a, op, b) ((T)((Lanes)(a) op (Lanes)(b)))

#define __lucc_times2(x) x, x
#define __lucc_times4(x) __lucc_times2(x), __lucc_times2(x)
#define __lucc_times8(x) __lucc_times4(x), __lucc_times4(x)
#define __lucc_times16(x) __lucc_times8(x), __lucc_times8(x)
#define __lucc_times32(x) __lucc_times16(x), __lucc_times16(x)
#define __lucc_fill(T, Lanes, Lane, count, a) __extension__({ \
    Lane __lucc_lane = (a); \
    (T)(Lanes){__lucc_times##count(__lucc_lane)}; })

#define __lucc_insert(T, Lanes, count, a, value, index) __extension__({ \
    Lanes __lucc_into = (Lanes)(a); \
    __lucc_into[(index) & (count - 1)] = (value); \
    (T)__lucc_into; })

/* Unlike C's, these shifts are defined for any count. */
#define __lucc_shift(T, Lanes, bits, a, op, count) __extension__({ \
    Lanes __lucc_from = (Lanes)(a); \
    unsigned __lucc_count = (count); \
    (T)(__lucc_count < bits ? __lucc_from op (int)__lucc_count : (Lanes){0}); })
#define __lucc_shift_signed(T, Lanes, bits, a, count) __extension__({ \
    unsigned __lucc_count = (count); \
    (T)((Lanes)(a) >> (int)(__lucc_count < bits ? __lucc_count : bits - 1)); })

/* A scalar comparison with its operands exchanged, keeping the upper lanes of a. */
#define __lucc_swapped(T, compare, move, a, b) __extension__({ \
    T __lucc_first = (a); \
    move(__lucc_first, compare(b, __lucc_first)); })

/* One instruction whose result is operand 0. */
#define __lucc_asm(T, output, text, ...) __extension__({ \
    T __lucc_result; \
    __asm__(text : output(__lucc_result) : __VA_ARGS__); \
    __lucc_result; })
#define __lucc_imm(n) "i"((n) & 255)
#define __lucc_op1(T, insn, a) __lucc_asm(T, "=x", "%v" insn " %1, %0", "x"(a))
#define __lucc_op1i(T, insn, a, n) __lucc_asm(T, "=x", "%v" insn " %2, %1, %0", "x"(a), __lucc_imm(n))
#define __lucc_low(T, insn, a) __lucc_asm(T, "=x", "%v" insn " %0, %d0", "0"(a))
#define __lucc_self(T, insn, a, n) __lucc_asm(T, "=x", "%v" insn " %2, %0, %d0", "0"(a), __lucc_imm(n))
#define __lucc_sse2(T, insn, a, b) __lucc_asm(T, "=x", "%v" insn " %2, %d0", "0"(a), "x"(b))
#define __lucc_sse2i(T, insn, a, b, n) __lucc_asm(T, "=x", "%v" insn " %3, %2, %d0", "0"(a), "x"(b), __lucc_imm(n))
#define __lucc_avx2(T, insn, a, b) __lucc_asm(T, "=x", "v" insn " %2, %1, %0", "x"(a), "x"(b))
#define __lucc_avx2i(T, insn, a, b, n) __lucc_asm(T, "=x", "v" insn " %3, %2, %1, %0", "x"(a), "x"(b), __lucc_imm(n))
#define __lucc_flag(text, condition, ...) ((int)__lucc_asm(unsigned char, "=q", "%v" text "; set" condition " %0", __VA_ARGS__))

/* One instruction that matters for its effect. */
#define __lucc_effect(text, ...) __extension__({ __asm__ __volatile__(text : : __VA_ARGS__ : "memory"); })
#define __lucc_stream(T, insn, input, p, a) __extension__({ __asm__(insn " %1, %0" : "=m"(*(T *)(p)) : input((T)(a))); })

#endif
