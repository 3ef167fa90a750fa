#!/usr/bin/env bash
# Times the emulator on a tiled product, beside the serial loop and, if it is installed, Oclgrind.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
cudalab=../../../cudalab

"$cudalab" list >/dev/null # Builds on every core.
for cores in 0 0,1; do
  for checks in '' --no-checks; do
    printf 'cores %-4s %-12s ' "$cores" "$checks"
    taskset -c "$cores" "$cudalab" run --backend emulator ${checks:+"$checks"} tiled_product.cu 2>/dev/null
  done
done

if command -v oclgrind-kernel >/dev/null; then
  TIMEFORMAT='Oclgrind with --data-races, one core: %U s of CPU time'
  time taskset -c 0 oclgrind-kernel --data-races --num-threads 1 tiled_product.sim
fi
