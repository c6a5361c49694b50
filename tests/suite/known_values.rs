//! Figures that are known from elsewhere: the paper, published tables and independent programs.

use serde_json::{Value, json};

use crate::common::json;

fn numbers(text: &str) -> Vec<u64> {
    text.split(' ').map(|number| number.parse().unwrap()).collect()
}

#[test]
fn whole_graphs_have_their_known_counts_and_diameters() {
    for (layout, positions, components, diameter) in [
        ("-w 1 -H 1 -m 1", 2, 1, 1),
        ("-w 4 -H 3 -m 4", 96, 24, 1),
        ("-w 4 -H 1 -m 2,3", 120, 24, 4),
        ("-w 4 -H 1 -m 2,2,1", 192, 12, 8),
        ("-w 5 -H 4 -m 2,2", 960, 5, 11),
        ("-w 5 -H 1 -m 4,4,1", 2_160, 1, 40),
        ("-w 5 -H 2 -m 2,2,3", 2_640, 1, 16),
        ("-w 6 -H 2 -m 3,2,2", 12_240, 6, 16),
        ("", 2_136_960, 1, 21),
        ("-w 10 -H 3 -m 4,4,4", 177_811_200, 1, 30),
        ("-w 10 -H 3 -m 4,4,5", 235_872_000, 1, 28),
        ("-w 3 --piles 2,1", 6, 6, 0),
        ("-w 3 --piles 2,2,1", 30, 1, 8),
        ("-w 3 --piles 3,3,1", 42, 1, 9),
        ("-w 3 --piles 3,3,3", 60, 1, 7),
        ("-w 3 --piles 1,2,3", 36, 1, 8),
    ] {
        let record = json(&format!("analyze {layout}"));
        let found =
            ["positions", "components", "component_diameter"].map(|field| record[field].clone());
        assert_eq!(found, [positions, components, diameter].map(Value::from), "{layout}");
        assert_eq!(record["diameter"], json!((components == 1).then_some(diameter)), "{layout}");
    }
    for (layout, edges) in
        [("", 6_854_400), ("-w 10 -m 4,4,5", 776_563_200), ("-w 3 --piles 1,2,3", 54)]
    {
        assert_eq!(json(&format!("analyze {layout} --no-diameter"))["edges"], edges);
    }
}

#[test]
fn searches_count_the_components_that_gap_counts() {
    for (layout, components) in
        [("-w 7 -H 1 -m 4,5", 5040), ("-w 8 -H 2 -m 5,3,3", 8), ("-w 9 -H 3 -m 3,3,5", 9)]
    {
        assert_eq!(json(&format!("analyze {layout}"))["components"], components);
    }
}

#[test]
fn two_long_piles_and_a_short_one_have_their_known_diameters() {
    for (shorter, diameters) in [(1, "3 8 13 20 27 36 45 56 67"), (0, "4 9 14 21 28 37 46")] {
        for (w, diameter) in (2..).zip(numbers(diameters)) {
            assert_eq!(
                json(&format!("analyze -w {w} --piles {0},{0},1", w - shorter))["diameter"],
                diameter
            );
        }
    }
}

/// The levels are OEIS A007799.
#[test]
fn piles_of_one_make_the_star_graph() {
    for w in 2..=9 {
        assert_eq!(
            json(&format!("analyze -w {w} --piles 1{}", ",1".repeat(w)))["diameter"],
            3 * w / 2
        );
    }
    let levels = json("distances -w 6 --piles 1,1,1,1,1,1,1");
    assert_eq!(levels["histogram"], json!(numbers("1 6 30 135 460 1110 1689 1254 340 15")));
}

/// The last two rows agree with the tables of the repository n1ksn/sml-shunting.
#[test]
fn the_classic_puzzle_has_its_known_histograms() {
    for (from, to, histogram) in [
        (
            "||???|?????",
            "||???|45678",
            "6 0 0 0 24 30 42 318 348 1392 2082 4986 5916 8694 8214 5856 2334 78",
        ),
        (
            "anywhere",
            "||???|45678",
            "6 36 108 390 1248 3558 9114 21342 44142 86274 152910 253374 351456 410580 386970 270414 122052 22308 678",
        ),
        (
            "||???|?????",
            "||123|45678",
            "1 0 0 0 5 10 8 88 130 445 806 1876 3125 5438 7178 8123 7428 3926 1431 294 8",
        ),
        (
            "anywhere",
            "||123|45678",
            "1 6 18 73 267 851 2517 6641 15806 34183 65936 121738 203709 298383 385716 397284 325290 190582 71974 14475 1499 11",
        ),
    ] {
        assert_eq!(
            json(&format!("distances --from '{from}' --to '{to}'"))["histogram"],
            json!(numbers(histogram))
        );
    }
}

#[test]
fn the_starts_of_the_figures_need_their_known_moves_under_each_goal() {
    let either_siding = "--to '||???|45678' --to '|???||45678'";
    for (start, own_goal, moves) in [
        ("||478|16235", "--to '||???|45678'", [17, 16, 15]),
        ("16|47|358|2", "--to '||???|45678'", [18, 17, 16]),
        ("||618|54723", "", [20, 14, 14]),
    ] {
        for (goal, moves) in [own_goal, either_siding, "--to '*|*|*|45678'"].into_iter().zip(moves)
        {
            assert_eq!(
                json(&format!("distances --from '{start}' {goal}"))["worst"],
                moves,
                "{start} {goal}"
            );
        }
    }
    assert_eq!(json(&format!("distances --from '||???|?????' {either_siding}"))["worst"], 17);
    assert_eq!(json(&format!("distances {either_siding}"))["worst"], 18);
}

/// From the game Maniobres (repository felipsarroca/jocs), which counts spare wagons as identical.
#[test]
fn trains_among_spare_wagons_have_their_known_histograms() {
    let small = "3 0 8 10 16 37 26 64 60 80 34 20 2";
    let large = "4 0 20 48 108 366 604 1624 2568 5582 8232 11524 13240 11282 8000 3254 712 32";
    for (layout, train, factor, histogram, unreachable) in [
        ("-w 5 -H 2 -m 3,2,2", "123", 2, small, 0),
        ("-w 6 -H 2 -m 4,2,2", "1234", 2, small, 1800),
        ("-w 8 -H 3 -m 5,3,3", "12345", 6, large, 0),
    ] {
        let found = json(&format!("distances {layout} --from '|*|*|*' --to '*|{train}|*|*'"));
        assert_eq!(
            found["histogram"],
            numbers(histogram).iter().map(|count| count * factor).collect::<Value>()
        );
        assert_eq!(found["unreachable"], unreachable * factor);
    }
}

#[test]
fn a_search_of_ten_wagons_ends_with_its_known_levels() {
    let found = json("distances -w 10 -H 3 -m 4,4,5");
    assert_eq!(found["histogram"].as_array().unwrap()[25..], [1_225_451, 95_859, 975]);
    assert_eq!(found["starts"], 235_872_000);
}

#[test]
fn a_search_of_eleven_wagons_ends_with_its_known_levels() {
    let found = json("distances -w 11 -H 4 -m 4,4,5");
    assert_eq!((&found["starts"], &found["unreachable"]), (&json!(2_834_092_800_u64), &json!(0)));
    assert_eq!(found["histogram"].as_array().unwrap()[24..], [10_924_797, 457_214, 1_792]);
}
