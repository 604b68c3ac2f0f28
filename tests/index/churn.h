/* Code that comes and goes, and a signal-safe reader that checks whatever it finds of it. Each
 * piece's name, attachment and size follow from its token, so a record that is half made or already
 * reused gives itself away. */
#ifndef ROOST_TESTS_INDEX_CHURN_H
#define ROOST_TESTS_INDEX_CHURN_H

#include "support/test.h"

#define CHURN_SLOTS 16
#define CHURN_WRITERS 2

typedef struct churn_writer {
    struct churn *shared;
    roost_builder *builder;
    roost_domain *domain;
    generator random;
    roost_handle live[CHURN_SLOTS];
    _Atomic uintptr_t hints[CHURN_SLOTS]; /* where code is, or lately was */
} churn_writer;

typedef struct churn {
    roost_runtime *runtime;
    roost_module module;
    roost_handle lasting[CHURN_SLOTS]; /* in among the rest, and never freed */
    churn_writer writers[CHURN_WRITERS];
    _Atomic size_t probes;
    _Atomic size_t sightings; /* of passing code */
} churn;

void churn_begin(churn *shared, fixture *test);
void churn_end(churn *shared);

/* Frees a piece and installs or registers another. Now and then it trims the runtime, or destroys
 * the writer's whole domain. */
void churn_step(churn_writer *writer);

/* Looks up lasting and passing code in a section of its own. `meanwhile`, which may be NULL, runs
 * while it holds a record. Signal-safe. */
void churn_probe(churn *shared, void (*meanwhile)(void));

#endif
