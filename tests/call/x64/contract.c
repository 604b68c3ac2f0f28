/* contract.h for x86-64. */
#include "call/contract.h"

const stub_contract contract = {.static_chain = 10,
                                .scratch = 11,
                                .refused = {7, 11, 16, 200},
                                .register_arguments = 6,
                                .vector_registers = 16};
