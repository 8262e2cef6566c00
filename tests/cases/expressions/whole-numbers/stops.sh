#!/bin/sh
# Runs a pattern that has the given clauses.
printf '%s\n' 'zone "Europe/Madrid"' 'event Usage(i: int, l: long, d: double, ok: bool)' \
    'event Small(x: int)' "pattern P from c: Usage $1" >stop.cep
pcpn run stop.cep --events events.jsonl --format jsonl 2>&1 | grep -v 'rows\? read'
