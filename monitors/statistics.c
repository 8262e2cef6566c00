/* Samples are merged by the update of Chan, Golub and LeVeque, which does not lose the spread of
 * values that are large and close together; the cubes follow Pébay (2008). GSL aborts on an error,
 * so it is only asked what it can answer. */
#include "monitors/statistics.h"

#include "pcpn/runtime/observations.h"

#include <assert.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

static const double TAIL = 0.025;

void sample_add(Sample *sample, double value)
{
    sample_merge(sample, &(Sample){.count = 1, .mean = value, .min = value, .max = value});
}

void sample_merge(Sample *sample, const Sample *later)
{
    if (later->count == 0)
        return;
    if (sample->count == 0) {
        *sample = *later;
        return;
    }
    double share = (double)later->count / (double)(sample->count + later->count);
    double gap = later->mean - sample->mean;
    double rest = 1 - share, between = gap * gap * share * (double)sample->count;
    sample->cubes += later->cubes + gap * (between * (rest - share) +
                                           3 * (rest * later->squares - share * sample->squares));
    sample->squares += later->squares + between;
    sample->mean = isfinite(gap) ? sample->mean + gap * share
                                 : sample->mean * (1 - share) + later->mean * share;
    sample->min = fmin(sample->min, later->min);
    sample->max = fmax(sample->max, later->max);
    sample->count += later->count;
}

double sample_deviation(const Sample *sample)
{
    assert(sample->count >= 2);
    return sqrt(sample->squares / (double)(sample->count - 1));
}

double sample_reach(const Sample *sample, int level)
{
    return confidence_reach(sample_deviation(sample), sample->count, level);
}

Interval sample_interval(const Sample *sample)
{
    double reach = sample_reach(sample, 95);
    return (Interval){sample->mean - reach, sample->mean + reach};
}

/* Bisects for the point that cuts TAIL off a beta distribution, because GSL's own inverse fails to
 * converge on large samples. The tail may be NaN near the middle, which counts as inside. */
static double beta_bound(double (*tail)(double x, double a, double b), double a, double b,
                         double inside, double outside)
{
    for (;;) {
        double middle = (inside + outside) / 2;
        if (middle == inside || middle == outside)
            return outside;
        *(tail(middle, a, b) < TAIL ? &outside : &inside) = middle;
    }
}

Interval share_interval(double hits, double misses)
{
    double share = hits / (hits + misses);
    return (Interval){
        hits == 0 ? 0 : beta_bound(gsl_cdf_beta_P, hits, misses + 1, share, 0),
        misses == 0 ? 1 : beta_bound(gsl_cdf_beta_Q, hits + 1, misses, share, 1),
    };
}

bool share_is_plausible(double hits, double misses, double share)
{
    if (share < hits / (hits + misses))
        return !(gsl_cdf_beta_P(share, hits, misses + 1) < TAIL);
    return misses == 0 || !(gsl_cdf_beta_Q(share, hits + 1, misses) < TAIL);
}

Interval binomial_interval(uint64_t successes, uint64_t trials)
{
    assert(trials > 0 && trials <= SAMPLE_LIMIT && successes <= trials);
    return share_interval((double)successes, (double)(trials - successes));
}

/* How far a difference may be off, from how far its terms may. They move against each other. */
static double combined_reach(double one, double other, double opposition)
{
    return sqrt(one * one + other * other + 2 * opposition * one * other);
}

/* Recovers the variance at each end from the exact intervals of the two discordant shares. Unlike
 * a normal interval, it does not shrink to nothing when there are few such pairs, or none. */
Interval paired_binomial_interval(uint64_t gained, uint64_t lost, uint64_t pairs)
{
    assert(gained + lost <= pairs);
    Interval gains = binomial_interval(gained, pairs), losses = binomial_interval(lost, pairs);
    double gain = (double)gained / (double)pairs, loss = (double)lost / (double)pairs;
    double opposition = gain * loss > 0 ? sqrt(gain * loss / ((1 - gain) * (1 - loss))) : 0;
    double below = combined_reach(gain - gains.low, losses.high - loss, opposition);
    double above = combined_reach(gains.high - gain, loss - losses.low, opposition);
    return (Interval){fmax(gain - loss - below, -1), fmin(gain - loss + above, 1)};
}
