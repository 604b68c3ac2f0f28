/* The saved form of a signature. It is that of its options, and so owes nothing to the layout of
 * the trampoline's frame. */
#ifndef ROOST_IMAGE_SIGNATURE_H
#define ROOST_IMAGE_SIGNATURE_H

#include "base/buffer.h"

#include <roost/signature.h>

/* Returns false for lack of memory. */
bool signature_write(buffer *out, const roost_allocator *allocator,
                     const roost_signature *signature);

/* `bytes` may go on after it. */
roost_status signature_read(roost_runtime *runtime, byte_span bytes,
                            const roost_signature **signature);

#endif
