/* A walk from every instruction while frames are set to be deoptimised, return to their detours and
 * leave through the handler. It may be incomplete, but what it gives must be right. */
#include "life/detours.h"
#include "stack/tracing.h"

static chain *const program = &detours.program;
static roost_status status;
static uint64_t result;

static struct {
    size_t live; /* as in stack/stepping.c */
    uintptr_t cfas[MOST_LINKS];
    size_t steps[ROOST_CODE_DEOPTIMISER + 1]; /* by the kind of code */
    size_t complete;
    size_t incomplete;
    step_history checked;
} watch;

static bool is_link(const roost_code *code, size_t number)
{
    return code && roost_code_start(code) == program->links[number].handle.address;
}

static void follow_calls(const roost_code *code, uintptr_t pc, uintptr_t sp)
{
    while (watch.live != 0 && !is_link(code, watch.live - 1) && sp >= watch.cfas[watch.live - 1]) {
        watch.live--;
    }
    if (watch.live < program->length && pc == program->links[watch.live].handle.address) {
        watch.cfas[watch.live++] = sp + (uintptr_t)machine.call_pushes;
    }
}

/* Once its handler has run, a frame may be gone before the stack pointer says so. */
static bool is_leaving(size_t link)
{
    return detours.logged != 0 && detours.log[detours.logged - 1].link == link;
}

static void check_walk(const roost_reader *reader, void *context)
{
    roost_cursor cursor;
    roost_cursor_from_signal(&cursor, reader, program->stack, context);
    size_t remaining = watch.live;
    for (roost_frame frame; roost_cursor_next(&cursor, &frame);) {
        const roost_code_kind kind = roost_code_kind_of(frame.code);
        ensure(kind != ROOST_CODE_DETOUR || frame.pc == context_pc(context));
        if (kind != ROOST_CODE_FUNCTION) {
            continue;
        }
        ensure(remaining != 0);
        remaining -= is_leaving(remaining - 1) && !is_link(frame.code, remaining - 1);
        ensure(remaining != 0 && is_link(frame.code, --remaining));
        ensure(roost_cursor_cfa(&cursor) == watch.cfas[remaining]);
        if (frame.pc != context_pc(context)) {
            ensure(frame.pc == program->links[remaining].return_address);
        }
        if (remaining + 1 < watch.live) {
            ensure_frame_is(&cursor, &frame, &program->links[remaining]);
        }
    }
    const bool is_complete = roost_cursor_state(&cursor) == ROOST_WALK_COMPLETE;
    ensure(!is_complete || remaining == 0);
    ++*(is_complete ? &watch.complete : &watch.incomplete);
}

static void observe(void *context)
{
    const uintptr_t pc = context_pc(context);
    roost_reader reader;
    roost_read_begin(program->test->runtime, &reader);
    const roost_code *code = roost_lookup(&reader, pc);
    follow_calls(code, pc, context_sp(context));
    if (code) {
        watch.steps[roost_code_kind_of(code)]++;
    }
    if (code || !is_repeat(&watch.checked, pc, watch.live)) {
        check_walk(&reader, context);
    }
    roost_read_end(&reader);
}

static void run(void)
{
    status = try_chain(program, &result);
}

static void prepare(fixture *test, chain_hook *leaf)
{
    if (is_sanitized()) {
        skip_because("a handler cannot run between any two instructions of a sanitizer");
    }
    static const frame_shape shapes[] = {SHAPE_STANDARD, SHAPE_POINTERLESS_PUSHING, SHAPE_SIGNED};
    memset(&watch, 0, sizeof watch);
    plan_detours(test, LENGTH_OF(shapes), 1, leaf);
    for (size_t i = 0; i < LENGTH_OF(shapes); i++) {
        program->links[i].shape = shapes[i];
        program->links[i].root_count = 0;
    }
    detours.doomed = LINK(1) | LINK(2);
    detours.trusts_values = true;
}

static void step_through(void)
{
    install_detours();
    trace_instructions(run, observe);
    print_message("%zu walks were complete, and %zu not\n", watch.complete, watch.incomplete);
    assert_int_equal(watch.live, 0);
    assert_true(watch.complete > watch.incomplete);
}

TEST(walk_is_never_wrong_while_frames_are_deoptimised_on_return)
{
    prepare(test, invalidate_and_return);
    step_through();
    assert_doomed_links_return(result);
    assert_int_not_equal(watch.steps[ROOST_CODE_DETOUR], 0);
}

TEST(walk_is_never_wrong_while_frames_are_deoptimised_by_an_exception)
{
    prepare(test, invalidate_and_throw);
    detours.doomed = LINK(2);
    step_through();
    assert_status(status, ROOST_ERROR_THROWN);
    assert_deoptimised(detours.doomed, ROOST_CAUSE_EXCEPTION);
}

TEST(walk_is_never_wrong_while_a_guard_fails)
{
    prepare(test, NULL);
    uintptr_t deoptimiser;
    assert_ok(roost_deoptimiser(test->runtime, &deoptimiser));
    program->leaf = (chain_hook *)deoptimiser;
    step_through();
    assert_deoptimised(LINK(2), ROOST_CAUSE_GUARD);
    assert_int_not_equal(watch.steps[ROOST_CODE_DEOPTIMISER], 0);
}
