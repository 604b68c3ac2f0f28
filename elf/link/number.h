/* Writes the value of a relocation that no roost_field can express. */
#ifndef ELF_LINK_NUMBER_H
#define ELF_LINK_NUMBER_H

#include "arch/arch.h"

static inline bool number_fits(const number_format *format, uint64_t value)
{
    if (format->range == RANGE_ANY) {
        return true;
    }
    const unsigned width = (unsigned)format->shift + format->bits;
    const bool as_unsigned = value >> width == 0;
    const bool as_signed = (value + (UINT64_C(1) << (width - 1))) >> width == 0;
    return (as_unsigned && format->range != RANGE_SIGNED) ||
           (as_signed && format->range != RANGE_UNSIGNED);
}

static inline void number_write(const number_format *format, uint8_t *bytes, uint64_t value)
{
    const uint64_t mask = UINT64_MAX >> (64 - format->bits) << format->position;
    uint64_t word = 0;
    memcpy(&word, bytes, format->size);
    word = (word & ~mask) | (value >> format->shift << format->position & mask);
    memcpy(bytes, &word, format->size);
}

#endif
