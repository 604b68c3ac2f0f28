/* Turns the locations of a statepoint into roots, and into the values of a snapshot.
 *
 *     locations:  convention  flags  N  N deoptimisation operands  (base, derived)...  alloca...
 *     location:   kind:8  0:8  size:16  register:16  0:16  offset or constant:32
 *
 * A place may occur in many pairs, so the roots are sorted by place and one is kept for each: a
 * reference if the place is a base anywhere, and otherwise the first. */
#include "read/statepoint.h"

#include "arch/arch.h"
#include "base/report.h"

#include <stdlib.h>

#define DEFAULT_STATEPOINT_ID 0xabcdef00
#define HEADER_LOCATIONS 3
#define LAST_CONVENTION 1023
#define ALL_FLAGS 3
#define POINTER_SIZE 8
#define COMPRESSED_SIZE 4

typedef enum location_kind {
    LOCATION_REGISTER = 1,
    LOCATION_DIRECT,   /* the value is register + offset */
    LOCATION_INDIRECT, /* the value is stored there */
    LOCATION_CONSTANT,
    LOCATION_POOLED_CONSTANT
} location_kind;

typedef struct location {
    uint8_t kind; /* a location_kind */
    uint8_t reserved;
    uint16_t size;
    uint16_t reg;
    uint16_t padding;
    int32_t offset;
} location;

_Static_assert(sizeof(location) == LOCATION_SIZE, "a location is copied straight from the file");

/* Until repeats are removed, a root's id is its position among those gathered. */
typedef struct gatherer {
    scratch *work;
    roost_root *roots;
    size_t count;
    const char *fault;
} gatherer;

static size_t location_count(const map_record *record)
{
    return record->locations.size / LOCATION_SIZE;
}

static location location_at(const map_record *record, size_t index)
{
    location result;
    memcpy(&result, record->locations.bytes + index * LOCATION_SIZE, sizeof result);
    return result;
}

bool record_is_sound(const map_record *record)
{
    for (size_t index = 0; index < location_count(record); index++) {
        const uint8_t kind = location_at(record, index).kind;
        if (kind < LOCATION_REGISTER || kind > LOCATION_POOLED_CONSTANT) {
            return false;
        }
    }
    return true;
}

bool record_has_statepoint_id(const map_record *record)
{
    return record->id == DEFAULT_STATEPOINT_ID;
}

static bool is_constant_up_to(location item, size_t most)
{
    return item.kind == LOCATION_CONSTANT && item.offset >= 0 && (size_t)item.offset <= most;
}

static size_t first_pair(const map_record *record)
{
    return HEADER_LOCATIONS + (size_t)location_at(record, HEADER_LOCATIONS - 1).offset;
}

static size_t first_alloca(const map_record *record)
{
    size_t index = location_count(record);
    while (index > first_pair(record) && location_at(record, index - 1).kind == LOCATION_DIRECT) {
        index--;
    }
    return index;
}

bool record_has_statepoint_shape(const map_record *record)
{
    const size_t count = location_count(record);
    return record->live_out_count == 0 && count >= HEADER_LOCATIONS &&
           is_constant_up_to(location_at(record, 0), LAST_CONVENTION) &&
           is_constant_up_to(location_at(record, 1), ALL_FLAGS) &&
           is_constant_up_to(location_at(record, 2), count - HEADER_LOCATIONS) &&
           (first_alloca(record) - first_pair(record)) % 2 == 0;
}

/* Neither a constant nor an address in the frame moves. */
static bool holds_pointers(location item)
{
    return item.kind == LOCATION_REGISTER || item.kind == LOCATION_INDIRECT;
}

static const char *location_fault(location item)
{
    if (item.reg >= arch.general_register_count ||
        (item.kind == LOCATION_REGISTER && item.reg == arch.entry_cfa.base)) {
        return "a root is in a register that cannot hold one";
    }
    if (item.size != COMPRESSED_SIZE && item.size != POINTER_SIZE &&
        (item.kind != LOCATION_INDIRECT || item.size == 0 || item.size % POINTER_SIZE != 0)) {
        return "a root has the size of no pointer or vector of pointers";
    }
    if (item.kind != LOCATION_REGISTER &&
        (item.offset % COMPRESSED_SIZE != 0 || item.offset > INT32_MAX - item.size)) {
        return "a root's slot is misaligned or out of range";
    }
    return NULL;
}

static size_t lane_count(location item)
{
    return item.size == COMPRESSED_SIZE ? 1 : item.size / POINTER_SIZE;
}

static roost_place place_of(location item, size_t lane)
{
    if (item.kind == LOCATION_REGISTER) {
        return (roost_place){ROOST_PLACE_REGISTER, item.reg, 0};
    }
    return (roost_place){ROOST_PLACE_SLOT, item.reg, item.offset + (int32_t)lane * POINTER_SIZE};
}

/* Neighbouring slots have neighbouring keys. */
static uint64_t key_of(roost_place place)
{
    return (uint64_t)place.kind << 56 | (uint64_t)place.reg << 40 |
           (uint64_t)((int64_t)place.offset - INT32_MIN);
}

/* Adds each lane of `item`: as a reference, or as derived from `base` if that is given. */
static roost_status gather(gatherer *state, location item, const location *base)
{
    state->fault = state->fault ? state->fault : location_fault(item);
    if (!state->fault && state->count > (size_t)2 * ROOST_MAX_ROOTS) {
        state->fault = "there are too many roots";
    }
    if (state->fault) {
        return ROOST_OK;
    }
    const size_t used = state->count * sizeof(roost_root);
    state->roots = scratch_reserve(state->work, used + lane_count(item) * sizeof(roost_root), used);
    if (!state->roots) {
        return FAIL_MEMORY();
    }
    for (size_t lane = 0; lane < lane_count(item); lane++) {
        roost_root root = {.place = place_of(item, lane), .id = (uint32_t)state->count};
        if (base) {
            root.kind = ROOST_ROOT_DERIVED;
            root.base = place_of(*base, lane_count(*base) == 1 ? 0 : lane);
        } else {
            root.kind = item.size == COMPRESSED_SIZE ? ROOST_ROOT_COMPRESSED : ROOST_ROOT_REFERENCE;
        }
        state->roots[state->count++] = root;
    }
    return ROOST_OK;
}

static roost_status gather_pair(gatherer *state, location base, location derived)
{
    if (!holds_pointers(base)) {
        return ROOST_OK;
    }
    TRY(gather(state, base, NULL));
    if (state->fault || !holds_pointers(derived) || memcmp(&base, &derived, sizeof base) == 0) {
        return ROOST_OK;
    }
    if (lane_count(base) != 1 && base.size != derived.size) {
        state->fault = "a derived pointer and its vector of bases differ in size";
    }
    if (derived.size == COMPRESSED_SIZE) {
        state->fault = "a derived pointer has only 32 bits";
    }
    return gather(state, derived, &base);
}

static int compare_roots(const void *left_item, const void *right_item)
{
    const roost_root *left = left_item;
    const roost_root *right = right_item;
    if (key_of(left->place) != key_of(right->place)) {
        return key_of(left->place) < key_of(right->place) ? -1 : 1;
    }
    if (left->kind != right->kind) {
        return left->kind < right->kind ? -1 : 1; /* derived ones last */
    }
    return (left->id > right->id) - (left->id < right->id);
}

static uint64_t size_of(const roost_root *root)
{
    return root->kind == ROOST_ROOT_COMPRESSED ? COMPRESSED_SIZE : POINTER_SIZE;
}

static void remove_repeats(gatherer *state)
{
    qsort(state->roots, state->count, sizeof *state->roots, compare_roots);
    size_t kept = 0;
    for (size_t index = 0; index < state->count; index++) {
        const roost_root *root = &state->roots[index];
        const roost_root *last = kept != 0 ? &state->roots[kept - 1] : NULL;
        if (!last || key_of(last->place) + size_of(last) <= key_of(root->place)) {
            state->roots[kept] = *root;
            state->roots[kept++].id = 0;
        } else if (key_of(last->place) != key_of(root->place) || size_of(last) != size_of(root)) {
            state->fault = "two roots overlap";
        }
    }
    state->count = kept;
    if (kept > ROOST_MAX_ROOTS) {
        state->fault = "there are too many roots";
    }
}

roost_status statepoint_roots(const map_record *record, scratch *work, root_list *result)
{
    gatherer state = {.work = work};
    const size_t allocas = first_alloca(record);
    for (size_t index = first_pair(record); index < allocas; index += 2) {
        TRY(gather_pair(&state, location_at(record, index), location_at(record, index + 1)));
    }
    for (size_t index = allocas; index < location_count(record); index++) {
        TRY(gather(&state, location_at(record, index), NULL));
    }
    if (!state.fault && state.count != 0) {
        remove_repeats(&state);
    }
    *result = (root_list){state.roots, state.count, state.fault};
    return ROOST_OK;
}

/* A location that is wider than a word gives a value for each. */
static size_t value_count(location item)
{
    return item.kind == LOCATION_INDIRECT && item.size > POINTER_SIZE ? lane_count(item) : 1;
}

static bool is_followed(location item)
{
    const bool is_general = item.reg < arch.general_register_count &&
                            item.reg != arch.entry_cfa.base && item.reg != arch.entry_return.reg;
    const bool is_saved_vector = item.reg >= arch.first_saved_vector &&
                                 item.reg < arch.first_saved_vector + arch.saved_vector_count;
    return (is_general || is_saved_vector) && item.offset == 0 && item.size <= POINTER_SIZE;
}

static const char *operand_fault(location item, span pool)
{
    if (item.kind == LOCATION_CONSTANT) {
        return NULL;
    }
    if (item.kind == LOCATION_POOLED_CONSTANT) {
        const bool exists = (uint32_t)item.offset < pool.size / sizeof(uint64_t);
        return exists ? NULL : "a constant is not in the pool";
    }
    if (item.kind == LOCATION_REGISTER ? !is_followed(item)
                                       : item.reg >= arch.general_register_count) {
        return "an operand is in a register, or a part of one, that walks do not follow";
    }
    const bool is_scalar = item.size <= POINTER_SIZE && (item.size & (item.size - 1)) == 0;
    if (item.size == 0 || (!is_scalar && item.size % POINTER_SIZE != 0)) {
        return "an operand has neither 1, 2 or 4 bytes nor a multiple of 8";
    }
    return item.offset > INT32_MAX - item.size ? "an operand's slot is out of range" : NULL;
}

static roost_value value_of(location item, size_t lane, span pool)
{
    switch (item.kind) {
    case LOCATION_CONSTANT:
        return (roost_value){ROOST_VALUE_CONSTANT, .constant = (uint64_t)(int64_t)item.offset};
    case LOCATION_POOLED_CONSTANT:
        return (roost_value){ROOST_VALUE_CONSTANT,
                             .constant = load64(pool.bytes + (size_t)item.offset * POINTER_SIZE)};
    case LOCATION_DIRECT:
        return (roost_value){ROOST_VALUE_ADDRESS, .place = place_of(item, 0)};
    default:
        return (roost_value){ROOST_VALUE_STORED, .place = place_of(item, lane),
                             .size = item.size < POINTER_SIZE ? item.size : POINTER_SIZE};
    }
}

static frame_state measure_state(const map_record *record, span pool)
{
    frame_state state = {.position = (uint32_t)record->id};
    for (size_t index = HEADER_LOCATIONS; index < first_pair(record) && !state.fault; index++) {
        const location item = location_at(record, index);
        state.value_count += (uint32_t)value_count(item);
        state.fault = state.value_count > ROOST_MAX_VALUES ? "there are too many operands"
                                                           : operand_fault(item, pool);
    }
    return state;
}

roost_status statepoint_state(const map_record *record, span pool, arena *memory,
                              const frame_state **result)
{
    *result = NULL;
    if (first_pair(record) == HEADER_LOCATIONS) {
        return ROOST_OK;
    }
    frame_state *state = ARENA_NEW(memory, frame_state, 1);
    if (!state) {
        return FAIL_MEMORY();
    }
    *state = measure_state(record, pool);
    *result = state;
    if (state->fault) {
        return ROOST_OK;
    }
    roost_value *values = ARENA_NEW(memory, roost_value, state->value_count);
    if (!values) {
        return FAIL_MEMORY();
    }
    state->values = values;
    for (size_t index = HEADER_LOCATIONS; index < first_pair(record); index++) {
        const location item = location_at(record, index);
        for (size_t lane = 0; lane < value_count(item); lane++) {
            *values++ = value_of(item, lane, pool);
        }
    }
    return ROOST_OK;
}
