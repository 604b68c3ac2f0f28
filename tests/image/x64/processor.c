/* x86-64's features, as the compiler's runtime reads them from cpuid. */
#include "image/processor.h"

const architecture_facts architecture = {.name = "x86-64",
                                         .other_name = "AArch64",
                                         .kept_image = "x64-v1.roost",
                                         .other_kept_image = "arm64-v1.roost",
                                         .common_features = "sse3,ssse3",
                                         .same_features = "ssse3,x86-64,sse3,ssse3",
                                         .foreign_feature = "sve",
                                         .hiding = "GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2",
                                         .hidden_feature = "avx2"};

#define FEATURE(name) name, __builtin_cpu_supports(name) != 0

known_feature feature_at(size_t number)
{
    const known_feature features[] = {{FEATURE("aes")},
                                      {FEATURE("avx")},
                                      {FEATURE("avx2")},
                                      {FEATURE("avx512bf16")},
                                      {FEATURE("avx512bitalg")},
                                      {FEATURE("avx512bw")},
                                      {FEATURE("avx512f")},
                                      {FEATURE("avx512vbmi")},
                                      {FEATURE("avx512vnni")},
                                      {FEATURE("bmi")},
                                      {FEATURE("bmi2")},
                                      {FEATURE("fma")},
                                      {FEATURE("gfni")},
                                      {FEATURE("pclmul")},
                                      {FEATURE("popcnt")},
                                      {FEATURE("sse4.1")},
                                      {FEATURE("sse4.2")},
                                      {FEATURE("sse4a")},
                                      {NULL, false}};
    return features[number];
}
