/* The specimen is a small, fixed image with every section, table and kind of import. The files in
 * kept/ are copies of it, so what it consists of must never change. */
#ifndef ROOST_TESTS_IMAGE_SPECIMEN_H
#define ROOST_TESTS_IMAGE_SPECIMEN_H

#include "image/host.h"

#define SPECIMEN_FINGERPRINT "specimen 1"
#define SPECIMEN_OPTIONS ((roost_image_options){.fingerprint = SPECIMEN_FINGERPRINT})

/* Its functions by token, in the module "specimen". */
#define SPECIMEN_FUNCTIONS 6
extern const char *const specimen_names[SPECIMEN_FUNCTIONS];

/* The one method that it has inlined. */
roost_method specimen_inlinee(void);

/* Gives a new runtime all that the specimen refers to. `variant` is 0 or 1, and changes the
 * addresses and the numbers of modules. */
void furnish_specimen(size_t variant);

/* The steps of writing it, each one call of the writer that may be repeated if it fails. A step
 * has its unit drafted before it is taken. */
#define SPECIMEN_STEPS 14
void draft_specimen_step(size_t step);
roost_status take_specimen_step(size_t step);

/* All the steps. It leaves the host a new writer. */
saved_image save_specimen(void);

/* Runs every function, and reads every export, pointer and attachment. */
void assert_specimen_works(roost_image *image);

#endif
