/* The x86-64 code that Roost itself emits: padding, veneers and entries. None of it changes a
 * register, the flags or the stack pointer, as far as its caller or callee can tell. */
#include "arch/arch.h"
#include "base/numbers.h"

#include <string.h>

/* The bytes of `endbr64; jmp *target(%rip)`, after which an entry's unbound path starts. */
#define BOUND_PATH_SIZE 10

typedef struct emitter {
    uint8_t *at;
    uintptr_t address;
} emitter;

static void emit(emitter *out, const void *bytes, size_t size)
{
    memcpy(out->at, bytes, size);
    out->at += size;
    out->address += size;
}

#define EMIT(out, ...)                                                                             \
    emit(out, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static void emit_distance_to(emitter *out, uintptr_t target)
{
    const uint32_t distance = (uint32_t)(target - (out->address + sizeof distance));
    emit(out, &distance, sizeof distance);
}

static void endbr64(emitter *out)
{
    EMIT(out, 0xf3, 0x0f, 0x1e, 0xfa);
}

static void jump_through(emitter *out, uintptr_t pointer)
{
    EMIT(out, 0xff, 0x25);
    emit_distance_to(out, pointer);
}

static void store_r11_below_stack(emitter *out)
{
    EMIT(out, 0x4c, 0x89, 0x5c, 0x24, (uint8_t)-8);
}

static void load_address_to_r11(emitter *out, uintptr_t address)
{
    EMIT(out, 0x4c, 0x8d, 0x1d);
    emit_distance_to(out, address);
}

static void jump_through_r11(emitter *out, uint8_t offset)
{
    EMIT(out, 0x41, 0xff, 0x63, offset);
}

void arch_write_nops(uint8_t *out, size_t size)
{
    /* The processor manuals' recommended no-op of each length. */
    static const uint8_t nops[][8] = {
        {0x90},
        {0x66, 0x90},
        {0x0f, 0x1f, 0x00},
        {0x0f, 0x1f, 0x40},
        {0x0f, 0x1f, 0x44},
        {0x66, 0x0f, 0x1f, 0x44},
        {0x0f, 0x1f, 0x80},
        {0x0f, 0x1f, 0x84},
    };
    while (size != 0) {
        const size_t length = size_min(size, COUNT_OF(nops));
        memcpy(out, nops[length - 1], length);
        out += length;
        size -= length;
    }
}

void arch_write_veneer(uint8_t *out, uintptr_t target)
{
    memset(out, ARCH_TRAP_BYTE, 8);
    jump_through(&(emitter){out, 0}, 8);
    memcpy(out + 8, &target, sizeof target);
}

void arch_write_entry(uint8_t *out, uintptr_t address, const lazy_cell *cell)
{
    emitter stub = {memset(out, ARCH_TRAP_BYTE, ARCH_ENTRY_SIZE), address};
    endbr64(&stub);
    jump_through(&stub, (uintptr_t)&cell->target);

    /* Signals leave the 128 bytes below the stack pointer alone, and at a call they are dead. */
    endbr64(&stub);
    store_r11_below_stack(&stub);
    load_address_to_r11(&stub, (uintptr_t)cell);
    jump_through_r11(&stub, offsetof(lazy_cell, trampoline));
}

uintptr_t arch_entry_unbound(uintptr_t address, const lazy_cell *cell)
{
    (void)cell;
    return address + BOUND_PATH_SIZE;
}
