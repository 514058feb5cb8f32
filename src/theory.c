#include <math.h>
#include <stdlib.h>

#include "tool.h"

typedef struct {
    const char *name;
    hsbm_quantity quantity;
    const char *meaning;
} line;

static const line LINES[] = {
    {"SNR", HSBM_QUANTITY_SNR, "(1.2), on the selected orders, as is all below"},
    {"d", HSBM_QUANTITY_D, "(1.4a)"},
    {"row_sum_limit", HSBM_QUANTITY_ROW_SUM_LIMIT, "20 * M_max * d"},
    {"C_M", HSBM_QUANTITY_C, "(1.3)"},
    {"rho", HSBM_QUANTITY_RHO, "an asymptotic bound, not a prediction"},
    {"gamma", HSBM_QUANTITY_GAMMA, "an asymptotic bound, not a prediction"},
    {"alpha", HSBM_QUANTITY_ALPHA, "(2.4)"},
    {"beta", HSBM_QUANTITY_BETA, "(2.4)"},
    {"alpha_bar", HSBM_QUANTITY_ALPHA_BAR, "(5.6)"},
    {"beta_bar", HSBM_QUANTITY_BETA_BAR, "(5.6)"},
    {"eigenvalue_first", HSBM_QUANTITY_EIGENVALUE_FIRST, "Lemma 2.3: the largest of E A"},
    {"eigenvalue_block", HSBM_QUANTITY_EIGENVALUE_BLOCK, "its eigenvalues 2 to k"},
    {"eigenvalue_rest", HSBM_QUANTITY_EIGENVALUE_REST, "its other eigenvalues"},
    {"mu_correct", HSBM_QUANTITY_MU_CORRECT, "Algorithm 3's threshold (5.22)"},
    {"mu_merge", HSBM_QUANTITY_MU_MERGE, "Algorithm 4's threshold (5.30)"},
    {"mu_binary", HSBM_QUANTITY_MU_BINARY, "Algorithm 6's threshold (Appendix C.2)"}};

enum {
    LINE_COUNT = sizeof LINES / sizeof *LINES
};

static void print_orders(const hsbm_params *params, const hsbm_params *selected)
{
    printf("%5s %12s %12s %12s %8s  %s\n", "order", "a", "b", "degree", "weight", "selected");
    for (int32_t i = 0; i < hsbm_params_order_count(params); i++) {
        int32_t order = hsbm_params_order_at(params, i);
        printf("%5d %12.6g %12.6g %12.6g %8.4f  %s\n", order, hsbm_params_a(params, order),
               hsbm_params_b(params, order), hsbm_params_degree(params, order),
               hsbm_params_weight(params, order),
               isnan(hsbm_params_b(selected, order)) ? "no" : "yes");
    }
    printf("\n");
}

static void print_line(const char *name, double value, const char *meaning)
{
    printf("%-17s %-17.10g %s\n", name, value, meaning);
}

static bool applies(hsbm_quantity quantity, int32_t k, int32_t vertex_count)
{
    return (quantity < HSBM_QUANTITY_ALPHA || vertex_count > 0) &&
           (quantity != HSBM_QUANTITY_MU_BINARY || k == 2);
}

static int run_theory(const invocation *call)
{
    hsbm_context *context = call->context;
    int32_t k = integer_flag(call, FLAG_K, 2, INT32_MAX, 0);
    int32_t vertex_count = integer_flag(call, FLAG_N, 1, INT32_MAX, 0);
    hsbm_params *params = params_from_flags(call);
    hsbm_options *options = options_from_flags(call);
    hsbm_params *selected = NULL;
    require(hsbm_theory_select(context, params, &selected));
    double signal = 0;
    double whole_snr = 0;
    double values[LINE_COUNT] = {0};
    require(hsbm_theory(context, params, vertex_count, options, HSBM_QUANTITY_SIGNAL, &signal));
    require(hsbm_theory(context, params, vertex_count, options, HSBM_QUANTITY_SNR, &whole_snr));
    for (int i = 0; i < LINE_COUNT; i++) {
        if (applies(LINES[i].quantity, k, vertex_count)) {
            require(hsbm_theory(context, selected, vertex_count, options, LINES[i].quantity,
                                &values[i]));
        }
    }
    print_orders(params, selected);
    print_line("signal", signal,
               signal > 1 ? "above 1: the blocks are detectable"
                          : "not above 1: below the detection threshold");
    print_line("SNR_all", whole_snr, "(1.2), on all the orders");
    for (int i = 0; i < LINE_COUNT; i++) {
        if (applies(LINES[i].quantity, k, vertex_count)) {
            print_line(LINES[i].name, values[i], LINES[i].meaning);
        }
    }
    hsbm_params_free(selected);
    hsbm_params_free(params);
    hsbm_options_free(options);
    return EXIT_SUCCESS;
}

const command THEORY = {
    .name = "theory",
    .operands = "-k K --order M:A:B...",
    .purpose = "Compute the paper's quantities for a model",
    .details = "With -n it adds those that depend on the number of vertices. Numbers in\n"
               "parentheses are those of the formulas of Dumitriu, Wang and Zhu.\n\n"
               "Example:\n"
               "  hsbm theory -k 3 --order 2:30:3 --order 3:90:9 --order 4:20:18 -n 60\n",
    .flags = FLAG_BIT(K) | FLAG_BIT(ORDER) | FLAG_BIT(N) | FLAG_BIT(NU),
    .required = FLAG_BIT(K) | FLAG_BIT(ORDER),
    .run = run_theory};
