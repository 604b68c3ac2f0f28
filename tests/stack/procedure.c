/* Prologues, epilogues and calls for each shape of frame. */
#include "stack/procedure.h"

#define RECORD_SIZE 16 /* the return address and the frame pointer */
#define CFA_COPY (-RECORD_SIZE - 8 * (MOST_PRESERVED + 1))
#define JUNK UINT64_C(0x5a5a5a5a5a5a5a58)

void add_rule(roost_builder *builder, roost_frame_operation operation, uint16_t reg, uint16_t base,
              int32_t offset)
{
    roost_builder_frame_rule(builder, roost_builder_here(builder),
                             (roost_frame_rule){operation, reg, base, offset});
}

static void add_preset(roost_builder *builder, roost_frame_preset preset)
{
    roost_builder_frame_preset(builder, roost_builder_here(builder), preset);
}

static bool has_pointer(frame_shape shape)
{
    return shape < SHAPE_POINTERLESS;
}

static uint16_t base_of(frame_shape shape)
{
    return has_pointer(shape) ? machine.frame_pointer : machine.stack_pointer;
}

/* From the base register to the CFA, outside calls. */
static int32_t height_of(frame_shape shape)
{
    return has_pointer(shape) ? RECORD_SIZE : FRAME_SIZE;
}

static void add_cfa_rule(const procedure *self, int32_t pushed)
{
    add_rule(self->builder, ROOST_FRAME_CFA, 0, base_of(self->shape),
             height_of(self->shape) + (has_pointer(self->shape) ? 0 : pushed));
}

typedef void save_step(const procedure *self, uint16_t reg, int32_t offset);

static void for_each_save(const procedure *self, save_step *step)
{
    if (!has_pointer(self->shape)) {
        step(self, machine.frame_pointer, -RECORD_SIZE);
        if (machine.call_pushes == 0) {
            step(self, machine.return_address, -8);
        }
    }
    for (size_t i = 0; i < convention.preserved_count; i++) {
        if (self->saves >> i & 1) {
            step(self, convention.preserved[i], -RECORD_SIZE - 8 * (int32_t)(i + 1));
        }
    }
}

static void describe_save(const procedure *self, uint16_t reg, int32_t offset)
{
    if (self->shape == SHAPE_REALIGNED) {
        add_rule(self->builder, ROOST_FRAME_SAVED_AT, reg, machine.frame_pointer,
                 RECORD_SIZE + offset);
    } else {
        add_rule(self->builder, ROOST_FRAME_SAVED, reg, 0, offset);
    }
}

static void emit_save(const procedure *self, uint16_t reg, int32_t offset)
{
    emit_store(self->builder, reg, base_of(self->shape), height_of(self->shape) + offset);
    describe_save(self, reg, offset);
}

static void emit_restore(const procedure *self, uint16_t reg, int32_t offset)
{
    emit_load(self->builder, reg, base_of(self->shape), height_of(self->shape) + offset);
    add_rule(self->builder, ROOST_FRAME_SAME, reg, 0, 0);
}

static void describe_indirect_cfa(roost_builder *builder)
{
    add_rule(builder, ROOST_FRAME_CFA_INDIRECT, 0, machine.frame_pointer, RECORD_SIZE + CFA_COPY);
}

static void emit_realignment(roost_builder *builder)
{
    const uint16_t scratch = convention.scratch[0];
    emit_sum(builder, scratch, machine.frame_pointer, RECORD_SIZE);
    emit_store(builder, scratch, machine.frame_pointer, RECORD_SIZE + CFA_COPY);
    describe_indirect_cfa(builder);
    emit_sum(builder, scratch, machine.stack_pointer, 0);
    emit_round_down_to_64(builder, machine.stack_pointer, scratch);
}

procedure begin_procedure(roost_builder *builder, const char *name, frame_shape shape,
                          uint32_t saves)
{
    const uint16_t sp = machine.stack_pointer;
    procedure self = {builder, shape, saves, false};
    roost_builder_begin_function(builder, ROOST_OPTIONS(roost_code_info, .name = name));
    self.is_signed = shape == SHAPE_SIGNED && emit_sign_return_address(builder);
    add_rule(builder, ROOST_FRAME_SIGNED, 0, 0, self.is_signed);
    if (has_pointer(shape)) {
        const roost_position start = roost_builder_here(builder);
        emit_enter_frame(builder);
        roost_builder_frame_preset(builder, start, ROOST_PRESET_PROLOGUE);
        emit_sum(builder, sp, sp, RECORD_SIZE - FRAME_SIZE);
    } else {
        emit_sum(builder, sp, sp, machine.call_pushes - FRAME_SIZE);
        add_cfa_rule(&self, 0);
    }
    for_each_save(&self, emit_save);
    if (shape == SHAPE_ALLOCA) {
        emit_sum(builder, sp, sp, -1008);
    } else if (shape == SHAPE_REALIGNED) {
        emit_realignment(builder);
    } else if (!has_pointer(shape)) {
        emit_set(builder, machine.frame_pointer, JUNK);
    }
    return self;
}

void emit_epilogue(const procedure *self)
{
    roost_builder *builder = self->builder;
    const uint16_t sp = machine.stack_pointer;
    add_rule(builder, ROOST_FRAME_REMEMBER, 0, 0, 0);
    for_each_save(self, emit_restore);
    if (has_pointer(self->shape)) {
        add_cfa_rule(self, 0);
        emit_sum(builder, sp, machine.frame_pointer, 0);
        emit_leave_frame(builder);
        add_preset(builder, ROOST_PRESET_OUTSIDE);
    } else {
        emit_sum(builder, sp, sp, FRAME_SIZE - machine.call_pushes);
        add_rule(builder, ROOST_FRAME_ENTRY, 0, 0, 0);
    }
    if (self->is_signed) {
        add_rule(builder, ROOST_FRAME_SIGNED, 0, 0, true);
        emit_authenticate_return_address(builder);
        add_rule(builder, ROOST_FRAME_SIGNED, 0, 0, false);
    }
    emit_return(builder);
    add_rule(builder, ROOST_FRAME_RESTORE, 0, 0, 0);
}

void begin_cold_part(const procedure *self)
{
    roost_builder_select(self->builder, ROOST_SECTION_COLD);
    if (has_pointer(self->shape)) {
        add_preset(self->builder, ROOST_PRESET_INSIDE);
    } else {
        add_cfa_rule(self, 0);
    }
    if (self->shape == SHAPE_REALIGNED) {
        describe_indirect_cfa(self->builder);
    }
    add_rule(self->builder, ROOST_FRAME_SIGNED, 0, 0, self->is_signed);
    for_each_save(self, describe_save);
}

int32_t pushed_bytes(frame_shape shape)
{
    return shape == SHAPE_PUSHING || shape == SHAPE_POINTERLESS_PUSHING ? 32 : 0;
}

static void emit_change_of_arguments(const procedure *self, int32_t before, int32_t after)
{
    if (before != after) {
        emit_sum(self->builder, machine.stack_pointer, machine.stack_pointer, before - after);
        add_cfa_rule(self, after);
        add_rule(self->builder, ROOST_FRAME_ARGUMENTS, 0, 0, after);
    }
}

void emit_push_arguments(const procedure *self)
{
    emit_change_of_arguments(self, 0, pushed_bytes(self->shape));
}

void emit_pop_arguments(const procedure *self)
{
    emit_change_of_arguments(self, pushed_bytes(self->shape), 0);
}

void emit_safe_call(const procedure *self, uintptr_t function, const roost_root *roots,
                    size_t count)
{
    emit_push_arguments(self);
    emit_plain_call(self->builder, roost_to_runtime(function));
    roost_builder_safepoint(self->builder, roost_builder_here(self->builder), roots, count);
    emit_pop_arguments(self);
}

int32_t slot_offset(size_t slot)
{
    return CFA_COPY - 8 * (int32_t)(slot + 1);
}

roost_place slot_place(frame_shape shape, size_t slot, bool by_cfa)
{
    const int32_t height = height_of(shape) + (has_pointer(shape) ? 0 : pushed_bytes(shape));
    return by_cfa ? (roost_place){ROOST_PLACE_FRAME, 0, slot_offset(slot)}
                  : (roost_place){ROOST_PLACE_SLOT, base_of(shape), height + slot_offset(slot)};
}

void emit_load_slot(const procedure *self, uint16_t to, size_t slot)
{
    emit_load(self->builder, to, base_of(self->shape), height_of(self->shape) + slot_offset(slot));
}

void emit_store_slot(const procedure *self, uint16_t from, size_t slot)
{
    emit_store(self->builder, from, base_of(self->shape),
               height_of(self->shape) + slot_offset(slot));
}

void emit_read(roost_builder *builder, uint16_t to, const void *address)
{
    emit_set(builder, convention.scratch[0], (uintptr_t)address);
    emit_load(builder, to, convention.scratch[0], 0);
}

void emit_write(roost_builder *builder, uint16_t from, void *address)
{
    emit_set(builder, convention.scratch[0], (uintptr_t)address);
    emit_store(builder, from, convention.scratch[0], 0);
}
