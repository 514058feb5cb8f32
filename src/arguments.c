/* The flags: one table for parsing them and for --help. */
#include <getopt.h>
#include <string.h>

#include "tool.h"

typedef struct {
    char letter;
    const char *name, *value, *meaning;
} flag_entry;

static const flag_entry FLAGS[FLAG_COUNT] = {
    [FLAG_K] = {'k', "blocks", "K", "the number of blocks"},
    [FLAG_N] = {'n', "vertices", "N", "the number of vertices"},
    [FLAG_ORDER] = {0, "order", "M:A:B", "the rates of size M: A inside a block, B elsewhere"},
    [FLAG_METHOD] = {0, "method", "NAME", "auto (the default) or paper"},
    [FLAG_KNOWN] = {0, "known", "LABELS", "keep these labels, and infer the rest"},
    [FLAG_START] = {0, "start", "LABELS", "start from these labels, and keep their blocks' names"},
    [FLAG_EFFORT] = {0, "effort", "E", "from 1 to 100; more tries more starts (default 2)"},
    [FLAG_STABILITY] = {0, "stability", NULL, "test how well each block returns, with more runs"},
    [FLAG_LEVEL] = {0, "level", "L", "answer with this level, from 0 for the coarsest"},
    [FLAG_LEVELS] = {0, "levels", NULL, "add the blocks of every level"},
    [FLAG_SHARES] = {0, "shares", "S:S...", "the blocks' relative sizes (default equal)"},
    [FLAG_DEGREE_TAIL] = {0, "degree-tail", "X", "uneven degrees, with a Pareto tail of index X"},
    [FLAG_PURITY] = {0, "purity", "P", "the chance that a member is from the home block"},
    [FLAG_NU] = {0, "nu", "X", "the paper's nu, between 0 and 1 (default 0.75)"},
    [FLAG_SEED] = {0, "seed", "S", "the random seed (default 1)"},
    [FLAG_OUTPUT] = {'o', "output", "FILE", "where the result goes (default standard output)"},
    [FLAG_TO] = {0, "to", "F", "the result's format, if not its extension's"},
    [FLAG_PROBABILITIES] = {0, "probabilities", NULL, "add each block's probability"},
    [FLAG_LABELS] = {0, "labels", "LABELS", "where the planted blocks go"},
    [FLAG_REPORT] = {0, "report", "FILE", "write the fit and its figures as JSON"},
    [FLAG_PLOT] = {0, "plot", "FILE", "draw the result as SVG"},
    [FLAG_BLOCKS] = {0, "blocks", "FILE", "write a row a block (a number in its place is -k)"},
    [FLAG_HYPEREDGES] = {0, "hyperedges", "FILE", "write a row a hyperedge, with its home block"},
    [FLAG_MEMBERSHIPS] = {0, "memberships", "FILE", "write the blocks that each vertex belongs to"},
    [FLAG_MODEL] = {0, "model", "FILE", "save the fit, for hsbm assign"},
    [FLAG_FORMAT] = {0, "format", "F", "list, incidence, matrix, categories, gmt, hif, hgr or mtx"},
    [FLAG_SEPARATOR] = {0, "separator", "S", "comma, tab, semicolon, space, bar or colon"},
    [FLAG_HEADER] = {0, "header", "yes|no", "whether the first row is a header"},
    [FLAG_VERTEX_COLUMN] = {0, "vertex-column", "C",
                            "a table's vertices, by heading or number from 1"},
    [FLAG_EDGE_COLUMN] = {0, "edge-column", "C", "their hyperedges"},
    [FLAG_MEMBER_COLUMN] = {0, "member-column", "C",
                            "a row is a hyperedge, and C holds members; repeat it"},
    [FLAG_WEIGHT_COLUMN] = {0, "weight-column", "C", "the hyperedges' weights"},
    [FLAG_SPLIT] = {0, "split", "S", "a cell of members has S between its names"},
    [FLAG_TRANSPOSE] = {0, "transpose", NULL, "the first index or column is the hyperedge"},
    [FLAG_THREADS] = {0, "threads", "T", "how many threads to use (default all allowed)"},
    [FLAG_QUIET] = {'q', "quiet", NULL, "show no summary or progress"},
    [FLAG_HELP] = {'h', "help", NULL, "show this help"}};

/* What getopt gives for an operand, and for the first long flag. */
enum {
    OPERAND = 1,
    FIRST_CODE = 256
};

phrase flag_name(flag which)
{
    phrase name = {{'-', FLAGS[which].letter}};
    if (!FLAGS[which].letter) {
        (void)snprintf(name.text, sizeof name.text, "--%s", FLAGS[which].name);
    }
    return name;
}

static bool takes(const command *chosen, flag which)
{
    return which == FLAG_HELP || (chosen->flags >> which & 1);
}

static flag flag_of_code(int code)
{
    flag which = 0;
    while (which < FLAG_COUNT && code != FIRST_CODE + (int)which && code != FLAGS[which].letter) {
        which++;
    }
    return which;
}

static void list_long_flags(struct option *list)
{
    for (flag which = 0; which < FLAG_COUNT; which++) {
        int kind = FLAGS[which].value ? required_argument : no_argument;
        list[which] =
            (struct option){FLAGS[which].name, which == FLAG_HEADER ? optional_argument : kind,
                            NULL, FIRST_CODE + (int)which};
    }
}

/* A bare --header means yes. */
static const char *header_value(int count, char **words)
{
    if (optarg) {
        return optarg;
    }
    bool follows =
        optind < count && (!strcmp(words[optind], "yes") || !strcmp(words[optind], "no"));
    return follows ? words[optind++] : "yes";
}

static void take_operand(const command *chosen, const char *word, invocation *call)
{
    int place = (call->operands[0] != NULL) + (call->operands[1] != NULL);
    if (place >= chosen->operand_count) {
        fail(EXIT_USAGE, "'%s' is one argument too many; see hsbm %s --help", short_path(word).text,
             chosen->name);
    }
    call->operands[place] = word;
}

static void take_flag(const command *chosen, int code, int count, char **words, invocation *call)
{
    if (code == ':') {
        fail(EXIT_USAGE, "%s needs a value", short_path(words[optind - 1]).text);
    }
    flag which = flag_of_code(code);
    if (code == FIRST_CODE + FLAG_K && takes(chosen, FLAG_BLOCKS) &&
        optarg[strspn(optarg, "+-0123456789")]) {
        which = FLAG_BLOCKS; /* the two share their long name */
    }
    if (which == FLAG_COUNT || !takes(chosen, which)) {
        char letter[] = {'-', (char)optopt, '\0'};
        const char *typed = optopt > 0 && optopt < FIRST_CODE ? letter : words[optind - 1];
        fail(EXIT_USAGE, "%s has no flag %s; see hsbm %s --help", chosen->name,
             (which == FLAG_COUNT ? short_path(typed) : flag_name(which)).text, chosen->name);
    }
    call->values[which] = FLAGS[which].value ? optarg : "";
    if (which == FLAG_HEADER) {
        call->values[which] = header_value(count, words);
    } else if (which == FLAG_ORDER) {
        call->orders[call->order_count++] = optarg;
    } else if (which == FLAG_MEMBER_COLUMN) {
        call->member_columns[call->member_count++] = optarg;
    }
}

static void check_complete(const command *chosen, const invocation *call)
{
    if (chosen->operand_count > 0 && !call->operands[chosen->operand_count - 1]) {
        fail(EXIT_USAGE, "%s needs %s; see hsbm %s --help", chosen->name, chosen->operands,
             chosen->name);
    }
    for (flag which = 0; which < FLAG_COUNT; which++) {
        if ((chosen->required >> which & 1) && !call->values[which]) {
            fail(EXIT_USAGE, "%s needs %s %s; see hsbm %s --help", chosen->name,
                 flag_name(which).text, FLAGS[which].value, chosen->name);
        }
    }
}

void parse_arguments(const command *chosen, int count, char **words, invocation *call)
{
    struct option long_flags[FLAG_COUNT + 1] = {{0}};
    list_long_flags(long_flags);
    call->orders = (const char **)allocate(count, sizeof *call->orders);
    call->member_columns = (const char **)allocate(count, sizeof *call->member_columns);
    for (int code = 0; (code = getopt_long(count, words, "-:k:n:o:qh", long_flags, NULL)) != -1;) {
        if (code == OPERAND) {
            take_operand(chosen, optarg, call);
        } else {
            take_flag(chosen, code, count, words, call);
        }
    }
    for (int i = optind; i < count; i++) {
        take_operand(chosen, words[i], call);
    }
    if (!call->values[FLAG_HELP]) {
        check_complete(chosen, call);
    }
}

void print_command_help(const command *chosen)
{
    printf("Usage: hsbm %s %s [FLAGS]\n\n%s.\n\nFlags:\n", chosen->name, chosen->operands,
           chosen->purpose);
    for (flag which = 0; which < FLAG_COUNT; which++) {
        const flag_entry *entry = &FLAGS[which];
        if (takes(chosen, which)) {
            int width = entry->letter ? printf("  -%c,", entry->letter) : printf(" ");
            width += printf(" --%s %s", entry->name, entry->value ? entry->value : "");
            printf("%*s%s\n", 24 - width, "", entry->meaning);
        }
    }
    printf("\n%s", chosen->details);
}
