/* The operations of stubs on x86-64. One that needs another register borrows it, and keeps its
 * value in the red zone, which signals leave alone and which at a call is dead. */
#include "encode.h"

#define ENDBR64 UINT32_C(0xfa1e0ff3)
#define BORROWED (-8)

void asm_landing(emitter *out)
{
    put(out, ENDBR64, sizeof(uint32_t));
}

void asm_constant(emitter *out, unsigned to, uint64_t value)
{
    put(out, REX | REX_WIDE | coded(to) >> 3, 1);
    put(out, OP_CONSTANT | (coded(to) & 7), 1);
    put(out, value, sizeof value);
}

void asm_move(emitter *out, unsigned to, unsigned from)
{
    on_register(out, true, OP_LOAD, coded(to), from);
}

void asm_load(emitter *out, unsigned to, unsigned base, int32_t offset, size_t size)
{
    out->last_access = out->size;
    on_memory(out, size == sizeof(uint64_t), OP_LOAD, coded(to), base, offset);
}

void asm_store(emitter *out, unsigned from, unsigned base, int32_t offset)
{
    on_memory(out, true, OP_STORE, coded(from), base, offset);
}

static unsigned borrow_other_than(emitter *out, unsigned first, unsigned second)
{
    unsigned reg = RAX;
    while (reg == first || reg == second) {
        reg++;
    }
    asm_store(out, reg, ARCH_STACK_POINTER, BORROWED);
    return reg;
}

static void give_back(emitter *out, unsigned reg)
{
    asm_load(out, reg, ARCH_STACK_POINTER, BORROWED, sizeof(uint64_t));
}

void asm_add(emitter *out, unsigned reg, uint64_t value)
{
    if ((int64_t)value != (int32_t)value) {
        const unsigned spare = borrow_other_than(out, reg, reg);
        asm_constant(out, spare, value);
        on_register(out, true, OP_ADD, coded(reg), spare);
        give_back(out, spare);
    } else if (value != 0) {
        on_register(out, true, OP_ARITHMETIC, EXTENSION_ADD, reg);
        put(out, value, sizeof(uint32_t));
    }
}

static void shift(emitter *out, unsigned extension, unsigned reg, unsigned bits)
{
    if (bits != 0) {
        on_register(out, true, OP_SHIFT, extension, reg);
        put(out, bits, 1);
    }
}

void asm_shift_left(emitter *out, unsigned reg, unsigned bits)
{
    shift(out, EXTENSION_LEFT, reg, bits);
}

void asm_shift_right(emitter *out, unsigned reg, unsigned bits)
{
    shift(out, EXTENSION_RIGHT, reg, bits);
}

void asm_call_through(emitter *out, unsigned base, int32_t offset)
{
    on_memory(out, false, OP_INDIRECT, EXTENSION_CALL, base, offset);
}

void asm_jump_through(emitter *out, unsigned base, int32_t offset)
{
    on_memory(out, false, OP_INDIRECT, EXTENSION_JUMP, base, offset);
}

void asm_jump(emitter *out, uintptr_t target)
{
    asm_constant(out, R11, target);
    on_register(out, false, OP_INDIRECT, EXTENSION_JUMP, R11);
}

void asm_return(emitter *out)
{
    put_opcode(out, OP_RETURN);
}

/* A branch is known by the place of its distance. */
static size_t branch(emitter *out, unsigned opcode, size_t target)
{
    put_opcode(out, opcode);
    put_distance(out, target);
    return out->size - sizeof(uint32_t);
}

size_t asm_if_zero(emitter *out, unsigned reg)
{
    on_register(out, true, OP_TEST, coded(reg), reg);
    return branch(out, OP_IF_ZERO, 0);
}

size_t asm_unless_zero(emitter *out, unsigned reg)
{
    on_register(out, true, OP_TEST, coded(reg), reg);
    return branch(out, OP_UNLESS_ZERO, 0);
}

size_t asm_if_differs(emitter *out, unsigned reg, unsigned base, int32_t offset)
{
    on_memory(out, true, OP_COMPARE, coded(reg), base, offset);
    return branch(out, OP_UNLESS_ZERO, 0);
}

void asm_arrival(emitter *out, size_t branch)
{
    put_distance(&(emitter){.bytes = out->bytes, .size = branch}, out->size);
}

void asm_probe(emitter *out, const probe_table *table, unsigned receiver, word_field type,
               unsigned key)
{
    const unsigned spare = borrow_other_than(out, receiver, key);
    asm_field(out, spare, receiver, type);
    on_register(out, true, OP_MULTIPLY_IMMEDIATE, coded(R11), key);
    put(out, PROBE_KEY_MULTIPLIER, sizeof(uint32_t));
    on_register(out, true, OP_ADD, coded(R11), spare);
    asm_constant(out, spare, (uintptr_t)table);
    on_memory(out, true, OP_MULTIPLY, coded(R11), spare, offsetof(probe_table, multiplier));
    asm_shift_right(out, R11, PROBE_SHIFT);
    on_memory(out, true, OP_AND, coded(R11), spare, offsetof(probe_table, mask));
    on_memory(out, true, OP_ADD, coded(R11), spare, offsetof(probe_table, buckets));
    asm_load(out, R11, R11, 0, sizeof(uint64_t));
    asm_field(out, spare, receiver, type);

    const size_t loop = out->size;
    const size_t other_type = asm_if_differs(out, spare, R11, offsetof(probe_node, type));
    const size_t other_key = asm_if_differs(out, key, R11, offsetof(probe_node, key));
    give_back(out, spare);
    asm_jump_through(out, R11, offsetof(probe_node, target));

    asm_arrival(out, other_type);
    asm_arrival(out, other_key);
    asm_load(out, R11, R11, offsetof(probe_node, next), sizeof(uint64_t));
    on_register(out, true, OP_TEST, coded(R11), R11);
    branch(out, OP_UNLESS_ZERO, loop);
    give_back(out, spare);
}
