/* A pattern takes over its predecessor's tokens if they mean the same and have all that it needs.
 * Otherwise it starts empty, and that must not make an alert:
 *
 * - The last event is taken off Current, or it would be read again.
 * - An episode that is raised stays raised, whatever its conditions are now.
 * - Where events are awaited from a pattern that starts empty, they may fail to come because of
 *   the edit. So a silence is timed anew, and a match that waits for an absence is dropped.
 * - A pattern that reports too few events in the past is muted until it has seen that past. */
#include "api/live/inheritance.h"

#include "api/live/successions.h"
#include "api/live/token_conversion.h"
#include "api/live/warm_up.h"
#include "models/meaning.h"
#include "pcpn/engine/snapshot.h"
#include "streams/time_text.h"
#include "translate/pattern_page.h"

typedef struct Side {
    const LiveState *state;
    Run *run;
    Table token_parts;
} Side;

typedef struct Bequest {
    uint32_t place;
    Text tokens;
} Bequest;

typedef struct Heir {
    const Memory *memory, *earlier; /* the second is NULL if the pattern is new */
    const char *loss;               /* why it starts empty; NULL if it does not */
    bool has_only_raised, is_timed_anew;
    VEC(Bequest) bequests;
} Heir;

typedef struct Inheritance {
    Arena *arena;
    Side from, to;
    VEC(Heir) heirs;
    bool has_other_clock;
} Inheritance;

static Side side_of(Arena *arena, const LiveState *state)
{
    Side side = {state, .run = simulation_run(state->simulation)};
    (void)translate_to_net(arena, state->model,
                           &(TranslateOptions){INPUT_STREAMED, .token_parts = &side.token_parts},
                           &(Diagnostics){.arena = arena});
    return side;
}

/* Places */

static const TokenParts *parts_of(Arena *arena, const Side *side, const Memory *memory,
                                  const char *place)
{
    return table_get(&side->token_parts, string_printf(arena, "%s.%s", memory->name, place));
}

/* The conversion need not have its stores yet. */
static bool bequeath(const Inheritance *inheritance, Heir *heir, const char *place,
                     TokenConversion conversion)
{
    Arena *arena = inheritance->arena;
    Bequest bequest = {memory_place(heir->memory, place), {.arena = arena}};
    conversion.from = run_store(inheritance->from.run, memory_place(heir->earlier, place));
    conversion.to = run_store(inheritance->to.run, bequest.place);
    if (!conversion.to_parts) {
        conversion.from_parts = parts_of(arena, &inheritance->from, heir->earlier, place);
        conversion.to_parts = parts_of(arena, &inheritance->to, heir->memory, place);
    }
    if (!tokens_convert(&bequest.tokens, &conversion))
        return false;
    vec_push(arena, &heir->bequests, bequest);
    return true;
}

static const TokenConversion AS_THEY_ARE = {.not_before = INT64_MIN};

/* The first three come and go with the other patterns, and are right as they start. */
static bool is_optional(const char *place)
{
    return string_equal(place, "Seen") || string_equal(place, "Cause") ||
           string_equal(place, "Emitted") || string_equal(place, "Expected");
}

static bool has_places_of(const Memory *memory, const Memory *other)
{
    vec_each (named, &other->places)
        if (!is_optional(named->name) && memory_place(memory, named->name) == NO_PLACE)
            return false;
    return true;
}

static void receive(const Inheritance *inheritance, const Heir *heir)
{
    Run *run = inheritance->to.run;
    vec_each (bequest, &heir->bequests) {
        SavedType type =
            saved_type_of(inheritance->arena, run_store(run, bequest->place)->plan->layout);
        ByteReader tokens = bytes_of(&bequest->tokens);
        snapshot_read(&tokens, &type, run, bequest->place);
    }
}

/* The event is replaced by the one that has no fields, Begin. */
static void inherit_shared_places(const Inheritance *inheritance)
{
    const char *had[] = {"number", "event"}, *needed[] = {"number", "nothing"};
    Heir shared = {inheritance->to.state->memories.items,
                   .earlier = inheritance->from.state->memories.items};
    (void)bequeath(inheritance, &shared, "Line", AS_THEY_ARE);
    (void)bequeath(inheritance, &shared, "Current",
                   (TokenConversion){.from_parts = &(TokenParts){had, COUNT_OF(had), 0},
                                     .to_parts = &(TokenParts){needed, COUNT_OF(needed), 0},
                                     .may_add_nulls = true});
    receive(inheritance, &shared);
}

/* Episodes. See translate/episodes.c. */

/* Timers go by the new durations. False if it is not one change for all of them. */
static bool retime(const Inheritance *inheritance, const Heir *heir, TokenConversion *timers)
{
    const Episode *was = heir->earlier->pattern->episode, *is = heir->memory->pattern->episode;
    int64_t raising = is->raise.duration.milliseconds - was->raise.duration.milliseconds;
    int64_t clearing = is->clear.duration.milliseconds - was->clear.duration.milliseconds;
    timers->delay = is->raise.duration.amount ? raising : clearing;
    timers->not_before =
        inheritance->to.state->clock + (heir->is_timed_anew ? is->raise.duration.milliseconds : 0);
    return !is->raise.duration.amount == !was->raise.duration.amount &&
           !is->clear.duration.amount == !was->clear.duration.amount &&
           (!is->raise.duration.amount || !is->clear.duration.amount || raising == clearing);
}

/* The words of a token's key, which comes after the number and the direction if it is a wait's. */
static Text key_in(Arena *arena, const Store *store, uint32_t row, size_t width, bool is_wait)
{
    enum { KEY = 2 };
    Text key = {.arena = arena};
    for (size_t i = 0; i < width; i++)
        bytes_put_word(
            &key,
            store_row(store, row)[is_wait ? store->plan->layout->parts.items[KEY].columns[i] : i]
                .bits);
    return key;
}

static void list_keys(Arena *arena, const Store *store, size_t width, bool is_wait, Table *keys)
{
    for (uint32_t row = 0; store->count > 0 && row < store->row_count; row++) {
        if (store_stamp(store, row) == VACANT)
            continue;
        Text key = key_in(arena, store, row, width, is_wait);
        table_put_bytes(arena, keys, text_string(&key), key.length, keys);
    }
}

/* Of the groups that are expected from the start, only those that are neither raised nor awaited
 * are left. Their timers get numbers that no others have. */
static void expect_the_rest(const Inheritance *inheritance, const Memory *memory)
{
    Arena *arena = inheritance->arena;
    Run *run = inheritance->to.run;
    uint32_t place = memory_place(memory, "Expected");
    if (place == NO_PLACE)
        return;
    const Store *expected = run_store(run, place);
    const Store *raised = run_store(run, memory_place(memory, "Raised"));
    Word *number = store_row(run_store(run, memory_place(memory, "Number")), 0);
    size_t width = memory->pattern->keys.count > 0 ? raised->width : 0;
    Table known = {0};
    list_keys(arena, raised, width, false, &known);
    list_keys(arena, run_store(run, memory_place(memory, "Pending")), width, true, &known);
    VEC(Word *) rest = {0};
    for (uint32_t row = 0; expected->count > 0; row++) {
        if (store_stamp(expected, row) == VACANT)
            continue;
        Text key = key_in(arena, expected, row, width, true);
        if (!table_get_bytes(&known, text_string(&key), key.length))
            vec_push(
                arena, &rest,
                arena_copy(arena, store_row(expected, row), (expected->width + 1) * sizeof(Word)));
        run_take(run, place, row);
    }
    vec_each (token, &rest) {
        (*token)->integer = number->integer++;
        run_put(run, place, *token);
    }
}

/* Patterns */

static bool bequeath_all(const Inheritance *inheritance, Heir *heir)
{
    bool has_episodes = heir->memory->pattern->episode != NULL;
    bool fits =
        has_places_of(heir->memory, heir->earlier) && has_places_of(heir->earlier, heir->memory);
    vec_each (named, &heir->memory->places) {
        TokenConversion conversion = AS_THEY_ARE;
        conversion.may_add_nulls = has_episodes && string_equal(named->name, "Pending");
        if (has_episodes && string_equal(named->name, "Timers"))
            fits = fits && retime(inheritance, heir, &conversion);
        if (memory_place(heir->earlier, named->name) != NO_PLACE &&
            !string_equal(named->name, "Expected"))
            fits = fits && bequeath(inheritance, heir, named->name, conversion);
    }
    return fits;
}

static bool has_same_episodes(const Inheritance *inheritance, const Heir *heir)
{
    Arena *arena = inheritance->arena;
    return heir->earlier && heir->memory->pattern->episode &&
           meaning_of_groups(arena, inheritance->from.state->model, heir->earlier->pattern) ==
               meaning_of_groups(arena, inheritance->to.state->model, heir->memory->pattern);
}

static void work_out_bequests(const Inheritance *inheritance, Heir *heir)
{
    heir->bequests.count = 0;
    if (!heir->loss && !bequeath_all(inheritance, heir))
        heir->loss = "it needs what it has not kept so far";
    if (!heir->loss)
        return;
    heir->bequests.count = 0;
    if (!has_same_episodes(inheritance, heir) ||
        !bequeath(inheritance, heir, "Raised", AS_THEY_ARE))
        return;
    heir->has_only_raised = true;
    uint32_t waits = memory_place(heir->earlier, "Pending");
    if (waits == NO_PLACE || run_store(inheritance->from.run, waits)->count == 0)
        heir->loss = NULL;
}

/* Absences */

static bool has_absence(const Match *match)
{
    vec_each (operand, &match->operands)
        if (has_absence(*operand))
            return true;
    return match->kind == MATCH_NOT;
}

static void excuse_absences(const Inheritance *inheritance, Heir *heir, const char *reason)
{
    const Pattern *pattern = heir->memory->pattern;
    heir->is_timed_anew =
        pattern->episode && pattern->episode->is_silence && !heir->has_only_raised;
    bool is_affected = heir->is_timed_anew;
    vec_each (origin, &pattern->from) {
        if (!heir->loss && origin->match && has_absence(origin->match)) {
            heir->loss = reason;
            is_affected = true;
        }
    }
    if (is_affected)
        work_out_bequests(inheritance, heir);
}

static bool reads_any(const Pattern *pattern, const bool *types)
{
    vec_each (stream, &pattern->streams)
        if (types[(*stream)->schema->index])
            return true;
    return false;
}

static void excuse_interruptions(const Inheritance *inheritance)
{
    bool *is_interrupted =
        NEW_ARRAY(inheritance->arena, bool, inheritance->to.state->model->schemas.count);
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        vec_each (heir, &inheritance->heirs) {
            const Pattern *pattern = heir->memory->pattern;
            bool *emitted = &is_interrupted[pattern->emit.schema->index];
            if (!*emitted &&
                ((heir->loss && !is_filter(pattern)) || reads_any(pattern, is_interrupted)))
                has_spread = *emitted = true;
        }
    }
    vec_each (heir, &inheritance->heirs)
        if (inheritance->has_other_clock)
            excuse_absences(inheritance, heir, "it waits by another clock");
        else if (reads_any(heir->memory->pattern, is_interrupted))
            excuse_absences(inheritance, heir, "it waits for a pattern that starts empty");
}

static void mute(const Inheritance *inheritance, const Heir *heir, Location at)
{
    const LiveState *state = inheritance->to.state;
    const Pattern *pattern = heir->memory->pattern;
    int64_t warm_up = warm_up_of(inheritance->arena, state->model, pattern);
    int64_t end = warm_up < TIME_LIMIT - state->clock ? state->clock + warm_up : TIME_LIMIT;
    state->muted_until[pattern->emit.schema->index] = end;
    if (warm_up > 0)
        report_warning(state->session->diagnostics, at,
                       "%s reports nothing until %s, since it cannot tell what came before",
                       pattern->name, time_text(inheritance->arena, state->model->zone, end));
}

/* A filter remembers nothing, so it loses nothing. */
static void report_loss(const Heir *heir, Diagnostics *diagnostics, Location at)
{
    if (!heir->earlier || !is_filter(heir->memory->pattern))
        report_warning(diagnostics, at, "%s starts empty%s, since %s", heir->memory->name,
                       heir->has_only_raised ? " but for its raised episodes" : "", heir->loss);
}

void inherit_memories(Arena *arena, const LiveState *earlier, LiveState *state, Location at)
{
    Inheritance inheritance = {arena, side_of(arena, earlier), side_of(arena, state),
                               .has_other_clock =
                                   earlier->request->live.clock != state->request->live.clock};
    const Succession *succession = successions_find(arena, earlier->model, state->model);
    for (size_t i = 1; i < state->memories.count; i++, succession++) {
        Heir heir = {&state->memories.items[i], .loss = succession->change};
        if (succession->earlier)
            heir.earlier = &earlier->memories
                                .items[1 + (succession->earlier - earlier->model->patterns.items)];
        work_out_bequests(&inheritance, &heir);
        vec_push(arena, &inheritance.heirs, heir);
    }
    excuse_interruptions(&inheritance);
    inherit_shared_places(&inheritance);
    vec_each (heir, &inheritance.heirs) {
        receive(&inheritance, heir);
        expect_the_rest(&inheritance, heir->memory);
        if (!heir->loss)
            continue;
        report_loss(heir, state->session->diagnostics, at);
        mute(&inheritance, heir, at);
    }
}
