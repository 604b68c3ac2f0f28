/* An interpreter for DWARF call frame instructions. The builder's rules are nearly the same
 * language, so it keeps only what DWARF leaves implicit: the current CFA, whether the return
 * address is signed, and the CIE's rules, which DW_CFA_restore goes back to. */
#include "run/frame_rules.h"

#include "arch/arch.h"

#include <assert.h>

/* The first three carry an operand in their low six bits. */
typedef enum instruction {
    CFA_ADVANCE_LOC = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,
    CFA_NOP = 0x00,
    CFA_ADVANCE_LOC1 = 0x02,
    CFA_ADVANCE_LOC2 = 0x03,
    CFA_ADVANCE_LOC4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_SAME_VALUE = 0x08,
    CFA_REGISTER = 0x09,
    CFA_REMEMBER_STATE = 0x0a,
    CFA_RESTORE_STATE = 0x0b,
    CFA_DEF_CFA = 0x0c,
    CFA_DEF_CFA_REGISTER = 0x0d,
    CFA_DEF_CFA_OFFSET = 0x0e,
    CFA_DEF_CFA_EXPRESSION = 0x0f,
    CFA_EXPRESSION = 0x10,
    CFA_OFFSET_EXTENDED_SF = 0x11,
    CFA_DEF_CFA_SF = 0x12,
    CFA_DEF_CFA_OFFSET_SF = 0x13,
    CFA_VAL_OFFSET = 0x14,
    CFA_VAL_OFFSET_SF = 0x15,
    CFA_VAL_EXPRESSION = 0x16,
    CFA_NEGATE_RA_STATE = 0x2d,
    CFA_GNU_ARGS_SIZE = 0x2e,
    CFA_GNU_NEGATIVE_OFFSET_EXTENDED = 0x2f
} instruction;

enum {
    OPERAND_MASK = 0x3f,
    OP_DEREF = 0x06,
    OP_BREG0 = 0x70,
    OP_BREG31 = 0x8f
};

#define MOST_INITIAL_RULES 16

/* A rule before its numbers are known to fit. */
typedef struct wide_rule {
    roost_frame_operation operation;
    uint64_t reg;
    uint64_t base;
    int64_t offset;
} wide_rule;

typedef struct frame_state {
    uint64_t cfa_base;
    int64_t cfa_offset;
    bool return_address_signed;
} frame_state;

typedef struct interpreter {
    roost_builder *builder;
    const frame_prelude *prelude;
    cursor input;
    uint32_t start; /* rules before this offset are moved up to it, and those from `end` dropped */
    uint32_t end;
    uint32_t location;
    frame_state state;
    frame_state remembered[ROOST_MAX_FRAME_DEPTH];
    uint32_t depth;
    bool in_prelude;
    roost_frame_rule initial[MOST_INITIAL_RULES];
    uint32_t initial_count;
} interpreter;

static inline void emit_at(roost_builder *builder, uint32_t offset, roost_frame_rule rule)
{
    roost_builder_frame_rule(builder, (roost_position){ROOST_SECTION_INSTRUCTIONS, offset}, rule);
}

static inline void emit(const interpreter *run, roost_frame_rule rule)
{
    emit_at(run->builder, run->location > run->start ? run->location : run->start, rule);
}

static void emit_plain(const interpreter *run, roost_frame_operation operation)
{
    emit(run, (roost_frame_rule){.operation = operation});
}

static bool same_rule(roost_frame_rule left, roost_frame_rule right)
{
    return left.operation == right.operation && left.reg == right.reg && left.base == right.base &&
           left.offset == right.offset;
}

/* Nearly every CIE only repeats what ROOST_FRAME_ENTRY has said. */
static void add_initial(interpreter *run, roost_frame_rule rule)
{
    if (run->initial_count == 0 &&
        (same_rule(rule, arch.entry_cfa) || same_rule(rule, arch.entry_return))) {
        return;
    }
    if (run->initial_count == MOST_INITIAL_RULES) {
        emit_plain(run, ROOST_FRAME_UNWALKABLE);
        return;
    }
    run->initial[run->initial_count++] = rule;
    emit(run, rule);
}

/* Built in whole words: given the fields, gcc stores each and then stalls on loading them as one.
 */
static inline roost_frame_rule narrow(wide_rule wide)
{
    static_assert(offsetof(roost_frame_rule, reg) == 4 && offsetof(roost_frame_rule, base) == 6,
                  "the operation and the registers share a word");
    const uint64_t head = wide.operation | wide.reg << 32 | wide.base << 48;
    roost_frame_rule rule;
    memcpy(&rule, &head, sizeof head);
    rule.offset = (int32_t)wide.offset;
    return rule;
}

static inline void add_rule(interpreter *run, wide_rule wide)
{
    if (wide.reg > ROOST_MAX_REGISTER || wide.base > ROOST_MAX_REGISTER ||
        wide.offset < INT32_MIN || wide.offset > INT32_MAX || run->input.overrun) {
        emit_plain(run, ROOST_FRAME_UNWALKABLE);
        return;
    }
    const roost_frame_rule rule = narrow(wide);
    if (run->in_prelude) {
        add_initial(run, rule);
    } else {
        emit(run, rule);
    }
}

static void restore_register(interpreter *run, uint64_t reg)
{
    roost_frame_rule rule = {.operation = ROOST_FRAME_SAME};
    if (reg == arch.entry_return.reg) {
        rule = arch.entry_return;
    }
    for (uint32_t index = 0; index < run->initial_count; index++) {
        const roost_frame_operation operation = run->initial[index].operation;
        if (operation != ROOST_FRAME_CFA && operation != ROOST_FRAME_CFA_INDIRECT &&
            run->initial[index].reg == reg) {
            rule = run->initial[index];
        }
    }
    add_rule(run, (wide_rule){rule.operation, reg, rule.base, rule.offset});
}

/* An overflow gives a value that no rule can hold. */
static int64_t factored(const interpreter *run, int64_t value)
{
    int64_t product;
    return __builtin_mul_overflow(value, run->prelude->data_factor, &product) ? INT64_MAX : product;
}

static int64_t take_offset(interpreter *run)
{
    const uint64_t value = cursor_unsigned(&run->input);
    return value < INT64_MAX ? (int64_t)value : INT64_MAX;
}

static inline void save_register(interpreter *run, uint64_t reg, int64_t units)
{
    add_rule(run, (wide_rule){ROOST_FRAME_SAVED, reg, .offset = factored(run, units)});
}

static inline void define_cfa(interpreter *run, uint64_t base, int64_t offset)
{
    run->state.cfa_base = base;
    run->state.cfa_offset = offset;
    add_rule(run, (wide_rule){ROOST_FRAME_CFA, .base = base, .offset = offset});
}

/* Of expressions, only those that gcc writes for a realigned stack have an equivalent: a register
 * plus an offset, which for the CFA may be followed by a load. */
static void add_expression(interpreter *run, roost_frame_operation operation, uint64_t reg)
{
    cursor steps = cursor_over(cursor_take(&run->input, cursor_unsigned(&run->input)));
    const uint8_t first = cursor_byte(&steps);
    const int64_t offset = cursor_signed(&steps);
    if (operation == ROOST_FRAME_CFA && steps.at != steps.end && *steps.at == OP_DEREF) {
        operation = ROOST_FRAME_CFA_INDIRECT;
        steps.at++;
    }
    if (first < OP_BREG0 || first > OP_BREG31 || steps.overrun || steps.at != steps.end) {
        emit_plain(run, ROOST_FRAME_UNWALKABLE);
    } else {
        add_rule(run, (wide_rule){operation, reg, (uint64_t)(first - OP_BREG0), offset});
    }
}

static inline bool advance(interpreter *run, uint64_t units)
{
    uint64_t distance;
    if (run->input.overrun || run->in_prelude ||
        __builtin_mul_overflow(units, run->prelude->code_factor, &distance)) {
        return false;
    }
    run->location =
        distance < run->end - run->location ? run->location + (uint32_t)distance : run->end;
    return true;
}

static bool remember(interpreter *run)
{
    if (run->depth == ROOST_MAX_FRAME_DEPTH) {
        return false;
    }
    run->remembered[run->depth++] = run->state;
    emit_plain(run, ROOST_FRAME_REMEMBER);
    return true;
}

static bool recall(interpreter *run)
{
    if (run->depth == 0) {
        return false;
    }
    run->state = run->remembered[--run->depth];
    emit_plain(run, ROOST_FRAME_RESTORE);
    return true;
}

static bool toggle_signing(interpreter *run)
{
    run->state.return_address_signed = !run->state.return_address_signed;
    if (arch.signs_return_addresses) {
        emit(run,
             (roost_frame_rule){ROOST_FRAME_SIGNED, .offset = run->state.return_address_signed});
    }
    return arch.signs_return_addresses;
}

/* Runs an instruction whose first operand is a register. Returns false if it is none of those. */
static bool step_with_register(interpreter *run, instruction code, uint64_t reg)
{
    cursor *input = &run->input;
    switch (code) {
    case CFA_OFFSET:
    case CFA_OFFSET_EXTENDED:
        save_register(run, reg, take_offset(run));
        return true;
    case CFA_OFFSET_EXTENDED_SF:
        save_register(run, reg, cursor_signed(input));
        return true;
    case CFA_GNU_NEGATIVE_OFFSET_EXTENDED:
        save_register(run, reg, -take_offset(run));
        return true;
    case CFA_RESTORE:
    case CFA_RESTORE_EXTENDED:
        restore_register(run, reg);
        return true;
    case CFA_UNDEFINED:
        add_rule(run, (wide_rule){ROOST_FRAME_UNDEFINED, .reg = reg});
        return true;
    case CFA_SAME_VALUE:
        add_rule(run, (wide_rule){ROOST_FRAME_SAME, .reg = reg});
        return true;
    case CFA_REGISTER:
        add_rule(run, (wide_rule){ROOST_FRAME_MOVED, reg, .base = cursor_unsigned(input)});
        return true;
    case CFA_DEF_CFA:
        define_cfa(run, reg, take_offset(run));
        return true;
    case CFA_DEF_CFA_SF:
        define_cfa(run, reg, factored(run, cursor_signed(input)));
        return true;
    case CFA_DEF_CFA_REGISTER:
        define_cfa(run, reg, run->state.cfa_offset);
        return true;
    case CFA_EXPRESSION:
        add_expression(run, ROOST_FRAME_SAVED_AT, reg);
        return true;
    case CFA_VAL_OFFSET:
    case CFA_VAL_OFFSET_SF:
    case CFA_VAL_EXPRESSION: {
        const uint64_t operand = cursor_unsigned(input);
        cursor_take(input, code == CFA_VAL_EXPRESSION ? operand : 0);
        emit_plain(run, ROOST_FRAME_UNWALKABLE);
        return true;
    }
    default:
        return false;
    }
}

/* Runs one instruction. Returns false if those after it cannot be trusted. */
__attribute__((always_inline)) static inline bool step(interpreter *run)
{
    cursor *input = &run->input;
    const uint8_t byte = cursor_byte(input);
    const instruction code = byte > OPERAND_MASK ? byte & ~OPERAND_MASK : byte;
    /* Most instructions are one of these two, in turn; tests predict better than the table. */
    if (code == CFA_ADVANCE_LOC) {
        return advance(run, byte & OPERAND_MASK);
    }
    if (code == CFA_DEF_CFA_OFFSET) {
        define_cfa(run, run->state.cfa_base, take_offset(run));
        return true;
    }
    switch (code) {
    case CFA_ADVANCE_LOC1:
        return advance(run, cursor_byte(input));
    case CFA_ADVANCE_LOC2:
        return advance(run, cursor_number(input, sizeof(uint16_t)));
    case CFA_ADVANCE_LOC4:
        return advance(run, cursor_number(input, sizeof(uint32_t)));
    case CFA_OFFSET:
    case CFA_RESTORE:
        return step_with_register(run, code, byte & OPERAND_MASK);
    case CFA_DEF_CFA_OFFSET_SF:
        define_cfa(run, run->state.cfa_base, factored(run, cursor_signed(input)));
        return true;
    case CFA_DEF_CFA_EXPRESSION:
        add_expression(run, ROOST_FRAME_CFA, 0);
        return true;
    case CFA_REMEMBER_STATE:
        return remember(run);
    case CFA_RESTORE_STATE:
        return recall(run);
    case CFA_NEGATE_RA_STATE:
        return toggle_signing(run);
    case CFA_GNU_ARGS_SIZE:
        cursor_unsigned(input);
        return true;
    case CFA_NOP:
        return true;
    default:
        return step_with_register(run, code, cursor_unsigned(input));
    }
}

__attribute__((noinline)) static bool interpret(interpreter *run, span instructions,
                                                bool in_prelude)
{
    run->input = cursor_over(instructions);
    run->in_prelude = in_prelude;
    while (run->input.at != run->input.end && run->location < run->end) {
        if (!step(run) || run->input.overrun) {
            return false;
        }
    }
    return true;
}

/* Gives the rules of one description from `start` to `end`. Returns how many it left remembered. */
static uint32_t translate(roost_builder *builder, const frame_description *frame, uint32_t start,
                          uint32_t end)
{
    interpreter run; /* its arrays are filled as they are used */
    run.builder = builder;
    run.prelude = frame->prelude;
    run.start = start;
    run.end = end;
    run.location = frame->offset;
    run.state = (frame_state){arch.entry_cfa.base, arch.entry_cfa.offset, false};
    run.depth = 0;
    run.initial_count = 0;
    emit_plain(&run, ROOST_FRAME_ENTRY);
    if (!frame->prelude->understood || !interpret(&run, frame->prelude->instructions, true) ||
        !interpret(&run, frame->instructions, false)) {
        emit_plain(&run, ROOST_FRAME_UNWALKABLE);
    }
    return run.depth;
}

/* `frame` is the first description that does not end before the function. */
static void describe_function(roost_builder *builder, const function *item,
                              const frame_description *frame, const frame_description *limit)
{
    const roost_frame_rule unwalkable = {.operation = ROOST_FRAME_UNWALKABLE};
    const uint32_t function_end = item->offset + item->size;
    uint32_t covered = item->offset;
    uint32_t depth = 0;
    for (; frame != limit && frame->offset < function_end; frame++) {
        for (; depth != 0; depth--) {
            emit_at(builder, covered, (roost_frame_rule){.operation = ROOST_FRAME_RESTORE});
        }
        if (frame->offset > covered) {
            emit_at(builder, covered, unwalkable);
            covered = frame->offset;
        }
        const uint32_t frame_end = frame->offset + frame->size;
        const uint32_t end = frame_end < function_end ? frame_end : function_end;
        depth = translate(builder, frame, covered, end);
        covered = end;
    }
    if (covered != item->offset && covered != function_end) {
        emit_at(builder, covered, unwalkable);
    }
}

void emit_frame_rules(roost_builder *builder, const section *code)
{
    if (code->frame_count == 0) {
        return;
    }
    const frame_description *frame = code->frames;
    const frame_description *limit = frame + code->frame_count;
    for (uint32_t index = 0; index < code->function_count; index++) {
        const function *item = &code->functions[index];
        while (frame != limit && frame->offset + frame->size <= item->offset) {
            frame++;
        }
        describe_function(builder, item, frame, limit);
    }
}
