#!/usr/bin/env bash
# Gives the marker a Python of its own. Gradescope needs the system's python3 left as it is.
set -euo pipefail
umask 022 # student code may run as nobody, who must be able to read Python and its packages
source=$(cd "$(dirname "$0")" && pwd)
home=${MARKER_HOME:-/opt/marker}

python=python3.11
if /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    python=python3
fi
export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends "$python" "$python-venv" libseccomp2

"/usr/bin/$python" -m venv "$home"
"$home/bin/python" -m pip install --no-cache-dir -r "$source/requirements.txt"

# Better that the build fails now than that every mark waits later.
PYTHONPATH="$source/library" "$home/bin/python" -P -c \
    'import harness.gradescope.autograder, harness.sandbox.syscalls'
