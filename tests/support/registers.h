/* The test assembler's instructions on named registers, for programs whose frames matter. Registers
 * have their DWARF numbers. */
#ifndef ROOST_TESTS_SUPPORT_REGISTERS_H
#define ROOST_TESTS_SUPPORT_REGISTERS_H

#include <roost/builder.h>

#define MOST_PRESERVED 18

typedef struct calling_convention {
    uint16_t arguments[6];
    uint16_t results[2];
    uint16_t scratch[2];
    uint16_t preserved[MOST_PRESERVED]; /* without the frame pointer; the general ones first */
    size_t preserved_count;
    size_t general_preserved_count;
} calling_convention;

extern const calling_convention convention;

void emit_set(roost_builder *builder, uint16_t to, uint64_t value);
void emit_sum(roost_builder *builder, uint16_t to, uint16_t base, int32_t offset);

/* `from` is not the stack pointer. */
void emit_round_down_to_64(roost_builder *builder, uint16_t to, uint16_t from);

/* These take any preserved register too. With the offset zero, they are one instruction. */
void emit_load(roost_builder *builder, uint16_t to, uint16_t base, int32_t offset);
void emit_store(roost_builder *builder, uint16_t from, uint16_t base, int32_t offset);

/* Calls with the arguments as they are. */
void emit_plain_call(roost_builder *builder, roost_target target);

/* These raise SIGILL and SIGTRAP. */
void emit_illegal(roost_builder *builder);
void emit_breakpoint(roost_builder *builder);

/* These return false, and emit nothing, on an architecture that signs no return addresses. */
bool emit_sign_return_address(roost_builder *builder);
bool emit_authenticate_return_address(roost_builder *builder);

/* The registers of a signal's context. */
uintptr_t context_pc(const void *context);
uintptr_t context_sp(const void *context);

#endif
