#include <stdio.h>

#define SHOW(name) printf("%s %d\n", name, __builtin_cpu_supports(name) != 0)

int main(void) {
    printf("intel %d amd %d\n", __builtin_cpu_is("intel") != 0, __builtin_cpu_is("amd") != 0);
    SHOW("cmov"), SHOW("popcnt"), SHOW("sse2"), SHOW("ssse3"), SHOW("sse4.1"), SHOW("sse4.2"), SHOW("sse4a");
    SHOW("avx"), SHOW("avx2"), SHOW("fma"), SHOW("xop"), SHOW("bmi"), SHOW("bmi2"), SHOW("aes"), SHOW("pclmul");
    SHOW("avx512f"), SHOW("avx512bw"), SHOW("avx512er"), SHOW("avx512vbmi2"), SHOW("avx512bf16"), SHOW("gfni");
    SHOW("adx"), SHOW("f16c"), SHOW("lzcnt"), SHOW("movbe"), SHOW("rdrnd"), SHOW("sha"), SHOW("vaes");
    SHOW("xsavec"), SHOW("avxvnni"), SHOW("x86-64"), SHOW("x86-64-v2"), SHOW("x86-64-v3"), SHOW("x86-64-v4");
}
