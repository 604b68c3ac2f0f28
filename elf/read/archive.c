/* Reads archives in the System V and BSD formats. Every header is checked when the archive is
 * added, so a file that was cut short is refused even if its remaining members would do.
 *
 *     "!<arch>\n"  { header, contents, padding to 2 }...
 *
 * The member "/" or "/SYM64/" is the index: a big-endian count, that many offsets of headers, then
 * that many names. "//" holds long names, which "/123" refers to. BSD puts a long name in front of
 * the contents, and its length in "#1/123"; its index is ignored. */
#include "read/archive.h"

#include "base/report.h"
#include "read/reader.h"

#include <ar.h>
#include <stdlib.h>

#define THIN_MAGIC "!<thin>\n"
#define BSD_NAME_PREFIX "#1/"
#define FIELD_OF(header, field)                                                                    \
    ((span){(header) + offsetof(struct ar_hdr, field), sizeof(((struct ar_hdr *)NULL)->field)})

typedef struct archive_reader {
    archive *library;
    span contents;
    span long_names;
} archive_reader;

bool looks_like_archive(span contents)
{
    const bool cut_in_magic = contents.size > 1 && contents.size < SARMAG &&
                              memcmp(contents.bytes, ARMAG, contents.size) == 0;
    return cut_in_magic || span_starts_with(contents, ARMAG) ||
           span_starts_with(contents, THIN_MAGIC);
}

static span after(span whole, size_t count)
{
    return (span){whole.bytes + count, whole.size - count};
}

static span without_trailing(span text, uint8_t filler)
{
    while (text.size != 0 && text.bytes[text.size - 1] == filler) {
        text.size--;
    }
    return text;
}

static bool parse_decimal(span field, uint64_t *value)
{
    field = without_trailing(field, ' ');
    *value = 0;
    for (size_t index = 0; index < field.size; index++) {
        if (field.bytes[index] < '0' || field.bytes[index] > '9') {
            return false;
        }
        *value = *value * 10 + (uint64_t)(field.bytes[index] - '0');
    }
    return field.size != 0;
}

/* Reads the header at `*offset` and moves past the member. The name is left as it is written. */
static roost_status next_member(const archive_reader *reader, size_t *offset,
                                archive_member *member)
{
    const char *name = reader->library->name;
    if (!lies_within(*offset, sizeof(struct ar_hdr), reader->contents.size)) {
        return FAIL_TRUNCATED(name, "the archive ends inside a member's header");
    }
    const uint8_t *header = reader->contents.bytes + *offset;
    const size_t start = *offset + sizeof(struct ar_hdr);
    uint64_t size = 0;
    if (!span_starts_with(FIELD_OF(header, ar_fmag), ARFMAG) ||
        !parse_decimal(FIELD_OF(header, ar_size), &size)) {
        return FAIL_CORRUPT(name, "the member's header at offset %zu is malformed", *offset);
    }
    if (!lies_within(start, size, reader->contents.size)) {
        return FAIL_TRUNCATED(name, "the member at offset %zu runs past the end of the archive",
                              *offset);
    }
    *member = (archive_member){.library = reader->library,
                               .name = without_trailing(FIELD_OF(header, ar_name), ' '),
                               .contents = {reader->contents.bytes + start, size},
                               .header_offset = *offset};
    *offset = align_up(start + size, 2);
    return ROOST_OK;
}

static bool expand_name(const archive_reader *reader, archive_member *member)
{
    uint64_t number = 0;
    if (span_starts_with(member->name, BSD_NAME_PREFIX) &&
        parse_decimal(after(member->name, strlen(BSD_NAME_PREFIX)), &number)) {
        if (number > member->contents.size) {
            return false;
        }
        member->name = without_trailing((span){member->contents.bytes, number}, '\0');
        member->contents = after(member->contents, number);
    } else if (span_starts_with(member->name, "/")) {
        if (!parse_decimal(after(member->name, 1), &number) || !reader->long_names.bytes ||
            number >= reader->long_names.size) {
            return false;
        }
        member->name = after(reader->long_names, number);
        const uint8_t *end = memchr(member->name.bytes, '\n', member->name.size);
        member->name.size = end ? (size_t)(end - member->name.bytes) : member->name.size;
    }
    member->name = without_trailing(member->name, '/');
    return true;
}

static bool is_named(const archive_member *member, const char *name)
{
    return member->name.size == strlen(name) && span_starts_with(member->name, name);
}

static roost_status keep_member(archive_reader *reader, archive_member *member)
{
    archive *library = reader->library;
    if (is_named(member, "/") || is_named(member, "/SYM64/")) {
        library->index = member->contents;
        library->index_word_size = is_named(member, "/") ? sizeof(uint32_t) : sizeof(uint64_t);
    } else if (is_named(member, "//")) {
        reader->long_names = member->contents;
    } else if (!expand_name(reader, member)) {
        return FAIL_CORRUPT(library->name, "the member at offset %zu has a malformed name",
                            member->header_offset);
    } else if (!span_starts_with(member->name, "__.SYMDEF") && !is_named(member, "__.LIBDEP")) {
        library->members[library->member_count++] = *member;
    }
    return ROOST_OK;
}

static uint64_t take_big_endian(cursor *words, size_t size)
{
    return __builtin_bswap64(cursor_number(words, size)) >> (64 - 8 * size);
}

static int compare_offset(const void *key, const void *item)
{
    const size_t offset = *(const size_t *)key;
    const archive_member *member = item;
    return (offset > member->header_offset) - (offset < member->header_offset);
}

/* Checks the index and counts its symbols. Lists them too, unless `symbols` is NULL. */
static roost_status walk_index(const archive *library, archive_symbol *symbols, size_t *count)
{
    const size_t word_size = library->index_word_size;
    cursor names = cursor_over(library->index);
    *count = take_big_endian(&names, word_size);
    if (names.overrun || *count > cursor_rest(&names).size / word_size) {
        return FAIL_CORRUPT(library->name, "the index is too short for its symbols");
    }
    cursor offsets = cursor_over(cursor_take(&names, *count * word_size));
    archive_member *member = NULL;
    for (size_t index = 0; index < *count; index++) {
        const size_t offset = take_big_endian(&offsets, word_size);
        if (!member || member->header_offset != offset) {
            member = bsearch(&offset, library->members, library->member_count, sizeof *member,
                             compare_offset);
        }
        const char *name = cursor_string(&names);
        if (!member || names.overrun) {
            return FAIL(ROOST_ERROR_FORMAT, library->name,
                        "truncated or corrupt: the index names a member that is not there");
        }
        if (symbols) {
            symbols[index] = (archive_symbol){name, member};
        }
    }
    return ROOST_OK;
}

roost_status archive_read(read_context *context, const char *name, span contents, archive **result)
{
    if (span_starts_with(contents, THIN_MAGIC)) {
        return FAIL(ROOST_ERROR_UNSUPPORTED, name,
                    "a thin archive, which holds only the names of its members; add those files");
    }
    if (contents.size < SARMAG) {
        return FAIL_TRUNCATED(name, "the archive ends inside its signature");
    }
    archive *library = ARENA_NEW(context->memory, archive, 1);
    if (!library) {
        return FAIL_MEMORY();
    }
    *library = (archive){.name = name};
    archive_reader reader = {.library = library, .contents = contents};
    archive_member member;
    size_t count = 0;
    for (size_t offset = SARMAG; offset < contents.size; count++) {
        TRY(next_member(&reader, &offset, &member));
    }
    library->members = ARENA_NEW(context->memory, archive_member, count);
    if (!library->members) {
        return FAIL_MEMORY();
    }
    for (size_t offset = SARMAG; offset < contents.size;) {
        TRY(next_member(&reader, &offset, &member));
        TRY(keep_member(&reader, &member));
    }
    *result = library;
    return library->index_word_size != 0 ? walk_index(library, NULL, &count) : ROOST_OK;
}

roost_status archive_read_member(read_context *context, archive_member *member, object **result)
{
    const size_t length = strlen(member->library->name);
    char *name = ARENA_NEW(context->memory, char, length + member->name.size + sizeof "()");
    if (!name) {
        return FAIL_MEMORY();
    }
    char *end = mempcpy(name, member->library->name, length);
    *end++ = '(';
    end = mempcpy(end, member->name.bytes, member->name.size);
    memcpy(end, ")", sizeof ")");
    TRY(object_read(context, name, member->contents, result));
    (*result)->member = member;
    (*result)->position = member->library->position;
    return ROOST_OK;
}

/* Appends what one member defines. The names point into its bytes, so the object can be dropped. */
static roost_status scan_member(read_context *context, archive_member *member, scratch *list,
                                size_t *count)
{
    const arena_mark mark = context->memory->top;
    object *scanned = NULL;
    TRY(archive_read_member(context, member, &scanned));
    archive_symbol *symbols = scratch_reserve(
        list, (*count + scanned->symbol_count) * sizeof *symbols, *count * sizeof *symbols);
    if (!symbols) {
        return FAIL_MEMORY();
    }
    for (uint32_t index = 1; index < scanned->symbol_count; index++) {
        const symbol *defined = &scanned->symbols[index];
        if (defined->binding != STB_LOCAL && defined->kind != SYMBOL_UNDEFINED) {
            symbols[(*count)++] = (archive_symbol){defined->name, member};
        }
    }
    arena_rewind(context->memory, mark);
    return ROOST_OK;
}

static roost_status scan_members(read_context *context, const archive *library, scratch *list,
                                 size_t *count)
{
    for (size_t index = 0; index < library->member_count; index++) {
        if (looks_compiled(library->members[index].contents)) {
            TRY(scan_member(context, &library->members[index], list, count));
        }
    }
    return ROOST_OK;
}

static roost_status list_by_scanning(read_context *context, const archive *library,
                                     archive_symbol **symbols, size_t *count)
{
    /* A member that could not run is an error only if it is taken. */
    const bool lenient = context->lenient;
    context->lenient = true;
    scratch list = {.allocator = context->memory->allocator};
    roost_status status = scan_members(context, library, &list, count);
    context->lenient = lenient;
    if (status == ROOST_OK && list.bytes) {
        *symbols = ARENA_NEW(context->memory, archive_symbol, *count);
        if (*symbols) {
            memcpy(*symbols, list.bytes, *count * sizeof **symbols);
        } else {
            status = FAIL_MEMORY();
        }
    }
    scratch_release(&list);
    return status;
}

roost_status archive_symbols(read_context *context, const archive *library,
                             archive_symbol **symbols, size_t *count)
{
    *count = 0;
    if (library->index_word_size != 0) {
        cursor words = cursor_over(library->index);
        *count = take_big_endian(&words, library->index_word_size);
    }
    /* An archiver that could not read the members, bitcode for one, leaves an empty index. */
    if (*count == 0) {
        return list_by_scanning(context, library, symbols, count);
    }
    *symbols = ARENA_NEW(context->memory, archive_symbol, *count);
    return *symbols ? walk_index(library, *symbols, count) : FAIL_MEMORY();
}
