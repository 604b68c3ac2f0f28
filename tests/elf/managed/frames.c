/* Frames whose slots are not a fixed distance from the stack pointer, and more references than
 * there are registers. */
#include "managed.h"

typedef const long MANAGED *box;

SEPARATE box frame_box(long value)
{
    long MANAGED *made = managed_allocate(0, 1);
    *made = value;
    return made;
}

SEPARATE void frame_fill(long *buffer, long count)
{
    for (long index = 0; index < count; index++) {
        managed_print(index);
        buffer[index] = index * index;
    }
}

SEPARATE long frame_growing(box one, box other, long count)
{
    long *buffer = __builtin_alloca(count * sizeof(long));
    frame_fill(buffer, count);
    return *one * buffer[count - 1] + *other;
}

SEPARATE long frame_aligned(box one, box other)
{
    _Alignas(128) long buffer[3];
    frame_fill(buffer, 3);
    return *one * buffer[2] + *other;
}

/* This takes a third register to address its slots. */
SEPARATE long frame_growing_and_aligned(box one, box other, long count)
{
    _Alignas(128) long fixed[3];
    long *buffer = __builtin_alloca(count * sizeof(long));
    frame_fill(fixed, 3);
    frame_fill(buffer, count);
    const long inner = frame_growing(other, one, count + 1);
    return *one * fixed[2] + *other * buffer[count - 1] + inner;
}

SEPARATE long frame_many(box a, box b, box c, box d, box e, box f, box g, box h, box i, box j,
                         box k)
{
    managed_print(*k);
    managed_print(*a + 2 * *b + 3 * *c + 4 * *d + 5 * *e + 6 * *f);
    return *a + 7 * *g + 8 * *h + 9 * *i + 10 * *j + 11 * *k;
}

/* Each level keeps its own references in the registers where its caller kept others. */
SEPARATE long frame_nested(box one, box other, long depth) /* NOLINT(misc-no-recursion) */
{
    box own = frame_box(depth);
    const long inner = depth != 0 ? frame_nested(own, one, depth - 1) : 0;
    managed_print(inner);
    return inner + *one * 3 + *other * 5 + *own;
}

void frames(void)
{
    box a = frame_box(2);
    box b = frame_box(3);
    box c = frame_box(5);
    box d = frame_box(7);
    box e = frame_box(11);
    box f = frame_box(13);
    managed_print(frame_growing(a, b, 5));
    managed_print(frame_aligned(c, d));
    managed_print(frame_growing_and_aligned(e, f, 4));
    managed_print(frame_many(a, b, c, d, e, f, a, c, e, b, d));
    managed_print(frame_nested(a, f, 6));
    managed_print(*a + *b + *c + *d + *e + *f);
}
