/* What roost compile takes and writes, and what becomes of the old file when it fails. */
#include "commands.h"
#include "harness/expect.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define IMAGE "saved.roost"
#define OTHER_IMAGE "saved-other.roost"
#define COPY "saved-greeting.o"

/* An old image, alone in a directory. */
#define DIRECTORY "replaced"
#define OLD_IMAGE "replaced/old.roost"
#define NEW_OBJECT "exit_order.o"

static void expect_contents(const char *path, file_contents expected)
{
    const file_contents actual = file_load(path);
    assert_int_equal(actual.size, expected.size);
    assert_true(memcmp(actual.bytes, expected.bytes, expected.size) == 0);
}

static void the_same_input_gives_the_same_bytes(void **state)
{
    (void)state;
    expect_compiled(IMAGE, WORDS("lua.o", "inlined-first.o", LUA_ARCHIVE));
    assert_int_equal(setenv("MALLOC_PERTURB_", "165", 1), 0);
    expect_compiled(OTHER_IMAGE, WORDS("./lua.o", "libraries/../inlined-first.o", LUA_ARCHIVE));
    assert_int_equal(unsetenv("MALLOC_PERTURB_"), 0);
    expect_contents(OTHER_IMAGE, file_load(IMAGE));
}

/* Gives the listing of an image of these files and options. */
static const char *compile_and_list(const char *const *words)
{
    expect_compiled(IMAGE, words);
    const process_result result = RUN(ROOST, "dump", IMAGE);
    assert_int_equal(result.status, 0);
    return result.output;
}

static void an_archive_gives_what_is_needed_or_asked_for(void **state)
{
    (void)state;
    const char *listing = compile_and_list(WORDS("greeting.o", "inlined.a"));
    assert_null(strstr(listing, "first_clone"));
    assert_null(strstr(listing, "second_static"));

    listing = compile_and_list(WORDS("--require=adler32", ZLIB_ARCHIVE, "--require", "zError"));
    expect_contains(listing, "adler32_combine");
    expect_contains(listing, "zlibCompileFlags");
    assert_null(strstr(listing, "deflateBound"));

    listing = compile_and_list(WORDS("greeting.o", "inlined.a", "--whole-archive"));
    expect_contains(listing, "first_clone");
    expect_contains(listing, "second_static");
}

static void archives_with_a_main_give_only_what_it_needs(void **state)
{
    (void)state;
    assert_null(strstr(compile_and_list(WORDS("loader.a", "inlined.a")), "first_clone"));
    expect_refusal(RUN(ROOST, "compile", "-o", IMAGE, "incomplete.a", "inlined-twice.a"),
                   WORDS("never_written"));
}

static void expect_no_image(process_result result, const char *const *parts)
{
    expect_refusal(result, parts);
    assert_int_not_equal(access(IMAGE, F_OK), 0);
}

#define COMPILE(...) RUN(ROOST, "compile", "-o", IMAGE, __VA_ARGS__)

static void bad_input_leaves_no_image(void **state)
{
    (void)state;
    remove(IMAGE);
    expect_no_image(COMPILE("absent.o"), WORDS("absent.o", "No such file"));
    expect_no_image(COMPILE("foreign.o"), WORDS("foreign.o", "x86-64", "AArch64"));
    expect_no_image(COMPILE("greeter.o", "loader.o"), WORDS("main", "defined"));
    expect_no_image(COMPILE("inlined-twice.a"), WORDS("first_", "defined"));
    expect_no_image(COMPILE("greeting.o", "--require", "farewell"), WORDS("farewell"));
    expect_no_image(COMPILE("greeting.o", "--features", "feathers"), WORDS("feathers"));
    expect_no_image(COMPILE("process-fixed.o"), WORDS("process-fixed.o", "-fPIC"));
}

static void an_output_that_is_an_input_is_refused(void **state)
{
    (void)state;
    const file_contents object = file_load("greeting.o");
    file_store(COPY, object.bytes, object.size);
    remove(IMAGE);
    remove(OTHER_IMAGE);
    assert_int_equal(symlink(COPY, IMAGE), 0);
    assert_int_equal(link(COPY, OTHER_IMAGE), 0);
    for (const char *const *output = WORDS("./" COPY, IMAGE, OTHER_IMAGE); *output; output++) {
        expect_refusal(RUN(ROOST, "compile", "greeter.o", COPY, "-o", *output),
                       WORDS(*output, "replace the input " COPY));
    }
    expect_contents(COPY, object);
}

static void an_unwritable_output_is_reported(void **state)
{
    (void)state;
    expect_refusal(RUN(ROOST, "compile", "greeting.o", "-o", "absent/x.roost"),
                   WORDS("absent/x.roost", "No such file"));
    expect_refusal(RUN(ROOST, "compile", "greeting.o", "-o", "libraries"),
                   WORDS("libraries", "directory"));
    expect_refusal(RUN(ROOST, "compile", "greeting.o", "-o", "/dev/full"),
                   WORDS("/dev/full", "No space"));
}

/* Empties the directory, and returns how many files it had. */
static size_t empty_directory(void)
{
    mkdir(DIRECTORY, 0777);
    DIR *directory = opendir(DIRECTORY);
    assert_non_null(directory);
    size_t count = 0;
    for (const struct dirent *entry = NULL; (entry = readdir(directory)) != NULL;) {
        count += unlinkat(dirfd(directory), entry->d_name, 0) == 0;
    }
    closedir(directory);
    return count;
}

/* Tries a way of failing at the start, the middle and the last byte of the new image. Returns how
 * many files are left. */
static size_t expect_old_image_survives(void (*fail_to_compile)(rlim_t size_limit))
{
    empty_directory();
    expect_compiled(OLD_IMAGE, WORDS("greeter.o", "greeting.o"));
    expect_compiled(IMAGE, WORDS(NEW_OBJECT));
    const file_contents old = file_load(OLD_IMAGE);
    const size_t size = file_load(IMAGE).size;
    const rlim_t limits[] = {256 /* room for a message */, size / 2, size - 1};
    for (size_t index = 0; index < sizeof limits / sizeof *limits; index++) {
        fail_to_compile(limits[index]);
        expect_contents(OLD_IMAGE, old);
    }
    expect_output(RUN(ROOST, "run", OLD_IMAGE), "an object\n");
    expect_output(RUN(ROOST, "compile", NEW_OBJECT, "-o", OLD_IMAGE), "");
    expect_contents(OLD_IMAGE, file_load(IMAGE));
    return empty_directory();
}

static void compile_on_full_disk(rlim_t size_limit)
{
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){size_limit, usual.rlim_max}), 0);
    const process_result result = RUN(ROOST, "compile", NEW_OBJECT, "-o", OLD_IMAGE);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    expect_refusal(result, WORDS(OLD_IMAGE, "too large"));
}

static void a_full_disk_leaves_the_old_file_and_no_other(void **state)
{
    (void)state;
    assert_int_equal(expect_old_image_survives(compile_on_full_disk), 1);
}

static void kill_this_process(int number)
{
    (void)number;
    raise(SIGKILL);
}

/* The limit's signal says when that many bytes are written, so the kill is never early or late. */
static void compile_until_killed(rlim_t size_limit)
{
    const pid_t child = fork();
    if (child == 0) {
        char *words[] = {"roost", "compile", NEW_OBJECT, "-o", OLD_IMAGE, NULL};
        command_line line;
        arguments_parse(sizeof words / sizeof *words - 1, words, &line);
        signal(SIGXFSZ, kill_this_process);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){size_limit, size_limit});
        _exit(command_compile(&line));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

static void a_kill_during_the_save_leaves_the_old_file(void **state)
{
    (void)state;
    expect_old_image_survives(compile_until_killed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_input_gives_the_same_bytes),
        cmocka_unit_test(an_archive_gives_what_is_needed_or_asked_for),
        cmocka_unit_test(archives_with_a_main_give_only_what_it_needs),
        cmocka_unit_test(bad_input_leaves_no_image),
        cmocka_unit_test(an_output_that_is_an_input_is_refused),
        cmocka_unit_test(an_unwritable_output_is_reported),
        cmocka_unit_test(a_full_disk_leaves_the_old_file_and_no_other),
        cmocka_unit_test(a_kill_during_the_save_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
