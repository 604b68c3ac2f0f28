/* Safepoints and fault sites, against a matrix of which roots are live at which instruction. */
#include "meta/positions.h"

#define INSTRUCTION_SIZE 4
#define INSTRUCTIONS 96 /* in each part */
#define MOST_ROOTS 300

typedef struct part_model {
    roost_position start;
    roost_label label;
    bool is_site[INSTRUCTIONS];
    uint32_t fault_kinds[INSTRUCTIONS];
    bool live[INSTRUCTIONS][MOST_ROOTS];
} part_model;

static roost_root roots[MOST_ROOTS];
static size_t root_count;
static part_model parts[4];

/* Each has a place of its own. Root zero is the base of all derived ones. */
static void invent_roots(generator *random, size_t count)
{
    root_count = count;
    for (size_t i = 0; i < count; i++) {
        const int32_t offset = ((int32_t)i - 20) * (i % 7 == 0 ? 80000 : 8) + (i % 7 == 0 ? 4 : 0);
        const roost_place places[] = {frame_slot(offset),
                                      {ROOST_PLACE_SLOT, machine.stack_pointer, offset},
                                      {ROOST_PLACE_SLOT, machine.frame_pointer, offset},
                                      {ROOST_PLACE_REGISTER, (uint16_t)(i + 12), 0}};
        roots[i] = (roost_root){.kind = (roost_root_kind)random_below(
                                    random, i == 0 ? ROOST_ROOT_DERIVED : ROOST_ROOT_INTERIOR + 1),
                                .place = places[random_below(random, i < 4 ? 4 : 3)],
                                .id = random_one_in(random, 2) ? random_half(random) : 0};
        if (roots[i].kind == ROOST_ROOT_DERIVED) {
            roots[i].base = roots[0].place;
        } else if (roots[i].kind == ROOST_ROOT_OFFSET) {
            roots[i].offset = (int32_t)random_half(random);
        }
    }
}

static roost_position position_in(const part_model *part, uint32_t instruction)
{
    return (roost_position){part->start.section,
                            part->start.offset + instruction * INSTRUCTION_SIZE};
}

static void mark_live(part_model *part, size_t instruction, size_t root)
{
    part->live[instruction][root] = true;
    part->live[instruction][0] |= roots[root].kind == ROOST_ROOT_DERIVED;
}

static void add_live_ranges(fixture *test, part_model *part, size_t count)
{
    for (; count > 0; count--) {
        const size_t root = random_below(&test->random, root_count);
        const uint32_t first = random_below(&test->random, INSTRUCTIONS);
        const uint32_t length = 1 + random_below(&test->random, INSTRUCTIONS - first);
        const roost_range range = {position_in(part, first), length * INSTRUCTION_SIZE};
        roost_builder_live_range(test->builder, range, &roots[root]);
        if (roots[root].kind == ROOST_ROOT_DERIVED) {
            roost_builder_live_range(test->builder, range, &roots[0]);
        }
        for (size_t i = first; i < first + length; i++) {
            mark_live(part, i, root);
        }
    }
}

static void add_site(fixture *test, part_model *part, uint32_t instruction, bool with_roots)
{
    generator *random = &test->random;
    roost_root given[2 * MOST_ROOTS];
    size_t count = 0;
    for (size_t draws = with_roots ? random_below(random, root_count + 1) : 0; draws > 0; draws--) {
        const size_t root = random_below(random, root_count);
        given[count++] = roots[root];
        if (roots[root].kind == ROOST_ROOT_DERIVED) {
            given[count++] = roots[0];
        }
        mark_live(part, instruction, root);
    }
    part->is_site[instruction] = true;
    if (random_one_in(random, 3)) {
        part->fault_kinds[instruction] = (uint32_t)random_size(random, 31);
        roost_builder_fault_site(test->builder, position_in(part, instruction),
                                 part->fault_kinds[instruction], given, count);
    } else {
        roost_builder_safepoint(test->builder, position_in(part, instruction + 1), given, count);
    }
}

static void emit_part(fixture *test, part_model *part, roost_section section, bool direct,
                      bool ranged)
{
    roost_builder_select(test->builder, section);
    memset(part, 0, sizeof *part);
    part->start = roost_builder_here(test->builder);
    part->label = label_here(test->builder);
    roost_builder_append(test->builder, NULL, INSTRUCTIONS * INSTRUCTION_SIZE);
    add_live_ranges(test, part, ranged ? root_count / 2 : 0);
    for (uint32_t i = 0; i < INSTRUCTIONS; i++) {
        if (random_one_in(&test->random, 2)) {
            add_site(test, part, i, direct);
        }
    }
    add_live_ranges(test, part, ranged ? root_count / 2 + 1 : 0);
}

static bool is_same_place(roost_place a, roost_place b)
{
    return a.kind == b.kind && a.reg == b.reg && a.offset == b.offset;
}

static void assert_roots_are(const roost_safepoint *site, const bool *live)
{
    bool found[MOST_ROOTS] = {false};
    for (size_t number = 0; number < site->root_count; number++) {
        const roost_root root = roost_safepoint_root(site, number);
        size_t i = 0;
        while (i < root_count && !is_same_place(roots[i].place, root.place)) {
            i++;
        }
        assert_true(i < root_count && !found[i]);
        assert_true(root.kind == roots[i].kind && root.id == roots[i].id &&
                    root.offset == roots[i].offset);
        assert_true(root.kind != ROOST_ROOT_DERIVED || is_same_place(root.base, roots[i].base));
        found[i] = true;
    }
    assert_memory_equal(found, live, sizeof found);
}

static void assert_part_matches(fixture *test, const part_model *part)
{
    const uintptr_t start = roost_builder_address(test->builder, part->label);
    const roost_code *code = record_at(test, start);
    size_t number = 0;
    roost_safepoint site;
    for (size_t i = 0; i < INSTRUCTIONS; i++) {
        const uintptr_t pc = start + i * INSTRUCTION_SIZE;
        const bool faults = part->fault_kinds[i] != 0;
        assert_false(roost_code_safepoint(code, pc + 1, &site) ||
                     roost_code_fault_site(code, pc + INSTRUCTION_SIZE - 1, &site));
        assert_int_equal(roost_code_safepoint(code, pc + INSTRUCTION_SIZE, &site),
                         part->is_site[i] && !faults);
        roost_safepoint fault;
        assert_int_equal(roost_code_fault_site(code, pc, &fault), faults);
        if (part->is_site[i]) {
            site = faults ? fault : site;
            assert_int_equal(site.pc, faults ? pc : pc + INSTRUCTION_SIZE);
            assert_int_equal(site.fault_kind, part->fault_kinds[i]);
            assert_roots_are(&site, part->live[i]);
            roost_safepoint numbered;
            assert_true(roost_code_safepoint_at(code, number++, &numbered));
            assert_true(numbered.pc == site.pc && numbered.fault_kind == site.fault_kind &&
                        numbered.root_count == site.root_count);
        }
    }
    assert_false(roost_code_safepoint_at(code, number, &site));
}

static void compare_with_model(fixture *test, bool direct, bool ranged)
{
    const size_t counts[] = {1, 5, 16, 30, 31, 32, 33, 64, 65, MOST_ROOTS};
    for (size_t round = 0; round < LENGTH_OF(counts); round++) {
        roost_builder_reset(test->builder);
        invent_roots(&test->random, counts[round]);
        for (size_t i = 0; i < LENGTH_OF(parts); i += 2) {
            roost_builder_begin_function(test->builder, NULL);
            emit_part(test, &parts[i], ROOST_SECTION_INSTRUCTIONS, direct, ranged);
            emit_part(test, &parts[i + 1], ROOST_SECTION_COLD, direct, ranged);
        }
        commit(test);
        for (size_t i = 0; i < LENGTH_OF(parts); i++) {
            assert_part_matches(test, &parts[i]);
        }
    }
}

TEST(roots_given_at_each_safepoint_are_read_back)
{
    compare_with_model(test, true, false);
}

TEST(live_ranges_give_their_roots_to_the_safepoints_within)
{
    compare_with_model(test, false, true);
}

TEST(live_ranges_add_to_the_roots_given_at_a_safepoint)
{
    compare_with_model(test, true, true);
}

TEST(safepoint_holds_as_many_roots_as_the_limit_and_no_more)
{
    static roost_root many[ROOST_MAX_ROOTS + 1];
    for (size_t i = 0; i < LENGTH_OF(many); i++) {
        many[i].place = frame_slot(-8 * (int32_t)i);
    }
    roost_builder_safepoint(two_blank_functions(test), at(8), many, LENGTH_OF(many));
    assert_status(roost_builder_commit(test->builder, test->root, NULL), ROOST_ERROR_LIMIT);
    roost_builder_safepoint(two_blank_functions(test), at(8), many, ROOST_MAX_ROOTS);
    roost_builder_live_range(test->builder, span(0, 8), &many[ROOST_MAX_ROOTS]);
    assert_status(roost_builder_commit(test->builder, test->root, NULL), ROOST_ERROR_LIMIT);

    roost_builder_safepoint(two_blank_functions(test), at(8), many, ROOST_MAX_ROOTS);
    const uintptr_t start = commit(test).address;
    roost_safepoint site;
    assert_true(roost_code_safepoint(record_at(test, start), start + 8, &site));
    assert_int_equal(site.root_count, ROOST_MAX_ROOTS);
}

TEST(safepoint_at_the_end_of_a_function_is_not_that_of_the_next)
{
    roost_builder_safepoint(two_blank_functions(test), at(64), NULL, 0);
    roost_builder_fault_site(test->builder, at(64), 1, NULL, 0);
    const uintptr_t boundary = commit(test).address + 64;
    roost_safepoint site;
    assert_true(roost_code_safepoint(record_at(test, boundary - 1), boundary, &site));
    assert_false(roost_code_safepoint(record_at(test, boundary), boundary, &site));
    assert_false(roost_code_fault_site(record_at(test, boundary - 1), boundary, &site));
    assert_true(roost_code_fault_site(record_at(test, boundary), boundary, &site));
}

TEST(unsorted_or_misplaced_sites_are_refused_by_name)
{
    const uint32_t pairs[][2] = {{24, 20}, {20, 20}};
    for (size_t i = 0; i < LENGTH_OF(pairs); i++) {
        roost_builder_safepoint(two_blank_functions(test), at(pairs[i][0]), NULL, 0);
        roost_builder_safepoint(test->builder, at(pairs[i][1]), NULL, 0);
        assert_refused(test, "safepoint at offset 20");
    }
    roost_builder_safepoint(two_blank_functions(test), at(0), NULL, 0);
    assert_refused(test, "safepoint at offset 0");
    roost_builder_safepoint(two_blank_functions(test), at(132), NULL, 0);
    assert_refused(test, "safepoint at offset 132");
    roost_builder_safepoint(two_blank_functions(test), (roost_position){ROOST_SECTION_DATA, 4},
                            NULL, 0);
    assert_refused(test, "of the data section");
    roost_builder_safepoint(two_blank_functions(test), at(8), NULL, 1);
    assert_refused(test, "safepoint at offset 8");
    roost_builder_fault_site(two_blank_functions(test), at(128), 1, NULL, 0);
    assert_refused(test, "fault site at offset 128");
    roost_builder_fault_site(two_blank_functions(test), at(12), 0, NULL, 0);
    assert_refused(test, "fault site at offset 12");
    roost_builder_live_range(two_blank_functions(test), span(120, 132),
                             &(const roost_root){.place = frame_slot(0)});
    assert_refused(test, "live range at offset 120");
}

TEST(senseless_or_overlapping_roots_are_refused_with_their_safepoint)
{
    const roost_root sound = {.place = frame_slot(-16)};
    const roost_root interior = {.kind = ROOST_ROOT_INTERIOR, .place = frame_slot(-32)};
    const roost_root bad[] = {
        {.kind = (roost_root_kind)6, .place = frame_slot(-64)},
        {.place = {(roost_place_kind)3, 0, 0}},
        {.place = {ROOST_PLACE_REGISTER, machine.stack_pointer, 0}},
        {.place = {ROOST_PLACE_REGISTER, 72, 0}},
        {.place = {ROOST_PLACE_SLOT, 72, 0}},
        {.place = frame_slot(-63)},
        {.place = frame_slot(-20)},
        {.kind = ROOST_ROOT_COMPRESSED, .place = frame_slot(-12)},
        {.kind = ROOST_ROOT_TAGGED, .place = sound.place},
        {.kind = ROOST_ROOT_DERIVED, .place = frame_slot(-64), .base = frame_slot(-72)},
        {.kind = ROOST_ROOT_DERIVED, .place = frame_slot(-64), .base = frame_slot(-64)},
        {.kind = ROOST_ROOT_DERIVED, .place = frame_slot(-64), .base = interior.place}};
    for (size_t i = 0; i < LENGTH_OF(bad); i++) {
        roost_builder_safepoint(two_blank_functions(test), at(76),
                                (const roost_root[]){sound, bad[i], interior}, 3);
        assert_refused(test, "safepoint at offset 76");
        roost_builder_safepoint(two_blank_functions(test), at(76),
                                (const roost_root[]){sound, interior}, 2);
        roost_builder_live_range(test->builder, span(68, 76), &bad[i]);
        assert_refused(test, " at offset ");
    }
}
