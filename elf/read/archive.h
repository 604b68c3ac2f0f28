/* A static library: its members, and the index of the symbols that they define. */
#ifndef ELF_READ_ARCHIVE_H
#define ELF_READ_ARCHIVE_H

#include "read/object.h"

typedef struct archive archive;

struct archive_member {
    const archive *library;
    span name;
    span contents;
    size_t header_offset;
    bool taken;
};

typedef struct archive_symbol {
    const char *name;
    archive_member *member;
} archive_symbol;

struct archive {
    const char *name;
    archive_member *members; /* without the index and the table of names */
    size_t member_count;
    span index;
    size_t index_word_size; /* zero if there is no index */
    uint32_t position;      /* among the files added */
};

bool looks_like_archive(span contents);

/* Reads the list of members. `name` and `contents` must outlive the result. */
roost_status archive_read(read_context *context, const char *name, span contents, archive **result);

/* Lists what the members define, in their order: from the index, or else by reading each. */
roost_status archive_symbols(read_context *context, const archive *library,
                             archive_symbol **symbols, size_t *count);

/* Reads a member as an object named "archive(member)". */
roost_status archive_read_member(read_context *context, archive_member *member, object **result);

#endif
