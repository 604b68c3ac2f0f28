/* A linker that was opened from an image. It has one round, which has no objects and holds the
 * thread-local block and the state of the constructors. Its questions are answered from the image,
 * in place. */
#ifndef ELF_IMAGE_OPENED_H
#define ELF_IMAGE_OPENED_H

#include "image/manifest.h"
#include "linker.h"
#include "run/hooks.h"

struct opened_image {
    roost_image *image; /* these three are set by the time that an import is answered */
    const roost_image_info *info;
    manifest contents; /* empty in an inspected image that has none */
    const char *name;
    link_round *round;
    const uintptr_t *calls; /* in an eager linker, what the host gave for each row of calls */
    bool is_open;
};

/* What a message starts with. While the core opens the image, it adds that itself. */
static inline const char *opened_file(const opened_image *opened)
{
    return opened->is_open ? opened->name : NULL;
}

/* open.c */

/* Takes note of the image and reads its manifest, unless that is done. */
roost_status opened_adopt(opened_image *opened, roost_image *image);

/* answer.c */

/* The image's resolver. Its user is the linker. */
roost_status opened_answer(void *user, roost_import *request);

/* Asks the host for every function that the image calls. */
roost_status opened_ask_for_calls(roost_elf_linker *linker);

/* query.c has these, which stand in for the public functions of their names. */

roost_status opened_find(const opened_image *opened, const char *name, uintptr_t *address);
void opened_functions(const opened_image *opened, roost_elf_function_visitor visitor, void *user);
roost_status opened_inliners(const opened_image *opened, const char *name,
                             roost_elf_inliner_visitor visitor, void *user);
roost_status opened_check_debug(const opened_image *opened);
roost_status opened_dump(const opened_image *opened, const roost_dump_options *options);
roost_status opened_dump_safepoints(const opened_image *opened, FILE *stream);
void opened_visit_hooks(const opened_image *opened, hook_moment moment, hook_visitor visitor,
                        void *user);

#endif
