/* Time per frame to walk a chain of 100 distinct functions, half of them without frame pointers,
 * beside libunwind's unw_backtrace over the same object linked normally.
 *
 * Both sides call the chain directly, and walk again and again from a native function at its
 * bottom, so both also pass the few native frames around it; the time is divided by 100. Each of
 * Roost's walks has its own read section and gives every frame's code. A side's first walk is not
 * timed. The links note their return addresses, which the last walk of a turn must match. */
#include "harness/check.h"
#include "harness/compare.h"
#include "harness/gauge.h"
#include "work/program.h"

#define UNW_LOCAL_ONLY
#include <libunwind.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LINK_COUNT 100
#define WALK_COUNT 20000
#define CAPACITY 128

typedef long chain_function(long (*bottom)(void), void **trail);
chain_function link_0;

static linked_program program;
static void *return_addresses[LINK_COUNT + 1]; /* of each link, then of the bottom */
static double figure;

static inline void walk_with_roost(const roost_reader *reader, roost_frame *frames)
{
    roost_cursor cursor;
    roost_cursor_from_here(&cursor, reader, program.stack);
    size_t count = roost_cursor_trace(&cursor, frames, CAPACITY);
    if (count != LINK_COUNT || roost_cursor_state(&cursor) != ROOST_WALK_COMPLETE) {
        fail("Roost gave %zu frames: %s", count,
             roost_walk_state_text(roost_cursor_state(&cursor)));
    }
}

static void check_frames(const roost_frame *frames)
{
    for (int depth = 0; depth < LINK_COUNT; depth++) {
        char name[sizeof "link_00"];
        snprintf(name, sizeof name, "link_%d", LINK_COUNT - 1 - depth);
        check(frames[depth].pc == (uintptr_t)return_addresses[LINK_COUNT - depth],
              "Roost gave a wrong PC");
        check(strcmp(roost_code_name(frames[depth].code), name) == 0, "Roost gave the wrong code");
    }
}

static long bottom_for_roost(void)
{
    return_addresses[LINK_COUNT] = __builtin_return_address(0);
    roost_frame frames[CAPACITY];
    uint64_t start = 0;
    for (int walk = 0; walk <= WALK_COUNT; walk++) {
        roost_reader reader;
        roost_read_begin(program.runtime, &reader);
        walk_with_roost(&reader, frames);
        if (walk == 0) {
            start = gauge_now();
        } else if (walk == WALK_COUNT) {
            figure = gauge_nanoseconds_each(start, (size_t)WALK_COUNT * LINK_COUNT);
            check_frames(frames);
        }
        roost_read_end(&reader);
    }
    return 0;
}

static long bottom_for_libunwind(void)
{
    return_addresses[LINK_COUNT] = __builtin_return_address(0);
    void *frames[CAPACITY];
    int count = unw_backtrace(frames, CAPACITY);
    check(count > LINK_COUNT && count < CAPACITY, "libunwind miscounted frames");
    uint64_t start = gauge_now();
    for (int walk = 0; walk < WALK_COUNT; walk++) {
        check(unw_backtrace(frames, CAPACITY) == count, "libunwind miscounted frames");
    }
    figure = gauge_nanoseconds_each(start, (size_t)WALK_COUNT * LINK_COUNT);
    for (int depth = 0; depth < LINK_COUNT; depth++) {
        check(frames[1 + depth] == return_addresses[LINK_COUNT - depth],
              "libunwind gave a wrong PC");
    }
    return 0;
}

static double time_roost(void *work)
{
    (void)work;
    ((chain_function *)program_find(&program, "link_0"))(bottom_for_roost, return_addresses);
    return figure;
}

static double time_libunwind(void *work)
{
    (void)work;
    link_0(bottom_for_libunwind, return_addresses);
    return figure;
}

int main(void)
{
    program = program_link(PROGRAM_DIRECTORY "/walk.o", NULL);
    compare(&(comparison){.roost = time_roost, .peer = time_libunwind, .unit = "ns", .rounds = 21});
    program_destroy(&program);
    return EXIT_SUCCESS;
}
