/* Damaged images. The checksum refuses them all, and without it no reader leaves the image.
 *
 * The library's mappings go far apart in a range of addresses that holds nothing else, so a read
 * beyond one faults. For a long run: ROOST_DAMAGE_ROUNDS=1000000 test-image-damage */
#include "image/account.h"
#include "image/specimen.h"
#include "support/locks.h"
#include "support/process.h"

#include <errno.h>
#include <sys/mman.h>
#include <xxhash.h>

#define PLACES 8

static roost_extent wilderness;
static bool is_isolating;
static size_t next_place;
static size_t mappings_until_refusal; /* zero for none */

DECLARE_WRAPPED(mmap);

void *wrapped_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    if (mappings_until_refusal != 0 && --mappings_until_refusal == 0) {
        errno = ENOMEM;
        return MAP_FAILED;
    }
    if (is_isolating && !address) {
        next_place = next_place % (PLACES - 1) + 1;
        address = (void *)(wilderness.start + next_place * (wilderness.size / PLACES));
    }
    return real_mmap(address, size, protection, flags, file, offset);
}

static roost_status open_isolated(saved_image saved, roost_image_options options,
                                  roost_image **image)
{
    if (wilderness.size == 0) {
        /* An emulator takes time in proportion to the size. */
        wilderness = take_addresses((is_emulated() ? 256 * MIB : 8192 * MIB) * PLACES);
        return_addresses(wilderness);
    }
    is_isolating = true;
    const roost_status status = try_open(host.test->root, saved, options, image);
    is_isolating = false;
    return status;
}

IMAGE_TEST(every_truncation_and_any_extension_is_refused)
{
    furnish_specimen(0);
    const saved_image saved = save_specimen();
    /* The bytes end where their block does, so that a sanitizer sees a read past them. */
    uint8_t *block = calloc(saved.size + 1, 1);
    assert_non_null(block);
    roost_image *image;
    memcpy(block, saved.bytes, saved.size);
    assert_status(try_open(test->root, (saved_image){block, saved.size + 1},
                           (roost_image_options){.inspect = true, .checksum = true}, &image),
                  ROOST_ERROR_FORMAT);
    /* An emulator is slow to map memory, so past the header it takes a sample. */
    const size_t stride = is_emulated() ? 251 : 1;
    for (size_t size = 0; size < saved.size; size += size < 400 ? 1 : stride) {
        const saved_image cut = {memcpy(block + saved.size + 1 - size, saved.bytes, size), size};
        roost_image_options options = SPECIMEN_OPTIONS;
        options.inspect = size % 2;
        assert_status(try_open(test->root, cut, options, &image), ROOST_ERROR_FORMAT);
    }
    free(block);
    assert_int_equal(host.questions, 0);
}

static uintptr_t stay(void *user, uintptr_t object)
{
    (void)user;
    return object;
}

static void ignore_metadata(void *user, const roost_code *code, uintptr_t metadata)
{
    (void)user;
    (void)metadata;
    ensure(roost_code_size(code) != 0);
}

static void read_units(roost_image *image)
{
    const roost_image_info *info = roost_image_describe(image);
    for (size_t i = 0; i < info->unit_count; i++) {
        const roost_code *unit = roost_image_unit(image, i);
        if (unit && is_indexed(host.test->runtime, roost_code_start(unit))) {
            ensure(lies_in(info->text, roost_code_start(unit)));
            free(account_of(roost_code_start(unit)));
        }
    }
    const roost_reader *reader = reading(host.test);
    for (size_t i = 0; i < info->text.size && i < 64 * KIB; i += 4) {
        const roost_code *code = roost_lookup(reader, info->text.start + i);
        ensure(!code || info->text.start + i - roost_code_start(code) < roost_code_size(code));
    }
    uintptr_t last = 0;
    for (const roost_code *code = NULL; (code = roost_lookup_next(reader, code));) {
        ensure(roost_code_start(code) > last);
        last = roost_code_start(code);
    }
    stop_reading(host.test);
}

static void find_everything(roost_image *image)
{
    static const char *const exports[] = {"main", "table", "absent"};
    const roost_image_info *info = roost_image_describe(image);
    uintptr_t address;
    for (uint32_t i = 0; i < SPECIMEN_FUNCTIONS; i++) {
        ensure(roost_image_find_name(image, specimen_names[i], &address) != ROOST_OK ||
               lies_in(info->text, address));
        ensure(roost_image_find_method(image, method_in("specimen", i), &address) != ROOST_OK ||
               lies_in(info->text, address));
    }
    for (size_t i = 0; i < LENGTH_OF(exports); i++) {
        ensure(roost_image_find_export(image, exports[i], &address) != ROOST_OK ||
               (address >= info->data.start && address <= info->text.start + info->text.size));
    }
}

/* What is read is only touched: it may be anything. */
static void read_everything(roost_image *image, FILE *sink)
{
    roost_runtime *runtime = host.test->runtime;
    const roost_image_info *info = roost_image_describe(image);
    fprintf(sink, "%s%s%s", info->architecture, info->features, info->fingerprint);
    size_t size;
    const void *note = roost_image_attachment(image, 1, &size);
    if (note) {
        fprintf(sink, "%d",
                is_filled_with((uintptr_t)note, size, 0) + ((const char *)note)[size - !!size]);
    }
    read_units(image);
    find_everything(image);
    read_units(image);
    (void)roost_image_dump(image, ROOST_OPTIONS(roost_dump_options, .stream = sink));
    (void)roost_update_code(runtime, ROOST_OPTIONS(roost_collector, .move = stay));
    roost_visit_metadata(runtime, ignore_metadata, NULL);
    (void)roost_runtime_verify(runtime);

    roost_method inliners[4];
    roost_inliners_answer answer;
    (void)roost_inliners_find(runtime, specimen_inlinee(), inliners, LENGTH_OF(inliners), &answer);
    roost_method_invalidate(runtime, specimen_inlinee());
    roost_method_invalidate(runtime, method_in("library", 2));
    for (size_t i = 0; i < info->unit_count; i++) {
        const roost_code *unit = roost_image_unit(image, i);
        if (unit) {
            (void)roost_code_invalidate(runtime, roost_code_handle(unit));
        }
    }
    assert_ok(roost_reclaim(runtime));
}

static bool accept_module(void *user, const char *name, const roost_module_id *id)
{
    (void)user;
    return strlen(name) + id->bytes[15] != SIZE_MAX;
}

/* Writes the checksum as docs/image-format.md defines it. */
static void seal(saved_image saved)
{
    const uint64_t sum = XXH64(saved.bytes + 32, saved.size - 32, XXH64(saved.bytes, 24, 0));
    memcpy(saved.bytes + 24, &sum, sizeof sum);
}

static size_t faults_verified;

/* Returns whether it opened. With a checksum that is right again, verifying goes on to the tables.
 */
static bool try_damaged(saved_image damaged, bool inspects, bool seals, FILE *sink)
{
    roost_image_options options = {
        .fingerprint = SPECIMEN_FINGERPRINT, .is_current = accept_module, .inspect = inspects};
    roost_image *image;
    options.checksum = true;
    const roost_status status = open_isolated(damaged, options, &image);
    assert_true(status == ROOST_ERROR_FORMAT || status == ROOST_ERROR_VERSION);
    options.checksum = false;
    if (seals) {
        seal(damaged);
    }
    if (open_isolated(damaged, options, &image) != ROOST_OK) {
        return false;
    }
    const roost_status verdict = roost_image_verify(image);
    assert_true(seals || verdict == ROOST_ERROR_FORMAT);
    faults_verified += seals && verdict == ROOST_ERROR_FORMAT;
    read_everything(image, sink);
    roost_image_close(image);
    return true;
}

/* Most of a small image is padding, so this favours bytes that are near something. */
static size_t choose_offset(generator *random, saved_image saved)
{
    for (;;) {
        const size_t offset = random_below(random, saved.size);
        const size_t start = offset < 16 ? 0 : offset - 16;
        const size_t size = saved.size - start < 32 ? saved.size - start : 32;
        if (!is_filled_with((uintptr_t)saved.bytes + start, size, saved.bytes[offset]) ||
            random_one_in(random, 200)) {
            return offset;
        }
    }
}

static uint8_t choose_byte(generator *random, uint8_t old)
{
    const uint8_t bit = (uint8_t)(1U << random_below(random, 8));
    const uint8_t any = (uint8_t)random_below(random, 256);
    const uint8_t choices[] = {old ^ bit, (uint8_t)(old + 1), (uint8_t)(old - 1), 0, 0xff, any};
    const uint8_t chosen = choices[random_below(random, LENGTH_OF(choices))];
    return chosen == old ? (uint8_t)~old : chosen;
}

static size_t count_rounds(void)
{
    const char *wanted = getenv("ROOST_DAMAGE_ROUNDS");
    return wanted ? strtoull(wanted, NULL, 0) : repetitions(is_emulated() ? 120 : 240);
}

static void change_bytes(fixture *test, size_t changes, size_t rounds)
{
    furnish_specimen(0);
    const saved_image saved = save_specimen();
    const saved_image damaged = copy_image(saved.bytes, saved.size);
    FILE *sink = fopen("/dev/null", "w");
    assert_non_null(sink);
    size_t opened = 0;
    faults_verified = 0;
    for (size_t round = 0; round < rounds; round++) {
        /* Invalidated methods stay so, which would keep units from being prepared. */
        restart_host();
        furnish_specimen(1);
        memcpy(damaged.bytes, saved.bytes, saved.size);
        for (size_t i = 0; i < changes; i++) {
            const size_t offset = choose_offset(&test->random, saved);
            damaged.bytes[offset] = choose_byte(&test->random, saved.bytes[offset]);
        }
        opened += try_damaged(damaged, round % 3 == 0, round % 2 == 0, sink);
    }
    fclose(sink);
    assert_true(opened > rounds / 16);
    assert_true(faults_verified != 0 || rounds < 100);
}

IMAGE_TEST(changed_byte_fails_the_checksum_and_leads_no_reader_astray)
{
    change_bytes(test, 1, count_rounds());
}

IMAGE_TEST(several_changed_bytes_lead_no_reader_astray)
{
    change_bytes(test, 6, count_rounds() / 2);
}

IMAGE_TEST(checksum_is_the_one_that_the_format_specifies)
{
    furnish_specimen(0);
    const saved_image saved = save_specimen();
    const saved_image sealed = copy_image(saved.bytes, saved.size);
    memset(sealed.bytes + 24, 0, 8);
    seal(sealed);
    assert_same_image(sealed, saved);
}

IMAGE_TEST(table_that_claims_endless_empty_rows_reads_as_an_empty_one)
{
    /* The count of rows, the widths of the columns, and the rows: one with a line of 32 bits. */
    static const uint8_t honest[] = {1, 0, 0, 0, 0, 32, 0, 0, 0xff, 0xff, 0xff, 0xff};
    static const uint8_t endless[sizeof honest] = {0xff, 0xff, 0xff, 0xff, 0x0f};
    roost_builder *builder = draft_constant("f", NO_METHOD, 1);
    const roost_inlining copy = roost_builder_inline(
        builder, 0, ROOST_OPTIONS(roost_inline_info, .call = {.line = UINT32_MAX}));
    roost_builder_origin(builder, (roost_position){ROOST_SECTION_INSTRUCTIONS, 0},
                         (roost_origin){.line = 1, .inlining = copy});
    add_unit();
    const saved_image saved = finish_image();
    uint8_t *table = memmem(saved.bytes, saved.size, honest, sizeof honest);
    assert_non_null(table);
    memcpy(table, endless, sizeof endless);
    seal(saved);

    roost_image *image;
    assert_ok(open_isolated(saved, NO_OPTIONS, &image));
    const roost_code *code = roost_image_unit(image, 0);
    roost_source_frame frame;
    roost_code_source_frame(code, roost_code_start(code), &frame);
    assert_false(roost_source_frame_outer(&frame));
    assert_status(roost_image_verify(image), ROOST_ERROR_FORMAT);
}

IMAGE_TEST(mapping_that_the_system_refuses_fails_the_open_and_leaves_nothing)
{
    furnish_specimen(0);
    const saved_image saved = save_specimen();
    const char *path = scratch_path("specimen.roost");
    write_file(path, saved);
    const size_t records = count_records(test->runtime);
    const size_t descriptors = count_descriptors();
    for (int from_file = 0; from_file < 2; from_file++) {
        roost_image *image = NULL;
        for (size_t refused = 1;; refused++) {
            const size_t executable = survey_mappings().executable_bytes;
            mappings_until_refusal = refused;
            const roost_status status =
                from_file ? try_open_file(test->root, path, SPECIMEN_OPTIONS, &image)
                          : try_open(test->root, saved, SPECIMEN_OPTIONS, &image);
            mappings_until_refusal = 0;
            if (status == ROOST_OK) {
                assert_int_not_equal(refused, 1);
                break;
            }
            assert_true(status == ROOST_ERROR_MEMORY || status == ROOST_ERROR_SYSTEM);
            roost_runtime_trim(test->runtime);
            assert_int_equal(count_descriptors(), descriptors);
            assert_int_equal(survey_mappings().executable_bytes, executable);
            assert_true(from_file || count_records(test->runtime) == records);
        }
        assert_specimen_works(image);
    }
}

IMAGE_TEST(specimen_has_every_section_and_verifying_reads_each_table)
{
    enum {
        DIRECTORY = 64,
        SECTIONS = 16,
        TABLES = 14
    }; /* the rest are data and text */
    furnish_specimen(0);
    const saved_image saved = save_specimen();
    for (size_t section = 0; section < SECTIONS; section++) {
        const uintptr_t entry = (uintptr_t)saved.bytes + DIRECTORY + 16 * section;
        assert_int_not_equal(word_at(entry + 8), 0);
        if (section >= TABLES) {
            continue;
        }
        const saved_image damaged = copy_image(saved.bytes, saved.size);
        memset(damaged.bytes + word_at(entry), 0x7f, word_at(entry + 8));
        seal(damaged);
        roost_image *image;
        roost_status status =
            open_isolated(damaged, (roost_image_options){.inspect = true}, &image);
        if (status == ROOST_OK) {
            status = roost_image_verify(image);
            roost_image_close(image);
        }
        assert_status(status, ROOST_ERROR_FORMAT);
    }
}
