/* The monitors' page: transitions that listen to Current as a pattern does.
 *
 * Collectors fire with the patterns. Each breakpoint has a later priority of its own, so collectors
 * see the event that stops a run, and of two breakpoints the first declared stops it. A monitor
 * that gives one number for a run keeps it on a place, and observes that when the run ends. */
#include "translate/traffic.h"

#include <inttypes.h>

/* One monitor in the making. */
typedef struct Watching {
    Stage *stage;
    const Watch *watch;
    Monitor *monitor;
} Watching;

static const char *node_name(const Watching *on, const char *suffix)
{
    return FORMAT(on->stage->translator, "%s %s", on->monitor->name, suffix);
}

static Place *add_place(const Watching *on, const char *suffix, const char *colour,
                        const char *initial)
{
    Place *place = stage_place(on->stage, node_name(on, suffix), colour, initial);
    place->node.at = on->watch->at;
    return place;
}

static const char *in_units(const Watching *on, const char *time)
{
    on->monitor->unit = on->watch->unit->plural;
    return FORMAT(on->stage->translator, "Real.fromLargeInt (%s) / %" PRId64 ".0", time,
                  on->watch->unit->milliseconds);
}

static Transition *add_listener(const Watching *on, const Stream *stream, const char *priority)
{
    Stage *stage = on->stage;
    Translator *translator = stage->translator;
    const Watch *watch = on->watch;
    bool is_once = watch_is_of_first(watch);
    MlScope scope = scope_of_stream(translator, stream);
    Strings guard = {0};
    if (!is_once)
        vec_push(translator->arena, &guard, "s < n");
    ml_add_condition(&scope, &guard, stream->filter);
    if (watch->value) {
        bool is_nullable = may_be_null(&scope, watch->value);
        MlCode value = ml_store(&scope, watch->value, VALUE_DOUBLE, is_nullable);
        vec_push(translator->arena, &guard,
                 FORMAT(translator, "%sobserved = %s", is_nullable ? "SomeReal " : "",
                        ml_operand(&scope, value, ML_SUM)));
    }
    if (watch->kind == WATCH_LATENCY)
        vec_push(translator->arena, &guard,
                 FORMAT(translator, "observed = %s",
                        in_units(on, FORMAT(translator, "%s - %s",
                                            ml_variable(translator, "network", "handed", "TIME"),
                                            ml_variable(translator, "network", "sent", "TIME")))));
    const char *name = stream == &watch->until ? node_name(on, "ends") : on->monitor->name;
    Transition *listener = stage_transition(stage, name, priority, &guard, watch->at);
    add_arc(translator, listener, ARC_BOTH, stage->current, ml_current_pattern(&scope));
    if (is_once)
        add_arc(translator, listener, ARC_IN,
                stage_listening_place(stage, node_name(on, "waiting"), "UNIT", "()"), "()");
    else
        add_swap(translator, listener,
                 stage_listening_place(stage, node_name(on, "seen"), "INT", "0"), "s", "n");
    return listener;
}

static void add_breakpoint(const Watching *on, size_t position)
{
    Translator *translator = on->stage->translator;
    Transition *listener =
        add_listener(on, &on->watch->stream, priority_after(translator, "P_BREAK", position));
    Place *reached = add_place(on, "reached", "UNIT", "");
    add_arc(translator, listener, ARC_OUT, reached, "()");
    vec_push(translator->arena, &on->monitor->nodes, {.place = reached, .instance = 1});
    on->monitor->disabled = translator->options->input == INPUT_EMBEDDED;
}

static void observe_each(const Watching *on, Transition *listener, const char *obs)
{
    Monitor *monitor = on->monitor;
    vec_push(on->stage->translator->arena, &monitor->nodes,
             {.transition = listener, .instance = 1});
    monitor->init.text = "fun init () = NONE";
    monitor->pred.text = "fun pred _ = true";
    monitor->obs.text = obs;
    monitor->stop.text = "fun stop () = NONE";
}

/* The transition is listed only so that the monitor is not asked after every step. */
static void observe_at_end(const Watching *on, Transition *transition, Place *place,
                           const char *token, const char *value)
{
    Translator *translator = on->stage->translator;
    Monitor *monitor = on->monitor;
    vec_push(translator->arena, &monitor->nodes, {.transition = transition, .instance = 1});
    vec_push(translator->arena, &monitor->nodes, {.place = place, .instance = 1});
    monitor->init.text = "fun init _ = NONE";
    monitor->pred.text = "fun pred _ = false";
    monitor->obs.text = "fun obs _ = 0.0";
    monitor->stop.text =
        FORMAT(translator, "fun stop [%s] = SOME (%s)\n  | stop _ = NONE", token, value);
}

static void add_chance(const Watching *on)
{
    Transition *listener = add_listener(on, &on->watch->stream, "P_MATCH");
    Place *came = add_place(on, "came", "INT", "1`0");
    add_swap(on->stage->translator, listener, came, "i", "1");
    observe_at_end(on, listener, came, "came'", "real came'");
    on->monitor->is_chance = true;
}

static void add_time_of_first(const Watching *on)
{
    Translator *translator = on->stage->translator;
    const char *elapsed =
        translator->zero ? FORMAT(translator, "time () - %" PRId64, translator->zero) : "time ()";
    observe_each(on, add_listener(on, &on->watch->stream, "P_MATCH"),
                 FORMAT(translator, "fun obs _ = %s", in_units(on, elapsed)));
    on->monitor->stopwatch =
        (Stopwatch){(double)on->watch->unit->milliseconds, (double)translator->zero};
}

static void observe_values(const Watching *on, Transition *listener)
{
    observe_each(on, listener,
                 FORMAT(on->stage->translator,
                        "fun obs (%s'%s (1, {observed, ...})) = observed\n  | obs _ = 0.0",
                        on->stage->page->name, listener->node.name));
}

static void add_one_value(const Watching *on)
{
    Translator *translator = on->stage->translator;
    Transition *listener = add_listener(on, &on->watch->stream, "P_MATCH");
    Place *place = add_place(on, "so far", "REAL_OR_NULL", "1`NoReal");
    const char *kept = ml_variable(translator, "world", "kept", "REAL_OR_NULL");
    const char *keep = on->watch->kind == WATCH_HIGHEST_VALUE ? "keepHigher" : "keepLower";
    add_swap(translator, listener, place, kept,
             on->watch->kind == WATCH_LAST_VALUE
                 ? "SomeReal observed"
                 : FORMAT(translator, "SomeReal (%s (%s, observed))", keep, kept));
    observe_at_end(on, listener, place, "SomeReal x'", "x'");
}

static void add_count(const Watching *on)
{
    Transition *listener = add_listener(on, &on->watch->stream, "P_MATCH");
    Place *count = add_place(on, "so far", "INT", "1`0");
    add_swap(on->stage->translator, listener, count, "i", "i + 1");
    observe_at_end(on, listener, count, "count'", "real count'");
}

/* `change` is an ML function, from how many held to how many hold. */
static void change_tally(const Watching *on, Transition *transition, Place *place,
                         const char *change)
{
    Translator *translator = on->stage->translator;
    const char *tally = ml_variable(translator, "world", "soFar", "TALLY");
    add_swap(translator, transition, place, tally,
             FORMAT(translator, "retally (%s, %s)", tally, change));
}

static Place *add_tally(const Watching *on, Transition *transition, const char *change)
{
    Translator *translator = on->stage->translator;
    Place *place = add_place(on, "so far", "TALLY",
                             FORMAT(translator, "1`(0, %" PRId64 ", 0)", translator->zero));
    change_tally(on, transition, place, change);
    observe_at_end(on, transition, place, "tally'",
                   in_units(on, "#3 (retally (tally', fn _ => 0))"));
    return place;
}

/* An event that both ends a stretch and begins one leaves it open. */
static void add_time_between(const Watching *on)
{
    Place *tally = add_tally(on, add_listener(on, &on->watch->stream, "P_ELSE"), "fn _ => 1");
    change_tally(on, add_listener(on, &on->watch->until, "P_MATCH"), tally, "fn _ => 0");
}

static void add_time_while(const Watching *on, size_t index)
{
    Stage *stage = on->stage;
    Translator *translator = stage->translator;
    const World *world = translator->world;
    const Expression *condition = world->scenario->conditions.items[index];
    MlScope scope = {.translator = translator};
    const char *held = ml_variable(translator, "world", "wasTrue", "BOOL");
    const char *holds = ml_variable(translator, "world", "isTrue", "BOOL");
    const char *binding = FORMAT(translator, "%s = %s", holds,
                                 ml_operand(&scope, ml_holds(&scope, condition), ML_SUM));
    Transition *check = stage_transition(stage, on->monitor->name, "P_MATCH",
                                         &(Strings){&binding, 1, 0}, on->watch->at);

    const char *member = reads_members(translator, condition) ? member_variable(translator) : NULL;
    add_arc(translator, check, ARC_IN, stage_share(stage, world->changed[index]),
            member ? member : "()");
    for (size_t i = 0; i < world->scenario->states.count; i++)
        if (world->scenario->states.items[i].kind != STATE_MEMBER && reads_state(condition, i))
            add_arc(translator, check, ARC_BOTH, stage_share(stage, world->states[i]),
                    state_token(translator, i, ml_state_variable(translator, i)));
    if (member) {
        Place *place = add_place(
            on, "holds", stage_colour(stage, "Holds", member_colour(translator), "BOOL", false),
            FORMAT(translator, "map (fn m' => (m', false)) %s", world->all_members));
        add_swap(translator, check, place, FORMAT(translator, "(%s, %s)", member, held),
                 FORMAT(translator, "(%s, %s)", member, holds));
    } else {
        add_swap(translator, check, add_place(on, "holds", "BOOL", "1`false"), held, holds);
    }
    add_tally(on, check, FORMAT(translator, "fn k' => k' - oneIf %s + oneIf %s", held, holds));
}

static void add_latency(const Watching *on)
{
    Translator *translator = on->stage->translator;
    Transition *listener = add_listener(on, &on->watch->stream, "P_MATCH");
    add_arc(translator, listener, ARC_BOTH, stage_share(on->stage, translator->traffic->handling),
            FORMAT(translator, "(%s, %s)", ml_variable(translator, "network", "handed", "TIME"),
                   ml_variable(translator, "network", "sent", "TIME")));
    observe_values(on, listener);
}

static void add_missed(const Watching *on)
{
    Translator *translator = on->stage->translator;
    Place *lacking = add_place(on, "so far", "INT", "1`0");
    Transition *listener = add_listener(on, &on->watch->stream, "P_MATCH");
    add_swap(translator, listener, lacking, "i", "i - 1");
    translator->reading = translator->traffic->ideal;
    add_swap(translator, add_listener(on, &on->watch->stream, "P_MATCH"), lacking, "i", "i + 1");
    translator->reading = NULL;
    observe_at_end(on, listener, lacking, "count'", "real (Int.max (count', 0))");
}

/* Work counts from when it begins, so a part of it may lie beyond the end. */
static void add_load(const Watching *on)
{
    Translator *translator = on->stage->translator;
    const NodeName *ends = on->watch->ends;
    const Station *station =
        traffic_station(translator, ends[0].node, ends[ends[1].name != NULL].node);
    observe_at_end(
        on, station->serve, station->busy, "busy'",
        FORMAT(translator,
               "Real.min (1.0, busy' / Real.max (1.0, Real.fromLargeInt (time () - %" PRId64 ")))",
               translator->zero));
}

static void add_collector(const Watching *on, size_t index)
{
    switch (on->watch->kind) {
    case WATCH_TIME_OF_FIRST:
        add_time_of_first(on);
        break;
    case WATCH_CHANCE:
        add_chance(on);
        break;
    case WATCH_VALUES:
        observe_values(on, add_listener(on, &on->watch->stream, "P_MATCH"));
        break;
    case WATCH_COUNT:
        add_count(on);
        break;
    case WATCH_TIME_WHILE:
        add_time_while(on, index);
        break;
    case WATCH_TIME_BETWEEN:
        add_time_between(on);
        break;
    case WATCH_LATENCY:
        add_latency(on);
        break;
    case WATCH_MISSED:
        add_missed(on);
        break;
    case WATCH_LOAD:
        add_load(on);
        break;
    default:
        add_one_value(on);
    }
}

static bool can_measure(Translator *translator, size_t index)
{
    const Watch *watch = &translator->model->watches.items[index];
    if (watch->kind >= WATCH_LATENCY && !translator->traffic) {
        if (!translator->options->ignores_network)
            report_warning(translator->diagnostics, watch->at,
                           "the monitor %s is left out, since only a scenario runs on the network",
                           watch->name);
        return false;
    }
    if (watch->kind != WATCH_TIME_WHILE || (translator->world && translator->world->changed[index]))
        return true;
    report_warning(
        translator->diagnostics, watch->at, "the monitor %s is left out, since %s", watch->name,
        translator->world ? "this scenario lacks its states" : "only a scenario has states");
    return false;
}

static void add_watches(Translator *translator)
{
    Stage stage = stage_open(translator, "Monitors", NOWHERE);
    size_t breakpoints = 0;
    for (size_t i = 0; i < translator->model->watches.count; i++) {
        if (!can_measure(translator, i))
            continue;
        const Watch *watch = &translator->model->watches.items[i];
        bool stops = watch->kind == WATCH_STOP_AT_FIRST;
        Watching on = {
            &stage, watch,
            net_add_monitor(translator->net, names_claim(&translator->monitors, watch->name),
                            stops ? MONITOR_PLACE_CONTENT : MONITOR_DATA_COLLECTOR, watch->at)};
        if (!string_equal(on.monitor->name, watch->name))
            on.monitor->label = watch->name;
        if (stops)
            add_breakpoint(&on, breakpoints++);
        else
            add_collector(&on, i);
    }
}

void translate_monitors(Translator *translator)
{
    if (translator->model->watches.count > 0)
        add_watches(translator);
    translator->interface.end = names_claim(&translator->monitors, "End_of_input");
    Monitor *end =
        net_add_monitor(translator->net, translator->interface.end, MONITOR_PLACE_CONTENT, NOWHERE);
    vec_push(translator->arena, &end->nodes, {.place = translator->stopped, .instance = 1});
}
