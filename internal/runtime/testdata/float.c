#include "sample.h"

int main(void) {
    CHECK_WITH_FLAGS(TF, TF, a + b);
    CHECK_WITH_FLAGS(TF, TF, a - b);
    CHECK_WITH_FLAGS(TF, a, a - b);
    CHECK_WITH_FLAGS(TF, TF, a * b);
    CHECK_WITH_FLAGS(TF, TF, a / b);
    CHECK_WITH_FLAGS(TF, TF, (a == b) + (a != b) * 2 + __builtin_isunordered(a, b) * 4);
    CHECK_WITH_FLAGS(TF, TF, (a < b) + (a <= b) * 2 + (a > b) * 4 + (a >= b) * 8);

    CHECK_WITH_FLAGS(TF, 0, (_Float16)a);
    CHECK_WITH_FLAGS(TF, 0, (float)a);
    CHECK_WITH_FLAGS(TF, 0, (double)a);
    CHECK_WITH_FLAGS(TF, 0, (long double)a);
    CHECK_WITH_FLAGS(SF, 0, (_Float16)a);
    CHECK_WITH_FLAGS(DF, 0, (_Float16)a);
    CHECK_WITH_FLAGS(XF, 0, (_Float16)a);
    CHECK_WITH_FLAGS(HF, 0, (float)a);
    CHECK_WITH_FLAGS(HF, 0, (_Float128)a);
    CHECK_WITH_FLAGS(SF, 0, (_Float128)a);
    CHECK_WITH_FLAGS(DF, 0, (_Float128)a);
    CHECK_WITH_FLAGS(XF, 0, (_Float128)a);

    CHECK_WITH_FLAGS(TF, 0, (int)a);
    CHECK_WITH_FLAGS(TF, 0, (unsigned)a);
    CHECK_WITH_FLAGS(TF, 0, (long)a);
    CHECK_WITH_FLAGS(TF, 0, (u64)a);
    CHECK_WITH_FLAGS(TF, 0, (i128)a);
    CHECK_WITH_FLAGS(TF, 0, (u128)a);
    CHECK_WITH_FLAGS((int)integer(), 0, (_Float128)a);
    CHECK_WITH_FLAGS((u64)integer(), 0, (_Float128)a);
    CHECK_WITH_FLAGS((i128)integer(), 0, (_Float128)a);
    CHECK_WITH_FLAGS(integer(), 0, (_Float128)a);
}
