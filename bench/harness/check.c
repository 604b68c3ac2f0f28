/* Ends a benchmark that cannot go on. */
#include "harness/check.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _Exit(EXIT_FAILURE); /* a peer's exit handlers may not expect to run in mid-round */
}

void *allocate(size_t count, size_t size)
{
    void *block = calloc(count, size);
    check(block != NULL, "out of memory");
    return block;
}

uint32_t parse_count(const char *text)
{
    char *end = NULL;
    unsigned long count = strtoul(text, &end, 10);
    if (*end != '\0' || count == 0 || count > UINT32_MAX) {
        fail("'%s' is not a count", text);
    }
    return (uint32_t)count;
}
