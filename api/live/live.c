/* One thread goes round and round: it takes in what has come, advances the net, commits, and only
 * then lets anything out. Nothing in a round waits for the network. */
#include "api/live/live.h"

#include "api/live/actions.h"
#include "api/live/intake.h"
#include "streams/live/pipe_lines.h"

enum {
    IDLE_MILLISECONDS = 20,
    BUSY_MILLISECONDS = 1,
    /* For what is left to deliver, when the input has ended or the user has asked to stop. */
    PATIENT_SECONDS = 30,
    HASTY_SECONDS = 1,
    /* At QoS 2 a broker holds each message for a while, and Mosquitto holds no more than this. */
    FEW_IN_FLIGHT = 20,
    MANY_IN_FLIGHT = 1000,
};

enum { LISTENING, PUBLISHING, CONNECTION_COUNT };

typedef struct Live {
    Session *session;
    const Request *request;
    Secrets secrets;
    LiveState *state;
    Intake *intake;
    PipeLines *pipe;                   /* NULL if the events come by MQTT, or have ended */
    Broker *brokers[CONNECTION_COUNT]; /* each is NULL unless it is needed */
    Courier *courier;
    bool is_busy;
} Live;

/* Opening */

static bool open_pipe(Live *live)
{
    const Request *request = live->request;
    Session *session = live->session;
    if (request->live.topics.count > 0)
        return true;
    live->pipe =
        pipe_lines_open(session->arena, request->events.count > 0 ? request->events.items[0] : "-",
                        session->diagnostics);
    if (live->pipe && live->pipe->is_plain_file && request->live.acts)
        session_misuse(session, "%s is a file, and a replay carries out no actions",
                       live->pipe->name);
    return live->pipe && !session->is_misused;
}

/* A blank stands for any one level, so this finds the usual mistake. */
static void check_for_echoes(Live *live, const Subscriptions *subscriptions)
{
    vec_each (recipient, &live->state->recipients)
        if (recipient->is_on && recipient->means == BY_MQTT &&
            subscriptions_match(subscriptions, recipient->address))
            session_misuse(live->session, "%s would come back through --subscribe",
                           recipient->label);
}

static void open_broker(Live *live, size_t connection, const char *user, BrokerOptions options)
{
    Session *session = live->session;
    options.address = live->request->live.broker;
    options.secrets = &live->secrets;
    options.log = &live->state->log;
    if (!options.address)
        session_misuse(session, "%s needs --broker, as in mqtt://localhost", user);
    if (session->diagnostics->errors == 0)
        live->brokers[connection] = broker_open(session->arena, &options, session->diagnostics);
}

static void open_listener(Live *live)
{
    Session *session = live->session;
    const LiveOptions *asked = &live->request->live;
    BrokerOptions options = {.client_id = asked->client_id,
                             .qos = (int)asked->qos,
                             .most_in_flight = 1,
                             .take = intake_take,
                             .on_session = intake_note_session,
                             .data = live->intake};
    if (asked->state && !options.client_id)
        options.client_id = string_printf(session->arena, "pcpn%s", live->state->id);
    /* At QoS 2, libmosquitto takes a message off the broker's hands before it shows it to us. */
    if (asked->state && options.qos == 2)
        options.qos = 1;
    vec_each (topic, &asked->topics) {
        Subscription subscription;
        if (subscription_parse(session->arena, *topic, live->state->codec.types, &subscription,
                               session->diagnostics))
            vec_push(session->arena, &options.subscriptions, subscription);
        else
            session->is_misused = true;
    }
    check_for_echoes(live, &options.subscriptions);
    if (asked->topics.count > 0)
        open_broker(live, LISTENING, "--subscribe", options);
}

static void ignore_session(void *data, bool is_resumed)
{
    (void)data, (void)is_resumed;
}

static void open_publisher(Live *live)
{
    Recipients *recipients = &live->state->recipients;
    BrokerOptions options = {.most_in_flight = MANY_IN_FLIGHT, .on_session = ignore_session};
    const char *user = NULL;
    vec_each (recipient, recipients) {
        if (!recipient->is_on || recipient->means != BY_MQTT)
            continue;
        user = recipient->label;
        options.most_in_flight = recipient->qos == 2 ? FEW_IN_FLIGHT : options.most_in_flight;
    }
    if (user && live->session->diagnostics->errors == 0)
        open_broker(live, PUBLISHING, user, options);
}

static bool open_all(Live *live, const Model *model, const Playable *playable, EventFormat format,
                     const bool *chosen)
{
    Session *session = live->session;
    const Request *request = live->request;
    Recipients recipients = {0};
    if (!secrets_load(session->arena, request->live.secrets, &live->secrets,
                      session->diagnostics) ||
        !actions_make_recipients(session, request, model, &playable->interface->types, chosen,
                                 &live->secrets, &recipients) ||
        !open_pipe(live))
        return false;
    if (!request->live.acts)
        actions_list(session, model);
    LiveState *state = live->state =
        live_state_create(session, request, model, playable, recipients, format, chosen);
    if (!state || (request->live.state && !live_state_keep(state, request->live.state)))
        return false;
    live->intake = intake_open(session, request, model, state);
    if (!live->intake)
        return false;
    open_listener(live);
    open_publisher(live);
    CourierOptions options = {&state->recipients,
                              live->brokers[PUBLISHING],
                              request->live.broker,
                              state->id,
                              actions_undelivered_file(session->arena, request),
                              .is_saved = state->journal != NULL,
                              .secrets = &live->secrets,
                              .log = &state->log};
    if (session->diagnostics->errors == 0)
        live->courier = courier_create(session->arena, &options, session->diagnostics);
    return live->courier && session_flush(session);
}

/* Going round */

static void wait_for_news(const Live *live)
{
    struct pollfd wishes[CONNECTION_COUNT + 1];
    for (size_t i = 0; i < CONNECTION_COUNT; i++)
        wishes[i] = live->brokers[i] ? broker_wish(live->brokers[i]) : (struct pollfd){.fd = -1};
    wishes[CONNECTION_COUNT] =
        (struct pollfd){.fd = live->pipe ? live->pipe->file : -1, .events = POLLIN};
    poll(wishes, COUNT_OF(wishes), live->is_busy ? BUSY_MILLISECONDS : IDLE_MILLISECONDS);
}

static bool let_out(Live *live)
{
    if (!live_commit(live->state) || !courier_deliver(live->courier, &live->is_busy))
        return false;
    for (size_t i = 0; i < CONNECTION_COUNT; i++)
        if (live->brokers[i])
            broker_write(live->brokers[i]);
    return true;
}

static bool read_brokers(const Live *live)
{
    for (size_t i = 0; i < CONNECTION_COUNT; i++)
        if (live->brokers[i] && !broker_read(live->brokers[i]))
            return false;
    return true;
}

static void leave(Live *live, size_t connection)
{
    if (live->brokers[connection])
        broker_leave(live->brokers[connection]);
    live->brokers[connection] = NULL;
}

static ReadStatus go_round(Live *live)
{
    Session *session = live->session;
    if (interrupt_requested(session->host->interrupt))
        return READ_INTERRUPTED;
    StreamClock *clock = live->intake->clock;
    stream_clock_tick(clock);
    ReadStatus status =
        live->pipe ? pipe_lines_read(live->pipe, intake_take, live->intake, session->diagnostics)
                   : READ_EVENT;
    if (!read_brokers(live))
        return READ_FAILED;
    const Broker *broker = live->brokers[LISTENING];
    double heard_until = live->pipe ? live->pipe->heard_until : broker_heard_until(broker);
    bool is_connected = live->pipe || broker_is_ready(broker);
    return stream_clock_advance(clock, heard_until, is_connected) && let_out(live) ? status
                                                                                   : READ_FAILED;
}

/* Ending */

/* Events that wait to be sorted go on waiting if there is a state, and more are to come. */
static bool wind_up(Live *live, bool has_input_ended)
{
    LiveState *state = live->state;
    const Interrupt *interrupt = live->session->host->interrupt;
    double since = seconds_on(CLOCK_MONOTONIC);
    live->pipe = NULL;
    leave(live, LISTENING);
    if ((has_input_ended || !state->journal) && !stream_clock_finish(live->intake->clock))
        return false;
    for (;;) {
        if (!let_out(live))
            return false;
        double waited = seconds_on(CLOCK_MONOTONIC) - since;
        if (courier_count_waiting(live->courier) == 0 ||
            waited > (interrupt_requested(interrupt) ? HASTY_SECONDS : PATIENT_SECONDS))
            break;
        wait_for_news(live);
        if (!read_brokers(live))
            return false;
    }
    leave(live, PUBLISHING);
    return live_commit(state) && live_compact(state);
}

void live_run(Session *session, const Request *request, const Model *model,
              const Playable *playable, EventFormat format, const bool *chosen)
{
    Live live = {session, .request = request};
    if (!open_all(&live, model, playable, format, chosen))
        return;
    ReadStatus status;
    while ((status = go_round(&live)) == READ_EVENT)
        wait_for_news(&live);
    bool is_well = status != READ_FAILED && wind_up(&live, status == READ_END);
    if (!is_well && live.state->journal)
        text_truncate(&session->out, 0); /* it is not committed, so the next run finds it again */
    session_flush(session);
    if (!request->quiet)
        intake_give_account(live.intake);
    courier_finish(live.courier, request->quiet);
}
