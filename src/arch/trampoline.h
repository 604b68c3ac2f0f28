/* The way from a stub into C and on to the callee. The assembly files know these layouts. */
#ifndef ROOST_ARCH_TRAMPOLINE_H
#define ROOST_ARCH_TRAMPOLINE_H

#include "arch/context.h"

typedef struct pending_call pending_call;

/* The data behind a stub, whose last instructions jump to `target`. While that is the "unbound"
 * address, control reaches `trampoline`, which saves every register, calls `resolve`, loads them
 * again, and jumps to the result. */
typedef struct lazy_cell {
    _Atomic uintptr_t target;
    void (*trampoline)(void);
    uintptr_t (*resolve)(pending_call *pending);
    uintptr_t address; /* of the stub */
    bool intercepts;   /* so only vectors that calls pass need be saved */
} lazy_cell;

/* The trampoline's frame, which ends at the caller's CFA. Its frame pointer is the address of
 * `frame_record`. */
struct pending_call {
    uint64_t registers[ARCH_GENERAL_COUNT]; /* all but the stack pointer */
    uint64_t results[2];                    /* an interceptor's; zero at first */
    lazy_cell *cell;
    const roost_invocation *call; /* NULL at first */
    uint8_t *vectors;
    uint64_t stub; /* the cell's address field, for a walk that may read only the stack */
    uint64_t flags[2];
    uint64_t frame_record[2];
};

/* The trampoline, ready for this processor's registers. Its call of `resolve` returns to
 * arch_trampoline_returned. */
void (*arch_trampoline(void))(void);
extern const char arch_trampoline_returned[];

/* Writes the ARCH_TAIL_SIZE bytes that end a stub, to lie at `address`, within reach of `cell`.
 * They are all of an entry, and can be branched to directly or not. */
void arch_write_tail(uint8_t *out, uintptr_t address, const lazy_cell *cell);

/* What `target` holds while the tail at `address` is unbound. */
uintptr_t arch_tail_unbound(uintptr_t address, const lazy_cell *cell);

/* The room that the saved vector registers take, at a multiple of VECTOR_STATE_ALIGNMENT. */
#define VECTOR_STATE_ALIGNMENT 64
size_t arch_vector_state_size(void);

/* The low 16 bytes of a register in there, or NULL. */
uint8_t *arch_vector_register(uint8_t *vectors, uint32_t index);

/* Only returns. */
void arch_return(void);

/* Gives the target with which a pending call returns to its caller, popping so many bytes. */
uintptr_t arch_prepare_return(pending_call *pending, size_t popped);

/* The same for a return to an outer frame, which overwrites the 16 bytes below `sp`. It pops no
 * shadow stack. */
uintptr_t arch_prepare_leap(pending_call *pending, uintptr_t pc, uintptr_t sp);

typedef struct forwarded_call {
    uint64_t registers[ARCH_GENERAL_COUNT]; /* before the call, and then after it */
    uintptr_t target;
    const uint8_t *stack; /* the copy of these bytes is aligned as they are */
    size_t stack_size;
    const uint8_t *vectors;
    uint8_t *result_vectors;

    /* For a throw that passes: a mask of registers that the callee's caller must get, and where. */
    uint64_t returned;
    uint64_t *returned_to;
} forwarded_call;

/* Makes a call with every register given but the frame pointer and the stubs' own. That call
 * returns to arch_forward_returned, in a frame that has `call` at ARCH_FORWARDED from its frame
 * pointer. */
void arch_forward(forwarded_call *call);
extern const char arch_forward_returned[];

#endif
