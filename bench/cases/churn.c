/* Memory after 10,000,000 installs and retirements, beside the same after 100,000.
 *
 * 10,000 functions of 32 to 2,048 bytes are alive. Each step retires one at random and installs its
 * method again with a new random size, and every thousandth step reclaims. Nothing is trimmed. A
 * turn has its own process, and its figure is the growth of the proportional set size from before
 * the runtime exists. The live functions are called and looked up every 100,000 steps. */
#include "harness/compare.h"
#include "harness/gauge.h"
#include "harness/random.h"
#include "work/client.h"
#include "work/encode.h"

#include <stdlib.h>

#define ALIVE 10000
#define LONG_RUN 10000000
#define SHORT_RUN 100000
#define STEPS_PER_RECLAIM 1000

static uint32_t random_size(void)
{
    uint32_t sizes = (FUNCTION_MAX_SIZE - FUNCTION_MIN_SIZE) / ENCODE_STEP_SIZE + 1;
    return FUNCTION_MIN_SIZE + random_below(sizes) * ENCODE_STEP_SIZE;
}

static roost_handle install(const client_state *client, function_set *functions, uint32_t token)
{
    functions->records[token].size = random_size();
    client_emit(client, functions, token);
    return client_commit(client, functions, token);
}

static double weigh_after(uint32_t steps)
{
    function_set functions = functions_create(ALIVE, FUNCTION_MIN_SIZE, FUNCTION_MAX_SIZE);
    roost_handle *handles = allocate(ALIVE, sizeof *handles);
    double before = gauge_memory();
    client_state client = client_create();
    roost_stack *stack = NULL;
    check_status(roost_stack_create(client.runtime, NULL, &stack));
    for (uint32_t token = 0; token < ALIVE; token++) {
        handles[token] = install(&client, &functions, token);
    }
    for (uint32_t step = 1; step <= steps; step++) {
        uint32_t token = random_below(ALIVE);
        check_status(roost_code_retire(client.runtime, handles[token]));
        handles[token] = install(&client, &functions, token);
        if (step % STEPS_PER_RECLAIM == 0) {
            check_status(roost_reclaim(client.runtime));
        }
        if (step % SHORT_RUN == 0) {
            functions_check_calls(&functions);
            client_check_records(&client, &functions);
        }
    }
    check(roost_counter_value(roost_counter_find(client.runtime, "reclamations")) == steps,
          "some retired code was not reclaimed");
    double kibibytes = (gauge_memory() - before) / 1024;
    free(handles);
    return kibibytes;
}

static double weigh_long_run(void *work)
{
    (void)work;
    return weigh_after(LONG_RUN);
}

static double weigh_short_run(void *work)
{
    (void)work;
    return weigh_after(SHORT_RUN);
}

int main(void)
{
    compare(&(comparison){.roost = weigh_long_run,
                          .peer = weigh_short_run,
                          .unit = "KiB",
                          .rounds = 1,
                          .isolated = true});
    return EXIT_SUCCESS;
}
