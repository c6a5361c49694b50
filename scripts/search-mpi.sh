#!/usr/bin/env bash
# Runs one `analyze` or `distances` on all the nodes of a Slurm job, with one rank on each.
#
#   sbatch --nodes=8 scripts/search-mpi.sh analyze -w 13 -H 4 -m 5,5,6
#
# Give --out FILE for the results: mpirun buffers what it forwards, and ignores a failed write.
# The binary must be built with `--features mpi`. INGLENOOK names it, if it is not on the PATH.
# If your site starts MPI programs in another way, put that command in LAUNCHER.
#
#SBATCH --job-name=inglenook-search
#SBATCH --nodes=8
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=02:00:00
set -euo pipefail

if [[ ${1:-} != analyze && ${1:-} != distances ]]; then
    echo "error: usage: sbatch --nodes=N search-mpi.sh analyze|distances [FLAGS]" >&2
    exit 2
fi

# mpirun takes the nodes from Slurm. An unbound rank can use every core of its node.
read -r -a launcher <<<"${LAUNCHER:-mpirun --map-by ppr:1:node --bind-to none}"
exec "${launcher[@]}" "${INGLENOOK:-inglenook}" "$@" --ranks join
