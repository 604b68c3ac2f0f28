/* When linked code runs unasked: constructors, destructors, handlers and resolvers. */
#include "harness/test.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void construct(void)
{
    assert_ok(roost_elf_run_constructors(rig.linker, 0, NULL, NULL));
}

/* The child ends by quick_exit, and its status is the number of events. */
static void exit_with_event_count(void)
{
    _exit((int)strlen(rig.events));
}

static int fork_and_count_events(void)
{
    const pid_t child = fork();
    if (child == 0) {
        quick_exit(0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

TEST(constructors_and_destructors_run_once_each_and_only_when_asked)
{
    restart(EAGER);
    assert_ok(link_files("life.o"));
    assert_string_equal(rig.events, "");
    construct();
    assert_ok(link_files("later_life.o"));
    construct();
    construct();
    assert_string_equal(rig.events, "cC");
    roost_elf_run_destructors(rig.linker);
    assert_string_equal(rig.events, "cCxDd");
    restart(LAZY);
    assert_string_equal(rig.events, "cCxDd");
}

TEST(destroying_destructs_only_what_was_constructed)
{
    assert_ok(link_files("life.o"));
    construct();
    assert_ok(link_files("later_life.o"));
    restart(LAZY);
    assert_string_equal(rig.events, "cxd");
}

TEST(a_linker_takes_more_after_its_destructors_ran)
{
    assert_ok(link_files("life.o"));
    construct();
    roost_elf_run_destructors(rig.linker);
    assert_ok(link_files("later_life.o"));
    construct();
    restart(LAZY);
    assert_string_equal(rig.events, "cxdCD");
}

TEST(handlers_for_fork_and_quick_exit_go_with_their_linker)
{
    assert_int_equal(at_quick_exit(exit_with_event_count), 0);
    assert_ok(link_files("life.o"));
    construct();
    assert_int_equal(fork_and_count_events(), strlen("cfx"));
    restart(LAZY);
    assert_int_equal(fork_and_count_events(), strlen("cfxd"));
    assert_string_equal(rig.events, "cfxd");
}

TEST(an_indirect_function_resolves_once_at_its_first_call)
{
    for (link_mode mode = LAZY; mode <= IMAGE; mode++) {
        restart(mode);
        memset(rig.events, 0, sizeof rig.events);
        assert_ok(link_files("indirect.o"));
        const uintptr_t address = address_of("indirect");
        assert_string_equal(rig.events, "");
        assert_int_equal(call_address(address), 33);
        assert_int_equal(call("indirect"), 33);
        assert_int_equal(address_of("indirect"), address);
        assert_string_equal(rig.events, "r");
    }
}

static pthread_barrier_t meeting;

static void *watch_then_wait(void *function)
{
    ensure(call_address((uintptr_t)function) == 0);
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
    return NULL;
}

TEST(thread_destructors_run_at_thread_exit_unless_the_linker_is_gone)
{
    assert_int_equal(pthread_barrier_init(&meeting, NULL, 2), 0);
    for (int destroy_first = 0; destroy_first <= 1; destroy_first++) {
        restart(LAZY);
        assert_ok(link_files("thread_life.o"));
        pthread_t thread;
        assert_int_equal(
            pthread_create(&thread, NULL, watch_then_wait, (void *)address_of("watch_thread")), 0);
        pthread_barrier_wait(&meeting);
        if (destroy_first) {
            restart(LAZY);
        }
        pthread_barrier_wait(&meeting);
        assert_int_equal(pthread_join(thread, NULL), 0);
        assert_string_equal(rig.events, "t");
    }
    pthread_barrier_destroy(&meeting);
}

TEST(the_destroying_thread_runs_its_own_thread_destructors_first)
{
    assert_ok(link_files("thread_life.o life.o"));
    assert_int_equal(call("watch_thread"), 0);
    construct();
    restart(LAZY);
    assert_string_equal(rig.events, "ctxd");
}
