/* Archives in each format, and the ways of handing a file over. */
#include "harness/test.h"

#include <unistd.h>

static const char *const formats[] = {"indexed.a", "unindexed.a", "bsd.a", "wide.a"};

TEST(members_are_taken_on_demand_in_every_format_and_order)
{
    for (size_t index = 0; index < 2 * LENGTH_OF(formats); index++) {
        restart(LAZY);
        const char *files[] = {formats[index / 2], "chain_start.o"};
        assert_ok(roost_elf_add_file(rig.linker, files[index % 2], 0));
        assert_ok(link_files(files[1 - index % 2]));
        assert_int_equal(call("chain"), 2);
        assert_false(is_defined("unwanted"));
    }
}

TEST(messages_name_the_member)
{
    for (size_t index = 0; index < LENGTH_OF(formats); index++) {
        assert_ok(roost_elf_require(rig.linker, "unwanted"));
        assert_refused(link_files(formats[index]), ROOST_ERROR_SYMBOL, formats[index],
                       "(unwanted.o): undefined");
        assert_ok(roost_elf_add_file(rig.linker, formats[index], ROOST_ELF_WHOLE_ARCHIVE));
        assert_refused(link_files("chain_middle_with_a_long_name.o"), ROOST_ERROR_SYMBOL,
                       "duplicate", ".a(chain_middle_with_a_long_name.o)");
    }
}

TEST(the_first_archive_to_offer_a_symbol_supplies_it)
{
    assert_ok(roost_elf_require(rig.linker, "chain"));
    assert_ok(link_files("rival.a indexed.a"));
    assert_int_equal(call("chain"), 1);

    restart(LAZY);
    assert_ok(roost_elf_require(rig.linker, "chain"));
    assert_ok(link_files("indexed.a rival.a"));
    assert_int_equal(call("chain"), 2);
}

TEST(weak_references_and_weak_definitions_take_no_member)
{
    assert_ok(link_files("ask_weakly.o indexed.a"));
    assert_int_equal(call("where_is_answer"), 0);
    assert_ok(link_files("ask.o answer_weak.o"));
    assert_int_equal(call("ask"), 3);
}

TEST(an_archive_serves_later_rounds_even_after_one_failed)
{
    assert_ok(link_files("indexed.a"));
    assert_refused(link_files("chain_start.o unwanted.o"), ROOST_ERROR_SYMBOL, "", "never_defined");
    assert_false(is_defined("chain_end"));
    assert_ok(link_files("chain_start.o"));
    assert_int_equal(call("chain"), 2);
}

TEST(a_whole_archive_gives_every_member)
{
    assert_ok(roost_elf_add_file(rig.linker, "rival.a", ROOST_ELF_WHOLE_ARCHIVE));
    assert_ok(link_files("indexed.a"));
    assert_int_equal(call("chain"), 1);
}

TEST(an_archive_with_no_members_adds_nothing)
{
    assert_ok(roost_elf_add_memory(rig.linker, "empty.a", "!<arch>\n", 8, 0));
    assert_ok(link_files("nothing.o"));
    assert_int_equal(counter("installs"), 0);
}

TEST(bytes_are_copied_unless_borrowed)
{
    const image file = image_read("answer_one.o");
    assert_ok(roost_elf_add_memory(rig.linker, "copied", file.bytes, file.size, 0));
    explicit_bzero(file.bytes, file.size);
    free(file.bytes);
    assert_ok(roost_elf_link(rig.linker));
    assert_int_equal(call("answer"), 1);
}

TEST(borrowed_bytes_need_no_alignment_and_are_left_unchanged)
{
    const image file = image_read("indexed.a");
    for (size_t shift = 0; shift < 8; shift++) {
        uint8_t *buffer = malloc(shift + file.size);
        ensure(buffer);
        memcpy(buffer + shift, file.bytes, file.size);
        assert_ok(roost_elf_add_memory(rig.linker, "shifted", buffer + shift, file.size,
                                       ROOST_ELF_BORROW));
        assert_ok(link_files("chain_start.o"));
        assert_int_equal(call("chain"), 2);
        restart(LAZY);
        assert_memory_equal(buffer + shift, file.bytes, file.size);
        free(buffer);
    }
    free(file.bytes);
}

TEST(a_file_may_be_a_pipe)
{
    const image file = image_read("indexed.a");
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], file.bytes, file.size), file.size);
    close(ends[1]);
    free(file.bytes);
    char files[64];
    (void)snprintf(files, sizeof files, "/dev/fd/%d chain_start.o", ends[0]);
    assert_ok(link_files(files));
    close(ends[0]);
    assert_int_equal(call("chain"), 2);
}
