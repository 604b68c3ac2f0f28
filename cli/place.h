/* A place in code, as people and other tools write it: function+0xOFFSET. */
#ifndef CLI_PLACE_H
#define CLI_PLACE_H

#include <stddef.h>
#include <stdint.h>

typedef struct typed_place {
    const char *function; /* in the line; NULL if that is blank, a comment or at fault */
    uint64_t offset;
    const char *fault; /* or NULL */
} typed_place;

/* Reads a terminated line of `length` characters, and cuts it up. */
typed_place place_parse(char *line, size_t length);

#endif
