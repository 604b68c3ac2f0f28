/* Runs the x86-64 uses of fields that the portable test programs do not. */
#include "support/test.h"
#include "support/x64/encoders.h"

TEST(operand_before_an_immediate_takes_the_size_off_its_addend)
{
    roost_builder *builder = test->builder;
    const roost_label cell = add_word(builder, ROOST_SECTION_DATA, 0);
    put_wide(builder, OPCODE_STORE_IMMEDIATE);
    put_rip_operand(builder, EXTENSION_STORE, roost_target_plus(roost_to_label(cell), -4));
    put_immediate(builder, -77);
    emit_return(builder);
    call(commit(test).address, 0);
    assert_int_equal(word_at(roost_builder_address(builder, cell)), -77);
}

TEST(absolute_32_bit_fields_extend_as_their_instructions_do)
{
    roost_builder *builder = test->builder;
    roost_builder_begin_function(builder, NULL);
    put_byte(builder, OPCODE_LOAD_IMMEDIATE + RAX);
    put_field(builder, ROOST_FIELD_ABSOLUTE32, roost_to_address(UINT32_MAX));
    emit_return(builder);
    roost_builder_begin_function(builder, NULL);
    put_wide(builder, OPCODE_STORE_IMMEDIATE);
    put_register_operand(builder, EXTENSION_STORE, RAX);
    put_field(builder, ROOST_FIELD_ABSOLUTE32_SIGNED, roost_to_address((uintptr_t)INT32_MIN));
    emit_return(builder);
    assert_int_equal(call(commit(test).address, 0), UINT32_MAX);
    assert_int_equal(call(roost_builder_function(builder, 1).address, 0), INT32_MIN);
}
