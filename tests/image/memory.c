/* Running out of memory at each allocation of writing, opening and preparing: the call says so,
 * changes nothing and can be made again. The fixture finds what leaks. */
#include "image/specimen.h"

/* Either one request is refused, or all from there on. */
static const size_t shortages[] = {1, SIZE_MAX};

/* Ends the shortage, and says whether the call met it. Some shortages can be worked around. */
static bool ran_short(roost_status status)
{
    test_allocator *memory = &host.test->memory;
    allocator_recover(memory);
    if (status != ROOST_OK) {
        assert_status(status, ROOST_ERROR_MEMORY);
        assert_contains(roost_error_message(), "memory");
        assert_int_not_equal(memory->refusals, 0);
    }
    return memory->refusals != 0;
}

IMAGE_TEST(writer_that_cannot_be_created_leaves_nothing)
{
    const size_t blocks = test->memory.live_blocks;
    roost_status status = ROOST_ERROR_MEMORY;
    for (size_t granted = 0; status != ROOST_OK; granted++) {
        roost_image_writer *writer = NULL;
        allocator_fail(&test->memory, granted, SIZE_MAX);
        status = try_writer("fingerprint", "native", &writer);
        assert_true(ran_short(status) || granted != 0);
        roost_image_writer_destroy(status == ROOST_OK ? writer : NULL);
        assert_int_equal(test->memory.live_blocks, blocks);
    }
}

/* Writes the specimen with one shortage, which comes after this many of the writer's requests.
 * Returns false if there were not so many. */
static bool write_with_shortage(size_t granted, size_t refused, saved_image expected)
{
    test_allocator *memory = &host.test->memory;
    bool was_short = false;
    restart_host();
    furnish_specimen(0);
    for (size_t step = 0; step < SPECIMEN_STEPS; step++) {
        draft_specimen_step(step);
        const size_t requests = memory->requests;
        allocator_fail(memory, granted, was_short ? 0 : refused);
        const roost_status status = take_specimen_step(step);
        was_short |= ran_short(status);
        granted -= was_short ? 0 : memory->requests - requests;
        if (status != ROOST_OK) {
            assert_ok(take_specimen_step(step));
        }
    }
    assert_same_image(finish_image(), expected);
    return was_short;
}

IMAGE_TEST(writing_survives_a_shortage_at_every_allocation)
{
    furnish_specimen(0);
    write_file(scratch_path("expected.roost"), save_specimen());
    /* A slow build tries a share of them, which the seed chooses. */
    const size_t stride = 8 / repetitions(repetitions(8));
    size_t granted = chosen_seed() % stride;
    while (write_with_shortage(granted, 1, read_file(scratch_path("expected.roost"))) &&
           write_with_shortage(granted, SIZE_MAX, read_file(scratch_path("expected.roost")))) {
        granted += stride;
    }
    assert_true(granted > SPECIMEN_STEPS);
}

IMAGE_TEST(unit_that_could_not_be_added_leaves_no_trace)
{
    furnish_specimen(0);
    restart_writer(NULL, NULL);
    const saved_image empty = finish_image();
    write_file(scratch_path("empty.roost"), empty);
    draft_specimen_step(0);
    for (size_t granted = 0;; granted++) {
        allocator_fail(&test->memory, granted, SIZE_MAX);
        const roost_status status = take_specimen_step(0);
        ran_short(status);
        if (status == ROOST_OK) {
            assert_int_not_equal(granted, 0);
            break;
        }
        const saved_image saved = finish_image();
        assert_same_image(saved, read_file(scratch_path("empty.roost")));
    }
}

typedef struct census {
    size_t records;
    uintptr_t placed;
    size_t inliners;
} census;

static census take_census(fixture *test)
{
    roost_inliners_answer answer;
    assert_ok(roost_inliners_find(test->runtime, specimen_inlinee(), NULL, 0, &answer));
    assert_ok(roost_runtime_verify(test->runtime));
    return (census){count_records(test->runtime),
                    current_code(test->root, method_in("specimen", SPECIMEN_FUNCTIONS - 1)),
                    answer.count};
}

static bool open_with_shortage(fixture *test, size_t granted, size_t refused)
{
    restart_host();
    furnish_specimen(1);
    const char *path = scratch_path("specimen.roost");
    const saved_image saved = read_file(path);
    const census before = take_census(test);
    roost_image *image;
    allocator_fail(&test->memory, granted, refused);
    const roost_status status = refused == 1
                                    ? try_open_file(test->root, path, SPECIMEN_OPTIONS, &image)
                                    : try_open(test->root, saved, SPECIMEN_OPTIONS, &image);
    const bool was_short = ran_short(status);
    if (status != ROOST_OK) {
        const census after = take_census(test);
        assert_memory_equal(&after, &before, sizeof before);
        assert_ok(try_open(test->root, saved, SPECIMEN_OPTIONS, &image));
    }
    assert_specimen_works(image);
    return was_short;
}

static bool prepare_with_shortage(fixture *test, size_t granted, size_t refused)
{
    restart_host();
    furnish_specimen(1);
    roost_image *image;
    assert_ok(try_open_file(test->root, scratch_path("specimen.roost"), SPECIMEN_OPTIONS, &image));
    allocator_fail(&test->memory, granted, refused);
    roost_status status = ROOST_OK;
    for (size_t i = 0; i < SPECIMEN_FUNCTIONS && status == ROOST_OK; i++) {
        uintptr_t address;
        status = roost_image_find_name(image, specimen_names[i], &address);
    }
    const bool was_short = ran_short(status);
    assert_ok(roost_runtime_verify(test->runtime));
    assert_specimen_works(image);
    assert_int_equal(roost_assumption_invalidate((roost_assumption *)binding_named("fact")->value),
                     1);
    return was_short;
}

static void try_every_shortage(fixture *test, bool (*attempt)(fixture *, size_t, size_t))
{
    furnish_specimen(0);
    write_file(scratch_path("specimen.roost"), save_specimen());
    for (size_t i = 0; i < LENGTH_OF(shortages); i++) {
        size_t granted = 0;
        while (attempt(test, granted, shortages[i])) {
            granted++;
        }
        assert_int_not_equal(granted, 0);
    }
}

IMAGE_TEST(opening_survives_a_shortage_at_every_allocation)
{
    try_every_shortage(test, open_with_shortage);
}

IMAGE_TEST(preparing_survives_a_shortage_at_every_allocation)
{
    try_every_shortage(test, prepare_with_shortage);
}

IMAGE_TEST(first_call_that_finds_no_memory_fails_and_the_next_succeeds)
{
    draft_constant("callee", method_in("m", 1), 7);
    inline_method(test, method_in("m", 2), 0);
    add_unit();
    draft_caller("caller", NO_METHOD, roost_to_site(entry_for(test->root, method_in("m", 1))));
    add_unit();
    const saved_image saved = finish_image();
    for (size_t granted = 0, refusals = 1; refusals != 0; granted++) {
        restart_host();
        const uintptr_t caller = find_name(open_image(test->root, saved), "caller");
        allocator_fail(&test->memory, granted, SIZE_MAX);
        const uint64_t result = call(caller, 0);
        refusals = test->memory.refusals;
        allocator_recover(&test->memory);
        assert_int_equal(result, host.failures ? 1 : 8);
        assert_true(refusals != 0 || (granted != 0 && host.failures == 0));
        host.failures = 0;
        assert_int_equal(call(caller, 0), 8);
    }
}
