#include "cli/commands.h"

#include "editor/editor.h"

// clang-format off
const Command COMMANDS[] = {
    {"edit", EDIT, editor_open, "[FILE]",
     "draw patterns, watch their net and run studies, in a browser",
     "Opens a model, a net or a folder in the editor, and prints its address. The\n"
     "editor reaches only the files in that folder, and runs until Ctrl-C.\n",
     "  pcpn edit sick-building.cep\n"},

    {"init", INIT, api_init, "DATA [-o MODEL.cep]",
     "write a starting model for a file of events",
     "Reads a table or a JSON Lines file, and writes a model with its types of event,\n"
     "what their fields hold, and one pattern with an example, to make your own.\n",
     "  pcpn init export.csv -o mine.cep\n"},

    {"check", CHECK, api_check, "FILE",
     "report every error and warning in a model or net",
     "Compiles a net, or the net of a model, and reports every error and warning on\n"
     "the way. With --cpn-tools it says whether CPN Tools would accept that net.\n"
     "It also warns of patterns that can match only once or never, that pile up\n"
     "partial matches, or that depend on an order which Esper leaves open.\n",
     "  pcpn check sick-building.cep\n"
     "  pcpn check philosophers.pcpn --cpn-tools\n"},

    {"run", RUN, api_run, "FILE [--events FILE]",
     "print the complex events that the patterns find",
     "Prints what the patterns emit, in time order. The events come from a table or\n"
     "a JSON Lines file, or else from the model's scenario. Monitors play no part.\n"
     "Several files are merged by time. At the end, an account of their rows follows.\n"
     "A live run follows an MQTT broker or a pipe, and can carry out actions.\n",
     "  pcpn run sick-building.cep --pattern CO_Avg --until 30min\n"
     "  pcpn run air-quality.cep --events year.csv --column 'value=CO(GT)' \\\n"
     "      --missing -200 --format csv\n"
     "  pcpn run rooms.cep --events export.csv --missing -999 \\\n"
     "      --incidents incidents.csv --report may.html\n"},

    {"resend", RESEND, api_resend, "FILE",
     "send the alerts that a live run has given up",
     "Tries each alert in a file of undelivered alerts once more, with the same id,\n"
     "and only for the address that missed it. Those that arrive leave the file.\n"
     "The run may go on meanwhile. The exit status is 1 if any are left.\n",
     "  pcpn resend rooms.state.undelivered --secrets site.env\n"},

    {"test", TEST, api_test, "FILE",
     "check a model against its examples, or a net's properties",
     "Runs each example in a model, shows a timeline where one fails, and names the\n"
     "patterns and transitions that none reaches. With --record it adds what the\n"
     "patterns find today as a new example. The exit status is 1 if a test fails.\n",
     "  pcpn test card-fraud.cep --junit results.xml\n"
     "  pcpn test rooms.cep --record 'The blocked flue' --events export.csv \\\n"
     "      --missing -999 --start 2024-05-14T09:00 --until 2024-05-14T10:30\n"},

    {"explain", EXPLAIN, api_explain, "FILE [--events FILE] [--at TIME]",
     "say why an alert came, or why none did",
     "Traces a complex event through every pattern back to the input rows, with the\n"
     "windows and the values compared. If none came at that time, it says which\n"
     "condition failed and by how much, or what became of each partial match.\n",
     "  pcpn explain card-fraud.cep --example traveller\n"
     "  pcpn explain rooms.cep --events export.csv --missing -999 \\\n"
     "      --at 2024-05-15T13:45 --for room=B2\n"},

    {"witness", WITNESS, api_witness, "FILE [--pattern NAME]",
     "find a shortest stream of events that makes a pattern fire",
     "Searches the streams whose values and gaps lie around the model's constants,\n"
     "and states how far it has tried them all. 'pcpn run' can replay the answer.\n",
     "  pcpn witness cold-chain.cep --pattern CoolingFault -o fault.jsonl\n"},

    {"diff", DIFF, api_diff, "FILE OTHER",
     "find a shortest stream of events on which two models differ",
     "Searches as 'witness' does, for a stream on which one model emits what the\n"
     "other does not. The exit status is 1 if there is one.\n",
     "  pcpn diff first.cep rooms.cep || echo 'They differ.'\n"},

    {"sim", SIM, api_sim, "FILE",
     "play the token game on a net, or on the net of a model",
     "Fires transitions until none is enabled, a breakpoint is hit or a limit is\n"
     "reached, and prints the tokens on each place.\n",
     "  pcpn sim sick-building.cep --steps 5 --trace\n"},

    {"replicate", REPLICATE, api_replicate, "FILE [-n N]",
     "run a scenario many times: how likely, and how soon?",
     "Runs the scenario many times, each with its own random numbers, and prints\n"
     "what the monitors found, with 95% confidence intervals. A seed always gives\n"
     "the same result, on any number of cores. Ctrl-C prints the runs done so far.\n"
     "Given several values, scenarios or policies, it runs every combination.\n",
     "  pcpn replicate sick-building.cep -n 10000 --set high=0.63:0.71:0.01\n"
     "  pcpn replicate sick-building.cep --all-experiments --report study.html\n"
     "  pcpn replicate sick-building.cep --find high=0.6:0.7 \\\n"
     "      --where reach_unhealthy=0.5\n"},

    {"export", EXPORT, api_export, "FILE -o OUT",
     "write a net for CPN Tools, EPL for Esper, or a drawing",
     "Converts a model or a net. The extension of OUT says to what:\n"
     "  .cpn                  a net for CPN Tools, with the scenario or the events\n"
     "  .pcpn                 the same net as text\n"
     "  .svg .png .pdf .dot   a drawing of that net\n"
     "  .epl                  the patterns, for Esper\n"
     "  .tesla                the patterns, as rules for T-Rex\n"
     "  .cep                  the model itself, tidied\n",
     "  pcpn export sick-building.cep -o sick-building.cpn\n"
     "  pcpn export sick-building.cep --page CO_Avg -o average.svg\n"},

    {"explore", EXPLORE, api_explore, "FILE",
     "build the state space: can the net get stuck, and how?",
     "Finds every state that the net can reach, and reports dead and home markings,\n"
     "bounds, dead and live transitions, and a shortest way to a dead marking. It\n"
     "stops at 5,000,000 states, at 2 GiB or on Ctrl-C, and then says so.\n"
     "A property is 'always P', 'eventually P', 'P leads to Q' or 'eventually\n"
     "always P', in CPN ML over the places. The exit status is 1 unless all hold.\n",
     "  pcpn explore philosophers.pcpn --set n=3 -o states.svg\n"
     "  pcpn explore philosophers.pcpn --property 'always size Eat <= 2'\n"},

    {"eval", EVAL, api_eval, "[FILE] EXPRESSION",
     "print the value of a CPN ML expression",
     "Prints the value in ML syntax. The declarations of FILE, if one is given, are\n"
     "in scope. Put -- before an expression that starts with a dash.\n",
     "  pcpn eval --declare 'colset D = int with 1..6;' 'D.all ()'\n"
     "  pcpn eval philosophers.pcpn 'PH.size ()'\n"},

    {0},
};

#define FIELD(name) offsetof(Request, name)
#define CHOICES(...) .choices = (const char *const[]){__VA_ARGS__, NULL}

enum {
    RECORDED = TEST | EXPLAIN,
    FED = RUN | SIM | EXPORT | RECORDED,
    READ = FED | INIT,
    SOUGHT = WITNESS | DIFF,
    PLAYED = RUN | SIM | REPLICATE,
    COMPILED = CHECK | PLAYED | EXPLORE | EVAL,
    ALL = COMPILED | EXPORT | RECORDED | SOUGHT,
};

const Option OPTIONS[] = {
    {"-o", "OUT", EXPORT, OPTION_TEXT, FIELD(target),
     .help = "the file to write", .is_required = true},
    {"-o", "OUT", EXPLORE, OPTION_TEXT, FIELD(target),
     .help = "draw the state space: .svg, .png, .pdf or .dot"},
    {"-o", "OUT", INIT, OPTION_TEXT, FIELD(target),
     .help = "the .cep file to write (default: standard output)"},
    {"-o", "OUT", SOUGHT, OPTION_TEXT, FIELD(target),
     .help = "also write the stream, as a .jsonl file"},
    {"--port", "N", EDIT, OPTION_NUMBER, FIELD(port),
     .help = "listen on this port (default: a free one)", .least = 1, .most = UINT16_MAX},
    {"--no-browser", NULL, EDIT, OPTION_FLAG, FIELD(opens_no_browser),
     .help = "only print the address"},
    {"--examples", "DIR", EXPORT, OPTION_TEXT, FIELD(examples),
     .help = "with .epl: also write each example's events and results"},
    {"--example", "TITLE", RECORDED, OPTION_TEXT, FIELD(example),
     .help = "run the example whose title has this in it"},
    {"--junit", "FILE", TEST, OPTION_TEXT, FIELD(junit),
     .help = "also write the results as JUnit XML"},
    {"--record", "TITLE", TEST, OPTION_TEXT, FIELD(record),
     .help = "add an example to the model, from events or a scenario"},
    {"--at", "TIME", EXPLAIN, OPTION_TEXT, FIELD(at),
     .help = "the time in question (default: that of the first alert)"},
    {"--for", "FIELD=VALUE", EXPLAIN, OPTION_LIST, FIELD(traits),
     .help = "the room, card or sensor in question"},
    {"--all", NULL, EXPLAIN, OPTION_FLAG, FIELD(all),
     .help = "show every event of each window, and where it came from"},
    {"--pattern", "NAME", EXPLAIN | WITNESS, OPTION_LIST, FIELD(patterns),
     .help = "the pattern in question (default: those that feed none)"},
    {"--pattern", "NAME", DIFF, OPTION_LIST, FIELD(patterns),
     .help = "compare only this pattern's events"},
    {"--pattern", "NAME", TEST, OPTION_LIST, FIELD(patterns),
     .help = "record this one's events too, though it feeds others"},
    {"--length", "N", SOUGHT, OPTION_NUMBER, FIELD(length),
     .help = "try every stream of up to so many events, and no others", .most = 1000},
    {"--states", "N", SOUGHT, OPTION_NUMBER, FIELD(states),
     .help = "visit about so many states at most", .least = 1, .most = INT32_MAX},
    {"--property", "TEXT", EXPLORE, OPTION_LIST, FIELD(properties),
     .help = "check this, and show a run on which it fails"},
    {"--states", "N", EXPLORE, OPTION_NUMBER, FIELD(states),
     .help = "stop after this many states", .least = 1, .most = UINT32_MAX},
    {"--declare", "TEXT", EVAL, OPTION_LIST, FIELD(declarations),
     .help = "a declaration, such as a colour set or a function"},
    {"--page", "NAME", EXPORT, OPTION_TEXT, FIELD(page),
     .help = "draw only this page, or several with commas between"},
    {"-n", "N", REPLICATE, OPTION_NUMBER, FIELD(runs),
     .help = "how many runs (default: 1000)", .least = 1, .most = SAMPLE_LIMIT},
    {"--precision", "[MONITOR=]X", REPLICATE, OPTION_TEXT, FIELD(precision),
     .help = "run until within X, as 0.01, or 5% of the estimate"},
    {"--experiment", "NAME", REPLICATE, OPTION_LIST, FIELD(experiments),
     .help = "run this experiment of the model"},
    {"--all-experiments", NULL, REPLICATE, OPTION_FLAG, FIELD(all_experiments),
     .help = "run every experiment of the model"},
    {"--find", "NAME=LOW:HIGH", REPLICATE, OPTION_TEXT, FIELD(find),
     .help = "find the value of a parameter in this range..."},
    {"--where", "MONITOR=P", REPLICATE, OPTION_TEXT, FIELD(where),
     .help = "...at which a monitor's probability crosses P"},
    {"--report", "FILE", REPLICATE, OPTION_TEXT, FIELD(report),
     .help = "also write a report with plots, as one HTML page"},
    {"--plots", "DIR", REPLICATE, OPTION_TEXT, FIELD(plots),
     .help = "also write the plots, as SVG files"},
    {"--each-run", "FILE", REPLICATE, OPTION_TEXT, FIELD(each_run),
     .help = "also write what each run found, as CSV"},
    {"--jobs", "N", REPLICATE, OPTION_NUMBER, FIELD(jobs),
     .help = "how many threads (default: one for each core)", .least = 1, .most = JOB_LIMIT},
    {"--checkpoint", "FILE", REPLICATE, OPTION_TEXT, FIELD(checkpoint),
     .help = "save the progress here, and resume from it if it exists"},
    {"--events", "FILE", FED, OPTION_LIST, FIELD(events),
     .help = "take events from FILE or TYPE=FILE; - is standard input"},
    {"--pattern", "NAME", RUN, OPTION_LIST, FIELD(patterns),
     .help = "print only this pattern's events"},
    {"--scenario", "NAME", FED | EXPLORE, OPTION_TEXT, FIELD(scenario),
     .help = "use this scenario (default: the first)"},
    {"--scenario", "NAME", REPLICATE, OPTION_LIST, FIELD(scenarios),
     .help = "run these scenarios (default: the first)"},
    {"--policy", "NAME", FED | EXPLORE, OPTION_TEXT, FIELD(policy),
     .help = "let this policy act on the scenario (default: none)"},
    {"--policy", "NAME", REPLICATE, OPTION_LIST, FIELD(policies),
     .help = "compare these policies, as in none,fan (default: none)"},
    {"--set", "NAME=VALUE", ALL & ~REPLICATE, OPTION_LIST, FIELD(settings),
     .help = "give a parameter, or a net's val, another value"},
    {"--set", "NAME=VALUES", REPLICATE, OPTION_LIST, FIELD(settings),
     .help = "a parameter's or val's values: 5, 1,2,3 or FROM:TO:STEP"},
    {"--zone", "ZONE", (ALL & ~EVAL) | INIT, OPTION_TEXT, FIELD(reading.zone),
     .help = "for times and models without one, as in Europe/Madrid"},
    {"--replication", "N", PLAYED | RECORDED, OPTION_NUMBER, FIELD(replication),
     .help = "replay the run with this number, by itself", .least = 1, .most = SAMPLE_LIMIT},
    {"--seed", "N", PLAYED | EVAL | RECORDED | SOUGHT, OPTION_NUMBER, FIELD(seed),
     .help = "where the random numbers start (default: 1)", .most = UINT64_MAX},
    {"--steps", "N", SIM | REPLICATE, OPTION_NUMBER, FIELD(steps),
     .help = "stop a run after this many firings", .most = UINT64_MAX},
    {"--until", "TIME", PLAYED | EXPORT | TEST, OPTION_TEXT, FIELD(until),
     .help = "stop the clock here: 5000 (ms), 90min or 2024-05-01T12:00"},
    {"--trace", NULL, SIM, OPTION_FLAG, FIELD(trace),
     .help = "show each firing, its binding and the tokens moved"},
    {"--format", "FORMAT", PLAYED | EXPLORE, OPTION_CHOICE, FIELD(format),
     .help = "text (the default), json, jsonl or csv", CHOICES("text", "json", "jsonl", "csv")},
    {"--format", "FORMAT", RECORDED, OPTION_CHOICE, FIELD(format),
     .help = "text (the default) or json", CHOICES("text", "json")},
    {"--format", "FORMAT", SOUGHT, OPTION_CHOICE, FIELD(format),
     .help = "text (the default), json, or jsonl for just the stream", CHOICES("text", "json", "jsonl")},
    {"--backend", "KIND", PLAYED, OPTION_CHOICE, FIELD(backend),
     .help = "auto (the default), vm or native; the results are the same",
     CHOICES("auto", "vm", "native"), .variable = "PCPN_BACKEND"},
    {"--matcher", "KIND", PLAYED, OPTION_CHOICE, FIELD(matcher),
     .help = "scan, vector, hash, counting, bitsets, threads or opencl",
     CHOICES("auto", "scan", "vector", "hash", "counting", "bitsets", "threads", "opencl")},
    {"--stats", NULL, PLAYED, OPTION_FLAG, FIELD(stats),
     .help = "tell what was chosen, and where the steps went"},
    {"--cpn-tools", NULL, COMPILED, OPTION_FLAG, FIELD(as_cpn_tools),
     .help = "keep to the limits of CPN Tools, such as 31-bit integers"},
    {"--output", "DIR", COMPILED & ~CHECK, OPTION_TEXT, FIELD(output),
     .help = "for a net's files (default: output); /dev/null for none"},
    {"--allow-read", "PATH", COMPILED | RECORDED, OPTION_LIST, FIELD(readable),
     .help = "let a net read here, and not only below its own folder"},
    {"--allow-write", "PATH", COMPILED & ~CHECK, OPTION_LIST, FIELD(writable),
     .help = "let a net write here, and not only below --output"},

    {"--start", "TIME", FED, OPTION_TEXT, FIELD(start), .group = FOR_EVENT_FILES,
     .help = "start the clock here (default: at the first line)"},
    {"--column", "FIELD=HEADER", FED, OPTION_LIST, FIELD(reading.columns), .group = FOR_EVENT_FILES,
     .help = "take a field from the column with this header"},
    {"--time", "HEADER[,HEADER]", READ, OPTION_TEXT, FIELD(reading.time), .group = FOR_EVENT_FILES,
     .help = "the column with the time, or those with date and time"},
    {"--missing", "TEXT", READ, OPTION_LIST, FIELD(reading.missing), .group = FOR_EVENT_FILES,
     .help = "a cell with this text has no value"},
    {"--not-missing", "NUMBER", READ, OPTION_LIST, FIELD(reading.not_missing), .group = FOR_EVENT_FILES,
     .help = "a true reading, though it looks like a marker such as -200"},
    {"--dates", "ORDER", READ, OPTION_TEXT, FIELD(reading.dates), .group = FOR_EVENT_FILES,
     .help = "day-first, month-first or year-first, if it does not show"},
    {"--time-unit", "UNIT", READ, OPTION_TEXT, FIELD(reading.time_unit), .group = FOR_EVENT_FILES,
     .help = "of times that are plain numbers: ms, s, min, h or d"},
    {"--stamps", "KIND", READ, OPTION_TEXT, FIELD(reading.stamps), .group = FOR_EVENT_FILES,
     .help = "ending, if a row's time is the end of its interval"},
    {"--decimal", "MARK", READ, OPTION_TEXT, FIELD(reading.decimal), .group = FOR_EVENT_FILES,
     .help = "point or comma, if the table does not show which"},
    {"--tolerance", "TIME", READ, OPTION_TEXT, FIELD(tolerance), .group = FOR_EVENT_FILES,
     .help = "sort rows that are out of order by up to this, as in 5min"},
    {"--skip-bad-rows", NULL, READ, OPTION_FLAG, FIELD(reading.skips_bad_rows), .group = FOR_EVENT_FILES,
     .help = "go on after a row that is unreadable or too late"},
    {"--finish", NULL, RUN, OPTION_FLAG, FIELD(finishes), .group = FOR_EVENT_FILES,
     .help = "close the batches and waits that are open at the end"},
    {"--quiet", NULL, RUN, OPTION_FLAG, FIELD(quiet), .group = FOR_EVENT_FILES,
     .help = "leave out the account of the rows"},
    {"--report", "FILE", RUN, OPTION_TEXT, FIELD(report), .group = FOR_EVENT_FILES,
     .help = "draw signals and alerts (.html), or give the score (.json)"},
    {"--incidents", "FILE", RUN, OPTION_TEXT, FIELD(incidents), .group = FOR_EVENT_FILES,
     .help = "score hits, misses and time in alarm against this list"},
    {"--lead", "TIME", RUN, OPTION_TEXT, FIELD(lead), .group = FOR_EVENT_FILES,
     .help = "how early an alert may be for an incident (default: 1h)"},

    {"--live", NULL, RUN, OPTION_FLAG, FIELD(live.is_asked), .group = FOR_LIVE_RUNS,
     .help = "follow JSON lines on standard input, or the --events pipe"},
    {"--broker", "URL", RUN, OPTION_TEXT, FIELD(live.broker), .group = FOR_LIVE_RUNS,
     .help = "mqtt://HOST[:PORT], or mqtts:// for TLS"},
    {"--subscribe", "[TYPE=]TOPIC", RUN, OPTION_LIST, FIELD(live.topics), .group = FOR_LIVE_RUNS,
     .help = "follow this topic, with + and #; {FIELD} fills a field"},
    {"--publish", "TOPIC", RUN, OPTION_TEXT, FIELD(live.publish), .group = FOR_LIVE_RUNS,
     .help = "also publish what is printed, as in 'alerts/{@type}'"},
    {"--qos", "N", RUN, OPTION_NUMBER, FIELD(live.qos), .group = FOR_LIVE_RUNS,
     .help = "MQTT's quality of service (default: 1)", .most = 2},
    {"--client-id", "ID", RUN, OPTION_TEXT, FIELD(live.client_id), .group = FOR_LIVE_RUNS,
     .help = "have the broker keep a session under this name"},
    {"--clock", "KIND", RUN, OPTION_CHOICE, FIELD(live.clock), .group = FOR_LIVE_RUNS,
     .help = "events (their own time; the default) or wall", CHOICES("events", "wall")},
    {"--state", "FILE", RUN, OPTION_TEXT, FIELD(live.state), .group = FOR_LIVE_RUNS,
     .help = "keep windows and matches here, and go on from there"},
    {"--act", NULL, RUN, OPTION_FLAG, FIELD(live.acts), .group = FOR_LIVE_RUNS,
     .help = "carry out the model's actions"},
    {"--secrets", "FILE", RUN, OPTION_TEXT, FIELD(live.secrets), .group = FOR_LIVE_RUNS,
     .help = "take passwords from here, before the environment"},
    {"--undelivered", "FILE", RUN, OPTION_TEXT, FIELD(live.undelivered), .group = FOR_LIVE_RUNS,
     .help = "keep given-up alerts here (default: STATE.undelivered)"},

    {"--broker", "URL", RESEND, OPTION_TEXT, FIELD(live.broker),
     .help = "publish here (default: where the run did)"},
    {"--secrets", "FILE", RESEND, OPTION_TEXT, FIELD(live.secrets),
     .help = "take passwords from here, before the environment"},

    {0},
};
// clang-format on
