/* machine.h for x86-64. */
#include "dispatch/machine.h"

#include "support/x64/encoders.h"

#define R11 11
#define PREFIX_HIGH_OPERAND 0x41
#define INDIRECT_CALL 2

static void put_indirect(roost_builder *builder, unsigned extension)
{
    put_byte(builder, PREFIX_HIGH_OPERAND);
    put_byte(builder, OPCODE_INDIRECT);
    put_register_operand(builder, extension, R11 % 8);
}

void emit_call_scratch(roost_builder *builder)
{
    put_indirect(builder, INDIRECT_CALL);
}

void emit_jump_scratch(roost_builder *builder)
{
    put_indirect(builder, EXTENSION_JUMP);
}
