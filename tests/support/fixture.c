/* Setting up, tearing down, and the common steps. */
#include "support/test.h"

static void start_runtime(fixture *test, roost_runtime_options options)
{
    options.struct_size = sizeof options;
    options.allocator = test->memory.hooks;
    if (options.backend == ROOST_BACKEND_AUTOMATIC) {
        options.backend = chosen_backend();
    }
    assert_ok(roost_runtime_create(&options, &test->runtime));
    test->root = roost_runtime_root(test->runtime);
    assert_ok(roost_builder_create(test->runtime, NULL, &test->builder));
}

void fixture_open(fixture *test)
{
    *test = (fixture){.random = {chosen_seed()}};
    allocator_init(&test->memory);
    start_runtime(test, (roost_runtime_options){0});
}

void fixture_close(fixture *test)
{
    allocator_recover(&test->memory);
    stop_reading(test);
    assert_ok(roost_runtime_verify(test->runtime));
    roost_builder_destroy(test->builder);
    roost_runtime_destroy(test->runtime);
    assert_int_equal(test->memory.live_blocks, 0);
}

void restart_with(fixture *test, roost_runtime_options options)
{
    fixture_close(test);
    start_runtime(test, options);
}

void use_stress_builder(fixture *test)
{
    roost_builder_destroy(test->builder);
    assert_ok(roost_builder_create(
        test->runtime, ROOST_OPTIONS(roost_builder_options, .stress = true), &test->builder));
}

const roost_reader *reading(fixture *test)
{
    if (!test->reading) {
        roost_read_begin(test->runtime, &test->reader);
        test->reading = true;
    }
    return &test->reader;
}

void stop_reading(fixture *test)
{
    if (test->reading) {
        roost_read_end(&test->reader);
        test->reading = false;
    }
}

const roost_code *record_at(fixture *test, uintptr_t pc)
{
    const roost_code *code = roost_lookup(reading(test), pc);
    assert_non_null(code);
    return code;
}

bool is_indexed(roost_runtime *runtime, uintptr_t pc)
{
    roost_reader reader;
    roost_read_begin(runtime, &reader);
    const bool found = roost_lookup(&reader, pc) != NULL;
    roost_read_end(&reader);
    return found;
}

bool is_gone(roost_runtime *runtime, roost_handle handle)
{
    roost_reader reader;
    roost_read_begin(runtime, &reader);
    const bool gone = roost_lookup_handle(&reader, handle) == NULL;
    roost_read_end(&reader);
    return gone;
}

size_t count_records(roost_runtime *runtime)
{
    roost_reader reader;
    roost_read_begin(runtime, &reader);
    size_t count = 0;
    for (const roost_code *code = NULL; (code = roost_lookup_next(&reader, code));) {
        count++;
    }
    roost_read_end(&reader);
    return count;
}

int64_t counter_value(const fixture *test, const char *name)
{
    const roost_counter *counter = roost_counter_find(test->runtime, name);
    assert_non_null(counter);
    return roost_counter_value(counter);
}

roost_domain *new_domain(roost_domain *parent, const char *name)
{
    roost_domain *domain = NULL;
    ensure(roost_domain_create(parent, name, &domain) == ROOST_OK);
    return domain;
}

roost_module new_module(fixture *test, const char *name)
{
    roost_module module = 0;
    assert_ok(roost_module_intern(test->runtime, name, NULL, &module));
    return module;
}

roost_handle commit(fixture *test)
{
    roost_handle handle;
    assert_ok(roost_builder_commit(test->builder, test->root, &handle));
    return handle;
}

roost_status try_install(roost_builder *builder, roost_domain *domain, uint32_t value, size_t size,
                         const roost_code_info *info, roost_handle *handle)
{
    roost_builder_reset(builder);
    roost_builder_begin_function(builder, info);
    emit_return_number(builder, value);
    const size_t used = roost_builder_here(builder).offset;
    if (size > used) {
        roost_builder_append(builder, NULL, size - used);
    }
    return roost_builder_commit(builder, domain, handle);
}

roost_handle install_sized(fixture *test, uint32_t value, size_t size)
{
    roost_handle handle;
    assert_ok(try_install(test->builder, test->root, value, size, NULL, &handle));
    roost_builder_reset(test->builder);
    return handle;
}

roost_handle install(fixture *test, uint32_t value)
{
    return install_sized(test, value, 0);
}

roost_label label_here(roost_builder *builder)
{
    const roost_label label = roost_builder_new_label(builder);
    roost_builder_bind_label(builder, label);
    return label;
}

roost_label add_word(roost_builder *builder, roost_section section, uint64_t value)
{
    const roost_section selected = roost_builder_select(builder, section);
    roost_builder_align(builder, sizeof value);
    const roost_label label = label_here(builder);
    roost_builder_append(builder, &value, sizeof value);
    roost_builder_select(builder, selected);
    return label;
}

/* Newer versions of UBSan look for a type signature in front of the callee. */
__attribute__((no_sanitize("undefined"))) uint64_t call(uintptr_t address, uint64_t argument)
{
    return ((uint64_t(*)(uint64_t))address)(argument);
}

uint64_t word_at(uintptr_t address)
{
    uint64_t word;
    memcpy(&word, (const void *)address, sizeof word);
    return word;
}

bool is_filled_with(uintptr_t start, size_t size, uint8_t byte)
{
    const uint8_t *bytes = (const uint8_t *)start;
    return size == 0 || (bytes[0] == byte && memcmp(bytes, bytes + 1, size - 1) == 0);
}
