/* Tracing by the trap flag. */
#include "stack/tracing.h"

#include "stack/walks.h"
#include "support/stepping.h"

static instruction_observer *current_observer;
static volatile bool finished; /* no rules describe the changing of the flag */

static void on_step(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    if (!finished) {
        current_observer(context);
    }
}

void trace_instructions(void (*body)(void), instruction_observer *observer)
{
    current_observer = observer;
    install_handler(SIGTRAP, on_step, true);
    finished = true;
    stepping_begin();
    finished = false;
    body();
    finished = true;
    stepping_end();
    remove_handler(SIGTRAP);
}
