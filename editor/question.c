#include "editor/question.h"

#include "api/editing/workspace.h"

#include <math.h>

#define each_item(item, object, key)                                               \
    for (size_t index_of_##item = 0;                                               \
         ((item) = json_array_get(json_object_get(object, key), index_of_##item)); \
         index_of_##item++)

const char *member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

uint64_t member_number(const json_t *object, const char *key, uint64_t otherwise)
{
    const json_t *value = json_object_get(object, key);
    return json_is_integer(value) && json_integer_value(value) >= 0
               ? (uint64_t)json_integer_value(value)
               : otherwise;
}

static const char *option_text(const json_t *object, const char *key)
{
    const char *text = member_text(object, key);
    return *text ? text : NULL;
}

OptionValues question_list(const Question *question, const char *key)
{
    OptionValues values = {0};
    const json_t *item;
    each_item (item, question->body, key)
        if (json_is_string(item))
            vec_push(question->session->arena, &values, json_string_value(item));
    return values;
}

Source *question_content(const Question *question, const json_t *object)
{
    Arena *arena = question->session->arena;
    const json_t *bytes = json_object_get(object, "bytes");
    const json_t *string = bytes ? bytes : json_object_get(object, "text");
    const unsigned char *given = (const unsigned char *)json_string_value(string);
    size_t count = json_string_length(string), length = 0;
    char *text = NEW_ARRAY(arena, char, count + 1);
    for (size_t i = 0; i < count; i++) {
        bool is_pair = bytes && given[i] >= 0xc0;
        text[length++] = (char)(is_pair ? given[i] << 6 | (given[i + 1] & 0x3f) : given[i]);
        i += is_pair;
    }
    return source_new(arena, member_text(object, "file"), text, length);
}

/* Requests */

static bool read_typed_rows(Question *question)
{
    Session *session = question->session;
    TypedRows rows = {0};
    const json_t *item;
    each_item (item, question->body, "rows") {
        TypedRow row = {member_text(item, "time"), .type = member_text(item, "type")};
        json_t *cells = json_object_get(item, "cells"), *cell;
        const char *name;
        json_object_foreach (cells, name, cell)
            vec_push(session->arena, &row.cells, {name, member_text(cells, name)});
        vec_push(session->arena, &rows, row);
    }
    const char *path = workspace_scratch(session, "typed.jsonl");
    if (!path || !typed_rows_write(session, &question->request, &rows, path))
        return false;
    vec_push(session->arena, &question->request.events, path);
    return true;
}

static bool read_events(Question *question)
{
    Session *session = question->session;
    const json_t *body = question->body;
    const char *name = option_text(body, "events"), *type = option_text(body, "type");
    if (!name)
        return !json_object_get(body, "rows") || read_typed_rows(question);
    /* Unless the model has that type, the whole is taken for a file's name. */
    const char *typed = type ? string_printf(session->arena, "%s=%s", type, name) : name;
    if (!workspace_allows(session, name) || !workspace_allows(session, typed))
        return false;
    if (strchr(name, '=') || (type && strchr(type, '='))) {
        session_misuse(session, "the name of a file of events, or of their type, cannot hold '='");
        return false;
    }
    vec_push(session->arena, &question->request.events, typed);
    question->request.reading = (ReadOptions){
        .columns = question_list(question, "columns"),
        .missing = question_list(question, "missing"),
        .not_missing = question_list(question, "notMissing"),
        .time_unit = option_text(body, "timeUnit"),
        .stamps = option_text(body, "stamps"),
        .time = option_text(body, "time"),
        .zone = option_text(body, "zone"),
        .dates = option_text(body, "dates"),
        .decimal = option_text(body, "decimal"),
        .skips_bad_rows = json_is_true(json_object_get(body, "skipsBadRows")),
    };
    return true;
}

bool question_read_request(Question *question)
{
    const json_t *body = question->body;
    bool has_draft = json_object_get(body, "text") || json_object_get(body, "bytes");
    Request *request = &question->request;
    *request = DEFAULT_REQUEST;
    request->file = member_text(body, "file");
    request->draft = has_draft ? question_content(question, body) : NULL;
    request->output = "/dev/null";
    request->format = FORMAT_JSON;
    request->scenario = option_text(body, "scenario");
    request->policy = option_text(body, "policy");
    request->start = option_text(body, "start");
    request->until = option_text(body, "until");
    request->tolerance = option_text(body, "tolerance");
    request->precision = option_text(body, "precision");
    request->finishes = json_is_true(json_object_get(body, "finishes"));
    request->record = option_text(body, "record");
    request->at = option_text(body, "at");
    request->page = option_text(body, "page");
    request->settings = question_list(question, "settings");
    request->patterns = question_list(question, "patterns");
    request->traits = question_list(question, "traits");
    request->experiments = question_list(question, "experiments");
    request->scenarios = question_list(question, "scenarios");
    request->policies = question_list(question, "policies");
    request->seed = member_number(body, "seed", request->seed);
    request->steps = member_number(body, "steps", request->steps);
    request->replication = member_number(body, "replication", 0);
    request->runs = member_number(body, "runs", 0);
    if (request->runs > SAMPLE_LIMIT || request->replication > SAMPLE_LIMIT) {
        session_misuse(question->session, "a study has at most %llu runs",
                       (unsigned long long)SAMPLE_LIMIT);
        return false;
    }
    return workspace_allows(question->session, request->file) && read_events(question);
}

StepChoices question_choices(const Question *question)
{
    StepChoices choices = {0};
    const json_t *item;
    each_item (item, question->body, "choices")
        vec_push(question->session->arena, &choices,
                 {member_number(item, "step", 0), member_number(item, "number", 0)});
    return choices;
}

Times question_times(const Question *question)
{
    Times times = {0};
    const json_t *item;
    each_item (item, question->body, "times")
        vec_push(question->session->arena, &times, json_integer_value(item));
    return times;
}

/* Drawings */

static CardEntries read_entries(Arena *arena, json_t *object)
{
    CardEntries entries = {0};
    const char *slot;
    json_t *value;
    json_object_foreach (object, slot, value)
        entries_add(arena, &entries, slot, member_text(object, slot));
    return entries;
}

static void read_card(Diagram *diagram, Table *by_id, const json_t *object)
{
    enum { FARTHEST = 10 * 1000 * 1000 };
    const CardKind *kind = card_kind_named(member_text(object, "kind"));
    const char *id = member_text(object, "id");
    if (!kind || table_get(by_id, id))
        return;
    Card *card = diagram_add(diagram, kind);
    card->id = id;
    card->x = json_number_value(json_object_get(object, "x"));
    card->y = json_number_value(json_object_get(object, "y"));
    card->is_placed = fabs(card->x) < FARTHEST && fabs(card->y) < FARTHEST;
    card->entries = read_entries(diagram->arena, json_object_get(object, "slots"));
    json_t *row;
    each_item (row, object, "rows")
        vec_push(diagram->arena, &card->rows, read_entries(diagram->arena, row));
    table_put(diagram->arena, by_id, id, card);
}

/* Each is judged again, since a drawing may come from a file that anyone has changed. */
static void read_links(Diagram *diagram, const Table *by_id, const json_t *object)
{
    Card *to = table_get(by_id, member_text(object, "id"));
    const json_t *input;
    each_item (input, object, "inputs") {
        Card *from = json_is_string(input) ? table_get(by_id, json_string_value(input)) : NULL;
        if (from && to)
            (void)diagram_relink(diagram, from, to);
    }
}

bool question_read_change(const Question *question, Change *change)
{
    static const char *const kinds[] = {[CHANGE_TEXT] = "text",
                                        [CHANGE_CARDS] = "cards",
                                        [CHANGE_LINK] = "link",
                                        [CHANGE_ARRANGE] = "arrange",
                                        [CHANGE_NONE] = "none"};
    const json_t *body = question->body, *card;
    if (json_array_size(json_object_get(body, "cards")) > MOST_CARDS) {
        session_misuse(question->session, "a drawing has at most %d cards", MOST_CARDS);
        return false;
    }
    *change = (Change){.diagram = {.arena = question->session->arena}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (string_equal(member_text(body, "change"), kinds[i]))
            change->kind = (ChangeKind)i;
    Table by_id = {0};
    each_item (card, body, "cards")
        read_card(&change->diagram, &by_id, card);
    each_item (card, body, "cards")
        read_links(&change->diagram, &by_id, card);
    change->from = table_get(&by_id, member_text(body, "from"));
    change->to = table_get(&by_id, member_text(body, "to"));
    if (question->request.draft && (change->kind != CHANGE_LINK || (change->from && change->to)))
        return true;
    session_misuse(question->session, "a change needs the text, and a link its two cards");
    return false;
}
