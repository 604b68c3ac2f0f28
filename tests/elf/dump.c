/* Listings, and linking only to look. */
#include "harness/test.h"

/* Valid until the next call. */
static const char *listing(void)
{
    static char text[1 << 16];
    FILE *stream = fmemopen(text, sizeof text, "w");
    assert_ok(roost_elf_dump(rig.linker, ROOST_OPTIONS(roost_dump_options, .stream = stream)));
    assert_int_equal(fclose(stream), 0);
    return text;
}

TEST(a_listing_shows_what_is_installed_and_installs_nothing)
{
    assert_ok(link_files("group_one.o group_two.o shared_strong.o"));
    const char *text = listing();
    assert_contains(text, "object group_one.o\nsection .text.answer: code");
    assert_contains(text, "not installed");
    assert_contains(text, "discarded as a copy");
    assert_contains(text, "section .data: data, 8 bytes at 0x");
    assert_null(strstr(text, "ask_group"));
    assert_int_equal(counter("installs"), 0);

    assert_int_equal(call("ask_group"), 7);
    text = listing();
    assert_contains(text, "ask_group");
    assert_null(strstr(text, "not installed"));
}

TEST(inspection_takes_everything_and_lets_pass_what_could_not_run)
{
    restart(INSPECT);
    offer("first_variable", (uintptr_t)&rig);
    assert_ok(link_files("indexed.a answer_one.o local-exec.o writable_code.o executable_stack.o "
                         "near_host.o low_host_pointer.o near_other_host.o life.o"));
    const char *text = listing();
    assert_contains(text, "object indexed.a(unwanted.o)");
    assert_contains(text, "never_defined");
    assert_contains(text, "second_variable");
    assert_contains(text, "host_counter");
    assert_contains(text, "patchable");
    assert_null(strstr(text, "not installed"));
    assert_refused(roost_elf_run_constructors(rig.linker, 0, NULL, NULL), ROOST_ERROR_STATE,
                   "inspection", "");
}

TEST(a_stream_that_fails_is_reported)
{
    assert_ok(link_files("answer_one.o"));
    char room[4];
    FILE *stream = fmemopen(room, sizeof room, "w");
    assert_refused(roost_elf_dump(rig.linker, ROOST_OPTIONS(roost_dump_options, .stream = stream)),
                   ROOST_ERROR_SYSTEM, "cannot write", "");
    (void)fclose(stream);
    assert_refused(roost_elf_dump(rig.linker, ROOST_OPTIONS(roost_dump_options, .stream = NULL)),
                   ROOST_ERROR_ARGUMENT, "stream", "");
}
