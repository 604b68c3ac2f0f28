/* Translates the call frame instructions of .eh_frame into the builder's frame rules. */
#ifndef ELF_RUN_FRAME_RULES_H
#define ELF_RUN_FRAME_RULES_H

#include "read/object.h"

/* Adds the rules for every function of `code`, which the builder holds. It cannot fail: from an
 * instruction that is damaged or has no equivalent, the frame is unwalkable. So is any part of a
 * function that its descriptions leave out. A function with no description gets no rules. */
void emit_frame_rules(roost_builder *builder, const section *code);

#endif
