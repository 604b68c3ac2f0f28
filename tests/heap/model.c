/* Random installs, reservations and frees, against a list of what should be live. Each block holds
 * a pattern of its own, so that any overlap or stray write shows. */
#include "support/process.h"
#include "support/test.h"

#define SLOTS 200

typedef struct live_block {
    roost_handle function;          /* if it is a unit */
    roost_reservation *reservation; /* if it is a reservation */
    roost_extent code;
    roost_extent data;
    roost_extent constants;
    uint8_t pattern;
} live_block;

typedef struct heap_model {
    live_block blocks[SLOTS];
    size_t used;
    size_t refusals;
} heap_model;

static size_t whole_granules(size_t size)
{
    return (size + ROOST_GRANULE - 1) / ROOST_GRANULE * ROOST_GRANULE;
}

static size_t footprint(const live_block *block)
{
    return whole_granules(block->code.size) + whole_granules(block->data.size);
}

static bool meet(roost_extent a, roost_extent b)
{
    return a.size != 0 && b.size != 0 && a.start < b.start + b.size && b.start < a.start + a.size;
}

static void append_pattern(fixture *test, roost_section section, size_t size, uint8_t pattern)
{
    roost_builder_select(test->builder, section);
    roost_builder_align(test->builder, (size_t)1 << random_below(&test->random, 10));
    uint8_t *room = roost_builder_reserve(test->builder, size);
    ensure(room);
    memset(room, pattern, size);
    roost_builder_advance(test->builder, size);
}

static roost_status add_unit(fixture *test, live_block *block)
{
    roost_builder_reset(test->builder);
    emit_return_number(test->builder, block->pattern);
    append_pattern(test, ROOST_SECTION_CONSTANTS, random_size(&test->random, 17), block->pattern);
    if (random_one_in(&test->random, 3)) {
        append_pattern(test, ROOST_SECTION_DATA, random_size(&test->random, 16), block->pattern);
    }
    const roost_status status = roost_builder_commit(test->builder, test->root, &block->function);
    if (status == ROOST_OK) {
        const roost_code *code = record_at(test, block->function.address);
        block->code = roost_unit_extent(code);
        block->data = roost_unit_section(code, ROOST_SECTION_DATA);
        block->constants = roost_unit_section(code, ROOST_SECTION_CONSTANTS);
        stop_reading(test);
    }
    return status;
}

static roost_status add_reservation(fixture *test, live_block *block)
{
    const roost_reservation_options options = {
        sizeof options, .code_size = random_size(&test->random, 18) - 1,
        .data_size = random_size(&test->random, 17),
        .code_alignment = (size_t)1 << random_below(&test->random, 16),
        .data_alignment = (size_t)1 << random_below(&test->random, 16)};
    const roost_status status = roost_reserve(test->root, &options, &block->reservation);
    if (status == ROOST_OK) {
        block->code = (roost_extent){roost_reservation_code(block->reservation), options.code_size};
        block->data = (roost_extent){roost_reservation_data(block->reservation), options.data_size};
        assert_int_equal(block->code.start % options.code_alignment, 0);
        assert_int_equal(block->data.start % options.data_alignment, 0);
        assert_true(is_filled_with(block->data.start, block->data.size, 0));
        memset((void *)block->data.start, block->pattern, block->data.size);
    }
    return status;
}

static void add_block(fixture *test, heap_model *model, live_block *slot)
{
    live_block block = {.pattern = (uint8_t)(1 + random_below(&test->random, 200))};
    const roost_status status =
        random_one_in(&test->random, 5) ? add_reservation(test, &block) : add_unit(test, &block);
    if (status == ROOST_ERROR_BUDGET) {
        model->refusals++;
        return;
    }
    assert_ok(status);
    assert_int_equal(block.code.start % ROOST_GRANULE, 0);
    for (size_t i = 0; i < SLOTS; i++) {
        assert_false(meet(block.code, model->blocks[i].code));
        assert_false(meet(block.data, model->blocks[i].data));
    }
    *slot = block;
    model->used += footprint(&block);
}

static void remove_block(fixture *test, heap_model *model, live_block *block)
{
    assert_true(is_filled_with(block->constants.start, block->constants.size, block->pattern));
    assert_true(is_filled_with(block->data.start, block->data.size, block->pattern));
    if (block->reservation) {
        assert_ok(roost_reservation_release(block->reservation));
    } else {
        assert_int_equal(call(block->function.address, 0), block->pattern);
        assert_ok(roost_code_free(test->runtime, block->function));
    }
    model->used -= footprint(block);
    *block = (live_block){0};
}

/* Returns how many requests the budget refused. */
static size_t check_against_model(fixture *test, size_t budget)
{
    restart_with(test, (roost_runtime_options){.budget = budget});
    heap_model model = {0};
    for (size_t step = 1; step <= repetitions(4000); step++) {
        live_block *block = &model.blocks[random_below(&test->random, SLOTS)];
        if (block->pattern == 0) {
            add_block(test, &model, block);
        } else {
            remove_block(test, &model, block);
        }
        assert_in_range(counter_value(test, "heap.resident"), model.used,
                        budget != 0 ? budget : SIZE_MAX);
        if (step % 50 == 0) {
            assert_ok(roost_runtime_verify(test->runtime));
        }
        if (step % 250 == 0) {
            roost_runtime_trim(test->runtime);
            assert_int_equal(counter_value(test, "heap.used"), model.used);
        }
    }
    for (size_t i = 0; i < SLOTS; i++) {
        if (model.blocks[i].pattern != 0) {
            remove_block(test, &model, &model.blocks[i]);
        }
    }
    roost_runtime_trim(test->runtime);
    assert_int_equal(counter_value(test, "heap.resident"), 0);
    return model.refusals;
}

TEST(random_operations_match_the_model)
{
    assert_int_equal(check_against_model(test, 0), 0);
}

TEST(random_operations_match_the_model_under_a_tight_budget)
{
    assert_int_not_equal(check_against_model(test, 512 * KIB), 0);
}
