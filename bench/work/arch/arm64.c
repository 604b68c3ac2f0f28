/* The benchmarks' instructions on AArch64. Their register fields are zero, which means x0. */
#include "work/encode.h"
#include "work/loop.h"

#include <string.h>

#define ADD_IMMEDIATE UINT32_C(0x91000000)
#define MOVE_IMMEDIATE UINT32_C(0x52800000)
#define RETURN UINT32_C(0xd65f03c0)

static size_t store(uint8_t *code, uint32_t instruction)
{
    memcpy(code, &instruction, sizeof instruction);
    return sizeof instruction;
}

void encode_increment_argument(uint8_t *code)
{
    store(code, ADD_IMMEDIATE | UINT32_C(1) << 10);
}

void encode_return_argument(uint8_t *code)
{
    store(code, RETURN);
}

size_t encode_load_result(uint8_t *code, uint16_t value)
{
    return store(code, MOVE_IMMEDIATE | (uint32_t)value << 5);
}

size_t encode_return(uint8_t *code)
{
    return store(code, RETURN);
}

const roost_field loop_branch_field = ROOST_FIELD_ARM64_BRANCH19;
