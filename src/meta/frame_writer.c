/* Runs the rules as DWARF's machine would, and emits a row wherever the state has changed. */
#include "meta/frame_writer.h"

#include "arch/arch.h"
#include "base/error.h"
#include "meta/frame_table.h"

typedef struct frame_state {
    uint64_t saves;
    int32_t offset;
    uint16_t base;
    uint16_t flags;
} frame_state;

typedef struct frame_machine {
    frame_state state;
    frame_state remembered[ROOST_MAX_FRAME_DEPTH];
    uint32_t depth;
    uint32_t save_count;
    uint32_t saves[ROOST_MAX_FRAME_SAVES][FRAME_SAVE_COLUMNS];
} frame_machine;

static void forget_register(frame_machine *machine, uint16_t reg)
{
    for (uint64_t rest = machine->state.saves; rest != 0; rest &= rest - 1) {
        if (machine->saves[lowest_bit(rest)][FRAME_SAVE_REGISTER] == reg) {
            machine->state.saves &= ~(UINT64_C(1) << lowest_bit(rest));
            return;
        }
    }
}

static void save_register(frame_machine *machine, roost_frame_rule rule)
{
    const bool has_base =
        rule.operation == ROOST_FRAME_SAVED_AT || rule.operation == ROOST_FRAME_MOVED;
    const bool has_offset =
        rule.operation == ROOST_FRAME_SAVED_AT || rule.operation == ROOST_FRAME_SAVED;
    const uint32_t save[FRAME_SAVE_COLUMNS] = {
        rule.operation - ROOST_FRAME_SAVED, rule.reg, has_base ? rule.base : 0,
        has_offset ? (uint32_t)zigzag_encode(rule.offset) : 0};
    uint32_t index = 0;
    while (index < machine->save_count && memcmp(machine->saves[index], save, sizeof save) != 0) {
        index++;
    }
    if (index == ROOST_MAX_FRAME_SAVES) {
        machine->state.flags |= FRAME_FLAG_UNWALKABLE;
        return;
    }
    if (index == machine->save_count) {
        memcpy(machine->saves[machine->save_count++], save, sizeof save);
    }
    forget_register(machine, rule.reg);
    machine->state.saves |= UINT64_C(1) << index;
}

static void enter(frame_machine *machine)
{
    machine->state = (frame_state){.base = ARCH_STACK_POINTER, .offset = ARCH_CALL_PUSHES};
    if (ARCH_CALL_PUSHES != 0) {
        save_register(machine, (roost_frame_rule){ROOST_FRAME_SAVED, ARCH_RETURN_ADDRESS, 0,
                                                  -ARCH_CALL_PUSHES});
    }
}

static void set_flag(frame_state *state, frame_flag flag, bool value)
{
    state->flags = (uint16_t)(value ? state->flags | flag : state->flags & ~(unsigned)flag);
}

static roost_status apply(frame_machine *machine, const placed_rule *placed)
{
    const roost_frame_rule rule = placed->rule;
    switch (rule.operation) {
    case ROOST_FRAME_ENTRY:
        enter(machine);
        break;
    case ROOST_FRAME_CFA:
    case ROOST_FRAME_CFA_INDIRECT:
        machine->state.base = rule.base;
        machine->state.offset = rule.offset;
        set_flag(&machine->state, FRAME_FLAG_INDIRECT, rule.operation == ROOST_FRAME_CFA_INDIRECT);
        break;
    case ROOST_FRAME_SAME:
        forget_register(machine, rule.reg);
        break;
    case ROOST_FRAME_SIGNED:
        set_flag(&machine->state, FRAME_FLAG_SIGNED, rule.offset != 0);
        break;
    case ROOST_FRAME_UNWALKABLE:
        set_flag(&machine->state, FRAME_FLAG_UNWALKABLE, true);
        break;
    case ROOST_FRAME_REMEMBER:
        if (machine->depth == ROOST_MAX_FRAME_DEPTH) {
            return roost_fail(ROOST_ERROR_LIMIT,
                              "more than %d sets of frame rules are remembered at offset %u",
                              ROOST_MAX_FRAME_DEPTH, placed->offset);
        }
        machine->remembered[machine->depth++] = machine->state;
        break;
    case ROOST_FRAME_RESTORE:
        if (machine->depth == 0) {
            return roost_fail(ROOST_ERROR_ARGUMENT,
                              "frame rules are restored at offset %u, but none were remembered",
                              placed->offset);
        }
        machine->state = machine->remembered[--machine->depth];
        break;
    default:
        save_register(machine, rule);
    }
    return ROOST_OK;
}

/* Writes the row that starts at `start`, unless it repeats the last. Returns the new count. */
static inline size_t emit_row(uint32_t *cells, size_t rows, uint32_t start, frame_state state)
{
    if (state.flags & FRAME_FLAG_UNWALKABLE) {
        state = (frame_state){.flags = FRAME_FLAG_UNWALKABLE};
    }
    uint32_t *row = cells + rows * FRAME_ROW_COLUMNS;
    const uint32_t values[FRAME_ROW_COLUMNS] = {start,
                                                state.flags,
                                                state.base,
                                                (uint32_t)zigzag_encode(state.offset),
                                                (uint32_t)state.saves,
                                                (uint32_t)(state.saves >> 32)};
    const uint32_t *last = rows != 0 ? row - FRAME_ROW_COLUMNS : row;
    uint32_t differences = rows == 0;
    row[0] = start;
#pragma GCC unroll 8
    for (size_t column = FRAME_ROW_FLAGS; column < FRAME_ROW_COLUMNS; column++) {
        row[column] = values[column];
        differences |= values[column] ^ last[column];
    }
    return rows + (differences != 0);
}

roost_status frame_table_write(buffer *out, buffer *scratch, const roost_allocator *allocator,
                               const placed_rule *rules, size_t count, uint32_t start)
{
    scratch->size = 0;
    if (!buffer_reserve(scratch, allocator, (count + 1) * FRAME_ROW_COLUMNS * sizeof(uint32_t))) {
        return fail_memory();
    }
    uint32_t *cells = BUFFER_ITEMS(uint32_t, scratch);
    frame_machine machine;
    machine.depth = 0;
    machine.save_count = 0;
    enter(&machine);

    size_t rows = 0;
    uint32_t offset = start;
    for (size_t i = 0; i < count; i++) {
        if (rules[i].offset != offset) {
            rows = emit_row(cells, rows, offset - start, machine.state);
            offset = rules[i].offset;
        }
        const roost_status status = apply(&machine, &rules[i]);
        if (status != ROOST_OK) {
            return status;
        }
    }
    rows = emit_row(cells, rows, offset - start, machine.state);
    return bit_table_write(out, allocator, cells, rows, FRAME_ROW_COLUMNS) &&
                   bit_table_write(out, allocator, machine.saves[0], machine.save_count,
                                   FRAME_SAVE_COLUMNS)
               ? ROOST_OK
               : fail_memory();
}
