/* Where objects keep their types and types their slots, and which registers a call uses. */
#include "dispatch/world.h"
#include "stack/procedure.h"
#include "support/process.h"

#include <sys/mman.h>

#define METHODS_TRIED 12

/* The builder's own calls, in each form, of a method that is not yet resolved. */
static void assert_builder_reaches(message sent)
{
    static const uint32_t forms[] = {0, ROOST_SITE_TAIL, ROOST_SITE_NULLABLE,
                                     ROOST_SITE_NULLABLE | ROOST_SITE_TAIL};
    for (size_t i = 0; i < LENGTH_OF(forms); i++, sent.type++) {
        const uintptr_t sender = install_sender(sent, forms[i]);
        for (int calls = 0; calls < 2; calls++) {
            assert_int_equal(call(sender, instance_of(sent.type)), number_of(sent));
        }
        if (forms[i] & ROOST_SITE_NULLABLE) {
            assert_int_equal(call(sender, 0), 0);
            assert_one_failure(ROOST_ERROR_NULL);
        }
    }
}

/* Every type must reach its own methods by every path, and then without leaving the stubs. */
static void assert_layout_works(roost_dispatcher_options layout)
{
    for (call_path path = 0; path < PATH_COUNT; path++) {
        use_layout(layout);
        for (size_t i = 0; i < TYPE_COUNT * METHODS_TRIED; i++) {
            const message sent = {path, i / METHODS_TRIED, i % METHODS_TRIED};
            assert_resolves(sent);
            const int64_t trampolines = sum_of_counters("trampolines.");
            assert_bound(sent);
            assert_int_equal(sum_of_counters("trampolines."), trampolines);
        }
        if (path <= BY_CACHE) {
            assert_builder_reaches((message){path, 0, METHOD_COUNT - 1});
        }
    }
}

static const int32_t offsets[] = {8, -8, 120, -264, 4096, 32768, -40000, 0x3ff00000, -0x3ff00000};

TEST(type_is_found_at_any_offset_in_the_object)
{
    open_world(test);
    for (size_t i = 0; i < LENGTH_OF(offsets); i++) {
        assert_layout_works((roost_dispatcher_options){.type_offset = offsets[i]});
    }
}

TEST(slots_and_table_are_found_at_any_offset_in_the_type)
{
    open_world(test);
    for (size_t i = 0; i < LENGTH_OF(offsets); i++) {
        assert_layout_works((roost_dispatcher_options){.slots_offset = offsets[i]});
    }
}

TEST(indirect_slots_are_found_through_their_address)
{
    open_world(test);
    for (int32_t offset = -16; offset <= 16; offset += 16) {
        assert_layout_works(
            (roost_dispatcher_options){.slots_offset = offset, .slots_indirect = true});
        assert_int_equal(world.types[0].in_place[0], world.types[0].elsewhere);
        assert_int_equal(world.types[0].in_place[1], 0);
    }
}

TEST(indirect_slots_move_to_another_array_once_the_type_is_unbound)
{
    open_world(test);
    use_layout((roost_dispatcher_options){.slots_indirect = true});
    const message sent = {BY_SLOT, 0, 3};
    assert_resolves(sent);
    roost_type_unbind(world.dispatcher, type_address(sent.type));
    static uintptr_t moved[METHOD_COUNT];
    memcpy(moved, slots_of(sent.type), sizeof moved);
    memset(slots_of(sent.type), 0, sizeof moved);
    world.types[sent.type].in_place[0] = (uintptr_t)moved;

    assert_int_equal(call(install_sender(sent, 0), instance_of(sent.type)), number_of(sent));
    assert_int_equal(moved[sent.method], answer_to(sent)->target);
    assert_true(is_filled_with((uintptr_t)slots_of(sent.type), sizeof moved, 0));
}

TEST(pointer_to_the_type_shares_its_word_with_other_bits)
{
    open_world(test);
    assert_layout_works((roost_dispatcher_options){.type_bits = 64});
    assert_layout_works((roost_dispatcher_options){.type_bits = 48});
    assert_layout_works((roost_dispatcher_options){.type_bits = 48, .type_low_bit = 16});
    assert_layout_works((roost_dispatcher_options){.type_bits = 50, .type_low_bit = 3});
}

TEST(compressed_type_is_decoded_from_any_bit_field)
{
    static const struct {
        uint8_t bits;
        uint8_t low_bit;
        uint8_t shift;
    } fields[] = {{32, 0, 3},   {32, 32, 3}, {32, 1, 1}, {22, 42, 10},
                  {22, 10, 10}, {16, 24, 4}, {3, 0, 12}, {3, 61, 12}};
    open_world(test);
    for (size_t i = 0; i < LENGTH_OF(fields); i++) {
        assert_layout_works((roost_dispatcher_options){.type_offset = i % 2 ? -8 : 0,
                                                       .type_bits = fields[i].bits,
                                                       .type_low_bit = fields[i].low_bit,
                                                       .type_shift = fields[i].shift});
    }
}

TEST(type_is_an_unscaled_distance_from_a_base)
{
    open_world(test);
    assert_layout_works((roost_dispatcher_options){.type_base = (uintptr_t)&world - 12345});
    assert_layout_works(
        (roost_dispatcher_options){.type_base = (uintptr_t)&world - 12345, .type_bits = 20});
}

TEST(type_in_the_low_half_is_read_without_the_high_half)
{
    open_world(test);
    const size_t page = page_bytes();
    const roost_extent pages = take_addresses(2 * page);
    assert_int_equal(mprotect((void *)pages.start, page, PROT_READ | PROT_WRITE), 0);
    uint32_t *last_word = (uint32_t *)(pages.start + page) - 1;
    use_layout((roost_dispatcher_options){.type_bits = 24, .type_low_bit = 8, .type_shift = 3});
    for (EACH_PATH(sent)) {
        *last_word = (uint32_t)world.headers[sent.type];
        for (int calls = 0; calls < 2; calls++) {
            assert_int_equal(call_keyed(address_for(sent), (uintptr_t)last_word, key_for(sent)),
                             number_of(sent));
        }
    }
    return_addresses(pages);
}

TEST(interface_table_has_any_size)
{
    static const uint32_t sizes[] = {1, 2, 19, 64, 251, ROOST_MAX_TABLE_SIZE};
    open_world(test);
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        assert_layout_works((roost_dispatcher_options){.table_size = sizes[i]});
        assert_int_not_equal(world.types[0].table[sizes[i] - 1], 0);
        assert_true(sizes[i] == ROOST_MAX_TABLE_SIZE || world.types[0].table[sizes[i]] == 0);
    }
}

/* What a caller loads into the two registers, and what its callee finds in them. */
static struct {
    uint64_t address;
    uint64_t given[2];
    uint64_t seen[2];
} passage;

static uintptr_t install_caller(fixture *test, const uint16_t registers[2])
{
    roost_builder *builder = test->builder;
    roost_builder_reset(builder);
    const procedure caller = begin_procedure(builder, "caller", SHAPE_POINTERLESS, ALL_PRESERVED);
    for (size_t i = 0; i < 2; i++) {
        emit_set(builder, registers[i], (uintptr_t)&passage.given[i]);
        emit_load(builder, registers[i], registers[i], 0);
    }
    emit_set(builder, contract.scratch, (uintptr_t)&passage.address);
    emit_load(builder, contract.scratch, contract.scratch, 0);
    emit_call_scratch(builder);
    emit_epilogue(&caller);
    return commit(test).address;
}

static uintptr_t install_callee(fixture *test, const uint16_t registers[2])
{
    roost_builder *builder = test->builder;
    roost_builder_reset(builder);
    for (size_t i = 0; i < 2; i++) {
        emit_set(builder, contract.scratch, (uintptr_t)&passage.seen[i]);
        emit_store(builder, registers[i], contract.scratch, 0);
    }
    emit_return(builder);
    return commit(test).address;
}

static void assert_registers_work(fixture *test, uint16_t receiver, uint16_t key)
{
    const uint16_t registers[] = {receiver, key};
    use_layout((roost_dispatcher_options){.receiver = ROOST_REGISTER(receiver),
                                          .key = ROOST_REGISTER(key),
                                          .type_bits = 20,
                                          .type_low_bit = 7,
                                          .type_shift = 3});
    const uintptr_t caller = install_caller(test, registers);
    const uintptr_t callee = install_callee(test, registers);
    for (EACH_PATH(sent)) {
        const size_t questions = world.questions;
        answer_to(sent)->target = callee;
        for (int calls = 0; calls < 2; calls++) {
            passage.address = address_for(sent);
            passage.given[0] = instance_of(sent.type);
            passage.given[1] = key_for(sent);
            memset(passage.seen, 0, sizeof passage.seen);
            call(caller, 0);
            assert_int_equal(passage.seen[0], passage.given[0]);
            assert_int_equal(passage.seen[1],
                             sent.path == BY_CACHE ? world.keys[sent.method] : passage.given[1]);
        }
        assert_int_equal(world.questions, questions + 1);
    }
}

static bool is_refused(uint16_t reg)
{
    for (size_t i = 0; i < LENGTH_OF(contract.refused); i++) {
        if (contract.refused[i] == reg) {
            return true;
        }
    }
    return false;
}

TEST(receiver_and_key_travel_in_any_two_registers)
{
    open_world(test);
    const uint16_t count = machine.return_address; /* the general registers come before it */
    for (size_t distance = 1; distance <= repetitions(count - 1); distance++) {
        for (uint16_t receiver = 0; receiver < count; receiver++) {
            const uint16_t key = (uint16_t)((receiver + distance) % count);
            if (!is_refused(receiver) && !is_refused(key)) {
                assert_registers_work(test, receiver, key);
            }
        }
    }
}
