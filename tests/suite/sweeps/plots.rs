//! What a plot shows.

use inglenook::report::{Curve, Dataset, MAX_LINES, Picture, Plot, Size};
use inglenook::sheet::Sheet;
use inglenook::sweep::{Experiment, Table};
use itertools::Itertools;

use super::{Folder, as_editors_save, edited};

fn table(experiment: &str) -> Table {
    Experiment::parse(experiment).unwrap().run(&Default::default()).unwrap()
}

fn sheet(text: impl AsRef<[u8]>) -> Sheet {
    Sheet::parse(text.as_ref(), &["wagons"]).unwrap()
}

/// Each line as "label: x,y x,y", with a + after a lower bound.
fn lines<'a>(plot: &Plot, tables: &[(&str, impl Into<Dataset<'a>> + Copy)]) -> Vec<String> {
    let line = |series: &inglenook::report::Series| {
        let points = series
            .points
            .iter()
            .map(|at| format!("{},{}{}", at.x, at.y, if at.exact { "" } else { "+" }));
        format!("{}: {}", series.label, points.format(" "))
    };
    plot.series(tables).unwrap().iter().map(line).collect()
}

fn by(columns: &str) -> Plot {
    Plot { by: columns.split(',').map(String::from).collect(), ..Plot::default() }
}

fn svg(plot: &Plot, sheet: &Sheet) -> String {
    String::from_utf8(plot.draw(&[("", sheet)], Picture::Svg).unwrap()).unwrap()
}

fn texts(svg: &str) -> Vec<&str> {
    svg.split("</text>").filter_map(|piece| Some(piece.rsplit_once('>')?.1.trim())).collect()
}

/// The tags of one kind, each without its name.
fn tags<'a>(svg: &'a str, name: &str) -> Vec<&'a str> {
    svg.lines().filter_map(|line| line.strip_prefix('<')?.strip_prefix(name)).collect()
}

fn attribute<'a>(tag: &'a str, name: &str) -> &'a str {
    tag.split_once(&format!(" {name}=\"")).unwrap().1.split('"').next().unwrap()
}

/// The corners of a polygon or a line.
fn corners(tag: &str) -> Vec<(i32, i32)> {
    let numbers = attribute(tag, "points").split([' ', ',']).flat_map(str::parse);
    numbers.tuples().collect()
}

#[test]
fn the_largest_y_is_drawn_for_each_x_with_a_line_for_each_value() {
    let tight = table("wagons = '2..4'\npiles = 'w-1,w-1,1'");
    let roomy = table("wagons = '2..3'\npiles = 'w,w,1'");
    let tables = [("tight", &tight), ("roomy", &roomy)];
    assert_eq!(lines(&Plot::default(), &tables), ["diameter: 2,4 3,9 4,13"]);
    assert_eq!(lines(&by("table"), &tables), ["tight: 2,3 3,8 4,13", "roomy: 2,4 3,9"]);
    let three = Plot { conditions: vec!["wagons=3".into()], ..by("capacities") };
    assert_eq!(lines(&three, &tables), ["capacities = 1 2 2: 3,8", "capacities = 1 3 3: 3,9"]);
    let one = Plot { conditions: vec!["Capacities=1,3,3".into()], ..Plot::default() };
    assert_eq!(lines(&one, &tables), ["diameter: 3,9 4,13"]);
    let long = table("wagons = 1\nheadshunt = '9..10'");
    assert_eq!(
        lines(&by("headshunt"), &[("", &long)]),
        ["headshunt = 9: 1,2", "headshunt = 10: 1,2"]
    );
}

#[test]
fn lines_are_named_by_their_families_or_by_the_user_and_only_otherwise_by_their_files() {
    let cards = table("wagons = '2..4'\npiles = 'w-1,w-1,1'");
    let wagons = table("wagons = '2..4'\nheadshunt = '1,w'\nsidings = 'w+1,w,3'");
    let halves = table("wagons = '2..5'\ns = 2\npiles = '(w+1)/2'");
    let labels = |plot: &Plot, tables: &[(&str, &Table)]| {
        plot.series(tables).unwrap().into_iter().map(|series| series.label).collect_vec()
    };
    let short = Plot { conditions: vec!["headshunt=1".into()], ..by("table,headshunt") };
    assert_eq!(labels(&by("table"), &[("a", &cards)]), ["piles w − 1, w − 1, 1"]);
    assert_eq!(labels(&short, &[("a", &wagons)]), ["h = 1, sidings w, w + 1, 3"]);
    for other in [&wagons, &halves, &cards] {
        assert_eq!(labels(&by("table"), &[("a", &cards), ("b", other)]), ["a", "b"]);
    }
    let own = Plot { labels: vec!["one".into(), "two".into()], ..by("table") };
    assert_eq!(labels(&own, &[("a", &cards), ("b", &halves)]), ["one", "two"]);
}

#[test]
fn a_point_is_a_lower_bound_while_any_row_behind_it_is_unknown() {
    let folder = Folder::new();
    let exact = folder.run("sweep -w 3 --piles 2,2,1");
    let open = [
        ("diameter", ""),
        ("component_diameter", ""),
        ("diameter_at_least", "5"),
        ("status", "timed_out"),
    ];
    let counted = folder.run("sweep -w 3 --piles 3,3,1 --no-diameter");
    let [exact, timed_out, too_large, counted, disconnected] = [
        exact.clone(),
        edited(&exact, &open),
        edited(&counted, &[("status", "too_large")]),
        counted,
        folder.run("sweep -w 3 --piles 3,3 --no-diameter"),
    ]
    .map(|text| Table::parse(text.as_bytes()).unwrap());
    let drawn = |y: &str, tables: &[&Table]| {
        let plot = Plot { y: y.into(), ..Plot::default() };
        lines(&plot, &tables.iter().map(|&table| ("", table)).collect_vec()).concat()
    };
    assert_eq!(drawn("diameter", &[&timed_out]), "diameter: 3,5+");
    assert_eq!(drawn("diameter", &[&timed_out, &exact]), "diameter: 3,8");
    assert_eq!(drawn("diameter", &[&exact, &too_large]), "diameter: 3,8+");
    assert_eq!(drawn("diameter", &[&exact, &counted]), "diameter: 3,8+");
    assert_eq!(drawn("diameter", &[&exact, &disconnected]), "diameter: 3,8");
    assert_eq!(drawn("component_diameter", &[&exact, &disconnected]), "component diameter: 3,8+");
    assert_eq!(drawn("positions", &[&exact, &counted]), "positions: 3,42");

    let hollow_markers = |table: &Table| {
        Plot::default().save(&[("", table)], &folder.path("p.svg")).unwrap();
        let svg = folder.read("p.svg");
        tags(&svg, "polygon").iter().filter(|tag| attribute(tag, "fill") == "#FFFFFF").count()
    };
    assert_eq!([hollow_markers(&exact), hollow_markers(&timed_out)], [0, 2]);
}

#[test]
fn a_table_that_was_cut_from_a_sweeps_still_shows_its_bounds_as_bounds() {
    let drawn = |text| lines(&Plot::default(), &[("", &sheet(text))]).concat();
    assert_eq!(drawn("wagons,diameter\n2,4\n3,9\n3,\n4,≥12\n"), "diameter: 2,4 3,9+ 4,12+");
    let with_status = "wagons,diameter,status\n2,4,exact\n2,,exact\n3,8,exact\n3,,counted\n";
    assert_eq!(drawn(with_status), "diameter: 2,4 3,8+");
}

#[test]
fn a_table_of_worst_cases_is_plotted_by_its_worst_cases() {
    let folder = Folder::new();
    folder.run("sweep -w 8 -m 3,3..4,5 --from shuffled --to train --out t.csv");
    folder.run("plot t.csv --by capacities --bounds --out p.svg");
    assert!(texts(&folder.read("p.svg")).contains(&"worst case (moves)"));
    let table = Table::read(&folder.path("t.csv")).unwrap();
    let plot = |y: &str| lines(&Plot { y: y.into(), ..by("capacities") }, &[("", &table)]);
    assert_eq!(plot("worst"), ["capacities = 3 3 5: 8,17", "capacities = 3 4 5: 8,16"]);
    assert_eq!(plot("mean")[1], "capacities = 3 4 5: 8,12.271429");
}

#[test]
fn any_table_is_plotted_however_it_was_saved() {
    let plain = "wagons,seconds,machine\n8,0.25,old\n9,1204.5,old\n9,3,new\n";
    let german = "Messung;;\n\nMachine;Wagons;Seconds\nold;8;0,25\n;;\nold;9;1.204,5\nnew;9,0;3\n";
    let plot = Plot { y: "seconds".into(), ..by("machine") };
    for saved in [plain, german].into_iter().flat_map(as_editors_save) {
        let drawn = lines(&plot, &[("", &sheet(saved))]);
        assert_eq!(drawn, ["machine = new: 9,3", "machine = old: 8,0.25 9,1204.5"]);
    }
}

#[test]
fn no_row_is_left_out_in_silence() {
    let folder = Folder::new();
    folder.run("sweep -w 2..3 --piles 3,3,1 --out t.csv");
    folder.run("sweep -w 3 --piles 3,3 --out t.csv");
    folder.run("sweep -w 4 --piles 4,4,1 --no-diameter --out t.csv");
    folder.write("own.csv", "My runs\nn,time\n1,0\n2,\n,7\n,8\n3,5\n");
    for (arguments, remark) in [
        ("t.csv", "1 row with a disconnected graph"),
        ("t.csv", "1 row with no exact diameter"),
        ("own.csv --x n --y time", "\"My runs\" is taken for a title"),
        ("own.csv --x n --y time", "1 row with no time left out"),
        ("own.csv --x n --y time", "2 rows with no n left out"),
        ("own.csv --x n --y time --log-y", "1 of 2 points left out"),
    ] {
        folder.expect(&format!("plot {arguments} --out p.svg"), 0, remark);
    }

    let table = folder.run("sweep -w 2..5 --piles w,w,1");
    folder.write("sorted.csv", table.lines().sorted().join("\n"));
    folder.write("plain.csv", table);
    folder.run("plot sorted.csv --out sorted.svg");
    folder.run("plot plain.csv --out plain.svg");
    assert_eq!(folder.read("sorted.svg"), folder.read("plain.svg"));
}

#[test]
fn a_row_against_a_theorem_is_named_and_rows_that_cannot_be_true_are_not_drawn() {
    let folder = Folder::new();
    let exact = folder.run("sweep -w 3 --piles 2,2,1");
    let distances = ["diameter", "component_diameter", "diameter_at_least"];
    folder.write("exact.csv", &exact);
    folder.write("far.csv", edited(&exact, &distances.map(|column| (column, "99"))));
    folder.write("torn.csv", edited(&exact, &[("diameter_at_least", "11")]));
    for command in ["table", "plot --out p.svg"] {
        let refused =
            |tables, cause| folder.expect(&format!("{command} {tables}"), 1, cause).stdout;
        assert_eq!(refused("exact.csv far.csv", "disagree"), "");
        assert_eq!(refused("torn.csv", "disagrees with itself"), "");
        assert!(!folder.path("p.svg").exists());
        refused("far.csv", "99 is above the 21 of Lemma 4");
    }
    assert!(folder.path("p.svg").exists());
}

#[test]
fn each_line_has_a_marker_of_its_own() {
    let rows = (0..MAX_LINES).map(|n| format!("{n},{n},{n}\n")).join("");
    let svg = svg(&by("line"), &sheet(format!("line,wagons,diameter\n{rows}")));
    // A marker is a polygon, and perhaps a line around it. Those of the legend come last.
    let outline = |marker: &str| {
        let tags = marker.lines().take(2).filter(|tag| tag.contains("points=")).map(corners);
        let corners = tags.filter(|corners| corners.len() > 2).concat();
        corners.iter().map(|(x, y)| (x - corners[0].0, y - corners[0].1)).collect_vec()
    };
    assert_eq!(
        svg.split("<polygon").skip(1).take(MAX_LINES).map(outline).unique().count(),
        MAX_LINES
    );
}

#[test]
fn a_plot_has_labelled_axes_whole_ticks_and_a_legend_and_the_users_text_stays_text() {
    let folder = Folder::new();
    folder.run("sweep -w 2..3 -s 2 --piles 1..w --out t.csv");
    folder.run("plot t.csv --bounds --curve w^2/2 --title '<b>$5 &\x07$6' --out p.svg");
    let svg = folder.read("p.svg");
    let labels = texts(&svg);
    for text in [
        "wagons, w",
        "largest diameter (moves)",
        "w²/2",
        "Lemma 4: all ≤ w² + 6w − 6",
        "&lt;b&gt;$5 &amp; $6",
    ] {
        assert!(labels.contains(&text), "{text} in {labels:?}");
    }
    let ticks = labels.iter().filter(|text| text.parse::<f64>().is_ok()).join(" ");
    assert_eq!(ticks, "0 5 10 15 20 2 3");
    assert!(!svg.contains("Theorem 7"));

    folder.run("plot t.csv --y positions --log-y --x-label cards --y-label '' --out p.svg");
    let words = texts(&folder.read("p.svg")).into_iter().filter(|text| !text.is_empty()).join(" ");
    assert_eq!(words, "cards 10 20 50 100 2 3");
}

#[test]
fn each_kind_of_picture_has_the_size_that_was_asked_for() {
    let data = sheet("wagons,diameter\n2,4\n3,9\n");
    let plot = Plot { size: Some("7,62 × 5.08 cm".parse().unwrap()), ..Plot::default() };
    let draw = |picture| plot.draw(&[("", &data)], picture).unwrap();
    assert!(draw(Picture::Svg).starts_with(br#"<svg width="7.62cm" height="5.08cm""#));
    let png = draw(Picture::Png);
    assert_eq!(png[16..24], [900_u32.to_be_bytes(), 600_u32.to_be_bytes()].concat());
    assert!(String::from_utf8_lossy(&png).contains("pHYs"));
    let pdf = String::from_utf8_lossy(&draw(Picture::Pdf)).into_owned();
    let page = pdf.split_once("/MediaBox").unwrap().1.split(['[', ' ', ']']);
    let points = page.flat_map(str::parse::<f64>).take(4).map(f64::round).collect_vec();
    assert_eq!(points, [0.0, 0.0, 216.0, 144.0]);
    assert!(pdf.starts_with("%PDF") && pdf.contains("DejaVuSans") && pdf.contains("/FontFile2"));
}

#[test]
fn the_legend_takes_a_free_corner_or_goes_underneath_and_never_narrows_the_plot() {
    let plot = Plot { size: Some(Size::new(12.0, 8.0).unwrap()), ..by("line") };
    // How far the data reach to the right and downwards, and how far down the legend is.
    let places = |rows: &str| {
        let svg = svg(&plot, &sheet(format!("line,wagons,diameter\n{rows}")));
        let markers = tags(&svg, "polygon");
        let data =
            markers[..rows.lines().count()].iter().flat_map(|tag| corners(tag)).collect_vec();
        assert!(data.iter().any(|&(x, _)| x > 11_000));
        (data.iter().map(|&(_, y)| y).max().unwrap(), corners(markers[markers.len() - 1])[0].1)
    };
    let (_, legend) = places("a,1,0\na,9,9\n");
    assert!(legend < 1000);
    let (data, legend) = places("a,1,0\na,9,9\nb,1,9\nb,9,0\n");
    assert!(legend > data + 500 && legend < 8000);
}

#[test]
fn a_curve_is_drawn_over_the_line_that_it_fits() {
    let plot = Plot { curves: vec!["w^2".parse().unwrap()], ..Plot::default() };
    let svg = svg(&plot, &sheet("wagons,diameter\n1,1\n2,4\n3,9\n"));
    let long_lines = tags(&svg, "polyline").into_iter().filter(|tag| corners(tag).len() == 3);
    let [data, clearing, ..] = long_lines.collect_vec()[..] else { panic!("{svg}") };
    assert_eq!(corners(data), corners(clearing));
    assert_eq!(attribute(clearing, "stroke"), "#FFFFFF");
}

#[test]
fn values_of_any_size_get_axes_that_hold_them() {
    let values = ["0", "-3", "1e-200", "0.001", "1", "1000000001", "1000000002", "1e299", "-1e299"];
    for (a, b) in values.iter().cartesian_product(values) {
        let data = sheet(format!("wagons,diameter\n{a},{b}\n{b},{a}\n"));
        let is_positive = |value: &str| value != "0" && !value.starts_with('-');
        for log_y in [false, is_positive(a) && is_positive(b)] {
            let svg = svg(&Plot { log_y, ..Plot::default() }, &data);
            let mut marks = tags(&svg, "polygon").into_iter().flat_map(corners);
            assert!(
                marks.all(|(x, y)| (0..12_000).contains(&x) && (0..8000).contains(&y)),
                "{a} {b}"
            );
            assert!((5..40).contains(&tags(&svg, "text").len()), "{a} {b}: {:?}", texts(&svg));
        }
    }
}

#[test]
fn text_that_no_font_can_draw_is_refused_and_not_drawn_as_boxes() {
    let data = sheet("wagons,diameter\n2,4\n");
    let draw = |title: &str, picture| {
        let size = Size::new(5.0, 4.0).ok();
        Plot { title: Some(title.into()), size, ..Plot::default() }.draw(&[("", &data)], picture)
    };
    // Unicode assigns nothing to U+0378.
    for picture in [Picture::Png, Picture::Pdf] {
        assert!(draw("a\u{378}", picture).unwrap_err().to_string().contains("no font"));
        assert!(draw("Диаметр ⌈π⌉ é", picture).is_ok());
    }
    assert!(draw("a\u{378}", Picture::Svg).is_ok());
}

#[test]
fn a_curve_is_any_formula_in_w_read_as_a_mathematician_would() {
    for (text, at_5, label) in [
        ("ceil(w^2/2)+2w-2", 21.0, "⌈w²/2⌉ + 2w − 2"),
        ("2⌊W²/2⌋ − 4", 20.0, "2⌊w²/2⌋ − 4"),
        ("-w^2", -25.0, "−w²"),
        ("-0.5*w", -2.5, "−0.5w"),
        ("(w-1)(w+4)/2", 18.0, "(w − 1)(w + 4)/2"),
        ("w-1+2-3", 3.0, "w − 1 + 2 − 3"),
        ("60/w*3/2", 18.0, "60/w·3/2"),
        ("2^(-w)*2**w", 1.0, "2^(−w)·2^w"),
        ("w log2(w+3)^2", 45.0, "w log2(w + 3)²"),
        ("3w - w mod 2", 14.0, "3w − w mod 2"),
        ("max(w, 7)+factorial(w)", 127.0, "max(w, 7) + factorial(w)"),
        ("1e2", 100.0, "1e2"),
    ] {
        let curve: Curve = text.parse().unwrap();
        assert_eq!((curve.at(5.0), curve.label()), (at_5, label), "{text}");
    }
    for text in
        ["", "w+", "w^", "(w", "w)", "2^w^2", "2^-w", "log 2w", "1 2", "*w 2", "0,5w", "nan", "x"]
    {
        assert!(text.parse::<Curve>().is_err(), "{text}");
    }
}

#[test]
fn a_plot_that_cannot_be_drawn_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.run("sweep -w 2 -H 1..31 --out t.csv");
    folder.run("sweep -w 200 -H 1 -m 200 --no-diameter --out counts.csv");
    folder.write("own.csv", "wagons,diameter\n2,4\n3,nine\n");
    for (arguments, code, cause) in [
        ("t.csv --y girth", 2, "there is no column \"girth\""),
        ("t.csv --x status", 2, "is not a number"),
        ("own.csv", 2, "line 3: diameter: \"nine\" is not a number"),
        ("own.csv --where wagons=2 --bounds", 2, "need a column \"puzzle\""),
        ("t.csv --x s --bounds", 2, "need --x wagons"),
        ("t.csv --where s", 2, "such as s=3"),
        ("t.csv --curve w/0", 2, "w/0 has no stretch"),
        ("t.csv --label a --label b", 2, "--label: give one for each"),
        ("t.csv --size 12", 2, "such as 12x8"),
        ("t.csv --size 1200x800", 2, "from 3 to 60 centimetres"),
        ("t.csv --size 4x3 --bounds", 2, "give a larger size"),
        ("missing.csv", 2, "missing.csv"),
        ("counts.csv", 2, "nothing to show"),
        ("counts.csv --y positions", 3, "limit of 1e300"),
        ("t.csv --by headshunt", 3, "limit of 30"),
        (&format!("t.csv{}", " --curve w".repeat(31)), 3, "limit of 30"),
    ] {
        folder.expect(&format!("plot --out p.svg {arguments}"), code, cause);
    }
    folder.expect("plot t.csv --out p.gif", 2, ".pdf, .svg or .png");
    assert!(!folder.path("p.svg").exists());
}
