/* Objects, metadata and symbols that saved code holds: when they are resolved, and how they move.
 */
#include "image/host.h"
#include "stack/heap.h"

#define OBJECTS 3

static model_heap heap;

static const char *object_name(uint32_t object)
{
    static const char *const names[OBJECTS] = {"first", "second", "third"};
    return names[object];
}

static void bind_objects(void)
{
    for (uint32_t i = 0; i < OBJECTS; i++) {
        bind_name(object_name(i), object_address(i, heap.epoch));
    }
}

static void collect(void)
{
    ensure_ok(roost_update_all(host.test->runtime, &heap.collector));
    heap.epoch++;
    bind_objects();
}

static void collect_in_resolver(roost_import *import)
{
    (void)import;
    collect();
}

/* A unit whose functions, named as the objects, each give their object plus its number. */
static void add_holders(const char *module)
{
    roost_builder *builder = host.test->builder;
    roost_builder_reset(builder);
    for (uint32_t i = 0; i < OBJECTS; i++) {
        const procedure code = begin_method(builder, object_name(i), method_in(module, i));
        const roost_target object = roost_to_object(object_address(i, heap.epoch));
        roost_builder_load(builder, convention.results[0], roost_target_plus(object, i));
        emit_epilogue(&code);
    }
    add_unit();
}

static roost_image *open_holders(void)
{
    open_heap(&heap);
    bind_objects();
    add_holders("a");
    add_holders("b");
    return open_image(host.test->root, finish_image());
}

static void assert_holds_objects(const char *module)
{
    for (uint32_t i = 0; i < OBJECTS; i++) {
        const uintptr_t holder = current_code(host.test->root, method_in(module, i));
        assert_int_equal(call(holder, 0), object_address(i, heap.epoch) + i);
        size_t count;
        const uintptr_t *objects = roost_unit_objects(record_at(host.test, holder), &count);
        assert_int_equal(count, OBJECTS);
        assert_int_equal(objects[i], object_address(i, heap.epoch));
    }
    stop_reading(host.test);
}

IMAGE_TEST(objects_are_resolved_for_each_unit_at_its_first_use_and_then_move)
{
    roost_image *image = open_holders();
    collect();
    assert_int_equal(heap.moves, 0);
    assert_int_equal(host.questions, 0);

    assert_holds_objects("a");
    assert_int_equal(host.questions, OBJECTS);
    assert_int_equal(binding_named("first")->kind, ROOST_IMPORT_OBJECT);
    collect();
    assert_holds_objects("a");
    assert_holds_objects("b");
    collect();
    assert_holds_objects("a");
    assert_holds_objects("b");
    assert_int_equal(host.questions, 2 * OBJECTS);

    roost_image_close(image);
    heap.moves = 0;
    collect();
    assert_int_equal(heap.moves, 0);
}

IMAGE_TEST(objects_of_a_half_prepared_unit_move_when_the_resolver_collects)
{
    open_holders();
    host.hook = collect_in_resolver;
    assert_holds_objects("a");
    assert_holds_objects("b");
    assert_holds_objects("a");
    assert_int_equal(heap.epoch, 2 * OBJECTS);
}

static void prepare_in_resolver(roost_import *import)
{
    if (strcmp(import->name, "second") == 0) {
        host.hook = collect_in_resolver;
        ensure(current_code(host.test->root, method_in("a", 0)) != 0);
        ensure(current_code(host.test->root, method_in("b", 0)) != 0);
        collect();
    }
}

IMAGE_TEST(resolver_may_prepare_another_unit_and_the_very_one_that_it_serves)
{
    open_holders();
    host.hook = prepare_in_resolver;
    assert_holds_objects("a");
    collect();
    assert_holds_objects("a");
    assert_holds_objects("b");
}

static void fail_third(roost_import *import)
{
    collect_in_resolver(import);
    binding_named("third")->status = ROOST_ERROR_CLIENT;
}

IMAGE_TEST(unit_whose_import_failed_is_passed_over_and_asks_again)
{
    roost_image *image = open_holders();
    host.hook = fail_third;
    uintptr_t address;
    assert_status(roost_image_find_method(image, method_in("a", 0), &address), ROOST_ERROR_CLIENT);
    assert_contains(roost_error_message(), "the host declines");
    assert_int_equal(current_code(test->root, method_in("a", 0)), 0);
    assert_ok(roost_runtime_verify(test->runtime));
    host.hook = NULL;
    collect();
    collect();
    assert_holds_objects("a");
}

IMAGE_TEST(lookup_passes_over_a_unit_that_cannot_be_prepared_to_an_earlier_image)
{
    static uint64_t word;
    const roost_method method = method_in("m", 1);
    draft_constant("earlier", method, 1);
    add_unit();
    open_image(test->root, finish_image());
    bind_name("word", (uintptr_t)&word)->status = ROOST_ERROR_CLIENT;
    draft_loader("later", method, roost_to_metadata((uintptr_t)&word));
    add_unit();
    open_image(test->root, finish_image());
    assert_int_equal(call(current_code(test->root, method), 0), 1);
    assert_int_equal(call_entry(entry_for(test->root, method), 0), 1);
    binding_named("word")->status = ROOST_OK;
    assert_int_equal(call(current_code(test->root, method), 0), (uintptr_t)&word);
}

IMAGE_TEST(objects_of_a_retired_unit_still_move)
{
    open_holders();
    const uintptr_t holder = current_code(test->root, method_in("a", 0));
    roost_pin *pin;
    assert_ok(roost_code_pin(test->runtime, handle_at(holder), &pin));
    assert_ok(roost_code_retire(test->runtime, handle_at(holder)));
    assert_ok(roost_reclaim(test->runtime));
    collect();
    assert_int_equal(call(holder, 0), object_address(0, heap.epoch));
    roost_pin_release(pin);
}

static void count_metadata(void *user, const roost_code *code, uintptr_t metadata)
{
    ensure(roost_code_user(code) == &host && metadata == binding_named("x")->value);
    ++*(size_t *)user;
}

IMAGE_TEST(first_answer_for_metadata_or_a_symbol_serves_the_whole_image)
{
    static uint64_t words[3];
    bind_name("x", (uintptr_t)&words[0]);
    for (uint32_t i = 0; i < 4; i++) {
        const uintptr_t x = (uintptr_t)&words[0];
        draft_loader("load", method_in("m", i), i < 2 ? roost_to_metadata(x) : roost_to_address(x));
        add_unit();
    }
    open_image(test->root, finish_image());

    /* One name is two imports if it is of two kinds. */
    for (uint32_t i = 4; i-- > 0;) {
        binding *x = bind_name("x", (uintptr_t)&words[i < 2 ? 1 : 2]);
        assert_int_equal(call(current_code(test->root, method_in("m", i)), 0), x->value);
        assert_int_equal(x->questions, i % 2);
        assert_true(i % 2 == 0 || x->kind == (i < 2 ? ROOST_IMPORT_METADATA : ROOST_IMPORT_SYMBOL));
        size_t visits = 0;
        roost_visit_metadata(test->runtime, count_metadata, &visits);
        assert_int_equal(visits, i < 2 ? 2 - i : 0);
    }
}

IMAGE_TEST(only_a_symbol_can_be_zero)
{
    static uint64_t word;
    static roost_target (*const makers[])(uintptr_t) = {roost_to_address, roost_to_object,
                                                        roost_to_metadata};
    for (size_t i = 0; i < LENGTH_OF(makers); i++) {
        bind_name("weak", (uintptr_t)&word);
        for (uint32_t token = 0; token < 2; token++) {
            draft_loader("load", method_in("m", token), makers[i]((uintptr_t)&word));
            add_unit();
        }
        roost_image *image = open_image(test->root, finish_image());
        const binding *weak = bind_name("weak", 0);
        for (uint32_t token = 0; token < 2; token++) {
            uintptr_t address;
            const roost_status status =
                roost_image_find_method(image, method_in("m", token), &address);
            assert_int_equal(status == ROOST_OK, i == 0);
            assert_true(i == 0 ? call(address, 0) == 0 : !!strstr(roost_error_message(), "weak"));
        }
        assert_true(i == 0 || weak->questions == 2);
    }
}

IMAGE_TEST(without_a_resolver_every_import_fails_and_is_named)
{
    static uint64_t word;
    bind_name("orphan", (uintptr_t)&word);
    draft_loader("load", NO_METHOD, roost_to_address((uintptr_t)&word));
    add_unit();
    const saved_image saved = finish_image();
    roost_image *image;
    assert_ok(roost_image_open_memory(test->root, saved.bytes, saved.size, NULL, &image));
    uintptr_t address;
    assert_status(roost_image_find_name(image, "load", &address), ROOST_ERROR_SYMBOL);
    assert_contains(roost_error_message(), "orphan");
}

static uint64_t pick_second(uint64_t ignored, uint64_t object)
{
    (void)ignored;
    return object;
}

static uint64_t call_with_object(uintptr_t function)
{
    uint64_t result;
    const uint64_t arguments[] = {0, object_address(0, heap.epoch)};
    assert_ok(roost_call(host.stack, function, arguments, 2, &result));
    return result;
}

IMAGE_TEST(signature_of_a_call_is_saved_so_its_arguments_move_while_it_is_resolved)
{
    open_heap(&heap);
    const roost_signature *signature;
    assert_ok(roost_signature_intern(
        test->runtime, ROOST_OPTIONS(roost_signature_options, .references = 2), &signature));
    bind_name("pick", (uintptr_t)pick_second)->signature = signature;
    draft_caller("by name", NO_METHOD, roost_to_runtime((uintptr_t)pick_second));
    add_unit();

    /* The callee's unit has an object to resolve, and the entry's own signature is taken. */
    roost_entry *entry;
    assert_ok(roost_entry_for_method(test->root, method_in("m", 1), signature, &entry));
    draft_caller("by method", NO_METHOD, roost_to_site(entry));
    add_unit();
    bind_objects();
    draft_caller("callee", method_in("m", 1), roost_to_runtime((uintptr_t)pick_second));
    roost_builder_load(test->builder, 0, roost_to_object(object_address(1, 0)));
    add_unit();
    const saved_image saved = finish_image();

    static const char *const callers[] = {"by name", "by method"};
    for (size_t i = 0; i < LENGTH_OF(callers); i++) {
        restart_host();
        bind_name("pick", (uintptr_t)pick_second);
        const uintptr_t caller = find_name(open_image(test->root, saved), callers[i]);
        const uint32_t epoch = heap.epoch;
        host.hook = collect_in_resolver;
        const uint64_t result = call_with_object(caller);
        assert_int_equal(heap.epoch, epoch + 1 + i);
        assert_int_equal(result, object_address(0, heap.epoch) + 1 + i);
    }
}

static roost_status scan_status;

static void try_to_collect(roost_import *import)
{
    (void)import;
    scan_status = roost_update_all(host.test->runtime, &heap.collector);
}

IMAGE_TEST(call_without_a_signature_cannot_be_scanned_while_it_is_resolved)
{
    open_heap(&heap);
    bind_name("pick", (uintptr_t)pick_second);
    draft_caller("caller", NO_METHOD, roost_to_runtime((uintptr_t)pick_second));
    add_unit();
    host.hook = try_to_collect;
    call_with_object(find_name(open_image(test->root, finish_image()), "caller"));
    assert_status(scan_status, ROOST_ERROR_UNMAPPED);
}
