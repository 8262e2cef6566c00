/* Random matches: pattern operators nested a few deep.
 *
 * Where two steps wait at the same time for one type, Esper's order between them is an accident of
 * its filter index. So in its reach, operands that run side by side share out the types. */
#include "tests/unit/random_maker.h"

enum { DEEPEST_MATCH = 3, ALL_INPUTS = (1 << INPUT_TYPES) - 1 };

typedef struct Place {
    int depth;
    unsigned types; /* a bit for each that may be used */
    int everies;    /* around it. One in another doubles the matches at each event */
    bool repeats;
    bool ends_round; /* of a repetition. If a timer does, Esper keeps its events for the next */
} Place;

typedef struct Builder {
    Maker *maker;
    int names;
    int failures; /* operators so far that can fail */
} Builder;

static void write_step(Builder *builder, Place place);

static void write_event(Builder *builder, Place place)
{
    Maker *maker = builder->maker;
    Sight *sight = &maker->sight;
    int type = (int)draw(maker->seed, INPUT_TYPES);
    while (!(place.types >> type & 1))
        type = (type + 1) % INPUT_TYPES;
    const char *name = string_printf(arena, "e%d", builder->names++);
    size_t earlier = sight->events.count;
    maker->is_read[type] = true;
    text_printf(&maker->text, "%s: T%d", name, type);
    vec_push(arena, &sight->events, name);
    if (place.everies > 1) { /* few events must pass */
        text_printf(&maker->text, " where %s.id %% 7 = 0", name);
    } else if (earlier > 0 && one_in(maker, 3)) {
        const char *field = field_names[one_in(maker, 2) ? VALUE_BOOL : VALUE_STRING];
        text_printf(&maker->text, " where %s.%s = %s.%s", name, field,
                    sight->events.items[draw(maker->seed, earlier)], field);
    } else if (one_in(maker, 4)) {
        text_printf(&maker->text, " where %s.n ", name);
        write_form(maker, maker->reach == REACH_ALL ? "$c $i" : "$c 1", VALUE_BOOL, 0);
    }
}

static void write_operand(Builder *builder, Place place, const char *before, const char *after)
{
    Maker *maker = builder->maker;
    place.depth++;
    text_printf(&maker->text, "%s(", before);
    write_step(builder, place);
    text_append(&maker->text, ")");
    write_form(maker, after, VALUE_BOOL, 1);
}

static void write_every(Builder *builder, Place place)
{
    Maker *maker = builder->maker;
    size_t before = maker->sight.events.count;
    place.everies++;
    write_operand(builder, place, "every ", "");
    if (maker->sight.events.count > before && one_in(maker, 4) &&
        (maker->reach == REACH_ALL || !strchr(maker->sight.events.items[before], '['))) {
        text_printf(&maker->text, " once per %s.room", maker->sight.events.items[before]);
        write_form(maker, one_in(maker, 2) ? " for $u" : "", VALUE_BOOL, 0);
    }
}

/* A limit whose operand has failed fails a second time, so an `every` around it multiplies the
 * matches as often as it runs out. Such a limit is a long one. */
static void write_within(Builder *builder, Place place)
{
    Maker *maker = builder->maker;
    int before = builder->failures;
    write_operand(builder, place, "", " within ");
    bool may_fail = builder->failures++ > before;
    write_form(maker, may_fail && place.everies > 0 ? "50 seconds" : "$u", VALUE_BOOL, 1);
}

/* Esper may refuse a repeated event in the condition. */
static void write_while(Builder *builder, Place place)
{
    Maker *maker = builder->maker;
    builder->failures++;
    write_operand(builder, place, "", " while ");
    Sight all = maker->sight;
    maker->sight = (Sight){0};
    vec_each (event, &all.events)
        if (maker->reach == REACH_ALL || !strchr(*event, '['))
            vec_push(arena, &maker->sight.events, *event);
    write_form(maker, "$b", VALUE_BOOL, 1);
    maker->sight = all;
}

static void write_repeated(Builder *builder, Place place, const char *before, const char *after)
{
    Sight *sight = &builder->maker->sight;
    size_t first = sight->events.count;
    place.repeats = true;
    write_operand(builder, place, before, after);
    for (size_t i = first; i < sight->events.count; i++)
        if (!strchr(sight->events.items[i], '['))
            sight->events.items[i] = string_printf(arena, "%s[%d]", sight->events.items[i],
                                                   (int)draw(builder->maker->seed, 2));
}

/* Two operands that run side by side. False if there are too few types for that. */
static bool write_pair(Builder *builder, Place place)
{
    static const char *const bounds[] = {
        "", "", "at least 1 time ", "at most 2 times ", "2 to 3 times ", "2 to 2 times "};
    Maker *maker = builder->maker;
    Place left = place, right = place;
    if (maker->reach == REACH_ESPER) {
        if ((place.types & (place.types - 1)) == 0)
            return false;
        while (left.types == 0 || left.types == place.types)
            left.types = place.types & (unsigned)draw(maker->seed, ALL_INPUTS + 1);
        right.types &= ~left.types;
    }
    uint64_t choice = draw(maker->seed, 4);
    size_t first = maker->sight.events.count;
    builder->failures += choice == 0 || choice == 2;
    /* A negated timer can fail together with a limit, and an `every` then doubles each time. */
    right.ends_round |= choice == 0 || (choice == 2 && place.everies > 0);
    if (choice == 0)
        write_repeated(builder, left, PICK(maker->seed, bounds), " until ");
    else
        write_operand(builder, left, "", choice == 1 ? " or " : " and ");
    Sight all = maker->sight;
    if (choice == 0 && maker->reach == REACH_ESPER) { /* the end cannot see what is repeated */
        maker->sight = (Sight){0};
        for (size_t i = 0; i < first; i++)
            vec_push(arena, &maker->sight.events, all.events.items[i]);
    }
    size_t seen = maker->sight.events.count;
    write_operand(builder, right, choice == 2 ? "no " : "", "");
    for (size_t i = seen; i < maker->sight.events.count; i++)
        vec_push(arena, &all.events, maker->sight.events.items[i]);
    maker->sight = all;
    return true;
}

static void write_leaf(Builder *builder, Place place)
{
    Maker *maker = builder->maker;
    if (place.everies > 1 || (place.ends_round && maker->reach == REACH_ESPER) || !one_in(maker, 6))
        write_event(builder, place);
    else
        write_form(maker, one_in(maker, 4) ? "at second 0, 7, 20 to 22, 41" : "wait $u", VALUE_BOOL,
                   0);
}

static void write_step(Builder *builder, Place place)
{
    Maker *maker = builder->maker;
    uint64_t choice = place.depth >= DEEPEST_MATCH ? UINT64_MAX : draw(maker->seed, 16);
    if (choice < 3) {
        write_operand(builder, place, "", " then ");
        bool is_negated = one_in(maker, 15);
        builder->failures += is_negated;
        write_operand(builder, place, is_negated ? "no " : "", "");
    } else if (choice == 3 && place.everies + place.repeats < 2) {
        write_every(builder, place);
    } else if ((choice == 4 || choice == 5) && place.ends_round && maker->reach == REACH_ESPER) {
        write_event(builder, place); /* a limit here can make Esper throw */
    } else if (choice == 4 || choice == 5) {
        write_within(builder, place);
    } else if (choice == 6) {
        write_while(builder, place);
    } else if (choice == 7) {
        place.ends_round = true;
        write_repeated(builder, place, "2 times ", "");
    } else if (choice > 12 || choice == 3 || !write_pair(builder, place)) {
        write_leaf(builder, place);
    }
}

void write_random_match(Maker *maker)
{
    Builder builder = {.maker = maker};
    Place place = {.types = ALL_INPUTS};
    uint64_t choice = draw(maker->seed, 8);
    if (choice < 4) {
        write_every(&builder, (Place){DEEPEST_MATCH - 1 - (choice == 0), .types = ALL_INPUTS});
        write_operand(&builder, (Place){-1, .types = ALL_INPUTS}, " then ", "");
    } else if (choice < 7) {
        write_every(&builder, (Place){-1, .types = ALL_INPUTS});
    } else {
        write_operand(&builder, place, "", " then ");
        write_operand(&builder, place, "", "");
    }
}
