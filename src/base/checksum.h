/* XXH64. Images are checked and indexed with it, so its results can never change. */
#ifndef ROOST_BASE_CHECKSUM_H
#define ROOST_BASE_CHECKSUM_H

#include "base/buffer.h"

uint64_t checksum(byte_span bytes, uint64_t seed);

#endif
