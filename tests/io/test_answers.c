#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "data/partition.h"
#include "io/sample.h"
#include "io/text/phrase.h"

typedef struct {
    hsbm_context *context;
    hsbm_dataset *dataset;
    hsbm_partition *partition;
    hsbm_output *output;
} page;

static page open_page(const char *edges, int32_t k, const int32_t *labels)
{
    page made = {.context = fixture_context(1)};
    hsbm_format format = strncmp(edges, "edge,", 5) == 0 ? HSBM_FORMAT_AUTO : HSBM_FORMAT_LIST;
    made.dataset = parse_text(made.context, edges, (settings){.format = format});
    assert_ok(made.context,
              hsbm_partition_new(made.context, k, labels,
                                 hsbm_names_count(hsbm_dataset_vertices(made.dataset)),
                                 &made.partition));
    return made;
}

static void close_page(page *self)
{
    hsbm_output_free(self->output);
    hsbm_partition_free(self->partition);
    hsbm_dataset_free(self->dataset);
    hsbm_context_free(self->context);
}

static hsbm_output *fresh_output(page *self)
{
    hsbm_output_free(self->output);
    assert_ok(self->context, hsbm_output_new(self->context, 0, &self->output));
    return self->output;
}

/* The text lasts until the next write. */
static const char *text_after(page *self, hsbm_status status)
{
    assert_ok(self->context, status);
    assert_ok(self->context, hsbm_output_commit(self->context, self->output));
    return hsbm_output_bytes(self->output);
}

#define WRITTEN(self, writer, ...)                                                                 \
    text_after(&(self), writer((self).context, (self).dataset, (self).partition, __VA_ARGS__,      \
                               fresh_output(&(self))))

static const char WEIGHTED[] = "edge,node,weight\n"
                               "=p,=a,3\n=p,\"b, c\",3\nq,\"b, c\",1\nq,d,1\nr,d,2\nr,e,2\ns,f,1\n";

START_TEST(tables_keep_names_as_text_and_leave_unknowns_empty)
{
    page self = open_page(WEIGHTED, 3, (int32_t[]){0, 0, 1, 1, -1});
    hsbm_names *names = NULL;
    assert_ok(self.context,
              hsbm_names_new(self.context, (const char *[]){"x;y", "z", "none"}, 3, &names));
    hsbm_io_options *commas = make_options(self.context, (settings){.separator = ','});
    ck_assert_str_eq(WRITTEN(self, hsbm_blocks_write, names, commas),
                     "block,size,parent,weight,inside,by_chance,conductance,enclosed,pieces,"
                     "largest_piece,stability,typical_1,typical_2,typical_3,typical_4,typical_5\n"
                     "\"x;y\",2,,7,6,4.083333333,0.200000,3,1,2,,\"'=a\",\"b, c\",,,\n"
                     "z,2,,5,4,2.083333333,0.200000,2,1,2,,e,d,,,\n"
                     "none,0,,0,0,0,,0,0,0,,,,,,\n");
    const char *text = WRITTEN(self, hsbm_hyperedges_write, names, commas);
    assert_holds(text,
                 "hyperedge,size,weight,home,probability,mixing,other\n\"'=p\",2,3,\"x;y\",0.");
    assert_holds(text, ",0.000000,\ns,1,1,,,0.000000,\n");
    ck_assert_str_eq(WRITTEN(self, hsbm_memberships_write, NULL, NULL),
                     "vertex\tblock\tshare\n=a\t0\t1.000000\nb, c\t0\t1.000000\n"
                     "d\t1\t1.000000\ne\t1\t1.000000\n");
    assert_ok(self.context, hsbm_io_options_set_separator(self.context, commas, ' '));
    assert_refused(self.context,
                   hsbm_blocks_write(self.context, self.dataset, self.partition, NULL, commas,
                                     fresh_output(&self)),
                   "spaces");
    hsbm_io_options_free(commas);
    hsbm_names_free(names);
    close_page(&self);
}
END_TEST

START_TEST(the_summary_counts_weights_and_tells_of_pieces)
{
    page self = open_page(WEIGHTED, 2, (int32_t[]){0, 0, 1, 0, -1});
    const char *text = WRITTEN(self, hsbm_summary_write, NULL);
    /* Block 0 has 9 of the 12, and keeps 6 of them. */
    assert_holds(text, "  0             3     67%       75%       2  =a, b, c, e\n");
    assert_holds(text, "1 vertex has no block.");
    assert_holds(text, "Block 0 has 1 of its 3 vertices outside its largest piece.");
    close_page(&self);
}
END_TEST

/* Six pairs, in blocks of a pair each, under two groups and over a level of single vertices. */
static page open_nested_page(void)
{
    page self = open_page("1,2\n3,4\n5,6\n7,8\n9,10\n11,12\n2,3\n", 1, (int32_t[12]){0});
    const int32_t labels[3][12] = {{0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0},
                                   {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5},
                                   {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}};
    hsbmi_levels levels = {.count = 3, .chosen = 1};
    for (int level = 0; level < 3; level++) {
        assert_ok(self.context, hsbm_partition_new(self.context, labels[level][9] + 1 + level,
                                                   labels[level], 12, &levels.partitions[level]));
    }
    hsbm_partition_free(self.partition);
    assert_ok(self.context, hsbmi_levels_deliver(self.context, &levels, &self.partition));
    self.partition->stabilities =
        hsbmi_duplicate(self.context, (double[]){0.25, 1, 1, 1, 1, 1, 0.87}, 7, sizeof(double));
    return self;
}

START_TEST(levels_make_a_tree_and_stability_shows_where_it_is_known)
{
    page self = open_nested_page();
    const char *text = WRITTEN(self, hsbm_summary_write, NULL);
    assert_holds(text, "Stability is 0.87");
    assert_holds(text, "  group 0         8  at level 0, made of 4 blocks\n"
                       "  |- 0            2     67%       21%      0.25      2  1, 2\n"
                       "  |- 2 ");
    assert_holds(text, "  `- 5            2    100%       14%      1.00      2  11, 12\n"
                       "  group 1         4  at level 0, made of 2 blocks\n"
                       "  |- 1 ");
    text = WRITTEN(self, hsbm_blocks_write, NULL, NULL);
    assert_holds(text, "\t0.250000\t1\t2\t\t\t\n1\t2\t1\t");
    text = WRITTEN(self, hsbm_plot_write, NULL, NULL);
    assert_holds(text, "block 0: 2 vertices, 67% inside, stability 0.25");
    assert_holds(text, ">level 2<");
    close_page(&self);
}
END_TEST

START_TEST(long_names_stay_whole_and_no_bytes_break_the_picture)
{
    char name[400] = "";
    for (int i = 0; i < 100; i++) {
        memcpy(name + 3 * i, "語", sizeof "語");
    }
    char edges[500];
    (void)snprintf(edges, sizeof edges, "%s,é\n%s<b>,z\n", name, "\xEF\xBF\xBF");
    page self = open_page(edges, 2, (int32_t[]){1, 0, 0, 1});
    assert_holds(WRITTEN(self, hsbm_summary_write, NULL), "  é\n");
    hsbm_names *names = NULL;
    assert_ok(self.context, hsbm_names_new(self.context, (const char *[]){name, "&"}, 2, &names));
    assert_holds(WRITTEN(self, hsbm_summary_write, names), name);
    const char *text = WRITTEN(self, hsbm_plot_write, names, "a\xFF\033.txt");
    assert_holds(text, "2 blocks in a??.txt");
    assert_holds(text, "<title>&#38;: z, ?&#60;b&#62;</title>");
    assert_holds(text, name);
    assert_holds(text, "語…: 2 vertices");
    hsbm_names_free(names);
    close_page(&self);
}
END_TEST

START_TEST(thousands_of_blocks_or_none_still_make_a_page)
{
    const int32_t k = 3000;
    char *edges = fixture_array(k, 16);
    int32_t *labels = fixture_array(2 * k, sizeof *labels);
    for (int32_t vertex = 0, used = 0; vertex < 2 * k; vertex++) {
        used += snprintf(edges + used, 8, "%d%c", vertex, vertex % 2 ? '\n' : ',');
        labels[vertex] = vertex / 2;
    }
    page self = open_page(edges, k, labels);
    assert_holds(WRITTEN(self, hsbm_summary_write, NULL),
                 "and 2,988 smaller blocks, with the other 5,976 vertices");
    ck_assert_uint_lt(strlen(WRITTEN(self, hsbm_plot_write, NULL, NULL)), 50000);
    close_page(&self);
    self = open_page("a\nb\n", 2, (int32_t[]){-1, -1});
    assert_holds(WRITTEN(self, hsbm_summary_write, NULL), "2 vertices have no block");
    assert_holds(WRITTEN(self, hsbm_plot_write, NULL, NULL), "</svg>\n");
    assert_holds(WRITTEN(self, hsbm_hyperedges_write, NULL, NULL), "\n2\t1\t1\t\t\t");
    ck_assert_str_eq(WRITTEN(self, hsbm_memberships_write, NULL, NULL), "vertex\tblock\tshare\n");
    close_page(&self);
    free(labels);
    free(edges);
}
END_TEST

START_TEST(numbers_read_as_a_person_writes_them)
{
    const struct {
        hsbmi_phrase got;
        const char *wanted;
    } cases[] = {{hsbmi_grouped(-123456), "-123,456"},
                 {hsbmi_rounded(1234.5), "1,235"},
                 {hsbmi_rounded(0.012345), "0.0123"},
                 {hsbmi_rounded(2.5e30), "2.5e30"},
                 {hsbmi_rounded(INFINITY), "huge"},
                 {hsbmi_rounded(NAN), "-"},
                 {hsbmi_percent(0.99999), ">99.9%"},
                 {hsbmi_percent(1e-5), "<0.1%"},
                 {hsbmi_percent(0.996), "99.6%"},
                 {hsbmi_percent(1), "100%"},
                 {hsbmi_percent(NAN), "-"},
                 {hsbmi_hundredths(0.056), "0.06"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_str_eq(cases[i].got.text, cases[i].wanted);
    }
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("answers",
                         (const TTest *[]){tables_keep_names_as_text_and_leave_unknowns_empty,
                                           the_summary_counts_weights_and_tells_of_pieces,
                                           levels_make_a_tree_and_stability_shows_where_it_is_known,
                                           long_names_stay_whole_and_no_bytes_break_the_picture,
                                           thousands_of_blocks_or_none_still_make_a_page,
                                           numbers_read_as_a_person_writes_them, NULL});
}
