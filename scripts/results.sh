#!/usr/bin/env bash
# Brings results/ up to date with experiments/, and the tables of docs/maths/findings.md with results/.
#
#   scripts/results.sh [STAGE...] [FLAGS OF THE SWEEPS]
#
# The stages are these, and with none named it runs them all:
#
#   paper     results/paper
#   NAME      the sweep of experiments/NAME.toml
#   verify    the second route, on the rows that it has not yet judged
#   referee   src/referee.rs, on the diameters of up to seven wagons that it has not yet found
#   reports   the summaries, the plots, the manual's picture and the tables of the findings
#
# Whatever is there already is kept, so a run that was stopped goes on where it was. To compute
# everything afresh, delete results/*.csv and target/forty.csv first. INGLENOOK, SUMMARISE and REFEREE
# name binaries to use in place of new builds.
set -euo pipefail

# The quickest come first.
sweeps=(forty classic-neighbours question-b eleven up-to-nine five-tracks radii worst-cases question-a ten
    growth-two-sidings growth-two-colours growth-unbounded growth-equal growth-tightest growth-lemma5 growth-w-w-1
    thirteen)

stages=()
while [[ $# -gt 0 && $1 != -* ]]; do
    if [[ " paper ${sweeps[*]} verify referee reports " != *" $1 "* ]]; then
        echo "error: the stages are paper ${sweeps[*]} verify referee reports, and not $1" >&2
        exit 2
    fi
    stages+=("$1")
    shift
done
[[ ${#stages[@]} -gt 0 ]] || stages=(paper "${sweeps[@]}" verify referee reports)

root=$(realpath -- "$(dirname -- "$0")/..")
release=$(realpath -m -- "${CARGO_TARGET_DIR:-$root/target}/release")
if [[ -z ${INGLENOOK:-} || -z ${SUMMARISE:-} ]]; then
    cargo build --quiet --release --manifest-path "$root/Cargo.toml" --bins --example summarise
fi
inglenook=$(realpath -- "$(command -v -- "${INGLENOOK:-$release/inglenook}")")
summariser=$(realpath -- "$(command -v -- "${SUMMARISE:-$release/examples/summarise}")")

mkdir -p -- "$root/results" "$root/target"
cd -- "$root/results"
scratch=$(mktemp -d)
trap 'rm -r -- "$scratch"' EXIT

# into FILE COMMAND...: a command that fails leaves the old file as it was.
into() {
    "${@:2}" >"$scratch/output"
    cp -- "$scratch/output" "$1"
}

# verify VERDICTS TABLE: adds a verdict for each row that has none, a few rows at a time.
verify() {
    [[ -s $1 ]] || echo puzzle,wagons,s,headshunt,capacities,verdict,detail,values,version >"$1"
    awk -F, 'NR == FNR { judged[$1, $2, $3, $4, $5]; next }
        /,exact(,|$)/ && !(($1, $2, $3, $4, $5) in judged)' "$1" "$2" >"$scratch/rows"
    local rows
    while mapfile -t -n 100 rows && [[ ${#rows[@]} -gt 0 ]]; do
        { head -n 1 "$2" && printf '%s\n' "${rows[@]}"; } >"$scratch/batch.csv"
        "$inglenook" verify "$scratch/batch.csv" >"$scratch/verdicts" || {
            cat "$scratch/verdicts"
            exit 1
        }
        tail -n +2 "$scratch/verdicts" >>"$1"
    done <"$scratch/rows"
}

# Every row of two colours, or of up to nine wagons. About one in a hundred of ten wagons, one in ten of
# eleven, and one of twelve; and the tightest two sidings with ten, or with eleven and a headshunt of 4.
verify_all() {
    local name
    verify verified-diameters.csv growth-two-colours.csv
    awk -F, 'NR == 1 || $2 <= 10 || $2 == 11 && $4 == 4' growth-two-sidings.csv >"$scratch/chosen.csv"
    verify verified-diameters.csv "$scratch/chosen.csv"
    "$inglenook" merge up-to-nine.csv ten.csv five-tracks.csv eleven.csv question-?.csv growth-*.csv \
        --out "$scratch/diameters.csv"
    cp worst-cases.csv radii.csv "$scratch"
    for name in diameters worst-cases radii; do
        awk -F, 'NR == 1 || $2 <= 9 || $2 == 10 && ++ten % 100 == 0 || $2 == 11 && ++eleven % 10 == 0 ||
            /^cards,12,2,,1 12 12,/' "$scratch/$name.csv" >"$scratch/chosen.csv"
        verify "verified-$name.csv" "$scratch/chosen.csv"
    done
}

# The referee is told only the layouts, and knows no colours. A test holds its answers against the tables.
referee_all() {
    local referee=${REFEREE:-$scratch/referee} puzzle wagons s headshunt capacities tracks answer
    [[ -n ${REFEREE:-} ]] || rustc -O ../src/referee.rs -o "$referee"
    [[ -s refereed.csv ]] || echo puzzle,wagons,s,headshunt,capacities,component_diameter,components >refereed.csv
    awk -F, 'FNR == 1 { has_diameters = /component_diameter/ }
        NR == FNR { listed[$1, $2, $3, $4, $5]++; next }
        has_diameters && /,exact(,|$)/ && $1 !~ /:/ && $2 <= 7 && !listed[$1, $2, $3, $4, $5]++' \
        refereed.csv ./*.csv paper/verify-*.csv | sort -V >"$scratch/rows"
    while IFS=, read -r puzzle wagons s headshunt capacities _; do
        read -ra tracks <<<"$headshunt $capacities"
        answer=$("$referee" "$puzzle" "$wagons" "${tracks[@]}")
        echo "$puzzle,$wagons,$s,$headshunt,$capacities,${answer/ /,}" >>refereed.csv
    done <"$scratch/rows"
}

# Prints a page, with a fresh table under each comment that holds a `table` command.
with_fresh_tables() {
    local line stale=
    while IFS= read -r line; do
        [[ -n $stale && $line == '|'* ]] && continue
        printf '%s\n' "$line"
        stale=
        if [[ $line =~ ^'<!-- inglenook '(table .*)' -->'$ ]]; then
            xargs "$inglenook" <<<"${BASH_REMATCH[1]}"
            stale=yes
        fi
    done <"$1"
}

# plot NAME FLAGS...
plot() {
    "$inglenook" plot --out "$1.svg" --size 15x9.5 "${@:2}"
}

reports() {
    into up-to-ten-largest.csv "$summariser" largest up-to-nine.csv ten.csv
    into up-to-ten-more-room.csv "$summariser" more-room up-to-nine.csv ten.csv
    into worst-cases-largest.csv "$summariser" largest worst-cases.csv
    into worst-cases-best.csv "$summariser" best worst-cases.csv

    plot growth-inglenooks growth-w-w-1.csv --where puzzle=inglenook --by table,headshunt \
        --bounds --curve '2ceil(w^2/2)+4w-4'
    plot growth-cards growth-{w-w-1,unbounded}.csv --where puzzle=cards --by table \
        --bounds --curve 'ceil(w^2/2)+2w-2'
    plot growth-equal growth-equal.csv --by headshunt --curve w^2/2
    plot growth-tightest growth-tightest.csv --where puzzle=inglenook --by headshunt --curve w^2
    plot growth-two-sidings growth-{two-sidings,tightest}.csv --where capacities=w-h+1,w-h+1 \
        --by headshunt --y diameter/w^2
    plot growth-two-colours growth-two-colours.csv --by table,puzzle,headshunt --y diameter/w^2

    into ../docs/puzzle.svg "$inglenook" replay --from '||478|16235' --plan 'm3 p2, m1 p0' --format svg
    into ../docs/maths/findings.md with_fresh_tables ../docs/maths/findings.md
}

for stage in "${stages[@]}"; do
    echo "== $stage" >&2
    case $stage in
    paper) "$inglenook" reproduce --out paper >/dev/null ;;
    forty)
        "$inglenook" sweep ../experiments/forty.toml --out ../target/forty.csv "$@"
        into forty-summary.csv "$summariser" connectivity ../target/forty.csv
        ;;
    verify) verify_all ;;
    referee) referee_all ;;
    reports) reports ;;
    *) "$inglenook" sweep "../experiments/$stage.toml" --out "$stage.csv" "$@" ;;
    esac
done
