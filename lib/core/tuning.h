/* Every tuned constant of the recipe auto, with its reason. What is not here is a size of a task or
 * a buffer, a guard of the arithmetic, or a step of an iteration that doesn't move its end. */
#ifndef HSBMI_CORE_TUNING_H
#define HSBMI_CORE_TUNING_H

enum {
    /* Sizes above the first with fewer hyperedges than the second can't be fitted apart. They share
     * rates within a factor of 1.5, or of 4 until there are as many as the third. */
    HSBMI_POOL_SMALL_SIZE = 8,
    HSBMI_POOL_ENOUGH_EDGES = 200,
    HSBMI_POOL_FEW_EDGES = 12,
    /* Weights further than this from the typical one count as if they were this far. */
    HSBMI_WEIGHT_OCTAVES = 4,
    /* Past this size, a hyperedge's members would swamp the rest if each had the same say. */
    HSBMI_WIDE_SIZE = 16,
    /* Messages and spectra take k numbers a pin, and k cubed a step. */
    HSBMI_MOST_DENSE_BLOCKS = 128,
    /* The blocks that a sparse posterior keeps for each vertex. */
    HSBMI_CANDIDATES = 4,
    /* The default limits on sweeps, which only fits near the threshold reach. */
    HSBMI_PROPAGATION_SWEEPS = 200,
    HSBMI_GIBBS_SWEEPS = 60,
    HSBMI_SPECTRUM_SWEEPS = 40,
    /* Loops keep some beliefs moving for ever. It is enough that the score stands for so long. */
    HSBMI_PATIENCE = 8,
    /* A rough start would melt away in the sampler before the rates had risen to suit it. */
    HSBMI_GREEDY_SWEEPS = 2,
    /* A vertex that is sure of its label seldom moves, and is drawn once in so many sweeps. */
    HSBMI_RESTING_SWEEPS = 4,
    /* Blocks that are about to be split need only be roughly right. */
    HSBMI_ROUGH_SWEEPS = 4,
    /* The rounds of splits in one refinement. Each can multiply the blocks many times over. */
    HSBMI_SPLIT_ROUNDS = 4
};

/* Beliefs, or a likelihood, with this little way to go change hardly any label. */
#define HSBMI_TOLERANCE 0.004

/* A start's label is taken to be right this often, and otherwise to be a draw from the prior. */
#define HSBMI_START_TRUST 0.7

/* Rough labels understate every weight, and below a signal of 1 propagation forgets its start. */
#define HSBMI_START_SIGNAL 2.0

/* A wide hyperedge with this share of all pins shifts the volumes, so its messages are damped. */
#define HSBMI_SWAYING_SHARE 0.005

/* Degrees this many standard errors from Poisson's law rule out the paper's model. A false alarm
 * costs only time. */
#define HSBMI_POISSON_ERRORS 4.0

/* Unequal blocks spread the degrees too, but seldom by a squared coefficient of variation above
 * this. It decides only whether the paper's model is tried, and first. */
#define HSBMI_LIGHT_TAIL 0.25

/* Splits that add fewer blocks than this have reached the blocks' own scale, and end the search. */
#define HSBMI_SPLIT_GROWTH 1.2

/* Beyond chance, the fitted shares of equal blocks differ by this much when a fit ends. */
#define HSBMI_SHARE_SLACK 0.03

/* Only a vertex in this share of the hyperedges, with this many times the mean degree, can skew a
 * block, and has neighbours enough to show that it favours none by more than the ratio. */
#define HSBMI_HUB_EDGE_SHARE 0.02
#define HSBMI_HUB_DEGREES 16.0
#define HSBMI_WANDERER_RATIO 1.1

/* A level must account for this share of what the blocks explain. With many hyperedges, far less is
 * significant, but comes of a few misplaced vertices or repeated teams. */
#define HSBMI_LEVEL_SHARE 0.02

#endif
