/* The path from an unbound entry to its resolver and on to the callee. The entry's stub leaves the
 * lazy_cell in x16. */
#include "assembly.inc"

    .arch armv8-a+sve

#define CELL_RESOLVE 24
#define FRAME 176 /* x29, x30, x0-x15, x18, the flags, the floating-point status, padding */

/* Each of these stores or loads a register file, as `op` says. */
.macro general op
    \op x0, x1, [x29, 16]
    \op x2, x3, [x29, 32]
    \op x4, x5, [x29, 48]
    \op x6, x7, [x29, 64]
    \op x8, x9, [x29, 80]
    \op x10, x11, [x29, 96]
    \op x12, x13, [x29, 112]
    \op x14, x15, [x29, 128]
.endm

#define LOW 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define HIGH 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

.macro neon op
    .irp n, LOW, HIGH
    \op q\n, [sp, 16 * \n]
    .endr
.endm

/* The predicates and the first-fault register take the first 3 vector lengths. */
.macro sve op
    .irp n, LOW
    \op p\n, [sp, \n, mul vl]
    .endr
    .irp n, LOW, HIGH
    \op z\n, [sp, 3 + \n, mul vl]
    .endr
.endm

.macro save_neon
    sub sp, sp, 16 * 32
    neon str
.endm

.macro restore_neon
    neon ldr
.endm

.macro save_sve
    addvl sp, sp, -32
    addvl sp, sp, -3
    sve str
    rdffr p0.b
    str p0, [sp, 16, mul vl]
.endm

.macro restore_sve
    ldr p0, [sp, 16, mul vl]
    wrffr p0.b
    sve ldr
.endm

.macro trampoline name, save, restore
function \name
    paciasp
    .cfi_negate_ra_state
    stp x29, x30, [sp, -FRAME]!
    .cfi_def_cfa_offset FRAME
    .cfi_offset x29, -FRAME
    .cfi_offset x30, -FRAME + 8
    mov x29, sp
    .cfi_def_cfa_register x29
    general stp
    mrs x0, nzcv
    mrs x1, fpsr
    stp x0, x1, [x29, 144]
    str x18, [x29, 160]
    \save

    mov x0, x16
    ldr x17, [x16, CELL_RESOLVE]
    blr x17
    mov x17, x0

    \restore
    ldp x0, x1, [x29, 144]
    msr nzcv, x0
    msr fpsr, x1
    ldr x18, [x29, 160]
    general ldp
    mov sp, x29
    .cfi_def_cfa_register sp
    ldp x29, x30, [sp], FRAME
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    autiasp
    .cfi_negate_ra_state
    br x17
end \name
.endm

trampoline trampoline_neon, save_neon, restore_neon
trampoline trampoline_sve, save_sve, restore_sve

function arch_return_zero
    mov x0, 0
    mov x1, 0
    .irp n, 0, 1, 2, 3
    movi v\n\().2d, 0
    .endr
    ret
end arch_return_zero
