/* Files that cannot be run are refused, with their name and the cause, before any code runs. The
 * damaged ones are made from exit_order.o, whose constructors would print. */
#include "harness/expect.h"

#include <elf.h>
#include <string.h>

#define GOOD_OBJECT "exit_order.o"
#define BAD_OBJECT "bad.o"
#define UNKNOWN_RELOCATION 4000

static void expect_run_refuses(const char *path, const char *cause)
{
    expect_refusal(RUN(ROOST, "run", path), WORDS(path, cause));
    expect_refusal(RUN(ROOST, "run", "--eager", path), WORDS(path, cause));
}

static void expect_all_refuse(const char *path, const char *cause)
{
    expect_run_refuses(path, cause);
    expect_refusal(RUN(ROOST, "dump", path), WORDS(path, cause));
}

static Elf64_Shdr *find_section(file_contents object, uint32_t type)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object.bytes;
    Elf64_Shdr *section = (Elf64_Shdr *)(object.bytes + header->e_shoff);
    for (const Elf64_Shdr *last = section + header->e_shnum - 1; section->sh_type != type;
         section++) {
        assert_ptr_not_equal(section, last);
    }
    return section;
}

static Elf64_Rela *find_first_relocation(file_contents object)
{
    return (Elf64_Rela *)(object.bytes + find_section(object, SHT_RELA)->sh_offset);
}

static void a_missing_file_or_a_directory(void **state)
{
    (void)state;
    expect_all_refuse("absent.o", "No such file");
    expect_all_refuse("libraries", "directory");
}

static void an_empty_file(void **state)
{
    (void)state;
    file_store(BAD_OBJECT, "", 0);
    expect_all_refuse(BAD_OBJECT, "empty");
}

static void a_file_of_text(void **state)
{
    (void)state;
    expect_all_refuse(SOURCE_DIRECTORY "/examples/lua/demo.lua", "ELF");
}

static void a_truncated_object(void **state)
{
    (void)state;
    file_contents object = file_load(GOOD_OBJECT);
    const size_t sizes[] = {EI_NIDENT, sizeof(Elf64_Ehdr), object.size / 2, object.size - 1};
    for (size_t index = 0; index < sizeof sizes / sizeof *sizes; index++) {
        file_store(BAD_OBJECT, object.bytes, sizes[index]);
        expect_all_refuse(BAD_OBJECT, "truncated");
    }
}

static void a_truncated_archive(void **state)
{
    (void)state;
    file_contents archive = file_load(ZLIB_ARCHIVE);
    file_store("bad.a", archive.bytes, archive.size / 2);
    expect_refusal(RUN(ROOST, "run", "zlib.o", "bad.a"), WORDS("bad.a", "truncated"));
    expect_refusal(RUN(ROOST, "dump", "bad.a"), WORDS("bad.a", "truncated"));
}

static void a_section_outside_the_file(void **state)
{
    (void)state;
    file_contents object = file_load(GOOD_OBJECT);
    find_section(object, SHT_SYMTAB)->sh_offset = UINT64_MAX - 7;
    file_store(BAD_OBJECT, object.bytes, object.size);
    expect_all_refuse(BAD_OBJECT, "section");
}

static void a_relocation_outside_its_section(void **state)
{
    (void)state;
    file_contents object = file_load(GOOD_OBJECT);
    find_first_relocation(object)->r_offset = object.size;
    file_store(BAD_OBJECT, object.bytes, object.size);
    expect_all_refuse(BAD_OBJECT, "out of place");
}

static void a_relocation_to_no_symbol(void **state)
{
    (void)state;
    file_contents object = file_load(GOOD_OBJECT);
    Elf64_Rela *relocation = find_first_relocation(object);
    relocation->r_info = ELF64_R_INFO(object.size, ELF64_R_TYPE(relocation->r_info));
    file_store(BAD_OBJECT, object.bytes, object.size);
    expect_all_refuse(BAD_OBJECT, "symbol");
}

static void an_unknown_relocation(void **state)
{
    (void)state;
    file_contents object = file_load(GOOD_OBJECT);
    Elf64_Rela *relocation = find_first_relocation(object);
    relocation->r_info = ELF64_R_INFO(ELF64_R_SYM(relocation->r_info), UNKNOWN_RELOCATION);
    file_store(BAD_OBJECT, object.bytes, object.size);
    expect_run_refuses(BAD_OBJECT, "relocation");
    expect_run_refuses(BAD_OBJECT, "4000");
}

static void another_architecture(void **state)
{
    (void)state;
    expect_all_refuse("foreign.o", "x86-64");
    expect_all_refuse("foreign.o", "AArch64");
}

static void llvm_bitcode(void **state)
{
    (void)state;
    expect_all_refuse("bitcode.o", "LLVM bitcode");
}

static void an_executable_or_a_shared_library(void **state)
{
    (void)state;
    expect_all_refuse("./process", "executable");
    expect_all_refuse("libraries/libgreeting.so.9", "shared");
}

static void an_undefined_symbol(void **state)
{
    (void)state;
    expect_run_refuses("greeter.o", "undefined");
    expect_run_refuses("greeter.o", "greeting");
}

static void a_duplicate_symbol(void **state)
{
    (void)state;
    expect_refusal(RUN(ROOST, "run", GOOD_OBJECT, "process.o"),
                   WORDS(GOOD_OBJECT, "process.o", "main", "defined"));
}

static void no_main(void **state)
{
    (void)state;
    expect_refusal(RUN(ROOST, "run", "greeting.o"), WORDS("main", "defined"));
    expect_refusal(RUN(ROOST, "run", ZLIB_ARCHIVE), WORDS("main", "defined"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_file_or_a_directory),
        cmocka_unit_test(an_empty_file),
        cmocka_unit_test(a_file_of_text),
        cmocka_unit_test(a_truncated_object),
        cmocka_unit_test(a_truncated_archive),
        cmocka_unit_test(a_section_outside_the_file),
        cmocka_unit_test(a_relocation_outside_its_section),
        cmocka_unit_test(a_relocation_to_no_symbol),
        cmocka_unit_test(an_unknown_relocation),
        cmocka_unit_test(another_architecture),
        cmocka_unit_test(llvm_bitcode),
        cmocka_unit_test(an_executable_or_a_shared_library),
        cmocka_unit_test(an_undefined_symbol),
        cmocka_unit_test(a_duplicate_symbol),
        cmocka_unit_test(no_main),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
