#include "tests/unit/oracle.h"

#include "tests/unit/harness.h"

#include <gmp.h>
#include <inttypes.h>
#include <math.h>

typedef struct Memory {
    Events passed;
    size_t expired; /* how many of them have left the window */
} Memory;

typedef struct Oracle {
    const Model *model;
    const EventTypes *types;
    Memory *memories;
    Events output;
    size_t handled; /* the rest of the output is the queue of derived events */
} Oracle;

typedef struct Context {
    const Event *event;
    Events group;
} Context;

static const FieldValue null = {.is_null = true};

static FieldValue evaluate(const Context *context, const Expression *expression);

static FieldValue truth(bool value)
{
    return (FieldValue){.boolean = value};
}

static FieldValue whole(uint64_t bits, ValueType type)
{
    return (FieldValue){.integer = type == VALUE_INT ? (int32_t)bits : (int64_t)bits};
}

static FieldValue real(double value, ValueType type)
{
    return (FieldValue){.real = type == VALUE_FLOAT ? (float)value : value};
}

static FieldValue evaluate_as(const Context *context, const Expression *expression, ValueType type)
{
    FieldValue value = evaluate(context, expression);
    if (value.is_null || !value_type_is_real(type))
        return value;
    return real(value_type_is_whole(expression->type) ? (double)value.integer : value.real, type);
}

/* A total order, in which NaN is the greatest real. */
static int order(FieldValue a, FieldValue b, ValueType type)
{
    if (type == VALUE_STRING)
        return strcmp(a.string.bytes, b.string.bytes);
    if (type == VALUE_BOOL)
        return a.boolean - b.boolean;
    if (value_type_is_whole(type))
        return (a.integer > b.integer) - (a.integer < b.integer);
    if (isnan(a.real) || isnan(b.real))
        return !!isnan(a.real) - !!isnan(b.real);
    return (a.real > b.real) - (a.real < b.real);
}

/* NaN equals itself. In Java, -0.0 does not equal 0.0. */
static bool is_equal(FieldValue a, FieldValue b, ValueType type, bool is_java)
{
    bool are_zeros = is_java && value_type_is_real(type) && a.real == 0 && b.real == 0;
    return are_zeros ? !signbit(a.real) == !signbit(b.real) : order(a, b, type) == 0;
}

static bool compare(const Expression *test, FieldValue a, FieldValue b, ValueType type)
{
    Operator operation = test->operation;
    if (operation == OPERATOR_EQUAL || operation == OPERATOR_UNEQUAL)
        return is_equal(a, b, type, test->is_java) == (operation == OPERATOR_EQUAL);
    if (value_type_is_real(type) && (isnan(a.real) || isnan(b.real)))
        return false;
    int sign = order(a, b, type);
    return operation == OPERATOR_LESS      ? sign < 0
           : operation == OPERATOR_AT_MOST ? sign <= 0
           : operation == OPERATOR_GREATER ? sign > 0
                                           : sign >= 0;
}

static FieldValue calculate(Operator operation, FieldValue a, FieldValue b, ValueType type)
{
    bool is_real = value_type_is_real(type);
    uint64_t x = (uint64_t)a.integer, y = (uint64_t)b.integer;
    switch (operation) {
    case OPERATOR_ADD:
        return is_real ? real(a.real + b.real, type) : whole(x + y, type);
    case OPERATOR_SUBTRACT:
        return is_real ? real(a.real - b.real, type) : whole(x - y, type);
    case OPERATOR_MULTIPLY:
        return is_real ? real(a.real * b.real, type) : whole(x * y, type);
    case OPERATOR_NEGATE:
        return is_real ? real(-a.real, type) : whole(0 - x, type);
    case OPERATOR_DIVIDE:
        return real(a.real / b.real, type);
    default:
        if (is_real)
            return real(fmod(a.real, b.real), type);
        return y == 0 ? null : whole(b.integer == -1 ? 0 : (uint64_t)(a.integer % b.integer), type);
    }
}

static FieldValue operate(const Context *context, const Expression *expression)
{
    Operator operation = expression->operation;
    const Expression *left = expression->operands.items[0],
                     *right = vec_last(&expression->operands);
    bool compares = expression_precedence(expression) == PRECEDENCE_COMPARISON;
    ValueType type = compares ? compared_type(&expression->operands) : expression->type;
    FieldValue a = evaluate_as(context, left, type), b = evaluate_as(context, right, type);
    if (operation == OPERATOR_IS_MISSING || operation == OPERATOR_IS_PRESENT)
        return truth(a.is_null == (operation == OPERATOR_IS_MISSING));
    if (operation == OPERATOR_AND || operation == OPERATOR_OR) {
        bool decisive = operation == OPERATOR_OR;
        if ((!a.is_null && a.boolean == decisive) || (!b.is_null && b.boolean == decisive))
            return truth(decisive);
        return a.is_null || b.is_null ? null : truth(!decisive);
    }
    if (a.is_null || b.is_null)
        return null;
    if (operation == OPERATOR_NOT)
        return truth(!a.boolean);
    return compares ? truth(compare(expression, a, b, type)) : calculate(operation, a, b, type);
}

typedef VEC(FieldValue) FieldValues;

static FieldValue sum_of(const FieldValues *values, ValueType type)
{
    if (value_type_is_whole(type)) {
        uint64_t bits = 0;
        vec_each (value, values)
            bits += (uint64_t)value->integer;
        return whole(bits, type);
    }
    double unbounded = 0;
    mpq_t exact, term;
    mpq_inits(exact, term, NULL);
    vec_each (value, values) {
        unbounded += isfinite(value->real) ? 0 : value->real;
        mpq_set_d(term, isfinite(value->real) ? value->real : 0);
        mpq_add(exact, exact, term);
    }
    double truncated = mpq_get_d(exact);
    mpq_set_d(term, truncated);
    mpq_sub(exact, exact, term);
    double nearest = truncated + mpq_get_d(exact);
    mpq_clears(exact, term, NULL);
    return real(nearest + unbounded, VALUE_DOUBLE);
}

static FieldValue true_sum_or_mean(const FieldValues *values, Aggregate aggregate)
{
    __extension__ __int128 sum = 0;
    vec_each (value, values)
        sum += value->integer;
    return aggregate == AGGREGATE_SUM ? whole((uint64_t)sum, VALUE_LONG)
                                      : real((double)sum / (double)values->count, VALUE_DOUBLE);
}

static FieldValue aggregate(const Context *context, const Expression *call)
{
    const Expression *operand = call->counts_events ? NULL : call->operands.items[0];
    FieldValues values = {0};
    vec_each (event, &context->group) {
        FieldValue value = operand ? evaluate(&(Context){.event = event}, operand) : truth(true);
        bool is_passed_over = call->aggregate == AGGREGATE_COUNT && operand &&
                              operand->type == VALUE_BOOL && !call->is_java && !value.boolean;
        if (!value.is_null && !is_passed_over)
            vec_push(arena, &values, value);
    }
    if (!operand || call->aggregate == AGGREGATE_COUNT)
        return whole(values.count, VALUE_LONG);
    if (values.count == 0)
        return null;
    if (call->aggregate == AGGREGATE_MIN || call->aggregate == AGGREGATE_MAX) {
        FieldValue best = values.items[0];
        vec_each (value, &values) {
            int sign = order(*value, best, call->type);
            if (call->aggregate == AGGREGATE_MAX ? sign >= 0 : sign <= 0)
                best = *value;
        }
        return best;
    }
    FieldValue sum = sum_of(&values, operand->type);
    bool is_whole = value_type_is_whole(operand->type);
    if (is_whole && !call->is_java)
        return true_sum_or_mean(&values, call->aggregate);
    if (call->aggregate == AGGREGATE_SUM)
        return is_whole ? sum : real(sum.real, call->type);
    return real((is_whole ? (double)sum.integer : sum.real) / (double)values.count, VALUE_DOUBLE);
}

static FieldValue evaluate(const Context *context, const Expression *expression)
{
    Value value = expression->value;
    if (expression->kind == EXPRESSION_MISSING)
        return null;
    if (expression->kind == EXPRESSION_FIELD)
        return context->event->fields[expression->index];
    if (expression->kind == EXPRESSION_OPERATION)
        return operate(context, expression);
    if (expression->kind == EXPRESSION_AGGREGATE)
        return aggregate(context, expression);
    if (value.type == VALUE_STRING)
        return (FieldValue){.string = {value.string, strlen(value.string)}};
    if (value.type == VALUE_BOOL)
        return truth(value.boolean);
    return value_type_is_whole(value.type) ? whole((uint64_t)value.integer, value.type)
                                           : real(value.real, value.type);
}

static bool holds(const Context *context, const Expression *condition)
{
    FieldValue value = condition ? evaluate(context, condition) : truth(true);
    return !value.is_null && value.boolean;
}

static bool same_group(const Pattern *pattern, const Event *one, const Event *other)
{
    vec_each (key, &pattern->keys) {
        FieldValue a = evaluate(&(Context){.event = one}, *key);
        FieldValue b = evaluate(&(Context){.event = other}, *key);
        if (a.is_null != b.is_null ||
            (!a.is_null && !is_equal(a, b, (*key)->type, (*key)->is_java)))
            return false;
    }
    return true;
}

static void emit(Oracle *oracle, size_t rank, const Event *cause, int64_t time)
{
    const Pattern *pattern = &oracle->model->patterns.items[rank];
    const Memory *memory = &oracle->memories[rank];
    Context context = {.event = cause};
    for (size_t i = memory->expired; i < memory->passed.count; i++)
        if (same_group(pattern, cause, &memory->passed.items[i]))
            vec_push(arena, &context.group, memory->passed.items[i]);
    if (!holds(&context, pattern->having))
        return;
    const Schema *schema = pattern->emit.schema;
    FieldValue *fields = NEW_ARRAY(arena, FieldValue, schema->fields.count);
    vec_each (field, &pattern->emit.fields)
        fields[field->index] =
            evaluate_as(&context, field->value, schema->fields.items[field->index].type);
    vec_push(arena, &oracle->output, {time, &oracle->types->items[schema->index], fields});
}

static void show_to_patterns(Oracle *oracle, Event event)
{
    for (size_t rank = 0; rank < oracle->model->patterns.count; rank++) {
        const Pattern *pattern = &oracle->model->patterns.items[rank];
        Context context = {.event = &event};
        if (event.type == &oracle->types->items[pattern_only_stream(pattern)->schema->index] &&
            holds(&context, pattern_only_stream(pattern)->filter) &&
            holds(&context, pattern->where)) {
            vec_push(arena, &oracle->memories[rank].passed, event);
            emit(oracle, rank, &event, event.time);
        }
    }
}

static void show_derived(Oracle *oracle)
{
    while (oracle->handled < oracle->output.count)
        show_to_patterns(oracle, oracle->output.items[oracle->handled++]);
}

static void expire(Oracle *oracle, size_t rank, int64_t now)
{
    const Pattern *pattern = &oracle->model->patterns.items[rank];
    Memory *memory = &oracle->memories[rank];
    const Event *events = memory->passed.items;
    size_t first = memory->expired;
    while (pattern->from.items[0].windows.count > 0 && memory->expired < memory->passed.count &&
           events[memory->expired].time +
                   pattern->from.items[0].windows.items[0].length.milliseconds <=
               now)
        memory->expired++;
    for (size_t i = first; pattern->emission == EMIT_ALSO_ON_EXPIRY && i < memory->expired; i++) {
        size_t eldest = first;
        while (!same_group(pattern, &events[eldest], &events[i]))
            eldest++;
        if (eldest == i)
            emit(oracle, rank, &events[i], now);
    }
}

Events oracle_run(const Model *model, const EventTypes *types, const Events *input)
{
    Oracle oracle = {model, types, .memories = NEW_ARRAY(arena, Memory, model->patterns.count)};
    int64_t now = input->items[0].time;
    vec_each (event, input) {
        while (now < event->time) {
            now++;
            for (size_t rank = 0; rank < model->patterns.count; rank++)
                expire(&oracle, rank, now);
            show_derived(&oracle);
        }
        show_to_patterns(&oracle, *event);
        show_derived(&oracle);
    }
    return oracle.output;
}

void describe_event(Text *out, const Event *event)
{
    text_printf(out, "%" PRId64 " %s", event->time, event->type->name);
    for (size_t i = 0; i < event->type->fields.count; i++) {
        FieldValue value = event->fields[i];
        FieldType type = event->type->fields.items[i].type;
        if (value.is_null)
            text_append(out, " null");
        else if (type == FIELD_BOOL)
            text_append(out, value.boolean ? " true" : " false");
        else if (type == FIELD_INT || type == FIELD_LONG)
            text_printf(out, " %" PRId64, value.integer);
        else if (type == FIELD_STRING)
            text_printf(out, " '%.*s'", (int)value.string.length, value.string.bytes);
        else
            text_printf(out, " %.17g", isnan(value.real) ? NAN : value.real + 0.0);
    }
    text_append_char(out, '\n');
}
