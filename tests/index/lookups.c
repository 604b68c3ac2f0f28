/* Finding code by PC and by handle, iterating, and what a read section protects. */
#include "support/entries.h"
#include "support/locks.h"
#include "support/process.h"

#include <errno.h>
#include <sched.h>
#include <time.h>

TEST(every_byte_of_a_function_finds_it_and_no_other_byte_does)
{
    static const size_t sizes[] = {12, 16, 20, 508, 512, 516, 4096, 70000, 12};
    roost_handle functions[LENGTH_OF(sizes)];
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        functions[i] = install_sized(test, 0, sizes[i]);
    }
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        const uintptr_t start = functions[i].address;
        const roost_code *code = roost_lookup_handle(reading(test), functions[i]);
        assert_non_null(code);
        assert_int_equal(roost_code_size(code), sizes[i]);
        for (uintptr_t pc = start - 20; pc < start + sizes[i] + 20; pc++) {
            assert_int_equal(roost_lookup(reading(test), pc) == code, pc - start < sizes[i]);
        }
    }
}

TEST(wild_addresses_find_nothing)
{
    const uintptr_t address = install(test, 1).address;
    const uintptr_t wild[] = {0,
                              1,
                              ROOST_MAX_ADDRESS - 1,
                              ROOST_MAX_ADDRESS,
                              UINTPTR_MAX,
                              address + ROOST_MAX_ADDRESS,
                              address | (uintptr_t)1 << 63,
                              address ^ (uintptr_t)1 << 32,
                              (uintptr_t)&address};
    for (size_t i = 0; i < LENGTH_OF(wild); i++) {
        assert_null(roost_lookup(reading(test), wild[i]));
        assert_null(roost_lookup_function(reading(test), test->root, wild[i]));
        assert_null(roost_lookup_handle(reading(test), (roost_handle){wild[i], 1}));
    }
}

TEST(empty_runtime_has_nothing_to_find)
{
    assert_null(roost_lookup(reading(test), MIB));
    assert_null(roost_lookup_next(reading(test), NULL));
    assert_null(roost_lookup_handle(reading(test), (roost_handle){0}));
    assert_status(roost_code_free(test->runtime, (roost_handle){0}), ROOST_ERROR_GONE);
}

TEST(stale_handle_is_gone_even_when_other_code_has_its_address)
{
    restart_with(test, (roost_runtime_options){.budget = page_bytes()});
    const roost_handle stale = install_sized(test, 1, page_bytes() / 2);
    install_sized(test, 0, page_bytes() / 2);
    assert_ok(roost_code_free(test->runtime, stale));
    assert_true(is_gone(test->runtime, stale));

    const roost_handle successor = install_sized(test, 2, page_bytes() / 2);
    assert_int_equal(successor.address, stale.address);
    assert_true(is_gone(test->runtime, stale));
    assert_status(roost_code_free(test->runtime, stale), ROOST_ERROR_GONE);
    assert_false(is_gone(test->runtime, successor));
    assert_int_equal(call(successor.address, 0), 2);
}

TEST(handle_must_name_the_first_instruction)
{
    const roost_handle function = install(test, 1);
    const roost_handle inside = {function.address + 4, function.serial};
    assert_true(is_gone(test->runtime, inside));
    assert_true(is_gone(test->runtime, (roost_handle){function.address, 0}));
    assert_status(roost_code_free(test->runtime, inside), ROOST_ERROR_GONE);
    assert_int_equal(roost_code_handle(record_at(test, inside.address)).serial, function.serial);
}

TEST(open_section_keeps_a_freed_record_and_its_code)
{
    roost_handle function;
    assert_ok(try_install(test->builder, test->root, 5, 0,
                          ROOST_OPTIONS(roost_code_info, .name = "held"), &function));
    install(test, 0);
    const roost_code *code = record_at(test, function.address);
    assert_ok(roost_code_free(test->runtime, function));
    assert_null(roost_lookup(reading(test), function.address));
    for (uint32_t i = 0; i < 500; i++) {
        assert_ok(roost_code_free(test->runtime, install_sized(test, i, KIB)));
        roost_runtime_trim(test->runtime);
    }
    assert_string_equal(roost_code_name(code), "held");
    assert_int_equal(call(function.address, 0), 5);

    stop_reading(test);
    roost_runtime_trim(test->runtime);
    assert_true(call_traps(function.address));
}

TEST(inner_section_ending_leaves_the_outer_one_in_force)
{
    const roost_handle function = install(test, 5);
    roost_reader nested[100];
    for (size_t i = 0; i < LENGTH_OF(nested); i++) {
        roost_read_begin(test->runtime, &nested[i]);
    }
    assert_ok(roost_code_free(test->runtime, function));
    for (size_t i = LENGTH_OF(nested); i-- > 0;) {
        assert_int_equal(counter_value(test, "heap.used"), ROOST_GRANULE);
        roost_read_end(&nested[i]);
        roost_runtime_trim(test->runtime);
    }
    assert_int_equal(counter_value(test, "heap.used"), 0);
}

TEST(overlapping_sections_do_not_put_reclaiming_off_for_ever)
{
    roost_reader readers[2];
    roost_read_begin(test->runtime, &readers[0]);
    for (uint32_t i = 1; i <= 200; i++) {
        roost_read_begin(test->runtime, &readers[i % 2]);
        roost_read_end(&readers[1 - i % 2]);
        assert_ok(roost_code_free(test->runtime, install(test, i)));
        roost_runtime_trim(test->runtime);
    }
    assert_in_range(counter_value(test, "heap.used"), 1, 10 * ROOST_GRANULE);
    roost_read_end(&readers[0]);
}

static void *end_section(void *reader)
{
    roost_read_end(reader);
    return NULL;
}

TEST(section_may_end_on_another_thread)
{
    const roost_handle function = install(test, 1);
    roost_reader reader;
    roost_read_begin(test->runtime, &reader);
    assert_ok(roost_code_free(test->runtime, function));
    join_thread(start_thread(end_section, &reader));
    roost_runtime_trim(test->runtime);
    assert_int_equal(counter_value(test, "heap.used"), 0);
}

typedef struct slow_reader {
    roost_reader reader;
    _Atomic bool finished;
} slow_reader;

static void *finish_reading_late(void *argument)
{
    slow_reader *slow = argument;
    nanosleep(&(const struct timespec){.tv_nsec = 5000000}, NULL);
    slow->finished = true;
    roost_read_end(&slow->reader);
    return NULL;
}

TEST(synchronizing_waits_for_an_open_section_and_needs_no_memory)
{
    roost_runtime_synchronise(test->runtime);
    for (uint32_t round = 0; round < 4; round++) {
        const roost_handle function = install(test, round);
        slow_reader slow = {0};
        roost_read_begin(test->runtime, &slow.reader);
        if (round % 2 == 0) { /* it must wait whether or not anything awaits reclaiming */
            assert_ok(roost_code_free(test->runtime, function));
        }
        const pthread_t thread = start_thread(finish_reading_late, &slow);
        allocator_exhaust(&test->memory);
        roost_runtime_synchronise(test->runtime);
        allocator_recover(&test->memory);
        const bool waited = slow.finished;
        join_thread(thread);
        assert_true(waited);
        assert_int_equal(test->memory.refusals, 0);
    }
}

static _Atomic bool synchronized;

static void *synchronize(void *runtime)
{
    roost_runtime_synchronise(runtime);
    synchronized = true;
    return NULL;
}

TEST(synchronizing_ends_though_some_section_is_always_open)
{
    roost_reader readers[2];
    roost_read_begin(test->runtime, &readers[0]);
    const pthread_t thread = start_thread(synchronize, test->runtime);
    size_t open = 0;
    for (; !synchronized; open = 1 - open) {
        roost_read_begin(test->runtime, &readers[1 - open]);
        roost_read_end(&readers[open]);
        ensure(roost_runtime_verify(test->runtime) == ROOST_OK); /* the waiter holds no lock */
        sched_yield();
    }
    roost_read_end(&readers[open]);
    join_thread(thread);
}

TEST(iteration_meets_lasting_code_once_while_other_code_comes_and_goes)
{
    enum {
        COUNT = 400
    };
    static size_t meetings[COUNT];
    roost_handle functions[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        assert_ok(try_install(test->builder, test->root, 0, random_size(&test->random, 16),
                              ROOST_OPTIONS(roost_code_info, .user = &meetings[i]), &functions[i]));
    }
    uintptr_t previous = 0;
    for (const roost_code *code = NULL; (code = roost_lookup_next(reading(test), code));) {
        assert_true(roost_code_start(code) > previous);
        previous = roost_code_start(code);
        size_t *met = roost_code_user(code);
        if (met) {
            (*met)++;
            /* Odd functions go: when they are met, or some before. */
            const size_t victim = (size_t)(met - meetings) + random_below(&test->random, 2);
            if (victim % 2 == 1 && victim < COUNT && !is_gone(test->runtime, functions[victim])) {
                assert_ok(roost_code_free(test->runtime, functions[victim]));
                install(test, 0);
            }
        }
    }
    for (size_t i = 0; i < COUNT; i++) {
        assert_in_range(meetings[i], i % 2 == 0, 1);
    }
}

TEST(signal_safe_calls_take_no_lock_allocate_nothing_and_leave_errors_alone)
{
    roost_builder_frame_rule(test->builder, roost_builder_here(test->builder),
                             (roost_frame_rule){.operation = ROOST_FRAME_ENTRY});
    emit_load_absolute(test->builder, roost_to_object(8));
    const roost_handle function = commit(test);
    roost_entry *entry = new_entry_to(test->root, 0);
    const roost_handle freed = install(test, 0);
    roost_reader reader;
    roost_read_begin(test->runtime, &reader);
    assert_ok(roost_code_free(test->runtime, freed));

    const size_t locks = locks_taken();
    const size_t requests = test->memory.requests;
    const size_t blocks = test->memory.live_blocks;
    roost_fail(ROOST_ERROR_CLIENT, "untouched");
    errno = EDOM;

    const roost_code *code = roost_lookup_function(&reader, test->root, function.address);
    roost_relocation_iterator iterator;
    roost_relocations_begin(code, &iterator);
    ensure(roost_entry_target(entry) == 0 && roost_entry_method(entry).module == 0);
    ensure(roost_lookup_handle(&reader, function) == code && !roost_lookup_handle(&reader, freed));
    ensure(roost_lookup_next(&reader, NULL) && !roost_lookup(&reader, 0));
    ensure(roost_relocations_next(&iterator, &(roost_relocation){0}));
    ensure(roost_code_frame_row(code, function.address, &(roost_frame_row){0}));
    ensure(!roost_code_attachment(code, 1, NULL) && !roost_counter_find(test->runtime, "none"));
    ensure(!roost_field_narrow(machine.foreign_field, 0, &(roost_window){0}));
    roost_read_end(&reader);

    assert_int_equal(errno, EDOM);
    assert_string_equal(roost_error_message(), "untouched");
    assert_int_equal(locks_taken(), locks);
    assert_int_equal(test->memory.requests, requests);
    assert_int_equal(test->memory.live_blocks, blocks);
}
