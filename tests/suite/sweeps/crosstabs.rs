//! `table`.

use super::Folder;

/// A folder with `t.csv`, in which 3 wagons have one layout that is only counted, and 4 have no other.
fn with_a_grid() -> Folder {
    let folder = Folder::new();
    folder.run("sweep -w 2..3 -H 1..2 -m w,w,1 --out t.csv");
    folder.run("sweep -w 3..4 -H 2 -m w,w,w --no-diameter --out t.csv");
    folder.run("sweep -w 4 -H 1 -m w,w --out t.csv");
    folder
}

#[test]
fn each_format_shows_the_largest_value_and_marks_a_bound() {
    let folder = with_a_grid();
    let table = |format| folder.run(&format!("table t.csv --rows headshunt --format {format}"));
    let markdown = "\
| headshunt \\ wagons | 2 | 3 | 4 |
| --- | ---: | ---: | ---: |
| 1 | 8 | 18 |  |
| 2 | 5 | ≥8 | ? |
";
    let latex = r"\begin{tabular}{lrrr}
\hline
& \multicolumn{3}{c}{wagons} \\
\cline{2-4}
headshunt & 2 & 3 & 4 \\
\hline
1 & 8 & 18 &  \\
2 & 5 & $\geq 8$ & ? \\
\hline
\end{tabular}
";
    assert_eq!(table("markdown"), markdown);
    assert_eq!(table("latex"), latex);
    assert_eq!(table("csv"), "headshunt,2,3,4\n1,8,18,\n2,5,≥8,?\n");
}

#[test]
fn a_b_file_has_only_exact_whole_terms() {
    let folder = with_a_grid();
    let bfile = |flags, code, remark| {
        folder.expect(&format!("table --format bfile {flags}"), code, remark).stdout
    };
    assert_eq!(bfile("t.csv --where headshunt=1", 0, ""), "2 8\n3 18\n");
    assert_eq!(bfile("t.csv", 0, "stops before wagons = 3"), "2 8\n");
    bfile("t.csv --where wagons=3", 2, "not known exactly");
    bfile("t.csv --rows s", 2, "takes no --rows");
    folder.write("own.csv", "wagons;whole;mean;rounded\n1;2,00;2,5;4,55E+10\n");
    assert_eq!(bfile("own.csv --value whole", 0, ""), "1 2\n");
    bfile("own.csv --value mean", 2, "2.5 is not one");
    bfile("own.csv --value rounded", 2, "4.55E+10 is not one");
}

#[test]
fn counts_keep_all_their_digits_and_the_largest_is_found_by_all_of_them() {
    let folder = Folder::new();
    let huge = "9".repeat(400);
    let [less, more] = ["100000000000000000001", "100000000000000000002"];
    folder.write("t.csv", format!("n,a\n1,{less}\n1,{more}\n1,{less}\n2,1{huge}\n2,{huge}\n"));
    let bfile = folder.run("table t.csv --columns n --value a --format bfile");
    assert_eq!(bfile, format!("1 {more}\n2 1{huge}\n"));
}

#[test]
fn a_table_of_worst_cases_shows_its_worst_cases_and_means_keep_their_six_places() {
    let folder = Folder::new();
    folder.run("sweep -w 8 -m 3,3..4,5 --from shuffled --to train --out t.csv");
    let table =
        |flags| folder.run(&format!("table t.csv --columns capacities --format csv {flags}"));
    assert_eq!(table(""), "capacities,3 3 5,3 4 5\nworst,17,16\n");
    assert_eq!(table("--value mean --label M"), "capacities,3 3 5,3 4 5\nM,12.877530,12.271429\n");
}

#[test]
fn rows_and_columns_sort_as_numbers_with_decimal_commas_too() {
    let folder = Folder::new();
    folder
        .write("t.csv", "load;size;time\n10;3 100;1,50\n0,5;3 20;-2\n9;3 20;0,25\n9,0;3 20;0,3\n");
    let table = folder.run("table t.csv --rows load --columns size --value time --format csv");
    assert_eq!(table, "load,3 20,3 100\n0.5,-2,\n9,0.3,\n10,,1.50\n");
    let one = folder.run("table t.csv --where load=0,5 --columns size --value time --format csv");
    assert_eq!(one, "size,3 20\ntime,-2\n");
}

#[test]
fn letter_case_and_spacing_make_no_new_row_and_totals_never_pass_for_data() {
    let folder = Folder::new();
    folder.write("t.csv", "box,n,time\nold one,1,2\nOLD\u{a0} one,2,3\nTotal,3,5\n");
    let table = "table t.csv --columns n --value time --format csv";
    assert_eq!(folder.run(&format!("{table} --rows box")), "box,1,2,3\nold one,2,3,\nTotal,,,5\n");
    folder.expect(table, 2, "line 4 looks like a row of totals");
}

#[test]
fn the_users_text_stays_text() {
    let folder = Folder::new();
    folder.write("t.csv", "note,wagons,diameter\n=a|b_c & <i>50%,1,2\n[x]\\y^~,1,3\n");
    let table = |format| folder.run(&format!("table t.csv --rows note --format {format}"));
    for (format, cells) in [
        ("markdown", [r"| =a\|b\_c \& \<i\>50% |", r"| \[x\]\\y^\~ |"]),
        ("latex", [r"=a$|$b\_c \& $<$i$>$50\% &", r"{[}x]\textbackslash{}y\textasciicircum{}"]),
        ("csv", ["\n'=a|b_c & <i>50%,2", "\n[x]\\y^~,3"]),
    ] {
        let table = table(format);
        assert!(cells.iter().all(|cell| table.contains(cell)), "{table}");
    }
}
