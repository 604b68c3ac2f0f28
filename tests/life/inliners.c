/* Recording pairs and asking about them: alone, in races, and short of memory. */
#include "life/inliner_model.h"
#include "support/process.h"

static pair_model model;

TEST(recorded_pairs_are_found_in_order_and_once)
{
    const module_cast cast = restart_with_cast(test);
    model_fill(&model, &test->random, MOST_MODEL_PAIRS);
    size_t recorded = 0;
    for (model.count = 1; model.count <= MOST_MODEL_PAIRS; model.count *= 2) {
        record_pairs(test, &cast, model.pairs + recorded, model.count - recorded);
        recorded = model.count;
        assert_answers_match(test, &cast, &model);
    }
}

TEST(equal_tokens_in_different_modules_stay_apart)
{
    const roost_method a = {new_module(test, "a"), 7};
    const roost_method b = {new_module(test, "b"), 7};
    const roost_method c = {new_module(test, "c"), 7};
    assert_ok(roost_inliners_record(test->runtime, a, c));
    assert_ok(roost_inliners_record(test->runtime, a, b));
    assert_ok(roost_inliners_record(test->runtime, b, b));
    assert_inliners_are(test, a, b, c);
    assert_inliners_are(test, b, b);
    assert_no_inliners(test, c);
}

TEST(a_pair_needs_two_methods_of_known_modules)
{
    const roost_method method = {new_module(test, "known"), 1};
    const roost_method none = {0, 1};
    const roost_method unknown = {method.module + 1, 1};
    assert_ok(roost_inliners_record(test->runtime, method, none));
    assert_ok(roost_inliners_record(test->runtime, none, method));
    assert_status(roost_inliners_record(test->runtime, method, unknown), ROOST_ERROR_ARGUMENT);
    assert_status(roost_inliners_record(test->runtime, unknown, method), ROOST_ERROR_ARGUMENT);
    assert_contains(roost_error_message(), "no module 2");
    assert_no_inliners(test, method);
    assert_no_inliners(test, none);
    assert_no_inliners(test, unknown);
}

TEST(a_short_buffer_gets_the_first_inliners_and_the_full_count)
{
    enum {
        COUNT = 5
    };
    const roost_module module = new_module(test, "module");
    const roost_method inlinee = {module, 100};
    for (uint32_t token = COUNT; token != 0; token--) {
        assert_ok(roost_inliners_record(test->runtime, inlinee, (roost_method){module, token}));
    }
    for (size_t capacity = 0; capacity <= COUNT + 1; capacity++) {
        roost_method found[COUNT + 2] = {0};
        roost_inliners_answer answer;
        assert_ok(roost_inliners_find(test->runtime, inlinee, capacity != 0 ? found : NULL,
                                      capacity, &answer));
        assert_int_equal(answer.count, COUNT);
        for (size_t i = 0; i < LENGTH_OF(found); i++) {
            assert_int_equal(found[i].token, i < capacity && i < COUNT ? i + 1 : 0);
        }
    }
}

static void assert_inlined_by_first(fixture *test, roost_method inlinee, size_t count)
{
    roost_method *found = calloc(count, sizeof *found);
    roost_inliners_answer answer;
    assert_ok(roost_inliners_find(test->runtime, inlinee, found, count, &answer));
    assert_int_equal(answer.count, count);
    for (size_t token = 0; token < count; token++) {
        assert_int_equal(found[token].token, token);
    }
    free(found);
}

TEST(an_inlinee_can_have_a_hundred_thousand_inliners)
{
    enum {
        COUNT = 100000
    };
    const roost_method popular = {new_module(test, "module"), 1};
    for (uint32_t token = COUNT; token-- != 0;) {
        assert_ok(
            roost_inliners_record(test->runtime, popular, (roost_method){popular.module, token}));
    }
    assert_inlined_by_first(test, popular, COUNT);
    const saved_table table = save_all(test);
    assert_in_range(table.size, 1, COUNT);

    restart_with(test, (roost_runtime_options){0});
    assert_int_equal(new_module(test, "module"), popular.module);
    roost_domain *domain = attach_table(test, table);
    assert_inlined_by_first(test, popular, COUNT);
    roost_domain_destroy(domain);
    free(table.bytes);
}

TEST(recording_a_pair_again_does_not_grow_the_map)
{
    const module_cast cast = restart_with_cast(test);
    model_fill(&model, &test->random, 100);
    record_pairs(test, &cast, model.pairs, model.count);
    record_pairs(test, &cast, model.pairs, 1);
    const size_t before = test->memory.live_bytes;
    for (int round = 0; round < 10; round++) {
        record_pairs(test, &cast, model.pairs, model.count);
    }
    assert_int_equal(test->memory.live_bytes, before);
}

/* Races. */

#define RACERS 4

typedef struct race {
    fixture *test;
    module_cast cast;
    saved_table table; /* of the first half of the model */
    _Atomic size_t started;
} race;

static size_t count_inliners(const race *shared, roost_method modelled)
{
    roost_inliners_answer answer;
    ensure(roost_inliners_find(shared->test->runtime, cast_method(&shared->cast, modelled), NULL, 0,
                               &answer) == ROOST_OK);
    return answer.count;
}

/* The table's bytes go as soon as its domain has, while other threads are asking. */
static void attach_for_a_moment(const race *shared, size_t pair)
{
    uint8_t *bytes = malloc(shared->table.size);
    memcpy(bytes, shared->table.bytes, shared->table.size);
    roost_domain *domain;
    ensure(roost_domain_create(shared->test->root, NULL, &domain) == ROOST_OK);
    ensure(roost_inliners_attach(domain, bytes, shared->table.size) == ROOST_OK);
    ensure(count_inliners(shared, model.pairs[pair / 2].inlinee) != 0);
    roost_domain_destroy(domain);
    free(bytes);
}

static void save_what_is_there(const race *shared)
{
    uint8_t bytes[32 * KIB];
    size_t size;
    ensure(roost_inliners_save(shared->test->runtime, NULL, 0, bytes, sizeof bytes, &size) ==
           ROOST_OK);
    ensure(size <= sizeof bytes && roost_inliners_verify(bytes, size) == ROOST_OK);
}

/* Each racer records every pair, starting from a place of its own. */
static void *run_racer(void *argument)
{
    race *shared = argument;
    const size_t start = shared->started++ * model.count / RACERS;
    for (size_t step = 0; step < model.count; step++) {
        const size_t at = (start + step) % model.count;
        const model_pair pair = model.pairs[at];
        ensure(roost_inliners_record(shared->test->runtime,
                                     cast_method(&shared->cast, pair.inlinee),
                                     cast_method(&shared->cast, pair.inliner)) == ROOST_OK);
        ensure(count_inliners(shared, pair.inlinee) != 0);
        if (step % 8 == 0) {
            attach_for_a_moment(shared, at);
        }
        if (step % 256 == 0) {
            save_what_is_there(shared);
        }
    }
    return NULL;
}

TEST(racing_threads_leave_the_same_map_as_one)
{
    model_fill(&model, &test->random, repetitions(MOST_MODEL_PAIRS));
    const saved_table expected = save_pairs(test, model.pairs, model.count);
    race shared = {test, .table = save_pairs(test, model.pairs, model.count / 2)};
    shared.cast = restart_with_cast(test);
    pthread_t racers[RACERS];
    for (size_t i = 0; i < RACERS; i++) {
        racers[i] = start_thread(run_racer, &shared);
    }
    for (size_t i = 0; i < RACERS; i++) {
        join_thread(racers[i]);
    }
    assert_answers_match(test, &shared.cast, &model);
    const saved_table actual = save_all(test);
    assert_tables_equal(actual, expected);
    free(actual.bytes);
    free(expected.bytes);
    free(shared.table.bytes);
}

/* Lack of memory. */

typedef struct frugal_work {
    module_cast cast;
    saved_table table;
    model_pair pair;
    roost_inliners_answer answer;
} frugal_work;

typedef roost_status frugal_step(fixture *test, frugal_work *work);

/* Refuses the step's first allocation, then its second, and so on until it needs no more. Returns
 * how often it failed. */
static size_t fail_each_allocation(fixture *test, frugal_step *step, frugal_work *work)
{
    const size_t before = test->memory.live_bytes;
    for (size_t granted = 0;; granted++) {
        allocator_fail(&test->memory, granted, 1);
        const roost_status status = step(test, work);
        allocator_recover(&test->memory);
        if (test->memory.refusals == 0) {
            assert_ok(status);
            return granted;
        }
        assert_status(status, ROOST_ERROR_MEMORY);
        assert_int_equal(test->memory.live_bytes, before);
    }
}

static roost_status record_step(fixture *test, frugal_work *work)
{
    return roost_inliners_record(test->runtime, cast_method(&work->cast, work->pair.inlinee),
                                 cast_method(&work->cast, work->pair.inliner));
}

static roost_status save_step(fixture *test, frugal_work *work)
{
    return roost_inliners_save(test->runtime, NULL, 0, work->table.bytes, work->table.size,
                               &work->table.size);
}

static roost_status attach_step(fixture *test, frugal_work *work)
{
    return roost_inliners_attach(test->root, work->table.bytes, work->table.size);
}

static roost_status find_step(fixture *test, frugal_work *work)
{
    return roost_inliners_find(test->runtime, cast_method(&work->cast, work->pair.inlinee), NULL, 0,
                               &work->answer);
}

TEST(failing_each_allocation_in_turn_changes_nothing)
{
    model_fill(&model, &test->random, MOST_MODEL_PAIRS);
    const saved_table expected = save_pairs(test, model.pairs, model.count);
    frugal_work work = {restart_with_cast(test), .table = {malloc(expected.size), expected.size}};
    size_t growths = 0;
    for (size_t i = 0; i < model.count; i++) {
        work.pair = model.pairs[i];
        growths += fail_each_allocation(test, record_step, &work);
    }
    assert_in_range(growths, 2, 16);
    assert_true(fail_each_allocation(test, save_step, &work) > 8);
    assert_tables_equal(work.table, expected);

    work.pair.inlinee = (roost_method){0, 0}; /* the model's most popular */
    assert_ok(find_step(test, &work));
    const size_t count = work.answer.count;
    assert_int_equal(fail_each_allocation(test, attach_step, &work), 1);
    assert_true(fail_each_allocation(test, find_step, &work) > 2);
    assert_int_equal(work.answer.count, count);
    assert_answers_match(test, &work.cast, &model);

    restart_with(test, (roost_runtime_options){0});
    free(work.table.bytes);
    free(expected.bytes);
}
