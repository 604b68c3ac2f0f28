/* The workload, as a list of steps that each make one change that can fail. */
#include "support/workload.h"

#include "support/entries.h"

#define FUNCTIONS 20
#define FOREIGN_START ((uintptr_t)0x1fff000) /* never touched */

typedef struct client {
    roost_runtime *runtime;
    roost_builder *builder;
    roost_domain *domain;
    roost_module module;
    roost_entry *entry;
    roost_reservation *reservation;
    roost_handle unit;
} client;

static roost_status create_builder(client *state)
{
    return roost_builder_create(state->runtime, NULL, &state->builder);
}

static roost_status create_domain(client *state)
{
    return roost_domain_create(roost_runtime_root(state->runtime), "work", &state->domain);
}

static roost_status intern_module(client *state)
{
    return roost_module_intern(state->runtime, "work", NULL, &state->module);
}

static roost_status intern_counter(client *state)
{
    roost_counter *counter;
    return roost_counter_intern(state->runtime, "work", &counter);
}

static uint64_t add_one(uint64_t value)
{
    return value + 1;
}

static roost_status create_entry(client *state)
{
    return roost_entry_create(state->domain,
                              ROOST_OPTIONS(roost_entry_options, .resolver = resolve_to_user,
                                            .user = (void *)(uintptr_t)add_one, .name = "lazy"),
                              &state->entry);
}

/* The function adds one to its argument, by way of a table, its cold part and the entry. */
static void emit_function(client *state, uint32_t token)
{
    roost_builder *builder = state->builder;
    const roost_attachment attachment = {1, sizeof token, &token};
    roost_builder_begin_function(
        builder, ROOST_OPTIONS(roost_code_info, .name = "work", .method = {state->module, token},
                               .attachments = &attachment, .attachment_count = 1));
    roost_builder_frame_rule(builder, roost_builder_here(builder),
                             (roost_frame_rule){.operation = ROOST_FRAME_ENTRY});
    roost_builder_comment(builder, roost_builder_here(builder), "spill the argument");
    const roost_target spill = roost_to_label(add_word(builder, ROOST_SECTION_DATA, 0));
    emit_load_argument(builder);
    emit_store_word(builder, spill);
    emit_load_absolute(builder, roost_to_object(8 * (uintptr_t)token + 8));
    emit_load_absolute(builder, roost_to_metadata(8 * (uintptr_t)token + 8));
    emit_load_address(builder, roost_to_label(roost_builder_string(builder, "text")));
    const roost_label cold = roost_builder_new_label(builder);
    emit_load_number(builder, 0);
    emit_switch(builder, ROOST_FIELD_RELATIVE32,
                roost_builder_jump_table(builder, ROOST_FIELD_RELATIVE32, &cold, 1));

    roost_builder_select(builder, ROOST_SECTION_COLD);
    roost_builder_bind_label(builder, cold);
    emit_load_word(builder, spill);
    emit_enter_frame(builder);
    emit_call(builder, roost_to_entry(state->entry));
    emit_leave_frame(builder);
    emit_return(builder);
    emit_jump(builder, roost_to_address(ROOST_MAX_ADDRESS / 4)); /* never runs; takes a veneer */
}

static roost_status emit_unit(client *state)
{
    roost_builder_reset(state->builder);
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        emit_function(state, i * i * i * i);
    }
    return roost_builder_status(state->builder);
}

static roost_status measure_unit(client *state)
{
    return roost_builder_measure(state->builder, NULL, NULL);
}

static roost_status dump_unit(client *state)
{
    FILE *stream = fopen("/dev/null", "w");
    ensure(stream);
    const roost_status status =
        roost_builder_dump(state->builder, ROOST_OPTIONS(roost_dump_options, .stream = stream));
    fclose(stream);
    return status;
}

static roost_status commit_unit(client *state)
{
    return roost_builder_commit(state->builder, state->domain, &state->unit);
}

static roost_status register_range(client *state)
{
    return roost_code_register(
        state->domain, FOREIGN_START, 64 * KIB,
        ROOST_OPTIONS(roost_code_info, .name = "foreign", .method = {state->module, UINT32_MAX}),
        NULL);
}

static roost_status reserve_addresses(client *state)
{
    return roost_reserve(
        state->domain,
        ROOST_OPTIONS(roost_reservation_options, .code_size = 3 * MIB, .data_size = KIB),
        &state->reservation);
}

static roost_status place_unit(client *state)
{
    roost_builder_reset(state->builder);
    roost_builder_place(state->builder, state->reservation,
                        roost_reservation_code(state->reservation) + MIB);
    emit_return_number(state->builder, 7);
    return roost_builder_commit(state->builder, state->domain, NULL);
}

static roost_status verify(client *state)
{
    return roost_runtime_verify(state->runtime);
}

static bool has_method(const client *state, uint32_t token)
{
    roost_reader reader;
    roost_read_begin(state->runtime, &reader);
    const bool found = state->domain && roost_lookup_method(&reader, state->domain,
                                                            (roost_method){state->module, token});
    roost_read_end(&reader);
    return found;
}

/* What a failed step must leave alone. */
typedef struct snapshot {
    int64_t values[8];
} snapshot;

static snapshot take_snapshot(const client *state)
{
    static const char *const names[] = {"installs", "units", "stubs.entry", "bytes.instructions",
                                        "heap.used"};
    roost_runtime_trim(state->runtime);
    snapshot taken = {{(int64_t)count_records(state->runtime), has_method(state, 0),
                       has_method(state, UINT32_MAX)}};
    for (size_t i = 0; i < LENGTH_OF(names); i++) {
        taken.values[3 + i] = roost_counter_value(roost_counter_find(state->runtime, names[i]));
    }
    return taken;
}

static void assert_ran_out(roost_status status)
{
    assert_status(status, ROOST_ERROR_MEMORY);
    assert_contains(roost_error_message(), "memory");
}

size_t run_workload(const roost_allocator *allocator, void (*relieve)(void *user))
{
    static roost_status (*const steps[])(client *) = {
        create_builder,    create_domain, intern_module, intern_counter, create_entry,
        emit_unit,         measure_unit,  dump_unit,     commit_unit,    register_range,
        reserve_addresses, place_unit,    verify};
    const roost_runtime_options options = {sizeof options, .allocator = *allocator,
                                           .backend = chosen_backend()};
    client state = {0};
    size_t failures = 0;
    roost_status status = roost_runtime_create(&options, &state.runtime);
    if (status != ROOST_OK) {
        failures++;
        relieve(allocator->user);
        assert_ran_out(status);
        assert_ok(roost_runtime_create(&options, &state.runtime));
    }
    for (size_t i = 0; i < LENGTH_OF(steps); i++) {
        const snapshot before = take_snapshot(&state);
        status = steps[i](&state);
        if (status != ROOST_OK) {
            failures++;
            relieve(allocator->user);
            assert_ran_out(status);
            assert_ok(roost_runtime_verify(state.runtime));
            const snapshot after = take_snapshot(&state);
            assert_memory_equal(&after, &before, sizeof before);
            assert_ok(steps[i](&state));
        }
    }
    assert_int_equal(call(state.unit.address, 41), 42);
    assert_int_equal(call(roost_reservation_code(state.reservation) + MIB, 0), 7);
    assert_true(has_method(&state, 0) && has_method(&state, UINT32_MAX));

    assert_ok(roost_code_free(state.runtime, state.unit));
    roost_builder_destroy(state.builder);
    roost_runtime_destroy(state.runtime);
    return failures;
}
