/* What the command needs to know about the architecture that it was built for. */
#ifndef CLI_ARCH_ARCH_H
#define CLI_ARCH_ARCH_H

#include <capstone/capstone.h>

/* As roost_image_info spells it. */
extern const char arch_name[];

/* Opens Capstone for this architecture's instructions. */
cs_err arch_open_capstone(csh *capstone);

#endif
