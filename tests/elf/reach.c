/* Where a round is placed, given what its fields can reach, and how its pages are protected. */
#include "harness/test.h"

#include <sys/mman.h>

#define GIB ((uintptr_t)1 << 30)
#define GULF (64 * GIB)

/* Two addresses that no field with a limited reach spans, each with free addresses around it. The
 * linked code only computes them. */
static void offer_distant_variables(uintptr_t *first, uintptr_t *second)
{
    void *space = mmap(NULL, GULF, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(space != MAP_FAILED);
    munmap(space, GULF);
    *first = (uintptr_t)space + GULF / 4;
    *second = (uintptr_t)space + GULF / 2;
    offer("first_variable", *first);
    offer("second_variable", *second);
}

TEST(each_round_is_placed_near_the_host_data_that_it_addresses)
{
    uintptr_t first = 0;
    uintptr_t second = 0;
    offer_distant_variables(&first, &second);
    assert_ok(link_files("near_host.o far_host.o ask.o answer_weak.o"));
    assert_ok(link_files("near_other_host.o chain_end.o"));
    assert_int_equal(call("where_is_first"), first);
    assert_int_equal(call("find_second"), second);
    assert_int_equal(call("where_is_second"), second);

    /* The rounds are now far apart, and so is the callee's entry from this caller. */
    assert_int_equal(call("chain_end"), 3);
    assert_true(counter("bytes.veneers") > 0);
}

static long host_answer(void)
{
    return 99;
}

TEST(a_distance_to_a_far_function_leads_to_a_thunk)
{
    uintptr_t first = 0;
    uintptr_t second = 0;
    offer_distant_variables(&first, &second);
    offer("answer", (uintptr_t)host_answer);
    assert_ok(link_files("near_host.o distance.o"));
    const int32_t *distance = (const int32_t *)address_of("to_answer");
    const uintptr_t thunk = (uintptr_t)distance + (uintptr_t)*distance;
    assert_int_equal(call_address(thunk), 99);
    assert_int_equal(roost_code_kind_of(record_at(thunk)), ROOST_CODE_STUB);
}

TEST(references_that_no_place_satisfies_are_refused_with_advice)
{
    uintptr_t first = 0;
    uintptr_t second = 0;
    offer_distant_variables(&first, &second);
    assert_refused(link_files("near_host.o near_other_host.o"), ROOST_ERROR_REACH,
                   "near_other_host.o: ", "'first_variable' in near_host.o; compile with -fPIC");
    assert_refused(link_files("near_host.o low_pointer.o"), ROOST_ERROR_REACH, "low_pointer.o",
                   "-fPIC");
    assert_refused(link_files("low_host_pointer.o"), ROOST_ERROR_REACH, "'first_variable'",
                   "-fPIC");
}

TEST(a_window_with_no_room_is_refused_with_advice)
{
    const size_t size = 10 * GIB;
    void *space = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(space != MAP_FAILED);
    offer("first_variable", (uintptr_t)space + size / 2);
    assert_refused(link_files("near_host.o"), ROOST_ERROR_REACH, "near_host.o: no memory is free",
                   "'first_variable'; compile with -fPIC");
    munmap(space, size);
}

TEST(a_32_bit_pointer_puts_the_round_at_a_low_address)
{
    assert_ok(link_files("low_pointer.o"));
    const uintptr_t address = address_of("low_pointer");
    assert_int_equal(*(const uint32_t *)address, address);
}

TEST(short_fields_are_filled_and_checked)
{
    assert_ok(link_files("short_distances.o"));
    const uintptr_t address = address_of("distances");
    assert_int_equal(address + (uintptr_t) * (const int16_t *)address, address_of("beyond"));
    assert_refused(link_files("overflowing_distance.o"), ROOST_ERROR_REACH,
                   "overflowing_distance.o", "16 at .data+0 cannot reach");
}

TEST(constants_and_code_are_read_only_and_alignment_is_honoured)
{
    assert_ok(link_files("answer_one.o constants.o"));
    assert_constants_are_protected();
}
