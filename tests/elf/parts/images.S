/* References that an image honours in its own way, or refuses. */
#include "function.inc"

#ifdef PART_NEAR_STREAMS
function get_input, globl, give_near_value stdin
function get_output, globl, give_near_value stdout
function get_error, globl, give_near_value stderr
function where_is_real_output, globl, give_address stdout
#endif

#ifdef PART_STORE_TO_STREAM
function set_output, globl, store_near stdout
#endif

#ifdef PART_ADDRESS_OF_STREAM
function where_is_input, globl, give_near_address stdin
#endif

#ifdef PART_NEAR_FUNCTION
function where_is_answer, globl, give_near_address answer
#endif

#ifdef PART_POINTER_IN_CODE
function pointed_at, globl, give 1
    .balign 8
    .quad pointed_at
#endif

#ifdef PART_DISTANCE_TO_STREAM
    .data
    .long stdout - .
#endif

#ifdef PART_JUMP_INSIDE
function ask_inside, globl, jump answer+8
#endif

#ifdef PART_JUMP_AWAY
function ask_away, globl, jump answer+0x4000000
#endif

#ifdef PART_POINTERS
    .data
    .byte 0
    .globl pointers, past_the_end
pointers: .quad pointers - 0x10000000, first_variable + 5, fixed_number + 1, past_the_end
    .set past_the_end, . + 0x10000000
#endif

#ifdef PART_NUMBER_IN_CODE
    .balign 8
    .globl number_in_code
number_in_code: .quad fixed_number
function jump_to_number, globl, jump fixed_number
#endif

#ifdef PART_WEAK_CALLS
    .weak answer, concealed
    .hidden concealed
function ask_if_there, globl, jump answer
function ask_concealed, globl, jump concealed
#endif

#ifdef PART_ODD_NAME
    .data
    .globl odd_pointer
odd_pointer: .quad "weak answer"
#endif

/* A property that says which levels of x86-64 the code needs: here up to the second. */
#ifdef PART_SECOND_LEVEL
function answer, globl, give 2
    .section .note.gnu.property, "a", %note
    .balign 8
    .long 4, 16, 5
    .asciz "GNU"
    .long 0xc0008002, 4, 3, 0
#endif
