/* A piece of a line, and the ASCII tests that readers need, whatever the locale. */
#ifndef PCPN_BASE_SPAN_H
#define PCPN_BASE_SPAN_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

typedef struct Span {
    const char *bytes; /* not followed by a NUL */
    size_t length;
} Span;

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

static inline Span span_of(const char *string)
{
    return (Span){string, strlen(string)};
}

static inline Span span_between(const char *start, const char *end)
{
    return (Span){start, (size_t)(end - start)};
}

static inline const char *span_end(Span span)
{
    return span.bytes + span.length;
}

static inline bool span_equal(Span a, Span b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static inline bool span_starts_with(Span span, const char *start)
{
    return span.length >= strlen(start) && memcmp(span.bytes, start, strlen(start)) == 0;
}

/* Whether it is one of the words, in any case. The list ends with NULL. */
static inline bool span_is_among(Span span, const char *const *words)
{
    for (; *words; words++)
        if (strlen(*words) == span.length && strncasecmp(span.bytes, *words, span.length) == 0)
            return true;
    return false;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline Span span_trim(Span span)
{
    while (span.length > 0 && is_space(span.bytes[span.length - 1]))
        span.length--;
    while (span.length > 0 && is_space(*span.bytes))
        span = (Span){span.bytes + 1, span.length - 1};
    return span;
}

#endif
