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
    folder.write("t.csv", &clean);
    folder.run("plot t.csv --y edges --out clean.svg");
    let wider = folder.run(&format!("{GRID},1 --no-diameter"));
    folder.write("wider.csv", wider);
    let both = folder.run("merge t.csv wider.csv");
    for form in forms {
        let shown = String::from_utf8_lossy(&form);
        folder.write("t.csv", &form);
        assert_eq!(folder.run("merge t.csv"), clean, "{shown}");
        folder.run("plot t.csv --y edges --out p.svg");
        assert_eq!(folder.read("p.svg"), folder.read("clean.svg"), "{shown}");
        folder.run(&format!("{GRID},1 --no-diameter --out t.csv"));
        assert_eq!(folder.read("t.csv"), both, "{shown}");
    }
}

#[test]
fn a_rounded_count_is_plotted_but_never_passes_for_exact() {
    let (folder, grid) = (Folder::new(), "sweep -w 12 -H 4 -m 4,5,6 --no-diameter");
    let clean = folder.run(grid);
    folder.write("clean.csv", &clean);
    let rounded = edited(&clean, &[("positions", "4.55E+10")]);
    for form in [rounded.clone(), rounded.replace(',', ";").replace("4.55E+", "4,55e")] {
        folder.write("t.csv", form);
        folder.run("plot t.csv --y positions --out p.svg");
        assert_eq!(folder.expect("merge t.csv", 0, "rounded the counts of 1 row").stdout, rounded);
        assert_eq!(folder.run("merge t.csv clean.csv"), clean);
        assert_eq!(folder.run("merge clean.csv t.csv"), clean);
        folder.run(&format!("{grid} --out t.csv"));
        assert_eq!(folder.read("t.csv"), clean);
    }
}

#[test]
fn a_rounded_count_is_restored_without_another_search() {
    let (folder, grid) = (Folder::new(), "sweep -w 6 -H 2 -m 3,2,2");
    let clean = folder.run(grid);
    folder.write("t.csv", edited(&clean, &[("positions", "1.2E+04")]));
    folder.run(&format!("{grid} --out t.csv --timings s.csv"));
    assert_eq!(folder.read("t.csv"), clean);
    assert_eq!(column(&folder.read("s.csv"), "searches"), ["0"]);
}

#[test]
fn a_count_cut_to_fifteen_digits_is_told_from_one_that_really_ends_in_zeros() {
    let folder = Folder::new();
    let clean = folder.run("sweep -w 20,25 -H 1 -m 25 --no-diameter");
    assert_eq!(column(&clean, "components")[0], "2432902008176640000");
    folder.write("t.csv", &clean);
    assert_eq!(folder.run("merge t.csv"), clean);

    folder
        .write("t.csv", clean.replace("15511210043330985984000000", "15511210043330900000000000"));
    let read = folder.run("merge t.csv");
    assert_eq!(read, clean.replace("15511210043330985984000000", "1.55112100433309E+25"));
    folder.run("sweep -w 20,25 -H 1 -m 25 --no-diameter --out t.csv");
    assert_eq!(folder.read("t.csv"), clean);
}
