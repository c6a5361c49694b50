//! Tables that have been through a spreadsheet.

use itertools::Itertools;

use super::{Folder, as_editors_save, column, edited, utf16};

const GRID: &str = "sweep -w 3..6 -H 2 -m 2..3,2,3";

/// The table with each line's cells changed, and joined by `delimiter`.
fn saved(table: &str, delimiter: &str, change: impl Fn(Vec<String>) -> Vec<String>) -> String {
    let line =
        |line: &str| change(line.split(',').map(String::from).collect()).join(delimiter) + "\n";
    table.lines().map(line).collect()
}

fn each_cell(change: impl Fn(&str) -> String) -> impl Fn(Vec<String>) -> Vec<String> {
    move |cells| cells.iter().map(|cell| change(cell)).collect()
}

/// Numbers with `mark` between their thousands, and `tail` after them.
fn formatted(mark: &str, tail: &str) -> impl Fn(Vec<String>) -> Vec<String> {
    each_cell(move |cell| match cell.parse::<u32>() {
        Ok(n @ 1000..) => format!("\"{}{mark}{:03}{tail}\"", n / 1000, n % 1000),
        Ok(n) => format!("\"{n}{tail}\""),
        Err(_) => cell.into(),
    })
}

#[test]
fn every_form_reads_as_the_clean_table_does() {
    let folder = Folder::new();
    let clean = folder.run(GRID);
    let (header, rows) = clean.split_once('\n').unwrap();
    let mut forms = as_editors_save(&clean);
    forms.push(utf16(&clean.replace(',', "\t"), u16::to_le_bytes));
    forms.extend(
        [
            clean.replace(',', ";"),
            clean.replace(',', "\t"),
            clean.replace(',', " , "),
            clean.replace("true", "TRUE").replace("false", "FALSCH"),
            clean.to_uppercase(),
            format!("sep=;\n{}", clean.replace(',', ";")),
            format!("\"Run 4, with a 6\" siding,,,\n,,,\n{clean}"),
            format!("{header}\n,,,,,,,,,,,,,,,\n\n{rows},,,\n"),
            format!("{header}\n{}\n", rows.lines().rev().join("\n")),
            format!("{clean}{clean}"),
            saved(&clean, ",", each_cell(|cell| if cell.is_empty() { "NA" } else { cell }.into())),
            saved(
                &clean,
                ",",
                each_cell(|cell| cell.parse().map_or(cell.into(), |n: f64| format!("{n:.6E}"))),
            ),
            saved(&clean, ",", |cells| cells.into_iter().rev().collect()),
            saved(&clean, ";", |cells| {
                [vec![String::new()], cells, vec![String::new(); 2]].concat()
            }),
            saved(&clean, ",", each_cell(|cell| format!("\"{cell}\""))),
            saved(&clean, ",", formatted("", ".0")),
            saved(&clean, ",", formatted(",", "")),
            saved(&clean, ";", formatted(".", ",00")),
            saved(&clean, ";", formatted("\u{202f}", "")),
        ]
        .map(String::into_bytes),
    );
    let wider = folder.run(&format!("{GRID},1 --no-diameter"));
    folder.write("t.csv", &clean);
    folder.write("wider.csv", wider);
    let both = folder.run("merge t.csv wider.csv");
    for form in forms {
        let shown = String::from_utf8_lossy(&form);
        folder.write("t.csv", &form);
        assert_eq!(folder.run("merge t.csv"), clean, "{shown}");
        folder.run(&format!("{GRID},1 --no-diameter --out t.csv"));
        assert!(folder.read("t.csv").ends_with(&both), "{shown}");
    }
}

#[test]
fn a_table_sorted_with_its_header_loses_no_row() {
    let folder = Folder::new();
    let grid = "sweep -H 1..4 -s 3 -m 3..6 --no-diameter";
    let table = folder.run(&format!("{grid} -w 2..6"));
    assert!(table.lines().count() > 300);
    folder.write("t.csv", table.lines().sorted().join("\n") + "\n");
    assert_eq!(folder.run("merge t.csv"), table);
    folder.run(&format!("{grid} -w 7 --out t.csv"));
    assert_eq!(folder.read("t.csv"), folder.run(&format!("{grid} -w 2..7")));
}

#[test]
fn tables_joined_end_to_end_keep_the_columns_of_each() {
    let folder = Folder::new();
    let noted = |w, heading: &str| {
        let table = folder.run(&format!("sweep -w {w}"));
        table.replace("puzzle", &format!("{heading},puzzle")).replace("ingle", "mine,ingle")
    };
    let second = noted(3, "b").replace(',', ";").replace('\n', "\r\n");
    folder.write("t.csv", format!("{}\u{feff}Second part\r\n{second}", noted(2, "a")));
    folder.run("sweep -w 4 --out t.csv");
    let written = folder.read("t.csv");
    let table = written.strip_prefix("Second part\n").unwrap();
    assert_eq!([column(table, "a"), column(table, "b")], [["mine", "", ""], ["", "mine", ""]]);
}

#[test]
fn a_title_and_a_byte_order_mark_stay_with_their_file() {
    let folder = Folder::new();
    let top = "\u{feff}Run 4, with a 6\" siding\n# by Jo\n";
    folder.write("t.csv", top.to_owned() + &folder.run("sweep -w 2"));
    folder.run("sweep -w 3 --out t.csv");
    folder.write("other.csv", "Other\n".to_owned() + &folder.run("sweep -w 4"));
    folder.expect("merge other.csv --out t.csv", 0, "not copied: the title \"Other\"");
    assert_eq!(folder.read("t.csv"), top.to_owned() + &folder.run("sweep -w 2..4"));
}

#[test]
fn ditto_marks_in_a_column_of_notes_swallow_no_row() {
    let folder = Folder::new();
    let with_notes = |notes: [&str; 5]| {
        let table = folder.run("sweep -w 2..5");
        table.lines().zip(notes).map(|(line, note)| format!("{line},{note}\n")).join("")
    };
    folder.write("t.csv", with_notes(["note", "checked", "\"", "\"", "\""]));
    folder.expect("sweep -w 2..5 --out t.csv", 0, "Already known: 4 layouts");
    let quoted = "\"\"\"\"";
    assert_eq!(folder.read("t.csv"), with_notes(["note", "checked", quoted, quoted, quoted]));
}

#[test]
fn a_rounded_count_is_computed_afresh() {
    let folder = Folder::new();
    let clean = folder.run("sweep -w 12 -H 4 -m 4,5,6 --no-diameter");
    let rounded = edited(&clean, &[("positions", "4.55E+10"), ("edges", "2E+11")]);
    for form in [rounded.clone(), rounded.replace(',', ";").replace("4.55E+", "4,55e")] {
        folder.write("t.csv", form);
        assert_eq!(folder.run("merge t.csv"), clean);
    }

    let clean = folder.run("sweep -w 20,25 -H 1 -m 25 --no-diameter");
    assert_eq!(column(&clean, "components"), ["2432902008176640000", "15511210043330985984000000"]);
    for cut in ["15511210043330900000000000", "15511210043330986055303168", "1.551121E+25"] {
        folder.write("t.csv", clean.replace("15511210043330985984000000", cut));
        assert_eq!(folder.run("merge t.csv"), clean);
    }
}

#[test]
fn a_deleted_count_is_restored_without_another_search() {
    let (folder, grid) = (Folder::new(), "sweep -w 6 -H 2 -m 3,2,2");
    let clean = folder.run(grid);
    folder.write("t.csv", edited(&clean, &[("positions", "")]));
    folder.run(&format!("{grid} --out t.csv --timings s.csv"));
    assert_eq!(folder.read("t.csv"), clean);
    assert_eq!(column(&folder.read("s.csv"), "searches"), ["0"]);
}
