#!/bin/sh
# The grader runs as root, to confine student code. What it writes goes to the folder's owner.
start=$(mktemp)
# Docker signals only this script. A shell's background job would ignore Ctrl-C.
env --default-signal=INT convgrader "$@" &
grader=$!
trap 'kill -INT "$grader"; wait "$grader"; stopped=$?' INT TERM
wait "$grader"
status=${stopped:-$?}
# Docker Desktop maps owners itself, and may refuse.
find . -xdev -user 0 -cnewer "$start" -exec chown --no-dereference --quiet --reference=. {} +
rm "$start"
exit "$status"
