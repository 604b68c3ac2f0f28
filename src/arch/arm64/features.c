/* The names are those of /proc/cpuinfo, and the codes are bits of the kernel's two words. */
#include "arch/feature.h"

#include <stddef.h>
#include <sys/auxv.h>

#define IN_SECOND_WORD UINT32_C(0x80000000)

const processor_feature arch_features[] = {{"aes", HWCAP_AES},
                                           {"asimddp", HWCAP_ASIMDDP},
                                           {"asimdfhm", HWCAP_ASIMDFHM},
                                           {"asimdhp", HWCAP_ASIMDHP},
                                           {"asimdrdm", HWCAP_ASIMDRDM},
                                           {"atomics", HWCAP_ATOMICS},
                                           {"bf16", IN_SECOND_WORD | HWCAP2_BF16},
                                           {"crc32", HWCAP_CRC32},
                                           {"fcma", HWCAP_FCMA},
                                           {"flagm", HWCAP_FLAGM},
                                           {"flagm2", IN_SECOND_WORD | HWCAP2_FLAGM2},
                                           {"fphp", HWCAP_FPHP},
                                           {"frint", IN_SECOND_WORD | HWCAP2_FRINT},
                                           {"i8mm", IN_SECOND_WORD | HWCAP2_I8MM},
                                           {"ilrcpc", HWCAP_ILRCPC},
                                           {"jscvt", HWCAP_JSCVT},
                                           {"lrcpc", HWCAP_LRCPC},
                                           {"mte", IN_SECOND_WORD | HWCAP2_MTE},
                                           {"paca", HWCAP_PACA},
                                           {"pmull", HWCAP_PMULL},
                                           {"rng", IN_SECOND_WORD | HWCAP2_RNG},
                                           {"sha1", HWCAP_SHA1},
                                           {"sha2", HWCAP_SHA2},
                                           {"sha3", HWCAP_SHA3},
                                           {"sha512", HWCAP_SHA512},
                                           {"sm3", HWCAP_SM3},
                                           {"sm4", HWCAP_SM4},
                                           {"sve", HWCAP_SVE},
                                           {"sve2", IN_SECOND_WORD | HWCAP2_SVE2},
                                           {"uscat", HWCAP_USCAT},
                                           {NULL, 0}};

const feature_group arch_feature_groups[] = {{NULL, NULL}};

bool arch_has_feature(const processor_feature *feature)
{
    return getauxval(feature->code & IN_SECOND_WORD ? AT_HWCAP2 : AT_HWCAP) & feature->code &
           ~IN_SECOND_WORD;
}
