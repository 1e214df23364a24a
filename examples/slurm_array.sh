#!/usr/bin/env bash
# Runs any fieldtrial command that takes --shard as a Slurm job array. From an empty folder:
#
#     SHARDS=8 sbatch --array=1-8 --wait slurm_array.sh race run --trials 1e12
#     fieldtrial race merge shards/*.json
#
# Add --cpus-per-task=N for the twin, or --gpus-per-task=1 for GPUs. fieldtrial takes the card that Slurm names in
# CUDA_VISIBLE_DEVICES; with `--device nvidia`, a shard that cannot reach it fails instead of taking the twin.
# To survive a requeue, give each shard of a race, a model or a sweep its own checkpoint: put
# --checkpoint "$shard.checkpoint" after "$@" below.
# If `merge` names a missing shard, run just that one again: SHARDS=8 sbatch --array=3 ...
#
#SBATCH --job-name=fieldtrial
#SBATCH --ntasks=1
#SBATCH --output=fieldtrial-%A-%a.log
set -euo pipefail

shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}
mkdir -p shards
# A shard gets its name only once it is whole.
"${FIELDTRIAL:-fieldtrial}" "$@" --json --shard "$shard/${SHARDS:?set SHARDS to the number of shards}" >"shards/$shard.partial"
mv "shards/$shard.partial" "shards/$shard.json"
