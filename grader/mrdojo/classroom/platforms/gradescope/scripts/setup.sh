#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
umask 022

source_folder=$(cd "$(dirname "$0")" && pwd)  # /autograder/source
python_folder=$(realpath -m "$source_folder/../../opt/mrdojo")

if ! python3 -m pip --version || ! python3 -c "import ctypes; ctypes.CDLL('libseccomp.so.2')"; then
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -q -y python3-pip libseccomp2
fi

# The image's own Python is too old for the kit, and only fetches a newer one.
installer=$(mktemp -d)
trap 'rm -rf "$installer"' EXIT
python3 -m pip install -q --no-cache-dir --target "$installer" "py-rattler==0.30.*"
PYTHONPATH=$installer python3 "$source_folder/install_python.py" \
    "$(cat "$source_folder/python-version.txt")" "$python_folder" "$installer/downloads"

# Jobs may read this Python, so it gets the libraries but not the kit, which has the answers.
"$python_folder/bin/python" -m pip install -q --no-cache-dir -r "$source_folder/requirements.txt"

bash "$source_folder/run_autograder" --try-solutions
