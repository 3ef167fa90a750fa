#!/usr/bin/env bash
# Prints the CUDA files named as one, each in a namespace of its own. CUDA's headers take far longer
# to read than a sample does, so compilers and linters check a lab's samples together.
set -euo pipefail

grep -h '^#include' "$@" | awk '!seen[$2]++'

# A sample may call its own entry point, which must not be confused with the one in the lab's header.
lab=${1##*solutions/}
for function in $(sed -n 's/^functions: *//p' "$(dirname "$0")/../../labs/${lab%%/*}/lab.yaml" | tr -d '[],'); do
  echo "#define $function own_$function  // NOLINT"
done

awk '
  FNR == 1 { printf "%snamespace sample_%d {\n#line 1 \"%s\"\n", count ? "}\n" : "", count, FILENAME; count++ }
  { print /^#include/ ? "" : $0 }
  END { print "}" }' "$@"
