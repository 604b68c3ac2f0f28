/* How a unit divides into functions, cold parts and stubs. */
#include "support/locks.h"
#include "support/test.h"

#define NAMED(text) ROOST_OPTIONS(roost_code_info, .name = (text))

TEST(unit_without_functions_is_one_nameless_function)
{
    emit_return_number(test->builder, 1);
    const size_t size = roost_builder_here(test->builder).offset;
    const roost_handle function = commit(test);
    const roost_code *code = record_at(test, function.address + size - 1);
    assert_int_equal(roost_code_start(code), function.address);
    assert_int_equal(roost_code_size(code), size);
    assert_int_equal(roost_code_kind_of(code), ROOST_CODE_FUNCTION);
    assert_string_equal(roost_code_name(code), "");
    assert_int_equal(roost_code_method(code).module, 0);
    assert_null(roost_code_user(code));
}

TEST(nameless_function_takes_in_the_cold_code_too)
{
    const roost_label cold = roost_builder_new_label(test->builder);
    emit_jump(test->builder, roost_to_label(cold));
    roost_builder_select(test->builder, ROOST_SECTION_COLD);
    roost_builder_bind_label(test->builder, cold);
    emit_return(test->builder);
    const roost_code *function = record_at(test, commit(test).address);
    assert_ptr_equal(
        roost_lookup_function(reading(test), NULL, roost_builder_address(test->builder, cold)),
        function);
}

TEST(functions_of_a_unit_are_numbered_aligned_and_call_each_other)
{
    enum {
        COUNT = 500
    };
    roost_builder *builder = test->builder;
    roost_label previous = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        roost_builder_select(builder, ROOST_SECTION_DATA);
        char name[16];
        snprintf(name, sizeof name, "f%u", i);
        assert_int_equal(roost_builder_begin_function(builder, NAMED(name)), i);
        const roost_label start = label_here(builder);
        emit_enter_frame(builder);
        emit_load_argument(builder);
        if (previous != 0) {
            emit_call(builder, roost_to_label(previous));
        }
        emit_add(builder, 2);
        emit_leave_frame(builder);
        emit_return(builder);
        previous = start;
    }
    assert_ok(roost_builder_commit(builder, test->root, NULL));
    for (uint32_t i = 0; i < COUNT; i++) {
        const roost_handle function = roost_builder_function(builder, i);
        assert_int_equal(function.address % 16, 0);
        assert_int_equal(call(function.address, 1), 2 * i + 3);
        const roost_code *code = roost_lookup_handle(reading(test), function);
        assert_ptr_equal(code, record_at(test, function.address));
        assert_int_equal(strtoul(roost_code_name(code) + 1, NULL, 10), i);
    }
}

TEST(cold_part_has_a_record_that_leads_to_its_function)
{
    roost_builder *builder = test->builder;
    const roost_method method = {new_module(test, "module"), 3};
    const roost_attachment attachment = {1, 4, "abc"};
    roost_label cold[3];
    for (size_t i = 0; i < LENGTH_OF(cold); i++) {
        cold[i] = roost_builder_new_label(builder);
        roost_builder_begin_function(builder, ROOST_OPTIONS(roost_code_info, .name = "split",
                                                            .user = &cold[i], .method = method,
                                                            .attachments = &attachment,
                                                            .attachment_count = 1));
        emit_jump(builder, roost_to_label(cold[i]));
        roost_builder_select(builder, i == 1 ? ROOST_SECTION_INSTRUCTIONS : ROOST_SECTION_COLD);
        roost_builder_bind_label(builder, cold[i]);
        emit_return_number(builder, (uint32_t)i);
    }
    commit(test);
    assert_int_equal(count_records(test->runtime), 5);
    for (uint32_t i = 0; i < LENGTH_OF(cold); i += 2) {
        const uintptr_t address = roost_builder_address(builder, cold[i]);
        const roost_code *part = record_at(test, address);
        const roost_code *function = record_at(test, roost_builder_function(builder, i).address);
        assert_int_equal(call(roost_code_start(function), 0), i);
        assert_int_equal(roost_code_kind_of(part), ROOST_CODE_COLD);
        assert_int_equal(roost_code_start(part), address);
        assert_ptr_equal(roost_code_function(part), function);
        assert_ptr_equal(roost_code_function(function), function);
        assert_ptr_equal(roost_lookup_function(reading(test), NULL, address), function);
        assert_string_equal(roost_code_name(part), "split");
        assert_ptr_equal(roost_code_user(part), &cold[i]);
        assert_int_equal(roost_code_method(part).token, method.token);
        assert_string_equal(roost_code_attachment(part, 1, NULL), "abc");
        assert_int_equal(roost_unit_extent(part).start, roost_unit_extent(function).start);
    }
}

TEST(ending_a_function_leaves_later_bytes_out_of_it)
{
    roost_builder_begin_function(test->builder, NULL);
    emit_return(test->builder);
    roost_builder_end_function(test->builder);
    emit_return(test->builder);
    const roost_handle function = commit(test);
    assert_int_equal(roost_code_size(record_at(test, function.address)), machine.instruction_unit);
    assert_null(
        roost_lookup_function(reading(test), NULL, function.address + machine.instruction_unit));
}

TEST(finished_buffer_is_divided_into_functions_at_any_offset)
{
    enum {
        COUNT = 40
    };
    static uint8_t finished[COUNT * CONSTANT_FUNCTION_CAPACITY];
    const size_t size = encode_constant_function(finished, 0);
    for (uint32_t i = 1; i < COUNT; i++) {
        encode_constant_function(finished + i * size, i);
    }
    roost_builder_borrow(test->builder, finished, COUNT * size);
    for (uint32_t i = 0; i < COUNT; i++) {
        const roost_position start = {ROOST_SECTION_INSTRUCTIONS, (uint32_t)(i * size)};
        assert_int_equal(roost_builder_add_function(test->builder, start, size, NULL), i);
    }
    const uintptr_t first = commit(test).address;
    for (size_t offset = 0; offset < COUNT * size; offset++) {
        const roost_code *code = record_at(test, first + offset);
        assert_int_equal(roost_code_start(code), first + offset / size * size);
        assert_int_equal(call(roost_code_start(code), 0), offset / size);
    }
}

TEST(stubs_are_found_by_lookup_and_filtered_from_functions)
{
    roost_builder *builder = test->builder;
    const roost_label constant = add_word(builder, ROOST_SECTION_CONSTANTS, 0);
    roost_builder_begin_function(builder, NAMED("function"));
    emit_return(builder);
    roost_builder_end_function(builder);
    roost_builder_select(builder, ROOST_SECTION_STUBS);
    const roost_position start = roost_builder_here(builder);
    emit_return_number(builder, 6);
    const uint32_t number = roost_builder_add_function(
        builder, start, roost_builder_here(builder).offset,
        ROOST_OPTIONS(roost_code_info, .name = "helper", .kind = ROOST_CODE_STUB));
    commit(test);
    const uintptr_t stub = roost_builder_function(builder, number).address;
    assert_int_equal(call(stub, 0), 6);
    assert_int_equal(roost_code_kind_of(record_at(test, stub)), ROOST_CODE_STUB);
    assert_string_equal(roost_code_name(record_at(test, stub)), "helper");
    assert_null(roost_lookup_function(reading(test), NULL, stub));
    assert_null(roost_lookup(reading(test), roost_builder_address(builder, constant)));
}

TEST(helper_code_that_no_function_holds_is_recorded_as_a_stub)
{
    roost_builder_begin_function(test->builder, NULL);
    emit_return(test->builder);
    roost_builder_end_function(test->builder);
    roost_label loose[2];
    for (size_t i = 0; i < LENGTH_OF(loose); i++) {
        roost_builder_select(test->builder, i == 0 ? ROOST_SECTION_COLD : ROOST_SECTION_STUBS);
        loose[i] = label_here(test->builder);
        emit_return(test->builder);
    }
    commit(test);
    for (size_t i = 0; i < LENGTH_OF(loose); i++) {
        const uintptr_t address = roost_builder_address(test->builder, loose[i]);
        assert_int_equal(roost_code_kind_of(record_at(test, address)), ROOST_CODE_STUB);
    }
}

/* Each time that a commit drops the lock to allocate, it goes over its functions again. */
TEST(unit_of_very_many_methods_is_committed_in_few_rounds)
{
    const roost_module module = new_module(test, "module");
    const uint32_t count = (uint32_t)repetitions(100000);
    for (uint32_t i = 0; i < count; i++) {
        roost_builder_begin_function(test->builder,
                                     ROOST_OPTIONS(roost_code_info, .method = {module, i}));
        emit_return_number(test->builder, i);
        roost_builder_append(test->builder, NULL, 100);
    }
    const size_t locks = locks_taken();
    commit(test);
    assert_in_range(locks_taken() - locks, 1, 200);
    for (uint32_t i = 0; i < count; i += 997) {
        const roost_code *code =
            roost_lookup_method(reading(test), test->root, (roost_method){module, i});
        assert_int_equal(call(roost_code_start(code), 0), i);
    }
}

TEST(freeing_any_function_frees_the_whole_unit)
{
    for (uint32_t i = 0; i < 3; i++) {
        roost_builder_begin_function(test->builder, NULL);
        emit_return(test->builder);
    }
    commit(test);
    assert_ok(roost_code_free(test->runtime, roost_builder_function(test->builder, 1)));
    for (uint32_t i = 0; i < 3; i++) {
        const roost_handle function = roost_builder_function(test->builder, i);
        assert_false(is_indexed(test->runtime, function.address));
        assert_status(roost_code_free(test->runtime, function), ROOST_ERROR_GONE);
    }
}
