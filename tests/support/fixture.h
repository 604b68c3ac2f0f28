/* What a test starts with, and the steps that most tests take. Functions that are given the fixture
 * assert that they succeed, so they are for the test's own thread. The rest serve on any. */
#ifndef ROOST_TESTS_SUPPORT_FIXTURE_H
#define ROOST_TESTS_SUPPORT_FIXTURE_H

#include "support/allocator.h"
#include "support/generator.h"

#include <roost/roost.h>

typedef struct fixture {
    test_allocator memory;
    generator random;
    roost_runtime *runtime;
    roost_domain *root;
    roost_builder *builder;
    roost_reader reader;
    bool reading;
} fixture;

void fixture_open(fixture *test);
void fixture_close(fixture *test);

/* Replaces the runtime and the builder. The size, the allocator and the back end are filled in. */
void restart_with(fixture *test, roost_runtime_options options);

/* Replaces the builder with one that has the stress option. */
void use_stress_builder(fixture *test);

/* The fixture's read section, which opens on first use and lasts until stop_reading. */
const roost_reader *reading(fixture *test);
void stop_reading(fixture *test);

/* The record that must hold `pc`, valid until stop_reading. */
const roost_code *record_at(fixture *test, uintptr_t pc);

/* These use a section of their own, so they hold nothing back. */
bool is_indexed(roost_runtime *runtime, uintptr_t pc);
bool is_gone(roost_runtime *runtime, roost_handle handle);
size_t count_records(roost_runtime *runtime);

int64_t counter_value(const fixture *test, const char *name);
roost_domain *new_domain(roost_domain *parent, const char *name);
roost_module new_module(fixture *test, const char *name);

/* Commits the builder to the root domain, and does not reset it. */
roost_handle commit(fixture *test);

/* Resets the builder, then installs a function that returns `value`, padded to `size` bytes if that
 * is more than it needs. `info` may be NULL. */
roost_status try_install(roost_builder *builder, roost_domain *domain, uint32_t value, size_t size,
                         const roost_code_info *info, roost_handle *handle);
roost_handle install_sized(fixture *test, uint32_t value, size_t size);
roost_handle install(fixture *test, uint32_t value);

/* A label bound to the end of the selected section. */
roost_label label_here(roost_builder *builder);

/* Appends a 64-bit word to a section, aligned, and returns its label. The selection stays. */
roost_label add_word(roost_builder *builder, roost_section section, uint64_t value);

uint64_t call(uintptr_t address, uint64_t argument);
uint64_t word_at(uintptr_t address);
bool is_filled_with(uintptr_t start, size_t size, uint8_t byte);

#endif
