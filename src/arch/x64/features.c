/* The names are those of gcc's options. glibc has the answers at hand, whereas in a virtual machine
 * each cpuid takes longer than opening an image. */
#include "arch/feature.h"

#include <stddef.h>
#include <sys/platform/x86.h>

#define WORD_BITS 32
#define LEAF_BITS 128

const processor_feature arch_features[] = {{"adx", x86_cpu_ADX},
                                           {"aes", x86_cpu_AES},
                                           {"avx", x86_cpu_AVX},
                                           {"avx2", x86_cpu_AVX2},
                                           {"avx512bf16", x86_cpu_AVX512_BF16},
                                           {"avx512bitalg", x86_cpu_AVX512_BITALG},
                                           {"avx512bw", x86_cpu_AVX512BW},
                                           {"avx512cd", x86_cpu_AVX512CD},
                                           {"avx512dq", x86_cpu_AVX512DQ},
                                           {"avx512f", x86_cpu_AVX512F},
                                           {"avx512fp16", x86_cpu_AVX512_FP16},
                                           {"avx512ifma", x86_cpu_AVX512_IFMA},
                                           {"avx512vbmi", x86_cpu_AVX512_VBMI},
                                           {"avx512vbmi2", x86_cpu_AVX512_VBMI2},
                                           {"avx512vl", x86_cpu_AVX512VL},
                                           {"avx512vnni", x86_cpu_AVX512_VNNI},
                                           {"avx512vpopcntdq", x86_cpu_AVX512_VPOPCNTDQ},
                                           {"avxvnni", x86_cpu_AVX_VNNI},
                                           {"bmi", x86_cpu_BMI1},
                                           {"bmi2", x86_cpu_BMI2},
                                           {"cx16", x86_cpu_CMPXCHG16B},
                                           {"f16c", x86_cpu_F16C},
                                           {"fma", x86_cpu_FMA},
                                           {"gfni", x86_cpu_GFNI},
                                           {"lzcnt", x86_cpu_LZCNT},
                                           {"movbe", x86_cpu_MOVBE},
                                           {"pclmul", x86_cpu_PCLMULQDQ},
                                           {"popcnt", x86_cpu_POPCNT},
                                           {"rdrnd", x86_cpu_RDRAND},
                                           {"rdseed", x86_cpu_RDSEED},
                                           {"sahf", x86_cpu_LAHF64_SAHF64},
                                           {"sha", x86_cpu_SHA},
                                           {"sse3", x86_cpu_SSE3},
                                           {"sse4.1", x86_cpu_SSE4_1},
                                           {"sse4.2", x86_cpu_SSE4_2},
                                           {"sse4a", x86_cpu_SSE4A},
                                           {"ssse3", x86_cpu_SSSE3},
                                           {"vaes", x86_cpu_VAES},
                                           {"vpclmulqdq", x86_cpu_VPCLMULQDQ},
                                           {"xsave", x86_cpu_XSAVE},
                                           {NULL, 0}};

#define LEVEL2 "cx16,popcnt,sahf,sse3,sse4.1,sse4.2,ssse3"
#define LEVEL3 LEVEL2 ",avx,avx2,bmi,bmi2,f16c,fma,lzcnt,movbe,xsave"

const feature_group arch_feature_groups[] = {
    {"x86-64", ""},
    {"x86-64-v2", LEVEL2},
    {"x86-64-v3", LEVEL3},
    {"x86-64-v4", LEVEL3 ",avx512bw,avx512cd,avx512dq,avx512f,avx512vl"},
    {NULL, NULL}};

bool arch_has_feature(const processor_feature *feature)
{
    /* x86_cpu_active does the same, but shifts a signed one by up to 31. */
    const struct cpuid_feature *leaf = __x86_get_cpuid_feature_leaf(feature->code / LEAF_BITS);
    return leaf->active_array[feature->code % LEAF_BITS / WORD_BITS] >> feature->code % WORD_BITS &
           1;
}
