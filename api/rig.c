#include "api/rig.h"

Rig *rig_open(Session *session, const Request *request, const SweepPoint *point)
{
    Arena *arena = arena_child(session->arena);
    Rig *rig = NEW(arena, Rig);
    rig->owner = session;
    rig->session = *session;
    rig->session.arena = arena;
    rig->session.diagnostics = NEW(arena, Diagnostics);
    rig->session.diagnostics->arena = arena;

    rig->request = (Request){
        .file = request->file,
        .more_files = request->more_files,
        .scenario = point->scenario,
        .policy = point->policy,
        .reading.zone = request->reading.zone,
        .until = request->until,
        .seed = request->seed,
        .steps = request->steps,
        .backend = request->backend,
        .matcher = request->matcher,
        .stats = request->stats,
        .as_cpn_tools = request->as_cpn_tools,
        .output = request->output,
        .readable = request->readable,
        .writable = request->writable,
    };
    vec_each (setting, &point->chosen)
        vec_push(arena, &rig->request.settings,
                 string_printf(arena, "%s=%s", setting->name, setting->text));
    return rig;
}

bool rig_load(Rig *rig, const Source *source)
{
    return document_read(&rig->session, &rig->request, source, &rig->document) &&
           document_settle(&rig->session, &rig->request.settings, &rig->document) &&
           document_choose_input(&rig->session, &rig->request, &rig->document, &rig->input);
}

bool rig_compile(Rig *rig, Purpose purpose)
{
    return document_compile(&rig->session, &rig->request, &rig->document, &rig->input, purpose,
                            &rig->playable);
}

void rig_pass_on(Rig *rig)
{
    Diagnostics *own = rig->session.diagnostics;
    diagnostics_append_new(rig->owner->diagnostics, own);
    *own = (Diagnostics){.arena = own->arena};
    rig->owner->is_misused |= rig->session.is_misused;
}

void rig_close(Rig *rig)
{
    if (rig) {
        rig_pass_on(rig);
        arena_free(rig->session.arena);
    }
}
