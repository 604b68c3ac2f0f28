/* Lists of a processor's features, as text with commas between. */
#ifndef ROOST_IMAGE_FEATURES_H
#define ROOST_IMAGE_FEATURES_H

#include "base/buffer.h"

/* Gives a bit for each of arch_features that a client's list names. `list` may be NULL. */
roost_status features_parse(const char *list, uint64_t *mask);

/* Appends the list of a mask, with its terminator. Returns false for lack of memory. */
bool features_write(buffer *out, const roost_allocator *allocator, uint64_t mask);

/* Gives ROOST_ERROR_PROCESSOR unless this one has all of an image's list. */
roost_status features_check(const char *list);

#endif
