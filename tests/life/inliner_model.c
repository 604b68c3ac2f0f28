/* The model answers a query by looking at every pair. */
#include "life/inliner_model.h"

static const struct {
    const char *name;
    roost_module_id id;
} members[CAST_SIZE] = {{"core", {{0}}},  {"core", {{[15] = 1}}}, {"core", {{0x80}}},
                        {"core2", {{0}}}, {"", {{[15] = 1}}},     {"\xc3\xa9", {{0}}}};

void intern_one(fixture *test, module_cast *cast, size_t index)
{
    assert_ok(roost_module_intern(test->runtime, members[index].name, &members[index].id,
                                  &cast->numbers[index]));
}

module_cast restart_with_cast(fixture *test)
{
    restart_with(test, (roost_runtime_options){0});
    module_cast cast = {0};
    for (size_t interned = 0; interned < CAST_SIZE;) {
        const size_t index = random_below(&test->random, CAST_SIZE);
        interned += cast.numbers[index] == 0;
        intern_one(test, &cast, index);
    }
    return cast;
}

/* Low tokens and low indexes are likelier, so that some inlinees have hundreds of inliners. */
static roost_method random_method(generator *random, unsigned token_bits)
{
    static const uint32_t edges[] = {INT32_MAX, (uint32_t)INT32_MAX + 1, UINT32_MAX - 1,
                                     UINT32_MAX};
    const roost_module index = random_below(random, 1 + random_below(random, CAST_SIZE));
    switch (random_below(random, 16)) {
    case 0:
        return (roost_method){index, edges[random_below(random, LENGTH_OF(edges))]};
    case 1:
        return (roost_method){index, random_half(random)};
    default:
        return (roost_method){index, (uint32_t)random_size(random, token_bits) - 1};
    }
}

void model_fill(pair_model *model, generator *random, size_t count)
{
    model->count = count;
    for (size_t i = 0; i < count; i++) {
        model->pairs[i].inlinee = random_method(random, 5);
        model->pairs[i].inliner = random_method(random, 10);
    }
}

void model_shuffle(pair_model *model, generator *random)
{
    for (size_t left = model->count; left > 1; left--) {
        model_pair *chosen = &model->pairs[random_below(random, left)];
        const model_pair last = model->pairs[left - 1];
        model->pairs[left - 1] = *chosen;
        *chosen = last;
    }
}

roost_method cast_method(const module_cast *cast, roost_method modelled)
{
    return (roost_method){cast->numbers[modelled.module], modelled.token};
}

void record_pairs(fixture *test, const module_cast *cast, const model_pair *pairs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_ok(roost_inliners_record(test->runtime, cast_method(cast, pairs[i].inlinee),
                                        cast_method(cast, pairs[i].inliner)));
    }
}

static int compare_methods(const void *left, const void *right)
{
    const roost_method *a = left;
    const roost_method *b = right;
    return a->module != b->module ? (a->module > b->module) - (a->module < b->module)
                                  : (a->token > b->token) - (a->token < b->token);
}

static roost_inliners_answer model_find(const pair_model *model, const module_cast *cast,
                                        roost_method inlinee, roost_method *inliners)
{
    size_t count = 0;
    for (size_t i = 0; i < model->count; i++) {
        if (compare_methods(&model->pairs[i].inlinee, &inlinee) == 0) {
            inliners[count++] = cast_method(cast, model->pairs[i].inliner);
        }
    }
    qsort(inliners, count, sizeof *inliners, compare_methods);
    roost_inliners_answer answer = {0};
    for (size_t i = 0; i < count; i++) {
        if (inliners[i].module == 0) {
            answer.is_incomplete = true;
        } else if (answer.count == 0 ||
                   compare_methods(&inliners[answer.count - 1], &inliners[i]) != 0) {
            inliners[answer.count++] = inliners[i];
        }
    }
    return answer;
}

static void assert_answer(fixture *test, roost_method inlinee, const roost_method *inliners,
                          roost_inliners_answer expected)
{
    static roost_method found[MOST_MODEL_PAIRS];
    roost_inliners_answer answer;
    assert_ok(roost_inliners_find(test->runtime, inlinee, found, LENGTH_OF(found), &answer));
    assert_int_equal(answer.count, expected.count);
    assert_int_equal(answer.is_incomplete, expected.is_incomplete);
    if (expected.count != 0) {
        assert_memory_equal(found, inliners, expected.count * sizeof *found);
    }
}

void assert_inliners(fixture *test, roost_method inlinee, const roost_method *expected,
                     size_t count)
{
    assert_answer(test, inlinee, expected, (roost_inliners_answer){.count = count});
}

static bool is_first_of_its_inlinee(const pair_model *model, size_t index)
{
    size_t first = 0;
    while (compare_methods(&model->pairs[first].inlinee, &model->pairs[index].inlinee) != 0) {
        first++;
    }
    return first == index;
}

void assert_answers_match(fixture *test, const module_cast *cast, const pair_model *model)
{
    static roost_method expected[MOST_MODEL_PAIRS];
    for (size_t i = 0; i < model->count; i++) {
        const roost_method inlinee = model->pairs[i].inlinee;
        if (cast->numbers[inlinee.module] == 0 || !is_first_of_its_inlinee(model, i)) {
            continue;
        }
        for (uint32_t step = 0; step < 3; step++) {
            const roost_method asked = {inlinee.module, inlinee.token - 1 + step};
            assert_answer(test, cast_method(cast, asked), expected,
                          model_find(model, cast, asked, expected));
        }
    }
}

saved_table save_modules(fixture *test, const roost_module *modules, size_t count)
{
    size_t needed = 0;
    assert_ok(roost_inliners_save(test->runtime, modules, count, NULL, 0, &needed));
    saved_table table = {malloc(needed), 0};
    assert_ok(roost_inliners_save(test->runtime, modules, count, table.bytes, needed, &table.size));
    assert_int_equal(table.size, needed);
    assert_ok(roost_inliners_verify(table.bytes, table.size));
    return table;
}

saved_table save_all(fixture *test)
{
    return save_modules(test, NULL, 0);
}

saved_table save_pairs(fixture *test, const model_pair *pairs, size_t count)
{
    const module_cast cast = restart_with_cast(test);
    record_pairs(test, &cast, pairs, count);
    return save_all(test);
}

roost_domain *attach_table(fixture *test, saved_table table)
{
    roost_domain *domain = new_domain(test->root, "table");
    assert_ok(roost_inliners_attach(domain, table.bytes, table.size));
    return domain;
}

void assert_tables_equal(saved_table actual, saved_table expected)
{
    assert_int_equal(actual.size, expected.size);
    assert_memory_equal(actual.bytes, expected.bytes, expected.size);
}
