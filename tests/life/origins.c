/* Inline chains: against a model of random trees, from cursors, and what a commit refuses. */
#include "life/life.h"
#include "meta/positions.h"
#include "stack/walks.h"

#define FUNCTION_COUNT 3
#define MOST_COPIES 40
#define PART_SIZE 96

typedef struct copy_model {
    uint32_t function;
    uint32_t rank; /* a copy lies only in one of lower rank, so there is no cycle */
    roost_method method;
    char name[16];
    roost_origin call;
} copy_model;

typedef struct unit_model {
    roost_module module;
    size_t copy_count;
    copy_model copies[1 + MOST_COPIES];               /* by number */
    roost_origin bytes[FUNCTION_COUNT][2][PART_SIZE]; /* of the body and of the cold part */
    roost_label starts[FUNCTION_COUNT][2];
} unit_model;

static const char *const function_names[FUNCTION_COUNT] = {"first", "second", "third"};

static roost_origin random_origin(generator *random, const unit_model *model, uint32_t function,
                                  uint32_t below_rank)
{
    static const char *const files[] = {NULL, "a.lang", "lib/b.lang"};
    roost_origin origin = {.file = files[random_below(random, LENGTH_OF(files))]};
    origin.line = (uint32_t)random_size(random, 31);
    origin.column = random_below(random, 100);
    for (int tries = 0; tries < 12 && origin.inlining == 0; tries++) {
        const roost_inlining number = random_below(random, model->copy_count + 1);
        const copy_model *copy = &model->copies[number];
        origin.inlining = copy->function == function && copy->rank < below_rank ? number : 0;
    }
    return origin;
}

static void plan_copies(generator *random, unit_model *model)
{
    for (uint32_t i = 1; i <= model->copy_count; i++) {
        copy_model *copy = &model->copies[i];
        copy->function = random_below(random, FUNCTION_COUNT);
        copy->rank = random_below(random, 1000);
        if (!random_one_in(random, 5)) {
            copy->method = (roost_method){model->module, 100 + random_below(random, 20)};
        }
        if (!random_one_in(random, 5)) {
            snprintf(copy->name, sizeof copy->name, "copy%u", random_below(random, 30));
        }
    }
    for (uint32_t i = 1; i <= model->copy_count; i++) {
        copy_model *copy = &model->copies[i];
        copy->call = random_origin(random, model, copy->function, copy->rank);
    }
}

static void emit_part(fixture *test, unit_model *model, uint32_t function, bool is_cold)
{
    roost_builder_select(test->builder, is_cold ? ROOST_SECTION_COLD : ROOST_SECTION_INSTRUCTIONS);
    model->starts[function][is_cold] = label_here(test->builder);
    roost_origin now = {0};
    for (size_t i = 0; i < PART_SIZE; i++) {
        if (random_one_in(&test->random, 4)) {
            now = random_origin(&test->random, model, function, UINT32_MAX);
            roost_builder_origin(test->builder, roost_builder_here(test->builder), now);
        }
        model->bytes[function][is_cold][i] = now;
        roost_builder_append(test->builder, NULL, 1);
    }
}

static void emit_unit(fixture *test, unit_model *model)
{
    roost_builder_reset(test->builder);
    for (uint32_t function = 0; function < FUNCTION_COUNT; function++) {
        roost_builder_begin_function(
            test->builder, ROOST_OPTIONS(roost_code_info, .name = function_names[function],
                                         .method = {model->module, function}));
        emit_part(test, model, function, false);
        emit_part(test, model, function, true);
    }
    for (uint32_t i = 1; i <= model->copy_count; i++) {
        const copy_model *copy = &model->copies[i];
        const roost_inlining number = roost_builder_inline(
            test->builder, copy->function,
            ROOST_OPTIONS(roost_inline_info, .method = copy->method, .call = copy->call,
                          .name = copy->name[0] ? copy->name : NULL));
        assert_int_equal(number, i);
    }
}

static void assert_source_is(const roost_source_frame *frame, const char *name, roost_method method,
                             roost_origin origin)
{
    assert_string_equal(frame->name, name);
    assert_memory_equal(&frame->method, &method, sizeof method);
    assert_string_equal(frame->origin.file ? frame->origin.file : "none",
                        origin.file ? origin.file : "none");
    assert_int_equal(frame->origin.line, origin.line);
    assert_int_equal(frame->origin.column, origin.column);
    assert_int_equal(frame->origin.inlining, origin.inlining);
}

/* Gives the chain's depth. */
static size_t assert_chain_matches(fixture *test, const unit_model *model, uint32_t function,
                                   uintptr_t pc, roost_origin origin)
{
    roost_source_frame frame;
    roost_code_source_frame(record_at(test, pc), pc, &frame);
    size_t depth = 0;
    for (; origin.inlining != 0; depth++) {
        const copy_model *copy = &model->copies[origin.inlining];
        assert_source_is(&frame, copy->name, copy->method, origin);
        assert_true(roost_source_frame_outer(&frame));
        origin = copy->call;
    }
    assert_false(roost_source_frame_outer(&frame));
    assert_source_is(&frame, function_names[function], (roost_method){model->module, function},
                     origin);
    return depth;
}

TEST(each_byte_has_the_inline_chain_that_the_model_gives)
{
    static unit_model model;
    size_t deepest = 0;
    for (size_t copies = 0; copies <= MOST_COPIES; copies++) {
        model = (unit_model){.module = new_module(test, "module"), .copy_count = copies};
        plan_copies(&test->random, &model);
        emit_unit(test, &model);
        commit(test);
        for (uint32_t part = 0; part < 2 * FUNCTION_COUNT; part++) {
            const uint32_t function = part / 2;
            const uintptr_t start =
                roost_builder_address(test->builder, model.starts[function][part % 2]);
            for (size_t i = 0; i < PART_SIZE; i++) {
                const size_t depth = assert_chain_matches(test, &model, function, start + i,
                                                          model.bytes[function][part % 2][i]);
                deepest = depth > deepest ? depth : deepest;
            }
        }
    }
    assert_true(deepest >= 4);
}

/* Cursors. */

static roost_stack *stack;
static char trace[256];

static roost_inlining inline_named(roost_builder *builder, uint32_t function, const char *name,
                                   roost_origin call)
{
    return roost_builder_inline(builder, function,
                                ROOST_OPTIONS(roost_inline_info, .name = name, .call = call));
}

static void set_origin(roost_builder *builder, uint32_t line, roost_inlining inlining)
{
    roost_builder_origin(builder, roost_builder_here(builder),
                         (roost_origin){.line = line, .inlining = inlining});
}

/* Writes each source frame as its name and a line of one digit. */
static void write_trace(roost_cursor *cursor)
{
    char *end = trace;
    roost_frame frame;
    for (roost_source_frame source = {0}; roost_cursor_next_source(cursor, &frame, &source);) {
        ensure(roost_code_function(source.code) == roost_code_function(frame.code));
        end = stpcpy(end, source.name);
        *end++ = (char)('0' + source.origin.line);
        end = stpcpy(end, " ");
    }
    ensure(roost_cursor_state(cursor) == ROOST_WALK_COMPLETE);
}

static void trace_from_here(void)
{
    roost_reader reader;
    roost_read_begin(roost_stack_runtime(stack), &reader);
    roost_cursor cursor;
    roost_cursor_from_here(&cursor, &reader, stack);
    write_trace(&cursor);
    roost_read_end(&reader);
}

static sigjmp_buf after_signal;

static void trace_from_signal(int number, siginfo_t *info, void *context)
{
    (void)info;
    roost_reader reader;
    roost_read_begin(roost_stack_runtime(stack), &reader);
    roost_cursor cursor;
    roost_cursor_from_signal(&cursor, &reader, stack, context);
    write_trace(&cursor);
    roost_read_end(&reader);
    siglongjmp(after_signal, number);
}

/* The origin changes at the call's return address, where an illegal instruction may stand. */
static uintptr_t install_inliner(fixture *test, const char *name, uintptr_t callee, bool faults)
{
    roost_builder *builder = test->builder;
    const procedure code = begin_procedure(builder, name, SHAPE_STANDARD, 0);
    const roost_inlining inner = inline_named(builder, 0, "inner", (roost_origin){NULL, 2, 0, 2});
    inline_named(builder, 0, "middle", (roost_origin){.line = 3});
    const roost_inlining later = inline_named(builder, 0, "later", (roost_origin){.line = 5});
    set_origin(builder, 1, inner);
    emit_safe_call(&code, callee, NULL, 0);
    set_origin(builder, 4, later);
    if (faults) {
        emit_illegal(builder);
    }
    emit_epilogue(&code);
    return commit_to(test, test->root).address;
}

static uintptr_t install_three_frames(fixture *test, bool faults)
{
    stack = own_stack(test);
    const uintptr_t top = install_inliner(test, "top", (uintptr_t)trace_from_here, faults);
    return install_inliner(test, "bottom", install_relay(test, test->root, top).address, false);
}

TEST(cursor_gives_the_source_frames_of_each_call_and_not_of_what_follows_it)
{
    call(install_three_frames(test, false), 0);
    assert_string_equal(trace, "inner1 middle2 top3 relay0 inner1 middle2 bottom3 ");
}

TEST(cursor_in_a_signal_handler_gives_the_source_frames_of_the_interrupted_instruction)
{
    const uintptr_t bottom = install_three_frames(test, true);
    install_handler(SIGILL, trace_from_signal, false);
    if (sigsetjmp(after_signal, 1) == 0) {
        call(bottom, 0);
    }
    remove_handler(SIGILL);
    assert_string_equal(trace, "later4 top5 relay0 inner1 middle2 bottom3 ");
}

/* Refusals. */

static roost_origin within(roost_inlining inlining)
{
    return (roost_origin){.inlining = inlining};
}

TEST(cyclic_chain_is_refused_even_if_no_instruction_is_in_it)
{
    for (uint32_t length = 1; length <= 5; length++) {
        roost_builder *builder = two_blank_functions(test);
        for (uint32_t i = 1; i <= length; i++) {
            inline_named(builder, 1, "copy", within(i % length + 1));
        }
        assert_refused(test, "cycl");
    }
}

TEST(chain_that_leaves_its_function_or_names_no_copy_is_refused)
{
    roost_builder *builder = two_blank_functions(test);
    inline_named(builder, 1, "copy", within(inline_named(builder, 0, "copy", within(0))));
    assert_refused(test, "function");

    roost_builder_origin(builder, at(70),
                         within(inline_named(two_blank_functions(test), 0, "copy", within(0))));
    assert_refused(test, "function");

    inline_named(two_blank_functions(test), 2, "copy", within(0));
    assert_refused(test, "function");

    inline_named(two_blank_functions(test), 0, "copy", within(2));
    assert_refused(test, "inlin");

    roost_builder_origin(two_blank_functions(test), at(0), within(1));
    assert_refused(test, "inlin");
}

/* Forward, each copy lies in the next one to be added. */
static void draft_deep_chain(fixture *test, uint32_t depth, bool forward)
{
    roost_builder *builder = two_blank_functions(test);
    for (uint32_t i = 1; i <= depth; i++) {
        inline_named(builder, 0, "copy", within(forward ? (i + 1) % (depth + 1) : i - 1));
    }
    roost_builder_origin(builder, at(0), within(forward ? 1 : depth));
}

TEST(chain_may_be_as_deep_as_the_limit_and_no_deeper)
{
    for (int forward = 0; forward < 2; forward++) {
        draft_deep_chain(test, ROOST_MAX_INLINE_DEPTH + 1, forward);
        assert_status(roost_builder_commit(test->builder, test->root, NULL), ROOST_ERROR_LIMIT);
        assert_contains(roost_error_message(), "limit of 1024");

        draft_deep_chain(test, ROOST_MAX_INLINE_DEPTH, forward);
        const uintptr_t pc = commit(test).address;
        roost_source_frame frame;
        roost_code_source_frame(record_at(test, pc), pc, &frame);
        size_t depth = 0;
        while (roost_source_frame_outer(&frame)) {
            depth++;
        }
        assert_int_equal(depth, ROOST_MAX_INLINE_DEPTH);
    }
}

TEST(dumps_of_builder_and_code_name_each_copy_of_a_chain)
{
    roost_builder *builder = two_blank_functions(test);
    inline_named(builder, 1, "outer_copy", (roost_origin){"caller.lang", 4711, 0, 0});
    const roost_inlining inner = inline_named(builder, 1, "inner\ncopy", within(1));
    roost_builder_origin(builder, at(72), (roost_origin){"callee.lang", 815, 0, inner});
    for (int is_installed = 0; is_installed < 2; is_installed++) {
        char listing[16 * KIB] = "";
        FILE *stream = fmemopen(listing, sizeof listing - 1, "w");
        const roost_dump_options *options = ROOST_OPTIONS(roost_dump_options, .stream = stream);
        assert_ok(is_installed ? roost_code_dump(record_at(test, commit(test).address), options)
                               : roost_builder_dump(builder, options));
        fclose(stream);
        assert_contains(listing, "callee.lang:815");
        assert_contains(listing, "caller.lang:4711");
        assert_contains(listing, "outer_copy");
        assert_lacks(listing, "inner\ncopy");
    }
}

TEST(failing_each_allocation_of_a_unit_with_chains_gives_an_error_and_no_leak)
{
    roost_status status = ROOST_ERROR_MEMORY;
    size_t granted = 0;
    for (; status != ROOST_OK; granted++) {
        restart_with(test, (roost_runtime_options){0});
        const roost_method inlinee = {new_module(test, "module"), 1};
        allocator_fail(&test->memory, granted, SIZE_MAX);
        draft_method(test, (roost_method){inlinee.module, 2}, 7);
        set_origin(test->builder, 1, inline_method(test, inlinee, inline_method(test, inlinee, 0)));
        emit_return(test->builder);
        status = roost_builder_commit(test->builder, test->root, NULL);
        assert_true(status == ROOST_OK || status == ROOST_ERROR_MEMORY);
        assert_int_equal(roost_method_invalidate(test->runtime, inlinee), status == ROOST_OK);
    }
    assert_true(granted > 3);
}
