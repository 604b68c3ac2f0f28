/* Copies and checks a struct of options. */
#include "base/options.h"

#include <string.h>

roost_status options_read(const char *type_name, const void *given, void *options, size_t size)
{
    memset(options, 0, size);
    if (!given) {
        return ROOST_OK;
    }
    const size_t given_size = *(const size_t *)given;
    if (given_size < size) {
        return roost_fail(ROOST_ERROR_ARGUMENT, "%s: struct_size is too small", type_name);
    }
    for (size_t at = size; at < given_size; at++) {
        if (((const uint8_t *)given)[at] != 0) {
            return roost_fail(ROOST_ERROR_UNSUPPORTED,
                              "%s: an option is set that this release lacks", type_name);
        }
    }
    memcpy(options, given, size);
    return ROOST_OK;
}
