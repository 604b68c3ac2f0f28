/* Imported safepoints: against llvm-readobj for compiled programs, and by hand for rare records. */
#include "harness/heap.h"
#include "harness/test.h"

#define MOST_LOCATIONS 128
#define WORD 8

#ifdef __x86_64__
enum {
    SAVED_A = 3,
    SAVED_B = 12,
    STACK_POINTER = 7,
    FRAME_POINTER = 6,
    CALL_SIZE = 5
};
#else
enum {
    SAVED_A = 19,
    SAVED_B = 20,
    STACK_POINTER = 31,
    FRAME_POINTER = 29,
    CALL_SIZE = 4
};
#endif

#define SLOT(offset) ((roost_place){ROOST_PLACE_SLOT, STACK_POINTER, offset})
#define REGISTER(reg) ((roost_place){ROOST_PLACE_REGISTER, reg, 0})
#define REFERENCE(where) ((roost_root){ROOST_ROOT_REFERENCE, .place = (where)})
#define COMPRESSED(where) ((roost_root){ROOST_ROOT_COMPRESSED, .place = (where)})
#define DERIVED(where, from) ((roost_root){ROOST_ROOT_DERIVED, .place = (where), .base = (from)})

typedef struct root_set {
    roost_root roots[MOST_LOCATIONS];
    size_t count;
} root_set;

static bool same_place(roost_place one, roost_place other)
{
    return one.kind == other.kind && one.reg == other.reg && one.offset == other.offset;
}

static const roost_root *root_in(const roost_root *roots, size_t count, roost_place place)
{
    for (size_t index = 0; index < count; index++) {
        if (same_place(roots[index].place, place)) {
            return &roots[index];
        }
    }
    return NULL;
}

static void check_roots(uintptr_t return_address, const roost_root *expected, size_t count)
{
    roost_safepoint site;
    assert_true(roost_code_safepoint(record_at(return_address - 1), return_address, &site));
    assert_int_equal(site.root_count, count);
    for (size_t index = 0; index < count; index++) {
        const roost_root actual = roost_safepoint_root(&site, index);
        const roost_root *match = root_in(expected, count, actual.place);
        ensure(match);
        assert_int_equal(actual.kind, match->kind);
        assert_true(actual.kind != ROOST_ROOT_DERIVED || same_place(actual.base, match->base));
    }
}

static size_t safepoint_count(uintptr_t function)
{
    size_t count = 0;
    for (roost_safepoint site; roost_code_safepoint_at(record_at(function), count, &site);) {
        count++;
    }
    return count;
}

/* What the compiled programs turned out to hold, so that the tests cannot lose their point. */
typedef enum feature {
    FEATURE_DERIVED = 1,
    FEATURE_REGISTER = 2,
    FEATURE_VECTOR = 4,
    FEATURE_ALLOCA = 8,
    FEATURE_FRAME_POINTER = 16,
    FEATURE_BASE_POINTER = 32,
    FEATURE_OPERANDS = 64,
    EVERY_FEATURE = 127
} feature;

typedef struct listed_location {
    char kind[16];
    roost_place place;
    long number; /* of a constant */
    long size;
} listed_location;

static long number_after(const char *line, const char *label)
{
    const char *found = strstr(line, label);
    return found ? strtol(found + strlen(label), NULL, 10) : 0;
}

static char *next_line_with(char **text, const char *part)
{
    char *line = strsep(text, "\n");
    while (line && !strstr(line, part)) {
        line = strsep(text, "\n");
    }
    ensure(line);
    return line;
}

static listed_location read_location(char **text)
{
    const char *line = next_line_with(text, ", size: ");
    listed_location item = {.number = number_after(line, "Constant "),
                            .size = number_after(line, "size: ")};
    ensure(sscanf(line, " #%*[0-9]: %15s", item.kind) == 1);
    item.place =
        (roost_place){strcmp(item.kind, "Register") == 0 ? ROOST_PLACE_REGISTER : ROOST_PLACE_SLOT,
                      (uint16_t)number_after(line, "R#"), (int32_t)number_after(line, " + ")};
    return item;
}

static void add_lanes(root_set *set, const listed_location *item, const listed_location *base)
{
    for (int32_t offset = 0; offset < item->size && item->kind[0] != 'C'; offset += WORD) {
        roost_root root = base ? DERIVED(item->place, base->place) : REFERENCE(item->place);
        root.place.offset += offset;
        root.base.offset += offset;
        if (!root_in(set->roots, set->count, root.place)) {
            ensure(set->count < MOST_LOCATIONS);
            set->roots[set->count++] = root;
        }
    }
}

static unsigned features_of(const root_set *set)
{
    unsigned features = 0;
    for (size_t index = 0; index < set->count; index++) {
        const roost_place place = set->roots[index].place;
        features |= set->roots[index].kind == ROOST_ROOT_DERIVED ? FEATURE_DERIVED : 0;
        if (place.kind == ROOST_PLACE_REGISTER) {
            features |= FEATURE_REGISTER;
        } else if (place.reg != STACK_POINTER) {
            features |= place.reg == FRAME_POINTER ? FEATURE_FRAME_POINTER : FEATURE_BASE_POINTER;
        }
    }
    return features;
}

static unsigned check_record(char **text, uintptr_t function)
{
    const long offset = number_after(next_line_with(text, "Record ID"), "offset: ");
    const long count = strtol(next_line_with(text, "locations:"), NULL, 10);
    ensure(count >= 3 && count <= MOST_LOCATIONS);
    listed_location items[MOST_LOCATIONS];
    for (long index = 0; index < count; index++) {
        items[index] = read_location(text);
    }
    const long first = 3 + items[2].number;
    unsigned features = first != 3 ? FEATURE_OPERANDS : 0;
    root_set set = {0};
    for (long index = first; index < count; index++) {
        const bool is_alloca = strcmp(items[index].kind, "Direct") == 0;
        features |=
            (is_alloca ? FEATURE_ALLOCA : 0) | (items[index].size > WORD ? FEATURE_VECTOR : 0);
        if (is_alloca || (index - first) % 2 == 0) {
            add_lanes(&set, &items[index], NULL);
        }
    }
    for (long index = first; index + 1 < count; index += 2) {
        if (items[index].kind[0] != 'C') {
            add_lanes(&set, &items[index + 1], &items[index]);
        }
    }
    check_roots(function + (uintptr_t)offset, set.roots, set.count);
    return features | features_of(&set);
}

/* llvm-readobj does not say which function is which, but the relocations do. */
static uintptr_t mapped_function(image object, size_t number)
{
    const Elf64_Rela *relocations = image_contents(object, ".rela.llvm_stackmaps");
    const Elf64_Sym *symbols = image_contents(object, ".symtab");
    const char *names = image_contents(object, ".strtab");
    return address_of(names + symbols[ELF64_R_SYM(relocations[number].r_info)].st_name);
}

static unsigned check_object(const char *program, const char *variant)
{
    char path[64];
    (void)snprintf(path, sizeof path, "%s-%s.o", program, variant);
    restart(LAZY);
    assert_ok(link_files(path));
    const image object = image_read(path);
    (void)snprintf(path, sizeof path, "%s-%s.maps", program, variant);
    const image listing = image_read(path);

    char *text = (char *)listing.bytes;
    const long function_count = number_after(next_line_with(&text, "Num Functions"), ": ");
    long record_counts[MOST_LOCATIONS];
    ensure(function_count > 0 && function_count <= MOST_LOCATIONS);
    for (long index = 0; index < function_count; index++) {
        record_counts[index] = number_after(next_line_with(&text, "Function address"), "count: ");
    }
    unsigned features = 0;
    for (long index = 0; index < function_count; index++) {
        const uintptr_t function = mapped_function(object, (size_t)index);
        assert_int_equal(safepoint_count(function), record_counts[index]);
        for (long left = record_counts[index]; left > 0; left--) {
            features |= check_record(&text, function);
        }
    }
    free(listing.bytes);
    free(object.bytes);
    return features;
}

TEST(every_safepoint_has_the_roots_that_llvm_readobj_gives)
{
    static const char *const variants[] = {MANAGED_VARIANTS};
    static const char *const programs[] = {"trees", "arrays", "frames", "vectors", "exceptions"};
    heap_offer();
    unsigned features = 0;
    for (size_t variant = 0; variant < LENGTH_OF(variants); variant++) {
        for (size_t program = 0; program < LENGTH_OF(programs); program++) {
            features |= check_object(programs[program], variants[variant]);
        }
    }
    assert_int_equal(features, EVERY_FEATURE);
}

#define assert_roots(number, ...)                                                                  \
    do {                                                                                           \
        const roost_root expected[] = {__VA_ARGS__};                                               \
        check_roots(address_of("rare") + (number)*CALL_SIZE, expected, LENGTH_OF(expected));       \
    } while (0)

TEST(a_base_is_a_reference_and_the_first_of_several_counts)
{
    assert_ok(link_files("rare_maps.o"));
    assert_roots(1, REFERENCE(SLOT(0)), REFERENCE(SLOT(8)), DERIVED(SLOT(16), SLOT(8)));
    assert_roots(2, REFERENCE(SLOT(8)), REFERENCE(SLOT(16)), DERIVED(SLOT(0), SLOT(16)));
}

TEST(operands_constants_and_what_derives_from_them_are_no_roots)
{
    assert_ok(link_files("rare_maps.o"));
    assert_roots(3, REFERENCE(SLOT(0)));
    check_roots(address_of("rare") + 8 * CALL_SIZE, NULL, 0);
}

TEST(narrow_locations_are_compressed_and_wide_ones_are_vectors)
{
    assert_ok(link_files("rare_maps.o"));
    assert_roots(4, COMPRESSED(SLOT(4)), COMPRESSED(REGISTER(SAVED_A)));
    assert_roots(5, REFERENCE(SLOT(0)), REFERENCE(SLOT(8)), DERIVED(SLOT(16), SLOT(0)),
                 DERIVED(SLOT(24), SLOT(8)), DERIVED(SLOT(32), SLOT(8)),
                 DERIVED(SLOT(40), SLOT(8)));
}

TEST(of_two_records_with_one_return_address_the_first_stays)
{
    assert_ok(link_files("rare_maps.o"));
    assert_roots(6, REFERENCE(REGISTER(SAVED_A)), DERIVED(REGISTER(SAVED_B), REGISTER(SAVED_A)),
                 REFERENCE(((roost_place){ROOST_PLACE_SLOT, SAVED_B, -8})), REFERENCE(SLOT(24)));
}

TEST(records_of_other_intrinsics_are_not_safepoints)
{
    heap_offer();
    assert_ok(link_files("rare_maps.o shared-O2.o"));
    assert_int_equal(safepoint_count(address_of("rare")), 7);
    assert_int_equal(safepoint_count(address_of("plain_records")), 0);
}

static uintptr_t offset_of_shared_call(const char *files)
{
    restart(EAGER);
    assert_ok(link_files(files));
    const uintptr_t function = address_of("shared");
    roost_safepoint site;
    assert_int_equal(safepoint_count(function), 1);
    assert_true(roost_code_safepoint_at(record_at(function), 0, &site));
    assert_int_equal(site.root_count, 1);
    return site.pc - function;
}

TEST(a_group_has_the_map_of_the_copy_that_is_kept)
{
    heap_offer();
    const uintptr_t plain = offset_of_shared_call("shared-O0.o");
    const uintptr_t optimised = offset_of_shared_call("shared-O2.o");
    assert_int_not_equal(plain, optimised);
    assert_int_equal(offset_of_shared_call("shared-O0.o shared-O2.o"), plain);
    assert_int_equal(offset_of_shared_call("shared-O2.o shared-O0.o"), optimised);
    assert_int_equal(offset_of_shared_call("shared-joined.o"), optimised);
}

TEST(two_different_maps_that_fit_a_strong_function_are_refused)
{
    assert_refused(link_files("rival_maps.o"), ROOST_ERROR_UNSUPPORTED, "rival_maps.o",
                   "two different maps that fit 'contested'");
}

TEST(maps_take_no_memory_and_install_nothing)
{
    heap_offer();
    assert_ok(link_files("exceptions-19-O2.o"));
    assert_null(record_named("exceptions"));
    address_of("exceptions");
    assert_non_null(record_named("exceptions"));
    assert_null(record_named("exception_catch_all"));

    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(roost_elf_dump(rig.linker, ROOST_OPTIONS(roost_dump_options, .stream = stream)));
    assert_int_equal(fclose(stream), 0);
    assert_contains(text, ".text.exception_select");
    assert_null(strstr(text, ".llvm_stackmaps"));
    free(text);
}

TEST(the_pads_of_functions_without_statepoints_are_not_clauses)
{
    restart(INSPECT);
    assert_ok(link_files("cleanup.o trees-14-O2.o cleanup-joined.o"));
    size_t checked = 0;
    for (const roost_code *code = record_named("with_cleanup"); code;
         code = roost_lookup_next(&rig.reader, code)) {
        roost_handler handler;
        for (size_t offset = 0; offset < roost_code_size(code); offset++) {
            assert_false(roost_code_handler(code, roost_code_start(code) + offset, 0, &handler));
        }
        checked += strcmp(roost_code_name(code), "with_cleanup") == 0;
    }
    assert_int_equal(checked, 2);
}

static roost_status link_damaged(const char *file, const char *section, size_t offset, uint8_t byte)
{
    const image object = image_read(file);
    ((uint8_t *)image_contents(object, section))[offset] = byte;
    const roost_status status =
        roost_elf_add_memory(rig.linker, "damaged.o", object.bytes, object.size, 0);
    free(object.bytes);
    return status != ROOST_OK ? status : roost_elf_link(rig.linker);
}

TEST(damaged_maps_are_refused_by_name)
{
    enum {
        RECORD = 48,
        OPERAND_COUNT = RECORD + 16 + 2 * 12 + 8,
        BASE = RECORD + 16 + 3 * 12,
        DERIVED = BASE + 12
    };
    static const struct {
        size_t offset;
        uint8_t byte;
        roost_status status;
        const char *cause;
    } cases[] = {
        {0, 2, ROOST_ERROR_UNSUPPORTED, ".llvm_stackmaps has version 2"},
        {4, 200, ROOST_ERROR_FORMAT, ".llvm_stackmaps is malformed"},
        {12, 2, ROOST_ERROR_FORMAT, ".llvm_stackmaps is malformed"},
        {32, 2, ROOST_ERROR_FORMAT, ".llvm_stackmaps is malformed"},
        {RECORD + 8, 2, ROOST_ERROR_FORMAT, "does not match the calls of 'plain'"},
        {RECORD + 9, 1, ROOST_ERROR_FORMAT, "does not match the calls of 'plain'"},
        {RECORD + 14, 99, ROOST_ERROR_FORMAT, ".llvm_stackmaps is malformed"},
        {OPERAND_COUNT, 1, ROOST_ERROR_FORMAT, "not those of a statepoint"},
        {OPERAND_COUNT, 3, ROOST_ERROR_FORMAT, "not those of a statepoint"},
        {BASE, 6, ROOST_ERROR_FORMAT, ".llvm_stackmaps is malformed"},
        {BASE, 1, ROOST_ERROR_UNSUPPORTED, "a register that cannot hold one"},
        {BASE + 2, 3, ROOST_ERROR_UNSUPPORTED, "the size of no pointer"},
        {BASE + 2, 16, ROOST_ERROR_UNSUPPORTED, "differ in size"},
        {BASE + 4, 99, ROOST_ERROR_UNSUPPORTED, "a register that cannot hold one"},
        {BASE + 8, 1, ROOST_ERROR_UNSUPPORTED, "misaligned"},
        {BASE + 8, 4, ROOST_ERROR_UNSUPPORTED, "two roots overlap"},
        {DERIVED + 2, 4, ROOST_ERROR_UNSUPPORTED, "only 32 bits"},
    };
    for (size_t index = 0; index < LENGTH_OF(cases); index++) {
        assert_refused(
            link_damaged("plain_map.o", ".llvm_stackmaps", cases[index].offset, cases[index].byte),
            cases[index].status, "damaged.o", cases[index].cause);
    }
    assert_ok(link_files("plain_map.o"));
}

TEST(damaged_exception_tables_are_refused_by_name)
{
    static const char *const table = ".gcc_except_table.exception_clean";
    heap_offer();
    assert_refused(link_damaged("exceptions-19-O2.o", table, 0, 0), ROOST_ERROR_UNSUPPORTED,
                   "damaged.o", "'exception_clean'");
    assert_refused(link_damaged("exceptions-19-O2.o", table, 3, 0x7f), ROOST_ERROR_FORMAT,
                   "damaged.o", "'exception_clean'");
    assert_ok(link_files("exceptions-19-O2.o"));
}
