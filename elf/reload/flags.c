/* Tells from the names of its sections how an object was compiled. A few functions or variables may
 * share a section in any case, by an attribute or from assembly; those move together. */
#include "reload/build.h"

#include "base/report.h"

typedef struct census {
    const symbol *crowded; /* one in a section that the compiler fills by default */
    bool has_own_sections;
} census;

static bool is_default_section(const char *name)
{
    static const char *const names[] = {
        ".text",     ".text.startup",   ".text.unlikely", ".text.hot", ".text.exit", ".data",
        ".data.rel", ".data.rel.local", ".bss",           ".tdata",    ".tbss"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        if (strcmp(name, names[index]) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_named_after(const section *part, const char *name)
{
    const size_t whole = strlen(part->name);
    const size_t length = strlen(name);
    return whole > length && part->name[whole - length - 1] == '.' &&
           strcmp(part->name + whole - length, name) == 0;
}

static void count(census *result, const symbol *item)
{
    if (is_named_after(item->home, item->name)) {
        result->has_own_sections = true;
    } else if (is_default_section(item->home->name)) {
        result->crowded = item;
    }
}

static roost_status judge(const object *input, census result)
{
    if (result.crowded && !result.has_own_sections) {
        return FAIL(ROOST_ERROR_UNSUPPORTED, input->name,
                    "'%s' has no section of its own; to be reloaded, compile with "
                    "-ffunction-sections -fdata-sections, and with gcc also -fno-ipa-ra",
                    result.crowded->name);
    }
    return ROOST_OK;
}

roost_status check_sections(const object *input)
{
    if (input->symbol_count == 1 && input->section_count <= 2) {
        return FAIL_CORRUPT(input->name, "it has neither sections nor symbols");
    }
    census functions = {0};
    census variables = {0};
    for (uint32_t index = 1; index < input->symbol_count; index++) {
        const symbol *item = &input->symbols[index];
        if (item->kind != SYMBOL_IN_SECTION || item->size == 0) {
            continue;
        }
        if (strstr(item->home->name, "_MergedGlobals")) {
            return FAIL(ROOST_ERROR_UNSUPPORTED, input->name,
                        "'%s' is merged with other variables; to be reloaded, compile with "
                        "-mno-global-merge",
                        item->name);
        }
        if (item->home->kind != SECTION_CONSTANTS) {
            count(item->home->kind == SECTION_CODE ? &functions : &variables, item);
        }
    }
    TRY(judge(input, functions));
    return judge(input, variables);
}
