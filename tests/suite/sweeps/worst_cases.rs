//! Tables of worst cases.

use inglenook::sweep::{Answer, Experiment};
use inglenook::{Control, Engine, search};
use itertools::Itertools;

use super::{Folder, column, edited};

const GRID: &str = "sweep -w 2..5 -H 1..3 -s 2..3 -m 1..3 --from shuffled --to train";

#[test]
fn the_papers_three_worst_cases_share_a_table() {
    let folder = Folder::new();
    for sets in ["--from shuffled --to train", "--to train", "--from shuffled"] {
        folder.run(&format!("sweep {sets} --out t.csv"));
    }
    let table = folder.read("t.csv");
    assert!(table.starts_with(
        "puzzle,wagons,s,headshunt,capacities,from,to,starts,unreachable,worst,mean,hardest,status\n"
    ));
    assert_eq!(column(&table, "from"), ["anywhere", "shuffled", "shuffled"]);
    assert_eq!(column(&table, "to"), ["train", "sorted", "train"]);
    assert_eq!(column(&table, "starts"), ["2136960", "40320", "40320"]);
    assert_eq!(column(&table, "worst"), ["18", "20", "17"]);
    assert_eq!(column(&table, "mean")[2], "12.877530");
    folder.expect("sweep --to TRAIN --out t.csv", 0, "Already known: 1 layout");
}

#[test]
fn each_row_is_what_the_reference_search_finds_for_its_own_layout() {
    let mut grids = "wagons = '1..4' \n s = '1..3' \n headshunt = '1,2,5' \n".to_owned();
    let sets = [("shuffled", "train"), ("shuffled", "sorted"), ("anywhere", "train:w-2")];
    for ((from, to), tracks) in sets.into_iter().cartesian_product(["sidings", "piles"]) {
        grids += &format!("[[grid]] \n {tracks} = '1..5' \n from = '{from}' \n to = '{to}' \n");
        grids += "sample = 60 \n";
    }
    let table = Experiment::parse(&grids).unwrap().run(&Control::default()).unwrap();
    assert_eq!(table.rows().len(), 360);
    assert_eq!((table.contradictions(), table.incoherent().count()), (vec![], 0));
    assert!(table.rows().any(|row| row.cell("unreachable") != "0"));
    let reference = Control::default().with_engine(Engine::Reference);
    for row in table.rows() {
        let Answer::WorstCase(case) = row.answer() else { panic!("{row}") };
        let [starts, goals] = row.patterns().unwrap().unwrap().map(|pattern| [pattern]);
        let found = search::distances(row.layout(), &starts, &goals, &reference).unwrap();
        assert_eq!((&case.starts, case.worst), (&Some(found.starts()), found.worst()), "{row}");
        assert_eq!(case.unreachable.as_ref(), Some(&found.unreachable), "{row}");
        assert_eq!(row.cell("mean"), found.mean().iter().join(""), "{row}");
        let hardest = row.layout().position(&case.hardest).unwrap();
        assert!(starts[0].matches(&hardest), "{row}");
        let alone = search::distances(row.layout(), &[(&hardest).into()], &goals, &reference);
        assert_eq!(alone.unwrap().worst(), case.worst, "{row}");
    }
}

#[test]
fn a_layout_on_which_a_set_is_empty_is_skipped_and_counted() {
    let arguments = "sweep -w 4 -m 2,2,2..4 --to train:w-1";
    let run = Folder::new().expect(arguments, 0, "Skipped for an empty set: 1 layout");
    assert_eq!(column(&run.stdout, "capacities"), ["2 2 3", "2 2 4"]);
    assert_eq!(column(&run.stdout, "to"), ["train:w-1"; 2]);
}

#[test]
fn sets_may_depend_on_w_and_on_a_headshunt_that_is_longer_than_w() {
    let folder = Folder::new();
    let worst = |flags: &str| column(&folder.run(&format!("sweep {flags}")), "worst").join(" ");
    let reversal = worst("-w 2..4 --piles 1,w,w --from '||w..1'");
    assert_eq!(reversal, worst("-w 2..4 --piles 1,w,w --from reversed"));
    assert!(reversal.ends_with(&worst("-w 4 --piles 1,4,4 --from '||4321'")));
    let each = [(4, 1), (6, 3)].map(|(h, k)| worst(&format!("-w 3 -H {h} --to train:{k}")));
    assert_ne!(each[0], each[1]);
    assert_eq!(worst("-w 3 -H 4,6 --to train:h-3"), each.join(" "));
}

#[test]
fn threads_shards_and_interruptions_give_the_same_bytes() {
    let folder = Folder::new();
    let whole = folder.run(&format!("{GRID} --threads 1"));
    for part in 1..=3 {
        folder.run(&format!("{GRID} --threads 3 --shard {part}/3 --out {part}.csv"));
    }
    assert_eq!(folder.run("merge 2.csv 3.csv 1.csv"), whole);
    for length in [50, whole.len() / 2, whole.len() - 3] {
        folder.write("t.csv", &whole[..length]);
        folder.run(&format!("{GRID} --out t.csv"));
        assert_eq!(folder.read("t.csv"), whole);
    }
}

#[test]
fn a_layout_past_a_limit_has_its_starts_and_a_later_run_finishes_it() {
    let folder = Folder::new();
    let cells_after = |flags: &str| {
        folder.run(&format!("sweep --from shuffled --to train --out t.csv {flags}"));
        ["starts", "worst", "status"].map(|field| column(&folder.read("t.csv"), field).concat())
    };
    assert_eq!(cells_after("--memory 1K"), ["40320", "", "too_large"]);
    assert_eq!(cells_after("--time-limit 1ns"), ["40320", "", "timed_out"]);
    assert_eq!(cells_after(""), ["40320", "17", "exact"]);
}

#[test]
fn what_a_spreadsheet_has_shortened_never_passes_for_exact() {
    let (folder, grid) = (Folder::new(), "sweep -w 6 -H 2 -m 4,2,2 --to train");
    let clean = folder.run(grid);
    let mean = &column(&clean, "mean")[0][..4];
    let saved = edited(&clean, &[("starts", "1E+04"), ("unreachable", "9E+03"), ("mean", mean)]);
    folder.write("t.csv", saved);
    let read = folder.expect("merge t.csv", 0, "A sweep counts them again").stdout;
    assert_eq!(read, edited(&clean, &[("unreachable", ""), ("mean", mean)]));
    folder.run(&format!("{grid} --out t.csv"));
    assert_eq!(folder.read("t.csv"), clean);
}

#[test]
fn one_file_holds_one_kind() {
    let folder = Folder::new();
    let diameters = folder.run("sweep -w 2");
    let worst = folder.run("sweep -w 2 --to train");
    folder.write("d.csv", &diameters);
    folder.write("w.csv", &worst);
    folder.write("both.csv", diameters.clone() + &worst);
    folder.write("e.toml", "[[grid]] \n wagons = 2 \n [[grid]] \n to = 'train'");
    for arguments in [
        "sweep -w 3 --to train --out d.csv",
        "sweep -w 3 --out w.csv",
        "merge d.csv w.csv",
        "merge d.csv --out w.csv",
        "merge both.csv",
        "sweep e.toml",
    ] {
        folder.expect(arguments, 2, "worst cases");
    }
    assert_eq!([folder.read("d.csv"), folder.read("w.csv")], [diameters, worst]);
}

#[test]
fn a_row_is_held_against_the_paper_where_that_applies() {
    let folder = Folder::new();
    let cards = folder.run("sweep -w 4 --piles 3,3,1 --from shuffled");
    let inglenook = folder.run("sweep -w 4 -H 1 -m 3,3,1 --from shuffled");
    let train = folder.run("sweep -w 4 -H 1 -m 3,3,1 --from shuffled --to train:1");
    let disconnected = folder.run("sweep -w 4 -H 1 -m 2,2,1 --from shuffled");
    let worst = |moves| [("worst", moves), ("mean", "1")];
    for (table, changes, code, remark) in [
        (&cards, &worst("34")[..], 0, "No row contradicts"),
        (&cards, &worst("35"), 1, "above the 34 of Corollary 6"),
        (&cards, &worst("3"), 1, "below the 4 of Corollary 6"),
        (&cards, &[("unreachable", "1")], 1, "against Lemma 2"),
        (&inglenook, &worst("71"), 1, "above the 70 of Theorem 7"),
        (&inglenook, &worst("7"), 1, "below the 8 of Theorem 7"),
        (&train, &worst("7"), 0, "No row contradicts"),
        (&disconnected, &worst("71"), 0, "No row contradicts"),
        (&cards, &[("mean", "30")], 1, "disagrees with itself"),
    ] {
        folder.write("t.csv", edited(table, changes));
        folder.expect("merge t.csv", code, remark);
    }
    folder.write("a.csv", &cards);
    folder.write("b.csv", edited(&cards, &[("worst", "20")]));
    folder.expect("merge a.csv b.csv", 1, "from shuffled to sorted disagree: worst is");
}
