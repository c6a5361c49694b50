//! The import of a CSV table with any columns.

use inglenook::sheet::Sheet;
use itertools::Itertools;

/// Each row's line and what its cells say.
fn rows(text: &str, columns: &[&str]) -> Vec<String> {
    let sheet = Sheet::parse(text.as_bytes(), columns).unwrap();
    let cells = 0..sheet.headings().len();
    let rows = sheet.rows().iter();
    rows.map(|row| format!("{}: {}", row.number(), cells.clone().map(|c| row.text(c)).join("/")))
        .collect()
}

#[test]
fn rows_are_found_above_a_header_and_in_tables_joined_end_to_end() {
    assert_eq!(rows("Runs, 2 of them\n1,5\nw,d\n2,6", &["w", "d"]), ["2: 1/5", "4: 2/6"]);
    let joined = "w,d\n1,5\n\u{feff}Part two\r\nnote;D;W\r\nodd;6;2\r\n";
    assert_eq!(rows(joined, &["w", "d"]), ["2: 1/5/", "5: 2/6/odd"]);
    assert_eq!(Sheet::parse(joined.as_bytes(), &["w"]).unwrap().titles(), [b"Part two"]);
    assert_eq!(rows("Mine\n1,2|3\nfrom\nsorted\n", &["from"]), ["2: 1,2|3", "4: sorted"]);
}

#[test]
fn a_quotation_mark_that_opens_no_cell_is_text() {
    let notes = |cells: &str| rows(&format!("w,a,b\n1,x,y\n{cells}"), &["w"])[1..].join("; ");
    assert_eq!(notes("2,\",z\n3,\",\"\n4,,\""), "3: 2/x/z; 4: 3/x/z; 5: 4//z");
    assert_eq!(notes("2,\"Six\" long,6\"\n3,\"open"), "3: 2/\"Six\" long/6\"; 4: 3/\"open/");
    assert_eq!(notes("2, \"a, \"\"b\"\"\nc\" ,\"\nd\"\n3"), "3: 2/a, \"b\"\nc/d; 6: 3//");
    let wide = "w,a,b,c,d\n1,,,,\"see below\n2,,,,6\"\n";
    assert_eq!(rows(wide, &["w"]), ["2: 1////\"see below", "3: 2////6\""]);
}

#[test]
fn a_number_is_read_by_the_marks_of_its_column_or_refused() {
    let first = |separator: char, cells: &[&str]| {
        let lines = cells.iter().map(|cell| format!("1{separator}\"{cell}\"")).join("\n");
        let sheet = Sheet::parse(format!("w{separator}x\n{lines}").as_bytes(), &["w"]).unwrap();
        match sheet.decimal(&sheet.rows()[0], 1) {
            Ok(number) => number.iter().join(""),
            Err(error) => error.to_string(),
        }
    };
    for (separator, cells, read) in [
        (',', &["1.234"][..], "1.234"),
        (',', &["1,234"], "1234"),
        (',', &["1,234", "0,5"], "1.234"),
        (';', &["1,234"], "1.234"),
        (';', &["1.234", "2.5"], "1.234"),
        (';', &["1.234", "1.000.000"], "1234"),
        (';', &["−1 234,50"], "-1234.50"),
        (';', &["4,55e10"], "4.55E+10"),
        (',', &["5E-3"], "0.005"),
        (',', &["NA"], ""),
    ] {
        assert_eq!(first(separator, cells), read, "{cells:?}");
    }
    assert!(first(';', &["1.234"]).starts_with("line 2: x: \"1.234\" may be 1.234 or 1234"));
    assert!(first(',', &["1 2"]).contains("not a number"));
}

#[test]
fn a_table_that_cannot_be_read_is_refused_with_the_cause() {
    for (text, cause) in [
        ("Title\nw;diam\n1;2", "no column \"d\", only w, diam"),
        ("w,d\n\n1,2,3", "line 3: it has 3 cells"),
        ("PK\x03\x04\0", "not text"),
        ("", "empty"),
    ] {
        let message = Sheet::parse(text.as_bytes(), &["w", "d"]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
