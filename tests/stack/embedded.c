/* Objects and metadata that installed code and builders embed. */
#include "stack/heap.h"
#include "support/process.h"

static model_heap heap;

static uint32_t emit_getter(roost_builder *builder, roost_target target)
{
    const uint32_t number = roost_builder_begin_function(builder, NULL);
    emit_load_absolute(builder, target);
    emit_return(builder);
    return number;
}

static roost_handle install_getter(fixture *test, roost_target target)
{
    roost_builder_reset(test->builder);
    emit_getter(test->builder, target);
    return commit(test);
}

static void collect_code(fixture *test)
{
    assert_ok(roost_update_code(test->runtime, &heap.collector));
    heap.epoch++;
}

static roost_label add_field(roost_builder *builder, roost_section section, roost_field field,
                             roost_target target)
{
    const roost_section selected = roost_builder_select(builder, section);
    roost_builder_align(builder, sizeof(uint64_t));
    const roost_label label = label_here(builder);
    roost_builder_append(builder, NULL, roost_field_size(field));
    roost_builder_relocate_last(builder, field, target);
    roost_builder_select(builder, selected);
    return label;
}

TEST(objects_in_instructions_constants_and_data_move_and_nothing_else_does)
{
    open_heap(&heap);
    roost_builder *builder = test->builder;
    const roost_target object = roost_to_object(object_address(1, 0));
    emit_getter(builder, roost_target_plus(object, 24));
    const uint32_t bystander = emit_getter(builder, roost_to_address(object.value));
    const roost_label constant =
        add_field(builder, ROOST_SECTION_CONSTANTS, ROOST_FIELD_ABSOLUTE64, object);
    const roost_label datum = add_field(builder, ROOST_SECTION_DATA, ROOST_FIELD_ABSOLUTE64,
                                        roost_to_object(object_address(2, 0)));
    const roost_handle getter = commit(test);
    while (heap.epoch < 3) {
        collect_code(test);
        assert_int_equal(call(getter.address, 0), object_address(1, heap.epoch) + 24);
        assert_int_equal(call(roost_builder_function(builder, bystander).address, 0), object.value);
        assert_int_equal(word_at(roost_builder_address(builder, constant)),
                         object_address(1, heap.epoch));
        assert_int_equal(word_at(roost_builder_address(builder, datum)),
                         object_address(2, heap.epoch));

        size_t count;
        const uintptr_t *objects = roost_unit_objects(record_at(test, getter.address), &count);
        assert_int_equal(count, 2);
        assert_int_equal(objects[0], object_address(1, heap.epoch));
        roost_relocation_iterator iterator;
        roost_relocation relocation;
        roost_relocations_begin(record_at(test, getter.address), &iterator);
        assert_true(roost_relocations_next(&iterator, &relocation));
        assert_int_equal(relocation.target.value, objects[0]);
    }
}

TEST(updating_everything_takes_in_installed_code)
{
    open_heap(&heap);
    own_stack(test);
    const roost_handle getter = install_getter(test, roost_to_object(object_address(4, 0)));
    assert_ok(roost_update_all(test->runtime, &heap.collector));
    assert_int_equal(call(getter.address, 0), object_address(4, 1));
}

TEST(freed_code_keeps_no_object_alive)
{
    open_heap(&heap);
    roost_handle getters[OBJECT_COUNT];
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        getters[i] = install_getter(test, roost_to_object(object_address(i, 0)));
    }
    reading(test);
    for (uint32_t i = 0; i < OBJECT_COUNT; i += 2) {
        assert_ok(roost_code_free(test->runtime, getters[i]));
    }
    collect_code(test);
    assert_int_equal(heap.moves, OBJECT_COUNT / 2);
    for (uint32_t i = 1; i < OBJECT_COUNT; i += 2) {
        assert_int_equal(call(getters[i].address, 0), object_address(i, 1));
    }
}

TEST(parent_and_child_move_embedded_objects_independently)
{
    open_heap(&heap);
    const roost_handle getter = install_getter(test, roost_to_object(object_address(5, 0)));
    const gate parent_moved = gate_create();
    const pid_t child = start_child();
    if (child == 0) {
        gate_wait(&parent_moved);
        assert_int_equal(call(getter.address, 0), object_address(5, 0));
        collect_code(test);
        collect_code(test);
        assert_int_equal(call(getter.address, 0), object_address(5, 2));
        leave_child();
    }
    collect_code(test);
    gate_open(&parent_moved);
    assert_child_succeeds(child);
    assert_int_equal(call(getter.address, 0), object_address(5, 1));
    gate_destroy(&parent_moved);
}

static uintptr_t move_by(void *distance, uintptr_t object)
{
    return object + (uintptr_t)distance;
}

static roost_status move_code_by(fixture *test, uintptr_t distance)
{
    return roost_update_code(
        test->runtime, ROOST_OPTIONS(roost_collector, .move = move_by, .user = (void *)distance));
}

static roost_handle install_narrow_field(fixture *test, uintptr_t *field)
{
    emit_return(test->builder);
    const roost_label label = add_field(test->builder, ROOST_SECTION_CONSTANTS,
                                        ROOST_FIELD_ABSOLUTE32, roost_to_object(0x1000));
    const roost_handle unit = commit(test);
    *field = roost_builder_address(test->builder, label);
    return unit;
}

TEST(narrow_field_follows_its_object_only_as_far_as_it_can_hold)
{
    uintptr_t field;
    const roost_handle unit = install_narrow_field(test, &field);
    assert_ok(move_code_by(test, 0x20));
    assert_int_equal((uint32_t)word_at(field), 0x1020);
    assert_status(move_code_by(test, UINT64_C(1) << 32), ROOST_ERROR_REACH);
    assert_ok(roost_code_free(test->runtime, unit));
}

TEST(update_that_failed_does_not_succeed_by_being_repeated)
{
    uintptr_t field;
    const roost_handle unit = install_narrow_field(test, &field);
    assert_status(move_code_by(test, UINT64_C(1) << 32), ROOST_ERROR_REACH);
    assert_status(move_code_by(test, 0), ROOST_ERROR_REACH);
    assert_ok(roost_code_free(test->runtime, unit));
}

static bool reject(void *user, uintptr_t object)
{
    (void)user;
    (void)object;
    return false;
}

TEST(verify_mode_checks_embedded_objects)
{
    open_heap(&heap);
    heap.collector.check = reject;
    install_getter(test, roost_to_object(object_address(0, 0)));
    assert_status(roost_update_code(test->runtime, &heap.collector), ROOST_ERROR_CORRUPT);
    assert_int_equal(heap.moves, 0);
}

TEST(objects_of_a_builder_move_in_the_middle_of_a_compilation)
{
    open_heap(&heap);
    for (uint32_t i = 0; i < 2 * OBJECT_COUNT; i++) {
        emit_getter(test->builder, roost_to_object(object_address(i % OBJECT_COUNT, heap.epoch)));
        assert_ok(roost_update_builder(test->builder, &heap.collector));
        heap.epoch++;
    }
    const roost_handle first = commit(test);
    for (uint32_t i = 0; i < 2 * OBJECT_COUNT; i++) {
        assert_int_equal(call(roost_builder_function(test->builder, i).address, 0),
                         object_address(i % OBJECT_COUNT, heap.epoch));
    }
    size_t count;
    roost_unit_objects(record_at(test, first.address), &count);
    assert_int_equal(count, OBJECT_COUNT);
}

static void add_up_metadata(void *user, const roost_code *code, uintptr_t metadata)
{
    *(uintptr_t *)user += roost_code_start(code) * metadata;
}

TEST(metadata_is_visited_once_for_each_live_unit_that_embeds_it)
{
    emit_getter(test->builder, roost_to_metadata(0x10));
    emit_getter(test->builder, roost_to_metadata(0x10));
    emit_getter(test->builder, roost_to_metadata(0x300));
    const roost_handle first = commit(test);
    const roost_handle second = install_getter(test, roost_to_metadata(0x10));
    install_getter(test, roost_to_object(0x5000));
    assert_ok(roost_code_free(test->runtime, install_getter(test, roost_to_metadata(0x70000))));
    uintptr_t sum = 0;
    roost_visit_metadata(test->runtime, add_up_metadata, &sum);
    assert_int_equal(sum, first.address * 0x310 + second.address * 0x10);
}
