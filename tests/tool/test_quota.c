/* The default thread count keeps to a control group's CPU quota. */
#include <sys/stat.h>
#include <unistd.h>

#include "../src/quota.h"
#include "support/folder.h"
#include "support/suite.h"

START_TEST(the_least_quota_of_a_group_and_those_above_it_holds)
{
    ck_assert_int_eq(mkdir("pod", 0700), 0);
    folder_write("cgroup", "0::/pod/gone\n");
    ck_assert(isinf(cpu_quota(".", ".")));
    folder_write("pod/cpu.max", "max 100000\n");
    ck_assert(isinf(cpu_quota(".", ".")));
    folder_write("pod/cpu.max", "250000 100000\n");
    ck_assert_double_eq(cpu_quota(".", "."), 2.5);
    folder_write("cpu.max", "25000 50000\n");
    ck_assert_double_eq(cpu_quota(".", "."), 0.5);
    ck_assert_int_eq(unlink("pod/cpu.max") + rmdir("pod"), 0);
}
END_TEST

START_TEST(version_1_is_read_under_its_controllers)
{
    ck_assert_int_eq(mkdir("cpu,cpuacct", 0700), 0);
    folder_write("cgroup", "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\nbroken\n1:x:\n");
    folder_write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    folder_write("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    ck_assert(isinf(cpu_quota(".", ".")));
    folder_write("cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
    ck_assert_double_eq(cpu_quota(".", "."), 3);
    ck_assert_int_eq(unlink("cpu,cpuacct/cpu.cfs_quota_us") +
                         unlink("cpu,cpuacct/cpu.cfs_period_us") + rmdir("cpu,cpuacct"),
                     0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("quota");
    TCase *cases = tcase_create("quota");
    tcase_add_checked_fixture(cases, folder_enter, folder_leave);
    tcase_add_test(cases, the_least_quota_of_a_group_and_those_above_it_holds);
    tcase_add_test(cases, version_1_is_read_under_its_controllers);
    suite_add_tcase(suite, cases);
    return suite;
}
