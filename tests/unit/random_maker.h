/* What the files that make random models share. They write .cep text. */
#ifndef TESTS_UNIT_RANDOM_MAKER_H
#define TESTS_UNIT_RANDOM_MAKER_H

#include "tests/unit/harness.h"
#include "tests/unit/random_model.h"

#define PICK(seed, array) (array)[draw(seed, COUNT_OF(array))]

/* Types T0 and up come from outside; each later one is emitted. All have the same fields. */
enum { INPUT_TYPES = 4, MOST_PATTERNS = 4, TYPES = INPUT_TYPES + MOST_PATTERNS };

/* By ValueType. */
extern const char *const field_names[VALUE_UNKNOWN];

/* What the expression being written may use. */
typedef struct Sight {
    VEC(const char *) events; /* such as "a" or "b[1]" */
    bool may_aggregate, only_keys, has_keys;
    bool has_phantoms; /* rows may leave that never entered, which upsets some of Esper's aggregates
                        */
    bool is_key[VALUE_UNKNOWN]; /* of the first event's fields */
    bool is_unordered;          /* Esper does not fix the order of the rows */
    bool is_aggregated; /* Esper works the value out again when its row leaves, so no now() */
} Sight;

typedef struct Maker {
    uint64_t *seed;
    Reach reach;
    bool has_extremes; /* numbers may be huge */
    Text text;
    Sight sight;
    bool is_unordered[TYPES]; /* Esper does not fix the order of its events in an instant */
    bool is_read[TYPES];
    int type_count;
} Maker;

static inline bool one_in(const Maker *maker, uint64_t chances)
{
    return draw(maker->seed, chances) == 0;
}

/* random_expression.c */

/* Copies `form`, with something random in place of each `$` and the letter after it:
 *   b i l f d s   a value of that type        n   a number          c   a comparison's symbol
 *   t             a value of one type         r   one of `type`     z   a divisor
 *   u             a duration                  !   nothing, or "not " */
void write_form(Maker *maker, const char *form, ValueType type, int depth);
void write_random_value(Maker *maker, ValueType type, int depth);
void write_random_aggregate(Maker *maker, ValueType type);

/* random_match.c: writes what follows `from`, and leaves its events in sight. */
void write_random_match(Maker *maker);

#endif
