/* What each architecture supplies. The build picks one folder, whose machine.h has the constants:
 *
 *   ARCH_TRAP_BYTE            fills memory that must not run
 *   ARCH_INSTRUCTION_UNIT     instructions start at multiples of this
 *   ARCH_BRANCH_REACH         how far a direct call goes
 *   ARCH_COHERENT_FETCH       whether other cores can run never-used memory without a barrier
 *   ARCH_STACK_POINTER, ARCH_RETURN_ADDRESS     DWARF numbers
 *   ARCH_CALL_PUSHES          bytes by which a call lowers the stack pointer
 *   ARCH_ENTRY_SIZE           bytes in a lazy entry's stub */
#ifndef ROOST_ARCH_ARCH_H
#define ROOST_ARCH_ARCH_H

#include "machine.h"

#include <roost/relocation.h>

#include <stdatomic.h>

void arch_write_nops(uint8_t *out, size_t size);

/* Writes ROOST_VENEER_SIZE bytes that jump to `target` from any address. */
void arch_write_veneer(uint8_t *out, uintptr_t target);

/* The name of a DWARF register, or NULL. */
const char *arch_register_name(unsigned number);

/* The data behind a lazy entry. Its stub jumps to `target`. While that is the "unbound" address,
 * control reaches `trampoline`, which saves every register, calls `resolve`, restores them, and
 * jumps to the result. The stubs and trampolines know this layout. */
typedef struct lazy_cell {
    _Alignas(16) _Atomic uintptr_t target;
    _Atomic uint64_t generation;
    void (*trampoline)(void);
    uintptr_t (*resolve)(struct lazy_cell *cell);
} lazy_cell;

/* Stores `target` if the cell holds both `expected` and `generation`, in one sequentially
 * consistent step. Returns whether it did. */
bool arch_exchange_target(lazy_cell *cell, uintptr_t expected, uint64_t generation,
                          uintptr_t target);

/* The trampoline for this processor's registers. */
void (*arch_trampoline(void))(void);

/* Writes the ARCH_ENTRY_SIZE bytes of a stub that will lie at `address`, within reach of `cell`. */
void arch_write_entry(uint8_t *out, uintptr_t address, const lazy_cell *cell);

/* What `target` holds while the entry at `address` is unbound. */
uintptr_t arch_entry_unbound(uintptr_t address, const lazy_cell *cell);

/* Clears the result registers and returns. */
void arch_return_zero(void);

#endif
