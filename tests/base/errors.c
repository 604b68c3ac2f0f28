/* Error messages: their text, their limit and their thread. */
#include "support/process.h"
#include "support/test.h"

TEST(failing_returns_the_status_and_formats_the_message)
{
    assert_status(roost_fail(ROOST_ERROR_CLIENT, "method %d of %s", 7, "List"), ROOST_ERROR_CLIENT);
    assert_string_equal(roost_error_message(), "method 7 of List");
}

TEST(message_may_quote_the_one_before)
{
    roost_fail(ROOST_ERROR_CLIENT, "inner cause");
    roost_fail(ROOST_ERROR_CLIENT, "outer: %s, again %s", roost_error_message(),
               roost_error_message());
    assert_string_equal(roost_error_message(), "outer: inner cause, again inner cause");
}

TEST(long_message_is_cut_at_1023_bytes)
{
    roost_fail(ROOST_ERROR_CLIENT, "%5000s", "end");
    assert_int_equal(strlen(roost_error_message()), 1023);
}

static void *fail_elsewhere(void *unused)
{
    ensure(strcmp(roost_error_message(), "here") != 0);
    roost_fail(ROOST_ERROR_CLIENT, "elsewhere");
    return unused;
}

TEST(each_thread_has_its_own_message)
{
    roost_fail(ROOST_ERROR_CLIENT, "here");
    join_thread(start_thread(fail_elsewhere, NULL));
    assert_string_equal(roost_error_message(), "here");
}
