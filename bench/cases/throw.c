/* Time to call down through 10 distinct functions, throw a number from the last and catch it above
 * the first, beside C++ with libgcc.
 *
 * One source is compiled as C, which calls roost_throw, and as C++. On both sides a landing pad in
 * compiled code catches. Each link adds one to the number, which is checked after every throw. */
#include "harness/check.h"
#include "harness/compare.h"
#include "harness/gauge.h"
#include "peers/libgcc.h"
#include "work/program.h"

#include <stdlib.h>
#include <string.h>

#define LINK_COUNT 10
#define THROW_COUNT 20000

typedef long catcher(roost_stack *stack, long value);

static uintptr_t find_host_symbol(void *user, const char *name)
{
    (void)user;
    if (strcmp(name, "roost_throw") == 0) {
        return (uintptr_t)roost_throw;
    }
    return strcmp(name, "roost_take_exception") == 0 ? (uintptr_t)roost_take_exception : 0;
}

static double time_roost(void *work)
{
    const linked_program *program = work;
    catcher *catch_chain = (catcher *)program_find(program, "catch_chain");
    uint64_t start = gauge_now();
    for (long value = 0; value < THROW_COUNT; value++) {
        check(catch_chain(program->stack, value) == value + LINK_COUNT,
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
    program_add(&program, PROGRAM_DIRECTORY "/catch.o");
    compare(&(comparison){
        .roost = time_roost, .peer = time_libgcc, .work = &program, .unit = "ns", .rounds = 21});
    program_destroy(&program);
    return EXIT_SUCCESS;
}
