/* Wrappers that add a context or adjust a register, and what all stubs with one target share. */
#include "call/probes.h"
#include "call/stubs.h"
#include "support/process.h"

static uintptr_t first_argument_reader(void)
{
    return install_reader_of(convention.arguments[0]);
}

/* `wrapper` must lead to `end` with the registers that the builder's code, so far, would leave. */
static void assert_does_as_built(uintptr_t wrapper, uintptr_t end)
{
    emit_jump(client.test->builder, roost_to_address(end));
    assert_same_registers(wrapper, finish_function(), KEEPS_ALL_BUT_SCRATCH);
}

TEST(wrappers_change_the_register_that_they_are_given_and_no_other)
{
    open_client(test);
    begin_probe();
    const uintptr_t end = end_probe(KEEPS_ALL_BUT_SCRATCH);
    for (uint16_t reg = 0; reg < machine.return_address; reg++) {
        if (reg == contract.refused[0] || reg == contract.refused[1]) {
            continue;
        }
        const uint64_t context = random_word(&test->random);
        const uintptr_t adding = context_wrapper(end, ROOST_REGISTER(reg), context);
        const uintptr_t adjusting = adjusting_wrapper(end, ROOST_REGISTER(reg), 24);
        emit_set(test->builder, reg, context);
        assert_does_as_built(adding, end);
        emit_sum(test->builder, reg, reg, 24);
        assert_does_as_built(adjusting, end);
    }
}

TEST(context_of_any_value_arrives_in_the_static_chain_by_default)
{
    open_client(test);
    const uintptr_t reader = install_reader_of(contract.static_chain);
    const uintptr_t contexts[] = {0, 1, INT32_MAX, UINT32_MAX, UINT64_C(1) << 48, UINT64_MAX};
    for (size_t i = 0; i < LENGTH_OF(contexts); i++) {
        assert_int_equal(call(context_wrapper(reader, 0, contexts[i]), 5), contexts[i]);
    }
    assert_int_equal(counter_value(test, "trampolines.wrapper"), 0);
}

TEST(first_argument_is_adjusted_by_any_distance_by_default)
{
    open_client(test);
    const uintptr_t reader = first_argument_reader();
    const int32_t distances[] = {0,    1,     -1,      127,       128,       -129,     4095,
                                 4096, -4097, 1 << 24, -16777217, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < LENGTH_OF(distances); i++) {
        const uint64_t receiver = random_word(&test->random);
        assert_int_equal(call(adjusting_wrapper(reader, 0, distances[i]), receiver),
                         receiver + (uint64_t)distances[i]);
    }
}

TEST(unboxed_receiver_moves_while_the_target_resolves)
{
    open_client(test);
    const int32_t payload = offsetof(object, number);
    const roost_root unboxed = {ROOST_ROOT_OFFSET, roost_argument_place(0), .offset = payload};
    const roost_entry *entry = new_signed_entry(collect_and_resolve, first_argument_reader(),
                                                SIGNATURE(.roots = &unboxed, .root_count = 1));
    caller from = {.arguments = {reference_to(4)}};
    call_from(&from, adjusting_wrapper(roost_entry_address(entry), 0, payload));
    assert_int_equal(client.collections, 1);
    assert_int_equal(from.results[0], reference_to(4) + payload);
}

TEST(same_request_gives_the_same_wrapper_and_any_other_a_new_one)
{
    open_client(test);
    const uintptr_t target = install(test, 1).address;
    const uintptr_t other = install(test, 2).address;
    const roost_register chain = ROOST_REGISTER(contract.static_chain);
    const roost_register first = ROOST_REGISTER(convention.arguments[0]);
    for (size_t round = 0; round < 2; round++) {
        assert_int_equal(context_wrapper(target, 0, 8), context_wrapper(target, chain, 8));
        assert_int_equal(adjusting_wrapper(target, 0, 8), adjusting_wrapper(target, first, 8));
        context_wrapper(other, 0, 8);
        context_wrapper(target, first, 8);
        context_wrapper(target, 0, 8 + (UINT64_C(1) << 32));
        adjusting_wrapper(other, 0, 8);
        adjusting_wrapper(target, chain, 8);
        adjusting_wrapper(target, 0, -8);
        assert_int_equal(counter_value(test, "stubs.wrapper"), 8);
    }
}

TEST(wrapper_is_freed_with_its_domain_and_not_as_code)
{
    open_client(test);
    roost_entry *entry = new_entry_to(test->root, 0);
    roost_domain *domain = new_domain(test->root, "passing");
    uintptr_t wrapper;
    assert_ok(roost_wrap_adjust(domain, roost_entry_address(entry), 0, 8, &wrapper));
    const roost_handle handle = roost_code_handle(record_at(test, wrapper));
    assert_int_equal(kind_at(wrapper), ROOST_CODE_WRAPPER);
    assert_status(roost_code_free(test->runtime, handle), ROOST_ERROR_ARGUMENT);
    roost_domain_destroy(domain);
    assert_true(is_gone(test->runtime, handle));
    assert_int_equal(counter_value(test, "stubs.wrapper"), 0);
    assert_ok(roost_entry_bind(entry, install(test, 1).address));
}

TEST(long_chain_of_wrappers_applies_each_and_has_the_body_behind_it)
{
    open_client(test);
    const uintptr_t body = first_argument_reader();
    uintptr_t outermost = body;
    for (int32_t i = 1; i <= 100; i++) {
        outermost = context_wrapper(adjusting_wrapper(outermost, 0, i), 0, (uintptr_t)i);
        outermost = i % 10 ? outermost : roost_entry_address(new_entry_to(test->root, outermost));
    }
    assert_int_equal(roost_body_behind(test->runtime, outermost), 0);
    assert_int_equal(call(outermost, 0), 5050);
    assert_int_equal(roost_body_behind(test->runtime, outermost), body);
}

TEST(code_that_is_no_stub_is_its_own_body_and_a_stub_without_one_callee_has_none)
{
    open_client(test);
    const uintptr_t compiled = install(test, 1).address;
    assert_int_equal(roost_body_behind(test->runtime, compiled), compiled);
    assert_int_equal(roost_body_behind(test->runtime, recording_callee()), recording_callee());
    assert_int_equal(roost_body_behind(test->runtime, 0), 0);

    uintptr_t checker;
    assert_ok(roost_class_stub(test->root, 0, 0, &checker));
    const uintptr_t proxy = INTERCEPTOR(.interceptor = pass_on, .signature = signature_of(NULL));
    assert_int_equal(roost_body_behind(test->runtime, checker), 0);
    assert_int_equal(roost_body_behind(test->runtime, adjusting_wrapper(proxy, 0, 8)), 0);
}

TEST(entry_that_leads_back_to_itself_has_no_body_behind_it)
{
    open_client(test);
    roost_entry *entry = new_entry_to(test->root, 0);
    const uintptr_t wrapper = adjusting_wrapper(roost_entry_address(entry), 0, 8);
    roost_entry_bind(entry, wrapper);
    assert_int_equal(roost_body_behind(test->runtime, wrapper), 0);
}

/* One stub of each kind that has a target. */
typedef enum follower {
    ADDS_CONTEXT,
    ADJUSTS,
    INTERCEPTS,
    DELEGATES,
    CLOSES,
    FOLLOWER_COUNT
} follower;

static const roost_code_kind kinds[FOLLOWER_COUNT] = {ROOST_CODE_WRAPPER, ROOST_CODE_WRAPPER,
                                                      ROOST_CODE_INTERCEPTOR, ROOST_CODE_DELEGATE,
                                                      ROOST_CODE_CLOSURE};

static uintptr_t follow(follower which, uintptr_t target)
{
    switch (which) {
    case ADDS_CONTEXT:
        return context_wrapper(target, 0, 1);
    case ADJUSTS:
        return adjusting_wrapper(target, 0, 1);
    case INTERCEPTS:
        return INTERCEPTOR(.interceptor = pass_on, .signature = signature_of(NULL),
                           .target = target);
    case DELEGATES:
        return DELEGATE(.target = target);
    default:
        return CLOSURE(.function = target);
    }
}

static void assert_reaches(uintptr_t stub, roost_handle body)
{
    assert_int_equal(call(stub, 0), call(body.address, 0));
    assert_int_equal(roost_body_behind(client.test->runtime, stub), body.address);
}

TEST(stub_follows_an_entry_as_it_is_resolved_retargeted_and_unbound)
{
    open_client(test);
    for (follower which = 0; which < FOLLOWER_COUNT; which++) {
        const roost_handle first = install(test, 1);
        const roost_handle second = install(test, 2);
        roost_entry *entry = new_entry_to(test->root, first.address);
        const uintptr_t stub = follow(which, roost_entry_address(entry));
        const int64_t before = counter_value(test, "trampolines.entry");
        assert_int_equal(kind_at(stub), kinds[which]);
        assert_int_equal(roost_body_behind(test->runtime, stub), 0);
        assert_reaches(stub, first);
        assert_ok(roost_entry_bind(entry, second.address));
        assert_reaches(stub, second);
        assert_int_equal(counter_value(test, "trampolines.entry") - before, 1);

        free_code(second);
        assert_int_equal(roost_body_behind(test->runtime, stub), 0);
        assert_reaches(stub, first);
        assert_int_equal(counter_value(test, "trampolines.entry") - before, 2);
    }
}

TEST(stub_whose_target_is_freed_fails_as_gone)
{
    open_client(test);
    for (follower which = 0; which < FOLLOWER_COUNT; which++) {
        roost_domain *domain = new_domain(test->root, "passing");
        const roost_handle body = install(test, 1);
        roost_entry *entry = new_entry_to(test->root, install(test, 1).address);
        const uintptr_t stubs[] = {follow(which, body.address),
                                   follow(which, install_in(domain, 1).address),
                                   follow(which, roost_entry_address(entry))};
        for (size_t i = 0; i < LENGTH_OF(stubs); i++) {
            assert_int_equal(call(stubs[i], 0), 1);
        }
        free_code(body);
        roost_domain_destroy(domain);
        roost_entry_destroy(entry);
        for (size_t i = 0; i < LENGTH_OF(stubs); i++) {
            assert_int_equal(call(stubs[i], 0), 0);
            assert_call_failed(ROOST_ERROR_GONE, kinds[which]);
            assert_int_equal(roost_body_behind(test->runtime, stubs[i]), 0);
        }
    }
}

TEST(new_code_at_a_freed_targets_address_gets_a_stub_that_works)
{
    open_client(test);
    roost_reservation *place;
    assert_ok(roost_reserve(test->root, ROOST_OPTIONS(roost_reservation_options, .code_size = 64),
                            &place));
    uintptr_t stale[FOLLOWER_COUNT] = {0};
    for (uint32_t version = 1; version <= 2; version++) {
        roost_builder_reset(test->builder);
        roost_builder_place(test->builder, place, roost_reservation_code(place));
        emit_return_number(test->builder, version);
        const roost_handle body = commit(test);
        for (follower which = 0; which < FOLLOWER_COUNT; which++) {
            const uintptr_t stub = follow(which, body.address);
            assert_int_equal(call(stub, 0), version);
            assert_true(stale[which] == 0 || call(stale[which], 0) == 0);
            stale[which] = stub;
        }
        free_code(body);
        roost_runtime_trim(test->runtime);
    }
}

TEST(stub_reaches_a_target_beyond_branch_range)
{
    open_client(test);
    const far_function far = map_far_function(9);
    for (follower which = 0; which < FOLLOWER_COUNT; which++) {
        assert_int_equal(call(follow(which, far.address), 0), 9);
    }
    return_addresses(far.surroundings);
}

TEST(entry_bound_to_another_entry_follows_it)
{
    open_client(test);
    const roost_handle first = install(test, 1);
    const roost_handle second = install(test, 2);
    roost_entry *inner = new_entry_to(test->root, first.address);
    const roost_entry *outer = new_entry_to(test->root, roost_entry_address(inner));
    assert_reaches(roost_entry_address(outer), first);
    assert_ok(roost_entry_bind(inner, second.address));
    assert_reaches(roost_entry_address(outer), second);
    roost_entry_destroy(inner);
    assert_int_equal(roost_entry_target(outer), 0);
}

#define ASKED 300

static uintptr_t asked_target;

static void *ask_for_wrappers(void *argument)
{
    uintptr_t *wrappers = argument;
    for (int32_t i = 0; i < ASKED; i++) {
        ensure(roost_wrap_adjust(client.test->root, asked_target, 0, i, &wrappers[i]) == ROOST_OK);
        ensure(call(wrappers[i], 1) == 1 + (uint64_t)i);
    }
    return NULL;
}

TEST(threads_that_ask_at_once_get_the_same_wrappers)
{
    static uintptr_t wrappers[2][ASKED];
    open_client(test);
    asked_target = first_argument_reader();
    const pthread_t other = start_thread(ask_for_wrappers, wrappers[0]);
    ask_for_wrappers(wrappers[1]);
    join_thread(other);
    assert_memory_equal(wrappers[0], wrappers[1], sizeof wrappers[0]);
    assert_int_equal(counter_value(test, "stubs.wrapper"), ASKED);
}
