/* Time to go from a PC to its function and read the start, size and method, beside Mono.
 *
 * Roost installs the functions and Mono is given the same ranges. A turn looks up the same million
 * PCs, each a random byte of a random function, and the sum of the fields it read must be right.
 * Lookups do not depend on each other, so the processor may overlap them on either side. */
#include "harness/compare.h"
#include "harness/gauge.h"
#include "harness/random.h"
#include "peers/mono.h"
#include "work/client.h"

#include <stdlib.h>
#include <string.h>

#define LOOKUP_COUNT 1000000

typedef struct lookup_work {
    roost_runtime *runtime;
    MonoDomain *mono;
    uintptr_t *pcs;
    uint64_t expected_sum;
} lookup_work;

static inline uint64_t sum_fields(function_record record)
{
    return record.start + record.size + record.token;
}

static void choose_pcs(lookup_work *work, const function_set *functions)
{
    work->pcs = allocate(LOOKUP_COUNT, sizeof *work->pcs);
    for (size_t index = 0; index < LOOKUP_COUNT; index++) {
        function_record record = functions->records[random_below(functions->count)];
        work->pcs[index] = record.start + random_below(record.size);
        work->expected_sum += sum_fields(record);
    }
}

static double finish_turn(const lookup_work *work, uint64_t start, uint64_t sum)
{
    double figure = gauge_nanoseconds_each(start, LOOKUP_COUNT);
    check(sum == work->expected_sum, "a lookup gave the wrong record");
    return figure;
}

static double time_roost_in_one_section(void *context)
{
    const lookup_work *work = context;
    uint64_t sum = 0;
    uint64_t start = gauge_now();
    roost_reader reader;
    roost_read_begin(work->runtime, &reader);
    for (size_t index = 0; index < LOOKUP_COUNT; index++) {
        sum += sum_fields(client_read_record(roost_lookup(&reader, work->pcs[index])));
    }
    roost_read_end(&reader);
    return finish_turn(work, start, sum);
}

static double time_roost_in_a_section_each(void *context)
{
    const lookup_work *work = context;
    uint64_t sum = 0;
    uint64_t start = gauge_now();
    for (size_t index = 0; index < LOOKUP_COUNT; index++) {
        roost_reader reader;
        roost_read_begin(work->runtime, &reader);
        sum += sum_fields(client_read_record(roost_lookup(&reader, work->pcs[index])));
        roost_read_end(&reader);
    }
    return finish_turn(work, start, sum);
}

static double time_mono(void *context)
{
    const lookup_work *work = context;
    uint64_t sum = 0;
    uint64_t start = gauge_now();
    for (size_t index = 0; index < LOOKUP_COUNT; index++) {
        sum += sum_fields(mono_peer_find(work->mono, work->pcs[index]));
    }
    return finish_turn(work, start, sum);
}

int main(int argc, char **argv)
{
    bool enter = argc == 3 && strcmp(argv[2], "enter") == 0;
    check(argc == 2 || enter, "usage: lookup FUNCTIONS [enter]");
    function_set functions =
        functions_create(parse_count(argv[1]), FUNCTION_MIN_SIZE, FUNCTION_MAX_SIZE);

    client_state client = client_create();
    client_install(&client, &functions);
    client_check_records(&client, &functions);
    functions_check_calls(&functions);

    lookup_work work = {.runtime = client.runtime, .mono = mono_peer_start()};
    mono_peer_register(work.mono, &functions);
    mono_peer_check_records(work.mono, &functions);

    choose_pcs(&work, &functions);
    compare(&(comparison){.roost = enter ? time_roost_in_a_section_each : time_roost_in_one_section,
                          .peer = time_mono,
                          .work = &work,
                          .unit = "ns",
                          .rounds = 7});
    free(work.pcs);
    client_destroy(&client);
    functions_destroy(&functions);
    return EXIT_SUCCESS;
}
