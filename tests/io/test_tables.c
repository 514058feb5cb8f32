/* Tables with a hyperedge a row or a vertex a row, and GMT. */
#include "io/sample.h"
#include "support/folder.h"

START_TEST(source_and_target_need_no_options)
{
    static const reading cases[] = {
        {.text = "Source,Target,Weight\na,b,2\nb,c,0.5\n", "a b c: a+b*2 b+c*0.5", ""},
        {.text = "Id;weight;TARGET;Type;source\n0;2;b;x;a\n1;;c;x;b\n",
         "a b c: a+b*2 b+c",
         "2 other columns"},
        {.text = "My graph\nfrom\tto\n1\t2\n2\t3\n", "1 2 3: 1+2 2+3", "'My graph' was skipped"},
        {.text = ",source,target\n0,5,6\n1,6,7\n", "5 6 7: 5+6 6+7"},
        {.text = "Source,Target\na,b\n# a note\n#c,a\n", "#c a b: a+b #c+a", "1 comment"},
        {.text = "Source,Target,Weight\na,b,2\nb,c,x\n", "!line 3: the weight or value 'x'"},
        {.text = "Source,Target\na,b\nLee, Ann,b\n", "!line 3: 'Lee, Ann,b' has too many fields"},
        {.text = "Source,Target,Weight\na,b,2\nTotal,,2\n",
         "!line 3: 'Total,,2' looks like a total"},
        {.text = "Source,Target\n", "!the table has no members"}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

START_TEST(the_index_of_pandas_or_r_is_left_out)
{
    static const reading cases[] = {
        {.text = ",0,1,2\n0,a,b,c\n1,b,c,\n", "a b c: a+b+c b+c", ""},
        {.text = ",0,1,2\n0,5,6,7.0\n1,6,7,\n", "5 6 7: 5+6+7 6+7", ""},
        {.text = "Unnamed: 0,0,1,2\nx,a,b,c\ny,b,c,\n", "a b c: a+b+c b+c", ""},
        {.text = ",0,1,2\n,a,b,c\n1,b,c,\n2,a,c,\n", "a b c: a+b+c b+c a+c", ""},
        {.text = "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",\"a\",\"b\",\"NA\"\n\"2\",\"b\",\"a\",NA\n",
         "NA a b: NA+a+b a+b"},
        {.text = "\"V1\" \"V2\"\n\"1\" 5 6\n\"2\" 6 7\n", "5 6 7: 5+6 6+7", ""},
        {.text = ",u,v,weight\n0,5,6,3\n1,6,7,1\n", "5 6 7: 5+6*3 6+7", ""},
        {.text = ",1,2\n,2,3,\n", "1 2 3: 1+2 2+3"},
        {.text = ",user,item\n0,5,6\n1,6,7\n", "!may be a header"}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

START_TEST(options_pick_the_members_and_the_weight)
{
    static const reading cases[] = {
        {.text = "1 2 5\n1 3 1\n",
         "1 2 3: 1+2*5 1+3",
         .with = {.member_columns = {"1", "2"}, .weight_column = "3"}},
        {.text = "5 1 2\n1 1 3 2\n", "1 2 3: 1+2*5 1+2+3", .with = {.weight_column = "1"}},
        {.text = "1 2 5\n1 3 2 0.5\n", "1 2 3: 1+2*5 1+2+3*0.5", .with = {.weight_column = "last"}},
        {.text = "900 1 2\n920 1 3 2\n", "1 2 3: 1+2 1+2+3", .with = {.member_columns = {"2-"}}},
        {.text = "t,i,j\n900,1,2\n920,1,3\n",
         "1 2 3: 1+2 1+3",
         .with = {.member_columns = {"2", "3"}}},
        {.text = "Authors,Title\nA; B;C;,\"x, y\"\n\"B; Lee, D\",z\n",
         "A B C Lee, D: A+B+C B+Lee, D",
         "1 other column",
         .with = {.member_columns = {"authors"}, .split = ";"}},
        {.text = "Papers\nn;Authors\n2;A and B\n3;B and C\n",
         "A B C: A+B*2 B+C*3",
         "'Papers' was skipped",
         .with = {.member_columns = {"Authors"}, .weight_column = "n", .split = " and "}},
        {.text = "a|b\nb|c|a\n", "a b c: a+b a+b+c", .with = {.split = "|"}},
        {.text = "a|b,x\nb|c,y\n", "!say which to split", .with = {.split = "|"}},
        {.text = "1 2 3\n", "!has no column '7'", .with = {.member_columns = {"1", "7"}}},
        {.text = "1 2 3\n", "!has no column '4'", .with = {.weight_column = "4"}},
        {.text = "a,b\nx,y\n",
         "!line 1: 'a,b' has no column 'c'",
         .with = {.member_columns = {"c"}}},
        {.text = "1 2 3\n",
         "!different columns",
         .with = {.member_columns = {"1"}, .weight_column = "1"},
         HSBM_ERROR_ARGUMENT},
        {.text = "1 2 3\n",
         "!not for an incidence table",
         .with = {.member_columns = {"1"}, .vertex_column = "2"},
         HSBM_ERROR_ARGUMENT},
        {.text = "1 2\n1 2\n",
         "!no columns to choose",
         .with = {.format = HSBM_FORMAT_HMETIS, .weight_column = "1"},
         HSBM_ERROR_ARGUMENT}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

START_TEST(a_column_of_ones_is_a_hyperedge)
{
    static const reading cases[] = {
        {.text = ",x,y\na,1,0\nb,1,1\nc,0,1\nd,0,0\n", "a b c d: a+b b+c", ""},
        {.text = "Title\nname;x;y\na;TRUE;\nb;1.0;true\nc;False;1\n", "a b c: a+b b+c", "'Title'"},
        {.text = "x y\na 1 0\nb 1 1\nc 0 1\n", "a b c: a+b b+c", ""},
        {.text = "1 0\n1 1\n0 1\n", "1 2 3: 1+2 2+3", ""},
        {.text = "a,1,0\nb,1,1\nc,0,1\n", "a b c: a+b b+c", ""},
        {.text = ",a,b,c\nx,1,1,0\ny,0,1,1\n", "a b c: a+b b+c", "", .with = {.transposed = 1}},
        {.text = ",x,y\na,1,2\n", "!line 2: '2' in column 3 is neither 0 nor 1"},
        {.text = ",x,y\na,1,0\na,0,1\n", "!line 3: a second row is named 'a'"},
        {.text = ",x,x\na,1,0\n", "!line 1: a second column is named 'x'"},
        {.text = ",x,y\na,1,0\n,0,1\n", "!line 3: a row has no name"},
        {.text = ",x,y\na,1,0\nb,1,0,1\n", "!line 3: 'b,1,0,1' has too many fields"},
        {.text = ",x,y\n", "!no rows below its header"},
        {.text = "a\nb\n", "!the table has one column"}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_MATRIX);
}
END_TEST

START_TEST(each_value_of_each_column_is_a_hyperedge)
{
    static const reading cases[] = {
        {.text = "name,cap,gill\na,red,red\nb,red,tan\nc,tan,red\n", "a b c: a+b c a+c b"},
        {.text = "name,cap\na,red\nb,\nc,NA\n#d,red\n", "#d a b c: #d+a", ""},
        {.text = "a,red\nb,red\n", "a b: a+b", "", .with = {.header = HSBM_HEADER_ABSENT}},
        {.text = "cap,gill\nred,x\nred,y\n", "!the first column must hold distinct names"},
        {.text = "n,cap\na,red\n",
         "!no columns to choose",
         .with = {.vertex_column = "cap"},
         HSBM_ERROR_ARGUMENT}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_CATEGORIES);
}
END_TEST

START_TEST(gmt_has_a_name_and_a_description_first)
{
    static const reading cases[] = {
        {.text = "S2\ta set, of genes\tb\tc\nS1\t\ta\tb\t\n", "a b c: b+c a+b", ""},
        {.text = "My sets\nS\tna\t1\t2\nS\tna\t2\t3\n", "1 2 3: 1+2 2+3", "same name"},
        {.text = "S1 na a b\n", "!with tabs between them"}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_GMT);
}
END_TEST

START_TEST(the_extension_chooses_gmt_but_not_for_a_written_list)
{
    static const reading cases[] = {{.text = "S\tna\ta\tb\n", "a b: a+b"},
                                    {.text = "1,2,3\n", "1 2 3: 1+2+3"},
                                    {.text = "# hyperedge list\na\tb\tc\n", "a b c: a+b+c"},
                                    {.text = "S,na,a,b\n", "!with tabs between them"}};
    hsbm_context *context = fixture_context(1);
    folder_enter();
    for (const reading *sample = cases; sample < cases + COUNT_OF(cases); sample++) {
        folder_write("x.gmt", sample->text);
        hsbm_dataset *dataset = NULL;
        hsbm_status status = hsbm_dataset_read(context, "x.gmt", NULL, &dataset);
        check_outcome(sample, context, status, dataset ? show_dataset(context, dataset) : NULL, "");
        hsbm_dataset_free(dataset);
    }
    folder_leave();
    hsbm_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite(
        "tables",
        (const TTest *[]){source_and_target_need_no_options, the_index_of_pandas_or_r_is_left_out,
                          options_pick_the_members_and_the_weight, a_column_of_ones_is_a_hyperedge,
                          each_value_of_each_column_is_a_hyperedge,
                          gmt_has_a_name_and_a_description_first,
                          the_extension_chooses_gmt_but_not_for_a_written_list, NULL});
}
