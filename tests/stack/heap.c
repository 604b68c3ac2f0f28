/* The model heap's addresses and encodings, and random roots into it. */
#include "stack/heap.h"

#define HEAP_BASE UINT64_C(0x123400000000)
#define OBJECT_SIZE 256
#define SPACE_SIZE (OBJECT_COUNT * OBJECT_SIZE)
#define SHIFT 2
#define TAG_MASK 7
#define TAG 5
#define ADDRESS_MASK UINT64_C(0x0000fffffffffff8)

uintptr_t object_address(uint32_t object, uint32_t epoch)
{
    const uint32_t position = (object * (2 * epoch + 1) + epoch) % OBJECT_COUNT;
    return HEAP_BASE + (epoch + (uintptr_t)1) * SPACE_SIZE + position * OBJECT_SIZE;
}

static uintptr_t move_object(void *user, uintptr_t address)
{
    model_heap *heap = user;
    heap->moves++;
    for (uint32_t object = 0; object < OBJECT_COUNT; object++) {
        if (object_address(object, heap->epoch) == address) {
            return object_address(object, heap->epoch + 1);
        }
    }
    abort_with("the collector was given something that is no object of the old space\n");
}

void open_heap(model_heap *heap)
{
    *heap = (model_heap){.collector = {.struct_size = sizeof(roost_collector),
                                       .move = move_object,
                                       .user = heap,
                                       .compressed_base = HEAP_BASE,
                                       .compressed_shift = SHIFT,
                                       .tag_mask = TAG_MASK,
                                       .tag = TAG,
                                       .address_mask = ADDRESS_MASK,
                                       .compressed_tag_mask = 1}};
}

static uint64_t value_of(const variable_model *variable, uint32_t epoch)
{
    if (!variable->holds_object) {
        return variable->bits;
    }
    const uintptr_t address = object_address(variable->object, epoch);
    switch (variable->kind) {
    case ROOST_ROOT_COMPRESSED:
        return (variable->bits & ~(uint64_t)UINT32_MAX) | (address - HEAP_BASE) >> SHIFT;
    case ROOST_ROOT_TAGGED:
        return (variable->bits & ~(ADDRESS_MASK | TAG_MASK)) | address | TAG;
    default:
        return address + (uintptr_t)variable->offset;
    }
}

/* Null, or for the kinds that have such a thing, a value that is no address. */
static uint64_t random_non_object(generator *random, roost_root_kind kind)
{
    if (random_one_in(random, 2) || (kind != ROOST_ROOT_COMPRESSED && kind != ROOST_ROOT_TAGGED)) {
        return kind == ROOST_ROOT_TAGGED ? TAG : 0;
    }
    return (random_word(random) & ~(uint64_t)TAG_MASK) | 1;
}

static roost_place random_place(generator *random, const chain_link *link, size_t variable,
                                bool by_cfa)
{
    return variable < DATA_SLOTS
               ? slot_place(link->shape, variable, by_cfa || random_one_in(random, 2))
               : (roost_place){ROOST_PLACE_REGISTER, convention.preserved[variable - DATA_SLOTS],
                               0};
}

static void add_in_random_position(generator *random, chain_link *link, roost_root root)
{
    const size_t position = random_below(random, link->root_count + 1);
    link->roots[link->root_count++] = link->roots[position];
    link->roots[position] = root;
}

static void plan_link(generator *random, chain_link *link, variable_model *variables, size_t kinds)
{
    size_t bases[VARIABLE_COUNT] = {0};
    roost_place places[VARIABLE_COUNT] = {0};
    size_t base_count = 0;
    /* Plain frames, with one way of naming slots and no register, may take a quicker path. */
    const bool is_plain = kinds <= ROOST_ROOT_TAGGED && random_one_in(random, 2);
    const size_t candidates = DATA_SLOTS + (is_plain ? 0 : convention.general_preserved_count);
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        variable_model *variable = &variables[i];
        *variable = (variable_model){.bits = random_word(random),
                                     .object = random_below(random, OBJECT_COUNT)};
        if (i >= candidates || !owns_variable(link, i) || random_one_in(random, 4)) {
            continue;
        }
        variable->kind = (roost_root_kind)random_below(
            random, base_count == 0 && kinds > ROOST_ROOT_DERIVED ? ROOST_ROOT_DERIVED : kinds);
        variable->holds_object = variable->kind == ROOST_ROOT_DERIVED || !random_one_in(random, 6);
        variable->bits =
            variable->holds_object ? variable->bits : random_non_object(random, variable->kind);
        places[i] = random_place(random, link, i, is_plain);
        roost_root root = {.kind = variable->kind, .place = places[i]};
        if (variable->kind >= ROOST_ROOT_DERIVED) {
            const size_t base = bases[random_below(random, base_count)];
            const bool is_derived = variable->kind == ROOST_ROOT_DERIVED;
            variable->object = variables[base].object;
            variable->offset = is_derived ? (int32_t)random_half(random)
                                          : (int32_t)random_below(random, OBJECT_SIZE);
            root.base = is_derived ? places[base] : root.base;
        } else if (variable->holds_object) {
            bases[base_count++] = i;
        }
        if (variable->kind == ROOST_ROOT_OFFSET) {
            root.offset = variable->offset = (int32_t)random_below(random, 2048) - 1024;
        }
        for (size_t copies = random_one_in(random, 8) ? 2 : 1; copies > 0; copies--) {
            add_in_random_position(random, link, root);
        }
    }
}

void plan_roots(root_model *model, chain *program, size_t kinds)
{
    for (size_t i = 0; i < program->length; i++) {
        plan_link(&program->test->random, &program->links[i], model->variables[i], kinds);
        set_variables(model, program, i, 0);
    }
}

void set_variables(const root_model *model, chain *program, size_t link, uint32_t epoch)
{
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        program->links[link].before[i] = value_of(&model->variables[link][i], epoch);
    }
}

void ensure_variables(const root_model *model, const chain *program, size_t link, uint32_t epoch)
{
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        const variable_model *variable = &model->variables[link][i];
        const uint64_t difference = program->links[link].after[i] ^ value_of(variable, epoch);
        /* Nothing is promised of the upper half of a register that holds 32 bits. */
        const bool is_narrow = variable->kind == ROOST_ROOT_COMPRESSED && i >= DATA_SLOTS;
        ensure(!owns_variable(&program->links[link], i) ||
               (is_narrow ? (uint32_t)difference : difference) == 0);
    }
}
