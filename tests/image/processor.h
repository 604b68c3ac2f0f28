/* What the tests of images know of the processor, from other sources than the library's. */
#ifndef ROOST_TESTS_IMAGE_PROCESSOR_H
#define ROOST_TESTS_IMAGE_PROCESSOR_H

#include <stdbool.h>
#include <stddef.h>

typedef struct architecture_facts {
    const char *name;
    const char *other_name;
    const char *kept_image; /* the names of files in kept/ */
    const char *other_kept_image;
    const char *common_features; /* two that any test machine has, in order of name */
    const char *same_features;   /* another way to list them */
    const char *foreign_feature;

    /* A setting of the environment under which a new process lacks a feature, or NULL. */
    const char *hiding;
    const char *hidden_feature;
} architecture_facts;

extern const architecture_facts architecture;

typedef struct known_feature {
    const char *name;
    bool is_present;
} known_feature;

/* Some features by number. The name is NULL past the last. */
known_feature feature_at(size_t number);

#endif
