/* Hands libdw a copy of an object whose debug sections are decompressed and relocated. libdw alone
 * applies no relocation, and would read every name as the first string of its table. */
#include "base/report.h"
#include "debug/reader.h"

#include <gelf.h>

void debug_report_damage(const debug_reader *reader, const char *part)
{
    report(ROOST_ERROR_FORMAT, reader->owner->name, "corrupt: cannot read %s in its DWARF: %s",
           part, dwarf_errmsg(-1));
}

static roost_status fail_libelf(const debug_reader *reader)
{
    return FAIL(ROOST_ERROR_FORMAT, reader->owner->name, "cannot read its DWARF: %s",
                elf_errmsg(-1));
}

/* A debug section, of those that hold addresses or offsets which are read here. */
typedef struct debug_section {
    Elf_Scn *handle;
    const char *name; /* NULL for any other section */
    Elf_Data *data;
    bool is_info;
} debug_section;

static bool is_needed(const char *kind)
{
    static const char *const needed[] = {"info",   "line",     "addr",
                                         "ranges", "rnglists", "str_offsets"};
    for (size_t index = 0; index < COUNT_OF(needed); index++) {
        if (strcmp(kind, needed[index]) == 0) {
            return true;
        }
    }
    return false;
}

static roost_status open_section(const debug_reader *reader, size_t index, debug_section *result)
{
    *result = (debug_section){.handle = elf_getscn(reader->file, index)};
    GElf_Shdr header;
    size_t names = 0;
    if (!gelf_getshdr(result->handle, &header) || elf_getshdrstrndx(reader->file, &names) != 0) {
        return fail_libelf(reader);
    }
    const char *name = elf_strptr(reader->file, names, header.sh_name);
    /* Groups hold only types, and libdw leaves them out too. */
    if (!name || header.sh_type != SHT_PROGBITS || (header.sh_flags & (SHF_GROUP | SHF_ALLOC)) ||
        !(starts_with(name, ".debug_") || starts_with(name, ".zdebug_"))) {
        return ROOST_OK;
    }
    const char *kind = strchr(name, '_') + 1;
    if (!is_needed(kind)) {
        return ROOST_OK;
    }
    if ((header.sh_flags & SHF_COMPRESSED) && elf_compress(result->handle, 0, 0) < 0) {
        return fail_libelf(reader);
    }
    if (name[1] == 'z') {
        (void)elf_compress_gnu(result->handle, 0, 0); /* it fails if that is done already */
    }
    result->name = name;
    result->is_info = strcmp(kind, "info") == 0;
    result->data = elf_getdata(result->handle, NULL);
    return result->data ? ROOST_OK : fail_libelf(reader);
}

/* Zero for a relocation that only the places of variables use. */
static size_t field_size(uint64_t type)
{
    const relocation_rule *rule = type < arch.rule_count ? &arch.rules[type] : NULL;
    if (!rule || rule->subject != SUBJECT_SYMBOL || rule->number.size != 0) {
        return 0;
    }
    if (rule->field == ROOST_FIELD_ABSOLUTE64) {
        return sizeof(uint64_t);
    }
    return rule->field == ROOST_FIELD_ABSOLUTE32 ? sizeof(uint32_t) : 0;
}

static bool relocate(const object *owner, Elf64_Rela relocation, const Elf_Data *data)
{
    const size_t size = field_size(ELF64_R_TYPE(relocation.r_info));
    if (size == 0) {
        return true;
    }
    if (ELF64_R_SYM(relocation.r_info) >= owner->symbol_count ||
        !lies_within(relocation.r_offset, size, data->d_size)) {
        return false;
    }
    const symbol *target = &owner->symbols[ELF64_R_SYM(relocation.r_info)];
    const uint64_t offset = target->value + (uint64_t)relocation.r_addend;
    const uint64_t value =
        target->kind == SYMBOL_IN_SECTION ? debug_address(target->home, offset) : offset;
    memcpy((uint8_t *)data->d_buf + relocation.r_offset, &value, size);
    return true;
}

static roost_status apply_relocations(const debug_reader *reader, const GElf_Shdr *header)
{
    const object *owner = reader->owner;
    debug_section target;
    TRY(open_section(reader, header->sh_info, &target));
    if (!target.name) {
        return ROOST_OK;
    }
    if (header->sh_type != SHT_RELA) {
        return FAIL(ROOST_ERROR_UNSUPPORTED, owner->name,
                    "%s has REL relocations, and only RELA can be read", target.name);
    }
    bool is_sound = lies_within(header->sh_offset, header->sh_size, owner->contents.size);
    for (size_t index = 0; is_sound && index < header->sh_size / sizeof(Elf64_Rela); index++) {
        is_sound = relocate(owner, relocation_at(owner->contents.bytes + header->sh_offset, index),
                            target.data);
    }
    return is_sound ? ROOST_OK
                    : FAIL_CORRUPT(owner->name, "a relocation of %s is out of bounds", target.name);
}

static roost_status prepare_section(debug_reader *reader, size_t index)
{
    debug_section part;
    TRY(open_section(reader, index, &part));
    if (part.is_info) {
        reader->info_size += part.data->d_size;
    }
    GElf_Shdr header;
    if (!gelf_getshdr(part.handle, &header)) {
        return fail_libelf(reader);
    }
    const bool relocates = header.sh_type == SHT_RELA || header.sh_type == SHT_REL;
    return relocates ? apply_relocations(reader, &header) : ROOST_OK;
}

roost_status debug_open(debug_reader *reader)
{
    const span contents = reader->owner->contents;
    char *image = scratch_reserve(&reader->image, contents.size, 0);
    if (!image) {
        return FAIL_MEMORY();
    }
    reader->info_size = 0;
    reader->file = elf_memory(memcpy(image, contents.bytes, contents.size), contents.size);
    if (!reader->file) {
        return fail_libelf(reader);
    }
    for (size_t index = 1; index < reader->owner->section_count; index++) {
        TRY(prepare_section(reader, index));
    }
    if (reader->info_size == 0) {
        return ROOST_OK;
    }
    reader->dwarf = dwarf_begin_elf(reader->file, DWARF_C_READ, NULL);
    return reader->dwarf ? ROOST_OK : FAIL_DAMAGED(reader, "the sections");
}

void debug_close(debug_reader *reader)
{
    dwarf_end(reader->dwarf);
    elf_end(reader->file);
    reader->dwarf = NULL;
    reader->file = NULL;
}
