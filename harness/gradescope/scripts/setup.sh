#!/usr/bin/env bash
# Gives the marker the version of Python that made its key, which Ubuntu itself may not have.
# Gradescope needs the system's python3 left as it is.
set -euo pipefail
umask 022 # student code may run as nobody, who must be able to read Python and its packages
source=$(cd "$(dirname "$0")" && pwd)
home=${MARKER_HOME:-/opt/marker}

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends python3-venv libseccomp2

installer=$(mktemp -d)
trap 'rm -rf "$installer"' EXIT
/usr/bin/python3 -m venv "$installer"
"$installer/bin/python" -m pip install --no-cache-dir --only-binary :all: py-rattler==0.30.0
RATTLER_CACHE_DIR="$installer/cache" \
    "$installer/bin/python" "$source/install_python.py" "$(cat "$source/python-version")" "$home"
"$home/bin/python" -m pip install --no-cache-dir -r "$source/requirements.txt"

# Better that the build fails now than that every mark waits later.
PYTHONPATH="$source/library" "$home/bin/python" -P -c '
import sys, harness.gradescope.autograder, harness.sandbox.syscalls
sys.exit(sys.version_info.releaselevel != "final" and "This Python is not a final release.")'
