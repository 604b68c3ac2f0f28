/* What docs/machine.md promises about Roost's stubs, kept apart from the library's own tables.
 * Registers have their DWARF numbers. */
#ifndef ROOST_TESTS_CALL_CONTRACT_H
#define ROOST_TESTS_CALL_CONTRACT_H

#include <stdint.h>

typedef struct stub_contract {
    uint16_t static_chain;
    uint16_t scratch;            /* one that any stub may change */
    uint16_t refused[4];         /* no option may name these */
    uint32_t register_arguments; /* how many integers C passes in registers */
    uint32_t vector_registers;
} stub_contract;

extern const stub_contract contract;

#endif
