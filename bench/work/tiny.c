/* The pattern for one-function objects. It is compiled, but never linked into a program. */
#include "work/tiny.h"

uint32_t tiny_XXXXX(void)
{
    return TINY_ANSWER;
}
