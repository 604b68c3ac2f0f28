/* What an object's .note.gnu.property says that the processor must have. */
#ifndef ELF_READ_PROPERTIES_H
#define ELF_READ_PROPERTIES_H

#include "read/object.h"

/* Adds the object's bits of `arch.needs_property` to `needed`. */
roost_status properties_add_needs(const object *input, uint32_t *needed);

#endif
