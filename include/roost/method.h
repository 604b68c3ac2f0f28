/* A method is the identity of a function, whatever code it has at the moment: a module and a
 * token within it. Both mean whatever the client likes. */
#ifndef ROOST_METHOD_H
#define ROOST_METHOD_H

#include <roost/status.h>

ROOST_BEGIN_DECLARATIONS

/* Stands for a module's name and id within one runtime. Zero is no module. */
typedef uint32_t roost_module;

/* Tells apart modules of the same name: a GUID or a hash of the contents, say. */
typedef struct roost_module_id {
    uint8_t bytes[16];
} roost_module_id;

/* With module zero, this is no method. Tokens cost least when they are dense. */
typedef struct roost_method {
    roost_module module;
    uint32_t token;
} roost_method;

/* Gives the number of the module with this name and id, adding it if it is new. The name is
 * copied. A NULL `id` means all zeros. Modules last as long as the runtime. Thread-safe. */
roost_status roost_module_intern(roost_runtime *runtime, const char *name,
                                 const roost_module_id *id, roost_module *module);

/* What the module was interned with, or NULL for an unknown number. Thread-safe. */
const char *roost_module_name(roost_runtime *runtime, roost_module module);
const roost_module_id *roost_module_identity(roost_runtime *runtime, roost_module module);

ROOST_END_DECLARATIONS

#endif
