/* Runs the JavaScript on standard input, with print() as its only way out. */
#include <duktape.h>
#include <stdio.h>
#include <stdlib.h>

static duk_ret_t print(duk_context *context)
{
    duk_idx_t count = duk_get_top(context);
    for (duk_idx_t index = 0; index < count; index++) {
        printf("%s%c", duk_to_string(context, index), index + 1 < count ? ' ' : '\n');
    }
    return 0;
}

int main(void)
{
    static char source[1 << 16];
    size_t size = fread(source, 1, sizeof source, stdin);
    duk_context *context = duk_create_heap_default();
    if (context == NULL) {
        return EXIT_FAILURE;
    }
    duk_push_c_function(context, print, DUK_VARARGS);
    duk_put_global_string(context, "print");
    int status = EXIT_SUCCESS;
    if (duk_peval_lstring(context, source, size) != 0) {
        fprintf(stderr, "%s\n", duk_safe_to_string(context, -1));
        status = EXIT_FAILURE;
    }
    duk_destroy_heap(context);
    return status;
}
