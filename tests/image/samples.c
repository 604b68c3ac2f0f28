/* Emitting samples. A function keeps its running result in a slot, and takes a series of steps. */
#include "image/samples.h"

#define VARIANTS 4
#define WORDS 4   /* of each kind of target */
#define CALLEES 3 /* methods that are installed, and not saved */
#define MOST_STEPS 6
#define MOST_INLININGS 4
#define RESULT_SLOT 0

typedef enum word_kind {
    WORD_SYMBOL,
    WORD_OBJECT,
    WORD_METADATA,
    WORD_KINDS
} word_kind;

static const char *const modules[] = {"zebra", "apple", "mango", "library", "inlined"};
#define OWN_MODULES 3

static uint64_t words[VARIANTS][WORD_KINDS][WORDS][2];
static uint32_t variant_in_use;

static uint64_t mix(uint64_t result, uintptr_t address)
{
    return result * 31 + word_at(address);
}

/* The variants differ in the order of their addresses too. */
static uint64_t *word_of(word_kind kind, uint32_t number)
{
    return words[variant_in_use][kind][(number + variant_in_use) % WORDS];
}

void furnish_samples(uint32_t variant)
{
    variant_in_use = variant % VARIANTS;
    /* Enough strangers for a module's number to need more bits than it did. */
    for (uint32_t i = 0; i < 100 * variant_in_use; i++) {
        method_in(sample_name(i, 0), 0);
    }
    for (size_t i = 0; i < LENGTH_OF(modules); i++) {
        method_in(modules[(i * (variant_in_use + 1) + variant) % LENGTH_OF(modules)], 0);
    }
    for (uint32_t i = 0; i < WORD_KINDS * WORDS; i++) {
        char name[16];
        snprintf(name, sizeof name, "word%u", i);
        uint64_t *word = word_of((word_kind)(i / WORDS), i % WORDS);
        word[0] = 1000 + i;
        word[1] = 2000 + i;
        bind_name(name, (uintptr_t)word);
    }
    bind_name("mix", (uintptr_t)mix);
    for (uint32_t i = 0; i < CALLEES; i++) {
        roost_builder *builder = host.test->builder;
        const uint32_t token = (i + variant) % CALLEES;
        roost_builder_reset(builder);
        roost_builder_begin_function(
            builder, ROOST_OPTIONS(roost_code_info, .method = method_in("library", token)));
        emit_load_argument(builder);
        emit_add(builder, (int16_t)(7 + token));
        emit_return(builder);
        commit(host.test);
    }
}

const char *sample_name(uint32_t sample, uint32_t function)
{
    static _Thread_local char name[32];
    snprintf(name, sizeof name, "sample%u.%u", sample, function);
    return name;
}

typedef struct sampler {
    generator random;
    roost_builder *builder;
    procedure code;
    roost_inlining inlinings[MOST_INLININGS + 1]; /* the first is the function itself */
    size_t inlining_count;
} sampler;

/* Each choice is a statement of its own, because compilers differ in the order in which they work
 * out arguments. */
static uint32_t choose(sampler *self, size_t limit)
{
    return random_below(&self->random, limit);
}

static uint32_t choose_number(sampler *self)
{
    return (uint32_t)random_size(&self->random, 31) - 1;
}

static roost_method choose_method(sampler *self)
{
    const char *module = choose(self, 2) ? "inlined" : "library";
    return choose(self, 4) ? method_in(module, CALLEES + choose_number(self)) : NO_METHOD;
}

static roost_origin choose_origin(sampler *self)
{
    static const char *const files[] = {NULL, "main.src", "a/longer/path/to/library.src"};
    roost_origin origin = {.file = files[choose(self, LENGTH_OF(files))]};
    origin.line = choose_number(self);
    origin.column = choose(self, 80);
    origin.inlining = self->inlinings[choose(self, self->inlining_count)];
    return origin;
}

static void add_inlinings(sampler *self, uint32_t function)
{
    self->inlining_count = 1;
    for (uint32_t left = choose(self, MOST_INLININGS + 1); left > 0; left--) {
        roost_inline_info info = {sizeof info, .name = left % 2 ? "helper" : NULL};
        info.method = choose_method(self);
        info.call = choose_origin(self);
        self->inlinings[self->inlining_count++] =
            roost_builder_inline(self->builder, function, &info);
    }
}

static size_t choose_roots(sampler *self, roost_root *roots)
{
    const size_t count = choose(self, SLOT_COUNT / 2);
    for (size_t i = 0; i < count; i++) {
        roost_root *root = &roots[i];
        *root = (roost_root){.place = slot_place(self->code.shape, 1 + i, true)};
        root->kind =
            (roost_root_kind)choose(self, i ? ROOST_ROOT_INTERIOR + 1 : ROOST_ROOT_DERIVED);
        root->id = choose_number(self);
        root->offset = root->kind == ROOST_ROOT_OFFSET ? (int32_t)choose(self, 99) - 50 : 0;
        root->base = root->kind == ROOST_ROOT_DERIVED ? roots[0].place : root->base;
    }
    return count;
}

static void add_snapshot(sampler *self)
{
    roost_value values[] = {{.place = slot_place(self->code.shape, RESULT_SLOT, false), .size = 4},
                            {.kind = ROOST_VALUE_CONSTANT},
                            {.kind = ROOST_VALUE_DEAD, .type = 9}};
    values[1].constant = random_word(&self->random);
    roost_snapshot_frame frames[3];
    const size_t depth = 1 + choose(self, LENGTH_OF(frames));
    for (size_t i = 0; i < depth; i++) {
        frames[i] = (roost_snapshot_frame){.method = choose_method(self), .values = values};
        frames[i].position = choose_number(self);
        frames[i].value_count = choose(self, LENGTH_OF(values) + 1);
    }
    roost_builder_snapshot(self->builder, roost_builder_here(self->builder), frames, depth);
}

static roost_target choose_word(sampler *self)
{
    static roost_target (*const makers[WORD_KINDS])(uintptr_t) = {roost_to_address, roost_to_object,
                                                                  roost_to_metadata};
    const word_kind kind = (word_kind)choose(self, WORD_KINDS);
    const roost_target target = makers[kind]((uintptr_t)word_of(kind, choose(self, WORDS)));
    return roost_target_plus(target, 8 * (int64_t)choose(self, 2));
}

static roost_target choose_own_word(sampler *self)
{
    const uint32_t kind = choose(self, 3);
    const roost_section section = kind == 1 ? ROOST_SECTION_DATA : ROOST_SECTION_CONSTANTS;
    return roost_to_label(kind == 0 ? roost_builder_string(self->builder, "eight letters")
                                    : add_word(self->builder, section, choose_number(self)));
}

/* Puts the address of a word in the second argument. */
static void emit_operand(sampler *self)
{
    const uint32_t way = choose(self, 4);
    if (way == 0) {
        emit_load_address(self->builder, choose_own_word(self));
        emit_sum(self->builder, convention.arguments[1], convention.results[0], 0);
    } else {
        roost_builder_load(self->builder, convention.arguments[1],
                           way == 1 ? choose_own_word(self) : choose_word(self));
    }
}

static void emit_chosen_call(sampler *self)
{
    const uint32_t way = choose(self, 6);
    const roost_entry *entry =
        entry_for(host.test->root, method_in("library", choose(self, CALLEES)));
    if (way < 2) {
        roost_builder_call(self->builder, entry, way ? ROOST_SITE_CELL : 0);
    } else if (way == 2) {
        roost_builder_call_address(self->builder, (uintptr_t)mix, 0);
    } else {
        emit_plain_call(self->builder,
                        way == 3 ? roost_to_entry(entry) : roost_to_runtime((uintptr_t)mix));
    }
}

static void emit_step(sampler *self)
{
    roost_builder *builder = self->builder;
    roost_root roots[SLOT_COUNT];
    if (choose(self, 2)) {
        roost_builder_origin(builder, roost_builder_here(builder), choose_origin(self));
    }
    emit_operand(self);
    if (choose(self, 4) == 0) {
        const size_t count = choose_roots(self, roots);
        roost_builder_fault_site(builder, roost_builder_here(builder), 1 + choose(self, 5), roots,
                                 count);
    }
    emit_load_slot(&self->code, convention.arguments[0], RESULT_SLOT);
    emit_push_arguments(&self->code);
    emit_chosen_call(self);
    roost_builder_safepoint(builder, roost_builder_here(builder), roots, choose_roots(self, roots));
    if (choose(self, 3) == 0) {
        add_snapshot(self);
    }
    emit_pop_arguments(&self->code);
    emit_store_slot(&self->code, convention.results[0], RESULT_SLOT);
}

/* Clauses around the steps so far. No exception comes, so any place serves as their handler. */
static void add_clauses(sampler *self, roost_position start, roost_position filter)
{
    const roost_position here = roost_builder_here(self->builder);
    const roost_range range = {start, here.offset - start.offset};
    for (uint32_t left = choose(self, 3); left > 0; left--) {
        roost_clause clause = {sizeof clause, .ranges = &range, .range_count = 1, .handler = here};
        clause.kind = (roost_clause_kind)choose(self, ROOST_CLAUSE_FAULT + 1);
        if (clause.kind <= ROOST_CLAUSE_FILTER) {
            clause.selector = choose_number(self);
        }
        if (clause.kind == ROOST_CLAUSE_FILTER) {
            clause.filter = filter;
        } else if (clause.kind == ROOST_CLAUSE_CATCH && choose(self, 4)) {
            clause.type = (uintptr_t)word_of(WORD_METADATA, choose(self, WORDS));
        }
        roost_builder_clause(self->builder, &clause);
    }
}

/* Goes through a jump table to a cold part, which takes a step and comes back. */
static void emit_cold_step(sampler *self)
{
    roost_builder *builder = self->builder;
    const roost_label cold = roost_builder_new_label(builder);
    emit_load_number(builder, 0);
    emit_switch(builder, ROOST_FIELD_RELATIVE32,
                roost_builder_jump_table(builder, ROOST_FIELD_RELATIVE32, &cold, 1));
    const roost_label back = label_here(builder);
    begin_cold_part(&self->code);
    roost_builder_bind_label(builder, cold);
    emit_step(self);
    emit_jump(builder, roost_to_label(back));
    roost_builder_select(builder, ROOST_SECTION_INSTRUCTIONS);
}

static procedure begin_sample(sampler *self, uint32_t sample, uint32_t function)
{
    const char *name = sample_name(sample, function);
    if (choose(self, 3) == 0) {
        const frame_shape shape = (frame_shape)choose(self, SHAPE_COUNT);
        return begin_procedure(self->builder, name, shape, random_half(&self->random));
    }
    uint8_t bytes[20];
    random_fill(&self->random, bytes, sizeof bytes);
    const roost_attachment attachments[] = {{3, choose(self, sizeof bytes), bytes}, {1, 3, bytes}};
    roost_code_info info = {sizeof info, .name = name, .attachments = attachments};
    info.attachment_count = choose(self, LENGTH_OF(attachments) + 1);
    info.method =
        method_in(modules[choose(self, OWN_MODULES)], sample * MOST_SAMPLE_FUNCTIONS + function);
    return begin_described(self->builder, &info);
}

static void emit_function(sampler *self, uint32_t sample, uint32_t function)
{
    static const roost_position first_function = {ROOST_SECTION_INSTRUCTIONS, 0};
    self->code = begin_sample(self, sample, function);
    add_inlinings(self, function);
    emit_store_slot(&self->code, convention.arguments[0], RESULT_SLOT);
    const roost_position start = roost_builder_here(self->builder);
    for (uint32_t left = choose(self, MOST_STEPS + 1); left > 0; left--) {
        emit_step(self);
        add_clauses(self, start, first_function);
    }
    if (choose(self, 3) == 0) {
        emit_cold_step(self);
    }
    emit_load_slot(&self->code, convention.results[0], RESULT_SLOT);
    emit_epilogue(&self->code);
    roost_builder_end_function(self->builder);
}

uint32_t emit_sample(roost_builder *builder, uint32_t sample)
{
    sampler self = {.random = {(chosen_seed() << 32 | sample) * UINT64_C(0x9e3779b97f4a7c15)},
                    .builder = builder};
    roost_builder_reset(builder);
    const uint32_t count = 1 + choose(&self, MOST_SAMPLE_FUNCTIONS);
    for (uint32_t i = 0; i < count; i++) {
        emit_function(&self, sample, i);
    }
    if (choose(&self, 4) == 0) {
        roost_builder_select(builder, ROOST_SECTION_STUBS);
        emit_return_number(builder, sample);
    }
    return count;
}

saved_image save_samples(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        emit_sample(host.test->builder, i);
        add_unit();
    }
    return finish_image();
}
