/* Keeping a domain's slabs on the right list. */
#include "code/slab.h"

#include <assert.h>

static_assert(sizeof(roost_code) == 48, "every installed function pays for a record");

static record_slab *slab_at(const list_link *link)
{
    return CONTAINER_OF(link, record_slab, link);
}

static void move_to(list_link *list, record_slab *slab)
{
    list_remove(&slab->link);
    list_append(list, &slab->link);
}

void slabs_init(slab_set *slabs)
{
    list_init(&slabs->open);
    list_init(&slabs->closed);
}

record_slab *slabs_next(const slab_set *slabs, const record_slab *previous)
{
    const list_link *link = previous ? previous->link.next : slabs->open.next;
    link = link == &slabs->open ? slabs->closed.next : link;
    return link == &slabs->closed ? NULL : slab_at(link);
}

void slabs_destroy(slab_set *slabs, const roost_allocator *allocator)
{
    for (record_slab *slab = slabs_next(slabs, NULL); slab;) {
        record_slab *next = slabs_next(slabs, slab);
        release(allocator, slab, sizeof *slab);
        slab = next;
    }
}

bool slabs_prepare(slab_set *slabs, const roost_allocator *allocator, roost_domain *domain,
                   uint64_t serial, size_t count)
{
    size_t room = 0;
    for (list_link *link = slabs->open.next; link != &slabs->open && room < count;) {
        record_slab *slab = slab_at(link);
        link = link->next;
        if (slab->era != serial >> 32) {
            move_to(&slabs->closed, slab);
        } else {
            room += count == 1 ? 1 : (size_t)__builtin_popcountll(slab->free);
        }
    }
    for (; room < count; room += SLAB_SLOTS) {
        record_slab *slab = allocate(allocator, sizeof *slab);
        if (!slab) {
            return false;
        }
        memset(slab, 0, offsetof(record_slab, records));
        slab->domain = domain;
        slab->free = UINT64_MAX;
        slab->era = serial >> 32;
        list_append(&slabs->open, &slab->link);
    }
    return true;
}

roost_code *slabs_take(slab_set *slabs, unsigned *slot)
{
    record_slab *slab = slab_at(slabs->open.next);
    *slot = lowest_bit(slab->free);
    slab->live |= UINT64_C(1) << *slot;
    slab->free &= slab->free - 1;
    if (slab->free == 0) {
        move_to(&slabs->closed, slab);
    }
    return &slab->records[*slot];
}

void slabs_give_back(slab_set *slabs, const roost_allocator *allocator, record_slab *slab,
                     uint64_t slots)
{
    slab->free |= slots;
    list_remove(&slab->link);
    if (slab->free == UINT64_MAX && !list_is_empty(&slabs->open)) {
        release(allocator, slab, sizeof *slab);
    } else {
        list_append(&slabs->open, &slab->link);
    }
}
