/* Makes sets of functions and checks what becomes of them. */
#include "work/functions.h"

#include "harness/check.h"
#include "harness/random.h"
#include "work/encode.h"

#include <inttypes.h>
#include <stdlib.h>

static uint8_t *encode_largest_function(void)
{
    uint8_t *code = allocate(FUNCTION_MAX_SIZE, 1);
    size_t last = FUNCTION_MAX_SIZE - ENCODE_STEP_SIZE;
    for (size_t offset = 0; offset < last; offset += ENCODE_STEP_SIZE) {
        encode_increment_argument(code + offset);
    }
    encode_return_argument(code + last);
    return code;
}

function_set functions_create(uint32_t count, uint32_t min_size, uint32_t max_size)
{
    check(FUNCTION_MIN_SIZE <= min_size && min_size <= max_size && max_size <= FUNCTION_MAX_SIZE &&
              min_size % ENCODE_STEP_SIZE == 0,
          "there are no functions of that size");
    function_record *records = allocate(count, sizeof *records);
    uint32_t sizes = (max_size - min_size) / ENCODE_STEP_SIZE + 1;
    for (uint32_t token = 0; token < count; token++) {
        records[token].size = min_size + random_below(sizes) * ENCODE_STEP_SIZE;
        records[token].token = token;
    }
    return (function_set){records, count, encode_largest_function()};
}

void functions_destroy(function_set *functions)
{
    free(functions->records);
    free(functions->code);
}

static inline void check_call(uintptr_t address, const function_record *record)
{
    uint64_t (*function)(uint64_t) = (uint64_t(*)(uint64_t))address;
    uint64_t increments = record->size / ENCODE_STEP_SIZE - 1;
    if (function(record->token) != record->token + increments) {
        fail("function %" PRIu32 " gave a wrong answer", record->token);
    }
}

void function_check_call(uintptr_t address, const function_record *record)
{
    check_call(address, record);
}

void functions_check_calls(const function_set *functions)
{
    for (uint32_t token = 0; token < functions->count; token++) {
        check_call(functions->records[token].start, &functions->records[token]);
    }
}

void functions_check_calls_through(const function_set *functions, const uintptr_t *addresses)
{
    for (uint32_t token = 0; token < functions->count; token++) {
        check_call(addresses[token], &functions->records[token]);
    }
}

void function_check_record(function_record found, function_record expected)
{
    if (found.start != expected.start || found.size != expected.size ||
        found.token != expected.token) {
        fail("found function %" PRIu32 " of %" PRIu32 " bytes at %#" PRIxPTR
             " instead of function %" PRIu32 " of %" PRIu32 " bytes at %#" PRIxPTR,
             found.token, found.size, found.start, expected.token, expected.size, expected.start);
    }
}
