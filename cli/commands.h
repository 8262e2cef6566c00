/* The commands and their options, each listed once. Parsing and help derive from these tables. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "api/operations.h"

/* A set of commands has a bit for each. */
enum {
    CHECK = 1 << 0,
    RUN = 1 << 1,
    SIM = 1 << 2,
    REPLICATE = 1 << 3,
    EXPORT = 1 << 4,
    EXPLORE = 1 << 5,
    EVAL = 1 << 6,
    TEST = 1 << 7,
    EXPLAIN = 1 << 8,
    WITNESS = 1 << 9,
    DIFF = 1 << 10,
    INIT = 1 << 11,
    EDIT = 1 << 12,
    RESEND = 1 << 13,
};

typedef struct Command {
    const char *name;
    unsigned bit;
    Operation *operation;
    const char *synopsis; /* what follows the name */
    const char *summary;  /* one line */
    const char *description;
    const char *examples;
} Command;

/* Each kind fills a field of its own type. */
typedef enum OptionKind {
    OPTION_FLAG,   /* bool */
    OPTION_TEXT,   /* const char * */
    OPTION_LIST,   /* OptionValues; the only kind that may be given again */
    OPTION_NUMBER, /* uint64_t */
    OPTION_CHOICE, /* an enumeration */
} OptionKind;

typedef enum OptionGroup {
    FOR_ALL,
    FOR_EVENT_FILES, /* it means nothing without events from outside */
    FOR_LIVE_RUNS,
} OptionGroup;

typedef struct Option {
    const char *name;  /* with its dashes */
    const char *value; /* what help calls it; NULL for a flag */
    unsigned commands;
    OptionKind kind;
    size_t field; /* its offset in a Request */
    const char *help;
    uint64_t least, most;       /* of a number */
    const char *const *choices; /* in the order of the enumeration; NULL ends them */
    const char *variable;       /* in the environment, which gives the default */
    bool is_required;
    OptionGroup group;
} Option;

/* Each ends with an entry that has no name. */
extern const Command COMMANDS[];
extern const Option OPTIONS[];

#endif
