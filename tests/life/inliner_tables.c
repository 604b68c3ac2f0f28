/* Saving inliner maps, and searching them in other runtimes. */
#include "life/inliner_model.h"

static pair_model model;

TEST(the_saved_bytes_owe_nothing_to_the_order_of_pairs_or_modules)
{
    model_fill(&model, &test->random, MOST_MODEL_PAIRS);
    const saved_table first = save_pairs(test, model.pairs, model.count);
    for (int round = 0; round < 8; round++) {
        model_shuffle(&model, &test->random);
        const module_cast cast = restart_with_cast(test);
        new_module(test, "in no pair");
        record_pairs(test, &cast, model.pairs, random_below(&test->random, model.count));
        record_pairs(test, &cast, model.pairs, model.count);
        const saved_table again = save_all(test);
        assert_tables_equal(again, first);
        free(again.bytes);
    }
    free(first.bytes);
}

TEST(a_table_of_any_size_answers_as_the_model_does)
{
    for (size_t count = 0; count <= MOST_MODEL_PAIRS; count += 1 + count / 2) {
        model_fill(&model, &test->random, count);
        const saved_table table = save_pairs(test, model.pairs, model.count);
        const module_cast cast = restart_with_cast(test);
        roost_domain *domain = attach_table(test, table);
        assert_answers_match(test, &cast, &model);
        assert_no_inliners(test, (roost_method){new_module(test, "in no pair"), 0});
        roost_domain_destroy(domain);
        free(table.bytes);
    }
}

TEST(every_difference_between_extreme_tokens_survives_saving)
{
    static const uint32_t tokens[] = {0, 1, INT32_MAX, (uint32_t)INT32_MAX + 1, UINT32_MAX};
    const size_t choices = LENGTH_OF(tokens);
    for (size_t choice = 0; choice < choices * choices; choice++) {
        const uint32_t from = tokens[choice / choices];
        const uint32_t to = tokens[choice % choices];
        /* Neighbours in the table: two inliners, two inlinees, and two modules of inliners. */
        const model_pair pairs[] = {{{0, 0}, {1, from}},  {{0, 0}, {1, to}},   {{1, from}, {1, to}},
                                    {{1, to}, {1, from}}, {{2, 0}, {0, from}}, {{2, 0}, {1, to}}};
        memcpy(model.pairs, pairs, sizeof pairs);
        model.count = LENGTH_OF(pairs);
        const saved_table table = save_pairs(test, model.pairs, model.count);
        const module_cast cast = restart_with_cast(test);
        roost_domain *domain = attach_table(test, table);
        assert_answers_match(test, &cast, &model);
        roost_domain_destroy(domain);
        free(table.bytes);
    }
}

TEST(an_answer_is_incomplete_until_the_inliners_modules_are_interned)
{
    model_fill(&model, &test->random, 500);
    const saved_table table = save_pairs(test, model.pairs, model.count);
    restart_with(test, (roost_runtime_options){0});
    roost_domain *domain = attach_table(test, table);
    module_cast cast = {0};
    for (size_t index = 0; index < CAST_SIZE; index++) {
        intern_one(test, &cast, index);
        assert_answers_match(test, &cast, &model);
    }
    roost_domain_destroy(domain);
    free(table.bytes);
}

TEST(a_module_of_the_same_name_and_another_id_is_a_stranger)
{
    const model_pair pair = {{0, 5}, {1, 6}};
    const saved_table table = save_pairs(test, &pair, 1);
    restart_with(test, (roost_runtime_options){0});
    roost_domain *domain = attach_table(test, table);
    module_cast cast = {0};
    intern_one(test, &cast, 0);
    intern_one(test, &cast, 2);
    assert_no_inliners(test, (roost_method){cast.numbers[2], 5});

    roost_inliners_answer answer;
    assert_ok(
        roost_inliners_find(test->runtime, cast_method(&cast, pair.inlinee), NULL, 0, &answer));
    assert_true(answer.is_incomplete);
    assert_int_equal(answer.count, 0);
    intern_one(test, &cast, 1);
    assert_inliners_are(test, cast_method(&cast, pair.inlinee), cast_method(&cast, pair.inliner));
    roost_domain_destroy(domain);
    free(table.bytes);
}

TEST(overlapping_tables_merge_with_the_map_and_leave_with_their_domains)
{
    enum {
        TABLES = 3,
        STRIDE = 300,
        SPAN = 500
    };
    model_fill(&model, &test->random, TABLES * STRIDE + SPAN);
    saved_table tables[TABLES];
    for (size_t i = 0; i < TABLES; i++) {
        tables[i] = save_pairs(test, model.pairs + (i + 1) * STRIDE, SPAN);
    }
    const saved_table own = save_pairs(test, model.pairs, SPAN);
    const module_cast cast = restart_with_cast(test);
    record_pairs(test, &cast, model.pairs, SPAN);
    roost_domain *domains[TABLES];
    for (size_t i = 0; i < TABLES; i++) {
        domains[i] = attach_table(test, tables[i]);
    }
    const saved_table without_attached = save_all(test);
    assert_tables_equal(without_attached, own);

    for (size_t i = TABLES; i-- != 0; model.count -= STRIDE) {
        assert_answers_match(test, &cast, &model);
        roost_domain_destroy(domains[i]);
        free(tables[i].bytes);
    }
    assert_answers_match(test, &cast, &model);
    free(without_attached.bytes);
    free(own.bytes);
}

TEST(saving_some_modules_is_as_if_only_they_had_inlined)
{
    static pair_model chosen;
    model_fill(&model, &test->random, 500);
    for (unsigned subset = 0; subset < 1U << CAST_SIZE; subset += 7) {
        chosen.count = 0;
        for (size_t i = 0; i < model.count; i++) {
            if (subset >> model.pairs[i].inliner.module & 1) {
                chosen.pairs[chosen.count++] = model.pairs[i];
            }
        }
        const saved_table expected = save_pairs(test, chosen.pairs, chosen.count);
        const module_cast cast = restart_with_cast(test);
        record_pairs(test, &cast, model.pairs, model.count);
        roost_module modules[CAST_SIZE];
        size_t count = 0;
        for (size_t index = 0; index < CAST_SIZE; index++) {
            modules[count] = cast.numbers[index];
            count += subset >> index & 1;
        }
        const saved_table actual = save_modules(test, modules, count);
        assert_tables_equal(actual, expected);
        free(actual.bytes);
        free(expected.bytes);
    }
}

TEST(saving_an_unknown_module_is_refused)
{
    const roost_module modules[] = {0, new_module(test, "known") + 1};
    for (size_t i = 0; i < LENGTH_OF(modules); i++) {
        size_t size;
        assert_status(roost_inliners_save(test->runtime, &modules[i], 1, NULL, 0, &size),
                      ROOST_ERROR_ARGUMENT);
        assert_contains(roost_error_message(), "no module");
    }
}

TEST(a_buffer_that_is_too_short_gets_the_size_and_no_bytes)
{
    model_fill(&model, &test->random, 100);
    const saved_table table = save_pairs(test, model.pairs, model.count);
    memset(table.bytes, 0xee, table.size);
    size_t size;
    assert_ok(roost_inliners_save(test->runtime, NULL, 0, table.bytes, table.size - 1, &size));
    assert_int_equal(size, table.size);
    assert_true(is_filled_with((uintptr_t)table.bytes, table.size, 0xee));
    free(table.bytes);
}

#define MODULES 1000

/* Replaces the runtime with one whose modules are named by their indexes, and interned in steps of
 * `stride`. */
static void restart_with_many(fixture *test, roost_module modules[MODULES], size_t stride)
{
    restart_with(test, (roost_runtime_options){0});
    for (size_t i = 0; i < MODULES; i++) {
        char name[32];
        snprintf(name, sizeof name, "%zu", i * stride % MODULES);
        modules[i * stride % MODULES] = new_module(test, name);
    }
}

TEST(a_table_can_span_a_thousand_modules)
{
    roost_module modules[MODULES];
    restart_with_many(test, modules, 1);
    for (size_t i = 0; i < MODULES; i++) {
        assert_ok(roost_inliners_record(test->runtime, (roost_method){modules[i], 1},
                                        (roost_method){modules[i * i % MODULES], 2}));
    }
    const saved_table table = save_all(test);
    restart_with_many(test, modules, 7);
    roost_domain *domain = attach_table(test, table);
    for (size_t i = 0; i < MODULES; i++) {
        assert_inliners_are(test, ((roost_method){modules[i], 1}), {modules[i * i % MODULES], 2});
    }
    roost_domain_destroy(domain);
    free(table.bytes);
}

TEST(a_dump_lists_modules_by_name_and_then_the_pairs)
{
    roost_module app;
    const roost_module library = new_module(test, "lib\033\"");
    assert_ok(
        roost_module_intern(test->runtime, "app", &(roost_module_id){{0xab, [15] = 1}}, &app));
    const roost_method helper = {library, UINT32_MAX};
    assert_ok(roost_inliners_record(test->runtime, helper, (roost_method){library, 3}));
    assert_ok(roost_inliners_record(test->runtime, helper, (roost_method){app, 9}));
    assert_ok(roost_inliners_record(test->runtime, (roost_method){app, 0}, (roost_method){app, 9}));
    const saved_table table = save_all(test);

    char text[256] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    assert_ok(roost_inliners_dump(table.bytes, table.size, stream));
    fclose(stream);
    assert_string_equal(text, "module 1 ab000000000000000000000000000001 \"app\"\n"
                              "module 2 00000000000000000000000000000000 \"lib\\x1b\\\"\"\n"
                              "1:0 in 1:9\n"
                              "2:4294967295 in 1:9\n"
                              "2:4294967295 in 2:3\n");

    stream = fmemopen(text, sizeof text, "r");
    assert_status(roost_inliners_dump(table.bytes, table.size, stream), ROOST_ERROR_SYSTEM);
    fclose(stream);
    free(table.bytes);
}
