#include "sample.h"

// Dividing a huge number by a tiny one, gcc's library overflows early and gives NaNs.
#define HAS_ROOM(z) (__builtin_isfinite(__real__ z * 0x1p114) && __builtin_isfinite(__imag__ z * 0x1p114))
#define SMALL(x) (x > -0x1p-52 && x < 0x1p-52)

// The sign of a zero, and of a rounding, depends on the order of operations.
#define CHECK_COMPLEX(part, operator)                                                   \
    REPEAT(#part " " #operator, fesetround(FE_TONEAREST);                               \
           OPERANDS(part, part)                                                         \
           __auto_type left = __builtin_complex(a, b);                                  \
           a = part, b = part;                                                          \
           if (!HAS_ROOM(left) && SMALL(a) && SMALL(b))                                 \
               continue;                                                                \
           __auto_type z = left operator __builtin_complex(a, b);                       \
           ABSORB(__real__ z + 0); ABSORB(__imag__ z + 0);)

int main(void) {
    CHECK_COMPLEX(SF, *);
    CHECK_COMPLEX(DF, *);
    CHECK_COMPLEX(XF, *);
    CHECK_COMPLEX(TF, *);
    CHECK_COMPLEX(SF, /);
    CHECK_COMPLEX(DF, /);
    CHECK_COMPLEX(XF, /);
    CHECK_COMPLEX(TF, /);
    CHECK(SF, (int)(next() % 41) - 20, __builtin_powif(a, b));
    CHECK(DF, (int)(next() % 41) - 20, __builtin_powi(a, b));
    CHECK(XF, (int)(next() % 41) - 20, __builtin_powil(a, b));
}
