/* Trials of what a runtime tells about its stubs: records, counters and listeners. */
#include "dispatch/matrix/scene.h"

#include <stdio.h>

#define WARM_CALLS 10

static const char *const stub_names[] = {
    [ROOST_CODE_ENTRY] = "entry",         [ROOST_CODE_VIRTUAL] = "virtual",
    [ROOST_CODE_TABLE] = "table",         [ROOST_CODE_CACHE] = "cache",
    [ROOST_CODE_INTERFACE] = "interface", [ROOST_CODE_GENERIC] = "generic",
    [ROOST_CODE_CLASS] = "class",         [ROOST_CODE_CONTEXT] = "context",
    [ROOST_CODE_WRAPPER] = "wrapper",     [ROOST_CODE_INTERCEPTOR] = "interceptor",
    [ROOST_CODE_DELEGATE] = "delegate",   [ROOST_CODE_CLOSURE] = "closure"};

typedef struct tally {
    int64_t by_kind[LENGTH_OF(stub_names)];
} tally;

static tally read_counters(const scene *self, const char *family)
{
    tally counted = {0};
    for (size_t kind = ROOST_CODE_ENTRY; kind < LENGTH_OF(stub_names); kind++) {
        char name[32];
        snprintf(name, sizeof name, "%s.%s", family, stub_names[kind]);
        counted.by_kind[kind] = counter_value(self->test, name);
    }
    return counted;
}

static void assert_counters(const scene *self, const char *family, const tally *expected)
{
    const tally counted = read_counters(self, family);
    for (size_t kind = ROOST_CODE_ENTRY; kind < LENGTH_OF(stub_names); kind++) {
        if (counted.by_kind[kind] != expected->by_kind[kind]) {
            fail_msg("%s.%s is %jd, not %jd", family, stub_names[kind],
                     (intmax_t)counted.by_kind[kind], (intmax_t)expected->by_kind[kind]);
        }
    }
}

static void try_warming_up(scene *self)
{
    const call_kind *kind = self->kind;
    tally expected = read_counters(self, "trampolines");
    expected.by_kind[kind->resolves_in]++;
    for (size_t i = 0; i <= WARM_CALLS; i++) {
        assert_int_equal(call_soundly(self, self->stack), result_of_run(0));
        expected.by_kind[kind->stub] += kind->relays;
        assert_counters(self, "trampolines", &expected);
    }
}

TEST(trampoline_counters_stay_still_after_the_first_call)
{
    for_each_scene(test, try_warming_up, (trial_options){0});
}

static tally count_stub_records(fixture *test)
{
    tally counted = {0};
    for (const roost_code *code = NULL; (code = roost_lookup_next(reading(test), code));) {
        counted.by_kind[roost_code_kind_of(code)]++;
    }
    stop_reading(test);
    return counted;
}

static void try_lifetime(scene *self)
{
    fixture *test = self->test;
    const roost_code *code = record_at(test, self->stub);
    assert_int_equal(roost_code_kind_of(code), self->kind->stub);
    assert_ptr_equal(roost_code_domain(code), self->domain);
    assert_ptr_equal(record_at(test, roost_code_start(code) + roost_code_size(code) - 1), code);
    assert_null(roost_lookup_function(reading(test), NULL, self->stub));
    const roost_handle handle = roost_code_handle(code);
    assert_status(roost_code_free(test->runtime, handle), ROOST_ERROR_ARGUMENT);

    call_soundly(self, self->stack);
    const tally records = count_stub_records(test);
    assert_counters(self, "stubs", &records);
    assert_ok(roost_runtime_verify(test->runtime));

    roost_domain_destroy(self->domain);
    assert_true(is_gone(test->runtime, handle));
    assert_false(is_indexed(test->runtime, self->stub));
    assert_counters(self, "stubs", &(const tally){0});
    assert_int_equal(count_records(test->runtime), LENGTH_OF(self->bodies) + 1);
}

TEST(stub_is_found_by_pc_with_its_kind_and_counted_until_its_domain_goes)
{
    for_each_scene(test, try_lifetime, (trial_options){0});
}

typedef struct hearing {
    size_t count;
    roost_invocation call;
    uintptr_t target;
} hearing;

static void hear(void *user, const roost_invocation *call, uintptr_t target)
{
    hearing *heard = user;
    *heard = (hearing){heard->count + 1, *call, target};
}

static void try_listening(scene *self)
{
    const call_kind *kind = self->kind;
    hearing heard = {0};
    roost_listener *listener;
    assert_ok(roost_listener_add(
        self->test->runtime,
        ROOST_OPTIONS(roost_listener_options, .resolved = hear, .user = &heard), &listener));
    call_soundly(self, self->stack);
    call_soundly(self, self->stack);
    roost_listener_remove(listener);

    const uintptr_t targets[] = {
        [TO_CALL] = self->bodies[0], [TO_CHECK_CLASS] = 0, [TO_FETCH_SLOT] = result_of_run(0)};
    assert_int_equal(heard.count, 1);
    assert_int_equal(counter_value(self->test, "resolutions"), self->earlier_resolutions + 1);
    assert_int_equal(heard.target, targets[kind->purpose]);
    assert_int_equal(heard.call.kind, kind->resolves_in);
    assert_int_equal(roost_code_kind_of(record_at(self->test, heard.call.stub)), kind->resolves_in);
    assert_ptr_equal(heard.call.runtime, self->test->runtime);
    assert_ptr_equal(heard.call.domain, self->domain);
    assert_int_equal(heard.call.type, self->dispatcher ? (uintptr_t)&self->type : 0);
    assert_ptr_equal(heard.call.checked, self->type.initialised_by);
    assert_ptr_equal(heard.call.context, self->type.context);
    assert_int_equal(heard.call.return_address == self->return_address, !kind->relays);
}

TEST(listener_hears_of_the_resolution_once)
{
    for_each_scene(test, try_listening, (trial_options){0});
}
