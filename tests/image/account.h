/* An account of a unit is all that the public readers say of it, at every instruction, as text that
 * holds no address and no module's number. Two copies of one unit have the same account. */
#ifndef ROOST_TESTS_IMAGE_ACCOUNT_H
#define ROOST_TESTS_IMAGE_ACCOUNT_H

#include "image/host.h"

/* Of the unit that holds `pc`. The caller frees it. It trusts nothing that it reads. */
char *account_of(uintptr_t pc);

/* What roost_image_dump prints, which must succeed. The caller frees it. */
char *listing_of(roost_image *image);

/* Shows the first line that differs. */
void assert_same_account(const char *actual, const char *expected);

#endif
