/* The table in which builds find their members' earlier selves. A name stays in it when a build
 * drops the definition, so one that comes back, or moves to another object, is the same again. */
#ifndef ELF_RELOAD_NAMES_H
#define ELF_RELOAD_NAMES_H

#include "reload/build.h"

/* Takes the global names and the groups that a build holds from it, for this round to define. */
roost_status names_release(const build *old);

/* Refuses a round that drops a name which another running object uses. */
roost_status names_check_dropped(const link_round *round);

/* Sets `earlier` of the build's members, but for static variables, and binds it to the __start_ and
 * __stop_ symbols that earlier builds had. */
roost_status names_recall(build *fresh);

roost_status names_record(const build *fresh);

#endif
