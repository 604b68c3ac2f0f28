/* machine.h for AArch64. */
#include "dispatch/machine.h"

#include "support/arm64/encoders.h"

#define X16 16
#define WITH_LINK (UINT32_C(1) << 21)

void emit_call_scratch(roost_builder *builder)
{
    put(builder, branch_to(X16) | WITH_LINK);
}

void emit_jump_scratch(roost_builder *builder)
{
    put(builder, branch_to(X16));
}
