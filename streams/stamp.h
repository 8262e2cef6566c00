/* Dates, times of day and durations, in their usual spellings. This is syntax alone: which number
 * is the month, and in which zone, is for the caller to settle. */
#ifndef STREAMS_STAMP_H
#define STREAMS_STAMP_H

#include "pcpn/base/calendar.h"
#include "pcpn/base/span.h"
#include "streams/number.h"

typedef struct Stamp {
    Date date;          /* it may not exist */
    bool is_order_open; /* as in 03/04/2024: read as day first, but it may be month first */
    bool has_offset;
    bool is_half_day;  /* it has AM or PM */
    Span clock_digits; /* the time of day as written, without those or the offset */
    int64_t clock;     /* milliseconds since midnight; finer digits are cut off */
    int64_t offset;    /* milliseconds ahead of UTC */
} Stamp;

/* A date, then perhaps a time of day and an offset. */
bool stamp_parse(Span text, Stamp *stamp);

/* A time of day, and perhaps an offset, added to the stamp. The hours may go beyond a day. */
bool stamp_parse_clock(Span text, Stamp *stamp);

/* The milliseconds in a unit such as "min" or "hours"; 0 if it is none. */
int64_t time_unit(Span name);

/* False if the product is beyond TIME_LIMIT. */
bool scale_to_milliseconds(Number number, int64_t unit, int64_t *time);

#endif
