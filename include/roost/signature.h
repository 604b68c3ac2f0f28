/* A signature says what Roost must know of a callee to hold a call to it: which arguments are
 * references, and how much of the stack they take. The references are roots for as long as the call
 * waits in a resolver or an interceptor, whether it was a call or a tail call. */
#ifndef ROOST_SIGNATURE_H
#define ROOST_SIGNATURE_H

#include <roost/machine.h>
#include <roost/safepoint.h>

ROOST_BEGIN_DECLARATIONS

/* An option that names a general register holds ROOST_REGISTER of its DWARF number, so that zero
 * can mean the default. Stubs need some registers themselves, which docs/machine.md lists. */
typedef uint16_t roost_register;
#define ROOST_REGISTER(number) ((roost_register)((number) + 1))

#define ROOST_MAX_STACK_ARGUMENTS 65528 /* bytes */

/* The place of an integer or pointer argument by the C convention, counting from zero, if no
 * argument of another type lies on the stack before it. Signal-safe. */
roost_place roost_argument_place(uint32_t index);

typedef struct roost_signature_options {
    size_t struct_size;

    /* The short form: bit n says that roost_argument_place(n) holds a plain reference. */
    uint64_t references;

    /* Any other roots, as the callee finds them: in registers, or in ROOST_PLACE_FRAME from offset
     * zero up. Arguments on the stack are the callee's, so a caller's safepoint must not list them.
     */
    const roost_root *roots;
    size_t root_count;

    uint32_t stack_size; /* bytes of stack arguments, a multiple of 8; at least those of roots */
    uint32_t popped;     /* how many of them the callee takes off */

    /* The rest matter only to interceptors and multicast delegates. */

    /* The roots among the results, in the same two forms. Bits 0 and 1, like the places, stand for
     * ROOST_RESULT and ROOST_SECOND_RESULT. */
    const roost_root *results;
    size_t result_count;
    uint32_t result_references;

    /* Bit n says that the caller expects to find register n as the callee left it, although it is
     * neither of those two: a pinned allocation pointer, say, but not the frame pointer. */
    uint32_t returned_registers;
} roost_signature_options;

/* Gives the signature with these contents, adding it if it is new. Signatures last as long as the
 * runtime. NULL `options` give that of a callee without references or stack arguments. Thread-safe.
 */
roost_status roost_signature_intern(roost_runtime *runtime, const roost_signature_options *options,
                                    const roost_signature **signature);

ROOST_END_DECLARATIONS

#endif
