/* The callees within the program. */
#include "peers/native.h"

template <uint64_t Value> struct shape final : native_shape {
    uint64_t value() const override
    {
        return Value;
    }
};

template <uint64_t Value> static const shape<Value> object;

uintptr_t native_object(uint32_t type)
{
    static const native_shape *const objects[LOOP_OBJECTS] = {&object<1>, &object<2>, &object<3>,
                                                              &object<4>, &object<5>, &object<6>,
                                                              &object<7>, &object<8>};
    return reinterpret_cast<uintptr_t>(objects[type]);
}

uint64_t native_local_function(uintptr_t /* object */)
{
    return 1;
}
