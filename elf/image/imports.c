/* Makes the imports of an image that is being saved, and names them for the writer. */
#include "base/report.h"
#include "image/saving.h"

#include <inttypes.h>
#include <stdio.h>

#define LONGEST_PREFIX 48 /* a word and a number */

static import new_import(import_role role, const char *name)
{
    return (import){.stand_in = {.name = name, .kind = SYMBOL_IMPORT}, .role = role};
}

void imports_begin(saving *job)
{
    for (own_import which = 0; which < OWN_IMPORT_COUNT; which++) {
        job->own[which] = new_import(IMPORT_OWN, own_import_names[which]);
    }
}

roost_status import_create(link_round *round, import_role role, const char *name, symbol **result)
{
    import *created = ARENA_NEW(&round->linker->memory, import, 1);
    if (!created) {
        return FAIL_MEMORY();
    }
    import **list = role < IMPORT_NUMBER ? &round->saving->named : &round->saving->numbered;
    *created = new_import(role, name);
    created->next = *list;
    *list = created;
    *result = &created->stand_in;
    return ROOST_OK;
}

roost_status import_number(link_round *round, uint64_t number, symbol **result)
{
    for (import *known = round->saving->numbered; known; known = known->next) {
        if (known->role == IMPORT_NUMBER && known->number == number) {
            *result = &known->stand_in;
            return ROOST_OK;
        }
    }
    TRY(import_create(round, IMPORT_NUMBER, "", result));
    import_of(*result)->number = number;
    return ROOST_OK;
}

void import_require(symbol *stand_in)
{
    import *item = import_of(stand_in);
    if (item->role == IMPORT_WEAK) {
        item->role = IMPORT_HOST;
    } else if (item->role == IMPORT_WEAK_THREAD) {
        item->role = IMPORT_THREAD;
    }
}

roost_status import_give_name(void *user, roost_naming *naming)
{
    saving *job = user;
    const import *item = (const import *)naming->value;
    const char *subject = item->stand_in.name;
    if (item->role == IMPORT_HOST && subject[0] != '\0' && !strchr(subject, ' ')) {
        naming->name = subject;
        return ROOST_OK;
    }
    const size_t size = LONGEST_PREFIX + strlen(subject);
    char *name = scratch_reserve(&job->name, size, 0);
    if (!name) {
        return FAIL_MEMORY();
    }
    const char *word = import_words[item->role];
    if (item->role < IMPORT_NUMBER) {
        (void)snprintf(name, size, "%s%s", word, subject);
    } else if (item->role == IMPORT_INDIRECT) {
        (void)snprintf(name, size, "%s%" PRIxPTR " %s", word,
                       symbol_address(item->resolver) - job->code.start, subject);
    } else {
        (void)snprintf(name, size, "%s%" PRIx64, word, item->number);
    }
    naming->name = name;
    return ROOST_OK;
}
