/* Finding the code of an image: by PC, by handle, by name and by token. */
#include "image/samples.h"
#include "stack/walks.h"
#include "support/locks.h"
#include "support/process.h"

#include <errno.h>

#define SAMPLES 24
#define THREADS 4

/* Unverified, so that nothing of it has been read. */
static roost_image *open_untouched(saved_image saved)
{
    roost_image *image;
    assert_ok(try_open(host.test->root, saved, NO_OPTIONS, &image));
    return image;
}

typedef struct survey {
    roost_extent text;
    const roost_code **records; /* for each byte */
    const gate *start;
} survey;

static survey plan_survey(const roost_image *image)
{
    const roost_extent text = roost_image_describe(image)->text;
    const survey plan = {.text = text, .records = calloc(text.size, sizeof(const roost_code *))};
    assert_non_null(plan.records);
    return plan;
}

static void take_survey(const survey *plan)
{
    roost_reader reader;
    roost_read_begin(host.test->runtime, &reader);
    for (size_t i = 0; i < plan->text.size; i++) {
        const uintptr_t pc = plan->text.start + i;
        const roost_code *code = plan->records[i] = roost_lookup(&reader, pc);
        ensure(!code || pc - roost_code_start(code) < roost_code_size(code));
        if (code && roost_code_kind_of(code) == ROOST_CODE_FUNCTION && i % 16 == 0) {
            roost_frame_row row;
            roost_source_frame frame;
            roost_code_source_frame(code, pc, &frame);
            ensure(roost_code_frame_row(code, pc, &row));
            ensure(strncmp(roost_code_name(code), "sample", 6) == 0);
        }
    }
    roost_read_end(&reader);
}

/* The records in order must be those of the survey, with nothing in between. Frees the survey. */
static void assert_survey_is_right(fixture *test, const survey *plan)
{
    size_t next = 0;
    for (const roost_code *code = NULL; (code = roost_lookup_next(reading(test), code));) {
        if (!lies_in(plan->text, roost_code_start(code))) {
            continue;
        }
        const size_t start = roost_code_start(code) - plan->text.start;
        assert_true(start >= next);
        for (; next < start + roost_code_size(code); next++) {
            assert_ptr_equal(plan->records[next], next < start ? NULL : code);
        }
    }
    assert_int_not_equal(next, 0);
    for (; next < plan->text.size; next++) {
        assert_null(plan->records[next]);
    }
    stop_reading(test);
    free(plan->records);
}

static survey signal_survey;

static void survey_in_handler(int number)
{
    (void)number;
    const size_t locks = locks_taken();
    const size_t requests = host.test->memory.requests;
    const int error = errno;
    take_survey(&signal_survey);
    ensure(locks_taken() == locks && host.test->memory.requests == requests && errno == error);
}

IMAGE_TEST(signal_handler_finds_every_pc_with_nothing_decoded_before)
{
    furnish_samples(0);
    signal_survey = plan_survey(open_untouched(save_samples(SAMPLES)));
    handle_signal(SIGUSR1, survey_in_handler);
    raise(SIGUSR1);
    handle_signal(SIGUSR1, SIG_DFL);
    assert_int_equal(host.questions, 0);
    assert_survey_is_right(test, &signal_survey);
}

static void *survey_in_thread(void *argument)
{
    const survey *plan = argument;
    gate_wait(plan->start);
    take_survey(plan);
    return NULL;
}

IMAGE_TEST(threads_that_race_to_the_first_lookups_get_the_same_records)
{
    furnish_samples(0);
    const saved_image saved = save_samples(SAMPLES / 2);
    const gate start = gate_create();
    for (size_t round = 0; round < repetitions(4); round++) {
        roost_image *image = open_untouched(saved);
        survey plans[THREADS];
        pthread_t threads[THREADS];
        for (size_t i = 0; i < THREADS; i++) {
            plans[i] = plan_survey(image);
            plans[i].start = &start;
            threads[i] = start_thread(survey_in_thread, &plans[i]);
        }
        for (size_t i = 0; i < THREADS; i++) {
            gate_open(&start);
        }
        for (size_t i = 0; i < THREADS; i++) {
            join_thread(threads[i]);
        }
        for (size_t i = 0; i < THREADS; i++) {
            assert_survey_is_right(test, &plans[i]);
        }
        roost_image_close(image);
    }
    gate_destroy(&start);
}

typedef struct runner {
    roost_image *image;
    const uint64_t *results;
    const gate *start;
} runner;

static void *run_samples(void *argument)
{
    const runner *self = argument;
    gate_wait(self->start);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        ensure(call(find_name(self->image, sample_name(i, 0)), 1) == self->results[i]);
    }
    return NULL;
}

static void yield_in_resolver(roost_import *import)
{
    (void)import;
    sched_yield();
}

IMAGE_TEST(threads_that_race_to_prepare_and_call_get_the_right_results)
{
    furnish_samples(0);
    uint64_t results[SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++) {
        emit_sample(test->builder, i);
        results[i] = call(commit(test).address, 1);
    }
    const saved_image saved = save_samples(SAMPLES);
    const gate start = gate_create();
    for (size_t round = 0; round < repetitions(8); round++) {
        host.hook = round % 2 ? NULL : yield_in_resolver;
        runner shared = {open_untouched(saved), results, &start};
        pthread_t threads[THREADS];
        for (size_t i = 0; i < THREADS; i++) {
            threads[i] = start_thread(run_samples, &shared);
        }
        for (size_t i = 0; i < THREADS; i++) {
            gate_open(&start);
        }
        for (size_t i = 0; i < THREADS; i++) {
            join_thread(threads[i]);
        }
        assert_ok(roost_runtime_verify(test->runtime));
        roost_image_close(shared.image);
    }
    gate_destroy(&start);
}

IMAGE_TEST(iteration_meets_images_and_installed_code_in_order_of_address)
{
    const size_t per_image = 70;
    for (uint32_t i = 0; i < per_image; i++) {
        draft_constant(sample_name(i, 0), NO_METHOD, i);
        add_unit();
    }
    const saved_image saved = finish_image();
    roost_image *first = open_untouched(saved);
    install(test, 1);
    open_untouched(saved);
    assert_ok(roost_code_register(test->root, 0x10000, 16, NULL, NULL));
    size_t count = 0;
    uintptr_t last = 0;
    for (const roost_code *code = NULL; (code = roost_lookup_next(reading(test), code)); count++) {
        assert_true(roost_code_start(code) > last);
        last = roost_code_start(code);
    }
    assert_int_equal(count, 2 * per_image + 2);

    last = 0;
    for (size_t i = 0; i < per_image; i++) {
        const roost_code *unit = roost_image_unit(first, i);
        assert_true(roost_code_start(unit) > last);
        last = roost_code_start(unit);
        assert_ptr_equal(record_at(test, last), unit);
    }
    assert_null(roost_image_unit(first, per_image));
    assert_null(roost_image_unit(first, SIZE_MAX));
}

IMAGE_TEST(handle_of_a_closed_image_is_gone_even_if_it_is_opened_again)
{
    draft_constant("one", NO_METHOD, 1);
    add_unit();
    const saved_image saved = finish_image();
    roost_handle handles[4];
    for (size_t i = 0; i < LENGTH_OF(handles); i++) {
        roost_image *image = open_image(test->root, saved);
        handles[i] = handle_at(find_name(image, "one"));
        assert_int_equal(handles[i].address, find_name(image, "one"));
        for (size_t earlier = 0; earlier <= i; earlier++) {
            assert_int_equal(is_gone(test->runtime, handles[earlier]), earlier < i);
        }
        roost_image_close(image);
        assert_true(is_gone(test->runtime, handles[i]));
        assert_false(is_indexed(test->runtime, handles[i].address));
        assert_status(roost_code_invalidate(test->runtime, handles[i]), ROOST_ERROR_GONE);
        roost_runtime_trim(test->runtime);
    }
}

IMAGE_TEST(image_cannot_be_freed_by_the_unit_or_overlapped_by_a_range)
{
    draft_constant("one", NO_METHOD, 1);
    add_unit();
    const uintptr_t one = find_name(open_image(test->root, finish_image()), "one");
    assert_int_not_equal(roost_code_free(test->runtime, handle_at(one)), ROOST_OK);
    assert_contains(roost_error_message(), "image");
    assert_status(roost_code_register(test->root, one, 4, NULL, NULL), ROOST_ERROR_OVERLAP);
    assert_int_equal(call(one, 0), 1);
    assert_int_equal(life_at(one), ROOST_LIFE_LIVE);
}

IMAGE_TEST(every_method_and_name_is_found_and_no_other)
{
    static const char *const modules[] = {"dense", "sparse", "other"};
    enum {
        COUNT = 300
    };
    uint32_t tokens[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        tokens[i] = i % 3 == 1 ? UINT32_MAX - (i - 1) * 7919 * 1024 : i / 3 * 2;
        draft_constant(sample_name(i, 0), method_in(modules[i % 3], tokens[i]), i);
        add_unit();
    }
    const saved_image saved = finish_image();
    restart_host();
    const roost_method stranger = method_in("stranger", 0);
    roost_image *image = open_image(test->root, saved);
    uintptr_t address;
    for (uint32_t i = 0; i < COUNT; i++) {
        const roost_method method = method_in(modules[i % 3], tokens[i]);
        assert_ok(roost_image_find_method(image, method, &address));
        assert_int_equal(call(address, 0), i);
        assert_int_equal(find_name(image, sample_name(i, 0)), address);
        assert_int_equal(current_code(test->root, method), address);
        assert_status(roost_image_find_name(image, sample_name(i, 1), &address),
                      ROOST_ERROR_MISSING);
        assert_contains(roost_error_message(), sample_name(i, 1));
        const roost_method absent = {method.module, method.token ^ 1};
        assert_status(roost_image_find_method(image, absent, &address), ROOST_ERROR_MISSING);
        assert_int_equal(current_code(test->root, absent), 0);
    }
    assert_status(roost_image_find_method(image, stranger, &address), ROOST_ERROR_MISSING);
    assert_status(roost_image_find_method(image, NO_METHOD, &address), ROOST_ERROR_MISSING);
    assert_status(roost_image_find_name(image, "sample", &address), ROOST_ERROR_MISSING);
}

IMAGE_TEST(one_of_several_functions_of_a_name_is_always_the_same)
{
    uint64_t chosen = 0;
    for (uint32_t first = 0; first < 3; first++) {
        for (uint32_t i = 0; i < 3; i++) {
            draft_constant("twin", NO_METHOD, 1 + (first + i) % 3);
            add_unit();
        }
        const uint64_t found = call(find_name(open_image(test->root, finish_image()), "twin"), 0);
        chosen = first == 0 ? found : chosen;
        assert_in_range(found, 1, 3);
        assert_int_equal(found, chosen);
    }
}

IMAGE_TEST(cold_part_leads_to_its_function_and_a_stub_is_no_methods_code)
{
    const roost_method stub = method_in("m", 2);
    const procedure code = begin_method(test->builder, "split", method_in("m", 1));
    emit_epilogue(&code);
    begin_cold_part(&code);
    emit_return(test->builder);
    roost_builder_begin_function(
        test->builder, ROOST_OPTIONS(roost_code_info, .method = stub, .kind = ROOST_CODE_STUB));
    emit_return(test->builder);
    add_unit();
    roost_domain *home = new_domain(test->root, "home");
    const uintptr_t split = find_name(open_image(home, finish_image()), "split");
    const roost_code *function = record_at(test, split);
    const uintptr_t cold = roost_unit_section(function, ROOST_SECTION_COLD).start;
    assert_int_equal(roost_code_kind_of(function), ROOST_CODE_FUNCTION);
    assert_int_equal(roost_code_kind_of(record_at(test, cold)), ROOST_CODE_COLD);
    assert_ptr_equal(roost_lookup_function(reading(test), home, cold), function);
    assert_null(roost_lookup_function(reading(test), test->root, cold));
    assert_int_equal(current_code(home, method_in("m", 1)), split);
    assert_int_equal(current_code(home, stub), 0);
}

static roost_image *open_version(roost_domain *domain, roost_method method, uint32_t value)
{
    draft_constant("version", method, value);
    add_unit();
    return open_image(domain, finish_image());
}

IMAGE_TEST(installed_code_comes_before_images_and_a_later_image_before_an_earlier)
{
    const roost_method method = method_in("m", 1);
    roost_domain *child = new_domain(test->root, "child");
    roost_domain *sibling = new_domain(test->root, "sibling");
    open_version(test->root, method, 1);
    assert_int_equal(call(current_code(child, method), 0), 1);
    roost_image *later = open_version(test->root, method, 2);
    assert_int_equal(call(current_code(child, method), 0), 2);
    roost_image_close(later);
    assert_int_equal(call(current_code(child, method), 0), 1);

    draft_method(test, method, 3);
    commit(test);
    open_version(test->root, method, 4);
    assert_int_equal(call(current_code(child, method), 0), 3);

    /* The nearest domain still wins, and no other sees its images. */
    open_version(child, method, 5);
    assert_int_equal(call(current_code(child, method), 0), 5);
    assert_int_equal(call(current_code(sibling, method), 0), 3);
}

static size_t frames_walked;
static sigjmp_buf after_walk;

static void walk_from_trap(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    static const char *const names[] = {"trap", "caller"};
    roost_reader reader;
    roost_read_begin(host.test->runtime, &reader);
    roost_cursor cursor;
    roost_cursor_from_signal(&cursor, &reader, host.stack, context);
    for (roost_frame frame; roost_cursor_next(&cursor, &frame); frames_walked++) {
        ensure(frames_walked < 2 && frame.interrupted == (frames_walked == 0));
        ensure(strcmp(roost_code_name(frame.code), names[frames_walked]) == 0);
    }
    ensure(roost_cursor_state(&cursor) == ROOST_WALK_COMPLETE);
    roost_read_end(&reader);
    siglongjmp(after_walk, 1);
}

IMAGE_TEST(signal_in_saved_code_is_walked_through_two_images)
{
    const procedure code = begin_method(test->builder, "trap", method_in("m", 1));
    emit_breakpoint(test->builder);
    emit_epilogue(&code);
    add_unit();
    open_untouched(finish_image());
    draft_caller("caller", NO_METHOD, roost_to_site(entry_for(test->root, method_in("m", 1))));
    add_unit();
    const uintptr_t caller = find_name(open_untouched(finish_image()), "caller");
    frames_walked = 0;
    install_handler(SIGTRAP, walk_from_trap, false);
    if (sigsetjmp(after_walk, 1) == 0) {
        call(caller, 0);
    }
    remove_handler(SIGTRAP);
    assert_int_equal(frames_walked, 2);
}
