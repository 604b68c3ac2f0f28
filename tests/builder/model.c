/* Random work on a builder, mirrored in plain arrays; and random programs, run against the sum that
 * they should compute. */
#include "support/test.h"

#define STEPS 120
#define SECTION_CAPACITY (STEPS * 512)
#define BLOCKS 60

typedef struct model_section {
    uint8_t bytes[SECTION_CAPACITY];
    bool padding[SECTION_CAPACITY]; /* of code, whose bytes are the builder's choice */
    uint32_t size;
    size_t alignment;
} model_section;

typedef struct model_label {
    roost_label label;
    bool bound;
    roost_position position;
} model_label;

typedef struct model_relocation {
    roost_position position;
    roost_field field;
    roost_target target;
    const model_label *label; /* or NULL */
} model_relocation;

typedef struct model {
    roost_builder *builder;
    generator *random;
    roost_section selected;
    model_section sections[ROOST_SECTION_COUNT];
    model_label labels[STEPS + 1];
    size_t label_count;
    model_relocation relocations[STEPS];
    size_t relocation_count;
} model;

static uint8_t noise[4 * KIB];

static const uint8_t *some_noise(model *unit)
{
    return noise + random_below(unit->random, sizeof noise / 2);
}

static roost_position model_end(const model *unit)
{
    return (roost_position){unit->selected, unit->sections[unit->selected].size};
}

static void model_append(model *unit, const uint8_t *bytes, size_t size)
{
    model_section *section = &unit->sections[unit->selected];
    if (bytes) {
        memcpy(section->bytes + section->size, bytes, size);
    }
    section->size += (uint32_t)size;
}

static void step_select(model *unit)
{
    const roost_section next = (roost_section)random_below(unit->random, ROOST_SECTION_COUNT);
    assert_int_equal(roost_builder_select(unit->builder, next), unit->selected);
    unit->selected = next;
}

static void step_append(model *unit)
{
    const size_t size = random_size(unit->random, 9) - 1;
    const uint8_t *bytes = random_one_in(unit->random, 4) ? NULL : some_noise(unit);
    roost_builder_append(unit->builder, bytes, size);
    model_append(unit, bytes, size);
}

static void step_borrow(model *unit)
{
    const size_t size = random_size(unit->random, 9);
    const uint8_t *bytes = some_noise(unit);
    roost_builder_borrow(unit->builder, bytes, size);
    model_append(unit, bytes, size);
}

static void step_write_in_place(model *unit)
{
    const size_t size = random_size(unit->random, 9);
    const size_t kept = random_below(unit->random, size + 1);
    const uint8_t *bytes = some_noise(unit);
    uint8_t *room = roost_builder_reserve(unit->builder, size);
    ensure(room);
    memcpy(room, bytes, size);
    roost_builder_advance(unit->builder, kept);
    model_append(unit, bytes, kept);
}

static void step_align(model *unit)
{
    const size_t alignment = (size_t)1 << random_below(unit->random, 9);
    roost_builder_align(unit->builder, alignment);
    model_section *section = &unit->sections[unit->selected];
    while (section->size % alignment != 0) {
        section->padding[section->size++] =
            unit->selected != ROOST_SECTION_CONSTANTS && unit->selected != ROOST_SECTION_DATA;
    }
    section->alignment = alignment > section->alignment ? alignment : section->alignment;
}

static void step_overwrite(model *unit)
{
    const roost_section chosen = (roost_section)random_below(unit->random, ROOST_SECTION_COUNT);
    model_section *section = &unit->sections[chosen];
    const uint32_t offset = random_below(unit->random, section->size + 1);
    const size_t size = random_below(unit->random, section->size - offset + 1) % 32;
    const uint8_t *bytes = some_noise(unit);
    roost_builder_overwrite(unit->builder, (roost_position){chosen, offset}, bytes, size);
    memcpy(section->bytes + offset, bytes, size);
    memset(section->padding + offset, false, size);
}

static void step_new_label(model *unit)
{
    unit->labels[unit->label_count++].label = roost_builder_new_label(unit->builder);
}

static model_label *some_label(model *unit)
{
    return &unit->labels[random_below(unit->random, unit->label_count)];
}

static void step_bind_label(model *unit)
{
    model_label *label = some_label(unit);
    if (!label->bound) {
        roost_builder_bind_label(unit->builder, label->label);
        *label = (model_label){label->label, true, model_end(unit)};
    }
}

static void step_relocate(model *unit)
{
    static const roost_field fields[] = {ROOST_FIELD_ABSOLUTE64, ROOST_FIELD_RELATIVE64,
                                         ROOST_FIELD_RELATIVE32};
    model_relocation *added = &unit->relocations[unit->relocation_count++];
    added->position = model_end(unit);
    if (random_one_in(unit->random, 2)) {
        added->label = some_label(unit);
        added->field = fields[random_below(unit->random, LENGTH_OF(fields))];
        added->target = roost_to_label(added->label->label);
    } else {
        added->field = ROOST_FIELD_ABSOLUTE64;
        added->target.kind = (roost_target_kind)(1 + random_below(unit->random, 5));
        added->target.value = word_at((uintptr_t)noise + random_below(unit->random, 6));
    }
    added->target.addend = (int64_t)random_size(unit->random, 20) - 100;
    roost_builder_append(unit->builder, NULL, roost_field_size(added->field));
    model_append(unit, NULL, roost_field_size(added->field));
    roost_builder_relocate_last(unit->builder, added->field, added->target);
}

static void emit_at_random(model *unit)
{
    static void (*const steps[])(model *) = {
        step_select,    step_append,    step_borrow,     step_write_in_place, step_align,
        step_overwrite, step_new_label, step_bind_label, step_relocate,       step_relocate};
    step_new_label(unit);
    step_borrow(unit);
    for (size_t left = random_below(unit->random, STEPS - ROOST_SECTION_COUNT); left > 0; left--) {
        steps[random_below(unit->random, LENGTH_OF(steps))](unit);
        assert_int_equal(roost_builder_here(unit->builder).offset, model_end(unit).offset);
    }
    for (size_t i = 0; i < unit->label_count; i++) {
        model_label *label = &unit->labels[i];
        if (!label->bound) {
            label->position = model_end(unit);
            label->position.offset = random_below(unit->random, label->position.offset + 1);
            roost_builder_bind_label_at(unit->builder, label->label, label->position);
        }
    }
    /* A label has an address to compare with only in a section that the unit has. */
    for (int section = 0; section < ROOST_SECTION_COUNT; section++) {
        unit->selected = (roost_section)section;
        roost_builder_select(unit->builder, unit->selected);
        step_borrow(unit);
    }
}

static uintptr_t address_of(const roost_code *code, roost_position position)
{
    return roost_unit_section(code, position.section).start + position.offset;
}

/* Compares the recorded relocations, and applies them to the model's bytes. */
static void check_relocations(model *unit, const roost_code *code)
{
    roost_relocation_iterator iterator;
    roost_relocation actual;
    roost_relocations_begin(code, &iterator);
    for (size_t i = 0; i < unit->relocation_count; i++) {
        const model_relocation *expected = &unit->relocations[i];
        const uintptr_t place = address_of(code, expected->position);
        const uintptr_t target =
            expected->label ? address_of(code, expected->label->position) : expected->target.value;
        assert_true(roost_relocations_next(&iterator, &actual));
        assert_int_equal(actual.place, place);
        assert_int_equal(actual.field, expected->field);
        assert_int_equal(actual.target.kind, expected->target.kind);
        assert_int_equal(actual.target.value, target);
        assert_int_equal(actual.target.addend, expected->target.addend);

        const uint64_t value = target + (uint64_t)expected->target.addend -
                               (expected->field == ROOST_FIELD_ABSOLUTE64 ? 0 : place);
        memcpy(unit->sections[expected->position.section].bytes + expected->position.offset, &value,
               roost_field_size(expected->field));
    }
    assert_false(roost_relocations_next(&iterator, &actual));
}

static void check_table(const model *unit, roost_target_kind kind, const uintptr_t *table,
                        size_t count)
{
    size_t distinct = 0;
    for (size_t i = 0; i < unit->relocation_count; i++) {
        const roost_target target = unit->relocations[i].target;
        size_t at = 0;
        while (at < distinct && table[at] != target.value) {
            at++;
        }
        if (target.kind == kind && at == distinct) {
            assert_true(distinct < count);
            assert_int_equal(table[distinct++], target.value);
        }
    }
    assert_int_equal(count, distinct);
}

static void check_sections(const model *unit, const roost_code *code)
{
    for (int i = 0; i < ROOST_SECTION_COUNT; i++) {
        const model_section *section = &unit->sections[i];
        const roost_extent extent = roost_unit_section(code, (roost_section)i);
        assert_int_equal(extent.size, section->size);
        assert_true(section->alignment == 0 || extent.start % section->alignment == 0);
        size_t agreed = 0;
        while (agreed < extent.size &&
               (section->padding[agreed] ||
                section->bytes[agreed] == ((const uint8_t *)extent.start)[agreed])) {
            agreed++;
        }
        assert_int_equal(agreed, extent.size);
    }
}

static void check_random_units(fixture *test)
{
    static model unit;
    random_fill(&test->random, noise, sizeof noise);
    for (size_t round = 0; round < repetitions(300); round++) {
        memset(&unit, 0, sizeof unit);
        unit.builder = test->builder;
        unit.random = &test->random;
        unit.selected = ROOST_SECTION_INSTRUCTIONS;
        roost_builder_reset(test->builder);
        emit_at_random(&unit);

        size_t code_size;
        size_t data_size;
        assert_ok(roost_builder_measure(test->builder, &code_size, &data_size));
        const int64_t used = counter_value(test, "heap.used");
        const roost_handle handle = commit(test);
        assert_int_equal(counter_value(test, "heap.used") - used, code_size + data_size);

        const roost_code *code = record_at(test, handle.address);
        assert_int_equal(roost_unit_extent(code).size, code_size);
        for (size_t i = 0; i < unit.label_count; i++) {
            assert_int_equal(roost_builder_address(test->builder, unit.labels[i].label),
                             address_of(code, unit.labels[i].position));
        }
        check_relocations(&unit, code);
        check_sections(&unit, code);
        size_t count;
        const uintptr_t *table = roost_unit_objects(code, &count);
        check_table(&unit, ROOST_TARGET_OBJECT, table, count);
        table = roost_unit_metadata(code, &count);
        check_table(&unit, ROOST_TARGET_METADATA, table, count);
        stop_reading(test);

        assert_ok(roost_runtime_verify(test->runtime));
        if (!random_one_in(&test->random, 8)) {
            assert_ok(roost_code_free(test->runtime, handle));
            roost_runtime_trim(test->runtime);
        }
    }
}

TEST(random_units_match_the_model)
{
    check_random_units(test);
}

TEST(random_units_match_the_model_under_stress)
{
    use_stress_builder(test);
    check_random_units(test);
}

/* Emits blocks in random order and sections. Block i adds to the sum and jumps to block i + 1. */
static uint64_t emit_scattered_sum(roost_builder *builder, generator *random)
{
    roost_label labels[BLOCKS + 1];
    uint32_t order[BLOCKS] = {0};
    for (uint32_t i = 0; i < BLOCKS; i++) {
        const uint32_t other = random_below(random, i + 1);
        order[i] = order[other];
        order[other] = i;
        labels[i] = roost_builder_new_label(builder);
    }
    roost_builder_begin_function(builder, NULL);
    emit_load_argument(builder);
    emit_jump(builder, roost_to_label(labels[0]));
    labels[BLOCKS] = label_here(builder);
    emit_return(builder);

    uint64_t sum = 0;
    for (size_t i = 0; i < BLOCKS; i++) {
        roost_builder_select(builder,
                             (roost_section)(ROOST_SECTION_INSTRUCTIONS + random_below(random, 3)));
        roost_builder_align(builder, (size_t)1 << random_below(random, 7));
        roost_builder_bind_label(builder, labels[order[i]]);
        const int16_t amount = (int16_t)random_below(random, 4096);
        emit_add(builder, amount);
        sum += (uint64_t)amount;
        if (random_one_in(random, 4)) {
            const roost_target spill = roost_to_label(add_word(builder, ROOST_SECTION_DATA, 0));
            emit_store_word(builder, spill);
            emit_load_number(builder, 0);
            emit_load_word(builder, spill);
        }
        emit_jump(builder, roost_to_label(labels[order[i] + 1]));
    }
    return sum;
}

static void check_random_programs(fixture *test)
{
    for (uint64_t round = 0; round < repetitions(100); round++) {
        roost_builder_reset(test->builder);
        const uint64_t sum = emit_scattered_sum(test->builder, &test->random);
        assert_int_equal(call(commit(test).address, round), round + sum);
    }
}

TEST(random_programs_compute_their_sums)
{
    check_random_programs(test);
}

TEST(random_programs_compute_their_sums_under_stress)
{
    use_stress_builder(test);
    check_random_programs(test);
}
