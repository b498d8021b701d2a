#!/bin/sh
# The grader runs as root, to confine student code. What it writes goes to the folder's owner.
start=$(mktemp)
trap : INT # Ctrl-C stops the grader, and this script goes on
convgrader "$@"
status=$?
# Docker Desktop maps owners itself, and may refuse.
find . -xdev -user 0 -cnewer "$start" -exec chown --no-dereference --quiet --reference=. {} +
rm "$start"
exit "$status"
