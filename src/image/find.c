/* What a client asks of an open image. */
#include "image/image.h"

static roost_status give(const roost_code *record, uintptr_t found, uintptr_t *address)
{
    const roost_status status = record ? roost_code_prepare(record) : ROOST_OK;
    if (status == ROOST_OK) {
        *address = found;
    }
    return status;
}

roost_status roost_image_find_method(roost_image *image, roost_method method, uintptr_t *address)
{
    const roost_code *record = mapped_method(&image->mapped, method);
    return record ? give(record, record->range.start, address)
                  : roost_fail(ROOST_ERROR_MISSING, "the image has no method %#x of module %u",
                               method.token, method.module);
}

roost_status roost_image_find_name(roost_image *image, const char *name, uintptr_t *address)
{
    const roost_code *record = mapped_name(&image->mapped, name);
    return record ? give(record, record->range.start, address)
                  : roost_fail(ROOST_ERROR_MISSING, "the image has no function '%.400s'", name);
}

roost_status roost_image_find_export(roost_image *image, const char *name, uintptr_t *address)
{
    const mapped_image *mapped = &image->mapped;
    const uint32_t row = image_find_export(&mapped->view, name);
    if (row == IMAGE_NONE) {
        return roost_fail(ROOST_ERROR_MISSING, "the image exports no '%.400s'", name);
    }
    const uintptr_t found =
        image->info.data.start + VIEW_ROWS(export_row, &mapped->view, IMAGE_EXPORTS)[row].offset;
    return found <= range_end(&mapped->text) ? give(mapped_holding(mapped, found), found, address)
                                             : fail_damaged("exports");
}

const roost_image_info *roost_image_describe(const roost_image *image)
{
    return &image->info;
}

const void *roost_image_attachment(const roost_image *image, uint32_t type, size_t *size)
{
    const image_view *view = &image->mapped.view;
    return attachment_find(view->sections[IMAGE_STRINGS].bytes + view->header->attachments, type,
                           size ? size : &(size_t){0});
}

const roost_code *roost_image_unit(roost_image *image, size_t number)
{
    return number < image->info.unit_count ? mapped_first_of_unit(&image->mapped, (uint32_t)number)
                                           : NULL;
}

roost_image *roost_code_image(const roost_code *code)
{
    return record_image(code) ? image_holding(record_image(code)) : NULL;
}
