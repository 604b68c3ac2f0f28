/* The optional features of processors, by the names that images hold. */
#ifndef ROOST_ARCH_FEATURE_H
#define ROOST_ARCH_FEATURE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct processor_feature {
    const char *name;
    uint32_t code; /* the architecture's own */
} processor_feature;

/* A name for several features, with commas between. */
typedef struct feature_group {
    const char *name;
    const char *members;
} feature_group;

/* Each ends with a NULL name. There are at most 64 features, in order of name. */
extern const processor_feature arch_features[];
extern const feature_group arch_feature_groups[];

/* Whether the processor has it, and the system lets programs use it. */
bool arch_has_feature(const processor_feature *feature);

#endif
