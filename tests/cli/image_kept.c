/* kept/ has what `roost compile` made of kept/census.c in version 1 of the format, for each
 * architecture. They pin the importer's part of an image: its manifest and the names of its
 * imports.
 *
 * Every later release must open these files, and they are never remade. If a test here fails, mend
 * the reader. A new version of the format gets new files beside these. */
#include "harness/expect.h"

#define KEPT SOURCE_DIRECTORY "/tests/cli/kept/"
#define COPY "kept.roost"

#ifdef __x86_64__
#define OWN_IMAGE KEPT "x64-v1.roost"
#define OTHER_IMAGE KEPT "arm64-v1.roost"
#define MISMATCH "architecture is AArch64, not x86-64"
#else
#define OWN_IMAGE KEPT "arm64-v1.roost"
#define OTHER_IMAGE KEPT "x64-v1.roost"
#define MISMATCH "architecture is x86-64, not AArch64"
#endif

/* The source tree may not allow code to run. */
static int copy_own_image(void **state)
{
    (void)state;
    const file_contents image = file_load(OWN_IMAGE);
    file_store(COPY, image.bytes, image.size);
    return 0;
}

static void the_kept_image_is_sound_and_of_version_1(void **state)
{
    (void)state;
    expect_output(RUN(ROOST, "verify", COPY), COPY ": ok\n");
    expect_contains(RUN(ROOST, "dump", COPY).output, "image of version 1 for");
}

static void the_kept_image_runs(void **state)
{
    (void)state;
    const char *expected = "constructor\n"
                           "40 rooks: 280\n"
                           "9 wrens: 20\n"
                           "exit handler: tally 400\n"
                           "destructor\n";
    expect_output(RUN(ROOST, "run", COPY, "--", "3"), expected);
}

static void the_kept_image_knows_its_inliners(void **state)
{
    (void)state;
    expect_output(RUN(ROOST, "inliners", "clutch", COPY), "count_rooks\ncount_wrens\n");
}

static void the_other_architectures_image_is_not_run(void **state)
{
    (void)state;
    expect_refusal(RUN(ROOST, "run", OTHER_IMAGE), WORDS(OTHER_IMAGE, MISMATCH));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kept_image_is_sound_and_of_version_1),
        cmocka_unit_test(the_kept_image_runs),
        cmocka_unit_test(the_kept_image_knows_its_inliners),
        cmocka_unit_test(the_other_architectures_image_is_not_run),
    };
    return cmocka_run_group_tests(tests, copy_own_image, NULL);
}
