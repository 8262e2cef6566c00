/* The lines of a pipe as messages, without ever waiting for one. */
#ifndef STREAMS_LIVE_PIPE_LINES_H
#define STREAMS_LIVE_PIPE_LINES_H

#include "streams/live/messages.h"

typedef struct PipeLines {
    int file;
    const char *name;
    bool is_plain_file;
    double heard_until; /* all that was written by then has been read; on CLOCK_BOOTTIME */
    uint32_t line;
    Text unfinished; /* of a line that is too long, only enough to tell that */
} PipeLines;

/* "-" is standard input. Returns NULL after reporting why. */
PipeLines *pipe_lines_open(Arena *arena, const char *path, Diagnostics *diagnostics);

/* Hands on the lines that are not blank, of what has come. READ_EVENT means that more may come. */
ReadStatus pipe_lines_read(PipeLines *lines, MessageTaker *take, void *data,
                           Diagnostics *diagnostics);

#endif
