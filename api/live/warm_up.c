#include "api/live/warm_up.h"

static bool is_total(const Expression *value)
{
    return value->kind == EXPRESSION_AGGREGATE &&
           (value->aggregate == AGGREGATE_COUNT || value->aggregate == AGGREGATE_SUM);
}

/* Whether the test may be true only because events are missing from a count or a sum. */
static bool limits_a_total(const Expression *test)
{
    if (test->kind != EXPRESSION_OPERATION)
        return false;
    Operator how = test->operation;
    bool limits_left = how == OPERATOR_LESS || how == OPERATOR_AT_MOST || how == OPERATOR_EQUAL;
    bool limits_right =
        how == OPERATOR_GREATER || how == OPERATOR_AT_LEAST || how == OPERATOR_EQUAL;
    return (limits_left && is_total(test->operands.items[0])) ||
           (limits_right && is_total(test->operands.items[1]));
}

int64_t warm_up_of(Arena *arena, const Model *model, const Pattern *pattern)
{
    vec_each (other, &model->patterns)
        if (other != pattern && other->emit.schema == pattern->emit.schema)
            return 0;
    Expressions tests = conjuncts_of(arena, pattern->having);
    bool wants_few = false;
    vec_each (test, &tests)
        wants_few |= limits_a_total(*test);
    const Window *window = pattern_window(pattern);
    int64_t longest = wants_few && window && window->kind == WINDOW_SLIDING_TIME
                          ? window->length.milliseconds
                          : 0;
    vec_each (look, &pattern->looks)
        if ((look->choice == CHOICE_NONE || (look->choice == CHOICE_ALL && wants_few)) &&
            look_reach(pattern, look) > longest)
            longest = look_reach(pattern, look);
    return longest;
}
