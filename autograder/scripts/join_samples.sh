#!/usr/bin/env bash
# Prints the CUDA files named as one, each in a namespace of its own. CUDA's headers take far longer
# to read than a sample does, so compilers and linters check a lab's samples together.
set -euo pipefail

grep -h '^#include' "$@" | awk '!seen[$2]++'
awk '
  FNR == 1 { printf "%snamespace sample_%d {\n#line 1 \"%s\"\n", count ? "}\n" : "", count, FILENAME; count++ }
  { print /^#include/ ? "" : $0 }
  END { print "}" }' "$@"
