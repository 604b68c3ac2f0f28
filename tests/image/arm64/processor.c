/* AArch64's features, from the identification registers, which the kernel lets a process read. */
#include "image/processor.h"

#include <stdint.h>

const architecture_facts architecture = {.name = "AArch64",
                                         .other_name = "x86-64",
                                         .kept_image = "arm64-v1.roost",
                                         .other_kept_image = "x64-v1.roost",
                                         .common_features = "aes,crc32",
                                         .same_features = "crc32,aes,crc32",
                                         .foreign_feature = "avx2"};

static bool field_reaches(uint64_t bits, unsigned low_bit, unsigned level)
{
    return (bits >> low_bit & 0xf) >= level;
}

known_feature feature_at(size_t number)
{
    uint64_t instructions;
    uint64_t processor;
    __asm__("mrs %0, id_aa64isar0_el1" : "=r"(instructions));
    __asm__("mrs %0, id_aa64pfr0_el1" : "=r"(processor));
    const known_feature features[] = {{"aes", field_reaches(instructions, 4, 1)},
                                      {"pmull", field_reaches(instructions, 4, 2)},
                                      {"sha2", field_reaches(instructions, 12, 1)},
                                      {"sha512", field_reaches(instructions, 12, 2)},
                                      {"crc32", field_reaches(instructions, 16, 1)},
                                      {"atomics", field_reaches(instructions, 20, 2)},
                                      {"sm4", field_reaches(instructions, 40, 1)},
                                      {"flagm2", field_reaches(instructions, 52, 2)},
                                      {"sve", field_reaches(processor, 32, 1)},
                                      {NULL, false}};
    return features[number];
}
