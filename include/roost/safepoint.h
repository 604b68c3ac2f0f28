/* Safepoints say where a frame keeps its references while it is stopped: at the return address of a
 * call, or at an instruction that may fault.
 *
 * The builder's functions here are for one thread, and their errors are the builder's. */
#ifndef ROOST_SAFEPOINT_H
#define ROOST_SAFEPOINT_H

#include <roost/builder.h>

ROOST_BEGIN_DECLARATIONS

typedef enum roost_place_kind {
    ROOST_PLACE_REGISTER = 0, /* the general register `reg`, wherever callees have saved it */
    ROOST_PLACE_SLOT = 1,     /* memory at `reg` + `offset`, with `reg` as it is at the safepoint */
    ROOST_PLACE_FRAME = 2     /* memory at the CFA + `offset` */
} roost_place_kind;

/* Registers have their DWARF numbers, and offsets are multiples of 4. The stack pointer of a call's
 * safepoint is the one just before the call instruction, with any arguments pushed. */
typedef struct roost_place {
    roost_place_kind kind;
    uint16_t reg;
    int32_t offset;
} roost_place;

/* A compressed root takes 32 bits, and the others 64. Zero is null in all but the last two. */
typedef enum roost_root_kind {
    ROOST_ROOT_REFERENCE = 0,  /* the address of an object */
    ROOST_ROOT_COMPRESSED = 1, /* the same, encoded as the roost_collector says */
    ROOST_ROOT_TAGGED = 2,     /* an address or some other value, as the roost_collector says */
    ROOST_ROOT_OFFSET = 3,     /* the address of an object plus `offset` */
    ROOST_ROOT_DERIVED = 4,    /* moves with the root at `base`, however far from it it points */
    ROOST_ROOT_INTERIOR = 5 /* moves with the frame's nearest object at or below it, if not zero */
} roost_root_kind;

typedef struct roost_root {
    roost_root_kind kind;
    roost_place place;
    roost_place base; /* of a derived root: a root of the same safepoint, of the first four kinds */
    int32_t offset;
    uint32_t id; /* the client's name for the value, for messages; zero costs no space */
} roost_root;

/* The bytes of a section from `start` on. */
typedef struct roost_range {
    roost_position start;
    uint32_t size;
} roost_range;

#define ROOST_MAX_ROOTS 65535 /* at one safepoint */

/* Declares the return address of a call, with the roots that are live across it. `roots` may be
 * NULL if there are none. A root may be repeated, but different ones must not overlap. Within a
 * section, safepoints and fault sites come in order of position. */
void roost_builder_safepoint(roost_builder *builder, roost_position return_address,
                             const roost_root *roots, size_t count);

/* Declares an instruction whose fault stands for an exception: see roost_throw_fault. `kind` is the
 * client's, and is not zero. The position may be that of a safepoint, given first, with other
 * roots. */
void roost_builder_fault_site(roost_builder *builder, roost_position instruction, uint32_t kind,
                              const roost_root *roots, size_t count);

/* Adds a root to every safepoint and fault site whose instruction lies in `range`. A call that ends
 * the range is in it. Ranges come in any order, before or after their safepoints. */
void roost_builder_live_range(roost_builder *builder, roost_range range, const roost_root *root);

/* A safepoint or fault site of installed code. It is valid for as long as the record is. */
typedef struct roost_safepoint {
    uintptr_t pc;
    uint32_t fault_kind; /* zero for a call */
    uint32_t root_count;
    uintptr_t opaque[2];
} roost_safepoint;

/* Gives the safepoint with this return address, or the fault site at this instruction. A return
 * address may be the end of `code`. Signal-safe. */
bool roost_code_safepoint(const roost_code *code, uintptr_t return_address,
                          roost_safepoint *safepoint);
bool roost_code_fault_site(const roost_code *code, uintptr_t instruction,
                           roost_safepoint *safepoint);

/* Gives the record's safepoints and fault sites by number, in order of address. Returns false past
 * the last. Signal-safe. */
bool roost_code_safepoint_at(const roost_code *code, size_t number, roost_safepoint *safepoint);

/* Gives a root by its number, which is less than the count. Their order is Roost's. Signal-safe. */
roost_root roost_safepoint_root(const roost_safepoint *safepoint, size_t number);

ROOST_END_DECLARATIONS

#endif
