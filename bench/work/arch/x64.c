/* The benchmarks' instructions on x86-64. */
#include "work/encode.h"
#include "work/loop.h"

#include <string.h>

enum {
    REX_WIDE = 0x48,
    OPCODE_ADD_BYTE = 0x83,
    OPCODE_MOVE = 0x89,
    OPCODE_LOAD_IMMEDIATE = 0xb8,
    OPCODE_RETURN = 0xc3,
    REGISTER_RAX = 0,
    REGISTER_RDI = 7
};

static uint8_t register_operands(uint8_t source, uint8_t destination)
{
    return (uint8_t)(0xc0 | source << 3 | destination);
}

void encode_increment_argument(uint8_t *code)
{
    const uint8_t step[] = {REX_WIDE, OPCODE_ADD_BYTE, register_operands(0, REGISTER_RDI), 1};
    memcpy(code, step, sizeof step);
}

void encode_return_argument(uint8_t *code)
{
    const uint8_t step[] = {REX_WIDE, OPCODE_MOVE, register_operands(REGISTER_RDI, REGISTER_RAX),
                            OPCODE_RETURN};
    memcpy(code, step, sizeof step);
}

size_t encode_load_result(uint8_t *code, uint16_t value)
{
    uint32_t immediate = value;
    code[0] = OPCODE_LOAD_IMMEDIATE + REGISTER_RAX;
    memcpy(code + 1, &immediate, sizeof immediate);
    return 1 + sizeof immediate;
}

size_t encode_return(uint8_t *code)
{
    code[0] = OPCODE_RETURN;
    return 1;
}

const roost_field loop_branch_field = ROOST_FIELD_X64_BRANCH8;
