/* The bytes of a saved inliner map, and what becomes of damaged ones. Each table lies in a block of
 * exactly its size, so that AddressSanitizer sees any read beyond it. */
#include "life/inliner_model.h"

/* Version 1, worked out from the format's description. Saved tables outlast the library that wrote
 * them, so if this changes the version must. */
static const struct specimen {
    uint8_t magic[4], version;
    uint8_t names_size, first_id[16], first_name[2], second_id[16], second_name[2];
    uint8_t module_rows, module_width, module_bits[2];
    uint8_t block_rows, block_widths[4], block_bits[1];
    uint8_t codes_size, codes[4];
} specimen = {
    {'R', 'I', 'N', 'L'},
    1,
    .names_size = 36,
    .first_name = "a",
    .second_name = "b",
    .module_rows = 2,
    .module_width = 5,
    .module_bits = {0x40, 0x02}, /* 0 and 18 */
    .block_rows = 1,
    .block_widths = {1, 3, 2, 0},
    .block_bits = {1 | 5 << 1 | 2 << 4}, /* module 1, token 5, three pairs */
    /* a:5 in a:1     1 1000010
     * a:5 in a:3     0 101
     * a:6 in b:2     1 010 011 1000001 */
    .codes_size = 4,
    .codes = {0xc2, 0x5a, 0x70, 0x40},
};

static saved_table save_specimen(fixture *test)
{
    const roost_module b = new_module(test, "b");
    const roost_module a = new_module(test, "a");
    const model_pair pairs[] = {{{a, 6}, {b, 2}}, {{a, 5}, {a, 3}}, {{a, 5}, {a, 1}}};
    for (size_t i = 0; i < LENGTH_OF(pairs); i++) {
        assert_ok(roost_inliners_record(test->runtime, pairs[i].inlinee, pairs[i].inliner));
    }
    return save_all(test);
}

TEST(the_saved_form_is_as_documented)
{
    const saved_table table = save_specimen(test);
    assert_int_equal(table.size, sizeof specimen + sizeof(uint64_t));
    assert_memory_equal(table.bytes, &specimen, sizeof specimen);
    free(table.bytes);
}

#define AT(member) offsetof(struct specimen, member)

TEST(the_verifier_names_each_kind_of_fault)
{
    static const struct {
        size_t offset;
        uint8_t byte;
        bool is_plain; /* so that attaching fails too */
        const char *message;
    } faults[] = {
        {AT(magic), 'r', true, "not a table of inliners"},
        {AT(version), 2, true, "has version 2"},
        {AT(codes_size), 5, true, "do not add up"},
        {AT(module_width), 33, true, "do not add up"},
        {AT(first_name), 'b', true, "modules are malformed or out of order"},
        {AT(second_name) + 1, 'b', true, "modules are malformed or out of order"},
        {AT(module_bits), 0x41, true, "modules are malformed or out of order"},
        {AT(block_bits), 0 | 5 << 1 | 2 << 4, false, "module that is not listed"},
        {AT(block_bits), 1 | 5 << 1 | 1 << 4, false, "does not end where"},
        {AT(block_bits), 1 | 5 << 1 | 3 << 4, false, "runs past the end"},
        {AT(codes) + 1, 0xf0, false, "pairs are out of order"},
        {AT(first_id), 1, false, "checksum is wrong"},
    };
    const saved_table table = save_specimen(test);
    for (size_t i = 0; i < LENGTH_OF(faults); i++) {
        memcpy(table.bytes, &specimen, sizeof specimen);
        table.bytes[faults[i].offset] = faults[i].byte;
        assert_status(roost_inliners_verify(table.bytes, table.size), ROOST_ERROR_FORMAT);
        assert_contains(roost_error_message(), faults[i].message);
        roost_domain *domain = new_domain(test->root, "table");
        assert_status(roost_inliners_attach(domain, table.bytes, table.size),
                      faults[i].is_plain ? ROOST_ERROR_FORMAT : ROOST_OK);
        roost_domain_destroy(domain);
    }
    free(table.bytes);
}

TEST(a_query_that_meets_damage_says_so)
{
    const saved_table table = save_specimen(test);
    memset(table.bytes + AT(codes), 0, sizeof specimen.codes);
    roost_domain *domain = attach_table(test, table);
    const roost_method inlinee = {new_module(test, "a"), 5};
    roost_inliners_answer answer;
    assert_status(roost_inliners_find(test->runtime, inlinee, NULL, 0, &answer),
                  ROOST_ERROR_FORMAT);
    assert_contains(roost_error_message(), "damaged");
    roost_domain_destroy(domain);
    assert_ok(roost_inliners_find(test->runtime, inlinee, NULL, 0, &answer));
    free(table.bytes);
}

static pair_model model;

static saved_table copy_of(saved_table table, size_t size)
{
    const saved_table copy = {calloc(size, 1), size};
    memcpy(copy.bytes, table.bytes, size < table.size ? size : table.size);
    return copy;
}

TEST(a_table_of_any_other_length_is_refused)
{
    model_fill(&model, &test->random, 150);
    const saved_table table = save_pairs(test, model.pairs, model.count);
    assert_status(roost_inliners_verify(NULL, 0), ROOST_ERROR_FORMAT);
    for (size_t size = 1; size < table.size + 16; size += size + 1 == table.size ? 2 : 1) {
        const saved_table copy = copy_of(table, size);
        assert_status(roost_inliners_verify(copy.bytes, size), ROOST_ERROR_FORMAT);
        assert_status(roost_inliners_attach(test->root, copy.bytes, size), ROOST_ERROR_FORMAT);
        assert_status(roost_inliners_dump(copy.bytes, size, stdout), ROOST_ERROR_FORMAT);
        free(copy.bytes);
    }
    free(table.bytes);
}

/* Whatever a damaged table answers, it is with methods of this runtime. */
static void query_damaged(fixture *test, const module_cast *cast)
{
    for (int query = 0; query < 8; query++) {
        const model_pair pair = model.pairs[random_below(&test->random, model.count)];
        roost_method found[4];
        roost_inliners_answer answer = {0};
        const roost_status status = roost_inliners_find(
            test->runtime, cast_method(cast, pair.inlinee), found, LENGTH_OF(found), &answer);
        assert_true(status == ROOST_OK || status == ROOST_ERROR_FORMAT);
        for (size_t i = 0; i < answer.count && i < LENGTH_OF(found); i++) {
            assert_in_range(found[i].module, 1, CAST_SIZE);
        }
    }
}

TEST(changed_bytes_fail_verification_and_lead_no_reader_astray)
{
    model_fill(&model, &test->random, 150);
    const saved_table table = save_pairs(test, model.pairs, model.count);
    const module_cast cast = restart_with_cast(test);
    FILE *sink = fopen("/dev/null", "w");
    const size_t rounds = table.size + repetitions(4000);
    size_t attached = 0;
    for (size_t round = 0; round < rounds; round++) {
        /* Every byte has its turn. Later rounds add a run of zeros or ones. */
        const saved_table copy = copy_of(table, table.size);
        if (round >= table.size) {
            const size_t run = random_size(&test->random, 4);
            memset(copy.bytes + random_below(&test->random, copy.size - run),
                   random_one_in(&test->random, 2) ? 0 : 0xff, run);
        }
        const size_t at = round % copy.size;
        copy.bytes[at] = table.bytes[at] ^ (uint8_t)(1 + random_below(&test->random, 255));

        assert_status(roost_inliners_verify(copy.bytes, copy.size), ROOST_ERROR_FORMAT);
        assert_status(roost_inliners_dump(copy.bytes, copy.size, sink), ROOST_ERROR_FORMAT);
        roost_domain *domain = new_domain(test->root, "table");
        if (roost_inliners_attach(domain, copy.bytes, copy.size) == ROOST_OK) {
            query_damaged(test, &cast);
            attached++;
        }
        roost_domain_destroy(domain);
        free(copy.bytes);
    }
    assert_in_range(attached, rounds / 2, rounds - 1);
    fclose(sink);
    free(table.bytes);
}
