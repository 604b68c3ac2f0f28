/* Asking every reader about a unit, and writing down the answers. */
#include "image/account.h"

#include <inttypes.h>

#define MOST_ITEMS 2000 /* of one list: a damaged table may claim any number */
#define ATTACHMENT_TYPES 4

typedef struct accountant {
    FILE *stream;
    const roost_code *code;
} accountant;

#define say(self, ...) fprintf((self)->stream, __VA_ARGS__)

static void say_address(const accountant *self, uintptr_t address)
{
    /* The byte before the end of one section may be the start of the next, so look inside first. */
    for (size_t slack = 0; slack < 2; slack++) {
        for (int section = 0; section < ROOST_SECTION_COUNT; section++) {
            const roost_extent extent = roost_unit_section(self->code, (roost_section)section);
            if (extent.size != 0 && address - extent.start < extent.size + slack) {
                say(self, " %d+%" PRIuPTR, section, address - extent.start);
                return;
            }
        }
    }
    const binding *bound = binding_valued(address);
    say(self, " %s", address == 0 ? "none" : bound ? bound->name : "elsewhere");
}

static void say_method(const accountant *self, roost_method method)
{
    const char *module = roost_module_name(host.test->runtime, method.module);
    say(self, " %s:%u", module ? module : "-", method.token);
}

static void say_place(const accountant *self, roost_place place)
{
    say(self, " %d/%u/%d", (int)place.kind, place.reg, place.offset);
}

static void say_rule(const accountant *self, roost_frame_rule rule)
{
    say(self, " %d/%u/%u/%d", (int)rule.operation, rule.reg, rule.base, rule.offset);
}

static void say_row(const accountant *self, uintptr_t pc)
{
    roost_frame_row row;
    if (!roost_code_frame_row(self->code, pc, &row)) {
        return;
    }
    say(self, " row %" PRIdPTR " %" PRIdPTR, (intptr_t)(row.start - pc), (intptr_t)(row.end - pc));
    if (row.walkable && row.start == pc) {
        say(self, " %d %u", row.return_address_signed, row.arguments);
        say_rule(self, row.cfa);
        ensure(row.save_count <= ROOST_MAX_FRAME_SAVES);
        for (size_t i = 0; i < row.save_count; i++) {
            say_rule(self, row.saves[i]);
        }
    }
}

static void say_origin(const accountant *self, roost_origin origin)
{
    say(self, " %s:%u:%u/%u", origin.file ? origin.file : "-", origin.line, origin.column,
        origin.inlining);
}

static void say_source(const accountant *self, uintptr_t pc)
{
    roost_origin origin;
    if (roost_code_origin(self->code, pc, &origin)) {
        say_origin(self, origin);
    }
    roost_source_frame frame;
    roost_code_source_frame(self->code, pc, &frame);
    size_t depth = 0;
    do {
        say(self, " in %s", frame.name);
        say_method(self, frame.method);
        say_origin(self, frame.origin);
    } while (roost_source_frame_outer(&frame) && ++depth < MOST_ITEMS);
    ensure(depth < MOST_ITEMS); /* a client's loop must end */
}

static void say_handlers(const accountant *self, uintptr_t pc)
{
    roost_handler handler;
    for (size_t depth = 0;
         depth < MOST_ITEMS && roost_code_handler(self->code, pc, depth, &handler); depth++) {
        say(self, " handler %d %u", (int)handler.kind, handler.selector);
        say_address(self, handler.address);
        say_address(self, handler.filter);
        say_address(self, handler.type);
    }
}

static void say_safepoint(const accountant *self, const roost_safepoint *safepoint)
{
    say(self, " safepoint %" PRIuPTR " %u", safepoint->pc - roost_code_start(self->code),
        safepoint->fault_kind);
    for (size_t i = 0; i < safepoint->root_count && i < MOST_ITEMS; i++) {
        const roost_root root = roost_safepoint_root(safepoint, i);
        say(self, " root %d %d %u", (int)root.kind, root.offset, root.id);
        say_place(self, root.place);
        say_place(self, root.base);
    }
}

static void say_snapshot(const accountant *self, uintptr_t return_address)
{
    roost_snapshot_frame frame;
    for (size_t depth = 0;
         depth < MOST_ITEMS && roost_code_snapshot(self->code, return_address, depth, &frame);
         depth++) {
        say(self, " snapshot %u", frame.position);
        say_method(self, frame.method);
        for (size_t i = 0; i < frame.value_count && i < MOST_ITEMS; i++) {
            const roost_value value = roost_snapshot_value(&frame, i);
            say(self, " value %d %u %u %" PRIu64, (int)value.kind, value.size, value.type,
                value.constant);
            say_place(self, value.place);
        }
    }
}

static void say_instruction(const accountant *self, uintptr_t pc)
{
    const uintptr_t next = pc + machine.instruction_unit;
    roost_safepoint safepoint;
    say_address(self, pc);
    say_row(self, pc);
    say_source(self, pc);
    say_handlers(self, pc);
    if (roost_code_fault_site(self->code, pc, &safepoint)) {
        say_safepoint(self, &safepoint);
    }
    if (roost_code_safepoint(self->code, next, &safepoint)) {
        say_safepoint(self, &safepoint);
    }
    say_snapshot(self, next);
    say(self, "\n");
}

static void say_record(const accountant *self)
{
    const roost_code *code = self->code;
    say(self, "record %d \"%s\" %zu", (int)roost_code_kind_of(code), roost_code_name(code),
        roost_code_size(code));
    say_method(self, roost_code_method(code));
    say_address(self, roost_code_start(code));
    say_address(self, roost_code_start(roost_code_function(code)));
    for (uint32_t type = 0; type < ATTACHMENT_TYPES; type++) {
        size_t size = 0;
        const uint8_t *bytes = roost_code_attachment(code, type, &size);
        say(self, " attachment %s", !bytes ? "none" : (uintptr_t)bytes % 8 ? "unaligned" : "");
        for (size_t i = 0; bytes && i < size; i++) {
            say(self, "%02x", bytes[i]);
        }
    }
    roost_safepoint safepoint;
    for (size_t i = 0; i < MOST_ITEMS && roost_code_safepoint_at(code, i, &safepoint); i++) {
        say_safepoint(self, &safepoint);
    }
    say(self, "\n");
}

static void say_embedded(const accountant *self,
                         const uintptr_t *(*list)(const roost_code *, size_t *))
{
    size_t count;
    const uintptr_t *values = list(self->code, &count);
    say(self, "embeds");
    for (size_t i = 0; i < count; i++) {
        say_address(self, values[i]);
    }
    say(self, "\n");
}

/* A call's target is left out: in an image it has none until the call is made. */
static void say_relocations(const accountant *self)
{
    roost_relocation_iterator iterator;
    roost_relocations_begin(self->code, &iterator);
    size_t count = 0;
    for (roost_relocation next; count++ < MOST_ITEMS && roost_relocations_next(&iterator, &next);) {
        const roost_target_kind kind = next.target.kind;
        say(self, "relocation %d %d %" PRId64, (int)next.field, (int)kind, next.target.addend);
        say_address(self, next.place);
        if (kind == ROOST_TARGET_INTERNAL ||
            (next.field == ROOST_FIELD_ABSOLUTE64 && kind != ROOST_TARGET_SITE)) {
            say_address(self, next.target.value);
        }
        say(self, "\n");
    }
}

/* Veneers are left out, because a commit has them only for what is out of reach. */
static void say_code(accountant *self, const roost_reader *reader)
{
    const roost_extent extent = roost_unit_extent(self->code);
    for (uintptr_t pc = extent.start; lies_in(extent, pc); pc += machine.instruction_unit) {
        const roost_code *code = roost_lookup(reader, pc);
        if (!code || roost_code_kind_of(code) == ROOST_CODE_VENEER ||
            roost_code_kind_of(code) == ROOST_CODE_DETOUR) {
            continue;
        }
        ensure(pc - roost_code_start(code) < roost_code_size(code));
        self->code = code;
        if (pc == roost_code_start(code)) {
            say_record(self);
        }
        say_instruction(self, pc);
    }
}

char *account_of(uintptr_t pc)
{
    char *text = NULL;
    size_t size;
    roost_reader reader;
    roost_read_begin(host.test->runtime, &reader);
    accountant self = {open_memstream(&text, &size), roost_lookup(&reader, pc)};
    ensure(self.stream && self.code);
    for (int section = 0; section < ROOST_SECTION_COUNT; section++) {
        say(&self, "section %zu\n", roost_unit_section(self.code, (roost_section)section).size);
    }
    say_embedded(&self, roost_unit_objects);
    say_embedded(&self, roost_unit_metadata);
    say_relocations(&self);
    say_code(&self, &reader);
    roost_read_end(&reader);
    ensure(fclose(self.stream) == 0);
    return text;
}

void assert_same_account(const char *actual, const char *expected)
{
    while (*actual != '\0' || *expected != '\0') {
        const size_t length = strcspn(expected, "\n");
        if (strncmp(actual, expected, length + 1) != 0) {
            fail_msg("the accounts differ:\n%.*s\nshould be\n%.*s", (int)strcspn(actual, "\n"),
                     actual, (int)length, expected);
        }
        actual += length + 1;
        expected += length + 1;
    }
}

char *listing_of(roost_image *image)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    assert_ok(roost_image_dump(image, ROOST_OPTIONS(roost_dump_options, .stream = stream)));
    ensure(fclose(stream) == 0);
    return text;
}
