#!/bin/bash
# Submits a run as a job array, and a job that merges its shards when all have ended.
# Usage: submit.sh OUT SHARDS RUN_ARGUMENTS...
# Resources go in shard.sbatch, or in variables such as SBATCH_PARTITION and SBATCH_GRES.
set -euo pipefail

if (($# < 3)); then
  echo "usage: $0 OUT SHARDS RUN_ARGUMENTS..." >&2
  exit 2
fi
out=$1 shards=$2
here=$(dirname "$0")
mkdir -p "$out"

array=$(sbatch --parsable --array="0-$((shards - 1))" --output="$out/shard-%a.log" \
  "$here/shard.sbatch" "$@")
array=${array%%;*}

# afterany, not afterok: the report names a shard that failed.
merge=$(sbatch --parsable --dependency="afterany:$array" --output="$out/merge.log" \
  "$here/merge.sbatch" "$out")

echo "array $array, merge ${merge%%;*}; the ranking will be in $out/merge.log"
