/* Reading, writing and checking lists of features. */
#include "image/features.h"

#include "arch/feature.h"

#define SEPARATORS ", "
#define LONGEST_SHOWN 64

typedef struct list_item {
    const char *start;
    size_t size;
} list_item;

/* Start with the list and size zero. Returns false at the end. */
static bool next_item(list_item *item)
{
    item->start += item->size;
    item->start += strspn(item->start, SEPARATORS);
    item->size = strcspn(item->start, SEPARATORS);
    return item->size != 0;
}

static bool item_is(list_item item, const char *name)
{
    return strncmp(item.start, name, item.size) == 0 && name[item.size] == '\0';
}

/* Its name is NULL if there is none. */
static const processor_feature *feature_named(list_item item)
{
    const processor_feature *feature = arch_features;
    while (feature->name && !item_is(item, feature->name)) {
        feature++;
    }
    return feature;
}

static bool group_has(const feature_group *group, const char *name)
{
    list_item member = {group->members, 0};
    while (next_item(&member) && !item_is(member, name)) {
    }
    return member.size != 0;
}

static roost_status add_item(list_item item, uint64_t *mask)
{
    const feature_group *group = arch_feature_groups;
    while (group->name && !item_is(item, group->name)) {
        group++;
    }
    const bool is_native = item_is(item, "native");
    if (!is_native && !group->name && !feature_named(item)->name) {
        return roost_fail(ROOST_ERROR_ARGUMENT,
                          "processors of this architecture have no feature '%.*s'",
                          (int)size_min(item.size, LONGEST_SHOWN), item.start);
    }
    for (unsigned i = 0; arch_features[i].name; i++) {
        const processor_feature *feature = &arch_features[i];
        const bool is_meant = is_native     ? arch_has_feature(feature)
                              : group->name ? group_has(group, feature->name)
                                            : item_is(item, feature->name);
        *mask |= (uint64_t)is_meant << i;
    }
    return ROOST_OK;
}

roost_status features_parse(const char *list, uint64_t *mask)
{
    roost_status status = ROOST_OK;
    *mask = 0;
    for (list_item item = {list ? list : "", 0}; status == ROOST_OK && next_item(&item);) {
        status = add_item(item, mask);
    }
    return status;
}

bool features_write(buffer *out, const roost_allocator *allocator, uint64_t mask)
{
    bool fits = mask != 0 || buffer_append(out, allocator, "", 1);
    for (; fits && mask != 0; mask &= mask - 1) {
        const char *name = arch_features[lowest_bit(mask)].name;
        fits = buffer_append(out, allocator, name, strlen(name)) &&
               buffer_append(out, allocator, is_power_of_two(mask) ? "" : ",", 1);
    }
    return fits;
}

roost_status features_check(const char *list)
{
    for (list_item item = {list, 0}; next_item(&item);) {
        const processor_feature *feature = feature_named(item);
        if (!feature->name || !arch_has_feature(feature)) {
            return roost_fail(ROOST_ERROR_PROCESSOR, "the image needs %.*s, which this %s",
                              (int)size_min(item.size, LONGEST_SHOWN), item.start,
                              feature->name ? "processor lacks" : "release does not know");
        }
    }
    return ROOST_OK;
}
