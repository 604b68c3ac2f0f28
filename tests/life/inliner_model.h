/* A plain list of pairs to hold the inliner map against, and the steps that its tests share.
 *
 * The model's methods have their module's index in a fixed cast, whose names and ids overlap. So a
 * model outlasts a runtime, and can be held against one that numbers the modules otherwise. */
#ifndef ROOST_TESTS_LIFE_INLINER_MODEL_H
#define ROOST_TESTS_LIFE_INLINER_MODEL_H

#include "support/test.h"

#define CAST_SIZE 6
#define MOST_MODEL_PAIRS 2000

/* A runtime's number for each module of the cast, or zero if it has not interned it. */
typedef struct module_cast {
    roost_module numbers[CAST_SIZE];
} module_cast;

void intern_one(fixture *test, module_cast *cast, size_t index);

/* Replaces the runtime with one that has interned the whole cast, in a random order. */
module_cast restart_with_cast(fixture *test);

typedef struct model_pair {
    roost_method inlinee, inliner;
} model_pair;

typedef struct pair_model {
    model_pair pairs[MOST_MODEL_PAIRS]; /* with duplicates */
    size_t count;
} pair_model;

/* Mostly small tokens, which every module has, and some from the edges of the range. */
void model_fill(pair_model *model, generator *random, size_t count);
void model_shuffle(pair_model *model, generator *random);

roost_method cast_method(const module_cast *cast, roost_method modelled);
void record_pairs(fixture *test, const module_cast *cast, const model_pair *pairs, size_t count);

/* Asks about every inlinee of the model that the runtime can name, and about its neighbours. */
void assert_answers_match(fixture *test, const module_cast *cast, const pair_model *model);

/* The answer must be complete, and be exactly this. */
void assert_inliners(fixture *test, roost_method inlinee, const roost_method *expected,
                     size_t count);

static inline void assert_no_inliners(fixture *test, roost_method inlinee)
{
    assert_inliners(test, inlinee, NULL, 0);
}

#define assert_inliners_are(test, inlinee, ...)                                                    \
    assert_inliners(test, inlinee, (roost_method[]){__VA_ARGS__},                                  \
                    LENGTH_OF(((roost_method[]){__VA_ARGS__})))

/* In a block of exactly its size, to be given to free. */
typedef struct saved_table {
    uint8_t *bytes;
    size_t size;
} saved_table;

/* These verify what they save. */
saved_table save_modules(fixture *test, const roost_module *modules, size_t count);
saved_table save_all(fixture *test);

/* Saves the pairs from a runtime of their own, which replaces the fixture's. */
saved_table save_pairs(fixture *test, const model_pair *pairs, size_t count);

/* Attaches a table to a new domain. */
roost_domain *attach_table(fixture *test, saved_table table);

void assert_tables_equal(saved_table actual, saved_table expected);

#endif
