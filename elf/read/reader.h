/* The steps of reading one object, and what they share. They run in the order given here. */
#ifndef ELF_READ_READER_H
#define ELF_READ_READER_H

#include "read/object.h"

#define STACK_MAPS_NAME ".llvm_stackmaps"

typedef struct object_reader {
    read_context *context;
    object *result;
    const char *name;
    Elf64_Shdr *headers; /* the contents of each lie within the file */
    span section_names;  /* terminated, and every header's name is in it */
    uint32_t symbol_table;
    frame_description *frames; /* in order of section and offset */
    size_t frame_count;
    bool has_stack_maps;
} object_reader;

roost_status read_headers(object_reader *reader);
roost_status read_sections(object_reader *reader);
roost_status read_symbols(object_reader *reader);
roost_status read_groups(object_reader *reader);
roost_status read_frames(object_reader *reader);
roost_status read_functions(object_reader *reader);
roost_status read_stack_maps(object_reader *reader);

/* Whether a file claims to be compiled code: ELF or LLVM bitcode. */
bool looks_compiled(span contents);

/* Gives the string table in section `index`, which is known to end in a terminator. */
roost_status reader_strings(const object_reader *reader, uint64_t index, span *strings);

/* Gives the section with this number, or NULL if it takes no memory. Empty sections are common and
 * mostly unused, so they exist only once they are asked for. */
roost_status reader_section(object_reader *reader, uint32_t index, section **result);

static inline span reader_contents(const object_reader *reader, uint32_t index)
{
    const Elf64_Shdr *header = &reader->headers[index];
    return (span){reader->result->contents.bytes + header->sh_offset, header->sh_size};
}

static inline const char *reader_section_name(const object_reader *reader, uint32_t index)
{
    return (const char *)reader->section_names.bytes + reader->headers[index].sh_name;
}

/* Whether the section is an .eh_frame, or an .llvm_stackmaps. Neither takes memory. */
bool reader_holds_frames(const object_reader *reader, uint32_t index);
bool reader_holds_stack_maps(const object_reader *reader, uint32_t index);

/* The relocations of a section that takes no memory. */
span reader_relocations(const object_reader *reader, uint32_t index);

#endif
