/* The trial of a walk from every instruction of a lazy call, first and warm.
 *
 * The caller is live from its first instruction until the PC is outside it with the stack pointer
 * at or above its CFA. Meanwhile a walk must end with it, or else say that it is incomplete. */
#include "dispatch/matrix/scene.h"
#include "stack/tracing.h"

static struct {
    scene *scene;
    call_record record;
    uintptr_t cfa; /* the caller's, while it is live */
    size_t steps_in_stubs;
    size_t walks;
    size_t incomplete_walks;
} watch;

static bool is_caller(const roost_code *code)
{
    return code && roost_code_start(code) == watch.scene->caller;
}

static void ensure_caller_is_whole(const roost_cursor *cursor, const roost_frame *frame)
{
    ensure(roost_cursor_cfa(cursor) == watch.cfa);
    if (frame->interrupted) {
        return;
    }
    /* Only a caller with no callee has a second call. */
    ensure(frame->pc == watch.scene->return_address || watch.scene->kind->purpose != TO_CALL);
    for (size_t i = 0; i < convention.preserved_count; i++) {
        const uint64_t *place = roost_cursor_register(cursor, convention.preserved[i]);
        ensure(place && *place == watch.record.before[i]);
    }
}

static void check_walk(const roost_reader *reader, const roost_code *code, void *context)
{
    roost_cursor cursor;
    roost_cursor_from_signal(&cursor, reader, watch.scene->stack, context);
    bool has_caller = false;
    roost_frame frame;
    for (size_t count = 0; roost_cursor_next(&cursor, &frame); count++) {
        ensure(!has_caller);
        if (code && count == 0) {
            ensure(frame.code == code && frame.interrupted);
            ensure(frame.pc == context_pc(context) && frame.sp == context_sp(context));
        }
        has_caller = is_caller(frame.code);
        if (has_caller) {
            ensure_caller_is_whole(&cursor, &frame);
        }
    }
    const bool is_complete = roost_cursor_state(&cursor) == ROOST_WALK_COMPLETE;
    ensure(has_caller || !is_complete);
    watch.walks++;
    watch.incomplete_walks += !is_complete;
}

static step_history checked;

static void observe(void *context)
{
    const uintptr_t pc = context_pc(context);
    const uintptr_t sp = context_sp(context);
    roost_reader reader;
    roost_read_begin(watch.scene->test->runtime, &reader);
    const roost_code *code = roost_lookup(&reader, pc);
    if (pc == watch.scene->caller) {
        watch.cfa = sp + (uintptr_t)machine.call_pushes;
    } else if (!is_caller(code) && sp >= watch.cfa) {
        watch.cfa = 0;
    }
    if (watch.cfa && (code || !is_repeat(&checked, pc, 0))) {
        check_walk(&reader, code, context);
        watch.steps_in_stubs += code && roost_code_kind_of(code) == watch.scene->kind->stub;
    }
    roost_read_end(&reader);
}

static void run(void)
{
    const uint64_t record = (uintptr_t)&watch.record;
    ensure(roost_call(watch.scene->stack, watch.scene->caller, &record, 1, NULL) == ROOST_OK);
}

static void try_stepping(scene *self)
{
    watch.scene = self;
    watch.steps_in_stubs = 0;
    for (int calls = 0; calls < 2; calls++) {
        fill_record(self, self->kind->opening, &watch.record);
        trace_instructions(run, observe);
        ensure_arguments_arrived(self, &watch.record);
        assert_int_equal(watch.record.result, result_of_run(0));
    }
    assert_int_not_equal(watch.steps_in_stubs, 0);
}

TEST(walk_is_never_wrong_at_any_instruction_of_a_first_or_a_warm_call)
{
    if (is_sanitized()) {
        skip_because("a handler cannot run between any two instructions of a sanitizer");
    }
    for_each_scene(test, try_stepping, (trial_options){.without_tail_calls = is_emulated()});
    print_message("%zu of %zu walks were incomplete\n", watch.incomplete_walks, watch.walks);
    assert_true(watch.incomplete_walks < watch.walks / 100);
}
