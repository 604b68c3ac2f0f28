/* Modules, and the way from a method to its current code. */
#include "support/process.h"
#include "support/test.h"

#define MODULES 1000

static roost_handle install_method(fixture *test, roost_domain *domain, roost_method method)
{
    roost_handle handle;
    assert_ok(try_install(test->builder, domain, method.token, 0,
                          ROOST_OPTIONS(roost_code_info, .method = method), &handle));
    return handle;
}

/* The address of the method's current code, or zero. */
static uintptr_t current(fixture *test, const roost_domain *domain, roost_method method)
{
    const roost_code *code = roost_lookup_method(reading(test), domain, method);
    const uintptr_t address = code ? roost_code_start(code) : 0;
    stop_reading(test);
    return address;
}

TEST(module_is_identified_by_its_name_and_its_id)
{
    char name[] = "corlib";
    const roost_module_id zeros = {{0}};
    const roost_module_id other = {.bytes[15] = 1};
    roost_module plain;
    roost_module again;
    roost_module rebuilt;
    assert_ok(roost_module_intern(test->runtime, name, NULL, &plain));
    name[0] = '?';
    assert_ok(roost_module_intern(test->runtime, "corlib", &zeros, &again));
    assert_ok(roost_module_intern(test->runtime, "corlib", &other, &rebuilt));
    assert_int_not_equal(plain, 0);
    assert_int_equal(again, plain);
    assert_int_not_equal(rebuilt, plain);
    assert_int_not_equal(new_module(test, "corlib2"), plain);
    assert_string_equal(roost_module_name(test->runtime, plain), "corlib");
    assert_memory_equal(roost_module_identity(test->runtime, rebuilt), &other, sizeof other);
}

TEST(unknown_modules_have_no_name_and_no_code)
{
    const roost_module known = new_module(test, "known");
    install_method(test, test->root, (roost_method){known, 0});
    const roost_module unknown[] = {0, known + 1, known + (UINT32_C(1) << 24), UINT32_MAX};
    for (size_t i = 0; i < LENGTH_OF(unknown); i++) {
        assert_null(roost_module_name(test->runtime, unknown[i]));
        assert_null(roost_module_identity(test->runtime, unknown[i]));
        assert_int_equal(current(test, test->root, (roost_method){unknown[i], 0}), 0);
    }
}

typedef struct interner {
    roost_runtime *runtime;
    roost_module modules[MODULES];
} interner;

static void *intern_all(void *argument)
{
    interner *own = argument;
    for (size_t i = 0; i < MODULES; i++) {
        char name[16];
        snprintf(name, sizeof name, "%zu", i);
        ensure(roost_module_intern(own->runtime, name, NULL, &own->modules[i]) == ROOST_OK);
    }
    return NULL;
}

TEST(threads_agree_on_modules_whose_names_never_move)
{
    const char *early = roost_module_name(test->runtime, new_module(test, "early"));
    interner first = {.runtime = test->runtime};
    interner second = first;
    const pthread_t thread = start_thread(intern_all, &first);
    intern_all(&second);
    join_thread(thread);
    assert_memory_equal(first.modules, second.modules, sizeof first.modules);
    for (size_t i = 0; i < MODULES; i++) {
        assert_int_equal(strtoul(roost_module_name(test->runtime, first.modules[i]), NULL, 10), i);
    }
    assert_string_equal(early, "early");
}

TEST(last_installed_version_is_current_and_older_ones_never_return)
{
    const roost_method method = {new_module(test, "module"), 1};
    assert_int_equal(current(test, test->root, method), 0);
    roost_handle versions[3];
    for (size_t i = 0; i < LENGTH_OF(versions); i++) {
        versions[i] = install_method(test, test->root, method);
        assert_int_equal(current(test, test->root, method), versions[i].address);
    }
    assert_ok(roost_code_free(test->runtime, versions[0]));
    assert_int_equal(current(test, test->root, method), versions[2].address);
    assert_ok(roost_code_free(test->runtime, versions[2]));
    assert_int_equal(current(test, test->root, method), 0);
    assert_false(is_gone(test->runtime, versions[1]));
}

TEST(stub_of_a_method_is_not_its_current_code)
{
    const roost_method method = {new_module(test, "module"), 1};
    const roost_handle function = install_method(test, test->root, method);
    roost_handle stub;
    assert_ok(try_install(test->builder, test->root, 0, 0,
                          ROOST_OPTIONS(roost_code_info, .method = method, .kind = ROOST_CODE_STUB),
                          &stub));
    assert_int_equal(current(test, test->root, method), function.address);
    assert_ok(roost_code_free(test->runtime, stub));
    assert_int_equal(current(test, test->root, method), function.address);
}

TEST(failed_commit_leaves_the_current_version_in_place)
{
    restart_with(test, (roost_runtime_options){.budget = page_bytes()});
    const roost_method method = {new_module(test, "module"), 1};
    const roost_handle function = install_method(test, test->root, method);
    assert_status(try_install(test->builder, test->root, 0, page_bytes(),
                              ROOST_OPTIONS(roost_code_info, .method = method), NULL),
                  ROOST_ERROR_BUDGET);
    assert_int_equal(current(test, test->root, method), function.address);
}

TEST(random_versions_in_a_tree_of_domains_match_the_model)
{
    enum {
        DOMAINS = 4,
        METHODS = 40,
        SLOTS = 120
    };
    static const int parents[DOMAINS] = {-1, 0, 1, 0};
    roost_domain *domains[DOMAINS] = {test->root};
    for (size_t i = 1; i < DOMAINS; i++) {
        domains[i] = new_domain(domains[parents[i]], NULL);
    }
    const roost_module modules[] = {new_module(test, "first"), new_module(test, "second")};
    roost_method methods[METHODS];
    for (uint32_t i = 0; i < METHODS; i++) {
        methods[i] = (roost_method){modules[i % 2], i < METHODS / 2 ? i / 2 : (i / 2) << 27 | 1};
    }

    uintptr_t model[DOMAINS][METHODS] = {{0}};
    struct {
        roost_handle handle;
        uintptr_t *current;
    } live[SLOTS] = {0};
    for (size_t step = 1; step <= repetitions(10000); step++) {
        const size_t slot = random_below(&test->random, SLOTS);
        const size_t method = random_below(&test->random, METHODS);
        if (live[slot].current) {
            assert_ok(roost_code_free(test->runtime, live[slot].handle));
            if (*live[slot].current == live[slot].handle.address) {
                *live[slot].current = 0;
            }
            live[slot].current = NULL;
        } else {
            const size_t domain = random_below(&test->random, DOMAINS);
            live[slot].handle = install_method(test, domains[domain], methods[method]);
            live[slot].current = &model[domain][method];
            *live[slot].current = live[slot].handle.address;
        }
        for (int domain = 0; domain < DOMAINS; domain++) {
            int owner = domain;
            while (owner > 0 && model[owner][method] == 0) {
                owner = parents[owner];
            }
            assert_int_equal(current(test, domains[domain], methods[method]), model[owner][method]);
        }
        if (step % 200 == 0) {
            assert_ok(roost_runtime_verify(test->runtime));
        }
    }
}
