#include "editor/routes.h"

#include "editor/files.h"

static void give_palette(Question *question)
{
    api_palette(question->session);
}

static void revise(Question *question)
{
    Change change;
    if (question_read_change(question, &change))
        api_revise(question->session, &question->request, &change);
}

static void give_state(Question *question)
{
    StepChoices choices = question_choices(question);
    api_state(question->session, &question->request, &choices);
}

static void give_timeline(Question *question)
{
    StepChoices choices = question_choices(question);
    api_timeline(question->session, &question->request, &choices);
}

static void give_page(Question *question)
{
    api_page(question->session, &question->request,
             member_number(question->body, "instance", SIZE_MAX));
}

static void give_times(Question *question)
{
    Times times = question_times(question);
    api_times(question->session, &question->request, &times);
}

static void amend(Question *question)
{
    const json_t *body = question->body;
    api_amend(question->session, &question->request, member_number(body, "instance", 0),
              member_number(body, "number", SIZE_MAX), member_text(body, "inscription"));
}

/* One of the two functions is set. */
typedef struct Route {
    const char *name;
    bool has_request;
    void (*answer)(Question *question);
    Operation *operation;
} Route;

static const Route ROUTES[] = {
    {"palette", .answer = give_palette},
    {"list", .answer = files_list},
    {"read", .answer = files_fetch},
    {"save", .answer = files_save},
    {"add", .answer = files_add},
    {"keep", .answer = files_keep_draft},
    {"recall", .answer = files_recall_drafts},
    {"import", .answer = files_import},
    {"export", true, .answer = files_export},
    {"report", true, .answer = files_report},
    {"revise", true, .answer = revise},
    {"state", true, .answer = give_state},
    {"timeline", true, .answer = give_timeline},
    {"page", true, .answer = give_page},
    {"times", true, .answer = give_times},
    {"amend", true, .answer = amend},
    {"preview", true, .operation = api_preview},
    {"run", true, .operation = api_run},
    {"explain", true, .operation = api_explain},
    {"test", true, .operation = api_test},
    {"replicate", true, .operation = api_replicate},
};

static void release(void *body)
{
    json_decref(body);
}

void route_follow(Session *session, const char *name, const char *json, size_t length)
{
    const Route *route = NULL;
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++)
        route = string_equal(ROUTES[i].name, name) ? &ROUTES[i] : route;
    if (!route) {
        session_misuse(session, "the editor has no route '%s'", name);
        return;
    }
    json_error_t error;
    Question question = {session, .body = json_loadb(json, length, JSON_ALLOW_NUL, &error)};
    if (!question.body) {
        session_misuse(session, "the question is not JSON: %s", error.text);
        return;
    }
    arena_defer(session->arena, release, question.body);
    if (route->has_request && !question_read_request(&question))
        return;
    if (route->operation)
        route->operation(session, &question.request);
    else
        route->answer(&question);
}
