#include "pcpn/base/bytes.h"

#include "pcpn/base/text_room.h"

/* Written out in full, this compiles to one store. */
void bytes_put_word(Text *out, uint64_t word)
{
    unsigned char bytes[] = {(unsigned char)word,         (unsigned char)(word >> 8),
                             (unsigned char)(word >> 16), (unsigned char)(word >> 24),
                             (unsigned char)(word >> 32), (unsigned char)(word >> 40),
                             (unsigned char)(word >> 48), (unsigned char)(word >> 56)};
    char *end = text_room(out, sizeof bytes);
    memcpy(end, bytes, sizeof bytes);
    text_end_at(out, end + sizeof bytes);
}

void bytes_put_real(Text *out, double real)
{
    uint64_t word;
    memcpy(&word, &real, sizeof word);
    bytes_put_word(out, word);
}

void bytes_put_span(Text *out, ByteReader span)
{
    bytes_put_word(out, span.left);
    if (span.left > 0)
        text_append_bytes(out, span.next, span.left);
}

void bytes_put_string(Text *out, const char *string)
{
    bytes_put_word(out, string != NULL);
    if (string)
        bytes_put_span(out, (ByteReader){string, strlen(string), false});
}

static ByteReader take(ByteReader *in, uint64_t length)
{
    in->is_broken |= length > in->left;
    if (in->is_broken)
        return (ByteReader){"", 0, true};
    ByteReader taken = {in->next, length, false};
    in->next += length;
    in->left -= length;
    return taken;
}

uint64_t bytes_take_word(ByteReader *in)
{
    ByteReader taken = take(in, WORD_BYTES);
    uint64_t word = 0;
    for (size_t i = 0; i < taken.left; i++)
        word |= (uint64_t)(unsigned char)taken.next[i] << 8 * i;
    return word;
}

double bytes_take_real(ByteReader *in)
{
    uint64_t word = bytes_take_word(in);
    double real;
    memcpy(&real, &word, sizeof real);
    return real;
}

ByteReader bytes_take_span(ByteReader *in)
{
    return take(in, bytes_take_word(in));
}

const char *bytes_take_string(ByteReader *in, Arena *arena)
{
    if (!bytes_take_up_to(in, 1))
        return NULL;
    ByteReader span = bytes_take_span(in);
    return string_copy(arena, span.next, span.left);
}

uint64_t bytes_take_up_to(ByteReader *in, uint64_t most)
{
    uint64_t word = bytes_take_word(in);
    in->is_broken |= word > most;
    return in->is_broken ? 0 : word;
}
