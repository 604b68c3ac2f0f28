/* Making the targets of relocations. */
#include <roost/entry.h>
#include <roost/site.h>

roost_target roost_to_label(roost_label label)
{
    return (roost_target){ROOST_TARGET_INTERNAL, label, 0};
}

roost_target roost_to_address(uintptr_t address)
{
    return (roost_target){ROOST_TARGET_EXTERNAL, address, 0};
}

roost_target roost_to_runtime(uintptr_t function)
{
    return (roost_target){ROOST_TARGET_RUNTIME, function, 0};
}

roost_target roost_to_entry(const roost_entry *entry)
{
    return (roost_target){ROOST_TARGET_ENTRY, roost_entry_address(entry), 0};
}

roost_target roost_to_site(const roost_entry *entry)
{
    return (roost_target){ROOST_TARGET_SITE, roost_entry_address(entry), 0};
}

roost_target roost_to_object(uintptr_t object)
{
    return (roost_target){ROOST_TARGET_OBJECT, object, 0};
}

roost_target roost_to_metadata(uintptr_t metadata)
{
    return (roost_target){ROOST_TARGET_METADATA, metadata, 0};
}

roost_target roost_target_plus(roost_target target, int64_t addend)
{
    target.addend = (int64_t)((uint64_t)target.addend + (uint64_t)addend);
    return target;
}
