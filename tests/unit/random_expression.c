/* Random expressions, from a table of forms for each type. */
#include "tests/unit/random_maker.h"

/* Some mean something else in ML, EPL or the translation. */
const char *const field_names[VALUE_UNKNOWN] = {"on", "n", "size", "end", "value", "room"};

typedef struct Form {
    ValueType type; /* VALUE_UNKNOWN for any */
    Reach reach;    /* the least that has it */
    const char *text;
} Form;

static const Form forms[] = {
    {VALUE_BOOL, REACH_ORACLE, "$b and $b"},
    {VALUE_BOOL, REACH_ORACLE, "$b or $b"},
    {VALUE_BOOL, REACH_ORACLE, "not $b"},
    {VALUE_BOOL, REACH_ORACLE, "$t is $!missing"},
    {VALUE_BOOL, REACH_ORACLE, "$s $c $s"},
    {VALUE_BOOL, REACH_ORACLE, "$b = $b"},
    {VALUE_BOOL, REACH_ORACLE, "$b != $b"},
    {VALUE_BOOL, REACH_ORACLE, "$i $c $i"},
    {VALUE_BOOL, REACH_ORACLE, "$n $c $n"},
    {VALUE_BOOL, REACH_ORACLE, "$d $c $n"},
    {VALUE_BOOL, REACH_ESPER, "$t is $!same as $t"},
    {VALUE_BOOL, REACH_ESPER, "$t is $!in ($t, $t)"},
    {VALUE_BOOL, REACH_ESPER, "$n is $!in ($n, 1, $n)"},
    {VALUE_BOOL, REACH_ESPER, "$n is $!between $n and $n"},
    {VALUE_BOOL, REACH_ESPER, "$n is $!between $n excluded and 3"},
    {VALUE_BOOL, REACH_ESPER, "$s is $!between $s and $s excluded"},
    {VALUE_BOOL, REACH_ESPER, "$s is $!like \"_%\""},
    {VALUE_BOOL, REACH_ESPER, "$s is $!like \"%b!%\" escape \"!\""},
    {VALUE_BOOL, REACH_ESPER, "$s is $!matched by \"[ab]+|\\\\d\""},
    {VALUE_BOOL, REACH_ESPER, "contains($s, $s)"},
    {VALUE_BOOL, REACH_ESPER, "starts_with($s, $s) or ends_with($s, $s)"},
    {VALUE_INT, REACH_ORACLE, "$i + $i"},
    {VALUE_INT, REACH_ORACLE, "$i - $i"},
    {VALUE_INT, REACH_ORACLE, "$i * $i"},
    {VALUE_INT, REACH_ORACLE, "$i % $i"},
    {VALUE_INT, REACH_ORACLE, "-($i)"},
    {VALUE_INT, REACH_ESPER, "length($s)"},
    {VALUE_INT, REACH_ESPER, "index_of($s, $s) + last_index_of($s, $s)"},
    {VALUE_INT, REACH_ESPER, "abs($i)"},
    {VALUE_INT, REACH_ESPER, "round($f)"},
    {VALUE_INT, REACH_ESPER, "int($n)"},
    {VALUE_INT, REACH_ESPER, "int($s)"},
    {VALUE_INT, REACH_ESPER, "least($i, $i)"},
    {VALUE_INT, REACH_ESPER, "hour(now()) + minute($i) + weekday($i)"},
    {VALUE_LONG, REACH_ORACLE, "$i + $i"},
    {VALUE_LONG, REACH_ORACLE, "$i * $i"},
    {VALUE_LONG, REACH_ORACLE, "-($i) - $i"},
    {VALUE_LONG, REACH_ESPER, "abs($i) + round($i)"},
    {VALUE_LONG, REACH_ORACLE, "$l + $l"},
    {VALUE_LONG, REACH_ORACLE, "$l - $i"},
    {VALUE_LONG, REACH_ORACLE, "$l * $l"},
    {VALUE_LONG, REACH_ORACLE, "$l % $i"},
    {VALUE_LONG, REACH_ORACLE, "-($l)"},
    {VALUE_LONG, REACH_ESPER, "now() % 7000"},
    {VALUE_LONG, REACH_ESPER, "round($d)"},
    {VALUE_LONG, REACH_ESPER, "long($n)"},
    {VALUE_LONG, REACH_ESPER, "greatest($l, $i, $l)"},
    {VALUE_FLOAT, REACH_ORACLE, "$f + $f"},
    {VALUE_FLOAT, REACH_ORACLE, "$f - $f"},
    {VALUE_FLOAT, REACH_ORACLE, "$f * $f"},
    {VALUE_FLOAT, REACH_ORACLE, "$f % p_float"},
    {VALUE_FLOAT, REACH_ORACLE, "-($f)"},
    {VALUE_FLOAT, REACH_ESPER, "float($n)"},
    {VALUE_FLOAT, REACH_ESPER, "sign($i)"},
    {VALUE_DOUBLE, REACH_ORACLE, "$d + $n"},
    {VALUE_DOUBLE, REACH_ORACLE, "$d - $n"},
    {VALUE_DOUBLE, REACH_ORACLE, "$d * $n"},
    {VALUE_DOUBLE, REACH_ORACLE, "$d % $z"},
    {VALUE_DOUBLE, REACH_ORACLE, "$n / $z"},
    {VALUE_DOUBLE, REACH_ORACLE, "-($d)"},
    {VALUE_DOUBLE, REACH_ESPER, "floor($n) + ceil($n)"},
    {VALUE_DOUBLE, REACH_ESPER, "greatest($d, $n)"},
    {VALUE_DOUBLE, REACH_ESPER, "sqrt(pow($n, 2))"},
    {VALUE_DOUBLE, REACH_ESPER, "double($s)"},
    {VALUE_DOUBLE, REACH_ALL, "ln($n) + atan2($n, $n)"},
    {VALUE_STRING, REACH_ESPER, "$s & $s"},
    {VALUE_STRING, REACH_ESPER, "upper($s)"},
    {VALUE_STRING, REACH_ESPER, "lower(trim($s))"},
    {VALUE_STRING, REACH_ESPER, "substring($s, $i)"},
    {VALUE_STRING, REACH_ESPER, "substring($s, $i, $i)"},
    {VALUE_STRING, REACH_ESPER, "replace($s, $s, $s)"},
    {VALUE_STRING, REACH_ESPER, "string($i) & string($b)"},
    {VALUE_UNKNOWN, REACH_ESPER, "case when $b then $r else $r end"},
    {VALUE_UNKNOWN, REACH_ESPER, "case of $t when $t then $r when $t then $r end"},
    {VALUE_UNKNOWN, REACH_ESPER, "coalesce($r, $r)"},
};

static ValueType any_number(const Maker *maker)
{
    return VALUE_INT + (ValueType)draw(maker->seed, 4);
}

static void write_leaf(Maker *maker, ValueType type)
{
    const char *constants[][3] = {
        {"true", "false", "p_bool"},
        {"2", "-1", "p_int"},
        {"p_long", maker->has_extremes ? "5000000000" : "p_long", "p_long"},
        {"p_float", "p_float", "p_float"},
        {"0.5", "-3.0", "p_double"},
        {"\"a\"", "\"\\\"é\"", "p_string"},
    };
    const Sight *sight = &maker->sight;
    if (one_in(maker, 4) || sight->events.count == 0 ||
        (sight->only_keys && !sight->is_key[type])) {
        text_append(&maker->text, PICK(maker->seed, constants[type]));
        return;
    }
    size_t event = sight->only_keys ? 0 : draw(maker->seed, sight->events.count);
    bool is_nested =
        type == VALUE_INT && maker->reach != REACH_ORACLE && !sight->only_keys && one_in(maker, 4);
    text_printf(&maker->text, "%s.%s", sight->events.items[event],
                is_nested ? "place.floor" : field_names[type]);
}

static const char *choose_aggregate(const Maker *maker, ValueType *type)
{
    static const char *const names[] = {"min", "max", "sum"};
    bool has_all = maker->reach != REACH_ORACLE;
    bool has_ends = maker->reach == REACH_ALL || !maker->sight.is_unordered;
    if (*type == VALUE_LONG && one_in(maker, 2)) {
        *type = (ValueType)draw(maker->seed, VALUE_UNKNOWN + 1);
        return "count";
    }
    if (*type == VALUE_DOUBLE && one_in(maker, 2)) {
        *type = any_number(maker);
        return has_all && one_in(maker, 3) ? "median" : "avg";
    }
    if (has_all && has_ends && one_in(maker, 4))
        return one_in(maker, 2) ? "first" : "last";
    return names[draw(maker->seed, *type == VALUE_STRING ? 2 : 3)];
}

void write_random_aggregate(Maker *maker, ValueType type)
{
    const char *name = choose_aggregate(maker, &type);
    bool is_end = string_equal(name, "first") || string_equal(name, "last");
    bool may_be_distinct = maker->reach != REACH_ORACLE && type != VALUE_UNKNOWN && !is_end &&
                           !(maker->sight.has_phantoms && maker->sight.has_keys);
    bool may_pass_64_bits =
        maker->has_extremes &&
        (string_equal(name, "sum") ? value_type_is_whole(type) : type == VALUE_LONG);
    bool is_java = may_pass_64_bits || one_in(maker, 8);
    Sight outer = maker->sight;
    maker->sight = (Sight){.events = outer.events, .is_aggregated = true};
    text_printf(&maker->text, "%s%s(%s", is_java ? "java(" : "", name,
                may_be_distinct && one_in(maker, 5) ? "distinct " : "");
    if (type != VALUE_UNKNOWN) /* EPL's `first` and `last` cannot mix events */
        write_random_value(maker, type, is_end ? 0 : (int)draw(maker->seed, 2));
    text_append(&maker->text, is_java ? "))" : ")");
    maker->sight = outer;
}

static void write_blank(Maker *maker, char letter, ValueType type, ValueType same, int depth)
{
    static const char *const comparisons[] = {"=", "!=", "<", "<=", ">", ">="};
    static const char *const amounts[] = {"2", "4", "10", "p_int", "(p_double * 3)"};
    static const char types[] = "bilfds";
    if (letter == 'c')
        text_append(&maker->text, PICK(maker->seed, comparisons));
    else if (letter == '!')
        text_append(&maker->text, one_in(maker, 2) ? "not " : "");
    else if (letter == 'u')
        text_printf(&maker->text, "%s seconds", PICK(maker->seed, amounts));
    else if (letter == 'z' && maker->reach == REACH_ESPER) /* so that there is no NaN */
        text_append(&maker->text, one_in(maker, 2) ? "2" : "-4.0");
    else if (letter == 'z' || letter == 'n')
        write_random_value(maker, any_number(maker), depth);
    else if (letter == 'r' || letter == 't')
        write_random_value(maker, letter == 'r' ? type : same, depth);
    else
        write_random_value(maker, (ValueType)(strchr(types, letter) - types), depth);
}

void write_form(Maker *maker, const char *form, ValueType type, int depth)
{
    ValueType same = (ValueType)draw(maker->seed, VALUE_UNKNOWN);
    for (const char *c = form; *c; c++) {
        if (*c == '$')
            write_blank(maker, *++c, type, same, depth);
        else
            text_append_char(&maker->text, *c);
    }
}

/* Whether it makes a long of ints alone. Other arithmetic could stop a run, unless it is Java's. */
static bool always_fits(const Form *form)
{
    return form->type == VALUE_LONG && strstr(form->text, "$i") && !strstr(form->text, "$l");
}

static void write_compound(Maker *maker, ValueType type, int depth)
{
    const Form *form = &PICK(maker->seed, forms);
    while (
        form->reach > maker->reach || (form->type != type && form->type != VALUE_UNKNOWN) ||
        (maker->sight.is_aggregated && maker->reach == REACH_ESPER && strstr(form->text, "now()")))
        form = &PICK(maker->seed, forms);
    bool may_stop = maker->has_extremes && value_type_is_whole(type) && !always_fits(form);
    text_append(&maker->text, may_stop || one_in(maker, 8) ? "java(" : "(");
    write_form(maker, form->text, type, depth - 1);
    if (maker->reach == REACH_ESPER && value_type_is_real(type)) /* so that there is no -0.0 */
        text_append(&maker->text, " + float(0)");
    text_append(&maker->text, ")");
}

void write_random_value(Maker *maker, ValueType type, int depth)
{
    bool has_forms = type != VALUE_STRING || maker->reach != REACH_ORACLE;
    if (maker->sight.may_aggregate && type != VALUE_BOOL && one_in(maker, 2))
        write_random_aggregate(maker, type);
    else if (depth == 0 || !has_forms || one_in(maker, 4))
        write_leaf(maker, type);
    else
        write_compound(maker, type, depth);
}
