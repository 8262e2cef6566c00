/* A request's events, between the times at which its clock starts and stops.
 *
 * The clock starts at --start, else at the first line, and stops at --until, else at the last.
 * Lines outside those times are left out with a warning. */
#ifndef API_FEED_H
#define API_FEED_H

#include "api/operations.h"

typedef struct Feed Feed;

/* The request's --steps and --until. False after reporting a time that cannot be read. */
bool request_limits(Session *session, const Request *request, RunLimits *limits);

/* The same with the model's zone, which may be NULL. */
bool request_limits_in(Session *session, const Request *request, const Zone *zone,
                       RunLimits *limits);

/* How it wants its files read. False after reporting why that makes no sense. */
bool request_read_options(Session *session, const Request *request, ReadOptions *options);

/* Waits for the first line. NULL after reporting why, or when interrupted. */
Feed *feed_open(Session *session, const Request *request, const EventTypes *types);

int64_t feed_start(const Feed *feed);

/* The file and the line of the latest event. */
Location feed_origin(const Feed *feed);

/* What has become of the rows of each file so far. */
void feed_write_accounts(Text *out, const Feed *feed);

/* Whole lines, which follow those of the files. */
void feed_add_to_account(Feed *feed, const char *lines);

/* 0 if that is not known. */
double feed_share_read(const Feed *feed);

/* As event_reader_next. Given --until, the last event is one that moves the clock there. */
ReadStatus feed_next(Feed *feed, Event *event);

/* The same in parts, for reading ahead: what there is to say of a line waits to be passed on. */
ReadStatus feed_read(Feed *feed, Event *event);
bool feed_has_news(const Feed *feed);
void feed_pass_on_news(Feed *feed);

#endif
