/* Tells a builder what the DWARF said of a function. */
#include "debug/debug.h"

/* A unit numbers the copies of all its functions in one run. */
static roost_origin in_unit(roost_origin origin, roost_inlining first)
{
    origin.inlining = origin.inlining != 0 ? first + origin.inlining - 1 : 0;
    return origin;
}

void debug_emit(roost_builder *builder, const function *item, uint32_t number)
{
    const function_source *source = &item->home->owner->debug->functions[function_token(item)];
    roost_inlining first = 0;
    for (uint32_t index = 0; index < source->copy_count; index++) {
        const inlined_copy *copy = &source->copies[index];
        const roost_inline_info info = {.struct_size = sizeof info,
                                        .method = copy->inlinee->method,
                                        .name = copy->inlinee->name,
                                        .call = in_unit(copy->call, first)};
        const roost_inlining added = roost_builder_inline(builder, number, &info);
        first = index == 0 ? added : first;
    }
    for (uint32_t index = 0; index < source->row_count; index++) {
        const source_row *row = &source->rows[index];
        roost_builder_origin(builder, (roost_position){ROOST_SECTION_INSTRUCTIONS, row->offset},
                             in_unit(row->origin, first));
    }
}
