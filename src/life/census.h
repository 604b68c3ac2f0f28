/* A census stops the world and visits every frame. It sends those of invalid code to their detours,
 * and marks all their code as reached. While it lasts no thread is in the middle of a stub, or has
 * loaded an address that it has yet to call. */
#ifndef ROOST_LIFE_CENSUS_H
#define ROOST_LIFE_CENSUS_H

#include "life/life.h"

/* Runs with the world still stopped and no lock held. */
typedef void (*census_sequel)(code_store *store, void *user);

/* With a sequel, the marks start afresh, and it runs if every stack was visited. */
roost_status census_take(roost_runtime *runtime, census_sequel sequel, void *user);

/* Marks a record's unit, and its domain. The lock is held. Returns whether that changed anything.
 */
bool census_reach(const roost_code *record);

/* As roost_reclaim, but adds the bytes of code heap that it frees to `*freed`. */
roost_status reclaim(roost_runtime *runtime, size_t *freed);

#endif
