/* Runs the AArch64 uses of fields that the portable test programs do not. */
#include "support/arm64/encoders.h"
#include "support/test.h"

#define PATTERN UINT64_C(0x8877665544332211)

/* Puts the pattern on a multiple of 16, where its offset in a page has many bits set. */
static roost_target add_pattern(roost_builder *builder)
{
    roost_builder_select(builder, ROOST_SECTION_CONSTANTS);
    roost_builder_align(builder, 4 * KIB);
    roost_builder_append(builder, NULL, 4 * KIB - 16);
    const roost_label pattern = add_word(builder, ROOST_SECTION_CONSTANTS, PATTERN);
    add_word(builder, ROOST_SECTION_CONSTANTS, 0);
    roost_builder_select(builder, ROOST_SECTION_INSTRUCTIONS);
    return roost_to_label(pattern);
}

TEST(loads_of_every_width_find_their_operand)
{
    static const roost_field fields[] = {ROOST_FIELD_ARM64_LOW12, ROOST_FIELD_ARM64_LOW12_BY2,
                                         ROOST_FIELD_ARM64_LOW12_BY4, ROOST_FIELD_ARM64_LOW12_BY8};
    roost_builder *builder = test->builder;
    for (uint32_t scale = 0; scale < LENGTH_OF(fields); scale++) {
        roost_builder_reset(builder);
        const roost_target pattern = add_pattern(builder);
        put_relocated(builder, page_of(X9), ROOST_FIELD_ARM64_PAGE21, pattern);
        put_relocated(builder, load(X0, X9, scale), fields[scale], pattern);
        emit_return(builder);
        assert_int_equal(call(commit(test).address, 0),
                         PATTERN & UINT64_MAX >> (64 - (8 << scale)));
    }
}

TEST(vector_load_finds_its_operand)
{
    roost_builder *builder = test->builder;
    const roost_target pattern = add_pattern(builder);
    put_relocated(builder, page_of(X9), ROOST_FIELD_ARM64_PAGE21, pattern);
    put_relocated(builder, load_vector(0, X9), ROOST_FIELD_ARM64_LOW12_BY16, pattern);
    put(builder, move_from_vector(X0, 0));
    emit_return(builder);
    assert_int_equal(call(commit(test).address, 0), PATTERN);
}

TEST(literal_load_finds_its_operand)
{
    roost_builder *builder = test->builder;
    put_relocated(builder, load_literal(X0), ROOST_FIELD_ARM64_LITERAL19, add_pattern(builder));
    emit_return(builder);
    assert_int_equal(call(commit(test).address, 0), PATTERN);
}

TEST(units_with_short_reach_to_their_data_share_chunks)
{
    roost_builder *builder = test->builder;
    install(test, 0);
    for (uint64_t i = 0; i < 300; i++) {
        roost_builder_reset(builder);
        const roost_target word = roost_to_label(add_word(builder, ROOST_SECTION_DATA, i));
        if (i % 2 == 0) {
            put_relocated(builder, load_literal(X0), ROOST_FIELD_ARM64_LITERAL19, word);
        } else {
            put_relocated(builder, address_of(X9), ROOST_FIELD_ARM64_ADR21, word);
            put(builder, load(X0, X9, 3));
        }
        emit_return(builder);
        assert_int_equal(call(commit(test).address, 0), i);
    }
    assert_in_range(counter_value(test, "heap.chunks"), 1, 2);
}

TEST(near_address_may_be_odd)
{
    roost_builder *builder = test->builder;
    const roost_target odd = roost_target_plus(add_pattern(builder), 3);
    put_relocated(builder, address_of(X9), ROOST_FIELD_ARM64_ADR21, odd);
    put(builder, load(X0, X9, 0));
    emit_return(builder);
    assert_int_equal(call(commit(test).address, 0), (uint8_t)(PATTERN >> 24));
}

TEST(misaligned_operand_of_a_scaled_load_is_refused)
{
    roost_builder *builder = test->builder;
    emit_load_word(builder, roost_target_plus(add_pattern(builder), 4));
    assert_status(roost_builder_commit(builder, test->root, NULL), ROOST_ERROR_REACH);
}

TEST(short_branch_takes_a_veneer_only_if_it_leaves_the_unit)
{
    roost_builder *builder = test->builder;
    const roost_handle other = install_sized(test, 1, 2 * machine.short_branch_reach);
    emit_short_jump_if_even(builder, roost_to_address(other.address));
    emit_return_number(builder, 2);
    const roost_handle function = commit(test);
    assert_int_equal(call(function.address, 0), 1);
    assert_int_equal(call(function.address, 1), 2);
    assert_int_equal(counter_value(test, "bytes.veneers"), ROOST_VENEER_SIZE);

    roost_builder_reset(builder);
    const roost_label distant = label_here(builder);
    roost_builder_append(builder, NULL, 2 * machine.short_branch_reach);
    emit_short_jump_if_even(builder, roost_to_label(distant));
    assert_status(roost_builder_commit(builder, test->root, NULL), ROOST_ERROR_REACH);
}
