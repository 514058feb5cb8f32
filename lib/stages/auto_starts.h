/* A search among starts: each is fitted, and the score chooses. */
#ifndef HSBMI_STAGES_AUTO_STARTS_H
#define HSBMI_STAGES_AUTO_STARTS_H

#include "data/options.h"
#include "infer/reshape.h"
#include "stages/auto.h"

/* Fits of one structure differ by this share of their score, as they stop short of its top. */
#define HSBMI_SCORE_SLACK 0.004

enum {
    /* Choosing mergers takes time as k cubed. */
    HSBMI_MOST_LADDER_BLOCKS = 512
};

typedef enum {
    HSBMI_START_BETHE,      /* the Bethe Hessian, with weights given or by size */
    HSBMI_START_LEARNED,    /* the same with learned weights */
    HSBMI_START_FITTED,     /* the same with the best fit's weights */
    HSBMI_START_NORMALISED, /* the degree-normalised clique expansion */
    HSBMI_START_COARSE,
    HSBMI_START_DEGREES, /* for the paper's model with unequal blocks */
    HSBMI_START_KNOWN    /* the known labels alone */
} hsbmi_start_kind;

typedef struct {
    hsbmi_stage stage;
    hsbmi_problem problem;
    bool given; /* the stage's parameters are the caller's */
    double last_score;
    double spent;       /* on moves, in pins times blocks */
    double head_start;  /* that the best fit has over later ones */
    double far_entropy; /* while above 0, a fit pays the price of its level */
    hsbm_partition *best;
    hsbmi_block_size *ranked;   /* the best fit's blocks */
    int32_t used;               /* those of them that aren't empty */
    int32_t islets;             /* small components that coarsening last found */
    int32_t clusters, proposed; /* its own level: the other clusters, and the k that they gave */
    bool clear;                 /* it came from a spectrum that showed all its blocks */
} hsbmi_search;

hsbm_status hsbmi_search_begin(const hsbmi_stage *stage, bool given, hsbmi_search *search);

/* Makes a start of k blocks, or for the first three kinds of HSBM_FIND_K, and tries it. Each
 * `round` has its own seed. */
hsbm_status hsbmi_search_start(hsbmi_search *search, hsbmi_start_kind kind, int32_t k,
                               int32_t round);

/* Fits from `start`, frees it, and keeps the fit if it beats the best by `margin`. Does only the
 * freeing unless `status` is HSBM_OK and there is a start. */
hsbm_status hsbmi_search_try(hsbmi_search *search, hsbm_status status, hsbm_partition *start,
                             double margin);

uint64_t hsbmi_search_seed(const hsbmi_search *search, int32_t round);

/* Searches among fits of the urn model for one of k blocks, or of HSBM_FIND_K, and tries that.
 * Tries none if there seem to be more blocks than that model has room for. */
hsbm_status hsbmi_search_ladder(hsbmi_search *search, int32_t k);

/* Whether the urn model has found structure where the spectrum is unlikely to find more. */
bool hsbmi_search_has_urn(const hsbmi_search *search);

/* The spectrum showed the blocks, and the model explains them: other starts would find the same. */
bool hsbmi_search_is_sure(const hsbmi_search *search);

/* Charges one more move to the budget that the effort allows. False once that is spent. */
bool hsbmi_search_may_move(hsbmi_search *search);

/* Whether a fit of k blocks takes so little that more of them hardly add to a run. */
bool hsbmi_search_is_cheap(const hsbmi_search *search, int32_t k);

/* Whether coarsening may find what the spectrum, tried first, did not. */
bool hsbmi_search_needs_coarsening(const hsbmi_search *search, int32_t k);

/* Makes a move on the best fit, with whichever halving suits, and tries the result. */
hsbm_status hsbmi_search_split(hsbmi_search *search, hsbmi_split_move move, double margin);

/* Whether the uneven degrees of a tree-like hypergraph may come from unequal blocks. */
bool hsbmi_search_needs_degrees(const hsbmi_search *search);

/* Whether the best fit is the paper's model with unequal blocks. */
bool hsbmi_search_heeds_degrees(const hsbmi_search *search);

/* Whether the spectrum is the better first start. */
bool hsbmi_search_leads_with_spectrum(const hsbmi_search *search);

/* Whether the best fit looks like the paper's model, or there is no structure yet. */
bool hsbmi_search_suits_spectrum(const hsbmi_search *search);

/* Hands over the best fit, finished, if `status` is HSBM_OK, and frees the rest. */
hsbm_status hsbmi_search_end(hsbmi_search *search, hsbm_status status, hsbm_partition **partition);

#endif
