/* The callers. */
#include "peers/native.h"

template <typename Call> static uint64_t loop(const uintptr_t *objects, uint64_t count, Call call)
{
    uint64_t sum = 0;
    for (; count != 0; count--) {
        sum += call(objects[count % LOOP_OBJECTS]);
    }
    return sum;
}

uint64_t native_direct_loop(const uintptr_t *objects, uint64_t count)
{
    return loop(objects, count, [](uintptr_t object) { return native_local_function(object); });
}

uint64_t native_plt_loop(const uintptr_t *objects, uint64_t count)
{
    return loop(objects, count, [](uintptr_t object) { return native_shared_function(object); });
}

uint64_t native_virtual_loop(const uintptr_t *objects, uint64_t count)
{
    return loop(objects, count, [](uintptr_t object) {
        return reinterpret_cast<const native_shape *>(object)->value();
    });
}
