#include "streams/live/journal.h"

#include "pcpn/base/file.h"
#include "pcpn/base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_BYTES = 2 * WORD_BYTES, LEAST_APPENDED = 8 * 1024 * 1024 };

struct Journal {
    Source name;
    Diagnostics *diagnostics;
    const char *folder;
    int lock, file;
    Text framed;
    size_t snapshot_bytes, appended_bytes;
};

Location journal_location(const Journal *journal)
{
    return (Location){.source = &journal->name};
}

static bool report_failure(const Journal *journal)
{
    report_error(journal->diagnostics, journal_location(journal), "cannot write this file: %s",
                 strerror(errno));
    return false;
}

static void release(void *data)
{
    const Journal *journal = data;
    if (journal->file >= 0)
        close(journal->file);
    close(journal->lock);
}

/* The lock is a file of its own, since the state file is replaced now and then. */
Journal *journal_open(Arena *arena, const char *path, Diagnostics *diagnostics)
{
    const char *slash = strrchr(path, '/');
    Journal *journal = NEW(arena, Journal);
    *journal = (Journal){{.path = path}, diagnostics, .file = -1, .framed = {.arena = arena}};
    journal->folder = slash ? string_copy(arena, path, (size_t)(slash - path) + 1) : ".";
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        report_error(diagnostics, journal_location(journal), "the state must be a plain file");
        return NULL;
    }
    journal->lock =
        open(string_printf(arena, "%s.lock", path), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (journal->lock < 0) {
        report_failure(journal);
        return NULL;
    }
    arena_defer(arena, release, journal);
    if (fcntl(journal->lock, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0)
        return journal;
    report_error(diagnostics, journal_location(journal), "another run is using this state");
    return NULL;
}

/* Reading */

/* A file that grew just before the power failed may end in zeros. */
static bool is_blank(ByteReader rest)
{
    return rest.left == 0 || (!*rest.next && memcmp(rest.next, rest.next + 1, rest.left - 1) == 0);
}

static bool split(Arena *arena, ByteReader in, Frames *frames)
{
    while (in.left >= HEAD_BYTES) {
        uint64_t sum_of_length = hash_bytes(in.next, WORD_BYTES), length = bytes_take_word(&in);
        if (bytes_take_word(&in) != sum_of_length)
            return is_blank(in);
        if (length > in.left || in.left - length < WORD_BYTES)
            break;
        ByteReader frame = {in.next, length, false};
        in = (ByteReader){in.next + length, in.left - length, false};
        if (bytes_take_word(&in) != hash_bytes(frame.next, length))
            return is_blank(in);
        vec_push(arena, frames, frame);
    }
    return true;
}

bool journal_read(const Journal *journal, Arena *arena, Frames *frames, int *format)
{
    *frames = (Frames){0};
    if (access(journal->name.path, F_OK) != 0 && errno == ENOENT)
        return true;
    const Source *file = file_read(arena, journal->name.path, journal->diagnostics);
    size_t start = strlen(JOURNAL_FIRST_LINE);
    if (!file)
        return false;
    *format = strncmp(file->text, JOURNAL_FIRST_LINE, start) == 0    ? 2
              : strncmp(file->text, JOURNAL_TITLE "1\n", start) == 0 ? 1
                                                                     : 0;
    if (strncmp(file->text, JOURNAL_TITLE, strlen(JOURNAL_TITLE)) != 0) {
        report_error(journal->diagnostics, journal_location(journal),
                     "this file is not the state of a run");
        report_hint(journal->diagnostics, "name a file that does not exist yet");
    } else if (*format == 0) {
        report_error(journal->diagnostics, journal_location(journal),
                     "this state is from a later pcpn");
    } else if (!split(arena, (ByteReader){file->text + start, file->length - start, false},
                      frames) ||
               frames->count == 0) {
        report_error(journal->diagnostics, journal_location(journal), "this state is damaged");
        report_hint(journal->diagnostics,
                    "restore it from a copy, or delete it to start with empty windows");
    } else {
        return true;
    }
    return false;
}

/* Writing */

void journal_put_frame(Text *out, ByteReader frame)
{
    bytes_put_word(out, frame.left);
    bytes_put_word(out, hash_bytes(out->bytes + out->length - WORD_BYTES, WORD_BYTES));
    text_append_bytes(out, frame.next, frame.left);
    bytes_put_word(out, hash_bytes(frame.next, frame.left));
}

/* Or a power cut could bring back the old file, which later frames are not in. */
static void settle_folder(const Journal *journal)
{
    int folder = open(journal->folder, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

bool journal_restart(Journal *journal, ByteReader snapshot)
{
    Text *framed = &journal->framed;
    if (snapshot.left > FILE_SIZE_LIMIT / 3) { /* or with what is appended it could not be read */
        errno = EFBIG;
        return report_failure(journal);
    }
    text_truncate(framed, 0);
    text_append(framed, JOURNAL_FIRST_LINE);
    journal_put_frame(framed, snapshot);
    if (!file_write(journal->name.path, framed->bytes, framed->length, journal->diagnostics))
        return false;
    settle_folder(journal);
    if (journal->file >= 0)
        close(journal->file);
    journal->file = open(journal->name.path, O_WRONLY | O_APPEND | O_CLOEXEC);
    journal->snapshot_bytes = framed->length;
    journal->appended_bytes = 0;
    return journal->file >= 0 || report_failure(journal);
}

bool journal_append(Journal *journal, ByteReader frame, bool is_durable)
{
    Text *framed = &journal->framed;
    text_truncate(framed, 0);
    journal_put_frame(framed, frame);
    for (size_t done = 0; done < framed->length;) {
        ssize_t written = write(journal->file, framed->bytes + done, framed->length - done);
        if (written < 0 && errno != EINTR)
            return report_failure(journal);
        done += written > 0 ? (size_t)written : 0;
    }
    journal->appended_bytes += framed->length;
    return !is_durable || fdatasync(journal->file) == 0 || report_failure(journal);
}

bool journal_is_long(const Journal *journal)
{
    return journal->appended_bytes > LEAST_APPENDED + journal->snapshot_bytes;
}
