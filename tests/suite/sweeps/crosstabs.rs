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
    folder.run("sweep -w 2,3,5,6 --out gap.csv");
    assert_eq!(bfile("gap.csv", 0, "stops before wagons = 4").lines().count(), 2);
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
fn a_formula_of_a_bound_is_a_bound_only_if_it_rises_with_it() {
    let folder = Folder::new();
    folder.write("t.csv", "wagons,headshunt,diameter\n2,2,5\n3,2,≥8\n4,2,\n");
    let row = |flags: &str| {
        let table = folder.run(&format!("table t.csv --where h=2 --format csv --value {flags}"));
        table.lines().nth(1).unwrap().to_owned()
    };
    assert_eq!(row("diameter/w^2"), "diameter/w²,1.250000,≥0.888888,?");
    assert_eq!(row("diameter/w^2 --digits 1"), "diameter/w²,1.3,≥0.8,?");
    assert_eq!(row("'2diameter - wh'"), "2 diameter − w h,6,≥10,?");
    for falls in ["1/diameter", "9-diameter", "'diameter mod 3'", "diameter*(1-w)", "0.5^diameter"]
    {
        assert!(row(falls).ends_with(",?,?"), "{falls}");
    }
    folder.expect("table t.csv --value diameter/girth", 2, "\"girth\" is not a column");
}

#[test]
fn a_columns_name_beats_a_formula_and_counts_stay_exact_in_one() {
    let folder = Folder::new();
    let huge = "9".repeat(400);
    folder.write("t.csv", format!("n,a-b,a,b,run time\n1,7,{huge},1,2.345\n"));
    let cell = |flags: &str| {
        let table = folder.run(&format!("table t.csv --columns n --format csv --value {flags}"));
        table.trim_end().rsplit(',').next().unwrap().to_owned()
    };
    assert_eq!(cell("a-b"), "7");
    assert_eq!(cell("a+b"), format!("1{}", "0".repeat(400)));
    assert_eq!(cell("log10(a+b)"), "400");
    assert_eq!(cell("ln(a)"), "921.034037");
    assert_eq!(cell("run_time --digits 2"), "2.35");
    assert_eq!(cell("run_time/1e9"), "0.00000000235");
    folder.expect("table t.csv --columns n --value ln(a) --format bfile", 2, "exact terms");
}

#[test]
fn conditions_take_ranges_and_formulas_and_capacities_in_any_order() {
    let folder = Folder::new();
    folder.run("sweep -w 2..5 -H 1..2 -m w-1..w,w,1 --no-diameter --out t.csv");
    let kept = |condition: &str| {
        let flags = "--value s --columns capacities --format csv";
        let table = folder.run(&format!("table t.csv {flags} --where {condition}"));
        table.lines().next().unwrap().replace("capacities,", "")
    };
    assert_eq!(kept("wagons=4..9"), "1 3 4,1 4 4,1 4 5,1 5 5");
    assert_eq!(kept("capacities=w,w,1"), "1 2 2,1 3 3,1 4 4,1 5 5");
    assert_eq!(kept("'capacities=4 1 3'"), "1 3 4");
    assert_eq!(kept("capacities=1..9,1..2,2..3 --where h=w/2"), "1 1 2,1 2 2,1 2 3,1 3 3,1 3 4");
    assert_eq!(kept("wagons=2,5 --where capacities=1,w,w-1"), "1 1 2,1 4 5");
    folder.expect("table t.csv --where wagons=9..5", 2, "--where: the range 9..5 runs backwards");
    folder.expect("table t.csv --value s --where wagons=4.5", 2, "nothing to show");
}

#[test]
fn in_latex_the_products_names_are_mathematics_and_a_label_is_text() {
    let folder = Folder::new();
    folder.run("sweep -w 2..4 -H 1 -m w-1,w-1,1 --out t.csv");
    for (flags, name) in [
        ("--rows table", "$h = 1$, sidings $w - 1$, $w - 1$, $1$ &"),
        ("--value ceil(w^2/2)", r"$\lceil w^2/2 \rceil$ & 2 & 5 & 8"),
        ("--value log2(upper_bound)^10", r"$\log_{2}(\mbox{upper bound})^{10}$ &"),
        ("--label '⌈w²/2⌉ - 1'", r"$\lceil$w$^2$/2$\rceil$ - 1 &"),
    ] {
        let table = folder.run(&format!("table t.csv --format latex {flags}"));
        assert!(table.contains(name), "{table}");
    }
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
