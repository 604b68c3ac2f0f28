/* The path from an unbound stub to its resolver and on to the callee, and the calls that
 * interceptors make. arch/trampoline.h has the layouts. A stub's tail leaves the lazy_cell in x16. */
#include "assembly.inc"

    .arch armv8-a+sve

#define CELL_RESOLVE 16
#define CELL_ADDRESS 24

#define PENDING 336
#define PENDING_RESULTS 256
#define PENDING_CELL 272
#define PENDING_VECTORS 288
#define PENDING_FLAGS 304
#define PENDING_RECORD 320

#define FORWARD_TARGET 256
#define FORWARD_STACK 264
#define FORWARD_VECTORS 280
#define FORWARD_RESULT_VECTORS 288
#define FORWARD_FRAME 176 /* x29 and x30, the forwarded_call, padding, x19-x28, d8-d15 */

#define CALLEE_SAVED 19, 20, 21, 22, 23, 24, 25, 26, 27, 28
#define VECTORS 8, 9, 10, 11, 12, 13, 14, 15
#define LOW 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define HIGH 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

/* Each of these stores or loads registers, as `op` says. */
.macro general op, base, numbers:vararg
    .irp n, \numbers
    \op x\n, [\base, 8 * \n]
    .endr
.endm

.macro neon op
    .irp n, LOW, HIGH
    \op q\n, [x0, 16 * \n]
    .endr
.endm

/* The predicates and the first-fault register take 3 vector lengths after the vectors. */
.macro sve op
    .irp n, LOW, HIGH
    \op z\n, [x0, \n, mul vl]
    .endr
    .irp n, LOW
    \op p\n, [x1, \n, mul vl]
    .endr
.endm

/* Goes on with the address of the predicates in x1, or else branches. */
.macro unless_sve target
    adrp x1, has_sve
    ldrb w1, [x1, :lo12:has_sve]
    cbz w1, \target
    addvl x1, x0, 16
    addvl x1, x1, 16
.endm

/* These two take the area in x0, and change x1. */
function save_vectors
    unless_sve 1f
    sve str
    rdffr p0.b
    str p0, [x1, 16, mul vl]
    ret
1:  neon str
    ret
end save_vectors

function restore_vectors
    unless_sve 1f
    ldr p0, [x1, 16, mul vl]
    wrffr p0.b
    sve ldr
    ret
1:  neon ldr
    ret
end restore_vectors

/* The bytes in one vector register. It changes only x0. */
function vector_length
    adrp x0, has_sve
    ldrb w0, [x0, :lo12:has_sve]
    cbz w0, 1f
    rdvl x0, 1
    ret
1:  mov x0, 16
    ret
end vector_length

function trampoline
    paciasp
    .cfi_negate_ra_state
    sub sp, sp, PENDING
    .cfi_def_cfa_offset PENDING
    general str, sp, LOW, 16, 17, 18, CALLEE_SAVED, 29, 30
    stp x29, x30, [sp, PENDING_RECORD]
    .irp n, CALLEE_SAVED, 29
    .cfi_offset x\n, 8 * \n - PENDING
    .endr
    .cfi_offset x30, -8
    add x29, sp, PENDING_RECORD
    .cfi_def_cfa x29, PENDING - PENDING_RECORD
    stp xzr, xzr, [sp, PENDING_RESULTS]
    stp x16, xzr, [sp, PENDING_CELL]
    mrs x0, nzcv
    mrs x1, fpsr
    stp x0, x1, [sp, PENDING_FLAGS]
    mov x19, sp

    bl vector_length
    mov x1, 32 + 3
    msub x0, x0, x1, x19
    and sp, x0, -64
    mov x0, sp
    ldr x1, [x16, CELL_ADDRESS]
    stp x0, x1, [x19, PENDING_VECTORS]
    bl save_vectors

    mov x0, x19
    ldr x17, [x16, CELL_RESOLVE]
    blr x17
label arch_trampoline_returned
    mov x17, x0

    mov x0, sp
    bl restore_vectors
    mov sp, x19
    .cfi_def_cfa sp, PENDING
    ldp x0, x1, [sp, PENDING_FLAGS]
    msr nzcv, x0
    msr fpsr, x1
    ldr x30, [sp, PENDING_RECORD + 8]
    general ldr, sp, LOW, 16, 18, CALLEE_SAVED, 29
    .irp n, CALLEE_SAVED, 29, 30
    .cfi_restore x\n
    .endr
    add sp, sp, PENDING
    .cfi_def_cfa_offset 0
    autiasp
    .cfi_negate_ra_state
    br x17
end trampoline

function arch_return
    ret
end arch_return

/* x16 is how many bytes to pop. */
function return_popping
    mov x17, sp
    .cfi_def_cfa_register x17
    add sp, sp, x16
    ret
end return_popping

/* x16 is the address of the return address, 16 bytes below the new stack pointer. */
function leap
    mov sp, x16
    ldr x30, [sp], 16
    ret
end leap

function arch_forward
    paciasp
    .cfi_negate_ra_state
    stp x29, x30, [sp, -FORWARD_FRAME]!
    .cfi_def_cfa_offset FORWARD_FRAME
    .cfi_offset x29, -FORWARD_FRAME
    .cfi_offset x30, 8 - FORWARD_FRAME
    mov x29, sp
    .cfi_def_cfa_register x29
    str x0, [x29, 16]
    .irp n, CALLEE_SAVED
    str x\n, [x29, 8 * (\n - 15)]
    .cfi_offset x\n, 8 * (\n - 15) - FORWARD_FRAME
    .endr
    .irp n, VECTORS
    str d\n, [x29, 8 * (\n + 6)]
    .cfi_offset d\n, 8 * (\n + 6) - FORWARD_FRAME
    .endr
    mov x16, x0

    ldp x1, x2, [x16, FORWARD_STACK]
    sub x3, x29, x2
    sub x3, x3, x1
    and x3, x3, -64
    add x3, x3, x1
    mov sp, x3
    b 2f
1:  ldr x4, [x1, x2] /* from the top down, so that no guard page is skipped */
    str x4, [x3, x2]
2:  subs x2, x2, 8
    b.hs 1b

    ldr x0, [x16, FORWARD_VECTORS]
    bl restore_vectors
    general ldr, x16, LOW, 18, CALLEE_SAVED
    ldr x17, [x16, FORWARD_TARGET]
    blr x17
label arch_forward_returned
    mov sp, x29
    .cfi_def_cfa_register sp
    ldr x16, [x29, 16]
    general str, x16, LOW, 18, CALLEE_SAVED
    ldr x0, [x16, FORWARD_RESULT_VECTORS]
    bl save_vectors

    .irp n, CALLEE_SAVED
    ldr x\n, [x29, 8 * (\n - 15)]
    .cfi_restore x\n
    .endr
    .irp n, VECTORS
    ldr d\n, [x29, 8 * (\n + 6)]
    .cfi_restore d\n
    .endr
    ldp x29, x30, [sp], FORWARD_FRAME
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    autiasp
    .cfi_negate_ra_state
    ret
end arch_forward
