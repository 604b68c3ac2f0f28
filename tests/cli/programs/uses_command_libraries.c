/* Prints which of the libraries that the command itself uses are visible to a program. */
#include <stdio.h>

/* Only their addresses matter. */
__attribute__((weak)) void zlibVersion(void);
__attribute__((weak)) void elf_version(void);
__attribute__((weak)) void cs_version(void);
__attribute__((weak)) void roost_error_message(void);

int main(void)
{
    printf("zlib %d, libelf %d, Capstone %d, Roost %d\n", zlibVersion != NULL, elf_version != NULL,
           cs_version != NULL, roost_error_message != NULL);
    return 0;
}
