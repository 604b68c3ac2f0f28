/* Copies the names of files and routines out of libdw, each when it is first needed. */
#include "base/report.h"
#include "debug/reader.h"

#include <dwarf.h>
#include <stdio.h>

/* Compilers write chains of two or three origins, so a much longer one is a cycle. */
#define MOST_ORIGINS 16

static const char *string_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static bool is_under(const char *path, const char *directory)
{
    return starts_with(path, directory) && path[strlen(directory)] == '/';
}

/* libdw joins a file to its own directory, and only the first of those is the unit's. */
static roost_status copy_path(const debug_reader *reader, Dwarf_Die *unit, Dwarf_Files *files,
                              size_t number, const char **path)
{
    const char *name = dwarf_filesrc(files, number, NULL, NULL);
    if (!name) {
        return FAIL_CORRUPT(reader->owner->name, "its DWARF names file %zu, which is in no table",
                            number);
    }
    const char *base = string_of(unit, DW_AT_comp_dir);
    if (!base || name[0] == '/' || is_under(name, base)) {
        base = "";
    }
    const char *separator = base[0] == '\0' || base[strlen(base) - 1] == '/' ? "" : "/";
    const size_t size = strlen(base) + strlen(separator) + strlen(name) + 1;
    char *copy = ARENA_NEW(reader->memory, char, size);
    if (!copy) {
        return FAIL_MEMORY();
    }
    (void)snprintf(copy, size, "%s%s%s", base, separator, name);
    *path = copy;
    return ROOST_OK;
}

roost_status debug_path(debug_reader *reader, Dwarf_Files *files, size_t number, const char **path)
{
    const char **known =
        number < reader->paths.count ? &WORK_ITEMS(reader->paths, const char *)[number] : path;
    if (known == path || !*known) {
        TRY(copy_path(reader, &reader->unit, files, number, known));
    }
    *path = *known;
    return ROOST_OK;
}

roost_status debug_attribute_path(debug_reader *reader, Dwarf_Attribute *attribute,
                                  const char **path)
{
    *path = NULL;
    if (!attribute) {
        return ROOST_OK;
    }
    Dwarf_Word number = 0;
    Dwarf_Die unit;
    Dwarf_Half version = 0;
    if (dwarf_formudata(attribute, &number) != 0 ||
        !dwarf_cu_die(attribute->cu, &unit, &version, NULL, NULL, NULL, NULL, NULL)) {
        return FAIL_DAMAGED(reader, "the number of a file");
    }
    /* dwarf_decl_file takes zero for no file in every version. */
    if (number == 0 && version < 5) {
        return ROOST_OK;
    }
    Dwarf_Files *files = NULL;
    if (dwarf_getsrcfiles(&unit, &files, NULL) != 0) {
        return FAIL_DAMAGED(reader, "a table of files");
    }
    return unit.addr == reader->unit.addr ? debug_path(reader, files, number, path)
                                          : copy_path(reader, &unit, files, number, path);
}

static roost_status follow_origins(const debug_reader *reader, Dwarf_Die *entry)
{
    for (unsigned step = 0; step < MOST_ORIGINS; step++) {
        Dwarf_Attribute origin;
        if (!dwarf_attr(entry, DW_AT_abstract_origin, &origin)) {
            return ROOST_OK;
        }
        if (!dwarf_formref_die(&origin, entry)) {
            return FAIL_DAMAGED(reader, "the origin of a function");
        }
    }
    return FAIL_CORRUPT(reader->owner->name, "a function in its DWARF is its own origin");
}

static const char *copy_name(const debug_reader *reader, const char *name)
{
    return arena_copy_text(reader->memory, name, strlen(name));
}

static roost_status create_routine(debug_reader *reader, Dwarf_Die *entry, routine **result)
{
    const char *plain = string_of(entry, DW_AT_name);
    const char *linkage = string_of(entry, DW_AT_linkage_name);
    linkage = linkage ? linkage : string_of(entry, DW_AT_MIPS_linkage_name);
    routine *created = ARENA_NEW(reader->memory, routine, 1);
    if (!created) {
        return FAIL_MEMORY();
    }
    *created = (routine){.next = reader->owner->debug->routines,
                         .plain_name = copy_name(reader, plain ? plain : ""),
                         .entry = entry->addr};
    created->name = linkage ? copy_name(reader, linkage) : created->plain_name;
    if (!created->name || !created->plain_name) {
        return FAIL_MEMORY();
    }
    Dwarf_Attribute attribute;
    (void)dwarf_formflag(dwarf_attr_integrate(entry, DW_AT_external, &attribute),
                         &created->is_global);
    *result = reader->owner->debug->routines = created;
    return debug_attribute_path(reader, dwarf_attr_integrate(entry, DW_AT_decl_file, &attribute),
                                &created->file);
}

roost_status debug_routine(debug_reader *reader, Dwarf_Die entry, routine **result)
{
    TRY(follow_origins(reader, &entry));
    routine **buckets = reader->buckets.bytes;
    routine **bucket = &buckets[dwarf_dieoffset(&entry) % reader->bucket_count];
    for (*result = *bucket; *result; *result = (*result)->next_in_bucket) {
        if ((*result)->entry == entry.addr) {
            return ROOST_OK;
        }
    }
    TRY(create_routine(reader, &entry, result));
    (*result)->next_in_bucket = *bucket;
    *bucket = *result;
    return ROOST_OK;
}
