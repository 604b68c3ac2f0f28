/* Walks from every instruction of imported code, of the stubs around it, and of the installs that
 * it causes. They are compared with a shadow stack, which is kept by watching calls go by. */
#include "support/stepping.h"
#include "harness/test.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <signal.h>
#include <ucontext.h>

#ifdef __x86_64__

#define MOST_DEPTH 256
#define LONGEST_CALL 8

typedef struct shadow_frame {
    uintptr_t slot; /* where the return address is */
    uintptr_t return_address;
    bool is_compiled;
} shadow_frame;

static struct {
    roost_stack *stack;
    bool is_running;
    shadow_frame frames[MOST_DEPTH];
    size_t depth;
    uintptr_t last_pc;
    uintptr_t last_sp;
    size_t in_kind[ROOST_CODE_ENTRY + 1];
    size_t in_native;
    size_t wrong;
    uintptr_t first_wrong;
    roost_walk_state first_wrong_state;
} steps;

/* A call pushes the address that follows it, and goes somewhere else. */
static void follow_calls(const roost_reader *reader, uintptr_t pc, uintptr_t sp)
{
    while (steps.depth != 0 && steps.frames[steps.depth - 1].slot < sp) {
        steps.depth--;
    }
    const uintptr_t top = *(const uintptr_t *)sp;
    if (sp == steps.last_sp - sizeof top && top - steps.last_pc - 1 < LONGEST_CALL && top != pc) {
        ensure(steps.depth < MOST_DEPTH);
        steps.frames[steps.depth++] =
            (shadow_frame){sp, top, roost_lookup(reader, top - 1) != NULL};
    }
    steps.last_pc = pc;
    steps.last_sp = sp;
}

/* A stub whose call waits in its resolver has no return address of its own, so the model lacks it.
 */
static bool next_caller(roost_cursor *cursor, roost_frame *frame)
{
    while (roost_cursor_next(cursor, frame)) {
        if (!frame->interrupted || !frame->calls_native ||
            roost_code_kind_of(frame->code) != ROOST_CODE_ENTRY) {
            return true;
        }
    }
    return false;
}

static bool agrees(roost_cursor *cursor, uintptr_t pc, bool is_compiled)
{
    roost_frame frame;
    if (is_compiled && !(roost_cursor_next(cursor, &frame) && frame.pc == pc)) {
        return false;
    }
    for (size_t index = steps.depth; index-- != 0;) {
        const shadow_frame *shadow = &steps.frames[index];
        if (shadow->is_compiled &&
            !(next_caller(cursor, &frame) && frame.pc == shadow->return_address &&
              frame.sp == shadow->slot + sizeof(uintptr_t))) {
            return false;
        }
    }
    return !next_caller(cursor, &frame) && roost_cursor_state(cursor) == ROOST_WALK_COMPLETE;
}

static void on_step(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    const greg_t *registers = ((const ucontext_t *)context)->uc_mcontext.gregs;
    const uintptr_t pc = (uintptr_t)registers[REG_RIP];
    roost_reader reader;
    roost_read_begin(rig.runtime, &reader);
    follow_calls(&reader, pc, (uintptr_t)registers[REG_RSP]);
    const roost_code *code = roost_lookup(&reader, pc);
    if (steps.is_running) {
        ++*(code ? &steps.in_kind[roost_code_kind_of(code)] : &steps.in_native);
        roost_cursor cursor;
        roost_cursor_from_signal(&cursor, &reader, steps.stack, context);
        if (!agrees(&cursor, pc, code != NULL) && steps.wrong++ == 0) {
            steps.first_wrong = pc;
            steps.first_wrong_state = roost_cursor_state(&cursor);
        }
    }
    roost_read_end(&reader);
}

static void report_first_wrong(void)
{
    Dl_info place = {.dli_fname = "compiled code"};
    (void)dladdr((void *)steps.first_wrong, &place);
    fail_msg("%zu walks are wrong; the first, at %s+%#zx, is %s", steps.wrong, place.dli_fname,
             (size_t)(steps.first_wrong - (uintptr_t)place.dli_fbase),
             roost_walk_state_text(steps.first_wrong_state));
}

/* Calls a function with two arguments, one instruction at a time. */
static long step_through(uintptr_t function, void *first, const void *second)
{
    memset(&steps, 0, sizeof steps);
    assert_ok(roost_stack_create(rig.runtime, NULL, &steps.stack));
    const struct sigaction action = {.sa_sigaction = on_step, .sa_flags = SA_SIGINFO};
    assert_int_equal(sigaction(SIGTRAP, &action, NULL), 0);
    ensure(stepping_begin());
    *(volatile bool *)&steps.is_running = true;
    const long result = ((long (*)(void *, const void *))function)(first, second);
    *(volatile bool *)&steps.is_running = false;
    stepping_end();
    roost_stack_destroy(steps.stack);
    print_message("%zu steps in functions, %zu in entries, %zu in native code\n",
                  steps.in_kind[ROOST_CODE_FUNCTION], steps.in_kind[ROOST_CODE_ENTRY],
                  steps.in_native);
    if (steps.wrong != 0) {
        report_first_wrong();
    }
    assert_true(steps.in_kind[ROOST_CODE_FUNCTION] > 0 && steps.in_kind[ROOST_CODE_ENTRY] > 0 &&
                steps.in_native > 0);
    return result;
}

static void skip_if_sanitized(void)
{
    if (SANITIZERS[0] != '\0') {
        print_message("a sanitizer cannot take a signal at every instruction of its own\n");
        skip();
    }
}

TEST(every_instruction_of_a_stretch_of_lua_has_the_right_walk)
{
    skip_if_sanitized();
    assert_non_null(dlopen(LIBM_SO, RTLD_LAZY | RTLD_GLOBAL));
    assert_ok(link_files("lua_driver.o " LUA_ARCHIVE " " SUPPORT_ARCHIVE));
    void *lua = (void *)call("script_open");
    const uintptr_t run = address_of("script_run");
    assert_int_equal(((long (*)(void *, const char *))run)(lua, "return 1"), 1);

    /* Only string.dump needs ldump.o, so this installs it from deep in the interpreter. */
    assert_null(record_named("luaU_dump"));
    assert_int_equal(step_through(run, lua,
                                  "local function f(n) return n < 2 and n or f(n-1) + f(n-2) end\n"
                                  "local t = {3, 1, 2}\n"
                                  "table.sort(t, function(a, b) return f(a + 1) > f(b + 1) end)\n"
                                  "return #string.dump(f) > 0 and tonumber(table.concat(t))"),
                     321);
    assert_non_null(record_named("luaU_dump"));
    ((void (*)(void *))address_of("lua_close"))(lua);
}

TEST(every_instruction_of_thunks_and_thread_local_access_has_the_right_walk)
{
    skip_if_sanitized();
    static const char *const files[] = {"stub_user.o indirect.o by_descriptor.o",
                                        "stub_user.o indirect.o by_call.o"};
    for (size_t index = 0; index < LENGTH_OF(files); index++) {
        restart(LAZY);
        assert_ok(link_files(files[index]));
        host_counter = 0;
        assert_int_equal(step_through(address_of("use_stubs"), NULL, NULL),
                         101 + 1102 + 1 + 2 + 2 * 33);
        assert_true(steps.in_kind[ROOST_CODE_STUB] > 0 && steps.in_kind[ROOST_CODE_VENEER] > 0);
    }
}

#else

TEST(every_instruction_has_the_right_walk)
{
    print_message("a thread cannot single-step itself on this architecture\n");
    skip();
}

#endif
