#include "io/sample.h"

START_TEST(the_header_gives_the_columns)
{
    static const reading cases[] = {
        {.text = "vertex,hyperedge\n1,1\nSum,1\n", "1 Sum: 1+Sum"},
        {.text = "vertex,hyperedge\na,1\nb,2\nb,1\nc,2\n", "a b c: a+b b+c", ""},
        {.text = "Edge\tNode\nx\ta\nx\tb\ny\tb\ny\tc\n", "a b c: a+b b+c", ""},
        {.text = "\"edge_id\";\"node_id\";\n1;a;\n1;b\n2;b\n2;c\n", "a b c: a+b b+c", ""},
        {.text = "node edge\na 1\nb 1\nb 2\nc 2\n", "a b c: a+b b+c", ""},
        {.text = "Members, 2024\n\nnode,edge\na,1\nb,1\nb,2\nc,2\n",
         "a b c: a+b b+c",
         "'Members, 2024' was skipped"},
        {.text = "day,Order,note,item\nmon,1,\"x,\ny\",a\n,1,,b\ntue,2,z,b\ntue,2,z,c\n",
         "a b c: a+b b+c",
         "2 other columns were ignored",
         .with = {.vertex_column = "item", .edge_column = "order"}},
        {.text = "who,edge\na,1\nb,1\nb,2\nc,2\n",
         "a b c: a+b b+c",
         "",
         .with = {.vertex_column = "who"}},
        {.text = "node,edge\n#a,1\n#b,1\n#b,2\n#c,2\n", "#a #b #c: #a+#b #b+#c", ""},
        {.text = "node,edge\na,1\n#late,1\n# a note\n%fat,1\n",
         "#late %fat a: #late+%fat+a",
         "1 comment"},
        {.text = "\"\",\"node\",\"edge\"\n\"1\",\"a\",7\n\"2\",\"b\",7\n", "a b: a+b"},
        {.text = "\"node\" \"edge\"\n\"1\" \"a\" 7\n\"2\" \"b\" 7\n", "a b: a+b"},
        {.text = "7,x,a,2\n7,y,b,2\n",
         "a b: a+b*2",
         .with = {.vertex_column = "3", .edge_column = "1", .weight_column = "4"}},
        {.text = "node,edge,n\na,1,2\nb,1,2\n", "a b: a+b*2", "", .with = {.weight_column = "n"}},
        {.text = "node,edge\na,1\nb,1\nc,\n,2\n", "a b c: a+b -", "2 rows lack"},
        {.text = "node,edge\nnode,x\n",
         "edge node x: edge+node node+x",
         .with = {.format = HSBM_FORMAT_LIST}}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

START_TEST(with_no_header_the_vertex_comes_first)
{
    static const reading cases[] = {
        {.text = "a,1\nb,1\nb,2\nc,2\n", "a b c: a+b b+c", ""},
        {.text = "1 a\n1 b\n2 b\n2 c\n", "a b c: a+b b+c", "", .with = {.transposed = 1}},
        {.text = "who,what\na,1\nb,1\nb,2\nc,2\n", "a b c: a+b b+c", "'who,what' was skipped"},
        {.text = "who,what\na,x\nb,x\nb,y\nc,y\n",
         "a b c: a+b b+c",
         "skipped",
         .with = {.header = HSBM_HEADER_PRESENT}},
        {.text = "node,edge\n", "node: node", .with = {.header = HSBM_HEADER_ABSENT}},
        {.text = "a,x\nb,x\n", "a b: a+b", "'a,x' was read as data"},
        {.text = "a,x,2\nb,x,2\n", "a b: a+b*2", ""}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_INCIDENCE);
}
END_TEST

START_TEST(a_weight_belongs_to_the_hyperedge_if_its_rows_agree)
{
    static const reading cases[] = {
        {.text = "weight,node,edge\n2.5,a,1\n2.50,b,1\n,b,2\n,c,2\n", "a b c: a+b*2.5 b+c", ""},
        {.text = "node;edge;weight\na;1;-0,125\nb;1;\n", "a b: a+b*-0.125", ""},
        {.text = "node,edge,weight\na,1,2\nb,1,3\n", "a b: a+b", "differ inside a hyperedge"},
        {.text = "node;edge;weight\na;1;1\nb;1;1,250\n", "!line 3: the weight or value '1,250'"},
        {.text = "node,edge,weight\na,1,inf\n", "!line 2: the weight or value 'inf'"},
        {.text = "node,edge,weight\na,1,1e999\n", "!'1e999'"}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

START_TEST(a_broken_table_is_refused)
{
    static const reading cases[] = {
        {.text = "node,edge\na,1\nLee, Ann,1\n", "!line 3: 'Lee, Ann,1' has too many fields"},
        {.text = "node,edge\n1,1\n2,1\nTotal,2\n", "!line 4: 'Total,2' looks like a total"},
        {.text = "node,edge,weight\na,x,2\nSum,,2\n", "!line 3: 'Sum,,2' looks like a total"},
        {.text = "node,edge,n\na,1,2\nb,1,3\n",
         "!the weights differ",
         .with = {.weight_column = "n"}},
        {.text = "node,edge\na,1\n", "!has no column 'n'", .with = {.weight_column = "n"}},
        {.text = "a,1\n", "!has no column '3'", .with = {.vertex_column = "1", .edge_column = "3"}},
        {.text = "a,b\n1,2\n",
         "!line 1: the header 'a,b' needs both the columns 'x' and 'b'",
         .with = {.vertex_column = "x", .edge_column = "b"}},
        {.text = "1,2,3,4\n",
         "!line 1: '1,2,3,4' has too many",
         .with = {.format = HSBM_FORMAT_INCIDENCE}}};
    check_datasets(cases, COUNT_OF(cases), HSBM_FORMAT_AUTO);
}
END_TEST

Suite *test_suite(void)
{
    return fixture_suite("incidence",
                         (const TTest *[]){the_header_gives_the_columns,
                                           with_no_header_the_vertex_comes_first,
                                           a_weight_belongs_to_the_hyperedge_if_its_rows_agree,
                                           a_broken_table_is_refused, NULL});
}
