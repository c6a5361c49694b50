//! What a table holds, and what `sweep` and `merge` keep of it.

use inglenook::analysis::{Wanted, analyze};
use inglenook::sweep::{Experiment, Table};
use inglenook::{Control, Engine};
use itertools::Itertools;

use super::{Folder, column, edited};

const LONDON: &str = "sweep -w 3 --piles 1,2,3";

#[test]
fn each_row_is_what_the_reference_search_finds_for_its_own_layout() {
    let grids = "wagons = '1..4' \n s = '1..2' \n headshunt = '1,2,5' \n [[grid]] \n sidings = '1..5' \n [[grid]] \n piles = '1..5'";
    let table = Experiment::parse(grids).unwrap().run(&Control::default()).unwrap();
    let reference = Control::default().with_engine(Engine::Reference);
    assert!(table.rows().len() > 400);
    for (row, cells) in table.rows().zip(table.to_json().as_array().unwrap()) {
        let layout = row.layout();
        let record = analyze(layout, Wanted::Diameter, &reference).unwrap().to_json();
        // A record starts with the columns of a table, in their order.
        for (cell, field) in cells.as_object().unwrap().iter().zip(record.as_object().unwrap()) {
            assert_eq!(cell.0, field.0);
            assert!(cell == field || cell.0.starts_with("witness"), "{cell:?} of {layout}");
        }
        let [from, to] =
            ["witness_from", "witness_to"].map(|end| [layout.pattern(&row.cell(end)).unwrap()]);
        let apart = inglenook::search::distances(layout, &from, &to, &reference).unwrap();
        assert_eq!(apart.worst(), row.diameter_at_least(), "{layout}");
    }
}

#[test]
fn rows_are_sorted_as_numbers() {
    let table = Folder::new().run("sweep -w 10,9 -s 1..2 -m 9..10 -H 2 --no-diameter");
    assert_eq!(column(&table, "capacities")[..5], ["9", "10", "9 9", "9 10", "10 10"]);
    assert_eq!(column(&table, "wagons").into_iter().dedup().collect_vec(), ["9", "10"]);
}

#[test]
fn a_graph_is_computed_once_and_the_cheapest_first() {
    let folder = Folder::new();
    folder.run("sweep -w 5,2 -H 2 -m 2,2,4..7 --threads 1 --out t.csv --timings s.csv");
    folder.run("sweep -w 5,2 -H 2 -m 2,2,4..9 --out t.csv --timings s.csv");
    assert_eq!(column(&folder.read("s.csv"), "capacities"), ["2 2 2", "2 2 4", "2 2 5"]);
    assert_eq!(folder.read("t.csv"), folder.run("sweep -w 5,2 -H 2 -m 2,2,4..9"));
}

#[test]
fn a_layout_past_a_limit_gets_its_row_and_a_later_run_finishes_it() {
    let folder = Folder::new();
    let status_after = |flags: &str| {
        folder.run(&format!("sweep -w 6 -H 2 -m 3,3,3 --out t.csv {flags}"));
        let table = folder.read("t.csv");
        assert_eq!(column(&table, "components"), ["1"]);
        let status = column(&table, "status").concat();
        assert_eq!(column(&table, "diameter") == [""], status != "exact");
        status
    };
    let runs =
        ["--no-diameter", "--memory 1K", "--no-diameter", "--time-limit 1ns", "--memory 1K", ""];
    assert_eq!(
        runs.map(status_after),
        ["counted", "too_large", "too_large", "timed_out", "timed_out", "exact"]
    );
    assert_eq!(status_after("--time-limit 1ns"), "exact");
    assert_eq!(folder.read("t.csv"), folder.run("sweep -w 6 -H 2 -m 3,3,3"));
}

#[test]
fn a_layout_that_needs_more_than_one_threads_share_of_memory_waits_for_all_of_it() {
    let (folder, grid) = (Folder::new(), "sweep -w 6 -H 2..3 -s 3 -m 3..4");
    let sizes = folder.run(&format!("{grid} --dry-run --threads 4"));
    let most =
        column(&sizes, "memory").iter().map(|bytes| bytes.parse::<u64>().unwrap()).max().unwrap();
    folder.expect(&format!("{grid} --threads 4 --memory {most}"), 0, "8 exact");
}

#[test]
fn a_diameter_that_is_short_of_memory_has_the_same_row_on_any_threads() {
    let folder = Folder::new();
    let grid = "sweep -w 3,9 -H 3 -m 3,4,4";
    let need = |flags: &str| folder.run(&format!("{grid} --dry-run {flags}"));
    let whole: u64 = column(&need(""), "memory")[1].parse().unwrap();
    for memory in [whole / 4 * 3, whole].map(|bytes| format!("--memory {bytes}")) {
        let run =
            |threads| folder.expect(&format!("{grid} {memory} --threads {threads}"), 0, "2 exact");
        assert_eq!(run(1).stdout, run(2).stdout);
    }
}

#[test]
fn a_layout_that_no_machine_could_search_is_counted() {
    let run = Folder::new().expect("sweep -w 30 -H 5 -m 8,9,20", 0, "1 too_large");
    assert_eq!(column(&run.stdout, "components"), ["5191778592000"]);
    Folder::new().expect("sweep -w 11..12 -m 4,5,6 --threads 2 --memory 1M", 0, "limit is 1.0 MiB");
}

#[test]
fn rows_of_other_grids_and_the_users_columns_are_kept() {
    let folder = Folder::new();
    let counted = folder.run("sweep -w 3..4 --no-diameter");
    let notes: [&[u8]; 3] = [b"note,note", b"\"a, \"\"b\"\"\nc\",", b"caf\xe9,=1+1"];
    let lines = counted
        .lines()
        .zip(notes)
        .map(|(line, notes)| [notes, b",", line.as_bytes(), b"\n"].concat());
    folder.write("t.csv", lines.concat());
    folder.run("sweep -w 4..5 --out t.csv");

    let fresh = folder.run("sweep -w 4..5");
    let lines = counted.lines().take(2).chain(fresh.lines().skip(1));
    let lines = lines.zip(notes.into_iter().chain([&b","[..]]));
    let expected =
        lines.map(|(line, notes)| [line.as_bytes(), b",", notes, b"\n"].concat()).concat();
    assert_eq!(std::fs::read(folder.path("t.csv")).unwrap(), expected);
}

#[test]
fn a_file_that_is_not_a_sweep_table_is_refused_and_left_untouched() {
    let folder = Folder::new();
    let table = folder.run(LONDON);
    folder.write("good.csv", &table);
    for (text, cause) in [
        ("My thesis.".into(), "not a sweep table"),
        ("PK\x03\x04\0\0".into(), "not text"),
        (table.replace("edges", "arcs"), "no column edges"),
        (table.replace("status", "status,wagons"), "one column wagons"),
        (table.clone() + "Total", "line 3: this is no row"),
        (table.replace("exact", "exa"), "line 2: status"),
        (table.replace("exact", "exact,1"), "line 2: it has 17 cells"),
        (edited(&table, &[("upper_bound", "see page 4")]), "line 2: upper_bound"),
        (edited(&table, &[("predicted_connected", "really?")]), "line 2: predicted_connected"),
        (edited(&table, &[("witness_to", "ask Jo")]), "a column of their own"),
        (edited(&table, &[("edges", "many")]), "line 2: edges"),
        (edited(&table, &[("edges", "54.000")]), "may be 54 or 54000"),
        (edited(&table, &[("diameter", "1E+01")]), "line 2: diameter"),
        (edited(&table, &[("capacities", "3 2 1")]), "do not ascend"),
        (edited(&table, &[("s", "3")]), "line 2: s:"),
        (edited(&table, &[("wagons", "99999")]), "no puzzle"),
    ] {
        folder.write("t.csv", &text);
        for arguments in ["sweep -w 2 --out t.csv", "merge good.csv --out t.csv", "merge t.csv"] {
            folder.expect(arguments, 2, cause);
        }
        assert_eq!(folder.read("t.csv"), text);
    }
    folder.expect("sweep -w 2 --out .", 2, "ordinary file");
    folder.expect("sweep -w 2 --out no/t.csv", 2, "no/t.csv");
    folder.expect("sweep -w 2 --timings good.csv", 2, "not a file of timings");
    folder.expect("sweep -w 2 --out new.csv --timings new.csv", 2, "not a file of timings");
    assert_eq!(folder.read("good.csv"), table);
}

#[test]
fn a_row_that_contradicts_the_paper_or_itself_is_named() {
    let folder = Folder::new();
    let table = folder.run("sweep -w 4 --piles 3,3,1");
    let diameter =
        |moves| ["diameter", "component_diameter", "diameter_at_least"].map(|field| (field, moves));
    for (changes, cause) in [
        (&[("components", "2"), ("diameter", "")][..], "Lemma 2"),
        (&diameter("35"), "Lemma 4"),
        (&diameter("3"), "Lemma 5"),
        (&[("diameter", "12")], "disagrees with itself"),
    ] {
        folder.write("t.csv", edited(&table, changes));
        folder.expect("sweep -w 2 --out t.csv", 1, cause);
        folder.expect("merge t.csv", 1, cause);
    }
}

#[test]
fn merge_keeps_the_better_row_in_either_order() {
    let folder = Folder::new();
    let exact = folder.run(LONDON);
    let cut_short = |moves| {
        let unknown = [("diameter", ""), ("component_diameter", ""), ("status", "timed_out")];
        edited(&edited(&exact, &unknown), &[("diameter_at_least", moves)])
    };
    let rising = [
        folder.run(&format!("{LONDON} --no-diameter")),
        folder.run(&format!("{LONDON} --memory 1K")),
        cut_short("3"),
        cut_short("7"),
        edited(&exact, &[("witness_from", "~")]),
        exact.clone(),
    ];
    for (worse, better) in rising.iter().tuple_windows() {
        folder.write("worse.csv", worse);
        folder.write("better.csv", better);
        assert_eq!(&folder.run("merge worse.csv better.csv"), better);
        folder.run("merge worse.csv --out better.csv");
        assert_eq!(&folder.read("better.csv"), better);
    }
}

#[test]
fn tables_that_disagree_are_not_merged() {
    let folder = Folder::new();
    let exact = folder.run(LONDON);
    folder.write("a.csv", &exact);
    for changes in [
        &[("edges", "55")][..],
        &[("diameter", "9")],
        &[
            ("diameter", ""),
            ("component_diameter", ""),
            ("diameter_at_least", "9"),
            ("status", "timed_out"),
        ],
    ] {
        let other = edited(&exact, changes);
        folder.write("b.csv", &other);
        folder.expect("merge a.csv b.csv --out all.csv", 1, "-w 3 --piles 1,2,3 disagree");
        folder.expect("merge b.csv --out a.csv", 1, "disagree");
        folder.expect("plot a.csv b.csv --out p.svg", 1, "disagree");
        folder.write("joined.csv", exact.clone() + &other);
        folder.expect("sweep -w 2 --out joined.csv", 1, "disagree");
        assert_eq!(folder.read("joined.csv"), exact.clone() + &other);
        assert_eq!(folder.read("a.csv"), exact);
        assert!(!folder.path("all.csv").exists());
    }
}

#[test]
fn merge_keeps_the_notes_of_both_tables_once() {
    let table = Folder::new().run(LONDON);
    let noted = |headings: &str, notes: &str| {
        table
            .replace("status", &format!("status,{headings}"))
            .replace("exact", &format!("exact,{notes}"))
    };
    let (a, b) = (noted("by,note", "me,odd"), noted("note,day,by", "even,Monday,me"));
    let tables = [&a, &b, &a, &b].map(|text| Table::parse(text.as_bytes()).unwrap());
    let union = Table::union(tables).unwrap();
    let mut written = Vec::new();
    union.write(&mut written).unwrap();
    assert_eq!(String::from_utf8(written).unwrap(), noted("by,note,day", "me,odd; even,Monday"));
}

#[test]
fn merge_to_a_dash_prints_the_table() {
    let folder = Folder::new();
    folder.run(&format!("{LONDON} --out t.csv"));
    assert_eq!(folder.run("merge t.csv --out -"), folder.read("t.csv"));
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 1);
}

#[test]
fn a_sweep_says_when_its_witnesses_have_the_tracks_in_another_order() {
    let folder = Folder::new();
    folder.expect("sweep -w 3 --piles 4,3,3", 0, "4,3,3 is written as 3,3,4");
    assert!(!folder.expect("sweep -w 3 --piles 3,3,4", 0, "").stderr.contains("ascending"));
}

#[test]
fn the_library_runs_an_experiment_with_its_own_engine_and_memory() {
    let cells = |keys: &str, engine, field| {
        let experiment =
            Experiment::parse(&format!("wagons = 4 \n s = 2 \n sidings = '1..3' \n {keys}"))
                .unwrap();
        let table = experiment.run(&Control::default().with_engine(engine)).unwrap();
        table.rows().map(|row| row.cell(field)).collect_vec()
    };
    let witnesses = |keys, engine| cells(keys, engine, "witness_to");
    assert_ne!(witnesses("", Engine::Fast), witnesses("", Engine::Reference));
    assert_eq!(witnesses("engine = 'reference'", Engine::Fast), witnesses("", Engine::Reference));
    assert_eq!(cells("memory = '1K'", Engine::Fast, "status"), ["too_large"; 6]);
}

#[test]
fn the_library_takes_up_an_experiments_table_and_gives_it_as_json() {
    let folder = Folder::new();
    let counted = folder.run(&format!("{LONDON} --no-diameter"));
    folder.write("t.csv", counted.replace("status", "status,note").replace("counted", "counted,7"));
    let mut experiment = Experiment::parse("wagons = 3 \n piles = '1,2,3'").unwrap();
    experiment.out = Some(folder.path("t.csv"));
    let row = &experiment.run_with_files(&Control::default(), &mut ()).unwrap().to_json()[0];
    let keys = ["headshunt", "capacities", "predicted_connected", "diameter", "status", "note"];
    assert_eq!(keys.map(|key| &row[key]).iter().join(" "), r#"null [1,2,3] true 8 "exact" "7""#);
    assert_eq!(column(&folder.read("t.csv"), "diameter"), ["8"]);
}

#[test]
fn a_row_that_a_sweep_finds_to_be_wrong_is_not_overwritten() {
    let folder = Folder::new();
    folder
        .write("t.csv", edited(&folder.run(&format!("{LONDON} --no-diameter")), &[("edges", "5")]));
    folder.expect(&format!("{LONDON} --out t.csv"), 1, "edges is 5 and 54");
    assert_eq!(column(&folder.read("t.csv"), "edges"), ["5", "54"]);
}

#[test]
fn a_wildcard_that_the_shell_has_left_names_the_tables_that_it_matches() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("parts [1]")).unwrap();
    for w in 2..=3 {
        folder.run(&format!("sweep -w {w} --out 'parts [1]/{w}.csv'"));
    }
    assert_eq!(folder.run("merge 'parts [1]/*.csv'"), folder.run("sweep -w 2..3"));
    for command in ["table", "verify"] {
        let both = folder.run(&format!("{command} 'parts [1]/2.csv' 'parts [1]/3.csv'"));
        assert_eq!(folder.run(&format!("{command} 'parts [1]/?.csv'")), both);
    }
    folder.expect("merge 'none/*.csv'", 2, "none/*.csv");
}
