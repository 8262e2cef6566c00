#include "api/live/live.h"

bool request_is_live(const Request *request)
{
    return request->live.is_asked || request->live.topics.count > 0;
}

static const char *find_live_option(const LiveOptions *live)
{
    return live->broker                     ? "--broker"
           : live->publish                  ? "--publish"
           : live->client_id                ? "--client-id"
           : live->clock != CLOCK_OF_EVENTS ? "--clock"
           : live->state                    ? "--state"
           : live->secrets                  ? "--secrets"
           : live->undelivered              ? "--undelivered"
           : live->acts                     ? "--act"
                                            : NULL;
}

static const char *find_replay_option(const Request *request)
{
    const ReadOptions *reading = &request->reading;
    return request_scenario_option(request)     ? request_scenario_option(request)
           : request->replication               ? "--replication"
           : request->until                     ? "--until"
           : request->report                    ? "--report"
           : request->incidents                 ? "--incidents"
           : request->format == FORMAT_JSON     ? "--format json"
           : reading->dates || reading->decimal ? "an option for tables"
                                                : NULL;
}

bool live_options_fit(Session *session, const Request *request)
{
    const LiveOptions *live = &request->live;
    if (!request_is_live(request)) {
        if (find_live_option(live)) {
            session_misuse(session, "%s is for live runs", find_live_option(live));
            report_hint(session->diagnostics, "add --subscribe TOPIC, or --live for a pipe");
        }
    } else if (find_replay_option(request)) {
        session_misuse(session, "%s is not for live runs", find_replay_option(request));
    } else if (request->events.count + (live->topics.count > 0) > 1) {
        session_misuse(session, "a live run takes its events from MQTT, or else from one pipe");
    } else if (live->clock == CLOCK_OF_WALL && (request->start || request->tolerance)) {
        session_misuse(session, "--start and --tolerance are for the events' own clock");
    }
    return !session->is_misused;
}
