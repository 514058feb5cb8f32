#include "core/context.h"
#include "support/fixtures.h"
#include "support/ledger.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define UNDER_ASAN
#endif
#endif

START_TEST(blocks_are_aligned_and_end_where_the_sanitizer_sees_it)
{
    hsbm_context *context = fixture_context(1);
    const int64_t sizes[] = {0, 1, 63, 1000, 3 << 20};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        char *block = hsbmi_alloc_zeroed(context, sizes[i], 1);
        ck_assert_ptr_nonnull(block);
        ck_assert_uint_eq((uintptr_t)block & 63, 0);
        ck_assert(sizes[i] == 0 || (block[0] | block[sizes[i] - 1]) == 0);
#ifdef UNDER_ASAN
        ck_assert(__asan_address_is_poisoned(block + sizes[i]) &&
                  __asan_address_is_poisoned(block - 1));
#endif
        hsbmi_free(block);
    }
    hsbm_context_free(context);
}
END_TEST

START_TEST(impossible_sizes_never_reach_the_allocator)
{
    ledger books;
    hsbm_context *context = ledger_context(&books, 1);
    int64_t before = books.allocations.calls;
    ck_assert_ptr_null(hsbmi_alloc(context, -1, 1));
    ck_assert_ptr_null(hsbmi_alloc(context, INT64_MAX, 1));
    ck_assert_ptr_null(hsbmi_alloc(context, INT64_C(1) << 61, 8));
    ck_assert_int_eq(books.allocations.calls, before);
    hsbm_context_free(context);
}
END_TEST

START_TEST(growing_keeps_the_content_and_is_amortised)
{
    ledger books;
    hsbm_context *context = ledger_context(&books, 1);
    int32_t *values = NULL;
    int64_t capacity = 0;
    for (int32_t i = 0; i < 1000; i++) {
        values = hsbmi_grow(context, values, &capacity, i + 1, sizeof *values);
        values[i] = i;
    }
    ck_assert_int_le(books.allocations.calls, 15);
    books.allocations.refuse_at = books.allocations.calls + 1;
    ck_assert_ptr_null(hsbmi_grow(context, values, &capacity, 100000, sizeof *values));
    ck_assert_int_lt(capacity, 2000);
    for (int32_t i = 0; i < 1000; i++) {
        ck_assert_int_eq(values[i], i);
    }
    hsbmi_free(values);
    hsbm_context_free(context);
    ck_assert_int_eq(books.live_blocks, 0);
}
END_TEST

START_TEST(a_block_outlives_its_context_until_the_last_reference)
{
    ledger books;
    hsbm_context *context = ledger_context(&books, 1);
    void *block = hsbmi_retain(hsbmi_alloc(context, 1, 1));
    hsbm_context_free(context);
    ck_assert(!hsbmi_drop(block));
    ck_assert(hsbmi_drop(block));
    hsbmi_free(block);
    ck_assert_int_eq(books.live_blocks, 0);
}
END_TEST

START_TEST(an_arena_remembers_a_failure_and_frees_the_rest)
{
    ledger books;
    hsbm_context *context = ledger_context(&books, 1);
    books.allocations.refuse_at = books.allocations.calls + 2;
    hsbmi_arena arena = {.context = context};
    ck_assert_ptr_nonnull(hsbmi_take_zeroed(&arena, 10, 1));
    ck_assert_ptr_null(hsbmi_take_zeroed(&arena, 10, 1));
    ck_assert_ptr_null(hsbmi_take(&arena, 10, 1));
    ck_assert(arena.failed);
    hsbmi_arena_free(&arena);
    hsbm_context_free(context);
    ck_assert_int_eq(books.live_blocks, 0);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *tests[] = {blocks_are_aligned_and_end_where_the_sanitizer_sees_it,
                            impossible_sizes_never_reach_the_allocator,
                            growing_keeps_the_content_and_is_amortised,
                            a_block_outlives_its_context_until_the_last_reference,
                            an_arena_remembers_a_failure_and_frees_the_rest,
                            NULL};
    return fixture_suite("memory", tests);
}
