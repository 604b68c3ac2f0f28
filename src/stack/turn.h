/* The turn to stop threads, which one caller has at a time. */
#ifndef ROOST_STACK_TURN_H
#define ROOST_STACK_TURN_H

#include "stack/world.h"

/* Waits for the turn. Afterwards the caller, if it is attached, is as it was: running or stopped.
 */
roost_status turn_take(roost_runtime *runtime);

/* The mutex is held. */
void turn_end(world *all);

#endif
