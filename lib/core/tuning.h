/* Every tuned constant of the recipe auto, with its reason. What is not here is the size of a task,
 * a buffer or a sample, a guard of the arithmetic, or a step that doesn't move an iteration's end.
 */
#ifndef HSBMI_CORE_TUNING_H
#define HSBMI_CORE_TUNING_H

/* The search */

/* The rounds of splits in one refinement. Each can multiply the blocks many times over. */
#define HSBMI_SPLIT_ROUNDS 4

/* Splits that multiply both the blocks and the score by less have reached their own scale, and end
 * the search. */
#define HSBMI_SPLIT_GROWTH 1.2

/* A level must account for this share of what the blocks explain. With many hyperedges, far less is
 * significant, but comes of a few misplaced vertices or repeated teams. */
#define HSBMI_LEVEL_SHARE 0.02

/* Degrees this many standard errors from Poisson's law rule out equal blocks under the paper's
 * model. A false alarm costs only time. */
#define HSBMI_POISSON_ERRORS 4.0

/* Unequal blocks spread the degrees too, but seldom by a squared coefficient of variation above
 * this. It decides whether the paper's model is tried. */
#define HSBMI_LIGHT_TAIL 0.25

/* With fewer pins on short loops, messages can be trusted whatever the degrees. */
#define HSBMI_LOOPED_SHARE 0.25

/* The degrees start with this many blocks. Two lump the small ones, whose degrees then mislead. */
#define HSBMI_DEGREE_BLOCKS 3

/* A spectrum that heard less of the signal, for an order of noise, may have missed some blocks. */
#define HSBMI_HEARD_SHARE 0.8

/* Beyond chance, the fitted shares of equal blocks differ by this much when a fit ends. */
#define HSBMI_SHARE_SLACK 0.03

/* The consensus */

/* The mean of n searches errs by about their disagreement over the root of n. Searches are added,
 * so many at a time, until that is below HSBMI_STEADY. Fewer can agree by luck. */
#define HSBMI_RUNS_AT_ONCE 4
#define HSBMI_STEADY 0.01

/* There are at most as many as have this many pins in all, within these bounds. */
#define HSBMI_CHEAP_PINS (1 << 21)
#define HSBMI_LEAST_RUNS 3
#define HSBMI_MOST_RUNS 21

/* The verdict */

/* Noise beats so many one time in a hundred. They are tried while their pins are cheap. */
#define HSBMI_SHUFFLES 99

/* A fit that doesn't even beat so many has no information that could be told from chance. */
#define HSBMI_FIRST_SHUFFLES 19

/* Beliefs that gain fewer nats are what is left of a start that the fit was forgetting. */
#define HSBMI_LEAST_GAIN 0.25

/* Stability */

/* A resample keeps this share of the hyperedges. With much less it would have coarser blocks. */
#define HSBMI_RESAMPLED_SHARE 0.9

/* The layout */

/* Sizes above the first with fewer hyperedges than the second can't be fitted apart. They share
 * rates within a factor of 1.5, or of 4 until there are as many as the third. */
#define HSBMI_POOL_SMALL_SIZE 8
#define HSBMI_POOL_ENOUGH_EDGES 200
#define HSBMI_POOL_FEW_EDGES 12

/* Weights further than this from the typical one count as if they were this far. */
#define HSBMI_WEIGHT_OCTAVES 4

/* Only a vertex in this share of the hyperedges, with this many times the mean degree, can skew a
 * block, and has neighbours enough to show that it favours none by more than the ratio. */
#define HSBMI_HUB_EDGE_SHARE 0.02
#define HSBMI_HUB_DEGREES 16.0
#define HSBMI_WANDERER_RATIO 1.1

/* Fitting */

/* Beliefs, or a likelihood, with this little way to go change hardly any label. */
#define HSBMI_TOLERANCE 0.004

/* Loops and draws keep some beliefs moving for ever. It is enough that the score stands so long. */
#define HSBMI_PATIENCE 8

/* Draws from an earlier answer have no start to forget. */
#define HSBMI_WARM_PATIENCE 3

/* The default limits on sweeps, which only fits near the threshold reach. */
#define HSBMI_PROPAGATION_SWEEPS 200
#define HSBMI_GIBBS_SWEEPS 60
#define HSBMI_SPECTRUM_SWEEPS 40
#define HSBMI_WEIGHING_SWEEPS 60

/* Messages and spectra take k numbers a pin, and k cubed a step. Only where the paper's model may
 * hold, or labels are known, are they worth that for more than a few blocks. */
#define HSBMI_FEW_BLOCKS 32
#define HSBMI_MOST_DENSE_BLOCKS 128

/* The blocks that a sparse posterior keeps for each vertex. Twice as many change no accuracy. */
#define HSBMI_CANDIDATES 4

/* A start's label is taken to be right this often, and otherwise to be a draw from the prior. */
#define HSBMI_START_TRUST 0.7

/* Rough labels understate every weight, and below a signal of 1 propagation forgets its start. */
#define HSBMI_START_SIGNAL 2.0

/* A rough start would melt away in the sampler before the rates had risen to suit it. Blocks that
 * are about to be split need no more than these. */
#define HSBMI_GREEDY_SWEEPS 2

/* Past this size, a hyperedge's members would swamp the rest if each had the same say. With this
 * share of all pins it also shifts the volumes, so its messages are damped. */
#define HSBMI_WIDE_SIZE 16
#define HSBMI_SWAYING_SHARE 0.005

/* Up to this size enough impure hyperedges are pure by chance for the pure model to see blocks. */
#define HSBMI_PURE_SIZE 4

/* Weights that part the hyperedges with a home from the rest would drive their power for ever. */
#define HSBMI_MOST_WEIGHT_POWER 3.0

/* Smaller bursts are the sample's noise, and would move no confidence by a hundredth. */
#define HSBMI_LEAST_BURST 0.03

/* The spectral start */

/* The Hessian has a pole at weight 1. */
#define HSBMI_MOST_HESSIAN_WEIGHT 0.9

/* Directions are counted with so many vectors, and three times more while all of them persist. */
#define HSBMI_FIRST_LANES 8
#define HSBMI_MOST_LANES 72

/* A direction's persistence is its correlation with itself a sweep earlier: about the share of it
 * that is signal. Propagation finishes what has passed the first mark, and the second counts it. A
 * single vector must pass the third before it measures the orders. */
#define HSBMI_USABLE_PERSISTENCE 0.45
#define HSBMI_PERSISTENCE 0.7
#define HSBMI_LANE_PERSISTENCE 0.8

/* Directions that came out within so many sweeps are strong, and any others are close behind. */
#define HSBMI_QUICK_SWEEPS 8

/* Messages grow by this factor in each of the first sweeps. Fresh ones then outweigh stale ones,
 * and a strong signal comes out sooner. */
#define HSBMI_MESSAGE_GROWTH 2.5

/* A cavity this many deviations out is a hub's, and would drown the blocks. */
#define HSBMI_HUB_DEVIATIONS 7.0

/* Coarsening */

/* A pin is linked to one or two other members of its hyperedge. While all links are this few it
 * gets more, and coarsening gets a second pass, which mends the first. */
#define HSBMI_CHEAP_LINKS (1 << 18)

/* In a wider hyperedge two members agree too seldom for a few links to tell, so it is a node. */
#define HSBMI_RING_SIZE 8

/* Sweeps after so many, or after one that moved a smaller share of the nodes, gain little that the
 * next level and the fit don't. */
#define HSBMI_LOUVAIN_SWEEPS 8
#define HSBMI_LOUVAIN_MOVED 0.05

/* Mergers are final, so those that barely gain wait until all others are made. Otherwise hubs glue
 * a few huge clusters together early on. This is the factor on the resolution until then. */
#define HSBMI_LOUVAIN_CAUTION 1.15

/* Known labels */

/* Each fold holds out this part of the labels, and so understates what they all can do. */
#define HSBMI_FOLDS 5

/* The standard errors by which a guided fit must lead, and after which no more folds are needed. */
#define HSBMI_GUIDING_LEAD 0.5
#define HSBMI_DECISIVE_LEAD 3.0

/* Longer walks have forgotten where they began. */
#define HSBMI_WALK_STEPS 30

/* Against a fit's probability, a label that all walks agree on counts this much. */
#define HSBMI_WALK_WEIGHT 20.0F

#endif
