/* From a snapshot's return address to its detour, and back. */
#ifndef ROOST_CODE_SPECULATION_H
#define ROOST_CODE_SPECULATION_H

#include "code/record.h"
#include "meta/snapshot_table.h"

/* The start of the detour, or zero if there is no snapshot at that return address. */
uintptr_t code_detour(const roost_code *code, uintptr_t return_address);

/* The return address that `pc` stands for, or zero if that lies in no detour of this record. */
uintptr_t detour_return_address(const roost_code *code, uintptr_t pc);

#endif
