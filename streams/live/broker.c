#include "streams/live/broker.h"

#include "pcpn/base/clock.h"
#include "pcpn/base/hash.h"
#include "pcpn/base/shared_library.h"

#include <errno.h>
#include <math.h>
#include <mosquitto.h>
#include <stdio.h>
#include <stdlib.h>

// clang-format off
#define CALLS(X) \
    X(lib_init) X(lib_cleanup) X(new) X(destroy) X(threaded_set) X(int_option) X(username_pw_set) \
    X(tls_set) X(connect_with_flags_callback_set) X(subscribe_callback_set) X(message_callback_set) \
    X(publish_callback_set) X(log_callback_set) X(connect_async) X(disconnect) X(subscribe) \
    X(publish) X(socket) X(want_write) X(loop_read) X(loop_write) X(loop_misc) X(strerror) \
    X(connack_string)
#define MEMBER(name) IMPORTED(mosquitto_, name)
#define ENTRY(name) IMPORT(Mosquitto, mosquitto_, name)
typedef struct Mosquitto { CALLS(MEMBER) } Mosquitto;
static const Import IMPORTS[] = {CALLS(ENTRY) {0}};
// clang-format on

enum { PLAIN_PORT = 1883, TLS_PORT = 8883, KEEP_ALIVE_SECONDS = 30, CONNECT_SECONDS = 15 };
enum { REFUSED_FOR_NOW = 3, SESSION_PRESENT = 1, SUBSCRIPTION_REFUSED = 0x80 };
static const double FIRST_PAUSE = 0.1, LONGEST_PAUSE = 5;

typedef enum Standing { AWAY, CONNECTING, CONNECTED } Standing;

typedef struct Flight {
    int id;
    size_t *confirmed;
} Flight;

struct Broker {
    Mosquitto call;
    struct mosquitto *client;
    BrokerOptions options;
    Arena *arena;
    Diagnostics *diagnostics;
    const char *host;
    int port;
    bool has_tls;

    Standing standing;
    double due, pause; /* when to try again, or to give this try up */
    size_t unconfirmed_subscriptions;
    bool is_resumed, was_ready, has_complained, is_refused, lacks_memory;
    char complaint[200]; /* the library's first word on the present trouble */

    const struct mosquitto_message *arrival;
    size_t arrivals;
    VEC(Flight) flights;
    size_t unwritten; /* messages, since the library last had nothing to write */
};

/* What the library calls. No allocation may jump out of it. */

static void note_readiness(Broker *broker)
{
    if (!broker_is_ready(broker))
        return;
    log_line(broker->options.log, "pcpn: %s to %s",
             broker->options.subscriptions.count > 0 ? "listening" : "publishing",
             broker->options.address);
    broker->was_ready = true;
    broker->has_complained = false;
    broker->pause = 0;
}

static void announce_session(void *data)
{
    const Broker *broker = data;
    broker->options.on_session(broker->options.data, broker->is_resumed);
}

static void on_connect(struct mosquitto *client, void *data, int code, int flags)
{
    Broker *broker = data;
    const BrokerOptions *options = &broker->options;
    if (code != 0) {
        snprintf(broker->complaint, sizeof broker->complaint, "%s",
                 broker->call.connack_string(code));
        broker->is_refused = !broker->was_ready && code != REFUSED_FOR_NOW;
        return;
    }
    broker->standing = CONNECTED;
    broker->is_resumed = flags & SESSION_PRESENT;
    broker->lacks_memory |= !arena_protect(broker->arena, announce_session, broker);
    broker->unconfirmed_subscriptions = options->subscriptions.count;
    vec_each (subscription, &options->subscriptions) {
        int error = broker->call.subscribe(client, NULL, subscription->filter, options->qos);
        if (error)
            snprintf(broker->complaint, sizeof broker->complaint, "%s",
                     broker->call.strerror(error));
        broker->is_refused |= error != 0;
    }
    note_readiness(broker);
}

static void on_subscribe(struct mosquitto *client, void *data, int id, int count,
                         const int *granted)
{
    (void)client, (void)id;
    Broker *broker = data;
    if (count < 1 || *granted == SUBSCRIPTION_REFUSED) {
        snprintf(broker->complaint, sizeof broker->complaint, "a subscription is not allowed");
        broker->is_refused = true;
    } else if (broker->unconfirmed_subscriptions > 0) {
        broker->unconfirmed_subscriptions--;
        note_readiness(broker);
    }
}

static void hand_on(void *data)
{
    const Broker *broker = data;
    const struct mosquitto_message *arrival = broker->arrival;
    Message message = {
        arrival->topic,
        .payload = {arrival->payload ? arrival->payload : "", (size_t)arrival->payloadlen},
        .subscription = subscriptions_match(&broker->options.subscriptions, arrival->topic)};
    uint64_t parts[] = {(uint64_t)arrival->mid, hash_bytes(arrival->topic, strlen(arrival->topic)),
                        hash_bytes(message.payload.bytes, message.payload.length)};
    message.receipt = arrival->qos > 0 ? hash_bytes(parts, sizeof parts) | 1 : 0;
    /* The broker may still hold subscriptions that this client's id no longer asks for. */
    if (message.subscription)
        broker->options.take(broker->options.data, &message);
}

/* A retained message is old news, and would come again with each connection. */
static void on_message(struct mosquitto *client, void *data,
                       const struct mosquitto_message *arrival)
{
    (void)client;
    Broker *broker = data;
    broker->arrivals++;
    broker->arrival = arrival;
    if (!arrival->retain && !broker->lacks_memory)
        broker->lacks_memory = !arena_protect(broker->arena, hand_on, broker);
}

static void on_publish(struct mosquitto *client, void *data, int id)
{
    (void)client;
    Broker *broker = data;
    vec_each (flight, &broker->flights) {
        if (flight->id == id) {
            ++*flight->confirmed;
            const Flight *end = broker->flights.items + broker->flights.count--;
            memmove(flight, flight + 1, (size_t)(end - flight - 1) * sizeof *flight);
            return;
        }
    }
}

static void on_log(struct mosquitto *client, void *data, int level, const char *text)
{
    (void)client;
    Broker *broker = data;
    if (level == MOSQ_LOG_ERR && !*broker->complaint)
        snprintf(broker->complaint, sizeof broker->complaint, "%s", text);
}

/* Opening */

static bool read_address(Broker *broker)
{
    Span address = span_of(broker->options.address);
    broker->has_tls = span_starts_with(address, "mqtts://");
    if (!broker->has_tls && !span_starts_with(address, "mqtt://"))
        return false;
    const char *host = strchr(address.bytes, '/') + 2;
    bool is_bracketed = *host == '[';
    size_t length = strcspn(host += is_bracketed, is_bracketed ? "]" : ":/");
    const char *rest = host + length + (is_bracketed && host[length]);
    char *end = NULL;
    long port = *rest == ':' ? strtol(rest + 1, &end, 10) : broker->has_tls ? TLS_PORT : PLAIN_PORT;
    broker->host = string_copy(broker->arena, host, length);
    broker->port = (int)port;
    return length > 0 && !strchr(host, '@') && !*(end ? end : rest) && port > 0 &&
           port <= UINT16_MAX;
}

static int secure(Broker *broker)
{
    const Secrets *secrets = broker->options.secrets;
    const char *authority = secret_named(secrets, "PCPN_MQTT_CA");
    return broker->call.tls_set(broker->client, authority, authority ? NULL : "/etc/ssl/certs",
                                secret_named(secrets, "PCPN_MQTT_CERTIFICATE"),
                                secret_named(secrets, "PCPN_MQTT_KEY"), NULL);
}

static void release(void *data)
{
    Broker *broker = data;
    broker->call.destroy(broker->client);
    broker->call.lib_cleanup();
}

/* Returns the library's verdict. */
static int renew_client(Broker *broker)
{
    const Mosquitto *call = &broker->call;
    const BrokerOptions *options = &broker->options;
    struct mosquitto *client = call->new (options->client_id, !options->client_id, broker);
    if (!client)
        return errno == EINVAL ? MOSQ_ERR_INVAL : MOSQ_ERR_NOMEM;
    call->destroy(broker->client);
    broker->client = client;
    broker->flights.count = 0;
    call->threaded_set(client, true); /* it then only queues what it has to send */
    call->int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
    call->int_option(client, MOSQ_OPT_SEND_MAXIMUM, (int)options->most_in_flight);
    call->username_pw_set(client, secret_named(options->secrets, "PCPN_MQTT_USER"),
                          secret_named(options->secrets, "PCPN_MQTT_PASSWORD"));
    call->connect_with_flags_callback_set(client, on_connect);
    call->subscribe_callback_set(client, on_subscribe);
    call->message_callback_set(client, on_message);
    call->publish_callback_set(client, on_publish);
    call->log_callback_set(client, on_log);
    return broker->has_tls ? secure(broker) : MOSQ_ERR_SUCCESS;
}

Broker *broker_open(Arena *arena, const BrokerOptions *options, Diagnostics *diagnostics)
{
    Broker *broker = NEW(arena, Broker);
    *broker = (Broker){.options = *options, .arena = arena, .diagnostics = diagnostics};
    vec_reserve(arena, &broker->flights, options->most_in_flight);
    if (!read_address(broker)) { /* it is not quoted, since it may hold a password */
        report_error(diagnostics, NOWHERE,
                     "--broker takes mqtt://HOST[:PORT] or mqtts://HOST[:PORT]");
        report_hint(diagnostics, "a name and password go in PCPN_MQTT_USER and PCPN_MQTT_PASSWORD");
        return NULL;
    }
    const char *obstacle = shared_library_load("libmosquitto.so.1", IMPORTS, &broker->call);
    if (obstacle) {
        report_error(diagnostics, NOWHERE, "MQTT needs libmosquitto: %s", obstacle);
        report_hint(diagnostics, "on Debian, install libmosquitto1");
        return NULL;
    }
    broker->call.lib_init();
    arena_defer(arena, release, broker);
    int error = renew_client(broker);
    if (error == MOSQ_ERR_SUCCESS)
        return broker;
    report_error(diagnostics, NOWHERE, "cannot set up the MQTT client: %s",
                 broker->call.strerror(error));
    if (broker->has_tls)
        report_hint(diagnostics, "see to the files in PCPN_MQTT_CA, _CERTIFICATE and _KEY");
    return NULL;
}

/* Keeping the connection */

bool broker_is_ready(const Broker *broker)
{
    return broker->standing == CONNECTED && broker->unconfirmed_subscriptions == 0;
}

double broker_heard_until(const Broker *broker)
{
    return broker_is_ready(broker) ? seconds_on(CLOCK_MONOTONIC) : 0;
}

struct pollfd broker_wish(const Broker *broker)
{
    return (struct pollfd){
        .fd = broker->standing == AWAY ? -1 : broker->call.socket(broker->client),
        .events = broker->call.want_write(broker->client) ? POLLIN | POLLOUT : POLLIN};
}

/* Takes the result of a call to the library. */
static bool goes_well(Broker *broker, int error)
{
    if (error == MOSQ_ERR_SUCCESS)
        return true;
    if (!broker->has_complained && !broker->is_refused)
        log_line(broker->options.log, "pcpn: warning: no connection to %s, but trying on: %s",
                 broker->options.address,
                 *broker->complaint ? broker->complaint : broker->call.strerror(error));
    broker->has_complained = true;
    broker->standing = AWAY;
    broker->pause = fmin(LONGEST_PAUSE, fmax(FIRST_PAUSE, 2 * broker->pause));
    broker->due = seconds_on(CLOCK_MONOTONIC) + broker->pause;
    return false;
}

static void keep_connecting(Broker *broker)
{
    double now = seconds_on(CLOCK_MONOTONIC);
    if (broker->standing == CONNECTED || now < broker->due)
        return;
    if (broker->standing == CONNECTING) {
        errno = ETIMEDOUT;
        (void)goes_well(broker, MOSQ_ERR_ERRNO);
        return;
    }
    *broker->complaint = '\0';
    /* Without a session, what the old client had under way means nothing to the broker. */
    if (!broker->options.client_id && !goes_well(broker, renew_client(broker)))
        return;
    broker->standing = CONNECTING;
    broker->due = now + CONNECT_SECONDS;
    (void)goes_well(broker, broker->call.connect_async(broker->client, broker->host, broker->port,
                                                       KEEP_ALIVE_SECONDS));
}

bool broker_read(Broker *broker)
{
    keep_connecting(broker);
    /* TLS may hold bytes that the socket no longer shows, so only the library can say "no more". */
    for (int reads = 0; broker->standing != AWAY && reads < BROKER_BATCH; reads++) {
        size_t before = broker->arrivals;
        errno = 0;
        int error = broker->call.loop_read(broker->client, 1);
        bool is_dry =
            broker->arrivals == before && (errno == EAGAIN || broker->standing != CONNECTED);
        if (broker->lacks_memory)
            arena_exhausted(broker->arena);
        if (!goes_well(broker, error) || is_dry)
            break;
    }
    if (broker->is_refused) {
        report_error(broker->diagnostics, NOWHERE, "%s refuses us: %s", broker->options.address,
                     broker->complaint);
        report_hint(broker->diagnostics, "see to PCPN_MQTT_USER and PCPN_MQTT_PASSWORD");
    }
    return !broker->is_refused;
}

void broker_write(Broker *broker)
{
    const Mosquitto *call = &broker->call;
    if (broker->standing != AWAY && goes_well(broker, call->loop_misc(broker->client)) &&
        call->want_write(broker->client))
        (void)goes_well(broker, call->loop_write(broker->client, 1));
    if (!call->want_write(broker->client))
        broker->unwritten = 0;
}

bool broker_has_room(const Broker *broker)
{
    return broker->standing == CONNECTED &&
           broker->flights.count < broker->options.most_in_flight &&
           broker->unwritten < BROKER_BATCH;
}

void broker_publish(Broker *broker, const char *topic, Span payload, int qos, bool is_retained,
                    size_t *confirmed)
{
    Flight flight = {.confirmed = confirmed};
    broker->unwritten++;
    int error = broker->call.publish(broker->client, &flight.id, topic, (int)payload.length,
                                     payload.bytes, qos, is_retained);
    if (error == MOSQ_ERR_NOMEM)
        arena_exhausted(broker->arena);
    bool is_unfit = error != MOSQ_ERR_SUCCESS && error != MOSQ_ERR_NO_CONN;
    if (is_unfit)
        log_line(broker->options.log, "pcpn: warning: cannot publish to '%s': %s", topic,
                 broker->call.strerror(error));
    if (qos == 0 || is_unfit)
        ++*confirmed;
    else
        vec_push(broker->arena, &broker->flights, flight);
}

void broker_leave(Broker *broker)
{
    if (broker->standing == CONNECTED &&
        broker->call.disconnect(broker->client) == MOSQ_ERR_SUCCESS)
        (void)broker->call.loop_write(broker->client, 1);
}
