/* Deoptimisation. A snapshot gives the state of each source frame at a safepoint, so that something
 * else, such as an interpreter, can finish the work of a frame whose code has become invalid.
 *
 * After roost_invalidation_wait, such a frame runs no more of its code. When its call returns or an
 * exception reaches it, the runtime's `deoptimise` runs instead. A frame at a safepoint without a
 * snapshot runs on, so give one to every call during which its code can become invalid.
 *
 * A fault site has no snapshot: its exception goes by its clauses, even in invalid code.
 *
 * The callee of a call with a snapshot must not pop its arguments, unless neither the frame's rules
 * nor its places depend on the stack pointer.
 *
 * This works by changing return addresses, so a thread with a shadow stack cannot commit snapshots.
 */
#ifndef ROOST_SNAPSHOT_H
#define ROOST_SNAPSHOT_H

#include <roost/cursor.h>
#include <roost/wrapper.h>

ROOST_BEGIN_DECLARATIONS

typedef enum roost_value_kind {
    ROOST_VALUE_STORED = 0,   /* `size` bytes at `place`; on AArch64 that may also be d8 to d15 */
    ROOST_VALUE_CONSTANT = 1, /* which is no root */
    ROOST_VALUE_ADDRESS = 2,  /* of `place`, which is memory */
    ROOST_VALUE_DEAD = 3      /* it reads as zero */
} roost_value_kind;

/* A place may have any offset. A stored reference must be one of the safepoint's roots too. */
typedef struct roost_value {
    roost_value_kind kind;
    roost_place place;
    uint32_t size; /* 1, 2, 4 or 8; default: 8 */
    uint32_t type; /* the client's; zero costs no space */
    uint64_t constant;
} roost_value;

typedef struct roost_snapshot_frame {
    roost_method method;
    uint32_t position; /* the client's: where to go on */
    uint32_t value_count;
    const roost_value *values; /* for a builder; NULL in a frame that Roost gives */
    uintptr_t opaque[2];
} roost_snapshot_frame;

#define ROOST_MAX_VALUES 65535 /* in one frame */

/* Each snapshot takes this many bytes of code, and a unit with any takes a veneer more. */
#define ROOST_DETOUR_SIZE 8

/* Whether the runtime was created with `deoptimise`. Signal-safe. */
bool roost_runtime_deoptimises(roost_runtime *runtime);

/* Gives the safepoint that was last declared in its section, which has this return address, a
 * snapshot of 1 to ROOST_MAX_INLINE_DEPTH + 1 frames, the innermost first. The runtime must have
 * `deoptimise`. Errors are the builder's. One thread. */
void roost_builder_snapshot(roost_builder *builder, roost_position return_address,
                            const roost_snapshot_frame *frames, size_t count);

/* Gives a frame of the snapshot at a return address, by its depth from the innermost. Returns false
 * past the outermost. It is valid for as long as the record is. Signal-safe. */
bool roost_code_snapshot(const roost_code *code, uintptr_t return_address, size_t depth,
                         roost_snapshot_frame *frame);

/* Describes a value by its index, which is less than the count. Signal-safe. */
roost_value roost_snapshot_value(const roost_snapshot_frame *frame, size_t index);

/* Reads a value, zero-extended, as it is now in the frame that the cursor last gave. Returns false
 * if it lies outside the stack, or needs a register that is lost. Signal-safe. */
bool roost_cursor_value(const roost_cursor *cursor, const roost_value *value, uint64_t *bits);

/* The same for all of a frame's values, for which `bits` has room. Signal-safe. */
bool roost_cursor_values(const roost_cursor *cursor, const roost_snapshot_frame *frame,
                         uint64_t *bits);

/* Gives the address that a failed guard calls, from a safepoint with a snapshot, to deoptimise its
 * frame at once. That invalidates nothing. The call does not return. Thread-safe. */
roost_status roost_deoptimiser(roost_runtime *runtime, uintptr_t *address);

typedef enum roost_deoptimisation_cause {
    ROOST_CAUSE_RETURN = 0,    /* the invocation's results start as those of the call */
    ROOST_CAUSE_EXCEPTION = 1, /* roost_take_exception gives it */
    ROOST_CAUSE_GUARD = 2      /* the invocation's arguments are the guard's */
} roost_deoptimisation_cause;

/* What `deoptimise` is given. Roost may add fields at the end.
 *
 * The handler may do all that an interceptor may, and is in no read section. It finishes the work
 * of every source frame, and then sets the invocation's results and returns, or throws. Either way
 * the frame's caller is next, and none of the frame's own clauses is tried. Meanwhile the frame
 * stays on the stack, which must be one that Roost knows, walks show all its source frames, and its
 * roots are updated.
 *
 * Before it lets objects move, the handler sets the invocation's signature, to say whether the
 * results are references. Its `popped` is that of the frame's function. Its argument roots are
 * ignored, a guard's too. */
struct roost_deoptimisation {
    roost_invocation *call;
    roost_deoptimisation_cause cause;
    const roost_cursor *cursor; /* it stands at the frame */
    const roost_code *code;
    uintptr_t return_address; /* of the snapshot */
};

ROOST_END_DECLARATIONS

#endif
