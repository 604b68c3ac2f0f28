/* Walks through imported code: from a timer's signal in Lua and SQLite, against libgcc's unwinder,
 * and through a frame that cannot be described. */
#include "harness/test.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <signal.h>
#include <sys/time.h>
#include <unwind.h>

#define MOST_FRAMES 128
#define SAMPLE_COUNT 3000
#define ROOM_SIZE (1 << 20)

static roost_stack *stack;
static roost_frame frames[MOST_FRAMES];
static size_t frame_count;
static roost_walk_state walk_state;

static void take_frames(roost_cursor *cursor)
{
    frame_count = 0;
    while (frame_count < MOST_FRAMES && roost_cursor_next(cursor, &frames[frame_count])) {
        frame_count++;
    }
    walk_state = roost_cursor_state(cursor);
}

static long look_back(void)
{
    roost_reader reader;
    roost_cursor cursor;
    roost_read_begin(rig.runtime, &reader);
    roost_cursor_from_here(&cursor, &reader, stack);
    take_frames(&cursor);
    roost_read_end(&reader);
    return 0;
}

TEST(a_walk_stops_at_a_frame_whose_rules_cannot_be_expressed)
{
    offer("look_back", (uintptr_t)look_back);
    assert_ok(link_files("unwalkable.o"));
    assert_ok(roost_stack_create(rig.runtime, NULL, &stack));
    assert_int_equal(call("describable"), 1);
    assert_int_equal(walk_state, ROOST_WALK_COMPLETE);
    assert_int_equal(frame_count, 1);

    assert_int_equal(call("outermost"), 3);
    assert_int_equal(walk_state, ROOST_WALK_UNWALKABLE);
    assert_int_equal(frame_count, 2);
    assert_ptr_equal(frames[1].code, record_named("indescribable"));
    roost_stack_destroy(stack);
}

/* libgcc is told of merged.o's one section of code, and knows no other that is imported. */
static struct {
    uintptr_t text;
    size_t text_size;
    uintptr_t expected[MOST_FRAMES];
    size_t expected_count;
    volatile sig_atomic_t taken;
    size_t incomplete;
    size_t in_native; /* with imported frames further out */
    size_t compared;
    size_t different;
} samples;

static bool is_known_to_libgcc(uintptr_t pc)
{
    return pc - samples.text < samples.text_size;
}

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *user)
{
    (void)user;
    const uintptr_t pc = _Unwind_GetIP(context);
    if (is_known_to_libgcc(pc) && samples.expected_count < MOST_FRAMES) {
        samples.expected[samples.expected_count++] = pc;
    }
    return _URC_NO_REASON;
}

/* libgcc ends at the first frame that it does not know, as a rule the driver's. */
static void compare_with_libgcc(void)
{
    samples.expected_count = 0;
    _Unwind_Backtrace(note_frame, NULL);
    size_t known = 0;
    while (known < frame_count && is_known_to_libgcc(frames[known].pc)) {
        known++;
    }
    bool same = known == samples.expected_count;
    for (size_t index = 0; same && index < known; index++) {
        same = frames[index].pc == samples.expected[index];
    }
    samples.compared += known != 0 && known + 1 == frame_count;
    samples.different += !same;
}

/* One signal at a time, so that the program gets on however slow the handler is. */
static void set_timer(suseconds_t microseconds)
{
    ensure(setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = microseconds}, NULL) ==
           0);
}

static void on_timer(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    roost_reader reader;
    roost_cursor cursor;
    roost_read_begin(rig.runtime, &reader);
    roost_cursor_from_signal(&cursor, &reader, stack, context);
    take_frames(&cursor);
    roost_read_end(&reader);
    if (walk_state == ROOST_WALK_COMPLETE) {
        samples.in_native += frame_count != 0 && !frames[0].interrupted;
        compare_with_libgcc();
    } else {
        samples.incomplete++;
    }
    if (++samples.taken < SAMPLE_COUNT) {
        set_timer(100 + samples.taken % 97);
    }
}

/* Gives a relocated copy of merged.o's .eh_frame, whose fields are all 32-bit distances to code. */
static uint8_t *copy_descriptions(void)
{
    const image object = image_read("merged.o");
    uint8_t *copy = (uint8_t *)address_of("room");
    const size_t size = image_section(object, ".eh_frame")->sh_size;
    ensure(size + sizeof(uint32_t) <= ROOM_SIZE);
    memcpy(copy, image_contents(object, ".eh_frame"), size);
    samples.text = address_of("text_start");
    samples.text_size = image_section(object, ".text")->sh_size;

    const Elf64_Sym *symbols = image_contents(object, ".symtab");
    const Elf64_Rela *relocations = image_contents(object, ".rela.eh_frame");
    const size_t count = image_section(object, ".rela.eh_frame")->sh_size / sizeof *relocations;
    for (const Elf64_Rela *item = relocations; item != relocations + count; item++) {
        const uintptr_t target =
            samples.text + symbols[ELF64_R_SYM(item->r_info)].st_value + (uintptr_t)item->r_addend;
        const int32_t distance = (int32_t)(target - (uintptr_t)(copy + item->r_offset));
        memcpy(copy + item->r_offset, &distance, sizeof distance);
    }
    free(object.bytes);
    return copy;
}

static void tell_libgcc(const char *function, uint8_t *descriptions)
{
    void *address = dlsym(RTLD_DEFAULT, function);
    ensure(address);
    ((void (*)(void *))(uintptr_t)address)(descriptions);
}

static long run_text(uintptr_t run, void *state, const char *text)
{
    return ((long (*)(void *, const char *))run)(state, text);
}

/* Runs the text again and again until there are enough samples. */
static void sample(uintptr_t run, void *state, const char *text, long result)
{
    memset(&samples, 0, sizeof samples);
    uint8_t *descriptions = copy_descriptions();
    tell_libgcc("__register_frame", descriptions);
    _Unwind_Backtrace(note_frame, NULL); /* it allocates its table now, and not in the handler */
    assert_ok(roost_stack_create(rig.runtime, NULL, &stack));
    const struct sigaction action = {.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO | SA_RESTART};
    assert_int_equal(sigaction(SIGALRM, &action, NULL), 0);
    set_timer(1);
    while (samples.taken < SAMPLE_COUNT) {
        ensure(run_text(run, state, text) == result);
    }
    roost_stack_destroy(stack);
    tell_libgcc("__deregister_frame", descriptions);

    print_message("of %d walks, %zu are incomplete, %zu start in native code, and libgcc can "
                  "follow %zu to the driver\n",
                  SAMPLE_COUNT, samples.incomplete, samples.in_native, samples.compared);
    assert_int_equal(samples.different, 0);
    assert_true(samples.incomplete < SAMPLE_COUNT / 100);
    assert_true(samples.compared > SAMPLE_COUNT / 4 && samples.in_native > 0);
}

static void link_libraries(void)
{
    if (strstr(SANITIZERS, "thread")) {
        print_message("ThreadSanitizer delays signals, so their contexts are stale\n");
        skip();
    }
    assert_non_null(dlopen(LIBM_SO, RTLD_LAZY | RTLD_GLOBAL));
    assert_ok(link_files("merged.o room.o lua_driver.o sqlite_driver.o " SUPPORT_ARCHIVE));
}

TEST(samples_of_lua_agree_with_libgcc)
{
    link_libraries();
    void *lua = (void *)call("script_open");
    sample(
        address_of("script_run"), lua,
        "local words = {}\n"
        "for i = 1, 500 do words[i] = string.format('%d:%.3f', i * 7919 % 501, math.sin(i)) end\n"
        "table.sort(words, function(a, b) return a:reverse() < b:reverse() end)\n"
        "local text, count = table.concat(words, ' '):gsub('%d+:', function(s) return #s end)\n"
        "return count",
        500);
    ((void (*)(void *))address_of("lua_close"))(lua);
}

TEST(samples_of_sqlite_agree_with_libgcc)
{
    link_libraries();
    void *database = (void *)call("query_open");
    sample(address_of("query_run"), database,
           "create table t(a integer primary key, b text); create index i on t(b);"
           "with recursive n(x) as (select 1 union all select x + 1 from n where x < 500)"
           "  insert into t select x, printf('%d-%s', x * 7919 % 501, hex(x)) from n;"
           "select count(*) from t one join t other using (b) where one.b like '%-%';"
           "drop table t",
           500);
    assert_int_equal(((int (*)(void *))address_of("sqlite3_close"))(database), 0);
    assert_int_equal(((int (*)(void))address_of("sqlite3_shutdown"))(), 0);
}
