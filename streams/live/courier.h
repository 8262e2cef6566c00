/* Takes complex events from outboxes to their recipients. Each recipient gets its own in order, and
 * one that fails is tried again after ever longer pauses, without holding up the others. */
#ifndef STREAMS_LIVE_COURIER_H
#define STREAMS_LIVE_COURIER_H

#include "streams/live/broker.h"
#include "streams/live/outbox.h"
#include "streams/live/transfers.h"

typedef enum Means { BY_MQTT, BY_WEBHOOK, BY_MAIL } Means;

typedef struct Recipient {
    Means means;
    const char *label;           /* for the log, so it holds no secret */
    const struct Action *action; /* of the model; NULL for --publish */
    const bool *wants;           /* by type of event */
    bool is_on;                  /* else it gets nothing new, and what it has waits */
    const char *address;         /* a topic or a URL, with blanks */
    const char *token;           /* of a webhook; may be NULL */
    int qos;
    bool is_retained;
    Mail mail; /* with blanks; without a body, the event is written out */

    Outbox outbox;
    size_t settled; /* how many of its oldest need no more trying; for the owner to drop */
    uint64_t delivered;
    Troubles refusals, overflows;

    Transfer *transfer;
    double due, pause;
} Recipient;

typedef VEC(Recipient) Recipients;

typedef struct Courier Courier;

/* The broker is NULL if nothing goes by MQTT. The ids of the messages start with `run_id`. Returns
 * NULL after reporting why. */
Courier *courier_open(Arena *arena, Recipients *recipients, Broker *broker, const char *run_id,
                      const Secrets *secrets, const Logbook *log, Diagnostics *diagnostics);

/* Does what can be done at once. Returns whether it should be called again very soon. */
bool courier_proceed(Courier *courier);

typedef struct CourierOptions {
    Recipients *recipients;
    Broker *broker;             /* NULL if nothing goes by MQTT */
    const char *broker_address; /* its URL */
    const char *run_id;         /* with which the ids of the messages start */
    const char *undelivered;    /* the file for what is given up */
    bool is_saved;              /* the outboxes outlive the run */
    const Secrets *secrets;
    const Logbook *log;
} CourierOptions;

/* Returns NULL after reporting why. */
Courier *courier_create(Arena *arena, const CourierOptions *options, Diagnostics *diagnostics);

/* Does what can be done at once, and says whether it should be called again very soon. False after
 * reporting that what it has given up is not on disk; the outboxes must then not be saved. */
bool courier_deliver(Courier *courier, bool *is_busy);

size_t courier_count_waiting(const Courier *courier);

/* Gives up what waits and is not saved, and gives the account. It is an error if anything has been
 * given up. */
void courier_finish(Courier *courier, bool is_quiet);

#endif
