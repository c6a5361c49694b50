//! What a plot shows.

use inglenook::report::{Curve, Plot};
use inglenook::sweep::{Experiment, Table};
use itertools::Itertools;

use super::{Folder, edited};

fn table(experiment: &str) -> Table {
    Experiment::parse(experiment).unwrap().run(&Default::default()).unwrap()
}

/// Each line as "label: x,y x,y", with a + after a lower bound.
fn lines(plot: &Plot, tables: &[(&str, &Table)]) -> Vec<String> {
    let line = |series: &inglenook::report::Series| {
        let points = series
            .points
            .iter()
            .map(|at| format!("{},{}{}", at.x, at.y, if at.exact { "" } else { "+" }));
        format!("{}: {}", series.label, points.format(" "))
    };
    plot.series(tables).unwrap().iter().map(line).collect()
}

fn texts(svg: &str) -> Vec<&str> {
    svg.split("</text>").filter_map(|piece| Some(piece.rsplit_once('>')?.1)).collect()
}

#[test]
fn the_largest_y_is_drawn_for_each_x_with_a_line_for_each_value() {
    let (tight, roomy) =
        (table("wagons = '2..4'\npiles = 'w-1,w-1,1'"), table("wagons = '2..3'\npiles = 'w,w,1'"));
    let tables = [("tight", &tight), ("roomy", &roomy)];
    assert_eq!(lines(&Plot::default(), &tables), ["largest diameter: 2,4 3,9 4,13"]);
    let by = |name: &str| Plot { by: vec![name.into()], ..Plot::default() };
    assert_eq!(lines(&by("table"), &tables), ["tight: 2,3 3,8 4,13", "roomy: 2,4 3,9"]);
    let three = Plot { conditions: vec!["wagons=3".into()], ..by("capacities") };
    assert_eq!(lines(&three, &tables), ["capacities = 1 2 2: 3,8", "capacities = 1 3 3: 3,9"]);
    let long = table("wagons = 1\nheadshunt = '9..10'");
    assert_eq!(
        lines(&by("headshunt"), &[("", &long)]),
        ["headshunt = 9: 1,2", "headshunt = 10: 1,2"]
    );
}

#[test]
fn a_point_is_a_lower_bound_while_any_search_behind_it_is_unfinished() {
    let folder = Folder::new();
    let exact = folder.run("sweep -w 3 --piles 2,2,1");
    let open = [
        ("diameter", ""),
        ("component_diameter", ""),
        ("diameter_at_least", "5"),
        ("status", "timed_out"),
    ];
    let [exact, timed_out, too_large, disconnected] = [
        exact.clone(),
        edited(&exact, &open),
        folder.run("sweep -w 3 --piles 3,3,1 --memory 1K"),
        folder.run("sweep -w 3 --piles 3,3 --memory 1K"),
    ]
    .map(|text| Table::parse(text.as_bytes()).unwrap());
    let drawn = |tables: &[&Table]| {
        lines(&Plot::default(), &tables.iter().map(|&table| ("", table)).collect_vec()).concat()
    };
    assert_eq!(drawn(&[&timed_out]), "largest diameter: 3,5+");
    assert_eq!(drawn(&[&timed_out, &exact]), "largest diameter: 3,8");
    assert_eq!(drawn(&[&exact, &too_large]), "largest diameter: 3,8+");
    assert_eq!(drawn(&[&exact, &disconnected]), "largest diameter: 3,8");

    let hollow_markers = |table: &Table| {
        Plot::default().save(&[("", table)], &folder.path("p.svg")).unwrap();
        folder
            .read("p.svg")
            .split("<path")
            .skip(1)
            .filter(|path| path.contains("fill=\"#ffffff\""))
            .count()
    };
    assert_eq!([hollow_markers(&exact), hollow_markers(&timed_out)], [0, 2]);
}

#[test]
fn a_plot_has_labelled_axes_whole_ticks_and_a_legend_and_the_users_text_stays_text() {
    let folder = Folder::new();
    folder.run("sweep -w 2..3 --piles w,w,1 --out t.csv");
    folder.run("plot t.csv --bounds --curve w^2/2 --title '<b>$5 & $6\x07' --out p.svg");
    let svg = folder.read("p.svg");
    let texts = texts(&svg);
    for text in [
        "wagons, w",
        "largest diameter (moves)",
        "w²/2",
        "Lemma 4: all ≤ w² + 6w − 6",
        "&lt;b&gt;$5 &amp; $6 ",
    ] {
        assert!(texts.contains(&text), "{text} in {texts:?}");
    }
    let ticks = texts.iter().filter(|text| text.parse::<f64>().is_ok()).join(" ");
    assert_eq!(ticks, "2 3 0 5 10 15 20 25");
    assert!(!svg.contains("Theorem 7"));
    folder.run("plot t.csv --y positions --log-y --out p.PNG");
    assert!(std::fs::read(folder.path("p.PNG")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_curve_is_a_polynomial_in_w() {
    let at_4 = |text: &str| text.parse::<Curve>().ok().map(|curve| curve.at(4.0));
    assert_eq!(
        ["w^2/2 + 2w - 3", "W²", "-0.5*w", "7"].map(at_4),
        [13.0, 16.0, -2.0, 7.0].map(Some)
    );
    assert_eq!(["", "w+", "w^", "2^w", "w/0", "w^-1", "w^10", "nan", "x"].map(at_4), [None; 9]);
}

#[test]
fn a_plot_that_cannot_be_drawn_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.run("sweep -w 2 -H 1..31 --out t.csv");
    folder.run("sweep -w 200 -H 1 -m 200 --no-diameter --out counts.csv");
    for (arguments, code, cause) in [
        ("t.csv --out p.pdf", 2, ".svg or .png"),
        ("t.csv --out p.svg --y girth", 2, "--y: there is no column \"girth\""),
        ("t.csv --out p.svg --x status", 2, "is not a number"),
        ("t.csv --out p.svg --x s --bounds", 2, "need --x wagons"),
        ("t.csv --out p.svg --where s", 2, "such as s=3"),
        ("missing.csv --out p.svg", 2, "missing.csv"),
        ("counts.csv --out p.svg", 2, "nothing to plot"),
        ("counts.csv --out p.svg --y positions", 3, "limit of 1e300"),
        ("t.csv --out p.svg --by headshunt", 3, "limit of 30"),
        (&format!("t.csv --out p.svg{}", " --curve w".repeat(31)), 3, "limit of 30"),
    ] {
        folder.expect(&format!("plot {arguments}"), code, cause);
    }
    assert!(!folder.path("p.svg").exists());
}
