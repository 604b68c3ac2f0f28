/* Says why a library did not load. Any lookup of a symbol in between would wipe that message. */
#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    const char *message = dlopen("libabsent.so", RTLD_NOW) == NULL ? dlerror() : "loaded";
    puts(message != NULL ? message : "no message");
    return 0;
}
