/* What a moving collection costs for each frame that holds two references, beside a young pause of
 * HotSpot's Serial collector over frames that C2 compiled.
 *
 * Both sides run a cycle of 100 distinct functions, and collect seven times at its bottom. The
 * figure is the slope of the median pause between 1,000 and 100,000 frames. All frames refer to the
 * same two young cells, so that copying does not drown the scan: for each root a collector tests
 * the space, finds the forwarding address and stores it. On the way back every frame adds up its
 * cells, whose old copies have been overwritten. */
#include "harness/check.h"
#include "harness/compare.h"
#include "harness/gauge.h"
#include "peers/hotspot.h"
#include "work/program.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define LINK_COUNT 100
#define SHALLOW_LAPS 10
#define DEEP_LAPS 1000
#define PAUSE_COUNT 7
#define CELL_COUNT 2
#define STACK_SIZE ((size_t)64 << 20)

typedef struct cell {
    uintptr_t forward; /* zero until it is copied */
    uint64_t value;
} cell;

/* A space for each collection, so that a root that was missed never becomes right again. */
typedef struct young_heap {
    cell spaces[PAUSE_COUNT + 1][CELL_COUNT];
    cell *from;
    cell *next;
} young_heap;

static linked_program program;
static young_heap heap;
static uint64_t pauses[PAUSE_COUNT];

static uintptr_t move_cell(void *user, uintptr_t object)
{
    young_heap *young = user;
    if (object - (uintptr_t)young->from >= sizeof young->spaces[0]) {
        return object;
    }
    cell *old = (cell *)object;
    if (old->forward == 0) {
        *young->next = *old;
        old->forward = (uintptr_t)young->next++;
    }
    return old->forward;
}

static uint64_t collect(void)
{
    for (size_t pause = 0; pause < PAUSE_COUNT; pause++) {
        uint64_t start = gauge_now();
        heap.from = heap.spaces[pause];
        heap.next = heap.spaces[pause + 1];
        check_status(roost_update_stack(
            program.stack, ROOST_OPTIONS(roost_collector, .move = move_cell, .user = &heap)));
        pauses[pause] = gauge_now() - start;
        memset(heap.from, 0, sizeof heap.spaces[0]);
    }
    return 0;
}

static uintptr_t find_host_symbol(void *user, const char *name)
{
    (void)user;
    return strcmp(name, "bottom") == 0 ? (uintptr_t)collect : 0;
}

static int order_pauses(const void *left, const void *right)
{
    uint64_t first = *(const uint64_t *)left;
    uint64_t second = *(const uint64_t *)right;
    return (first > second) - (first < second);
}

static double median_pause(uint64_t laps)
{
    heap = (young_heap){.spaces = {{{.value = 3}, {.value = 5}}}};
    const uint64_t arguments[] = {(uintptr_t)&heap.spaces[0][0], (uintptr_t)&heap.spaces[0][1],
                                  laps};
    uint64_t sum = 0;
    check_status(roost_call(program.stack, program_find(&program, "link_0"), arguments, 3, &sum));

    /* A link adds its place in the cycle, from one, and 3 + 2 * 5 or 5 + 2 * 3 by turns. */
    check(sum == laps * (LINK_COUNT * (LINK_COUNT + 1) / 2 + LINK_COUNT * 12),
          "the chain's sum is wrong");
    qsort(pauses, PAUSE_COUNT, sizeof *pauses, order_pauses);
    const uint64_t median = pauses[PAUSE_COUNT / 2];
    return (double)median;
}

static double time_roost(void *work)
{
    (void)work;
    double growth = median_pause(DEEP_LAPS) - median_pause(SHALLOW_LAPS);
    return growth / ((DEEP_LAPS - SHALLOW_LAPS) * LINK_COUNT);
}

static double time_hotspot(void *work)
{
    (void)work;
    return hotspot_peer_slope(SHALLOW_LAPS, DEEP_LAPS);
}

static void *run_case(void *unused)
{
    program = program_link(PROGRAM_DIRECTORY "/roots.o", find_host_symbol);
    compare(&(comparison){.roost = time_roost, .peer = time_hotspot, .unit = "ns", .rounds = 5});
    program_destroy(&program);
    return unused;
}

int main(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    check(pthread_attr_init(&attributes) == 0 &&
              pthread_attr_setstacksize(&attributes, STACK_SIZE) == 0 &&
              pthread_create(&thread, &attributes, run_case, NULL) == 0 &&
              pthread_join(thread, NULL) == 0,
          "cannot run a thread with a deep stack");
    return EXIT_SUCCESS;
}
