#!/bin/bash
# Merges the shards in OUT into one report.
# Usage: sbatch merge.sbatch OUT
#SBATCH --job-name=asrmark-merge
set -euo pipefail

out=$1
# By journal, since a task that died at its start may have left a folder without one.
journals=("$out"/shard-*/raw.jsonl)
exec asrmark report "${journals[@]%/raw.jsonl}" --html "$out/report.html" --markdown "$out/report.md"
