/* Operations on general registers: BMI, LZCNT, ADX and others. See lucc-simd.h. */

#ifndef _X86GPRINTRIN_H_INCLUDED
#define _X86GPRINTRIN_H_INCLUDED

#include <lucc-simd.h>
#include <popcntintrin.h>

#define __lucc_bits1(T, insn, a) __lucc_asm(T, "=r", insn " %1, %0", "r"((T)(a)))
#define __lucc_bits2(T, insn, a, b) __lucc_asm(T, "=r", insn " %2, %1, %0", "r"((T)(a)), "r"((T)(b)))
#define __lucc_rotate(T, a, toward, back, count) __extension__({ \
    T __lucc_bits = (a); \
    unsigned __lucc_count = (count), __lucc_last = sizeof(T) * 8 - 1; \
    (T)(__lucc_bits toward (__lucc_count & __lucc_last) | __lucc_bits back (-__lucc_count & __lucc_last)); })
#define __lucc_carry(T, overflows, carry, a, b, sum) __extension__({ \
    T __lucc_sum; \
    unsigned char __lucc_out = overflows((T)(a), (T)(b), &__lucc_sum); \
    __lucc_out |= overflows(__lucc_sum, (T)((unsigned char)(carry) != 0), &__lucc_sum); \
    *(sum) = __lucc_sum; \
    __lucc_out; })
#define __lucc_random(insn, to) __extension__({ \
    unsigned char __lucc_ok; \
    __asm__ __volatile__(insn " %0; setc %1" : "=r"(*(to)), "=q"(__lucc_ok)); \
    (int)__lucc_ok; })
#define __lucc_wide(insn, ...) __extension__({ \
    unsigned __lucc_low, __lucc_high; \
    __asm__ __volatile__(insn : "=a"(__lucc_low), "=d"(__lucc_high) : __VA_ARGS__); \
    (unsigned long long)__lucc_high << 32 | __lucc_low; })

#define _tzcnt_u32(a) __lucc_bits1(unsigned, "tzcnt", a)
#define __tzcnt_u32(a) _tzcnt_u32(a)
#define _lzcnt_u32(a) __lucc_bits1(unsigned, "lzcnt", a)
#define __lzcnt32(a) _lzcnt_u32(a)
#define _blsi_u32(a) __lucc_bits1(unsigned, "blsi", a)
#define __blsi_u32(a) _blsi_u32(a)
#define _blsr_u32(a) __lucc_bits1(unsigned, "blsr", a)
#define __blsr_u32(a) _blsr_u32(a)
#define _blsmsk_u32(a) __lucc_bits1(unsigned, "blsmsk", a)
#define __blsmsk_u32(a) _blsmsk_u32(a)
#define _andn_u32(a, b) (~(unsigned)(a) & (unsigned)(b))
#define __andn_u32(a, b) _andn_u32(a, b)
#define _pdep_u32(a, b) __lucc_bits2(unsigned, "pdep", a, b)
#define _pext_u32(a, b) __lucc_bits2(unsigned, "pext", a, b)
#define _bzhi_u32(a, b) __lucc_bits2(unsigned, "bzhi", a, b)
#define __bextr_u32(a, b) __lucc_bits2(unsigned, "bextr", a, b)
#define _bextr_u32(a, b, c) __bextr_u32(a, ((b) & 255) | ((c) & 255) << 8)
#define _addcarry_u32(a, b, c, d) __lucc_carry(unsigned, __builtin_add_overflow, a, b, c, d)
#define _addcarryx_u32(a, b, c, d) __lucc_carry(unsigned, __builtin_add_overflow, a, b, c, d)
#define _subborrow_u32(a, b, c, d) __lucc_carry(unsigned, __builtin_sub_overflow, a, b, c, d)
#define __bsfd(a) __builtin_ctz(a)
#define __bsrd(a) (31 - __builtin_clz(a))
#define __bswapd(a) __builtin_bswap32(a)
#define _popcnt32(a) __builtin_popcount(a)

#define _tzcnt_u64(a) __lucc_bits1(unsigned long long, "tzcnt", a)
#define __tzcnt_u64(a) _tzcnt_u64(a)
#define _lzcnt_u64(a) __lucc_bits1(unsigned long long, "lzcnt", a)
#define __lzcnt64(a) _lzcnt_u64(a)
#define _blsi_u64(a) __lucc_bits1(unsigned long long, "blsi", a)
#define __blsi_u64(a) _blsi_u64(a)
#define _blsr_u64(a) __lucc_bits1(unsigned long long, "blsr", a)
#define __blsr_u64(a) _blsr_u64(a)
#define _blsmsk_u64(a) __lucc_bits1(unsigned long long, "blsmsk", a)
#define __blsmsk_u64(a) _blsmsk_u64(a)
#define _andn_u64(a, b) (~(unsigned long long)(a) & (unsigned long long)(b))
#define __andn_u64(a, b) _andn_u64(a, b)
#define _pdep_u64(a, b) __lucc_bits2(unsigned long long, "pdep", a, b)
#define _pext_u64(a, b) __lucc_bits2(unsigned long long, "pext", a, b)
#define _bzhi_u64(a, b) __lucc_bits2(unsigned long long, "bzhi", a, b)
#define __bextr_u64(a, b) __lucc_bits2(unsigned long long, "bextr", a, b)
#define _bextr_u64(a, b, c) __bextr_u64(a, ((b) & 255) | ((c) & 255) << 8)
#define _addcarry_u64(a, b, c, d) __lucc_carry(unsigned long long, __builtin_add_overflow, a, b, c, d)
#define _addcarryx_u64(a, b, c, d) __lucc_carry(unsigned long long, __builtin_add_overflow, a, b, c, d)
#define _subborrow_u64(a, b, c, d) __lucc_carry(unsigned long long, __builtin_sub_overflow, a, b, c, d)
#define __bsfq(a) __builtin_ctzll(a)
#define __bsrq(a) (63 - __builtin_clzll(a))
#define __bswapq(a) __builtin_bswap64(a)
#define _popcnt64(a) __builtin_popcountll(a)

#define _mulx_u64(a, b, c) \
    __extension__({ \
    unsigned __int128 __lucc_product = (unsigned __int128)(unsigned long long)(a) * (unsigned long long)(b); \
    *(c) = __lucc_product >> 64; \
    (unsigned long long)__lucc_product; })
#define __rolb(a, b) __lucc_rotate(unsigned char, a, <<, >>, b)
#define __rorb(a, b) __lucc_rotate(unsigned char, a, >>, <<, b)
#define __rolw(a, b) __lucc_rotate(unsigned short, a, <<, >>, b)
#define __rorw(a, b) __lucc_rotate(unsigned short, a, >>, <<, b)
#define __rold(a, b) __lucc_rotate(unsigned, a, <<, >>, b)
#define __rord(a, b) __lucc_rotate(unsigned, a, >>, <<, b)
#define __rolq(a, b) __lucc_rotate(unsigned long long, a, <<, >>, b)
#define __rorq(a, b) __lucc_rotate(unsigned long long, a, >>, <<, b)
#define _rotl(a, b) __rold(a, b)
#define _rotr(a, b) __rord(a, b)
#define _rotwl(a, b) __rolw(a, b)
#define _rotwr(a, b) __rorw(a, b)
#define _lrotl(a, b) __rolq(a, b)
#define _lrotr(a, b) __rorq(a, b)
#define _bit_scan_forward(a) (__bsfd(a))
#define _bit_scan_reverse(a) (__bsrd(a))
#define _bswap(a) ((int)__bswapd(a))
#define _bswap64(a) ((long long)__bswapq(a))
#define _rdrand16_step(to) __lucc_random("rdrand", to)
#define _rdrand32_step(to) __lucc_random("rdrand", to)
#define _rdrand64_step(to) __lucc_random("rdrand", to)
#define _rdseed16_step(to) __lucc_random("rdseed", to)
#define _rdseed32_step(to) __lucc_random("rdseed", to)
#define _rdseed64_step(to) __lucc_random("rdseed", to)
#define __rdtsc() __lucc_wide("rdtsc", )
#define _rdtsc() __rdtsc()
#define _xgetbv(index) __lucc_wide("xgetbv", "c"((unsigned)(index)))
#define __rdtscp(id) __extension__({ \
    unsigned __lucc_low, __lucc_high; \
    __asm__ __volatile__("rdtscp" : "=a"(__lucc_low), "=d"(__lucc_high), "=c"(*(id))); \
    (unsigned long long)__lucc_high << 32 | __lucc_low; })
#define __pause() __lucc_effect("pause", )

#endif
