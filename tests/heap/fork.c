/* After a fork, neither process sees what the other does to its runtime. */
#include "support/entries.h"
#include "support/locks.h"
#include "support/process.h"

#define ADDED 20

/* What both sides inherit. */
typedef struct inheritance {
    roost_handle doomed[2]; /* each side frees one, and keeps calling the other */
    roost_handle tally;     /* counts its calls in its data */
    roost_entry *bound;
    roost_entry *unbound;
} inheritance;

static inheritance bequeath(fixture *test)
{
    inheritance shared;
    const roost_target total = roost_to_label(add_word(test->builder, ROOST_SECTION_DATA, 0));
    emit_load_word(test->builder, total);
    emit_add(test->builder, 1);
    emit_store_word(test->builder, total);
    emit_return(test->builder);
    shared.tally = commit(test);
    for (uint32_t side = 0; side < 2; side++) {
        shared.doomed[side] = install_sized(test, side, 3 * page_bytes());
    }
    shared.bound = new_entry_to(test->root, 0);
    roost_entry_bind(shared.bound, shared.tally.address);
    shared.unbound = new_entry_to(test->root, install(test, 50).address);
    return shared;
}

static void make_changes(fixture *test, const inheritance *shared, uint32_t side,
                         roost_handle *added)
{
    assert_int_equal(call_entry(shared->bound, 0), 1);
    assert_int_equal(roost_entry_target(shared->unbound), 0);
    assert_int_equal(call_entry(shared->unbound, 0), 50);
    assert_ok(roost_code_free(test->runtime, shared->doomed[side]));
    roost_runtime_trim(test->runtime);
    for (uint32_t i = 0; i < ADDED; i++) {
        added[i] = install_sized(test, 1000 * (side + 1) + i, 200);
    }
    roost_entry_bind(shared->bound, added[side].address);
}

static void check_own_view(fixture *test, const inheritance *shared, uint32_t side,
                           const roost_handle *added)
{
    assert_true(is_gone(test->runtime, shared->doomed[side]));
    assert_false(is_gone(test->runtime, shared->doomed[1 - side]));
    assert_int_equal(call(shared->doomed[1 - side].address, 0), 1 - side);
    for (uint32_t i = 0; i < ADDED; i++) {
        assert_int_equal(call(added[i].address, 0), 1000 * (side + 1) + i);
    }
    assert_int_equal(call_entry(shared->bound, 0), 1000 * (side + 1) + side);
    assert_int_equal(call(shared->tally.address, 0), 2);
    assert_ok(roost_runtime_verify(test->runtime));
}

/* One side makes its changes, then the other; then both look. */
static void check_independence(fixture *test, uint32_t first_side)
{
    const inheritance shared = bequeath(test);
    const gate turns[2] = {gate_create(), gate_create()};
    gate_open(&turns[first_side]);
    const pid_t child = start_child();
    const uint32_t side = child == 0;
    roost_handle added[ADDED];
    gate_wait(&turns[side]);
    make_changes(test, &shared, side, added);
    gate_open(&turns[1 - side]);
    if (side == first_side) {
        gate_wait(&turns[side]);
    }
    check_own_view(test, &shared, side, added);
    if (child == 0) {
        fixture_close(test);
        leave_child();
    }
    assert_child_succeeds(child);
    assert_int_equal(call(shared.doomed[1].address, 0), 1);
    gate_destroy(&turns[0]);
    gate_destroy(&turns[1]);
}

TEST(both_sides_install_rebind_and_free_independently_parent_first)
{
    check_independence(test, 0);
}

TEST(both_sides_install_rebind_and_free_independently_child_first)
{
    check_independence(test, 1);
}

TEST(child_keeps_its_code_when_the_parent_frees_it_and_destroys_the_runtime)
{
    const roost_handle function = install_sized(test, 8, MIB);
    install(test, 0);
    const gate destroyed = gate_create();
    const pid_t child = start_child();
    if (child == 0) {
        gate_wait(&destroyed);
        assert_int_equal(call(function.address, 0), 8);
        assert_int_equal(call(install(test, 9).address, 0), 9);
        leave_child();
    }
    assert_ok(roost_code_free(test->runtime, function));
    restart_with(test, (roost_runtime_options){0});
    gate_open(&destroyed);
    assert_child_succeeds(child);
    gate_destroy(&destroyed);
}

TEST(each_generation_of_forks_is_independent)
{
    const roost_handle ancestor = install(test, 100);
    uint32_t generation = 0;
    pid_t child = 0;
    roost_handle own = {0};
    while (child == 0 && generation < 3) {
        own = install(test, ++generation);
        child = start_child();
        if (child == 0) {
            assert_ok(roost_code_free(test->runtime, own));
            roost_runtime_trim(test->runtime);
        }
    }
    if (child == 0) {
        leave_child();
    }
    assert_child_succeeds(child);
    assert_int_equal(call(own.address, 0), generation);
    assert_int_equal(call(ancestor.address, 0), 100);
    if (generation > 1) {
        leave_child();
    }
}

TEST(first_write_after_a_fork_leaves_unwritten_reserved_pages_untouched)
{
    const size_t size = 16 * MIB;
    roost_reservation *reservation;
    assert_ok(roost_reserve(test->root, ROOST_OPTIONS(roost_reservation_options, .code_size = size),
                            &reservation));
    const pid_t child = start_child();
    if (child == 0) {
        leave_child();
    }
    assert_child_succeeds(child);

    const uintptr_t start = roost_reservation_code(reservation);
    roost_builder_place(test->builder, reservation, start);
    emit_return_number(test->builder, 4);
    assert_int_equal(call(commit(test).address, 0), 4);
    assert_in_range(resident_bytes(start, size), 1, size / 4); /* it may have a huge page */
}

/* A client's fork handler may wait for a thread that is in the middle of installing. So it must run
 * before the runtime takes its lock, even though it was registered before there was a runtime. */
static size_t fork_handler_runs;
static size_t locks_held_in_fork_handler;

static void note_locks(void)
{
    fork_handler_runs++;
    locks_held_in_fork_handler += locks_held();
}

__attribute__((constructor)) static void register_fork_handlers(void)
{
    pthread_atfork(note_locks, note_locks, NULL);
}

TEST(fork_handlers_of_the_client_run_outside_the_locks_of_the_runtime)
{
    fork_handler_runs = 0;
    locks_held_in_fork_handler = 0;
    const pid_t child = start_child();
    if (child == 0) {
        leave_child();
    }
    assert_child_succeeds(child);
    assert_int_equal(fork_handler_runs, 2);
    assert_int_equal(locks_held_in_fork_handler, 0);
}

TEST(section_open_at_the_fork_holds_nothing_back_in_the_child)
{
    const roost_handle function = install(test, 1);
    record_at(test, function.address);
    const pid_t child = start_child();
    if (child == 0) {
        assert_ok(roost_code_free(test->runtime, function));
        roost_runtime_trim(test->runtime);
        assert_int_equal(counter_value(test, "heap.used"), 0);

        /* Ending it must not upset the count of later readers. */
        stop_reading(test);
        const roost_handle later = install(test, 2);
        record_at(test, later.address);
        assert_ok(roost_code_free(test->runtime, later));
        roost_runtime_trim(test->runtime);
        assert_int_equal(counter_value(test, "heap.used"), ROOST_GRANULE);
        stop_reading(test);
        roost_runtime_trim(test->runtime);
        assert_int_equal(counter_value(test, "heap.used"), 0);
        leave_child();
    }
    assert_child_succeeds(child);
}

static _Atomic bool forks_are_done;

static void *install_until_done(void *runtime)
{
    roost_builder *builder;
    ensure(roost_builder_create(runtime, NULL, &builder) == ROOST_OK);
    for (uint32_t i = 0; !forks_are_done; i++) {
        roost_handle function;
        ensure(try_install(builder, roost_runtime_root(runtime), i, 0, NULL, &function) ==
               ROOST_OK);
        ensure(call(function.address, 0) == i && !is_gone(runtime, function));
        ensure(roost_code_free(runtime, function) == ROOST_OK);
    }
    roost_builder_destroy(builder);
    return NULL;
}

TEST(fork_while_another_thread_installs_leaves_the_child_a_working_runtime)
{
    if (is_sanitized() || is_emulated()) {
        skip_because("sanitizers and qemu can deadlock in the child of a threaded process");
    }
    const pthread_t thread = start_thread(install_until_done, test->runtime);
    for (uint32_t i = 0; i < 12; i++) {
        const pid_t child = start_child();
        if (child == 0) {
            assert_ok(roost_runtime_verify(test->runtime));
            assert_int_equal(call(install(test, i).address, 0), i);
            leave_child();
        }
        assert_child_succeeds(child);
    }
    forks_are_done = true;
    join_thread(thread);
}
