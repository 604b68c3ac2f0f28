/* Stack maps that are written by hand, for what LLVM writes rarely or never. */
#include "function.inc"

#define STATEPOINT 0xabcdef00

.macro location kind, size, reg, offset
    .byte \kind, 0
    .short \size, \reg, 0
    .long \offset
.endm

.macro in_register reg, size=8
    location 1, \size, \reg, 0
.endm

.macro direct offset
    location 2, 8, STACK_POINTER, \offset
.endm

.macro slot offset, size=8, reg=STACK_POINTER
    location 3, \size, \reg, \offset
.endm

.macro constant value
    location 4, 8, 0, \value
.endm

.macro pooled index
    location 5, 8, 0, \index
.endm

/* Starts the record of the function's call with this number, from 1. */
.macro record number, operands=0, id=STATEPOINT
    .quad \id
    .long \number * CALL_SIZE
    .short 0, (2f - 1f) / 12
1:  constant 0
    constant 0
    constant \operands
.endm

.macro end_record
2:  .p2align 3
    .quad 0
.endm

/* Defines a function of so many calls, and starts its map. */
.macro map name, calls, records
    begin \name
    .rept \calls
    call_self
    .endr
    idle
    end \name
    .section .llvm_stackmaps, "a"
    .p2align 3
    .long 3, 1, 1, \records
    .quad \name, 0, \records
    .quad 0x123456789
.endm

#ifdef PART_RARE_MAPS
map rare, 8, 10
    record 8 /* out of order, and with no roots */
    end_record
    record 1 /* repeats; a slot that is derived first and a base later */
    slot 0; slot 8
    slot 0; slot 0
    slot 0; slot 0
    slot 8; slot 16
    end_record
    record 2 /* two bases */
    slot 16; slot 0
    slot 8; slot 0
    end_record
    record 3, 3 /* operands, constants, and an address in the frame */
    slot 40; pooled 0; in_register 40
    constant 0; constant 0
    pooled 0; slot 32
    direct 48; slot 56
    slot 0; constant 0
    end_record
    record 4 /* compressed */
    slot 4, 4; slot 4, 4
    in_register SAVED_A, 4; in_register SAVED_A, 4
    end_record
    record 5 /* vectors, with a vector of bases and with one base */
    slot 0, 16; slot 16, 16
    slot 8; slot 32, 16
    end_record
    record 6, 0, 77 /* registers and allocas */
    in_register SAVED_A; in_register SAVED_B
    slot -8, 8, SAVED_B; slot -8, 8, SAVED_B
    direct 24
    end_record
    record 6, 0, 78 /* the same return address */
    slot 64; slot 64
    end_record
    record 7, 0, 79 /* two that no statepoint could be */
    slot 0
    end_record
    record 7, 0, 80
    slot 0, 2; slot 0, 2
    end_record
#endif

#ifdef PART_PLAIN_MAP
map plain, 1, 1
    record 1
    slot 0; slot 8
    end_record
#endif

#ifdef PART_RIVAL_MAPS
map contested, 1, 1
    record 1
    slot 0; slot 0
    end_record
    .long 3, 1, 0, 1
    .quad contested, 0, 1
    record 1
    slot 8; slot 8
    end_record
#endif
