/* Displacements on x86-64 count from the end of the instruction. */
#include "arch/field_model.h"

static uint64_t decode_displacement32(uint64_t bytes, uint64_t place)
{
    return place + 4 + signed_bits(bytes, 0, 32);
}

static uint64_t decode_displacement8(uint64_t bytes, uint64_t place)
{
    return place + 1 + signed_bits(bytes, 0, 8);
}

const field_model machine_fields[] = {
    {ROOST_FIELD_X64_BRANCH32, 4, UINT32_MAX, decode_displacement32, 0, 1, INT32_MIN, INT32_MAX},
    {ROOST_FIELD_X64_BRANCH8, 1, UINT8_MAX, decode_displacement8, 0, 1, INT8_MIN, INT8_MAX},
    {ROOST_FIELD_X64_RIP32, 4, UINT32_MAX, decode_displacement32, 0, 1, INT32_MIN, INT32_MAX},
};

const size_t machine_field_count = sizeof machine_fields / sizeof machine_fields[0];
