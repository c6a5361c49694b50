//! The formats that show the position after each move.

use inglenook::plan::Plan;
use inglenook::puzzle::Layout;
use inglenook::report::{Drawing, MAX_DRAWN_PLACES};
use itertools::Itertools;

use crate::common::{assert_refused, json, run};

const NAMED: &str = "solve --names coal_1,van,貨車 -H 2 -m 2,2 --from '|van coal_1|貨車'";

#[test]
fn each_row_of_the_table_reads_back_as_the_position_after_its_move() {
    for (layout, flags) in [
        (Layout::classic(), ""),
        (Layout::inglenook(12, 3, &[6, 6, 6]).unwrap(), "--method shaker"),
        (Layout::cards(4, &[3, 9, 1]).unwrap(), ""),
    ] {
        let call = format!("solve {layout} {flags} --from random --seed 5");
        let (table, found) = (run(&call).stdout, json(&call));
        let plan: Plan = found["plan"].as_str().unwrap().parse().unwrap();
        let mut position = layout.position(found["from"].as_str().unwrap()).unwrap();
        assert_eq!(table.lines().count(), plan.moves().len() + 2);
        for (row, &step) in table.lines().skip(2).zip(plan.moves()) {
            layout.play(&mut position, step).unwrap();
            let (_, tracks) = row.split_once(&step.to_string()).unwrap();
            assert_eq!(layout.position(tracks).unwrap(), position);
        }
    }
}

#[test]
fn the_table_lines_up_whatever_the_script_of_the_names() {
    let table = run(NAMED).stdout;
    let column = |row: &str| unicode_width::UnicodeWidthStr::width(row.rsplit_once('|').unwrap().0);
    assert!(table.contains("貨車") && table.lines().map(column).all_equal(), "{table}");
}

#[test]
fn latex_escapes_names_and_breaks_a_long_plan_into_pages() {
    let latex = run(&format!("{NAMED} --format latex")).stdout;
    assert!(latex.contains(r"coal\symbol{95}1") && !latex.contains('_'), "{latex}");
    let call = "solve -w 12 -m 6,6,6 --from random --seed 1 --method constructive";
    let rows = json(call)["moves"].as_u64().unwrap() as usize + 1;
    let latex = run(&format!("{call} --format latex")).stdout;
    for mark in [r"\begin{array}{rl|c|c|c|c}", r"\end{array}"] {
        assert_eq!(latex.matches(mark).count(), rows.div_ceil(40));
    }
    let cells =
        latex.lines().filter(|line| line.ends_with(r"\\")).map(|row| row.split('&').count());
    assert!(rows > 40 && cells.eq(vec![6; rows]));
}

#[test]
fn the_picture_has_every_wagon_in_every_frame_and_each_move_in_words() {
    let svg = run(&format!("{NAMED} --format svg")).stdout;
    let frames = json(NAMED)["moves"].as_u64().unwrap() as usize + 2;
    for mark in [">coal_1</text>", ">貨車</text>", "<g ", "</g>"] {
        assert_eq!(svg.matches(mark).count(), frames, "{mark}");
    }
    let svg = run("solve --from '||478|16235' --to '|16|478|235' --format svg").stdout;
    assert!(svg.contains("Collect 1, 6 from siding 3") && svg.contains("Leave 1, 6 in siding 1"));
    assert_eq!(svg.matches(r#"class="moved""#).count(), 4);
    let svg = run("solve -w 2 --piles 2,2 --from '12|' --to '1|2' --format svg").stdout;
    assert!(svg.contains("Put 2 on pile 1"));
}

#[test]
fn the_picture_begins_with_the_goal_that_the_plan_meets() {
    let svg = run(
        "solve --from '||123|45678' --to '*|*|*|87654' --to '*|? 2|*|* 4 5 6 7 8' --format svg",
    )
    .stdout;
    let goal = svg.split("<g ").nth(1).unwrap();
    let names = goal.split(r#"<text class="name""#).skip(1);
    let mut names = names.map(|text| text.split(['>', '<']).nth(1).unwrap());
    assert!(goal.contains(">Goal<") && names.join("") == "*?2*45678", "{goal}");
}

#[test]
fn the_table_can_say_each_move_in_words() {
    let call = "solve --from '||478|16235' --to '|16|478|235' --words";
    let table = run(call).stdout;
    let rows = table.lines().collect_vec();
    assert!(
        rows[2].ends_with("  Collect 1, 6 from siding 3")
            && rows[3].ends_with("  Leave 1, 6 in siding 1")
    );
    let latex = run(&format!("{call} --format latex")).stdout;
    assert!(latex.contains("{rl|c|c|c|c|l}") && latex.contains("Leave~1,~6~in~siding~1"));
}

#[test]
fn replay_draws_a_plan_as_solve_does() {
    let puzzle = "--piles 1,2,3 --from 'R|G|B' --to '|GB|R'";
    for (solved, replayed) in [("text", "table"), ("latex", "latex"), ("svg", "svg")] {
        let drawn = run(&format!("replay {puzzle} --plan '2>1 0>2' --format {replayed}"));
        assert_eq!(drawn.stdout, run(&format!("solve {puzzle} --format {solved}")).stdout);
        assert!(drawn.code == 0 && drawn.stdout.contains("0>2"));
    }
    let astray = run(&format!("replay {puzzle} --plan '2>1' --format svg"));
    assert!(astray.code == 1 && astray.stdout.ends_with("</svg>\n"));
}

#[test]
fn drawings_past_their_limits_name_the_formats_that_have_none() {
    for format in ["text", "latex", "svg"] {
        for layout in ["-w 1000 -m 1000,1000", "-w 300 -m 300,300"] {
            let call = format!("solve {layout} --from random --method shaker --format {format}");
            assert_refused(&call, 3, "--format plan and --format json");
        }
    }
    let (classic, most) = (Layout::classic(), MAX_DRAWN_PLACES / 14 - 1);
    assert!(Drawing::check_size(&classic, most).is_ok());
    assert!(Drawing::check_size(&classic, most + 1).is_err());
    assert!(Drawing::new(&classic, &classic.sorted(), &"m1 p1".parse().unwrap()).is_err());
}
