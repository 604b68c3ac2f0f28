/* Links and reloads the builds that reload.cmake makes. A build is named "SOURCE-VERSION", and its
 * object is known to the linker as "SOURCE". Names in a list are separated by spaces. */
#ifndef TESTS_ELF_HARNESS_BUILDS_H
#define TESTS_ELF_HARNESS_BUILDS_H

#include "harness/test.h"

/* These lists end with NULL. */
extern const char *const all_variants[];
extern const char *const debug_variants[]; /* gcc's and clang's, optimised and with DWARF */

#define VARIANTS_FOR_EACH(list) for (const char *const *each = (list); use_variant(*each); each++)

/* Unless `name` is NULL, starts a new reloadable linker for the builds of that variant. */
bool use_variant(const char *name);

/* The contents of a build, which last until the next call of use_variant. */
roost_elf_build load_build(const char *variant, const char *build);

roost_status link_builds(const char *builds);
roost_status reload_builds(const char *builds);

/* What the last reload reported, sorted: "~replaced +added inlinee!holder inlinee?holder". */
const char *changes(void);

/* Has the next call of `interlude` by linked code reload these builds. */
void reload_in_interlude(const char *builds);

#endif
