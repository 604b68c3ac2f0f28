/* Reads GNU property notes. Contents are padded to 8 bytes.
 *
 *     note:      size of name  size of contents  type  "GNU"  property...
 *     property:  type  size  contents */
#include "read/properties.h"

#include "arch/arch.h"
#include "base/report.h"

#define NOTE_ALIGNMENT 8

static uint32_t take_word(cursor *data)
{
    return (uint32_t)cursor_number(data, sizeof(uint32_t));
}

/* Takes `size` bytes, and then the padding that aligns the cursor within `whole`, if it is there.
 */
static span take_padded(cursor *data, span whole, uint32_t size)
{
    const span taken = cursor_take(data, size);
    const size_t offset = (size_t)(data->at - whole.bytes);
    const size_t end = align_up(offset, NOTE_ALIGNMENT);
    cursor_take(data, (end < whole.size ? end : whole.size) - offset);
    return taken;
}

static bool read_properties(span properties, uint32_t *needed)
{
    cursor data = cursor_over(properties);
    while (data.at != data.end) {
        const uint32_t type = take_word(&data);
        const span contents = take_padded(&data, properties, take_word(&data));
        if (type == arch.needs_property && contents.size == sizeof(uint32_t)) {
            *needed |= load32(contents.bytes);
        }
    }
    return !data.overrun;
}

roost_status properties_add_needs(const object *input, uint32_t *needed)
{
    if (arch.needs_property == 0 || input->properties.size == 0) {
        return ROOST_OK;
    }
    cursor notes = cursor_over(input->properties);
    while (notes.at != notes.end) {
        const uint32_t name_size = take_word(&notes);
        const uint32_t size = take_word(&notes);
        const uint32_t type = take_word(&notes);
        const span name = take_padded(&notes, input->properties, name_size);
        const span contents = take_padded(&notes, input->properties, size);
        if (notes.overrun || (type == NT_GNU_PROPERTY_TYPE_0 && span_starts_with(name, "GNU") &&
                              !read_properties(contents, needed))) {
            return FAIL_CORRUPT(input->name, ".note.gnu.property is malformed");
        }
    }
    return ROOST_OK;
}
