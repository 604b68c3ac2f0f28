/* Reading the safepoints, origins and clauses of installed code. */
#ifndef ROOST_CODE_ANNOTATIONS_H
#define ROOST_CODE_ANNOTATIONS_H

#include "code/record.h"
#include "meta/clause_table.h"

/* A clause of a unit by its number. */
roost_handler unit_handler(const code_unit *unit, const clause_table *table, uint32_t number);

#endif
