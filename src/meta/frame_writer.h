/* Turning a function's frame rules into the table that frame_table.h describes. */
#ifndef ROOST_META_FRAME_WRITER_H
#define ROOST_META_FRAME_WRITER_H

#include "base/buffer.h"

#include <roost/frame.h>

typedef struct placed_rule {
    uint32_t offset;
    roost_frame_rule rule;
} placed_rule;

/* Appends the table for `rules`, which ascend from the offset `start`, to `out`. `scratch` is
 * working memory that the caller keeps from one function to the next. */
roost_status frame_table_write(buffer *out, buffer *scratch, const roost_allocator *allocator,
                               const placed_rule *rules, size_t count, uint32_t start);

#endif
