// The integer types that all members share. No member includes a system header.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long u64;
typedef unsigned __int128 u128;
typedef int i32;
typedef long i64;
typedef __int128 i128;

static inline u64 high(u128 x) { return (u64)(x >> 64); }
static inline u64 low(u128 x) { return (u64)x; }
static inline u128 join(u64 hi, u64 lo) { return (u128)hi << 64 | lo; }
static inline u128 magnitude(i128 x) { return x < 0 ? -(u128)x : (u128)x; }

// x must not be zero.
static inline int leading_zeros(u128 x) {
    return high(x) ? __builtin_clzl(high(x)) : 64 + __builtin_clzl(low(x));
}
