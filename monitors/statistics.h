/* Summaries of samples in constant space, and 95 % confidence intervals. */
#ifndef MONITORS_STATISTICS_H
#define MONITORS_STATISTICS_H

#include <stdbool.h>
#include <stdint.h>

/* A zeroed one is empty. The last bits depend on the order of adding and merging. */
typedef struct Sample {
    uint64_t count;
    double mean, min, max;
    double squares; /* the sum of squared distances from the mean */
    double cubes;   /* likewise; NaN if it is not known */
} Sample;

typedef struct Interval {
    double low, high;
} Interval;

/* Up to here the intervals keep their digits; past it, GSL's beta function runs out of them. */
#define SAMPLE_LIMIT UINT64_C(1000000000000)

void sample_add(Sample *sample, double value);
void sample_merge(Sample *sample, const Sample *later);

/* These three need at least two values. The interval is Student's, for the mean; its reach is half
 * its width, at a level given as a percentage. */
double sample_deviation(const Sample *sample);
double sample_reach(const Sample *sample, int level);
Interval sample_interval(const Sample *sample);

/* The exact interval for a probability (Clopper and Pearson, 1934), from at least one trial. */
Interval binomial_interval(uint64_t successes, uint64_t trials);

/* The same for counts that need not be whole, and whether a share lies in that interval. */
Interval share_interval(double hits, double misses);
bool share_is_plausible(double hits, double misses, double share);

/* For the difference of two probabilities, from at least one pair of trials, of which so many
 * succeeded only in the second, and so many only in the first. */
Interval paired_binomial_interval(uint64_t gained, uint64_t lost, uint64_t pairs);

#endif
