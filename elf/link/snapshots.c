/* Decides whether a round's deoptimisation operands become snapshots, and makes room for them. */
#include "link/round.h"

#include "base/report.h"

static roost_status count_snapshots(const function *item, size_t *count)
{
    for (size_t index = 0; item->map && index < item->map->site_count; index++) {
        const safepoint *site = &item->map->sites[index];
        if (site->state && site->state->fault) {
            return FAIL(ROOST_ERROR_UNSUPPORTED, item->home->owner->name,
                        "the statepoint at %s+%#x cannot be deoptimised: %s",
                        item->name ? item->name : item->home->name, site->offset - item->offset,
                        site->state->fault);
        }
        *count += site->state != NULL;
    }
    return ROOST_OK;
}

/* Detours lie between a unit's code and its veneers, and share one veneer of their own. */
static roost_status add_detours(link_round *round, section *code)
{
    size_t count = 0;
    for (uint32_t index = 0; index < code->function_count; index++) {
        TRY(count_snapshots(&code->functions[index], &count));
    }
    if (count != 0) {
        const uint64_t size =
            align_up(count * ROOST_DETOUR_SIZE, ROOST_VENEER_SIZE) + ROOST_VENEER_SIZE;
        code->veneer_count += (uint32_t)(size / ROOST_VENEER_SIZE);
        round->code_bound += size;
    }
    return ROOST_OK;
}

static bool has_frame_states(const link_round *round)
{
    for (const object *input = round->objects; input; input = input->next) {
        if (input->has_frame_states) {
            return true;
        }
    }
    return false;
}

roost_status plan_snapshots(link_round *round)
{
    if (!has_frame_states(round)) {
        return ROOST_OK;
    }
    uintptr_t deoptimiser = 0;
    const roost_status status = roost_deoptimiser(round->linker->runtime, &deoptimiser);
    if (status == ROOST_ERROR_STATE) {
        return ROOST_OK; /* the runtime has no `deoptimise` */
    }
    if (status != ROOST_OK) {
        return FAIL(status, round->objects->name, "cannot prepare for deoptimisation: %s",
                    roost_error_message());
    }
    round->has_snapshots = true;
    for (section *part = round->sections; part; part = part->next) {
        TRY(add_detours(round, part));
    }
    return ROOST_OK;
}
