#include "sample.h"

int __popcountdi2(u64), __popcountti2(u128), __paritydi2(u64), __parityti2(u128), __clrsbdi2(u64), __clrsbti2(u128);
int __clzdi2(u64), __clzti2(u128), __ctzdi2(u64), __ctzti2(u128), __ffsdi2(u64), __ffsti2(u128);
int __cmpti2(u128, u128), __ucmpti2(u128, u128);
unsigned __bswapsi2(unsigned);
u64 __bswapdi2(u64), __fixunsdfdi(double);
u128 __ashlti3(u128, int), __ashrti3(u128, int), __lshrti3(u128, int), __multi3(u128, u128), __negti2(u128);
i128 __mulvti3(i128, i128), __addvti3(i128, i128), __subvti3(i128, i128), __absvti2(i128);
i128 __divmodti4(i128, i128, i128 *);
long __mulvdi3(long, long);

#define U integer()
#define I (i128)integer()
#define NONZERO (integer() ?: 1)
#define FITS(x, limit) (x > -limit && x < limit)

int main(void) {
    i128 r;
    long word;
    CHECK(U, NONZERO, a / b);
    CHECK(U, NONZERO, a % b);
    CHECK(I, (i128)NONZERO, a / b);
    CHECK(I, (i128)NONZERO, a % b);
    CHECK(I, NONZERO, (__divmodti4(a, b, &r), r));
    CHECK(U, U, __multi3(a, b) + __negti2(a) + __cmpti2(a, b) * 3 + __ucmpti2(a, b));
    CHECK(U, next() % 128, __ashlti3(a, b) + __ashrti3(a, b) * 3 + __lshrti3(a, b) * 5);
    CHECK(U, U, __popcountdi2(a) + __popcountti2(b) * 4 + __paritydi2(a) * 2 + __parityti2(b));
    CHECK(U, U, __clrsbdi2(a) + __clrsbti2(b) * 3 + __ffsdi2(a) * 5 + __ffsti2(b) * 7);
    CHECK(((u64)U ?: 1), NONZERO, __clzdi2(a) + __clzti2(b) * 3 + __ctzdi2(a) * 5 + __ctzti2(b) * 7);
    CHECK(U, U, __bswapsi2(a) + __bswapdi2(b));
    CHECK(I, I, __builtin_mul_overflow(a, b, &r) ? 0 : __mulvti3(a, b));
    CHECK(I, I, __builtin_add_overflow(a, b, &r) ? 0 : __addvti3(a, b));
    CHECK(I, I, __builtin_sub_overflow(a, b, &r) ? 0 : __subvti3(a, b));
    CHECK((long)I, (long)I, __builtin_mul_overflow(a, b, &word) ? 0 : __mulvdi3(a, b));
    CHECK(I >> 1, 0, __absvti2(a));

    CHECK(I, 0, (float)a);
    CHECK(I, 0, (double)a);
    CHECK(I, 0, (long double)a);
    CHECK(U, 0, (float)a);
    CHECK(U, 0, (double)a);
    CHECK(U, 0, (long double)a);
    CHECK(SF, 0, FITS(a, 0x1p127) ? (i128)a : a > 0 && a < 0x1p128 ? (u128)a : 0);
    CHECK(DF, 0, FITS(a, 0x1p127) ? (i128)a : a > 0 && a < 0x1p128 ? (u128)a : 0);
    CHECK(XF, 0, FITS(a, 0x1p127) ? (i128)a : a > 0 && a < 0x1p128 ? (u128)a : 0);
    CHECK(DF, 0, a > 0 && a < 0x1p64 ? __fixunsdfdi(a) : 0);
}
