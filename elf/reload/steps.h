/* The steps that a reloadable linker adds to each link, in order. Each of its objects is a build,
 * the first included; members of archives are linked as ever. */
#ifndef ELF_RELOAD_STEPS_H
#define ELF_RELOAD_STEPS_H

#include "linker.h"

/* Makes an object of the open round the successor of `previous`, or a first build if that is NULL.
 */
roost_status build_create(object *input, const build *previous);

/* Before symbols are resolved: frees the names that the replaced builds define. */
roost_status reload_begin(link_round *round);

/* After it: takes the sections that need no new copy out of the round. */
roost_status reload_plan(link_round *round);

/* Once its data is written: records the round's definitions for later builds to find, and gives
 * every thread the new thread-local variables. */
roost_status reload_record(link_round *round);

/* Once the round has linked: makes its builds the ones that run. It cannot fail. */
void reload_commit(link_round *round);

#endif
