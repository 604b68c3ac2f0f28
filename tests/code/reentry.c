/* No lock is held while the allocator runs, so another thread can do anything then. Here the
 * allocator itself plays that thread, at each of its calls in turn, which makes the races exact. */
#include "support/test.h"

#define FOREIGN_START ((uintptr_t)1 << 44)

typedef struct contest contest;
typedef roost_status contest_move(contest *state, roost_builder *builder, uint32_t player);

struct contest {
    const roost_allocator *memory;
    roost_runtime *runtime;
    roost_builder *builders[2];
    roost_reservation *reservation;
    roost_method method;
    contest_move *move;
    size_t countdown; /* of allocator calls until player 1 moves; zero while it must not */
    bool interrupted;
    roost_status statuses[2];
    roost_handle handles[2];
};

static void interrupt_if_due(contest *state)
{
    if (state->countdown != 0 && --state->countdown == 0) {
        state->interrupted = true;
        roost_runtime_trim(state->runtime);
        assert_ok(roost_runtime_verify(state->runtime));
        state->statuses[1] = state->move(state, state->builders[1], 1);
    }
}

static void *interrupt_and_allocate(void *user, size_t size)
{
    contest *state = user;
    interrupt_if_due(state);
    return state->memory->allocate(state->memory->user, size);
}

static void interrupt_and_release(void *user, void *block, size_t size)
{
    contest *state = user;
    interrupt_if_due(state);
    state->memory->release(state->memory->user, block, size);
}

static void run_contests(fixture *test, contest_move *move, void (*judge)(contest *state))
{
    contest state = {.interrupted = true};
    size_t turn = 0;
    while (state.interrupted) {
        state = (contest){.memory = &test->memory.hooks, .move = move};
        const roost_allocator allocator = {interrupt_and_allocate, interrupt_and_release, &state};
        assert_ok(roost_runtime_create(ROOST_OPTIONS(roost_runtime_options, .allocator = allocator),
                                       &state.runtime));
        assert_ok(roost_module_intern(state.runtime, "module", NULL, &state.method.module));
        assert_ok(roost_reserve(
            roost_runtime_root(state.runtime),
            ROOST_OPTIONS(roost_reservation_options, .code_size = 64, .adjacent = true),
            &state.reservation));
        for (size_t player = 0; player < 2; player++) {
            assert_ok(roost_builder_create(state.runtime, NULL, &state.builders[player]));
        }

        state.countdown = ++turn;
        state.statuses[0] = move(&state, state.builders[0], 0);
        state.countdown = 0;
        if (state.interrupted) {
            judge(&state);
        }
        assert_ok(roost_runtime_verify(state.runtime));
        roost_builder_destroy(state.builders[0]);
        roost_builder_destroy(state.builders[1]);
        roost_runtime_destroy(state.runtime);
    }
    assert_true(turn > 1);
}

static uintptr_t current_code(const contest *state)
{
    roost_reader reader;
    roost_read_begin(state->runtime, &reader);
    const roost_code *code =
        roost_lookup_method(&reader, roost_runtime_root(state->runtime), state->method);
    const uintptr_t address = code ? roost_code_start(code) : 0;
    roost_read_end(&reader);
    return address;
}

static roost_status install_the_method(contest *state, roost_builder *builder, uint32_t player)
{
    return try_install(builder, roost_runtime_root(state->runtime), player, 2 * MIB,
                       ROOST_OPTIONS(roost_code_info, .name = "twin", .method = state->method),
                       &state->handles[player]);
}

static void both_succeed(contest *state)
{
    for (size_t player = 0; player < 2; player++) {
        assert_ok(state->statuses[player]);
        assert_false(is_gone(state->runtime, state->handles[player]));
        assert_int_equal(call(state->handles[player].address, 0), player);
    }
    assert_true(current_code(state) == state->handles[0].address ||
                current_code(state) == state->handles[1].address);
}

TEST(two_versions_of_a_method_are_both_installed_in_any_interleaving)
{
    run_contests(test, install_the_method, both_succeed);
}

static void exactly_one_succeeds(contest *state)
{
    const size_t winner = state->statuses[1] == ROOST_OK;
    assert_ok(state->statuses[winner]);
    assert_status(state->statuses[1 - winner], ROOST_ERROR_OVERLAP);
    assert_int_equal(count_records(state->runtime), 1);
    assert_int_equal(current_code(state), state->handles[winner].address);
}

static roost_status register_overlapping(contest *state, roost_builder *builder, uint32_t player)
{
    (void)builder;
    return roost_code_register(roost_runtime_root(state->runtime), FOREIGN_START - player, MIB,
                               ROOST_OPTIONS(roost_code_info, .method = state->method),
                               &state->handles[player]);
}

TEST(one_of_two_overlapping_ranges_is_registered_in_any_interleaving)
{
    run_contests(test, register_overlapping, exactly_one_succeeds);
}

static roost_status place_at_the_start(contest *state, roost_builder *builder, uint32_t player)
{
    roost_builder_place(builder, state->reservation, roost_reservation_code(state->reservation));
    roost_builder_begin_function(builder, ROOST_OPTIONS(roost_code_info, .method = state->method));
    emit_return_number(builder, player);
    return roost_builder_commit(builder, roost_runtime_root(state->runtime),
                                &state->handles[player]);
}

static void only_the_winner_is_written(contest *state)
{
    exactly_one_succeeds(state);
    assert_int_equal(call(current_code(state), 0), state->statuses[1] == ROOST_OK);
}

TEST(one_of_two_units_takes_a_place_in_any_interleaving)
{
    run_contests(test, place_at_the_start, only_the_winner_is_written);
}
