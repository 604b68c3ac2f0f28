/* Listings of builders and of installed code, for people: sections, functions, labels, comments,
 * strings, relocations, frame rules, safepoints, origins and handlers, in order of address. Control
 * characters in names and comments are escaped. The layout of a listing may change between
 * releases. */
#ifndef ROOST_DUMP_H
#define ROOST_DUMP_H

#include <roost/status.h>

#include <stdio.h>

ROOST_BEGIN_DECLARATIONS

/* Writes the text of the instruction at `bytes` into `text`, as a C string of less than
 * `text_size` bytes. Returns its length in bytes, at most `size`, or zero if it is none. */
typedef size_t (*roost_disassembler)(void *user, const uint8_t *bytes, size_t size,
                                     uintptr_t address, char *text, size_t text_size);

typedef struct roost_dump_options {
    size_t struct_size;
    FILE *stream;                    /* required */
    roost_disassembler disassembler; /* default: bytes in hexadecimal */
    void *user;
    bool only_new; /* of a builder, just what was added since it was last dumped */
} roost_dump_options;

/* Lists the whole unit that `code` is part of, or the registered range, which must be readable.
 * Gives ROOST_ERROR_SYSTEM if the stream fails. Thread-safe. */
roost_status roost_code_dump(const roost_code *code, const roost_dump_options *options);

/* Writes one line for each safepoint and fault site of a record: `name+0xOFFSET`, then its roots.
 * Thread-safe. */
roost_status roost_code_dump_safepoints(const roost_code *code, FILE *stream);

/* Lists a builder at any point, even after an error. Addresses are offsets in their sections, and
 * fields are not yet filled. One thread. */
roost_status roost_builder_dump(roost_builder *builder, const roost_dump_options *options);

/* Writes one line with the size of each section and the number of relocations. One thread. */
roost_status roost_builder_log_sizes(const roost_builder *builder, FILE *stream);

ROOST_END_DECLARATIONS

#endif
