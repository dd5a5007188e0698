#!/bin/bash
# One task of a job array: measures one shard of the corpus into OUT/shard-I.
# Usage: sbatch --array=0-3 shard.sbatch OUT 4 RUN_ARGUMENTS...
#SBATCH --job-name=asrmark
# Tasks that share a node would slow each other, and the times would show it.
#SBATCH --exclusive
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

# The count is an argument, so that one shard can be submitted again on its own.
out=$1 shards=$2
shift 2

# A requeued task finds its journal and resumes it.
exec asrmark run "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$out/shard-$SLURM_ARRAY_TASK_ID"
