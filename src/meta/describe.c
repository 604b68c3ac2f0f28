/* The wording of dumps. */
#include "meta/describe.h"

#include "arch/arch.h"
#include "arch/field.h"
#include "base/numbers.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void line_add(line *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int added =
        vsnprintf(out->text + out->size, sizeof out->text - out->size, format, arguments);
    va_end(arguments);
    out->size = size_min(out->size + (added > 0 ? (size_t)added : 0), sizeof out->text - 1);
}

static void add_register(line *out, unsigned number)
{
    const char *name = arch_register_name(number);
    if (name) {
        line_add(out, "%s", name);
    } else {
        line_add(out, "register%u", number);
    }
}

static void add_sum(line *out, roost_frame_rule rule, bool in_memory)
{
    line_add(out, "%s", in_memory ? "[" : "");
    add_register(out, rule.base);
    line_add(out, "%+" PRId32 "%s", rule.offset, in_memory ? "]" : "");
}

static void add_place(line *out, roost_frame_rule rule)
{
    switch (rule.operation) {
    case ROOST_FRAME_SAVED:
        line_add(out, "[cfa%+" PRId32 "]", rule.offset);
        break;
    case ROOST_FRAME_SAVED_AT:
        add_sum(out, rule, true);
        break;
    case ROOST_FRAME_MOVED:
        add_register(out, rule.base);
        break;
    default:
        line_add(out, "%s", rule.operation == ROOST_FRAME_SAME ? "same" : "undefined");
    }
}

void describe_frame_rule(line *out, roost_frame_rule rule)
{
    static const char *const words[] = {[ROOST_FRAME_ENTRY] = "entry",
                                        [ROOST_FRAME_REMEMBER] = "remember",
                                        [ROOST_FRAME_RESTORE] = "restore",
                                        [ROOST_FRAME_UNWALKABLE] = "unwalkable"};
    if (words[rule.operation]) {
        line_add(out, "%s", words[rule.operation]);
    } else if (rule.operation == ROOST_FRAME_SIGNED) {
        line_add(out, "%s", rule.offset != 0 ? "signed" : "unsigned");
    } else if (rule.operation == ROOST_FRAME_CFA || rule.operation == ROOST_FRAME_CFA_INDIRECT) {
        line_add(out, "cfa=");
        add_sum(out, rule, rule.operation == ROOST_FRAME_CFA_INDIRECT);
    } else {
        add_register(out, rule.reg);
        line_add(out, "=");
        add_place(out, rule);
    }
}

void describe_frame_row(line *out, const roost_frame_row *row)
{
    if (!row->walkable) {
        line_add(out, "unwalkable");
        return;
    }
    describe_frame_rule(out, row->cfa);
    for (uint32_t i = 0; i < row->save_count; i++) {
        line_add(out, " ");
        describe_frame_rule(out, row->saves[i]);
    }
    line_add(out, "%s", row->return_address_signed ? " signed" : "");
}

void describe_relocation(line *out, roost_field field, roost_target target, bool installed)
{
    static const char *const kinds[] = {"internal", "external", "runtime",
                                        "entry",    "object",   "metadata"};
    line_add(out, "%s ", field_format_of(field)->name);
    if (target.kind == ROOST_TARGET_INTERNAL && !installed) {
        line_add(out, "L%" PRIuPTR, target.value);
    } else {
        line_add(out, "%s %#" PRIxPTR, kinds[target.kind], target.value);
    }
    if (target.addend != 0) {
        line_add(out, "%+" PRId64, target.addend);
    }
}

const char *section_name(roost_section section)
{
    static const char *const names[] = {"constants", "instructions", "cold", "stubs", "data"};
    return names[section];
}

const char *code_kind_name(roost_code_kind kind)
{
    static const char *const names[] = {"function", "stub", "cold part", "entry", "veneers"};
    return names[kind];
}
