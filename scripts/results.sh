#!/usr/bin/env bash
# Brings results/ up to date with experiments/: the tables, their summaries and the plots.
#
#   scripts/results.sh [FLAGS OF THE SWEEPS]
#
# A row that a table has already is kept, so a run that was stopped goes on where it was. To compute
# everything afresh, delete results/*.csv and target/forty.csv first. `inglenook reproduce` writes
# results/paper. INGLENOOK names a binary to use in place of a new build.
set -euo pipefail

if [[ -n ${INGLENOOK:-} ]]; then
    INGLENOOK=$(realpath -- "$(command -v -- "$INGLENOOK")")
fi
cd -- "$(dirname -- "$0")/.."
mkdir -p results target

inglenook() {
    if [[ -n ${INGLENOOK:-} ]]; then
        "$INGLENOOK" "$@"
    else
        cargo run --quiet --release -- "$@"
    fi
}

# summarise FILE SUMMARY TABLE...: a summary that fails leaves the old file as it was.
summarise() {
    local text
    text=$(cargo run --quiet --release --example summarise -- "${@:2}")
    printf '%s\n' "$text" >"results/$1"
}

# plot NAME FLAGS...
plot() {
    inglenook plot --out "results/$1.svg" "${@:2}"
}

echo "== forty" >&2
inglenook sweep experiments/forty.toml --out target/forty.csv "$@"
for name in classic-neighbours question-b eleven up-to-nine ten-sample \
    growth-equal growth-unbounded growth-tightest growth-lemma5 growth-w-w-1 question-a; do
    echo "== $name" >&2
    inglenook sweep "experiments/$name.toml" --out "results/$name.csv" "$@"
done

summarise forty-summary.csv connectivity target/forty.csv
summarise up-to-nine-largest.csv largest results/up-to-nine.csv
summarise up-to-nine-more-room.csv more-room results/up-to-nine.csv

curves=(--bounds --curve w^2 --curve w^2/2)
plot growth-inglenooks results/growth-{w-w-1,lemma5}.csv --by table,headshunt "${curves[@]}" \
    --where puzzle=inglenook --title "Inglenooks with two long sidings"
plot growth-cards results/growth-{w-w-1,lemma5,unbounded}.csv --by table "${curves[@]}" \
    --where puzzle=cards --title "Cards in three piles"
plot growth-equal results/growth-equal.csv --by headshunt "${curves[@]}" --log-y \
    --title "The shortest three equal sidings that work"
plot growth-tightest results/growth-tightest.csv --by headshunt "${curves[@]}" --log-y \
    --where puzzle=inglenook --title "The hardest of the tightest inglenooks"
