/* Listings. Their layout is free, so these look only for what must appear, and in what order. */
#include "support/entries.h"
#include "support/locks.h"
#include "support/process.h"

static char listing[64 * KIB];

static FILE *open_listing(void)
{
    memset(listing, 0, sizeof listing);
    FILE *stream = fmemopen(listing, sizeof listing - 1, "w");
    ensure(stream);
    return stream;
}

static void list_code(const roost_code *code, roost_disassembler disassembler, void *user)
{
    FILE *stream = open_listing();
    assert_ok(roost_code_dump(code, ROOST_OPTIONS(roost_dump_options, .stream = stream,
                                                  .disassembler = disassembler, .user = user)));
    fclose(stream);
}

static void list_builder(roost_builder *builder, bool only_new)
{
    FILE *stream = open_listing();
    assert_ok(roost_builder_dump(
        builder, ROOST_OPTIONS(roost_dump_options, .stream = stream, .only_new = only_new)));
    fclose(stream);
}

static void assert_listed_in_order(const char *const *parts, size_t count)
{
    const char *rest = listing;
    for (size_t i = 0; i < count; i++) {
        assert_contains(rest, parts[i]);
        rest = strstr(rest, parts[i]);
    }
}

static void comment(roost_builder *builder, const char *text)
{
    roost_builder_comment(builder, roost_builder_here(builder), text);
}

/* Emitted out of order of address. */
static void emit_sample(roost_builder *builder)
{
    roost_builder_begin_function(builder, ROOST_OPTIONS(roost_code_info, .name = "alpha"));
    const roost_position start = roost_builder_here(builder);
    emit_enter_frame(builder);
    roost_builder_frame_rule(builder, roost_builder_here(builder),
                             (roost_frame_rule){ROOST_FRAME_CFA, 0, machine.stack_pointer, 4816});
    char text[] = "second remark";
    comment(builder, text);
    text[0] = '?';
    roost_builder_comment(builder, start, "first remark");
    emit_load_absolute(builder, roost_to_object(0xabcdef120));
    roost_builder_select(builder, ROOST_SECTION_COLD);
    comment(builder, "rare remark");
    emit_return(builder);
    roost_builder_begin_function(builder, ROOST_OPTIONS(roost_code_info, .name = "omega"));
    emit_load_address(builder, roost_to_label(roost_builder_string(builder, "some words")));
    emit_return(builder);
    add_word(builder, ROOST_SECTION_DATA, 0);
}

static void assert_sample_is_listed(void)
{
    static const char *const parts[] = {"constants",    "some words",    "instructions", "alpha",
                                        "first remark", "second remark", "abcdef120",    "omega",
                                        "cold",         "rare remark",   "data"};
    assert_listed_in_order(parts, LENGTH_OF(parts));
    assert_contains(listing, "object");
    assert_contains(listing, "4816");
}

TEST(any_record_lists_its_whole_unit_in_order_of_address)
{
    emit_sample(test->builder);
    commit(test);
    const uintptr_t second = roost_builder_function(test->builder, 1).address;
    roost_builder_reset(test->builder);
    list_code(record_at(test, second), NULL, NULL);
    assert_sample_is_listed();
    char address[32];
    snprintf(address, sizeof address, "%zx", (size_t)second);
    assert_contains(listing, address);
}

TEST(builder_is_listed_in_the_middle_of_a_function_and_goes_on)
{
    emit_sample(test->builder);
    const roost_label pending = roost_builder_new_label(test->builder);
    emit_jump(test->builder, roost_to_label(pending));
    list_builder(test->builder, false);
    assert_sample_is_listed();
    roost_builder_bind_label(test->builder, pending);
    emit_return_number(test->builder, 3);
    commit(test);
    const uintptr_t address = roost_builder_address(test->builder, pending);
    assert_string_equal(roost_code_name(record_at(test, address)), "omega");
}

TEST(builder_is_listed_after_an_error)
{
    emit_sample(test->builder);
    roost_builder_align(test->builder, 3);
    list_builder(test->builder, false);
    assert_sample_is_listed();
    assert_status(roost_builder_status(test->builder), ROOST_ERROR_ARGUMENT);
}

TEST(builder_lists_only_what_is_new_on_request)
{
    roost_builder *builder = test->builder;
    comment(builder, "earlier");
    emit_return(builder);
    list_builder(builder, true);
    assert_contains(listing, "earlier");

    comment(builder, "later");
    emit_return(builder);
    roost_builder_string(builder, "fresh words");
    list_builder(builder, true);
    assert_lacks(listing, "earlier");
    assert_contains(listing, "later");
    assert_contains(listing, "fresh words");

    list_builder(builder, true);
    assert_lacks(listing, "later");
    list_builder(builder, false);
    assert_listed_in_order((const char *[]){"fresh words", "earlier", "later"}, 3);

    roost_builder_reset(builder);
    comment(builder, "next unit");
    emit_return(builder);
    list_builder(builder, true);
    assert_contains(listing, "next unit");
}

TEST(bound_labels_are_listed)
{
    size_t lengths[2];
    for (size_t labels = 0; labels < LENGTH_OF(lengths); labels++) {
        roost_builder_reset(test->builder);
        if (labels != 0) {
            label_here(test->builder);
        }
        emit_return(test->builder);
        list_builder(test->builder, false);
        lengths[labels] = strlen(listing);
    }
    assert_true(lengths[1] > lengths[0]);
}

TEST(comment_at_the_very_end_is_listed)
{
    emit_return(test->builder);
    comment(test->builder, "the end");
    list_builder(test->builder, false);
    assert_contains(listing, "the end");
    list_code(record_at(test, commit(test).address), NULL, NULL);
    assert_contains(listing, "the end");
}

TEST(control_characters_are_escaped)
{
    roost_builder_begin_function(test->builder,
                                 ROOST_OPTIONS(roost_code_info, .name = "na\033[2Jme%s%n"));
    comment(test->builder, "two\nlines\a");
    roost_builder_string(test->builder, "carriage\rreturn\177");
    emit_return(test->builder);
    list_code(record_at(test, commit(test).address), NULL, NULL);
    assert_null(strpbrk(listing, "\033\a\r\177"));
    assert_lacks(listing, "two\nlines");
    assert_listed_in_order((const char *[]){"carriage", "me%s%n", "lines"}, 3);
}

/* Knows one instruction: four equal capital letters. */
static size_t disassemble_letters(void *user, const uint8_t *bytes, size_t size, uintptr_t address,
                                  char *text, size_t text_size)
{
    assert_int_equal(locks_held(), 0);
    const uintptr_t start = *(const uintptr_t *)user;
    if (size < 4 || !is_filled_with((uintptr_t)bytes, 4, bytes[0]) || bytes[0] < 'A' ||
        bytes[0] > 'Z') {
        return 0;
    }
    snprintf(text, text_size, "letter %c at %zu", bytes[0], (size_t)(address - start));
    return 4;
}

TEST(disassembler_sees_code_alone_and_may_decline)
{
    roost_builder_append(test->builder, "AAAAwxyzBBBB", 12);
    roost_builder_select(test->builder, ROOST_SECTION_CONSTANTS);
    roost_builder_append(test->builder, "CCCC", 4);
    uintptr_t start = commit(test).address;
    list_code(record_at(test, start), disassemble_letters, &start);
    assert_listed_in_order((const char *[]){"letter A at 0", "77", "letter B at 8"}, 3);
    assert_lacks(listing, "letter C");
}

TEST(registered_range_and_entry_are_listed)
{
    static const char letters[] = "QQQQRRRR";
    uintptr_t start = (uintptr_t)letters;
    assert_ok(roost_code_register(test->root, start, 8,
                                  ROOST_OPTIONS(roost_code_info, .name = "foreign"), NULL));
    list_code(record_at(test, start), disassemble_letters, &start);
    assert_listed_in_order((const char *[]){"foreign", "letter Q at 0", "letter R at 4"}, 3);

    roost_entry *entry;
    assert_ok(roost_entry_create(
        test->root, ROOST_OPTIONS(roost_entry_options, .resolver = resolve_to_user, .name = "lazy"),
        &entry));
    list_code(record_at(test, roost_entry_address(entry)), NULL, NULL);
    assert_contains(listing, "lazy");
}

TEST(other_stubs_are_listed)
{
    uintptr_t wrapper;
    assert_ok(roost_wrap_adjust(test->root, install(test, 1).address, 0, 8, &wrapper));
    list_code(record_at(test, wrapper), NULL, NULL);
    assert_listed_in_order((const char *[]){"stub", "adjusting wrapper"}, 2);
}

TEST(veneers_are_listed)
{
    const far_function far = map_far_function(1);
    emit_jump(test->builder, roost_to_runtime(far.address));
    list_code(record_at(test, commit(test).address), NULL, NULL);
    assert_contains(listing, "veneer");
    return_addresses(far.surroundings);
}

TEST(sizes_are_logged_on_one_line)
{
    for (size_t section = 0; section < ROOST_SECTION_COUNT; section++) {
        roost_builder_select(test->builder, (roost_section)section);
        roost_builder_append(test->builder, NULL, 1001 + section);
    }
    for (uint32_t i = 0; i < 77; i++) {
        roost_builder_relocate(test->builder, (roost_position){ROOST_SECTION_DATA, 8 * i},
                               ROOST_FIELD_ABSOLUTE64, roost_to_address(1));
    }
    FILE *stream = open_listing();
    assert_ok(roost_builder_log_sizes(test->builder, stream));
    fclose(stream);
    assert_listed_in_order((const char *[]){"1001", "1002", "1003", "1004", "1005", "77"}, 6);
    assert_ptr_equal(strchr(listing, '\n'), listing + strlen(listing) - 1);
}

TEST(failing_or_missing_stream_is_an_error)
{
    emit_sample(test->builder);
    const roost_code *code = record_at(test, commit(test).address);
    FILE *read_only = fmemopen(listing, sizeof listing, "r");
    ensure(read_only);
    const roost_dump_options options = {sizeof options, .stream = read_only};
    assert_status(roost_code_dump(code, &options), ROOST_ERROR_SYSTEM);
    assert_status(roost_builder_dump(test->builder, &options), ROOST_ERROR_SYSTEM);
    assert_status(roost_builder_log_sizes(test->builder, read_only), ROOST_ERROR_SYSTEM);
    fclose(read_only);
    assert_status(roost_code_dump(code, ROOST_OPTIONS(roost_dump_options, .stream = NULL)),
                  ROOST_ERROR_ARGUMENT);
}
