/* What a reload keeps, what it replaces, and what it says. */
#include "harness/builds.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#define RACER_COUNT 32
#define THREAD_COUNT 3
#define RACES 20

TEST(variables_keep_their_values_and_new_ones_appear)
{
    VARIANTS_FOR_EACH (all_variants) {
        assert_ok(link_builds("state-1"));
        const uintptr_t global = address_of("global");
        assert_int_equal(call("count_global"), 11 + 1);
        assert_int_equal(call("count_in_file"), 21);
        assert_int_equal(call("count_left"), 1001);
        assert_int_equal(call("count_right"), 2001);
        assert_false(is_defined("count_added"));

        assert_ok(reload_builds("state-2"));
        assert_int_equal(address_of("global"), global);
        assert_int_equal(call("count_global"), 111 + 101);
        assert_int_equal(call("count_in_file"), 121);
        assert_int_equal(call("count_left"), 1101);
        assert_int_equal(call("count_right"), 2101);
        assert_int_equal(call("count_added"), 701 + 501);
        assert_int_equal(call("count_last"), 1);
        assert_contains(changes(),
                        "+own_added ~count_global ~count_in_file ~count_left ~count_own");

        assert_ok(reload_builds("state-1"));
        assert_int_equal(call("count_left"), 1102);
        assert_int_equal(call("count_right"), 2102);
        assert_false(is_defined("count_added"));
    }
}

static void *count_on_a_new_thread(void *unused)
{
    ensure(call("count_own_added") == 601 + 40);
    ensure(call("count_own") == 130 + 140 + 100 + 100);
    return unused;
}

TEST(thread_local_variables_keep_their_values_and_new_ones_appear_in_every_thread)
{
    VARIANTS_FOR_EACH (all_variants) {
        assert_ok(link_builds("state-1"));
        assert_int_equal(call("count_own"), 31 + 41 + 1 + 1);
        assert_ok(reload_builds("state-2"));
        assert_int_equal(call("count_own"), 131 + 141 + 101 + 101);
        assert_int_equal(call("count_own_added"), 601 + 141);
        assert_int_equal(*(const long *)address_of("own_global"), 131);
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, count_on_a_new_thread, NULL), 0);
        assert_int_equal(pthread_join(thread, NULL), 0);
    }
}

TEST(a_variable_that_one_build_lacks_has_its_value_in_the_next)
{
    VARIANTS_FOR_EACH (debug_variants) {
        assert_ok(link_builds("state-2"));
        assert_int_equal(call("count_added"), 701 + 501);
        assert_ok(reload_builds("state-1"));
        assert_ok(reload_builds("state-2"));
        assert_int_equal(call("count_added"), 702 + 502);
    }
}

TEST(debug_information_tells_apart_statics_of_one_name_and_the_pieces_of_a_structure)
{
    VARIANTS_FOR_EACH (debug_variants) {
        assert_ok(link_builds("twins-1"));
        assert_int_equal(call("count_all"), 11);
        assert_int_equal(call("count_fields"), 11);
        assert_ok(reload_builds("twins-2"));
        assert_int_equal(call("count_all"), 122);
        assert_int_equal(call("count_fields"), 122);
    }
}

TEST(statics_that_cannot_be_told_apart_are_refused)
{
    use_variant("gcc-O2");
    assert_ok(link_builds("twins-1"));
    assert_int_equal(call("count_all"), 11);
    assert_refused(reload_builds("twins-2"), ROOST_ERROR_SYMBOL, "named 'count'", "with -g");
    assert_int_equal(call("count_all"), 22);
}

TEST(pointers_taken_earlier_reach_the_new_code_and_equal_those_taken_later)
{
    VARIANTS_FOR_EACH (all_variants) {
        assert_ok(link_builds("calls-1"));
        const uintptr_t exported = address_of("exported");
        const uintptr_t hidden = (uintptr_t)call("address_of_hidden");
        const uintptr_t names_itself = (uintptr_t)call("address_of_names_itself");
        assert_int_equal(call_address(hidden), 10);
        assert_int_equal(call_address(names_itself), names_itself);

        assert_ok(reload_builds("calls-2"));
        assert_int_equal(call_address(exported), 2);
        assert_int_equal(call_address(hidden), 20);
        assert_int_equal(address_of("exported"), exported);
        assert_int_equal(call("address_of_hidden"), hidden);
        assert_int_equal(*(const uintptr_t *)address_of("held"), hidden);
        assert_int_equal(call_address(names_itself), names_itself);
    }
}

TEST(a_running_frame_finishes_in_its_old_body_and_calls_the_new_code)
{
    VARIANTS_FOR_EACH (all_variants) {
        assert_ok(link_builds("calls-1"));
        assert_int_equal(call("call_after_interlude"), 111);
        reload_in_interlude("calls-2");
        assert_int_equal(call("call_after_interlude"), 122);
        assert_int_equal(call("call_after_interlude"), 222);
    }
}

TEST(a_running_frame_that_calls_itself_reaches_its_new_body)
{
    VARIANTS_FOR_EACH (all_variants) {
        assert_ok(link_builds("calls-1"));
        reload_in_interlude("calls-2");
        assert_int_equal(call("recurse"), 21);
        assert_int_equal(call("recurse"), 22);
    }
}

static void check_old_caller(const char *variant, const char *name, long first, long later)
{
    use_variant(variant);
    assert_ok(link_builds("clones-1"));
    reload_in_interlude("clones-2");
    assert_int_equal(call(name), first);
    assert_int_equal(call(name), later);
}

TEST(old_code_is_never_bound_to_a_rebuilt_clone)
{
    check_old_caller("gcc-O2-g", "call_scale", 15, 77);
    assert_non_null(record_named("scale.constprop.0"));
    check_old_caller("gcc-O2-g", "call_pick", 1, 1002);
    assert_non_null(record_named("pick.isra.0"));
    check_old_caller("gcc-O2-g", "call_guard", 1, 1001);
    assert_non_null(record_named("guard.part.0"));
}

TEST(old_code_is_not_bound_to_a_function_whose_arguments_clang_changed)
{
    check_old_caller("clang-O2-g", "call_scale", 15, 77);
    check_old_caller("clang-O2-g", "call_drop_one", 1, 1002);
}

TEST(constants_take_their_new_values_and_only_what_changed_is_replaced)
{
    VARIANTS_FOR_EACH (all_variants) {
        assert_ok(link_builds("constants-1 reader-1"));
        const char *old_greeting = (const char *)call("greeting");
        const long steady_address = call("steady_address");
        assert_int_equal(call("read_limit"), 5);
        assert_int_equal(call("steady_choice"), 3);

        assert_ok(reload_builds("constants-2"));
        assert_string_equal(
            changes(),
            "+frozen ~from_table ~greeting ~limit ~motto ~read_frozen ~read_limit ~scaled ~table");
        assert_string_equal((const char *)call("greeting"), "good morning to you");
        assert_string_equal(old_greeting, "hello");
        assert_string_equal((const char *)address_of("motto"), "mb");
        assert_int_equal(call("from_table"), 4);
        assert_int_equal(call("scaled"), 2001);
        assert_int_equal(call("read_limit"), 6);
        assert_int_equal(call("read_frozen"), 2);
        assert_int_equal(call("read_steady_limit"), 9);
        assert_int_equal(call("steady_address"), steady_address);
        assert_int_equal(call("steady_choice"), 6);

        assert_ok(reload_builds("constants-2"));
        assert_string_equal(changes(), "");
    }
}

TEST(constructors_do_not_run_again_and_a_destructor_runs_once_in_its_new_code)
{
    VARIANTS_FOR_EACH (debug_variants) {
        assert_ok(link_builds("life-1"));
        assert_ok(roost_elf_run_constructors(rig.linker, 0, NULL, NULL));
        assert_ok(reload_builds("life-2"));
        assert_ok(roost_elf_run_constructors(rig.linker, 0, NULL, NULL));
        roost_elf_run_destructors(rig.linker);
        assert_string_equal(rig.events, "cD");
    }
}

TEST(a_section_between_start_and_stop_keeps_its_place)
{
    VARIANTS_FOR_EACH (debug_variants) {
        assert_ok(link_builds("life-1"));
        assert_int_equal(call("raise_marks"), 5);
        assert_ok(reload_builds("life-2"));
        assert_int_equal(call("raise_marks"), 205);
    }
}

TEST(a_function_moves_between_objects_that_are_reloaded_together)
{
    VARIANTS_FOR_EACH (debug_variants) {
        assert_ok(link_builds("faults-1 client-1"));
        const uintptr_t service = address_of("service");
        assert_refused(reload_builds("client-2"), ROOST_ERROR_SYMBOL, "duplicate", "'service'");
        assert_ok(reload_builds("client-2 faults-6"));
        assert_int_equal(call_address(service), 3);
        assert_int_equal(call("use_service"), 3);
    }
}

TEST(functions_elsewhere_that_hold_an_old_inlined_copy_are_named_until_they_are_rebuilt)
{
    VARIANTS_FOR_EACH (debug_variants) {
        assert_ok(link_builds("maker-1 holder-1"));
        assert_ok(reload_builds("maker-2"));
        assert_string_equal(changes(), "price!hold_price tax?hold_tax ~make_tax ~price");
        assert_int_equal(call("price"), 3);
        assert_int_equal(call("hold_price"), 2);
        assert_ok(reload_builds("holder-2"));
        assert_string_equal(changes(), "~hold_price ~hold_tax");
        assert_int_equal(call("hold_price"), 3);
        assert_ok(reload_builds("maker-1"));
        assert_contains(changes(), "price!hold_price tax?hold_tax");
    }
}

typedef struct race {
    const uintptr_t *racers;
    uintptr_t count_calls;
    atomic_int running;
} race;

/* Calls in both directions, since the gates are switched in one. */
static void *call_until_all_are_new(void *argument)
{
    race *shared = argument;
    long calls = 0;
    for (long newest = 0, passes_when_new = 0; passes_when_new < 2;
         passes_when_new += newest == 2) {
        for (size_t step = 0; step < RACER_COUNT; step++, calls++) {
            const size_t index = step % 2 != 0 ? step : RACER_COUNT - 1 - step;
            const long version = call_address(shared->racers[index]);
            ensure(version >= newest);
            newest = version;
        }
        if (calls == RACER_COUNT) {
            atomic_fetch_add(&shared->running, 1);
        }
    }
    ensure(call_address(shared->count_calls) == calls);
    return NULL;
}

TEST(a_thread_that_has_run_new_code_never_enters_old_code)
{
    for (int round = 0; round < RACES; round++) {
        use_variant(debug_variants[round % 2]);
        assert_ok(link_builds("racing-1"));
        race shared = {(const uintptr_t *)address_of("racers"), address_of("count_calls"), 0};
        pthread_t threads[THREAD_COUNT];
        for (size_t index = 0; index < THREAD_COUNT; index++) {
            ensure(pthread_create(&threads[index], NULL, call_until_all_are_new, &shared) == 0);
        }
        while (atomic_load(&shared.running) != THREAD_COUNT) {
            sched_yield();
        }
        ensure(reload_builds("racing-2") == ROOST_OK);
        for (size_t index = 0; index < THREAD_COUNT; index++) {
            ensure(pthread_join(threads[index], NULL) == 0);
        }
    }
}
