/* Fills Mono's table the way its JIT does, with the smallest records that it has. */
#include "peers/mono.h"

MonoDomain *mono_jit_init(const char *name);

/* Internal to Mono 6.8: only the static library has them. */
int mono_jit_info_size(int flags, int clauses, int holes);
void mono_jit_info_init(MonoJitInfo *info, MonoMethod *method, uint8_t *code, int code_size,
                        int flags, int clauses, int holes);
void mono_jit_info_table_add(MonoDomain *domain, MonoJitInfo *info);

MonoDomain *mono_peer_start(void)
{
    MonoDomain *domain = mono_jit_init("bench");
    check(domain != NULL, "Mono did not start");
    return domain;
}

void mono_peer_register(MonoDomain *domain, const function_set *functions)
{
    size_t info_size = (size_t)mono_jit_info_size(0, 0, 0);
    for (uint32_t token = 0; token < functions->count; token++) {
        const function_record *record = &functions->records[token];
        MonoJitInfo *info = allocate(1, info_size);
        mono_jit_info_init(info, mono_peer_method(token), (uint8_t *)record->start,
                           (int)record->size, 0, 0, 0);
        mono_jit_info_table_add(domain, info);
    }
}

void mono_peer_check_records(MonoDomain *domain, const function_set *functions)
{
    for (uint32_t token = 0; token < functions->count; token++) {
        function_record record = functions->records[token];
        function_check_record(mono_peer_find(domain, record.start), record);
        function_check_record(mono_peer_find(domain, record.start + record.size - 1), record);
    }
}
