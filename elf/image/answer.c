/* Answers the imports of an open image. Calls are answered later, on any thread, and change nothing
 * in the linker; all the others are answered while it opens. */
#include "base/report.h"
#include "image/import_name.h"
#include "image/opened.h"
#include "run/install.h"
#include "run/shims.h"

#include <stdlib.h>

static roost_status fail_undefined(const opened_image *opened, const char *name)
{
    return FAIL(ROOST_ERROR_SYMBOL, opened_file(opened), "undefined symbol '%s'", name);
}

static roost_status fail_unknown(const opened_image *opened, const roost_import *request)
{
    return FAIL_CORRUPT(opened_file(opened), "the import '%s' means nothing", request->name);
}

static uintptr_t ask_host(const roost_elf_linker *linker, const char *name)
{
    return linker->options.host(linker->options.user, name);
}

roost_status opened_ask_for_calls(roost_elf_linker *linker)
{
    opened_image *opened = linker->opened;
    const call_row *rows = manifest_rows(&opened->contents, TABLE_CALLS);
    const uint32_t count = manifest_count(&opened->contents, TABLE_CALLS);
    uintptr_t *calls = ARENA_NEW(&linker->memory, uintptr_t, count);
    if (!calls) {
        return FAIL_MEMORY();
    }
    for (uint32_t index = 0; index < count; index++) {
        const char *name = manifest_text(&opened->contents, rows[index].name);
        calls[index] = ask_host(linker, name);
        if (calls[index] == 0 && !rows[index].is_weak) {
            return fail_undefined(opened, name);
        }
    }
    opened->calls = calls;
    return ROOST_OK;
}

static roost_status answer_host(const roost_elf_linker *linker, const char *name, bool may_be_null,
                                uintptr_t *value)
{
    const opened_image *opened = linker->opened;
    uint32_t index = 0;
    const bool is_known =
        opened->calls && manifest_find(&opened->contents, TABLE_CALLS, name, &index);
    *value = is_known ? opened->calls[index] : ask_host(linker, name);
    return *value != 0 || may_be_null ? ROOST_OK : fail_undefined(opened, name);
}

static roost_status answer_value(const roost_elf_linker *linker, const char *name, uintptr_t *value)
{
    TRY(answer_host(linker, name, false, value));
    *value = *(const uintptr_t *)*value;
    return ROOST_OK;
}

static roost_status answer_block(const opened_image *opened, const roost_import *request,
                                 const char *name, bool is_absent, uintptr_t *value)
{
    if (opened->is_open) {
        return fail_unknown(opened, request);
    }
    thread_block *block = NULL;
    TRY(thread_block_for_host(opened->round, name, is_absent, &block));
    *value = (uintptr_t)block;
    return ROOST_OK;
}

static roost_status answer_own(const roost_elf_linker *linker, const char *subject,
                               roost_import *request)
{
    const opened_image *opened = linker->opened;
    switch (own_import_find(subject)) {
    case OWN_LINKER:
        request->value = (uintptr_t)linker;
        return ROOST_OK;
    case OWN_BLOCK:
        request->value = (uintptr_t)&opened->round->block;
        return opened->contents.header.thread_alignment != 0 ? ROOST_OK
                                                             : fail_unknown(opened, request);
    case OWN_ABSENT_BLOCK:
        return answer_block(opened, request, subject, true, &request->value);
    case OWN_DESCRIPTOR:
        request->value = (uintptr_t)arch_thread_descriptor;
        return ROOST_OK;
    case OWN_DEOPTIMISER:
        return roost_deoptimiser(linker->runtime, &request->value);
    default:
        return fail_unknown(opened, request);
    }
}

static roost_status answer_indirect(const opened_image *opened, const char *subject,
                                    roost_import *request)
{
    char *name = NULL;
    const uint64_t offset = strtoull(subject, &name, 16);
    if (!opened->is_open || *name++ != ' ' || offset >= opened->contents.header.code_size) {
        return fail_unknown(opened, request);
    }
    request->value = arch_call_resolver(opened->info->text.start + offset);
    return request->value != 0
               ? ROOST_OK
               : FAIL(ROOST_ERROR_SYMBOL, opened->name, "the resolver of '%s' chose nothing", name);
}

static roost_status answer(const roost_elf_linker *linker, roost_import *request)
{
    opened_image *opened = linker->opened;
    TRY(opened->is_open ? ROOST_OK : opened_adopt(opened, request->image));
    const char *subject = NULL;
    const import_role role = import_name_split(request->name, &subject);
    const bool may_be_null =
        request->kind == ROOST_IMPORT_SYMBOL && (role == IMPORT_WEAK || role == IMPORT_WEAK_THREAD);
    switch (role) {
    case IMPORT_HOST:
    case IMPORT_WEAK:
        return answer_host(linker, subject, may_be_null, &request->value);
    case IMPORT_THREAD:
    case IMPORT_WEAK_THREAD:
        TRY(answer_host(linker, subject, may_be_null, &request->value));
        return answer_block(opened, request, subject, request->value == 0, &request->value);
    case IMPORT_VALUE:
        return answer_value(linker, subject, &request->value);
    case IMPORT_SHIM: {
        const shim *found = shim_find(subject);
        request->value = found ? (uintptr_t)found->function : 0;
        return found ? ROOST_OK : fail_unknown(opened, request);
    }
    case IMPORT_OWN:
        return answer_own(linker, subject, request);
    case IMPORT_NUMBER:
        request->value = strtoull(subject, NULL, 16);
        return request->value != 0 ? ROOST_OK
                                   : FAIL(ROOST_ERROR_SYMBOL, opened_file(opened),
                                          "a call to a weak symbol that nothing defines");
    case IMPORT_INDIRECT:
        return answer_indirect(opened, subject, request);
    default:
        return fail_unknown(opened, request);
    }
}

roost_status opened_answer(void *user, roost_import *request)
{
    const roost_elf_linker *linker = user;
    const roost_status status = answer(linker, request);
    return status != ROOST_OK && request->kind == ROOST_IMPORT_CALL
               ? install_report_failure(linker, status)
               : status;
}
