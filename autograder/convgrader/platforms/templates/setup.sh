#!/usr/bin/env bash
# Runs once, as root, when Gradescope builds the image. Its own python3 is left as it is.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
[ -f "$source/not-graded.json" ] || source=/autograder/source
prefix=${CONVGRADER_PREFIX:-/opt/convgrader}
# Student code runs as another user, who must be able to read Python.
umask 022

if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    ca-certificates libseccomp2 python3-venv
fi

python=python3
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  # Ubuntu 22.04 has Python 3.10, and of 3.11 only a release candidate. Take conda-forge's.
  python3 -m venv "$prefix/installer"
  "$prefix/installer/bin/pip" install --quiet --no-cache-dir 'py-rattler==0.30.0'
  "$prefix/installer/bin/python" - "$prefix" <<'PYTHON'
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def main(prefix):
    wanted = await solve(["conda-forge"], ["python 3.12.*"], virtual_packages=VirtualPackage.detect())
    await install(wanted, f"{prefix}/python", f"{prefix}/installer/cache", show_progress=False)
    os._exit(0)  # its threads can crash an interpreter that is shutting down

asyncio.run(main(sys.argv[1]))
PYTHON
  rm -r "$prefix/installer"
  python=$prefix/python/bin/python3
fi

"$python" -m venv "$prefix/venv"
"$prefix/venv/bin/pip" install --quiet --no-cache-dir "$source"/convgrader-*.whl
chmod -R go+rX "$prefix"
chmod 700 "$source"
