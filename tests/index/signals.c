/* Lookups from signal handlers, and beside writers that are stopped wherever they happen to be. A
 * lookup that waited for a writer would hang these tests. */
#include "index/churn.h"
#include "support/locks.h"
#include "support/process.h"

#include <signal.h>
#include <time.h>

#define RELAXED_LOAD(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
#define RELAXED_INCREMENT(variable) atomic_fetch_add_explicit(&(variable), 1, memory_order_relaxed)

static churn shared;
static _Atomic bool stop;
static _Atomic size_t writer_steps;
static _Atomic size_t handled;
static _Atomic size_t handled_under_lock;

static void begin(fixture *test)
{
    churn_begin(&shared, test);
    stop = false;
    writer_steps = 0;
    handled = 0;
    handled_under_lock = 0;
}

static void pause_briefly(void)
{
    nanosleep(&(const struct timespec){.tv_nsec = 20000}, NULL);
}

static void *write_until_stopped(void *writer)
{
    while (!RELAXED_LOAD(stop)) {
        churn_step(writer);
        RELAXED_INCREMENT(writer_steps);
    }
    return NULL;
}

static void probe_in_handler(int number)
{
    (void)number;
    churn_probe(&shared, NULL);
    RELAXED_INCREMENT(handled);
    if (locks_held() != 0) {
        RELAXED_INCREMENT(handled_under_lock);
    }
}

static void raise_inner_signal(void)
{
    raise(SIGUSR2);
}

static void probe_around_inner_signal(int number)
{
    (void)number;
    churn_probe(&shared, raise_inner_signal);
}

static void probe_in_callback(void)
{
    churn_probe(&shared, NULL);
}

static void *read_until_stopped(void *unused)
{
    while (!RELAXED_LOAD(stop)) {
        churn_probe(&shared, probe_in_callback);
    }
    return unused;
}

TEST(lookups_nest_in_callbacks_and_signal_handlers_while_threads_install_and_free)
{
    begin(test);
    handle_signal(SIGUSR1, probe_around_inner_signal);
    handle_signal(SIGUSR2, probe_in_handler);
    const pthread_t threads[] = {start_thread(write_until_stopped, &shared.writers[0]),
                                 start_thread(write_until_stopped, &shared.writers[1]),
                                 start_thread(read_until_stopped, NULL)};
    for (size_t round = 1; RELAXED_LOAD(handled) < repetitions(1000) ||
                           RELAXED_LOAD(writer_steps) < repetitions(40000);
         round++) {
        for (size_t i = 0; i < LENGTH_OF(threads); i++) {
            ensure(pthread_kill(threads[i], SIGUSR1) == 0);
        }
        if (round % 64 == 0) {
            ensure(roost_runtime_verify(test->runtime) == ROOST_OK);
        }
        pause_briefly();
    }
    stop = true;
    for (size_t i = 0; i < LENGTH_OF(threads); i++) {
        join_thread(threads[i]);
    }
    assert_true(shared.sightings > 0);
    churn_end(&shared);
}

static gate frozen;
static gate thawed;

static void freeze(int number)
{
    (void)number;
    if (locks_held() != 0) {
        RELAXED_INCREMENT(handled_under_lock);
    }
    gate_open(&frozen);
    gate_wait(&thawed);
}

TEST(lookups_finish_while_a_signal_holds_the_writer_frozen)
{
    begin(test);
    frozen = gate_create();
    thawed = gate_create();
    handle_signal(SIGUSR1, freeze);
    const pthread_t writer = start_thread(write_until_stopped, &shared.writers[0]);
    for (size_t round = 0; round < 100 || RELAXED_LOAD(handled_under_lock) < 10; round++) {
        pause_briefly();
        ensure(pthread_kill(writer, SIGUSR1) == 0);
        gate_wait(&frozen);
        for (size_t i = 0; i < CHURN_WRITERS * CHURN_SLOTS; i++) {
            churn_probe(&shared, NULL);
        }
        gate_open(&thawed);
    }
    stop = true;
    join_thread(writer);
    assert_true(shared.sightings > 0);
    gate_destroy(&frozen);
    gate_destroy(&thawed);
    churn_end(&shared);
}
