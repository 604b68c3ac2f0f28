/* The order of a commit: write, clean the caches, synchronise the cores, and only then publish.
 *
 * No test can see a stale instruction cache at will, so this one watches for the calls instead. The
 * compiler cleans caches through __clear_cache wherever that takes any work. */
#include "support/entries.h"
#include "support/locks.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct observation {
    roost_runtime *runtime; /* NULL while not watching */
    roost_window cleaned;
    size_t barriers;
    /* At the last barrier: */
    roost_window cleaned_by_then;
    uint64_t first_word_by_then;
    size_t records_by_then;
    uintptr_t expected_address;
} observation;

static observation seen;

DECLARE_WRAPPED(syscall);
void wrapped_clear_cache(char *start, char *end) __asm__("__wrap___clear_cache");
void real_clear_cache(char *start, char *end) __asm__("__real___clear_cache");

void wrapped_clear_cache(char *start, char *end)
{
    real_clear_cache(start, end);
    seen.cleaned = (roost_window){(uintptr_t)start, (uintptr_t)end};
}

long wrapped_syscall(long number, ...)
{
    long arguments[6];
    va_list list;
    va_start(list, number);
    for (size_t i = 0; i < LENGTH_OF(arguments); i++) {
        arguments[i] = va_arg(list, long);
    }
    va_end(list);
    if (seen.runtime && number == SYS_membarrier &&
        (int)arguments[0] == MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE) {
        seen.barriers++;
        seen.cleaned_by_then = seen.cleaned;
        seen.records_by_then = count_records(seen.runtime);
        seen.first_word_by_then = seen.expected_address ? word_at(seen.expected_address) : 0;
    }
    return real_syscall(number, arguments[0], arguments[1], arguments[2], arguments[3],
                        arguments[4], arguments[5]);
}

static void watch(fixture *test, uintptr_t expected_address)
{
    seen = (observation){.runtime = test->runtime, .expected_address = expected_address};
}

static void assert_synchronised_before_publication(fixture *test, uintptr_t address)
{
    seen.runtime = NULL;
    assert_true(seen.barriers > 0);
    assert_true(counter_value(test, "heap.barriers") > 0);
    assert_int_equal(seen.records_by_then, count_records(test->runtime) - 1);
    if (!machine.coherent_fetch) {
        const roost_extent unit = roost_unit_extent(record_at(test, address));
        assert_in_range(unit.start, seen.cleaned_by_then.low, seen.cleaned_by_then.high);
        assert_true(unit.start + roost_code_size(record_at(test, address)) <=
                    seen.cleaned_by_then.high);
    }
}

static void check_fresh_memory(fixture *test, uintptr_t address)
{
    if (machine.coherent_fetch) {
        seen.runtime = NULL;
        assert_int_equal(seen.barriers, 0);
        assert_int_equal(counter_value(test, "heap.barriers"), 0);
    } else {
        assert_synchronised_before_publication(test, address);
    }
}

TEST(fresh_code_gets_a_barrier_exactly_where_the_processor_needs_one)
{
    watch(test, 0);
    check_fresh_memory(test, install_sized(test, 1, 200).address);
}

TEST(fresh_entry_gets_a_barrier_exactly_where_the_processor_needs_one)
{
    watch(test, 0);
    check_fresh_memory(test, roost_entry_address(new_entry_to(test->root, 0)));
}

TEST(reused_memory_is_written_and_synchronised_before_it_is_published)
{
    restart_with(test, (roost_runtime_options){.budget = 64 * KIB});
    const roost_handle old = install_sized(test, 1, KIB);
    install_sized(test, 0, 63 * KIB);
    assert_int_equal(call(old.address, 0), 1);
    assert_ok(roost_code_free(test->runtime, old));

    watch(test, old.address);
    assert_int_equal(install_sized(test, 2, KIB).address, old.address);
    assert_synchronised_before_publication(test, old.address);
    assert_int_equal(seen.first_word_by_then, word_at(old.address));
}

TEST(reused_place_in_a_reservation_is_synchronised_before_it_is_published)
{
    roost_reservation *reservation;
    assert_ok(roost_reserve(test->root, ROOST_OPTIONS(roost_reservation_options, .code_size = 64),
                            &reservation));
    const uintptr_t address = roost_reservation_code(reservation);
    roost_builder_place(test->builder, reservation, address);
    emit_return_number(test->builder, 1);
    assert_ok(roost_code_free(test->runtime, commit(test)));

    roost_builder_reset(test->builder);
    roost_builder_place(test->builder, reservation, address);
    emit_return_number(test->builder, 2);
    watch(test, address);
    commit(test);
    assert_synchronised_before_publication(test, address);
    assert_int_equal(seen.first_word_by_then, word_at(address));
}

/* Whatever the heap's policy, no address may be published again without a barrier in between. */
TEST(no_address_is_published_twice_between_barriers)
{
    enum {
        SLOTS = 24,
        STEPS = 1500
    };
    static roost_extent freed[STEPS];
    size_t freed_count = 0;
    size_t reuses = 0;
    restart_with(test, (roost_runtime_options){.budget = 128 * KIB});
    roost_handle live[SLOTS] = {{0}};
    size_t sizes[SLOTS] = {0};
    size_t since_barrier = 0; /* the first of `freed` that no barrier has followed */
    for (uint32_t step = 0; step < STEPS; step++) {
        const size_t slot = random_below(&test->random, SLOTS);
        if (live[slot].address != 0) {
            assert_ok(roost_code_free(test->runtime, live[slot]));
            freed[freed_count++] = (roost_extent){live[slot].address, sizes[slot]};
        }
        sizes[slot] = 16 * random_size(&test->random, 7);
        watch(test, 0);
        live[slot] = install_sized(test, step, sizes[slot]);
        seen.runtime = NULL;
        since_barrier = seen.barriers != 0 ? freed_count : since_barrier;
        for (size_t i = 0; i < freed_count; i++) {
            if (live[slot].address < freed[i].start + freed[i].size &&
                freed[i].start < live[slot].address + sizes[slot]) {
                assert_true(i < since_barrier);
                reuses++;
            }
        }
    }
    assert_int_not_equal(reuses, 0);
}
