/* Capturing a caller's registers, calling compiled code, and landing in a handler. */
#include "assembly.inc"

#define FRAME 784 /* a captured_frame, then x29 and x30 */
#define RECORD 768
#define LANDING 336
#define STACK_POINTER 248
#define PC 320

#define CALLEE_SAVED 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
#define VECTORS 8, 9, 10, 11, 12, 13, 14, 15
#define VECTOR_SLOT(n) (8 * (24 + n))

/* The handler is in x9. */
function arch_capture
    .hidden transition_personality
    .cfi_personality 0x1b, transition_personality /* a 32-bit distance */
    mov x10, x30
    mov x11, sp
    paciasp
    .cfi_negate_ra_state
    sub sp, sp, FRAME
    .cfi_adjust_cfa_offset FRAME
    str x29, [sp, RECORD]
    str x30, [sp, RECORD + 8]
    .cfi_rel_offset x30, RECORD + 8
    stp x0, x1, [sp]
    stp x2, x3, [sp, 16]
    stp x4, x5, [sp, 32]
    .irp n, CALLEE_SAVED
    str x\n, [sp, 8 * \n]
    .cfi_rel_offset x\n, 8 * \n
    .endr
    .irp n, VECTORS
    str d\n, [sp, VECTOR_SLOT(\n)]
    .cfi_rel_offset d\n, VECTOR_SLOT(\n)
    .endr
    str x11, [sp, STACK_POINTER]
    stp x10, xzr, [sp, PC]
    add x29, sp, RECORD

    mov x0, sp
    blr x9
    cbnz x1, 1f

    .cfi_remember_state
    .irp n, CALLEE_SAVED
    ldr x\n, [sp, 8 * \n]
    .cfi_restore x\n
    .endr
    .irp n, VECTORS
    ldr d\n, [sp, VECTOR_SLOT(\n)]
    .cfi_restore d\n
    .endr
    ldr x30, [sp, RECORD + 8]
    .cfi_restore x30
    add sp, sp, FRAME
    .cfi_adjust_cfa_offset -FRAME
    autiasp
    .cfi_negate_ra_state
    ret
    .cfi_restore_state

1:  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, CALLEE_SAVED, 30
    ldr x\n, [sp, LANDING + 8 * \n]
    .endr
    .irp n, VECTORS
    ldr d\n, [sp, LANDING + VECTOR_SLOT(\n)]
    .endr
    ldr x17, [sp, LANDING + STACK_POINTER]
    mov sp, x17
end arch_capture

/* The function above runs into this. Walks know it by its address, so it has no frame description. */
label arch_land
    br x16
label arch_land_end

function arch_call
    paciasp
    .cfi_negate_ra_state
    stp x29, x30, [sp, -16]!
    .cfi_def_cfa_offset 16
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    mov x29, sp
    mov x9, x0
    ldp x4, x5, [x1, 32]
    ldp x2, x3, [x1, 16]
    ldp x0, x1, [x1]
    blr x9
label arch_call_returned
    mov x1, 0
label arch_call_landing
    bti_j
    ldp x29, x30, [sp], 16
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    autiasp
    .cfi_negate_ra_state
    ret
end arch_call
