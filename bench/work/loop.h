/* The loop that the call benchmarks time:
 *
 *     for (sum = 0; count != 0; count--)
 *         sum += CALL(objects[count % LOOP_OBJECTS]);
 *
 * The peers get it from their compiler. For Roost, arch/ has the same instructions in four pieces,
 * and a builder puts the call between the middle two. */
#ifndef BENCH_WORK_LOOP_H
#define BENCH_WORK_LOOP_H

#include <roost/relocation.h>

#define LOOP_OBJECTS 8
#define LOOP_ALIGNMENT 64

typedef uint64_t call_loop(const uintptr_t *objects, uint64_t count);

/* Each piece ends where the next starts. The foot ends in the branch back to the head. */
extern const uint8_t loop_start[], loop_head[], loop_foot[], loop_finish[], loop_end[];
extern const roost_field loop_branch_field;

#endif
