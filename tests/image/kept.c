/* kept/ has the specimen as version 1 of the format has it, for each architecture. Every release
 * must open and run these files, so they are never written again.
 *
 * A release whose writer makes other bytes needs a new version of the format, and new files beside
 * the old. To write this architecture's:
 *
 *     ROOST_TEST_KEEP=FILE test-image-opening 'writer_still_*' */
#include "image/account.h"
#include "image/processor.h"
#include "image/specimen.h"

static const char *kept_path(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", KEPT_FOLDER, name);
    return path;
}

IMAGE_TEST(kept_image_of_version_1_opens_and_runs)
{
    furnish_specimen(1);
    /* A copy, because the source tree may not allow code to run. */
    write_file(scratch_path("kept.roost"), read_file(kept_path(architecture.kept_image)));
    roost_image_options options = SPECIMEN_OPTIONS;
    options.checksum = true;
    roost_image *image;
    assert_ok(try_open_file(test->root, scratch_path("kept.roost"), options, &image));
    assert_int_equal(roost_image_describe(image)->version, 1);
    assert_string_equal(roost_image_describe(image)->features, architecture.common_features);
    assert_ok(roost_image_verify(image));
    assert_specimen_works(image);
}

IMAGE_TEST(kept_image_of_the_other_architecture_can_only_be_inspected)
{
    const saved_image saved = read_file(kept_path(architecture.other_kept_image));
    assert_open_fails(saved, SPECIMEN_OPTIONS, ROOST_ERROR_ARCHITECTURE, architecture.other_name);

    roost_image *image;
    assert_ok(try_open(test->root, saved, (roost_image_options){.inspect = true}, &image));
    assert_string_equal(roost_image_describe(image)->architecture, architecture.other_name);
    assert_string_equal(roost_image_describe(image)->fingerprint, SPECIMEN_FINGERPRINT);
    assert_non_null(roost_image_attachment(image, 1, NULL));
    assert_null(roost_image_unit(image, 0));
    assert_int_equal(count_records(test->runtime), 0);
    assert_status(roost_image_verify(image), ROOST_ERROR_ARCHITECTURE);
    char *listing = listing_of(image);
    assert_contains(listing, architecture.other_name);
    free(listing);
}

IMAGE_TEST(writer_still_makes_the_kept_bytes)
{
    furnish_specimen(0);
    const saved_image saved = save_specimen();
    const char *path = getenv("ROOST_TEST_KEEP");
    if (path) {
        write_file(path, saved);
    }
    assert_same_image(saved, read_file(path ? path : kept_path(architecture.kept_image)));
}
