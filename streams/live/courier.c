#include "streams/live/courier.h"

#include "pcpn/base/clock.h"
#include "streams/event_writer.h"
#include "streams/live/blanks.h"

#include <inttypes.h>
#include <math.h>

static const double FIRST_PAUSE = 0.5, LONGEST_PAUSE = 300;

struct Courier {
    Recipients *recipients;
    Broker *broker;
    Transfers *transfers;
    const Logbook *log;
    const char *run_id;
    EventWriter *as_json, *as_prose;
    Text id, address, content;
};

Courier *courier_open(Arena *arena, Recipients *recipients, Broker *broker, const char *run_id,
                      const Secrets *secrets, const Logbook *log, Diagnostics *diagnostics)
{
    Courier *courier = NEW(arena, Courier);
    *courier = (Courier){recipients, broker, .log = log, .run_id = run_id};
    courier->id = courier->address = courier->content = (Text){.arena = arena};
    vec_each (recipient, recipients) {
        const EventTypes *types = recipient->outbox.codec->types;
        if (!courier->as_json) {
            courier->as_json =
                event_writer_open(arena, EVENTS_AS_JSONL, types, NULL, &courier->content);
            courier->as_prose =
                event_writer_open(arena, EVENTS_AS_TEXT, types, NULL, &courier->content);
        }
        if (!recipient->is_on || recipient->means == BY_MQTT)
            continue;
        if (!courier->transfers &&
            !(courier->transfers = transfers_open(arena, secrets, diagnostics)))
            return NULL;
        recipient->transfer = transfer_create(arena, courier->transfers);
    }
    return courier;
}

/* It is the same whenever this event is sent again. */
static const char *id_of(Courier *courier, const Parcel *parcel)
{
    text_truncate(&courier->id, 0);
    text_printf(&courier->id, "%s-%" PRIu64, courier->run_id, parcel->number);
    return courier->id.bytes;
}

static const char *json_of(Courier *courier, const Parcel *parcel)
{
    Text *json = &courier->content;
    text_truncate(json, 0);
    event_writer_put(courier->as_json, &parcel->event);
    text_truncate(json, json->length - strlen("}\n"));
    text_printf(json, ",\"@id\":\"%s\"}", id_of(courier, parcel));
    return json->bytes;
}

static void publish(Courier *courier, Recipient *recipient)
{
    for (Parcel parcel;
         broker_has_room(courier->broker) && outbox_peek(&recipient->outbox, &parcel);) {
        broker_publish(courier->broker,
                       blanks_fill(&courier->address, recipient->address, &parcel.event, IN_TOPIC),
                       span_of(json_of(courier, &parcel)), recipient->qos, recipient->is_retained,
                       &recipient->settled);
        outbox_send(&recipient->outbox);
    }
}

static void start_mail(Courier *courier, const Recipient *recipient, const Parcel *parcel)
{
    Mail mail = recipient->mail;
    (void)id_of(courier, parcel); /* two mails about one event must not look like copies */
    text_printf(&courier->id, ".%td", recipient - courier->recipients->items);
    mail.id = courier->id.bytes;
    mail.subject = blanks_fill(&courier->address, mail.subject, &parcel->event, IN_PROSE);
    (void)blanks_fill(&courier->content, mail.body ? mail.body : "", &parcel->event, IN_PROSE);
    if (!mail.body)
        event_writer_put(courier->as_prose, &parcel->event);
    mail.body = text_string(&courier->content);
    transfer_mail(recipient->transfer, &mail);
}

static void start_transfer(Courier *courier, const Recipient *recipient, const Parcel *parcel)
{
    if (recipient->means == BY_MAIL) {
        start_mail(courier, recipient, parcel);
        return;
    }
    const char *json = json_of(courier, parcel);
    transfer_post(recipient->transfer,
                  blanks_fill(&courier->address, recipient->address, &parcel->event, IN_URL),
                  recipient->token, courier->id.bytes, json);
}

static void end_transfer(const Courier *courier, Recipient *recipient)
{
    const Transfer *transfer = recipient->transfer;
    if (transfer->progress == TRANSFER_FAILED) {
        recipient->pause = fmin(LONGEST_PAUSE, fmax(FIRST_PAUSE, 2 * recipient->pause));
        recipient->due = seconds_on(CLOCK_MONOTONIC) + recipient->pause;
        log_line(courier->log, "pcpn: warning: %s failed, and is tried again in %g s: %s",
                 recipient->label, recipient->pause, transfer->reason);
        return;
    }
    if (transfer->progress == TRANSFER_REFUSED && trouble_is_told(&recipient->refusals))
        log_line(courier->log, "pcpn: warning: %s is given up for one event: %s", recipient->label,
                 transfer->reason);
    recipient->pause = 0;
    outbox_send(&recipient->outbox);
    recipient->settled++;
}

bool courier_proceed(Courier *courier)
{
    bool is_busy = courier->transfers && transfers_proceed(courier->transfers);
    vec_each (recipient, courier->recipients) {
        Transfer *transfer = recipient->transfer;
        Parcel parcel;
        if (recipient->is_on && recipient->means == BY_MQTT)
            publish(courier, recipient);
        if (!transfer || transfer->progress == TRANSFER_UNDER_WAY)
            continue;
        if (transfer->progress != TRANSFER_IDLE)
            end_transfer(courier, recipient);
        transfer->progress = TRANSFER_IDLE;
        if (seconds_on(CLOCK_MONOTONIC) >= recipient->due &&
            outbox_peek(&recipient->outbox, &parcel)) {
            start_transfer(courier, recipient, &parcel);
            is_busy = true;
        }
    }
    return is_busy;
}

Courier *courier_create(Arena *arena, const CourierOptions *options, Diagnostics *diagnostics)
{
    return courier_open(arena, options->recipients, options->broker, options->run_id,
                        options->secrets, options->log, diagnostics);
}

bool courier_deliver(Courier *courier, bool *is_busy)
{
    *is_busy = courier_proceed(courier);
    vec_each (recipient, courier->recipients)
        for (; recipient->settled > 0; recipient->settled--, recipient->delivered++)
            (void)outbox_settle(&recipient->outbox, outbox_first_number(&recipient->outbox));
    return true;
}

size_t courier_count_waiting(const Courier *courier)
{
    size_t count = 0;
    vec_each (recipient, courier->recipients)
        count += recipient->is_on ? recipient->outbox.count : 0;
    return count;
}

void courier_finish(Courier *courier, bool is_quiet)
{
    vec_each (recipient, courier->recipients) {
        uint64_t lost = recipient->refusals.count;
        if (lost > 0 || recipient->outbox.count > 0 || (recipient->is_on && !is_quiet))
            log_line(courier->log,
                     "pcpn: %s: %" PRIu64 " delivered, %" PRIu64 " given up, %zu still waiting",
                     recipient->label, recipient->delivered - lost, lost, recipient->outbox.count);
    }
}
