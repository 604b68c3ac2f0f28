/* Every relocation field against the decoding model, above all at the ends of its range: written
 * directly, and filled by a commit. */
#include "arch/field_model.h"
#include "support/test.h"

#define SOME_PLACE ((uintptr_t)0x7e1234567ff8)
#define FIELD_NUMBERS 256

static uint64_t decode_unsigned(uint64_t bytes, uint64_t place)
{
    (void)place;
    return bytes;
}

static uint64_t decode_signed32(uint64_t bytes, uint64_t place)
{
    (void)place;
    return signed_bits(bytes, 0, 32);
}

static uint64_t decode_relative64(uint64_t bytes, uint64_t place)
{
    return place + bytes;
}

static uint64_t decode_relative32(uint64_t bytes, uint64_t place)
{
    return place + signed_bits(bytes, 0, 32);
}

static const field_model common_fields[] = {
    {ROOST_FIELD_ABSOLUTE64, 8, UINT64_MAX, decode_unsigned, 0, 1, 0, 0},
    {ROOST_FIELD_ABSOLUTE32, 4, UINT32_MAX, decode_unsigned, 0, 1, 0, UINT32_MAX},
    {ROOST_FIELD_ABSOLUTE32_SIGNED, 4, UINT32_MAX, decode_signed32, 0, 1, INT32_MIN, INT32_MAX},
    {ROOST_FIELD_RELATIVE64, 8, UINT64_MAX, decode_relative64, 0, 1, 0, 0},
    {ROOST_FIELD_RELATIVE32, 4, UINT32_MAX, decode_relative32, 0, 1, INT32_MIN, INT32_MAX},
};

/* The models in turn, and then NULL. */
static const field_model *model_at(size_t index)
{
    if (index < LENGTH_OF(common_fields)) {
        return &common_fields[index];
    }
    index -= LENGTH_OF(common_fields);
    return index < machine_field_count ? &machine_fields[index] : NULL;
}

static bool is_bounded(const field_model *model)
{
    return model->lowest != model->highest;
}

static bool can_hold(const field_model *model, uintptr_t place, uintptr_t target)
{
    const int64_t distance = (int64_t)(target - model->decode(0, place));
    return target % model->alignment == 0 &&
           (!is_bounded(model) || (distance >= model->lowest && distance <= model->highest));
}

static bool takes_veneer(const field_model *model)
{
    return model->field == ROOST_FIELD_X64_BRANCH32 ||
           (model->field >= ROOST_FIELD_ARM64_BRANCH26 &&
            model->field <= ROOST_FIELD_ARM64_BRANCH14);
}

/* `before` and `after` are the eight bytes from the field's first. */
static void assert_encodes(const field_model *model, uint64_t before, uint64_t after,
                           uintptr_t place, uintptr_t target)
{
    assert_int_equal(after & ~model->field_bits, before & ~model->field_bits);
    assert_int_equal(model->decode(after & model->field_bits, place), target & ~model->lost_bits);
}

static void check_write(fixture *test, const field_model *model, uintptr_t place, uintptr_t target)
{
    const uint64_t before = random_word(&test->random);
    uint64_t after = before;
    const roost_status status = roost_field_write(model->field, (uint8_t *)&after, place, target);
    if (can_hold(model, place, target)) {
        assert_ok(status);
        assert_encodes(model, before, after, place, target);
    } else {
        assert_status(status, ROOST_ERROR_REACH);
        assert_int_equal(after, before);
    }
}

TEST(fields_have_their_sizes_and_all_others_are_refused)
{
    size_t sizes[FIELD_NUMBERS] = {0};
    for (size_t i = 0; model_at(i); i++) {
        sizes[model_at(i)->field] = model_at(i)->size;
    }
    for (size_t number = 0; number < FIELD_NUMBERS; number++) {
        const roost_field field = (roost_field)number;
        assert_int_equal(roost_field_size(field), sizes[number]);
        if (sizes[number] == 0) {
            uint8_t bytes[8] = {0};
            assert_status(roost_field_write(field, bytes, 0, 0), ROOST_ERROR_ARGUMENT);
            assert_false(roost_field_narrow(field, SOME_PLACE, &(roost_window){0}));
        }
    }
}

TEST(fields_hold_the_ends_of_their_range_and_nothing_beyond)
{
    for (size_t i = 0; model_at(i); i++) {
        const field_model *model = model_at(i);
        for (uintptr_t place = SOME_PLACE; place < SOME_PLACE + 16; place += 4) {
            const uintptr_t origin = model->decode(0, place);
            for (int64_t nudge = -17; nudge <= 17; nudge++) {
                check_write(test, model, place, origin + (uint64_t)nudge);
                check_write(test, model, place, origin + (uint64_t)(model->lowest + nudge));
                check_write(test, model, place, origin + (uint64_t)(model->highest + nudge));
            }
        }
    }
}

TEST(fields_decode_to_their_target_at_any_distance)
{
    for (size_t i = 0; model_at(i); i++) {
        for (unsigned round = 0; round < 64 * 40; round++) {
            const uintptr_t place = random_word(&test->random) % ROOST_MAX_ADDRESS / 4 * 4;
            const uint64_t distance = signed_bits(random_word(&test->random), 0, 1 + round % 64);
            check_write(test, model_at(i), place, model_at(i)->decode(0, place) + distance);
        }
    }
}

/* Commits eight random bytes at `place`, with a field at their start. */
static void check_commit(fixture *test, roost_reservation *reservation, const field_model *model,
                         uintptr_t target)
{
    const uintptr_t place = roost_reservation_code(reservation);
    const uint64_t before = random_word(&test->random);
    roost_builder_reset(test->builder);
    roost_builder_place(test->builder, reservation, place);
    roost_builder_append(test->builder, &before, sizeof before);
    roost_builder_relocate(test->builder, (roost_position){ROOST_SECTION_INSTRUCTIONS, 0},
                           model->field, roost_to_address(target));
    const bool fits = can_hold(model, place, target);
    if (!fits && !(takes_veneer(model) && target % model->alignment == 0)) {
        assert_status(roost_builder_commit(test->builder, test->root, NULL), ROOST_ERROR_REACH);
        assert_false(is_indexed(test->runtime, place));
        return;
    }
    const roost_handle unit = commit(test);
    roost_relocation_iterator iterator;
    roost_relocation relocation;
    roost_relocations_begin(record_at(test, place), &iterator);
    assert_true(roost_relocations_next(&iterator, &relocation));
    assert_int_equal(relocation.veneer == 0, fits);
    assert_int_equal(relocation.target.value, target);
    assert_encodes(model, before, word_at(place), place, fits ? target : relocation.veneer);
    assert_ok(roost_runtime_verify(test->runtime));
    stop_reading(test);
    assert_ok(roost_code_free(test->runtime, unit));
    roost_runtime_trim(test->runtime);
}

TEST(commit_range_checks_every_field)
{
    roost_reservation *reservation;
    assert_ok(roost_reserve(test->root, ROOST_OPTIONS(roost_reservation_options, .code_size = 64),
                            &reservation));
    for (size_t i = 0; model_at(i); i++) {
        const field_model *model = model_at(i);
        const uintptr_t origin = model->decode(0, roost_reservation_code(reservation));
        for (int64_t nudge = -4; nudge <= 4; nudge++) {
            check_commit(test, reservation, model, origin + (uint64_t)(model->lowest + nudge));
            check_commit(test, reservation, model, origin + (uint64_t)(model->highest + nudge));
        }
    }
}

TEST(narrowed_window_reaches_the_target_from_both_ends_and_gives_little_away)
{
    const uintptr_t target = SOME_PLACE + 8;
    for (size_t i = 0; model_at(i); i++) {
        const field_model *model = model_at(i);
        if (!is_bounded(model) || model->decode(0, SOME_PLACE) == 0) {
            continue;
        }
        roost_window window = {0};
        assert_true(roost_field_narrow(model->field, target, &window));
        const uintptr_t unit = model->alignment;
        assert_true(can_hold(model, (window.low + unit - 1) / unit * unit, target));
        assert_true(can_hold(model, (window.high - 1) / unit * unit, target));
        const uint64_t span = (uint64_t)(model->highest - model->lowest);
        assert_in_range(window.high - window.low, span - span / 16, span + 1);
    }
}

TEST(narrowing_only_shrinks_and_leaves_a_hopeless_window_alone)
{
    const roost_window small = {SOME_PLACE - MIB, SOME_PLACE + MIB};
    roost_window window = small;
    assert_true(roost_field_narrow(ROOST_FIELD_RELATIVE32, SOME_PLACE, &window));
    assert_true(roost_field_narrow(ROOST_FIELD_ABSOLUTE64, 1, &window));
    assert_true(roost_field_narrow(ROOST_FIELD_ABSOLUTE32, UINT32_MAX, &window));
    assert_false(roost_field_narrow(ROOST_FIELD_ABSOLUTE32, SOME_PLACE, &window));
    assert_false(roost_field_narrow(ROOST_FIELD_RELATIVE32, SOME_PLACE / 2, &window));
    assert_int_equal(window.low, small.low);
    assert_int_equal(window.high, small.high);
}
