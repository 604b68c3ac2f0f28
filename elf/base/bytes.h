/* Reading untrusted bytes. Nothing here assumes alignment, because archive members have none to
 * speak of. Both architectures are little-endian, and so is every object that gets this far. */
#ifndef ELF_BASE_BYTES_H
#define ELF_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

typedef struct span {
    const uint8_t *bytes;
    size_t size;
} span;

/* Whether `size` bytes at `offset` lie within `total` bytes. */
static inline bool lies_within(uint64_t offset, uint64_t size, uint64_t total)
{
    return offset <= total && size <= total - offset;
}

static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint32_t load32(const uint8_t *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline uint64_t load64(const uint8_t *bytes)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline bool span_starts_with(span whole, const char *prefix)
{
    return whole.size >= strlen(prefix) && memcmp(whole.bytes, prefix, strlen(prefix)) == 0;
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Reads in order. Reading past the end gives zeros and sets `overrun`, to be checked once. */
typedef struct cursor {
    const uint8_t *at;
    const uint8_t *end;
    bool overrun;
} cursor;

static inline cursor cursor_over(span whole)
{
    return (cursor){whole.bytes, whole.bytes + whole.size, false};
}

static inline span cursor_rest(const cursor *reader)
{
    return (span){reader->at, (size_t)(reader->end - reader->at)};
}

static inline span cursor_take(cursor *reader, uint64_t size)
{
    if (size > cursor_rest(reader).size) {
        reader->overrun = true;
        reader->at = reader->end;
        size = 0;
    }
    reader->at += size;
    return (span){reader->at - size, size};
}

/* An unsigned number of up to eight bytes. */
static inline uint64_t cursor_number(cursor *reader, size_t size)
{
    const span taken = cursor_take(reader, size);
    uint64_t value = 0;
    if (taken.size == size) {
        memcpy(&value, taken.bytes, size);
    }
    return value;
}

static inline uint8_t cursor_byte(cursor *reader)
{
    if (reader->at == reader->end) {
        reader->overrun = true;
        return 0;
    }
    return *reader->at++;
}

static inline uint64_t cursor_leb128(cursor *reader, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint8_t byte = cursor_byte(reader);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if ((byte & 0x80) == 0) {
            const bool extends = is_signed && (byte & 0x40) != 0 && shift + 7 < 64;
            return extends ? value | UINT64_MAX << (shift + 7) : value;
        }
    }
    reader->overrun = true;
    return 0;
}

static inline uint64_t cursor_unsigned(cursor *reader)
{
    const bool is_short = reader->at != reader->end && *reader->at < 0x80;
    return is_short ? *reader->at++ : cursor_leb128(reader, false);
}

static inline int64_t cursor_signed(cursor *reader)
{
    return (int64_t)cursor_leb128(reader, true);
}

static inline const char *cursor_string(cursor *reader)
{
    const span rest = cursor_rest(reader);
    const span taken = cursor_take(reader, strnlen((const char *)rest.bytes, rest.size) + 1);
    return taken.size != 0 ? (const char *)taken.bytes : "";
}

#endif
