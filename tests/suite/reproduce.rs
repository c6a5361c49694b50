//! `reproduce`, and the results that are committed from it.

use std::collections::BTreeMap;
use std::path::Path;

use inglenook::Control;
use inglenook::puzzle::Layout;
use inglenook::report::{EXPERIMENTS, Kept, Ledger, Reproduction, Verdict};
use inglenook::sweep::Table;
use inglenook::theory::{max_wagons, predicted_connected};
use itertools::Itertools;

use crate::common::{assert_refused, json, run};

const COMMITTED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/results/paper");

fn files(folder: &Path) -> BTreeMap<String, String> {
    let entries = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    let read = |entry: std::fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), std::fs::read_to_string(entry.path()).unwrap())
    };
    entries.map(read).collect()
}

fn committed_rows(name: &str) -> Vec<BTreeMap<String, String>> {
    let reader = csv::Reader::from_path(Path::new(COMMITTED).join(name)).unwrap();
    reader.into_deserialize().try_collect().unwrap()
}

#[test]
fn the_committed_results_are_what_reproduce_writes() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("not/yet/made");
    let run = run(&format!("reproduce --threads 3 --out '{}'", out.display()));
    assert_eq!(run.code, 0, "{}", run.stderr);
    assert_eq!(run.stdout.matches("refuted").count(), 1);
    let (fresh, committed) = (files(&out), files(COMMITTED.as_ref()));
    assert_eq!(fresh.keys().collect_vec(), committed.keys().collect_vec());
    for (name, text) in fresh {
        let mut lines = text.lines().zip_longest(committed[&name].lines());
        let changed = lines.position(|pair| pair.both().is_none_or(|(new, old)| new != old));
        let line = changed.map(|index| index + 1);
        assert_eq!(line, None, "a line of {name} is stale: run `cargo run --release -- reproduce`");
    }
}

#[test]
fn answer_b_alone_is_refuted_and_a_search_shows_it() {
    let claims = committed_rows("claims.csv");
    let refuted = claims.iter().filter(|claim| claim["verdict"] != "holds").exactly_one().unwrap();
    assert!(refuted["claim"].starts_with("Answer (b)"));
    assert_eq!(
        [&refuted["stated"], &refuted["computed"], &refuted["verdict"]],
        ["5", "4", "refuted"]
    );
    assert!(refuted["range"].contains("solves 177811200 of their 177811200 positions"));
}

#[test]
fn the_ledger_has_the_known_figures() {
    let claims = committed_rows("claims.csv");
    let figures = |source: &str| {
        let rows = claims.iter().filter(|claim| claim["source"] == source);
        rows.filter_map(|claim| claim["computed"].parse::<usize>().ok()).collect_vec()
    };
    assert_eq!(figures("Section 1.1"), [8, 12, 4, 1, 1, 0, 17, 18, 20, 17, 18]);
    assert_eq!(["Figure 2", "Figure 3", "Figure 4"].map(figures), [[17, 16], [18, 17], [20, 14]]);
    assert_eq!(figures("Section 4"), [214, 21, 20]);
    let lemma_5 = claims.iter().find(|claim| claim["source"] == "Lemma 5").unwrap();
    assert!(lemma_5["range"].ends_with("3, 8, 13, 20, 27, 36, 45, 56"));
}

#[test]
fn each_histogram_counts_all_its_starts_and_ends_as_known() {
    let rows = committed_rows("histograms.csv");
    for (from, to, starts, worst, hardest) in [
        ("shuffled", "train", 40_320, 17, 78),
        ("anywhere", "train", 2_136_960, 18, 678),
        ("shuffled", "sorted", 40_320, 20, 8),
        ("anywhere", "sorted", 2_136_960, 21, 11),
    ] {
        let levels = rows.iter().filter(|row| row["from"] == from && row["to"] == to);
        let levels = levels.map(|row| row["starts"].parse::<usize>().unwrap()).collect_vec();
        assert_eq!((levels.iter().sum(), &levels[worst..]), (starts, &[hardest][..]));
    }
}

/// The sources of the claims that fail when `solvable` is on trial and `edit` has been at the tables.
fn surprises(solvable: fn(&Layout) -> bool, edit: fn(&str) -> String) -> Vec<&'static str> {
    let committed = files(COMMITTED.as_ref());
    let table = |name| Table::parse(edit(&committed[&format!("verify-{name}.csv")]).as_bytes());
    let tables = EXPERIMENTS.map(|(name, _)| table(name).unwrap());
    let rows = tables.iter().flat_map(Table::rows).collect_vec();
    let claims = Ledger::general_claims(&rows, solvable, &Control::default()).unwrap();
    let refuted = claims.iter().filter(|claim| claim.verdict == Verdict::Refuted);
    refuted.map(|claim| claim.source).dedup().collect()
}

#[test]
fn a_theorem_that_is_out_by_one_wagon_is_refuted() {
    let bolder = |layout: &Layout| layout.wagons() <= max_wagons(layout) + 1;
    let shyer = |layout: &Layout| layout.wagons() == 1 || layout.wagons() < max_wagons(layout);
    for rival in [bolder, shyer] {
        let refuted = surprises(rival, str::to_owned);
        assert_eq!(refuted, ["Section 1.1", "Theorem 1", "Lemma 2", "Theorem 3"]);
    }
}

#[test]
fn a_diameter_outside_the_bounds_is_caught() {
    let too_long = |table: &str| table.replace("true,21,21,21,214", "true,215,215,215,214");
    assert_eq!(surprises(predicted_connected, too_long), ["Theorem 7"]);
    let too_short = |table: &str| table.replace("true,56,56,56,129", "true,19,19,19,129");
    let refuted = surprises(predicted_connected, too_short);
    assert_eq!(refuted, ["Proof of Theorem 7", "Lemma 5", "Corollary 6"]);
}

#[test]
fn no_general_claim_holds_for_want_of_cases() {
    let claims = Ledger::general_claims(&[], predicted_connected, &Control::default()).unwrap();
    assert!(!claims.is_empty() && claims.iter().all(|claim| claim.verdict == Verdict::Refuted));
}

#[test]
fn with_too_little_memory_it_gives_no_verdict_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(
        &format!("reproduce --memory 1K --out '{}'", folder.path().display()),
        3,
        "--memory",
    );
    assert!(files(folder.path()).is_empty());
}

/// Writes these files, and returns the names of the user's that were met, and where ours went.
fn write(folder: &Path, files: &[(&str, &str)]) -> Vec<String> {
    let ledger = Ledger { claims: Vec::new(), histograms: Vec::new() };
    let files = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
    let name = |path: &Path| path.file_name().unwrap().display().to_string();
    let describe = |kept: Kept| match kept {
        Kept::Merged(table) => format!("merged {}", name(&table)),
        Kept::Beside { own, fresh } => format!("{} beside {}", name(&fresh), name(&own)),
    };
    Reproduction { ledger, files }.write(folder).unwrap().into_iter().map(describe).collect()
}

#[test]
fn its_own_files_are_replaced_and_the_users_never_are() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let claims = |text| write(folder.path(), &[("claims.md", text)]);
    assert!(claims("first\n").is_empty());
    save("claims.md", "first\r\n");
    assert!(claims("second").is_empty());
    assert_eq!(files(folder.path())["claims.md"], "second");

    save("claims.md", "mine");
    assert_eq!(claims("third"), ["claims.new.md beside claims.md"]);
    assert_eq!(claims("fourth"), ["claims.new.md beside claims.md"]);
    save("claims.new.md", "mine too");
    assert_eq!(claims("fifth"), ["claims.new2.md beside claims.md"]);
    let texts = files(folder.path()).into_values().skip(1).collect_vec();
    assert_eq!(texts, ["mine", "mine too", "fifth"]);
}

#[test]
fn rows_and_notes_that_were_added_to_a_table_survive_every_run() {
    let folder = tempfile::tempdir().unwrap();
    let name = "verify-lemma5.csv";
    let fresh = &files(COMMITTED.as_ref())[name];
    let saved = |own: &str| {
        std::fs::write(folder.path().join(name), own).unwrap();
        let met = [(); 2].map(|()| write(folder.path(), &[(name, fresh)]).concat());
        assert_eq!(met[0], met[1]);
        (met[0].clone(), files(folder.path())[name].clone())
    };
    let added = run("sweep -w 3 --piles 3,3,3").stdout.lines().nth(1).unwrap().to_owned();
    let [header, first] = fresh.lines().next_array().unwrap();
    let (met, table) = saved(&format!("My title\n{header},note\n{first},checked\n{added},mine\n"));
    assert_eq!(met, "merged verify-lemma5.csv");
    assert_eq!(table.lines().count(), fresh.lines().count() + 2);
    for part in ["My title", &format!("{first},checked"), &format!("{added},mine")] {
        assert!(table.contains(part), "{part} in {table}");
    }

    for own in [fresh.replace("true,56,56,56", "true,55,55,55"), "no,table\n".into()] {
        assert_eq!(saved(&own), ("verify-lemma5.new.csv beside verify-lemma5.csv".into(), own));
    }
    assert_eq!(files(folder.path()).len(), 3);
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let ledger = Ledger { claims: Vec::new(), histograms: Vec::new() };
    let error = Reproduction { ledger, files: Vec::new() }.write(file.path()).unwrap_err();
    assert!(error.to_string().contains(file.path().to_str().unwrap()));
}

#[test]
fn the_figures_plans_replay_in_the_papers_number_of_moves() {
    let written = files(COMMITTED.as_ref());
    for (figure, puzzle, moves) in [
        ("figure2.txt", "--from '||478|16235' --to '||???|45678'", 17),
        ("figure3.txt", "--from '16|47|358|2' --to '||???|45678'", 18),
        ("figure4.txt", "--from '||618|54723' --to '||123|45678'", 20),
    ] {
        let rows = written[figure].lines().skip(2);
        let plan = rows.flat_map(|row| row.split_whitespace().skip(1).take(2)).join(" ");
        assert_eq!(json(&format!("replay {puzzle} --plan '{plan}'"))["moves"], moves);
    }
}

#[test]
fn the_planners_table_covers_every_start_and_none_beats_the_optimum() {
    let rows = committed_rows("planners.csv");
    let column = |name| rows.iter().map(move |row| row[name].parse::<f64>().unwrap());
    assert!(rows[0]["method"] == "optimal" && column("starts").eq([40_320.0; 4]));
    for name in ["mean", "longest"] {
        assert_eq!(column(name).position_min_by(f64::total_cmp), Some(0));
    }
}
