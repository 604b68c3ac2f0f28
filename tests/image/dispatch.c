/* Virtual, table and cached calls from a portable builder, both committed and saved. */
#include "image/types.h"

enum {
    BY_SLOT,
    BY_TABLE,
    BY_CACHE,
    PATH_COUNT
};

/* A sender's token is its path and its flags. */
#define FLAG_SETS 4
#define SENDERS (PATH_COUNT * FLAG_SETS)

static uint32_t flags_of(uint32_t sender)
{
    return (sender & 1 ? ROOST_SITE_TAIL : 0) | (sender & 2 ? ROOST_SITE_NULLABLE : 0);
}

static void draft_sender(const roost_dispatcher *dispatcher, uint32_t sender)
{
    roost_builder *builder = host.test->builder;
    const uint32_t flags = flags_of(sender);
    roost_builder_reset(builder);
    roost_builder_begin_function(builder,
                                 ROOST_OPTIONS(roost_code_info, .method = method_in("m", sender)));
    if (!(flags & ROOST_SITE_TAIL)) {
        emit_enter_frame(builder);
    }
    if (sender / FLAG_SETS == BY_SLOT) {
        roost_builder_virtual_call(builder, dispatcher, VIRTUAL_SLOT, flags);
    } else if (sender / FLAG_SETS == BY_TABLE) {
        roost_builder_table_call(builder, dispatcher, INTERFACE_KEY, flags);
    } else {
        roost_builder_cached_call(builder, dispatcher, INTERFACE_KEY, flags);
    }
    emit_leave_frame(builder);
    emit_return(builder);
}

static saved_image save_senders(const roost_dispatcher *dispatcher)
{
    for (uint32_t sender = 0; sender < SENDERS; sender++) {
        draft_sender(dispatcher, sender);
        add_unit();
    }
    return finish_image();
}

static void assert_senders_work(void)
{
    for (uint32_t sender = 0; sender < SENDERS; sender++) {
        const uintptr_t address = current_code(host.test->root, method_in("m", sender));
        for (size_t round = 0; round < 6; round++) {
            const size_t type = round / 2 % TYPE_COUNT;
            assert_int_equal(call(address, instance_of(type)), sender / FLAG_SETS == BY_SLOT
                                                                   ? virtual_result(type)
                                                                   : interface_result(type));
            if (flags_of(sender) & ROOST_SITE_NULLABLE) {
                assert_int_equal(call(address, 0), 0);
                assert_one_call_failed(ROOST_ERROR_NULL, "");
            }
        }
    }
}

IMAGE_TEST(portable_dispatch_works_when_it_is_committed)
{
    for (int is_compressed = 0; is_compressed < 2; is_compressed++) {
        restart_host();
        const roost_dispatcher *dispatcher = furnish_types(0, is_compressed);
        for (uint32_t sender = 0; sender < SENDERS; sender++) {
            draft_sender(dispatcher, sender);
            commit(test);
        }
        assert_senders_work();
    }
}

IMAGE_TEST(saved_dispatch_works_with_another_dispatcher_and_another_type_base)
{
    for (int is_compressed = 0; is_compressed < 2; is_compressed++) {
        restart_host();
        const saved_image saved = save_senders(furnish_types(0, is_compressed));
        restart_host();
        const roost_dispatcher *dispatcher = furnish_types(1, is_compressed);
        open_image(test->root, saved);
        assert_senders_work();
        assert_int_equal(binding_named("dispatcher")->kind, ROOST_IMPORT_DISPATCHER);
        assert_true(binding_named("dispatcher")->questions < SENDERS / 2);
        assert_same_image(save_senders(dispatcher), saved);
    }
}

IMAGE_TEST(caches_of_a_closed_image_leave_nothing_with_the_dispatcher)
{
    const saved_image saved = save_senders(furnish_types(0, true));
    for (int round = 0; round < 3; round++) {
        roost_image *image = open_image(test->root, saved);
        const uintptr_t sender = current_code(test->root, method_in("m", BY_CACHE * FLAG_SETS));
        assert_int_equal(call(sender, instance_of(1)), interface_result(1));
        roost_image_close(image);
        assert_ok(roost_reclaim(test->runtime));
        assert_ok(roost_runtime_verify(test->runtime));
    }
}
