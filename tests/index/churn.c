/* The writers and the reader. They share only relaxed atomics, so that all the ordering between
 * them is the library's. */
#include "index/churn.h"

#define FOREIGN_START (((uintptr_t)1 << 44) - 500) /* across a boundary of every level */
#define SMALLEST 12
#define LASTING CHURN_WRITERS /* as an owner, after the writers */
#define TOKEN_ATTACHMENT 9

static const char *const names[] = {"ash", "beech", "a cedar of some length"};

/* Odd slots hold registered ranges. Each has a cell of this width for every owner, side by side. */
static const size_t cell_widths[CHURN_SLOTS / 2] = {13, 29, 61, 301, 17, 1201, 41, 127};

static size_t size_for(uint32_t token)
{
    return SMALLEST + (size_t)token;
}

static uintptr_t cell_start(size_t slot, size_t owner)
{
    uintptr_t start = FOREIGN_START + owner * cell_widths[slot / 2];
    for (size_t i = 0; i < slot / 2; i++) {
        start += (LASTING + 1) * cell_widths[i];
    }
    return start;
}

static roost_handle add_piece(churn_writer *writer, roost_domain *domain, size_t slot, size_t owner)
{
    const size_t spare = cell_widths[slot / 2] - SMALLEST;
    const uint32_t token = random_below(&writer->random, spare + 1);
    const uintptr_t foreign_start =
        slot % 2 ? cell_start(slot, owner) + random_below(&writer->random, spare - token + 1) : 0;
    const roost_attachment attachment = {TOKEN_ATTACHMENT, sizeof token, &token};
    const roost_code_info info = {sizeof info,
                                  .name = names[token % LENGTH_OF(names)],
                                  .method = {writer->shared->module, token},
                                  .user = (void *)foreign_start,
                                  .attachments = &attachment,
                                  .attachment_count = 1};
    roost_handle handle;
    if (foreign_start != 0) {
        ensure(roost_code_register(domain, foreign_start, size_for(token), &info, &handle) ==
               ROOST_OK);
    } else {
        ensure(try_install(writer->builder, domain, token, size_for(token), &info, &handle) ==
               ROOST_OK);
    }
    return handle;
}

static void refill(churn_writer *writer, size_t slot)
{
    writer->live[slot] =
        add_piece(writer, writer->domain, slot, (size_t)(writer - writer->shared->writers));
    atomic_store_explicit(&writer->hints[slot], writer->live[slot].address, memory_order_relaxed);
}

void churn_begin(churn *shared, fixture *test)
{
    *shared = (churn){.runtime = test->runtime, .module = new_module(test, "churn")};
    for (size_t i = 0; i < CHURN_WRITERS; i++) {
        churn_writer *writer = &shared->writers[i];
        *writer = (churn_writer){.shared = shared,
                                 .domain = new_domain(test->root, "churn"),
                                 .random = {random_word(&test->random)}};
        assert_ok(roost_builder_create(test->runtime, NULL, &writer->builder));
    }
    for (size_t slot = 0; slot < CHURN_SLOTS; slot++) {
        shared->lasting[slot] = add_piece(&shared->writers[0], test->root, slot, LASTING);
        for (size_t i = 0; i < CHURN_WRITERS; i++) {
            refill(&shared->writers[i], slot);
        }
    }
    /* One more of each kind, so that every lasting piece has a successor close by. */
    add_piece(&shared->writers[0], test->root, 0, LASTING);
    add_piece(&shared->writers[0], test->root, CHURN_SLOTS - 1, LASTING + 1);
}

void churn_end(churn *shared)
{
    for (size_t i = 0; i < CHURN_WRITERS; i++) {
        roost_builder_destroy(shared->writers[i].builder);
    }
}

void churn_step(churn_writer *writer)
{
    roost_runtime *runtime = writer->shared->runtime;
    const size_t slot = random_below(&writer->random, CHURN_SLOTS);
    if (writer->live[slot].address != 0) {
        ensure(roost_code_free(runtime, writer->live[slot]) == ROOST_OK);
    }
    refill(writer, slot);
    if (random_one_in(&writer->random, 16)) {
        roost_runtime_trim(runtime);
    }
    if (random_one_in(&writer->random, 100)) {
        roost_domain_destroy(writer->domain);
        writer->domain = new_domain(roost_runtime_root(runtime), "churn");
        memset(writer->live, 0, sizeof writer->live);
    }
}

static void check_record(const churn *shared, const roost_code *code, uintptr_t pc)
{
    const uint32_t token = roost_code_method(code).token;
    const uint32_t *attached = roost_code_attachment(code, TOKEN_ATTACHMENT, NULL);
    ensure(attached && *attached == token);
    ensure(roost_code_size(code) == size_for(token));
    ensure(pc - roost_code_start(code) < roost_code_size(code));
    ensure(strcmp(roost_code_name(code), names[token % LENGTH_OF(names)]) == 0);
    ensure(roost_domain_runtime(roost_code_domain(code)) == shared->runtime);
    if (!roost_code_user(code)) {
        uint8_t expected[CONSTANT_FUNCTION_CAPACITY];
        const size_t size = encode_constant_function(expected, token);
        ensure(memcmp((const void *)roost_code_start(code), expected, size) == 0);
    }
}

void churn_probe(churn *shared, void (*meanwhile)(void))
{
    const size_t turn = atomic_fetch_add_explicit(&shared->probes, 1, memory_order_relaxed);
    const size_t slot = turn % CHURN_SLOTS;
    churn_writer *writer = &shared->writers[turn / CHURN_SLOTS % CHURN_WRITERS];
    const uintptr_t pc =
        atomic_load_explicit(&writer->hints[slot], memory_order_relaxed) + turn % 23;
    roost_reader reader;
    roost_read_begin(shared->runtime, &reader);

    const roost_code *passing = roost_lookup(&reader, pc);
    if (passing) {
        check_record(shared, passing, pc);
    }
    if (meanwhile) {
        meanwhile();
    }
    const roost_code *lasting = roost_lookup_handle(&reader, shared->lasting[slot]);
    ensure(lasting);
    const uintptr_t last_byte = roost_code_start(lasting) + roost_code_size(lasting) - 1;
    ensure(roost_lookup(&reader, last_byte) == lasting);
    ensure(roost_lookup(&reader, last_byte - turn / CHURN_SLOTS % roost_code_size(lasting)) ==
           lasting);
    check_record(shared, lasting, last_byte);
    const roost_code *next = roost_lookup_next(&reader, lasting);
    ensure(next && roost_code_start(next) - last_byte - 1 < MIB);
    check_record(shared, next, roost_code_start(next));
    if (passing) {
        check_record(shared, passing, pc);
        atomic_fetch_add_explicit(&shared->sightings, 1, memory_order_relaxed);
    }
    roost_read_end(&reader);
}
