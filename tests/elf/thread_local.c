/* Thread-local variables, reached by __tls_get_addr and by descriptors. */
#include "harness/test.h"

#include <pthread.h>

#define THREAD_COUNT 4
#define LINKER_COUNT 20 /* more than a thread's cache has lines */

static const char *const models[] = {"by_call.o", "by_descriptor.o"};

static uintptr_t count_own;
static uintptr_t count_host;

static void *count_from_the_start(void *unused)
{
    host_counter = 50;
    for (long step = 1; step <= 100; step++) {
        ensure(call_address(count_own) == 100 + step + 1000 * (step - 1));
        ensure(call_address(count_host) == 50 + step && host_counter == 50 + step);
    }
    return unused;
}

TEST(each_thread_has_its_own_variables_and_frees_them_when_it_exits)
{
    for (size_t trial = 0; trial < 2 * LENGTH_OF(models); trial++) {
        restart(trial % 2 == 0 ? LAZY : IMAGE);
        assert_ok(link_files(models[trial / 2]));
        count_own = address_of("count_own");
        count_host = address_of("count_host");
        count_from_the_start(NULL);
        const size_t blocks = live_blocks();
        pthread_t threads[THREAD_COUNT];
        for (size_t index = 0; index < THREAD_COUNT; index++) {
            assert_int_equal(pthread_create(&threads[index], NULL, count_from_the_start, NULL), 0);
        }
        for (size_t index = 0; index < THREAD_COUNT; index++) {
            assert_int_equal(pthread_join(threads[index], NULL), 0);
        }
        assert_int_equal(live_blocks(), blocks);
        assert_int_equal(*(const long *)address_of("own_counter"), 200);
    }
}

TEST(a_later_round_reaches_the_variables_of_an_earlier_one)
{
    assert_ok(link_files("by_descriptor.o"));
    assert_int_equal(call("count_own"), 101);
    assert_ok(link_files("thread_user.o"));
    assert_int_equal(call("read_own"), 101);
}

TEST(blocks_that_share_a_cache_line_stay_apart)
{
    roost_elf_linker *linkers[LINKER_COUNT];
    uintptr_t functions[LINKER_COUNT];
    for (size_t index = 0; index < LINKER_COUNT; index++) {
        assert_ok(create_linker(EAGER, &linkers[index]));
        assert_ok(roost_elf_add_file(linkers[index], "by_descriptor.o", 0));
        assert_ok(roost_elf_link(linkers[index]));
        assert_ok(roost_elf_find(linkers[index], "count_own", &functions[index]));
    }
    for (long step = 1; step <= 3; step++) {
        for (size_t index = 0; index < LINKER_COUNT; index++) {
            assert_int_equal(call_address(functions[index]), 100 + step + 1000 * (step - 1));
        }
    }
    for (size_t index = 0; index < LINKER_COUNT; index++) {
        roost_elf_destroy(linkers[index]);
    }
}

TEST(a_descriptor_preserves_registers_on_a_miss_and_on_a_hit)
{
    assert_ok(link_files("scratch_registers.o"));
    assert_int_equal(call("across_descriptor"), 0);
    assert_int_equal(call("across_descriptor"), 0);
}

TEST(mixing_thread_local_and_ordinary_uses_is_refused)
{
    assert_refused(link_files("by_call.o plain_user.o"), ROOST_ERROR_SYMBOL, "plain_user.o",
                   "'own_counter', which is thread-local");
}
