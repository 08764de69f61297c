#!/bin/sh
# Fails when the mirror or the inventory makes a run worse than its approved plan, NAME.json.
# Usage: MIRROR=DIR|URL REPOS="ID..." sh gate.sh NAME PLAN-ARGUMENTS...
# The reports are left in gate/NAME.
set -eu
name=$1
shift
out=gate/$name
rm -rf "gate/${name:?}"
mkdir -p "$out"

# on_mirror runs a command of updrift on the mirror's repositories.
on_mirror() {
    for id in $REPOS; do
        set -- "$@" --repo "$id=$MIRROR/$id"
    done
    updrift "$@"
}

on_mirror snapshot -o "$out/snapshot"
updrift plan "$@" --snapshot "$out/snapshot" --waivers waivers.yml --fail-on never \
    -o "$out/plan.json" -o "$out/plan.html"
updrift diff "$name.json" "$out/plan.json" --waivers waivers.yml -o - \
    -o "$out/diff.json" -o "$out/diff.md" -o "junit=$out/diff.xml" -o "jira=$out/ticket.txt"
on_mirror downloads "$out/plan.json" --check
