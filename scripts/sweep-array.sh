#!/usr/bin/env bash
# Runs one shard of a sweep for each task of a Slurm job array.
#
#   sbatch --array=1-16 scripts/sweep-array.sh EXPERIMENT.toml FOLDER [FLAGS OF THE SWEEP]
#   inglenook merge FOLDER/*.csv --out all.csv
#
# The array starts at 0 or 1, and FOLDER remembers it. Submitted again, whole or in part as with
# --array=3,7, each task has the same shard and goes on where it stopped. To start with only some
# of the shards, say how many there are in all: SHARDS=16 sbatch --array=3,7 ...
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

count=${SLURM_ARRAY_TASK_COUNT:-0}
least=${SLURM_ARRAY_TASK_MIN:-1}
most=${SLURM_ARRAY_TASK_MAX:-$((least + count - 1))}

# The task that has the first shard, and the number of shards, as the folder knows them.
first=1
parts=
if [[ -f $folder/.array ]]; then
    read -r first parts <"$folder/.array"
else
    for table in "$folder"/part-*-of-*.csv; do
        if [[ $table =~ -of-([0-9]+)\.csv$ ]] && ((BASH_REMATCH[1] > ${parts:-0})); then
            parts=${BASH_REMATCH[1]}
        fi
    done
fi

parts=${SHARDS:-$parts}
is_unbroken=$((least <= 1 && most == least + count - 1))
if [[ -z $parts ]]; then
    ((is_unbroken && count > 0)) ||
        refuse "these tasks are only some of an array; set SHARDS to the number of shards in all"
    parts=$count
fi
[[ $parts =~ ^[1-9][0-9]*$ ]] || refuse "SHARDS=$parts is not a number of shards"
if ((least == 0 || is_unbroken && count == parts)); then
    first=$least
fi
((most < first + parts && SLURM_ARRAY_TASK_ID < first + parts)) ||
    refuse "the $parts shards are tasks $first-$((first + parts - 1)); for more, set SHARDS or take another folder"
part=$((SLURM_ARRAY_TASK_ID - first + 1))

mkdir -p -- "$folder"
echo "$first $parts" >"$folder/.array-$part"
mv -f -- "$folder/.array-$part" "$folder/.array"

# The sweep finds the task's cores and memory by itself. With exec it receives Slurm's SIGTERM.
exec "${INGLENOOK:-inglenook}" sweep "$experiment" \
    --shard "$part/$parts" --out "$folder/part-$part-of-$parts.csv" "$@"
