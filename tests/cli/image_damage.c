/* Images that are damaged or do not suit are refused with the cause, and crash nothing.
 *
 * There are too many cases to start a process for each, so a child of this one runs the command's
 * own code on them all. The real program gets a sample. */
#include "commands.h"
#include "harness/expect.h"
#include "support/generator.h"

#include <roost/image.h>

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define GOOD_IMAGE "undamaged.roost"
#define BAD_IMAGE "damaged.roost"
#define LOG "damaged.log"

#define IS_SLOW (IS_EMULATED || SANITIZERS[0] != '\0')
#define CHANGE_COUNT (IS_SLOW ? 100 : 1000)
#define SAMPLE_COUNT (IS_SLOW ? 2 : 10)
#define SLOW_TRUNCATION_COUNT 400
#define HEADER_SPAN 64
#define MAGIC_SIZE (sizeof ROOST_IMAGE_MAGIC - 1)

/* From docs/image-format.md. */
#define VERSION_OFFSET 8

/* A feature that glibc or the emulator can be told to hide. */
#ifdef __x86_64__
#define HIDDEN_FEATURE "avx2"
#define HIDING_VARIABLE "GLIBC_TUNABLES"
#define HIDING_VALUE "glibc.cpu.hwcaps=-AVX2"
#define CAN_HIDE true
#else
#define HIDDEN_FEATURE "sve"
#define HIDING_VARIABLE "QEMU_CPU"
#define HIDING_VALUE "cortex-a72"
#define CAN_HIDE (IS_EMULATED || (getauxval(AT_HWCAP) & HWCAP_SVE) == 0)
#endif

typedef struct byte_change {
    size_t offset;
    char value;
} byte_change;

static file_contents good;
static size_t *progress; /* shared with the child: the byte that it has come to */

/* It has data, constructors, imports, frame rules, origins and inliners. */
static int compile_small_image(void **state)
{
    (void)state;
    expect_compiled(GOOD_IMAGE, WORDS("exit_order.o", "inlined-second.o"));
    good = file_load(GOOD_IMAGE);
    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return progress == MAP_FAILED;
}

static void expect_all_refuse(const char *path, const char *cause)
{
    expect_refusal(RUN(ROOST, "verify", path), WORDS(path, cause));
    expect_refusal(RUN(ROOST, "dump", path), WORDS(path, cause));
    expect_refusal(RUN(ROOST, "run", "--no-verify", path), WORDS(path, cause));
}

static void store_with_byte(size_t offset, char value)
{
    const char old = good.bytes[offset];
    good.bytes[offset] = value;
    file_store(BAD_IMAGE, good.bytes, good.size);
    good.bytes[offset] = old;
}

/* Most of an image is padding, so three changes in four go to a byte near one that is not zero. */
static byte_change choose_change(generator *random)
{
    size_t offset = random_below(random, good.size);
    if (!random_one_in(random, 4)) {
        while (good.bytes[offset] == 0) {
            offset = random_below(random, good.size);
        }
        offset = (offset + random_below(random, 4)) % good.size;
    }
    const uint32_t flipped = random_one_in(random, 2) ? UINT32_C(1) << random_below(random, 8)
                                                      : 1 + random_below(random, UINT8_MAX);
    return (byte_change){offset, (char)(good.bytes[offset] ^ (char)flipped)};
}

static bool commands_refuse(bool has_magic)
{
    static char *files[] = {BAD_IMAGE, NULL};
    static const command_line verify = {.action = ACTION_VERIFY, .files = {files, 1}};
    static const command_line dump = {.action = ACTION_DUMP, .files = {files, 1}};
    if (command_verify(&verify) != EXIT_ERROR) {
        return false;
    }
    /* Without its magic, dump takes the file for an object, and exits when it is none. */
    return !has_magic || command_dump(&dump) == EXIT_ERROR;
}

static bool truncations_are_refused(int file)
{
    const size_t step = IS_SLOW ? good.size / SLOW_TRUNCATION_COUNT | 1 : 1;
    for (size_t size = good.size - 1;; size -= size > step + HEADER_SPAN ? step : 1) {
        *progress = size;
        if (ftruncate(file, (off_t)size) != 0 || !commands_refuse(size >= MAGIC_SIZE)) {
            return false;
        }
        if (size == 0) {
            return true;
        }
    }
}

static bool changes_are_refused(int file)
{
    generator random = {1};
    for (size_t count = 0; count < CHANGE_COUNT; count++) {
        const byte_change change = choose_change(&random);
        *progress = change.offset;
        if (pwrite(file, &change.value, 1, (off_t)change.offset) != 1 ||
            !commands_refuse(change.offset >= MAGIC_SIZE) ||
            pwrite(file, &good.bytes[change.offset], 1, (off_t)change.offset) != 1) {
            return false;
        }
    }
    return true;
}

/* Runs a sweep on a copy of the good image. The log ends with a sanitizer's report, if any. */
static void expect_sweep_passes(bool (*sweep)(int file))
{
    file_store(BAD_IMAGE, good.bytes, good.size);
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL); /* or cmocka would go on with the next test here */
        signal(SIGBUS, SIG_DFL);
        signal(SIGILL, SIG_DFL);
        signal(SIGFPE, SIG_DFL);
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        dup2(open(LOG, O_WRONLY | O_CREAT | O_TRUNC, 0644), STDERR_FILENO);
        exit(sweep(open(BAD_IMAGE, O_WRONLY)) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (status != 0) {
        fail_msg("wait status %#x at byte %zu; see " BAD_IMAGE " and " LOG, status, *progress);
    }
    expect_contains(file_load(LOG).bytes, "roost: " BAD_IMAGE ": ");
}

static void every_truncation_is_refused(void **state)
{
    (void)state;
    expect_sweep_passes(truncations_are_refused);
    const size_t sizes[] = {MAGIC_SIZE, good.size / 2, good.size - 1};
    for (size_t index = 0; index < sizeof sizes / sizeof *sizes; index++) {
        file_store(BAD_IMAGE, good.bytes, sizes[index]);
        expect_all_refuse(BAD_IMAGE, "truncated");
    }
    file_store(BAD_IMAGE, good.bytes, MAGIC_SIZE - 1);
    expect_all_refuse(BAD_IMAGE, BAD_IMAGE);
}

static void changes_of_one_byte_are_refused(void **state)
{
    (void)state;
    expect_sweep_passes(changes_are_refused);
    generator random = {2};
    for (size_t count = 0; count < SAMPLE_COUNT; count++) {
        const byte_change change = choose_change(&random);
        store_with_byte(change.offset, change.value);
        expect_refusal(RUN(ROOST, "verify", BAD_IMAGE), WORDS(BAD_IMAGE));
        expect_refusal(RUN(ROOST, "run", BAD_IMAGE), WORDS(BAD_IMAGE));
        assert_int_equal(RUN(ROOST, "dump", BAD_IMAGE).status, EXIT_ERROR);
    }
}

static void the_checksum_is_checked_unless_that_is_turned_off(void **state)
{
    (void)state;
    expect_compiled(BAD_IMAGE, WORDS("exit_order.o"));
    const file_contents image = file_load(BAD_IMAGE);
    char *text = memmem(image.bytes, image.size, "late destructor", strlen("late destructor"));
    assert_non_null(text);
    text[0] = 'f';
    file_store(BAD_IMAGE, image.bytes, image.size);
    expect_refusal(RUN(ROOST, "run", BAD_IMAGE), WORDS(BAD_IMAGE, "checksum"));
    expect_refusal(RUN(ROOST, "inliners", "main", BAD_IMAGE), WORDS(BAD_IMAGE, "checksum"));
    expect_contains(RUN(ROOST, "run", "--no-verify", BAD_IMAGE).output, "fate destructor");

    const process_result listing = RUN(ROOST, "dump", BAD_IMAGE);
    expect_contains(listing.output, "construct_early");
    expect_contains(listing.errors, "checksum");
    assert_int_equal(listing.status, EXIT_ERROR);
}

static void verify_goes_on_after_a_bad_image(void **state)
{
    (void)state;
    const process_result result = RUN(ROOST, "verify", "absent.roost", GOOD_IMAGE);
    expect_contains(result.errors, "absent.roost");
    assert_string_equal(result.output, GOOD_IMAGE ": ok\n");
    assert_int_equal(result.status, EXIT_ERROR);
}

static void a_foreign_file_is_refused(void **state)
{
    (void)state;
    for (const char *const *file = WORDS("greeting.o", ZLIB_ARCHIVE, "process", "guarded.maps");
         *file != NULL; file++) {
        expect_refusal(RUN(ROOST, "verify", *file), WORDS(*file, "not a Roost image"));
    }
    expect_all_refuse("libraries", "directory");
}

static void a_newer_version_is_refused(void **state)
{
    (void)state;
    store_with_byte(VERSION_OFFSET, ROOST_IMAGE_VERSION + 1);
    expect_all_refuse(BAD_IMAGE, "version 2");
}

static void a_missing_feature_is_refused_before_anything_runs(void **state)
{
    (void)state;
    if (!CAN_HIDE) {
        skip();
    }
    expect_compiled(BAD_IMAGE, WORDS("exit_order.o", "--features", HIDDEN_FEATURE));
    assert_int_equal(setenv(HIDING_VARIABLE, HIDING_VALUE, 1), 0);
    expect_refusal(RUN(ROOST, "run", BAD_IMAGE), WORDS(BAD_IMAGE, HIDDEN_FEATURE));
    expect_output(RUN(ROOST, "verify", BAD_IMAGE), BAD_IMAGE ": ok\n");
    expect_compiled(BAD_IMAGE, WORDS("greeter.o", "greeting.o", "--features=native"));
    expect_output(RUN(ROOST, "run", BAD_IMAGE), "an object\n");
    assert_int_equal(unsetenv(HIDING_VARIABLE), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(changes_of_one_byte_are_refused),
        cmocka_unit_test(the_checksum_is_checked_unless_that_is_turned_off),
        cmocka_unit_test(verify_goes_on_after_a_bad_image),
        cmocka_unit_test(a_foreign_file_is_refused),
        cmocka_unit_test(a_newer_version_is_refused),
        cmocka_unit_test(a_missing_feature_is_refused_before_anything_runs),
    };
    return cmocka_run_group_tests(tests, compile_small_image, NULL);
}
