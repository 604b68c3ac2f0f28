/* The kinds of target, and what an installed unit remembers of them. */
#include "support/entries.h"

static uint64_t triple(uint64_t value)
{
    return 3 * value;
}

static void add_pointer(roost_builder *builder, roost_target target)
{
    const roost_section selected = roost_builder_select(builder, ROOST_SECTION_CONSTANTS);
    roost_builder_append(builder, NULL, sizeof(uint64_t));
    roost_builder_relocate_last(builder, ROOST_FIELD_ABSOLUTE64, target);
    roost_builder_select(builder, selected);
}

TEST(code_calls_the_runtime_an_entry_and_another_unit)
{
    roost_builder *builder = test->builder;
    emit_load_argument(builder);
    emit_add(builder, 1);
    emit_return(builder);
    const uintptr_t increment = commit(test).address;
    roost_builder_reset(builder);

    emit_enter_frame(builder);
    emit_load_argument(builder);
    emit_call(builder, roost_to_runtime((uintptr_t)triple));
    emit_call(builder, roost_to_address(increment));
    emit_call(builder, roost_to_entry(new_entry_to(test->root, (uintptr_t)triple)));
    emit_leave_frame(builder);
    emit_return(builder);
    const roost_handle function = commit(test);
    assert_int_equal(call(function.address, 2), 21);
    assert_int_equal(call(function.address, 3), 30);
}

TEST(relocations_iterate_as_they_were_given)
{
    roost_builder *builder = test->builder;
    const roost_entry *entry = new_entry_to(test->root, (uintptr_t)triple);
    const roost_label start = label_here(builder);
    emit_return(builder);
    const roost_target targets[] = {roost_target_plus(roost_to_label(start), -3),
                                    roost_target_plus(roost_to_address(UINTPTR_MAX), INT64_MIN),
                                    roost_target_plus(roost_to_address(0), INT64_MAX),
                                    roost_to_runtime((uintptr_t)triple),
                                    roost_to_entry(entry),
                                    roost_target_plus(roost_to_object(0x1000), 1),
                                    roost_target_plus(roost_to_metadata(0x2000), 16)};
    const roost_target_kind kinds[] = {
        ROOST_TARGET_INTERNAL, ROOST_TARGET_EXTERNAL, ROOST_TARGET_EXTERNAL, ROOST_TARGET_RUNTIME,
        ROOST_TARGET_ENTRY,    ROOST_TARGET_OBJECT,   ROOST_TARGET_METADATA};
    assert_int_equal(targets[4].value, roost_entry_address(entry));

    /* Downwards, so that the order of adding is not the order of addresses. */
    const uint32_t last = 8 * (LENGTH_OF(targets) - 1);
    roost_builder_select(builder, ROOST_SECTION_DATA);
    roost_builder_append(builder, NULL, last + 8);
    for (uint32_t i = 0; i < LENGTH_OF(targets); i++) {
        roost_builder_relocate(builder, (roost_position){ROOST_SECTION_DATA, last - 8 * i},
                               ROOST_FIELD_ABSOLUTE64, targets[i]);
    }
    const roost_handle function = commit(test);
    const roost_code *code = record_at(test, function.address);
    const uintptr_t data = roost_unit_section(code, ROOST_SECTION_DATA).start;

    roost_relocation_iterator iterator;
    roost_relocation relocation;
    roost_relocations_begin(code, &iterator);
    for (size_t i = 0; i < LENGTH_OF(targets); i++) {
        const uintptr_t value = i == 0 ? function.address : targets[i].value;
        assert_true(roost_relocations_next(&iterator, &relocation));
        assert_int_equal(relocation.place, data + last - 8 * i);
        assert_int_equal(relocation.field, ROOST_FIELD_ABSOLUTE64);
        assert_int_equal(relocation.target.kind, kinds[i]);
        assert_int_equal(relocation.target.value, value);
        assert_int_equal(relocation.target.addend, targets[i].addend);
        assert_int_equal(relocation.veneer, 0);
        assert_int_equal(word_at(relocation.place), value + (uint64_t)targets[i].addend);
    }
    assert_false(roost_relocations_next(&iterator, &relocation));
    assert_false(roost_relocations_next(&iterator, &relocation));
}

TEST(objects_and_metadata_are_listed_once_each_in_order_of_first_use)
{
    static const uintptr_t uses[] = {0x7000beef0030, 0x10, 0x7000beef0030, 0x20, 0x10};
    roost_builder *builder = test->builder;
    for (size_t i = 0; i < LENGTH_OF(uses); i++) {
        add_pointer(builder, roost_target_plus(roost_to_object(uses[i]), (int64_t)i));
    }
    add_pointer(builder, roost_to_metadata(0x20));
    add_pointer(builder, roost_to_metadata(0x40));
    add_pointer(builder, roost_to_metadata(0x20));
    add_pointer(builder, roost_to_address(0x50));
    emit_load_absolute(builder, roost_to_object(uses[0]));
    emit_return(builder);
    const roost_handle function = commit(test);
    assert_int_equal(call(function.address, 0), uses[0]);

    size_t count;
    const uintptr_t *objects = roost_unit_objects(record_at(test, function.address), &count);
    assert_int_equal(count, 3);
    assert_memory_equal(objects, ((uintptr_t[]){uses[0], 0x10, 0x20}), 3 * sizeof(uintptr_t));
    const uintptr_t *metadata = roost_unit_metadata(record_at(test, function.address), &count);
    assert_int_equal(count, 2);
    assert_memory_equal(metadata, ((uintptr_t[]){0x20, 0x40}), 2 * sizeof(uintptr_t));
}

TEST(reset_forgets_relocations_and_tables)
{
    add_pointer(test->builder, roost_to_object(0x10));
    add_pointer(test->builder, roost_to_metadata(0x20));
    const roost_code *code = record_at(test, install(test, 1).address);
    size_t count = 1;
    roost_unit_objects(code, &count);
    assert_int_equal(count, 0);
    count = 1;
    roost_unit_metadata(code, &count);
    assert_int_equal(count, 0);
    roost_relocation_iterator iterator;
    roost_relocations_begin(code, &iterator);
    assert_false(roost_relocations_next(&iterator, &(roost_relocation){0}));
}

TEST(nearby_branches_are_recorded_in_a_few_bytes_each)
{
    enum {
        BRANCHES = 2000
    };
    for (size_t i = 0; i < BRANCHES; i++) {
        const roost_label next = roost_builder_new_label(test->builder);
        emit_jump(test->builder, roost_to_label(next));
        roost_builder_bind_label(test->builder, next);
    }
    emit_return_number(test->builder, 5);
    assert_int_equal(call(commit(test).address, 0), 5);
    assert_in_range(counter_value(test, "bytes.metadata"), BRANCHES, 8 * BRANCHES);
}
