/* How sections divide into functions, and the identity that each gets. */
#include "harness/test.h"

static void assert_spans(const char *name, uintptr_t start, uintptr_t end)
{
    const roost_code *code = record_named(name);
    assert_non_null(code);
    assert_int_equal(roost_code_start(code), start);
    assert_int_equal(roost_code_size(code), end - start);
}

TEST(overlapping_and_incomplete_symbols_give_records_that_tile_the_section)
{
    assert_ok(link_files("odd_functions.o"));
    const uintptr_t nameless = address_of("after_named") + 1;
    assert_spans("outer", address_of("outer"), address_of("inner"));
    assert_spans("inner", address_of("inner"), address_of("sizeless"));
    assert_spans("sizeless", address_of("sizeless"), address_of("untyped"));
    assert_spans("untyped", address_of("untyped"), address_of("with_label"));
    assert_spans("with_label", address_of("with_label"), nameless);
    assert_null(record_named("local_alias"));
    assert_null(record_named("label_inside"));
    assert_int_equal(roost_code_start(record_at(nameless)), nameless);
    assert_int_equal(call("label_inside"), 4);
    assert_int_equal(call_address(nameless), 5);
}

TEST(tokens_are_dense_and_lead_back_to_the_code)
{
    restart(EAGER);
    assert_ok(link_files("ladder.o"));
    const roost_module module = roost_code_method(record_named("rung0")).module;
    assert_string_equal(roost_module_name(rig.runtime, module), "ladder.o");
    for (uint32_t token = 0; token <= 51; token++) {
        const roost_code *code = roost_lookup_method(&rig.reader, roost_elf_domain(rig.linker),
                                                     (roost_method){module, token});
        assert_int_equal(code != NULL, token <= 50);
    }
}

static roost_module module_of(const char *path)
{
    restart(LAZY);
    const image file = image_read(path);
    assert_ok(roost_elf_add_memory(rig.linker, "same name", file.bytes, file.size, 0));
    free(file.bytes);
    assert_ok(roost_elf_link(rig.linker));
    return roost_code_method(record_at(address_of("answer"))).module;
}

TEST(a_module_is_identified_by_its_contents)
{
    const roost_module one = module_of("answer_one.o");
    assert_int_not_equal(module_of("answer_two.o"), one);
    assert_int_equal(module_of("answer_one.o"), one);
}

TEST(an_object_may_have_more_than_65535_sections)
{
    assert_ok(link_files("many_sections.o"));
    assert_int_equal(call("in_last_section"), 27);
}
