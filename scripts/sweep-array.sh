#!/usr/bin/env bash
# Runs one shard of a sweep for each task of a Slurm job array.
#
#   sbatch --array=1-16 scripts/sweep-array.sh EXPERIMENT.toml FOLDER [FLAGS OF THE SWEEP]
#   inglenook merge FOLDER/*.csv --out all.csv
#
# Submitted again, each task goes on where it stopped. To run only some of the shards, say how
# many there are in all: SHARDS=16 sbatch --array=3,7 ...
# INGLENOOK names the binary, if it is not on the PATH.
#
#SBATCH --job-name=inglenook-sweep
#SBATCH --array=1-8
#SBATCH --cpus-per-task=8
#SBATCH --mem=16G
#SBATCH --time=12:00:00
#SBATCH --requeue
set -euo pipefail

refuse() {
    echo "error: $1" >&2
    exit 2
}

[[ $# -ge 2 ]] || refuse "usage: sbatch --array=1-N sweep-array.sh EXPERIMENT.toml FOLDER [FLAGS]"
[[ -n ${SLURM_ARRAY_TASK_ID:-} ]] || refuse "this is no task of a job array; use sbatch --array=1-N"
experiment=$1
folder=$2
shift 2

if [[ -n ${SHARDS:-} ]]; then
    part=$SLURM_ARRAY_TASK_ID
    parts=$SHARDS
else
    first=${SLURM_ARRAY_TASK_MIN:-1}
    part=$((SLURM_ARRAY_TASK_ID - first + 1))
    parts=${SLURM_ARRAY_TASK_COUNT:?}
    ((${SLURM_ARRAY_TASK_MAX:-first + parts - 1} == first + parts - 1)) ||
        refuse "the array has gaps; set SHARDS to the number of shards in all"
fi

# The sweep finds the task's cores and memory by itself. With exec it receives Slurm's SIGTERM.
mkdir -p -- "$folder"
exec "${INGLENOOK:-inglenook}" sweep "$experiment" \
    --shard "$part/$parts" --out "$folder/part-$part-of-$parts.csv" "$@"
