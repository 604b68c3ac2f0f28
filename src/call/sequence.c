/* The instructions of calls that go through a word of the receiver's type. */
#include "call/dispatcher.h"
#include "call/site.h"

size_t dispatch_emit_words(emitter *out, const roost_dispatcher *dispatcher, bool of_table,
                           int32_t *offset)
{
    const roost_dispatcher_options *layout = &dispatcher->options;
    const int32_t start = of_table ? layout->table_offset : layout->slots_offset;
    asm_field(out, ARCH_SCRATCH, dispatcher->receiver, dispatcher->type_field);
    const size_t access = out->last_access;
    asm_shift_left(out, ARCH_SCRATCH, layout->type_shift);
    asm_add(out, ARCH_SCRATCH, layout->type_base);
    if (!of_table && layout->slots_indirect) {
        asm_load(out, ARCH_SCRATCH, ARCH_SCRATCH, start, sizeof(uintptr_t));
    } else {
        *offset += start;
    }
    return access;
}

static roost_position append_call(roost_builder *builder, const roost_dispatcher *dispatcher,
                                  emitter *out, bool of_table, uint32_t index, uint32_t flags)
{
    roost_position access = roost_builder_here(builder);
    if (!site_accepts_flags(builder, flags)) {
        return access;
    }
    uint8_t bytes[SMALL_STUB_SIZE];
    emitter words = {.bytes = bytes};
    int32_t offset = (int32_t)(index * sizeof(uintptr_t));
    access.offset += (uint32_t)dispatch_emit_words(&words, dispatcher, of_table, &offset);

    /* A null receiver takes the interface stub's address for its word, and fails there. */
    size_t is_null = 0;
    if (flags & ROOST_SITE_NULLABLE) {
        asm_constant(out, ARCH_SCRATCH,
                     (uintptr_t)&dispatcher->interface_stub->cell.address - (uintptr_t)offset);
        is_null = asm_if_zero(out, dispatcher->receiver);
    }
    access.offset += (uint32_t)out->size;
    memcpy(out->bytes + out->size, words.bytes, words.size);
    out->size += words.size;
    if (is_null != 0) {
        asm_arrival(out, is_null);
    }
    (flags & ROOST_SITE_TAIL ? asm_jump_through : asm_call_through)(out, ARCH_SCRATCH, offset);
    roost_builder_append(builder, out->bytes, out->size);
    return access;
}

roost_position roost_builder_virtual_call(roost_builder *builder,
                                          const roost_dispatcher *dispatcher, uint32_t slot,
                                          uint32_t flags)
{
    const roost_status status = dispatch_check_slot(slot);
    if (status != ROOST_OK) {
        builder_fail(builder, status);
        return roost_builder_here(builder);
    }
    uint8_t bytes[SMALL_STUB_SIZE];
    return append_call(builder, dispatcher, &(emitter){.bytes = bytes}, false, slot, flags);
}

roost_position roost_builder_table_call(roost_builder *builder, const roost_dispatcher *dispatcher,
                                        uint64_t key, uint32_t flags)
{
    if (dispatcher->options.table_size == 0) {
        builder_fail(builder,
                     fail(ROOST_ERROR_ARGUMENT, "the dispatcher's types have no interface table"));
        return roost_builder_here(builder);
    }
    uint8_t bytes[SMALL_STUB_SIZE];
    emitter out = {.bytes = bytes};
    asm_constant(&out, dispatcher->key, key);
    return append_call(builder, dispatcher, &out, true,
                       (uint32_t)(key % dispatcher->options.table_size), flags);
}
