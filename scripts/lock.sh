#!/usr/bin/env bash
# Writes deploy/term.lock: today's versions of all that the app needs, for every system and Python.
set -euo pipefail
cd "$(dirname "$0")/.."

# Left alone, the resolver would give every system the older numba that an Intel Mac needs.
newer='numba>=0.63; sys_platform != "darwin" or platform_machine != "x86_64"'
pins="$(echo "$newer" | uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate requirements.txt -)"
printf '%s\n' "# Exact versions for a term, written by scripts/lock.sh. See docs/serving.md." "$pins" >deploy/term.lock
