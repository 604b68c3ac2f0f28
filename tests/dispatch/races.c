/* Calls that race the growth of the hash table, and other changes, never reach the wrong method.
 * Threads leave the interleaving to chance. Stepping does not: it makes each change before each
 * instruction of a call in turn. */
#include "dispatch/world.h"
#include "stack/tracing.h"
#include "support/process.h"
#include "support/registers.h"

#include <sched.h>

#define CALLER_COUNT 3
#define EMULATED_STRIDE 4 /* instructions; every one would take an emulator a minute */

static _Atomic size_t callers_ready;
static _Atomic size_t callers_done;

static message random_message(generator *random, size_t method_count)
{
    return (message){random_below(random, PATH_COUNT), random_below(random, TYPE_COUNT),
                     random_below(random, method_count)};
}

/* Calls ever more methods, so that most calls are warm while the table keeps growing. */
static void *call_ever_more(void *seed)
{
    generator random = {(uintptr_t)seed};
    for (callers_ready++; callers_ready < CALLER_COUNT;) {
        sched_yield();
    }
    for (size_t method_count = 1; method_count <= METHOD_COUNT; method_count++) {
        for (size_t i = 0; i < 200; i++) {
            const message sent = random_message(&random, method_count);
            ensure(send(sent) == number_of(sent));
        }
    }
    callers_done++;
    return NULL;
}

static void race_callers(fixture *test, void (*disturb)(fixture *test))
{
    callers_ready = 0;
    callers_done = 0;
    pthread_t threads[CALLER_COUNT];
    for (size_t i = 0; i < CALLER_COUNT; i++) {
        threads[i] = start_thread(call_ever_more, (void *)random_word(&test->random));
    }
    while (disturb && callers_done < CALLER_COUNT) {
        disturb(test);
        roost_runtime_trim(test->runtime);
    }
    for (size_t i = 0; i < CALLER_COUNT; i++) {
        join_thread(threads[i]);
    }
    assert_ok(roost_runtime_verify(test->runtime));
}

TEST(calls_that_race_the_growth_of_the_hash_table_reach_their_own_methods)
{
    open_world(test);
    for (size_t round = 0; round < repetitions(40); round++) {
        use_layout((roost_dispatcher_options){0});
        race_callers(test, NULL);
    }
}

static void unbind_random_type(fixture *test)
{
    roost_type_unbind(world.dispatcher, type_address(random_below(&test->random, TYPE_COUNT)));
}

TEST(calls_that_race_the_unbinding_of_types_reach_their_own_methods)
{
    open_world(test);
    for (size_t round = 0; round < repetitions(10); round++) {
        use_layout((roost_dispatcher_options){0});
        race_callers(test, unbind_random_type);
    }
}

static roost_entry *entries[TYPE_COUNT][FAMILY_COUNT][METHOD_COUNT];

static roost_entry **entry_for(message sent)
{
    return &entries[sent.type][family_of(sent.path)][sent.method];
}

static void unbind_random_entry(fixture *test)
{
    assert_ok(roost_entry_bind(*entry_for(random_message(&test->random, METHOD_COUNT)), 0));
}

TEST(calls_that_race_the_unbinding_of_entries_reach_their_own_methods)
{
    open_world(test);
    for (message sent = {0}; sent.path < PATH_COUNT; sent.path++) {
        for (size_t i = 0; i < TYPE_COUNT * METHOD_COUNT; i++) {
            sent.type = i / METHOD_COUNT;
            sent.method = i % METHOD_COUNT;
            if (!*entry_for(sent)) {
                *entry_for(sent) = new_entry_to(test->root, answer_to(sent)->target);
                answer_to(sent)->target = roost_entry_address(*entry_for(sent));
            }
        }
    }
    for (size_t round = 0; round < repetitions(10); round++) {
        use_layout((roost_dispatcher_options){0});
        race_callers(test, unbind_random_entry);
    }
}

/* A call that is held up once, before one of the instructions that it runs in stubs. */
static struct {
    message sent;
    uintptr_t address;
    uint64_t result;
    void (*change)(void);
    size_t change_at;
    size_t steps;
} held;

static void make_held_call(void)
{
    held.result = call_keyed(held.address, instance_of(held.sent.type), key_for(held.sent));
}

static void hold_up(void *context)
{
    roost_runtime *runtime = world.test->runtime;
    if (is_indexed(runtime, context_pc(context)) && held.steps++ == held.change_at) {
        held.change();
        roost_runtime_trim(runtime);
    }
}

static void ensure_sound(message sent)
{
    ensure(send(sent) == number_of(sent));
}

static void grow_the_tables(void)
{
    for (size_t i = 0; i < TYPE_COUNT * METHOD_COUNT; i++) {
        ensure_sound((message){held.sent.path, i % TYPE_COUNT, i / TYPE_COUNT});
    }
}

/* Whatever the call was about to read is now free for other methods to use. */
static void unbind_and_resolve_others(void)
{
    roost_type_unbind(world.dispatcher, type_address(held.sent.type));
    roost_runtime_trim(world.test->runtime);
    for (size_t i = 0; i < 4 * TYPE_COUNT; i++) {
        const message other = {held.sent.path, i % TYPE_COUNT, i / TYPE_COUNT};
        if (other.type != held.sent.type || other.method != held.sent.method) {
            ensure_sound(other);
        }
    }
}

static void hold_up_at_every_instruction(fixture *test, void (*change)(void))
{
    if (is_sanitized()) {
        skip_because("a handler cannot run between any two instructions of a sanitizer");
    }
    open_world(test);
    held.change = change;
    for (call_path path = 0; path < PATH_COUNT; path++) {
        /* With two types met, a cache is shared. With two keys, a table has a collision. */
        for (size_t met = 1; met <= 2; met++) {
            held.sent = (message){path, 1, 1};
            held.steps = 1;
            for (held.change_at = 0; held.change_at < held.steps;
                 held.change_at += is_emulated() ? EMULATED_STRIDE : 1) {
                use_layout((roost_dispatcher_options){.table_size = 1});
                if (met == 2) {
                    ensure_sound((message){path, 0, 1});
                    ensure_sound((message){path, 1, 0});
                }
                ensure_sound(held.sent);
                held.address = address_for(held.sent);
                held.steps = 0;
                trace_instructions(make_held_call, hold_up);
                assert_int_equal(held.result, number_of(held.sent));
            }
            assert_true(held.steps >= 2);
        }
    }
}

TEST(call_survives_the_growth_of_the_tables_before_any_of_its_instructions)
{
    hold_up_at_every_instruction(test, grow_the_tables);
}

TEST(call_survives_the_unbinding_of_its_type_before_any_of_its_instructions)
{
    hold_up_at_every_instruction(test, unbind_and_resolve_others);
}
