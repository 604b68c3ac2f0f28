/* A C++ client of the shared library. It exits with zero if its function returns what it should. */
#include <roost/roost.h>

extern "C" {
#include "support/assembler.h"
}

int main()
{
    roost_runtime *runtime = nullptr;
    roost_builder *builder = nullptr;
    if (roost_runtime_create(nullptr, &runtime) != ROOST_OK ||
        roost_builder_create(runtime, nullptr, &builder) != ROOST_OK) {
        return 1;
    }
    emit_return_number(builder, 42);
    roost_handle function{};
    const bool works =
        roost_builder_commit(builder, roost_runtime_root(runtime), &function) == ROOST_OK &&
        reinterpret_cast<int (*)()>(function.address)() == 42;
    roost_builder_destroy(builder);
    roost_runtime_destroy(runtime);
    return works ? 0 : 1;
}
