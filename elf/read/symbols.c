/* Reads an object's symbol table. Afterwards every symbol has a terminated name, and one that is
 * in a section points to it. Its value may still lie outside that section, as assembly allows. */
#include "arch/arch.h"
#include "base/report.h"
#include "read/reader.h"

typedef struct symbol_tables {
    span entries;
    span names;
    span wide_indices; /* section numbers too large for an entry */
} symbol_tables;

static roost_status find_tables(const object_reader *reader, symbol_tables *tables)
{
    tables->entries = reader_contents(reader, reader->symbol_table);
    if (tables->entries.size % sizeof(Elf64_Sym) != 0 ||
        tables->entries.size / sizeof(Elf64_Sym) > UINT32_MAX) {
        return FAIL_CORRUPT(reader->name, "the symbol table has an impossible size");
    }
    for (uint32_t index = 1; index < reader->result->section_count; index++) {
        if (reader->headers[index].sh_type == SHT_SYMTAB_SHNDX) {
            tables->wide_indices = reader_contents(reader, index);
        }
    }
    return reader_strings(reader, reader->headers[reader->symbol_table].sh_link, &tables->names);
}

static roost_status define_common(const object_reader *reader, symbol *result)
{
    if (strcmp(result->name, "__gnu_lto_slim") == 0) {
        return FAIL(ROOST_ERROR_FORMAT, reader->name,
                    "an LTO-only object with no machine code; compile without -flto, or with "
                    "-ffat-lto-objects");
    }
    if (result->binding == STB_LOCAL || (result->value & (result->value - 1)) != 0) {
        return FAIL_CORRUPT(reader->name, "common symbol '%s' is malformed", result->name);
    }
    if (result->size > ROOST_MAX_UNIT_SIZE || result->value > ROOST_MAX_ALIGNMENT) {
        return FAIL(ROOST_ERROR_LIMIT, reader->name,
                    "common symbol '%s' is larger than 1 GiB or aligned to more than 2 MiB",
                    result->name);
    }
    result->kind = SYMBOL_COMMON;
    return ROOST_OK;
}

static roost_status define_in_section(object_reader *reader, uint64_t index, symbol *result)
{
    if (index == 0 || index >= reader->result->section_count) {
        return FAIL_CORRUPT(reader->name, "symbol '%s' is in a section that does not exist",
                            result->name);
    }
    TRY(reader_section(reader, (uint32_t)index, &result->home));
    result->kind = result->home ? SYMBOL_IN_SECTION : SYMBOL_UNLOADED;
    if (result->type == STT_SECTION) {
        result->name = reader_section_name(reader, (uint32_t)index);
    }
    if (result->type == STT_GNU_IFUNC && (!result->home || result->home->kind != SECTION_CODE ||
                                          result->value >= result->home->size)) {
        return FAIL_CORRUPT(reader->name, "the resolver of '%s' is not code", result->name);
    }
    return ROOST_OK;
}

static roost_status read_symbol(object_reader *reader, const symbol_tables *tables, size_t index)
{
    Elf64_Sym entry;
    memcpy(&entry, tables->entries.bytes + index * sizeof entry, sizeof entry);
    if (entry.st_name >= tables->names.size) {
        return FAIL_CORRUPT(reader->name, "the name of symbol %zu is out of bounds", index);
    }
    const unsigned visibility = ELF64_ST_VISIBILITY(entry.st_other);
    symbol *result = &reader->result->symbols[index];
    *result = (symbol){.name = (const char *)tables->names.bytes + entry.st_name,
                       .value = entry.st_value,
                       .size = entry.st_size,
                       .type = ELF64_ST_TYPE(entry.st_info),
                       .binding = (uint8_t)ELF64_ST_BIND(entry.st_info),
                       .hidden = visibility == STV_HIDDEN || visibility == STV_INTERNAL};
    if (result->binding > STB_WEAK && result->binding != STB_GNU_UNIQUE) {
        return FAIL_CORRUPT(reader->name, "symbol '%s' has an unknown binding", result->name);
    }
    if (entry.st_shndx == SHN_UNDEF) {
        return ROOST_OK;
    }
    if (entry.st_shndx < SHN_LORESERVE) {
        return define_in_section(reader, entry.st_shndx, result);
    }
    if (entry.st_shndx == SHN_ABS) {
        result->kind = SYMBOL_ABSOLUTE;
        return ROOST_OK;
    }
    if (entry.st_shndx == SHN_COMMON || entry.st_shndx == arch.large_common_index) {
        return define_common(reader, result);
    }
    const size_t at = index * sizeof(uint32_t);
    const bool is_wide = entry.st_shndx == SHN_XINDEX && tables->wide_indices.bytes &&
                         lies_within(at, sizeof(uint32_t), tables->wide_indices.size);
    return define_in_section(reader, is_wide ? load32(tables->wide_indices.bytes + at) : 0, result);
}

roost_status read_symbols(object_reader *reader)
{
    symbol_tables tables = {0};
    if (reader->symbol_table != 0) {
        TRY(find_tables(reader, &tables));
    }
    const size_t count = tables.entries.size / sizeof(Elf64_Sym);
    object *result = reader->result;
    result->symbol_count = count != 0 ? (uint32_t)count : 1;
    result->symbols = ARENA_NEW(reader->context->memory, symbol, result->symbol_count);
    if (!result->symbols) {
        return FAIL_MEMORY();
    }
    result->symbols[0] = (symbol){.name = "", .kind = SYMBOL_ABSOLUTE};
    for (size_t index = 1; index < count; index++) {
        TRY(read_symbol(reader, &tables, index));
        const symbol *item = &result->symbols[index];
        result->has_incomplete |= item->kind == SYMBOL_COMMON || item->type == STT_GNU_IFUNC;
    }
    return ROOST_OK;
}
