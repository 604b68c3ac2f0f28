/* Matches a section's frame descriptions to its functions. One may span several, or the reverse. */
#include "run/frame_rules.h"

#include <roost/frame.h>

static roost_position position_at(uint32_t offset)
{
    return (roost_position){ROOST_SECTION_INSTRUCTIONS, offset};
}

static void mark_unwalkable(roost_builder *builder, uint32_t offset)
{
    roost_builder_frame_rule(builder, position_at(offset),
                             (roost_frame_rule){.operation = ROOST_FRAME_UNWALKABLE});
}

/* Gives the rules of one description from `start` to `end`. */
static void translate(roost_builder *builder, const frame_description *frame, uint32_t start,
                      uint32_t end)
{
    const frame_prelude *prelude = frame->prelude;
    if (!prelude->understood) {
        mark_unwalkable(builder, start);
        return;
    }
    const roost_cfi cfi = {sizeof cfi,
                           prelude->instructions.bytes,
                           prelude->instructions.size,
                           frame->instructions.bytes,
                           frame->instructions.size,
                           prelude->code_factor,
                           prelude->data_factor,
                           start - frame->offset};
    roost_builder_frame_cfi(builder, position_at(start), end - start, &cfi);
}

/* `frame` is the first description that does not end before the function. */
static void describe_function(roost_builder *builder, const function *item,
                              const frame_description *frame, const frame_description *limit)
{
    const uint32_t function_end = item->offset + item->size;
    uint32_t covered = item->offset;
    for (; frame != limit && frame->offset < function_end; frame++) {
        if (frame->offset > covered) {
            mark_unwalkable(builder, covered);
            covered = frame->offset;
        }
        const uint32_t frame_end = frame->offset + frame->size;
        const uint32_t end = frame_end < function_end ? frame_end : function_end;
        translate(builder, frame, covered, end);
        covered = end;
    }
    if (covered != item->offset && covered != function_end) {
        mark_unwalkable(builder, covered);
    }
}

void emit_frame_rules(roost_builder *builder, const section *code)
{
    if (code->frame_count == 0) {
        return;
    }
    const frame_description *frame = code->frames;
    const frame_description *limit = frame + code->frame_count;
    for (uint32_t index = 0; index < code->function_count; index++) {
        const function *item = &code->functions[index];
        while (frame != limit && frame->offset + frame->size <= item->offset) {
            frame++;
        }
        describe_function(builder, item, frame, limit);
    }
}
