/* Compresses a text at every level, restores it, and shows that damage is noticed. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define TEXT_SIZE 200000

static uint8_t text[TEXT_SIZE];
static uint8_t packed[2 * TEXT_SIZE];
static uint8_t restored[TEXT_SIZE];

static void write_text(void)
{
    static const char *const words[] = {"swift ", "owl ", "heron ", "wren ", "kestrel\n", "rook, "};
    uint32_t state = 1;
    const char *word = "";
    for (size_t index = 0; index < TEXT_SIZE; index++) {
        if (*word == '\0') {
            state = state * 69069 + 1;
            word = words[(state >> 16) % (sizeof words / sizeof *words)];
        }
        text[index] = (uint8_t)*word++;
    }
}

static int restore(uLong packed_size)
{
    uLongf size = sizeof restored;
    memset(restored, 0, sizeof restored);
    return uncompress(restored, &size, packed, packed_size);
}

int main(void)
{
    write_text();
    printf("zlib %s, Adler-32 %08lx\n", zlibVersion(), adler32(1, text, TEXT_SIZE));
    for (int level = Z_NO_COMPRESSION; level <= Z_BEST_COMPRESSION; level++) {
        uLongf size = sizeof packed;
        if (compress2(packed, &size, text, TEXT_SIZE, level) != Z_OK || restore(size) != Z_OK ||
            memcmp(restored, text, TEXT_SIZE) != 0) {
            return EXIT_FAILURE;
        }
        printf("level %d: %lu bytes, CRC-32 %08lx", level, size, crc32(0, packed, (uInt)size));
        packed[size - 1] ^= 1;
        printf("; damaged: %s\n", zError(restore(size)));
    }
    return EXIT_SUCCESS;
}
