/* Two types with a virtual and an interface method each, for saved code to call. Instances hold
 * their type compressed, against a base that differs from one variant to the next. */
#ifndef ROOST_TESTS_IMAGE_TYPES_H
#define ROOST_TESTS_IMAGE_TYPES_H

#include "image/host.h"

#define TYPE_COUNT 2
#define VIRTUAL_SLOT 2
#define INTERFACE_KEY UINT64_C(0x123456789abcdef0)

/* Makes a dispatcher, binds it as "dispatcher" and prepares the types. `variant` is 0 or 1. */
roost_dispatcher *furnish_types(size_t variant, bool is_compressed);

uintptr_t instance_of(size_t type);

/* What the methods return. */
uint64_t virtual_result(size_t type);
uint64_t interface_result(size_t type);

#endif
