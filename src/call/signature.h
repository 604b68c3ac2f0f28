/* A runtime's signatures. stack/signature.h has their form. */
#ifndef ROOST_CALL_SIGNATURE_H
#define ROOST_CALL_SIGNATURE_H

#include "stack/signature.h"

extern const roost_signature no_references;

/* Whether a place can hold an argument of 8 bytes. */
bool place_is_argument(roost_place place);

void signatures_destroy(chain_table *signatures, const roost_allocator *allocator);

#endif
