#!/usr/bin/env bash
# Puts the VS Code that the editor's tests run in under build/.
set -euo pipefail
cd "$(dirname "$0")/.."
[ -x build/code-server/bin/code-server ] && exit
command -v micromamba >/dev/null || { echo "error: micromamba is needed to install code-server." >&2; exit 2; }
micromamba create --yes --quiet --prefix "$PWD/build/code-server" --override-channels --channel conda-forge code-server=4.114
