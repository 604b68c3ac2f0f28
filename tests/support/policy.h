/* Restrictions that hardened systems put on a process, which a test program puts on itself:
 *
 *   mdwe             PR_SET_MDWE: no mapping may be writable and executable, or become executable
 *   no-memfd         memfd_create is denied
 *   no-alias         mremap makes no second view of a mapping
 *   no-shared-code   shared mappings cannot be executable */
#ifndef ROOST_TESTS_SUPPORT_POLICY_H
#define ROOST_TESTS_SUPPORT_POLICY_H

#include <stdbool.h>

/* Imposes a policy for the rest of the process's life, and checks that it bites. Returns false if
 * the kernel or emulator lacks the means. */
bool policy_impose(const char *name);

#endif
