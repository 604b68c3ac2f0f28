/* Hashes of names and of whole objects. They tell honest inputs apart, and resist no attacker. */
#ifndef ELF_BASE_HASH_H
#define ELF_BASE_HASH_H

#include "base/bytes.h"

#include <roost/method.h>

uint32_t hash_name(const char *name, size_t length);

/* The same on every machine, since it becomes the identity of a module. */
roost_module_id hash_contents(span contents);

#endif
