/* contract.h for AArch64. */
#include "call/contract.h"

const stub_contract contract = {.static_chain = 18,
                                .scratch = 16,
                                .refused = {16, 17, 31, 200},
                                .register_arguments = 8,
                                .vector_registers = 32};
