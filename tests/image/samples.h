/* Samples are random units with every kind of table and target. Their functions run: each mixes its
 * argument with what its targets hold, so a wrong address gives a wrong result. */
#ifndef ROOST_TESTS_IMAGE_SAMPLES_H
#define ROOST_TESTS_IMAGE_SAMPLES_H

#include "image/host.h"

#define MOST_SAMPLE_FUNCTIONS 4

/* Gives a new runtime the samples' modules, callees and bindings. The modules' numbers and the
 * targets' addresses depend on `variant`, but what the samples compute does not. */
void furnish_samples(uint32_t variant);

/* Resets a builder and gives it the sample of this number. Returns how many functions that has. Any
 * thread may do this. */
uint32_t emit_sample(roost_builder *builder, uint32_t sample);

/* The name of one of a sample's functions, until this thread asks again. */
const char *sample_name(uint32_t sample, uint32_t function);

/* Has the host's writer save the first `count` samples. */
saved_image save_samples(uint32_t count);

#endif
