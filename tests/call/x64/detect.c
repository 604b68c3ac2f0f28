/* Which vector registers this x86-64 processor has. */
#include "call/register_file.h"

#include <stdbool.h>

/* Read by register_file.S. */
bool has_avx;
bool has_avx512;

const char *registers_detect(void)
{
    has_avx = __builtin_cpu_supports("avx");
    has_avx512 = __builtin_cpu_supports("avx512bw");
    return has_avx512 ? "AVX-512" : has_avx ? "AVX" : "SSE";
}
