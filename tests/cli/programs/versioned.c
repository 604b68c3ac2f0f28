/* Names a function of libc's by its version. */
#include <stdio.h>

#ifdef __x86_64__
__asm__(".symver puts, puts@GLIBC_2.2.5");
#else
__asm__(".symver puts, puts@GLIBC_2.17");
#endif

int main(void)
{
    return puts("versioned") < 0;
}
