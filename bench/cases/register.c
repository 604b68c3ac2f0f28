/* Time to make a record for a range of the client's own memory, beside Mono's insert.
 *
 * The ranges are of 32 to 2,048 bytes, lie end to end at multiples of 16, and are registered in one
 * random order, each with its own method. Allocating the record counts on both sides. Afterwards
 * every range is looked up. A turn has its own process, because Mono cannot start twice. */
#include "harness/compare.h"
#include "harness/gauge.h"
#include "harness/random.h"
#include "peers/mono.h"
#include "work/client.h"

#include <stdlib.h>
#include <sys/mman.h>

#define RANGE_ALIGNMENT 16

static uint32_t *shuffle_tokens(uint32_t count)
{
    uint32_t *tokens = allocate(count, sizeof *tokens);
    for (uint32_t token = 0; token < count; token++) {
        uint32_t place = random_below(token + 1);
        tokens[token] = tokens[place];
        tokens[place] = token;
    }
    return tokens;
}

/* Neither side reads a range, so addresses are all that it needs. */
static void scatter_ranges(function_set *ranges)
{
    void *area = mmap(NULL, (size_t)ranges->count * FUNCTION_MAX_SIZE, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    check(area != MAP_FAILED, "cannot reserve addresses for the ranges");
    uint32_t *tokens = shuffle_tokens(ranges->count);
    uintptr_t next = (uintptr_t)area;
    for (uint32_t index = 0; index < ranges->count; index++) {
        function_record *range = &ranges->records[tokens[index]];
        range->start = next;
        next += (range->size + RANGE_ALIGNMENT - 1) / RANGE_ALIGNMENT * RANGE_ALIGNMENT;
    }
    free(tokens);
}

static double time_roost(void *work)
{
    const function_set *ranges = work;
    client_state client = client_create();

    uint64_t start = gauge_now();
    for (uint32_t token = 0; token < ranges->count; token++) {
        const function_record *range = &ranges->records[token];
        const roost_code_info *info =
            ROOST_OPTIONS(roost_code_info, .method = {client.module, token});
        check_status(roost_code_register(client.domain, range->start, range->size, info, NULL));
    }
    double figure = gauge_nanoseconds_each(start, ranges->count);

    client_check_records(&client, ranges);
    return figure;
}

static double time_mono(void *work)
{
    const function_set *ranges = work;
    MonoDomain *domain = mono_peer_start();

    uint64_t start = gauge_now();
    mono_peer_register(domain, ranges);
    double figure = gauge_nanoseconds_each(start, ranges->count);

    mono_peer_check_records(domain, ranges);
    return figure;
}

int main(int argc, char **argv)
{
    check(argc == 2, "usage: register RANGES");
    function_set ranges =
        functions_create(parse_count(argv[1]), FUNCTION_MIN_SIZE, FUNCTION_MAX_SIZE);
    scatter_ranges(&ranges);
    compare(&(comparison){.roost = time_roost,
                          .peer = time_mono,
                          .work = &ranges,
                          .unit = "ns",
                          .rounds = 3,
                          .isolated = true});
    functions_destroy(&ranges);
    return EXIT_SUCCESS;
}
