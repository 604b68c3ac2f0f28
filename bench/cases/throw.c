/* Time to call down through 10 distinct functions, throw a number from the last and catch it above
 * the first, beside C++ with libgcc.
 *
 * One source is compiled as C, which calls roost_throw, and as C++. Roost's exception is caught by
 * the roost_call that entered the chain. Each link adds one to the number, and every catch checks
 * it. */
#include "harness/check.h"
#include "harness/compare.h"
#include "harness/gauge.h"
#include "peers/libgcc.h"
#include "work/program.h"

#include <stdlib.h>
#include <string.h>

#define LINK_COUNT 10
#define THROW_COUNT 20000

static uintptr_t find_host_symbol(void *user, const char *name)
{
    (void)user;
    return strcmp(name, "roost_throw") == 0 ? (uintptr_t)roost_throw : 0;
}

static double time_roost(void *work)
{
    const linked_program *program = work;
    uintptr_t chain = program_find(program, "link_0");
    uint64_t start = gauge_now();
    for (uint64_t value = 0; value < THROW_COUNT; value++) {
        const uint64_t arguments[] = {(uintptr_t)program->stack, value};
        uint64_t thrown = 0;
        roost_status status = roost_call(program->stack, chain, arguments, 2, &thrown);
        check(status == ROOST_ERROR_THROWN && thrown == value + LINK_COUNT,
              "Roost did not catch what was thrown");
    }
    return gauge_nanoseconds_each(start, THROW_COUNT);
}

static double time_libgcc(void *work)
{
    (void)work;
    uint64_t start = gauge_now();
    for (long value = 0; value < THROW_COUNT; value++) {
        check(libgcc_peer_catch(value) == value + LINK_COUNT, "C++ did not catch what was thrown");
    }
    return gauge_nanoseconds_each(start, THROW_COUNT);
}

int main(void)
{
    linked_program program = program_link(PROGRAM_DIRECTORY "/throw.o", find_host_symbol);
    compare(&(comparison){
        .roost = time_roost, .peer = time_libgcc, .work = &program, .unit = "ns", .rounds = 21});
    program_destroy(&program);
    return EXIT_SUCCESS;
}
