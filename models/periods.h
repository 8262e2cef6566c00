/* How patterns follow the calendar of the model's zone. */
#ifndef MODELS_PERIODS_H
#define MODELS_PERIODS_H

#include "models/model.h"

/* As it follows `each`. */
const char *period_name(Period period);

/* The window of `over each`. */
Window period_window(Arena *arena, Period period, Location at);

/* Works out when the batches of a window end, once its lengths have been checked. */
void window_place_in_zone(Window *window, const Zone *zone);

/* From the end of a checked batch of time to that of the next, in milliseconds; months aside. */
int64_t window_step(const Window *window);

/* The one batch of time at whose ends the pattern gives all its rows, or NULL. */
const Window *pattern_reporting_batch(const Pattern *pattern);

/* Whether the hour of the day, or the date, plays a part in it. */
bool schedule_needs_zone(const Schedule *schedule);

/* Esper and T-Rex know nothing of --zone, and Esper's days all have 24 hours. This makes a model
 * that was read from their notations say so, wherever that makes a difference. */
void model_pin_calendar(Model *model);

#endif
