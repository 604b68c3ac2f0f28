/* A unit with every kind of table: listing it, and running out of memory while making it. */
#include "meta/positions.h"

#include <stdio.h>

#define TYPE 0xc1a55

static char listing[16 * KIB];

static void annotate(roost_builder *builder)
{
    const roost_root roots[] = {
        {.place = frame_slot(-24), .id = 4711},
        {.kind = ROOST_ROOT_DERIVED, .place = frame_slot(-32), .base = frame_slot(-24)}};
    roost_builder_frame_preset(builder, at(0), ROOST_PRESET_PROLOGUE);
    roost_builder_origin(builder, at(8), (roost_origin){"tab\there.lang", 1234, 56, 0});
    roost_builder_safepoint(builder, at(0x1c), roots, LENGTH_OF(roots));
    roost_builder_fault_site(builder, at(0x24), 77, NULL, 0);
    roost_builder_safepoint(builder, at(64 + 0x10), NULL, 0);
    for (int32_t i = 0; i < 40; i++) {
        roost_builder_live_range(builder, span(64, 96),
                                 &(const roost_root){.place = frame_slot(-1000 - 8 * i)});
    }
    const roost_range ranges[] = {span(16, 28), span(36, 40)};
    roost_builder_clause(builder, ROOST_OPTIONS(roost_clause, .ranges = ranges, .range_count = 1,
                                                .handler = at(48), .type = TYPE));
    roost_builder_clause(builder,
                         ROOST_OPTIONS(roost_clause, .kind = ROOST_CLAUSE_FINALLY, .ranges = ranges,
                                       .range_count = 2, .handler = at(56)));
}

static FILE *open_listing(void)
{
    memset(listing, 0, sizeof listing);
    FILE *stream = fmemopen(listing, sizeof listing - 1, "w");
    ensure(stream);
    return stream;
}

static void assert_everything_listed(void)
{
    const char *const parts[] = {"safepoint", "4711", "derived", "fault site", "77",
                                 "here.lang", "1234", "catch",   "c1a55",      "finally"};
    for (size_t i = 0; i < LENGTH_OF(parts); i++) {
        assert_contains(listing, parts[i]);
    }
    assert_lacks(listing, "tab\there");
}

static void assert_code_lists_everything(fixture *test, uintptr_t start)
{
    FILE *stream = open_listing();
    assert_ok(roost_code_dump(record_at(test, start),
                              ROOST_OPTIONS(roost_dump_options, .stream = stream)));
    fclose(stream);
    assert_everything_listed();
}

TEST(listings_show_safepoints_origins_and_handlers)
{
    annotate(two_blank_functions(test));
    FILE *stream = open_listing();
    assert_ok(
        roost_builder_dump(test->builder, ROOST_OPTIONS(roost_dump_options, .stream = stream)));
    fclose(stream);
    assert_everything_listed();
    assert_code_lists_everything(test, commit(test).address);
}

static size_t list_safepoints(fixture *test, uintptr_t pc)
{
    FILE *stream = open_listing();
    assert_ok(roost_code_dump_safepoints(record_at(test, pc), stream));
    fclose(stream);
    size_t lines = 0;
    for (const char *next = listing; (next = strchr(next, '\n')); next++) {
        lines++;
    }
    return lines;
}

TEST(list_of_safepoints_has_a_line_for_each_with_all_its_roots)
{
    annotate(two_blank_functions(test));
    const uintptr_t start = commit(test).address;
    assert_int_equal(list_safepoints(test, start), 2);
    assert_ptr_equal(strstr(listing, "first+0x1c"), listing);
    assert_contains(listing, "4711");
    assert_contains(listing, "\nfirst+0x24");
    assert_int_equal(list_safepoints(test, start + 64), 1);
    assert_ptr_equal(strstr(listing, "second+0x10"), listing);
    assert_contains(listing, "-1000");
    assert_contains(listing, "-1312");
}

TEST(type_of_a_clause_is_metadata_of_its_unit)
{
    annotate(two_blank_functions(test));
    size_t count;
    const uintptr_t *metadata = roost_unit_metadata(record_at(test, commit(test).address), &count);
    assert_int_equal(count, 1);
    assert_int_equal(metadata[0], TYPE);
}

TEST(failing_each_allocation_for_the_tables_gives_an_error_and_no_leak)
{
    size_t failures = 0;
    for (bool refused = true; refused; failures++) {
        restart_with(test, (roost_runtime_options){0});
        allocator_fail(&test->memory, failures, 1);
        annotate(two_blank_functions(test));
        const bool is_sticky = roost_builder_status(test->builder) != ROOST_OK;
        roost_handle handle;
        const roost_status status = roost_builder_commit(test->builder, test->root, &handle);
        refused = test->memory.refusals != 0;
        allocator_recover(&test->memory);
        if (status != ROOST_OK) {
            assert_status(status, ROOST_ERROR_MEMORY);
            assert_int_equal(count_records(test->runtime), 0);
            if (is_sticky) {
                annotate(two_blank_functions(test));
            }
            handle = commit(test);
        }
        assert_code_lists_everything(test, handle.address);
    }
    assert_true(failures > 20);
}
