/* What becomes of a resolver's answer: slots, tables and their collisions, and caches. */
#include "dispatch/world.h"
#include "stack/chain.h"

#define MOST_COLLISIONS 10

TEST(unresolved_slots_share_one_stub_for_each_index)
{
    open_world(test);
    for (uint32_t slot = 0; slot < METHOD_COUNT; slot++) {
        uintptr_t stub;
        assert_ok(roost_virtual_stub(world.dispatcher, slot, &stub));
        assert_int_equal(slots_of(0)[slot], stub);
        assert_int_equal(slots_of(1)[slot], stub);
        assert_int_not_equal(slots_of(0)[(slot + 1) % METHOD_COUNT], stub);
    }
}

TEST(virtual_call_changes_one_slot_of_one_type)
{
    open_world(test);
    static type_storage expected[TYPE_COUNT];
    memcpy(expected, world.types, sizeof expected);
    const message sent = {BY_SLOT, 3, 17};
    assert_resolves(sent);
    expected[sent.type].in_place[sent.method] = answer_to(sent)->target;
    assert_memory_equal(world.types, expected, sizeof expected);
}

TEST(stale_copy_of_an_unresolved_stub_finds_the_answer_without_asking)
{
    open_world(test);
    for (EACH_PATH(sent)) {
        const uintptr_t stub = address_for(sent);
        assert_resolves(sent);
        const size_t questions = world.questions;
        assert_int_equal(call_keyed(stub, instance_of(sent.type), key_for(sent)), number_of(sent));
        assert_int_equal(world.questions, questions);
    }
}

TEST(interface_method_is_resolved_once_for_all_three_paths)
{
    open_world(test);
    for (call_path first = BY_TABLE; first <= BY_INTERFACE_STUB; first++) {
        const message sent = {first, 0, first};
        assert_resolves(sent);
        for (message again = {BY_TABLE, 0, first}; again.path <= BY_INTERFACE_STUB; again.path++) {
            assert_bound(again);
        }
    }
}

TEST(families_keep_the_same_slot_and_key_apart)
{
    open_world(test);
    const message messages[] = {{BY_SLOT, 0, 0},         {BY_SLOT, 0, 1},
                                {BY_TABLE, 0, 0},        {BY_GENERIC_STUB, 0, 0},
                                {BY_GENERIC_STUB, 0, 1}, {BY_GENERIC_STUB, 0, 2}};
    for (size_t i = 0; i < LENGTH_OF(messages); i++) {
        assert_resolves(messages[i]);
    }
    for (size_t i = 0; i < LENGTH_OF(messages); i++) {
        assert_bound(messages[i]);
    }
}

static void assert_table_finds(size_t type, size_t method_count)
{
    const int64_t trampolines = sum_of_counters("trampolines.");
    for (message sent = {BY_TABLE, type, 0}; sent.method < method_count; sent.method++) {
        assert_bound(sent);
    }
    assert_int_equal(sum_of_counters("trampolines."), trampolines);
}

/* The keys differ by multiples of `step`, in a random order. */
static void assert_collisions_are_told_apart(fixture *test, uint64_t first, uint64_t step)
{
    open_world(test);
    for (size_t i = 0; i < MOST_COLLISIONS; i++) {
        const size_t other = random_below(&test->random, i + 1);
        world.keys[i] = world.keys[other];
        world.keys[other] = first + i * step * TABLE_SIZE;
    }
    for (size_t count = 1; count <= MOST_COLLISIONS; count++) {
        for (size_t type = 0; type < 2; type++) {
            const message sent = {BY_TABLE, type, count - 1};
            assert_ptr_equal(table_position(type, sent.method), table_position(type, 0));
            assert_resolves(sent);
            assert_table_finds(type, count);
        }
        assert_ok(roost_runtime_verify(test->runtime));
    }
}

TEST(one_to_ten_small_keys_share_a_position)
{
    assert_collisions_are_told_apart(test, 0, 1);
}

TEST(one_to_ten_keys_that_differ_only_in_their_high_halves_share_a_position)
{
    assert_collisions_are_told_apart(test, 5, UINT64_C(1) << 32);
}

TEST(one_to_ten_keys_around_the_limits_of_signed_numbers_share_a_position)
{
    assert_collisions_are_told_apart(test, INT32_MAX - 5 * TABLE_SIZE, 1);
    assert_collisions_are_told_apart(test, UINT32_MAX - 5 * TABLE_SIZE, 1);
    assert_collisions_are_told_apart(test, INT64_MAX - 5 * TABLE_SIZE, 1);
    assert_collisions_are_told_apart(test, UINT64_MAX - 9 * TABLE_SIZE, 1);
}

TEST(every_key_of_a_type_shares_a_table_of_one_position)
{
    open_world(test);
    use_layout((roost_dispatcher_options){.table_size = 1});
    for (message sent = {BY_TABLE, 0, 0}; sent.method < METHOD_COUNT; sent.method++) {
        assert_resolves(sent);
    }
    assert_table_finds(0, METHOD_COUNT);
}

TEST(exclusive_answer_goes_straight_into_the_table)
{
    open_world(test);
    const message exclusive = {BY_TABLE, 0, 9};
    const message checked = {BY_TABLE, 1, 9};
    answer_to(exclusive)->exclusive = true;
    const int64_t stubs = counter_value(test, "stubs.table");
    assert_resolves(exclusive);
    assert_int_equal(address_for(exclusive), answer_to(exclusive)->target);
    assert_int_equal(counter_value(test, "stubs.table"), stubs);

    assert_resolves(checked);
    assert_int_not_equal(address_for(checked), answer_to(checked)->target);

    roost_type_unbind(world.dispatcher, type_address(exclusive.type));
    assert_resolves(exclusive);
}

TEST(transient_answer_serves_one_call)
{
    open_world(test);
    for (EACH_PATH(sent)) {
        const int64_t resolutions = counter_value(test, "resolutions");
        answer_to(sent)->transient = true;
        answer_to(sent)->exclusive = true;
        assert_resolves(sent);
        assert_resolves(sent);
        assert_int_equal(counter_value(test, "resolutions"), resolutions);
        answer_to(sent)->transient = false;
        assert_resolves(sent);
        assert_bound(sent);
        assert_int_equal(counter_value(test, "resolutions"), resolutions + 1);
    }
}

static roost_cache_state state_of(const roost_cache *cache)
{
    return roost_cache_state_of(world.dispatcher, cache, NULL);
}

static void assert_cache_has_met_only(const roost_cache *cache, size_t type)
{
    uintptr_t met = 0;
    assert_int_equal(roost_cache_state_of(world.dispatcher, cache, &met), ROOST_CACHE_ONE_TYPE);
    assert_int_equal(met, type_address(type));
}

TEST(cache_goes_from_unresolved_to_one_type_to_shared_for_good)
{
    open_world(test);
    const message first = {BY_CACHE, 2, 5};
    const message second = {BY_CACHE, 4, 5};
    const roost_cache *cache = &world.caches[5];
    assert_int_equal(state_of(cache), ROOST_CACHE_UNRESOLVED);
    assert_resolves(first);
    assert_bound(first);
    assert_cache_has_met_only(cache, first.type);
    assert_int_equal(state_of(&world.caches[6]), ROOST_CACHE_UNRESOLVED);

    assert_resolves(second);
    assert_int_equal(state_of(cache), ROOST_CACHE_SHARED);
    const int64_t trampolines = sum_of_counters("trampolines.");
    assert_bound(first);
    assert_bound(second);
    assert_int_equal(sum_of_counters("trampolines."), trampolines);
    assert_int_equal(state_of(cache), ROOST_CACHE_SHARED);
}

TEST(cache_notes_types_that_other_calls_have_resolved)
{
    open_world(test);
    for (message sent = {BY_INTERFACE_STUB, 0, 5}; sent.type < 2; sent.type++) {
        assert_resolves(sent);
    }
    assert_bound(((message){BY_CACHE, 1, 5}));
    assert_cache_has_met_only(&world.caches[5], 1);
    assert_bound(((message){BY_CACHE, 0, 5}));
    assert_int_equal(state_of(&world.caches[5]), ROOST_CACHE_SHARED);
}

TEST(cache_remembers_no_type_whose_answer_was_not_kept)
{
    open_world(test);
    const message transient = {BY_CACHE, 0, 5};
    const message missing = {BY_CACHE, 1, 5};
    answer_to(transient)->transient = true;
    *answer_to(missing) = (answer){.status = ROOST_ERROR_MISSING};
    assert_resolves(transient);
    assert_resolves_to(missing, 0);
    assert_int_equal(state_of(&world.caches[5]), ROOST_CACHE_UNRESOLVED);
}

TEST(builder_gives_each_cached_call_a_cache_of_its_own)
{
    open_world(test);
    roost_label caches[2];
    for (size_t i = 0; i < LENGTH_OF(caches); i++) {
        roost_builder_begin_function(test->builder, NULL);
        caches[i] = roost_builder_cached_call(test->builder, world.dispatcher, world.keys[5],
                                              ROOST_SITE_TAIL);
    }
    assert_ok(roost_builder_commit(test->builder, world.domain, NULL));
    for (uint32_t i = 0; i < LENGTH_OF(caches); i++) {
        const roost_cache *cache = (roost_cache *)roost_builder_address(test->builder, caches[i]);
        assert_int_equal(state_of(cache), ROOST_CACHE_UNRESOLVED);
        assert_int_equal(call(roost_builder_function(test->builder, i).address, instance_of(i)),
                         number_of((message){BY_CACHE, i, 5}));
        assert_cache_has_met_only(cache, i);
    }
}

static struct {
    roost_stack *stack;
    roost_status status;
    uintptr_t root;
} scan;

static uintptr_t note_root(void *user, uintptr_t object)
{
    (void)user;
    scan.root = object;
    return object;
}

static void scan_stack(roost_invocation *call)
{
    (void)call;
    scan.root = 0;
    scan.status = roost_update_stack(scan.stack, ROOST_OPTIONS(roost_collector, .move = note_root));
}

TEST(call_can_be_scanned_only_with_a_signature)
{
    open_world(test);
    scan.stack = own_stack(test);
    world.hook = scan_stack;
    for (EACH_PATH(sent)) {
        assert_resolves(sent);
        assert_int_equal(scan.status, ROOST_ERROR_UNMAPPED);
    }

    const roost_signature *signature;
    assert_ok(roost_signature_intern(
        test->runtime, ROOST_OPTIONS(roost_signature_options, .references = 1), &signature));
    use_layout((roost_dispatcher_options){.signature = signature});
    for (EACH_PATH(sent)) {
        assert_resolves(sent);
        assert_ok(scan.status);
        assert_int_equal(scan.root, instance_of(sent.type));
    }
}
