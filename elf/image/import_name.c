/* The words in the names of imports. */
#include "image/import_name.h"

#include "base/bytes.h"

const char *const import_words[IMPORT_ROLE_COUNT] = {
    [IMPORT_HOST] = "host ",        [IMPORT_WEAK] = "weak ",
    [IMPORT_THREAD] = "thread ",    [IMPORT_WEAK_THREAD] = "weak-thread ",
    [IMPORT_VALUE] = "value ",      [IMPORT_SHIM] = "shim ",
    [IMPORT_OWN] = "own ",          [IMPORT_NUMBER] = "number ",
    [IMPORT_INDIRECT] = "indirect "};

const char *const own_import_names[OWN_IMPORT_COUNT] = {[OWN_LINKER] = "linker",
                                                        [OWN_BLOCK] = "block",
                                                        [OWN_ABSENT_BLOCK] = "absent-block",
                                                        [OWN_DESCRIPTOR] = "descriptor",
                                                        [OWN_DEOPTIMISER] = "deoptimiser"};

import_role import_name_split(const char *name, const char **subject)
{
    const char *space = strchr(name, ' ');
    *subject = space ? space + 1 : name;
    import_role role = IMPORT_HOST;
    while (space && role != IMPORT_ROLE_COUNT && !starts_with(name, import_words[role])) {
        role++;
    }
    return role;
}

own_import own_import_find(const char *subject)
{
    own_import found = OWN_LINKER;
    while (found != OWN_IMPORT_COUNT && strcmp(subject, own_import_names[found]) != 0) {
        found++;
    }
    return found;
}
