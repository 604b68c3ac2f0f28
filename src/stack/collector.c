/* Collectors' options, and words outside frames. */
#include "stack/collector.h"

#include "base/error.h"
#include "base/options.h"

roost_status collector_read(roost_collector *copy, const roost_collector *given)
{
    const roost_status status = OPTIONS_READ(roost_collector, copy, given);
    if (status != ROOST_OK) {
        return status;
    }
    if (!copy->move) {
        return fail(ROOST_ERROR_ARGUMENT, "a collector needs a function that moves an object");
    }
    if (copy->compressed_shift > 32 || (unsigned)copy->exceptions > ROOST_EXCEPTION_NUMBER) {
        return fail(ROOST_ERROR_ARGUMENT,
                    "a collector's shift is at most 32, and its form of exceptions a known one");
    }
    copy->address_mask = copy->address_mask != 0 ? copy->address_mask : ~copy->tag_mask;
    return ROOST_OK;
}

roost_status collector_update_word(const roost_collector *collector, roost_root_kind kind,
                                   uint64_t *word, const char *what)
{
    const roost_root root = {.kind = kind};
    const uintptr_t object = collector_decode(collector, &root, *word);
    if (object == 0) {
        return ROOST_OK;
    }
    if (collector->check && !collector->check(collector->user, object)) {
        return roost_fail(ROOST_ERROR_CORRUPT, "%s holds %#zx, which fails the collector's check",
                          what, (size_t)object);
    }
    *word = collector_encode(collector, &root, *word, collector->move(collector->user, object));
    return ROOST_OK;
}

roost_status collector_update_exception(const roost_collector *collector, uint64_t *word,
                                        const char *what)
{
    const roost_root_kind kind =
        collector->exceptions == ROOST_EXCEPTION_TAGGED ? ROOST_ROOT_TAGGED : ROOST_ROOT_REFERENCE;
    return collector->exceptions == ROOST_EXCEPTION_NUMBER
               ? ROOST_OK
               : collector_update_word(collector, kind, word, what);
}
