//! Layouts, patterns and starts as people first type them.

use inglenook::graph::{LoopGroup, Shapes};
use inglenook::puzzle::{IllegalMove, Layout, Move, Pattern, Position, Puzzle, Set, Wagon, Word};
use inglenook::{Control, Error};
use itertools::Itertools;
use proptest::prelude::*;

use crate::common::{assert_refused, json, layouts, patterns, positions, run, seeded};

fn shown(layout: &Layout, text: &str) -> String {
    layout.pattern(text).unwrap().to_string()
}

#[test]
fn ranges_and_wildcards_read_as_meant() {
    let twelve = Layout::inglenook(12, 4, &[4, 5, 6]).unwrap();
    for (text, meant) in [
        ("*|*|*|1..5", "* | * | * | 1 2 3 4 5"),
        ("*|*|*|12 .. 10,1", "* | * | * | 12 11 10 1"),
        ("*|*|*|*12", "* | * | * | * 12"),
        ("*|*|?12?|11*", "* | * | ? 12 ? | 11 *"),
        ("*|*|*|--*-3..3", "* | * | * | * 3"),
        ("*|*|w..w-1-|-w/2+1..min(w, 5)*", "* | * | 12 11 | 7 6 5 *"),
        ("*|*|*|1*(W-1)/2..4", "* | * | * | 1 * 5 4"),
        ("train:w-2h+s-4", "* | * | * | 1 2 3"),
        ("reversed", "| 12 | 11 10 9 8 7 | 6 5 4 3 2 1"),
    ] {
        assert_eq!(shown(&twelve, text), meant);
    }
    assert_eq!(shown(&Layout::classic(), "*|*|*|*12"), "* | * | * | * 1 2");
    let named = |names: &[&str]| Layout::cards(3, &[3, 3]).unwrap().with_names(names).unwrap();
    assert_eq!(shown(&named(&["a", "b", "c"]), "|w..1"), "| c b a");
    assert_eq!(shown(&named(&["w", "x", "y"]), "|w..y"), "| w x y");
}

#[test]
fn capacities_may_have_dashes() {
    for command in ["analyze --no-diameter", "design -w 8"] {
        assert_eq!(json(&format!("{command} -m 5-3-3")), json(&format!("{command} -m 5,3,3")));
    }
    assert_eq!(json("analyze -w 3 --piles 3-2-1"), json("analyze -w 3 --piles 3,2,1"));
    assert_refused("analyze -m 5,-3,3", 2, "such as 5,3,3");
    assert_refused("analyze --piles 1,2,3", 2, "8 is the default");
}

#[test]
fn a_refusal_says_what_to_type() {
    for (arguments, advice) in [
        ("distances --to '*|*|*|1-5'", "1..5"),
        ("distances --to '*|*|*|1 – 5'", "1..5"),
        ("distances --to '*|*|*|1..'", "as in 1..5"),
        ("distances --to '*|*|*|w+1..w'", "w+1 is not among the wagons 1 to 8"),
        ("solve --piles 3,3,1 --from 'w..1||'", "w in a range needs --wagons"),
        ("distances --to 51237", "'* | * | * | 5 1 2 3 7'"),
        ("distances --to '|||45678'", "type * on the tracks"),
        ("distances --to shufled", "shuffled"),
        ("distances --to train:6", "1 to 5 wagons"),
        ("distances --to train:five", "train:5"),
        ("solve --from 51237", "'| | ? ? ? | 5 1 2 3 7'"),
        ("solve --from 47816235", "'| | 4 7 8 | 1 6 2 3 5'"),
        ("solve --from '000|000|478|16235'", "in place of 0"),
        ("solve --from '1 6 0||478|235'", "in place of 0"),
        ("solve --from '[[],[],[4,7,8],[1,6,2,3,5]'", "one list for each track"),
        ("solve --from '[[],[],[4,7,8],1,6,2,3,5]'", "one list for each track"),
        ("solve --from '[[],[],[478],[16235]]'", "\"478\" is not among"),
        ("solve --piles 3,2,1 --from '[[2,3],[-1],[]]'", "-1 is no wagon"),
        ("solve --piles 3,2,1 --from '[[\"Brake Van\"],[],[]]'", "type Brake_Van"),
        ("solve --piles 3,2,1 --from '[[Brake Van,Tank],[],[]]'", "type Brake_Van"),
        ("solve --names 'Brake Van,Tank' --from '||Tank|Brake Van'", "type Brake_Van"),
        ("solve --names Brake_Van,Tank --from '||Tank|Brake Van'", "type Brake_Van"),
    ] {
        assert_refused(arguments, 2, advice);
    }
}

#[test]
fn a_start_names_its_own_wagons() {
    use Puzzle::{Cards, Inglenook};
    let classic = [3, 3, 3, 5];
    for (puzzle, tracks, text, wagons, meant) in [
        (Inglenook, &classic[..], "||478|16235", "12345678", "| | 4 7 8 | 1 6 2 3 5"),
        (Inglenook, &classic, "|9|478|1?23?", "123456789", "| 9 | 4 7 8 | 1 5 2 3 6"),
        (Inglenook, &classic, "|10 9|4 7 8|1..3 5 6", "12345678910", "| 10 9 | 4 7 8 | 1 2 3 5 6"),
        (Cards, &[3, 2, 1], "312||", "123", "3 1 2 | |"),
        (Cards, &[1, 2, 3], "|GB|R", "BGR", "| G B | R"),
        (Cards, &[1, 2, 3], "tank|Van|coal", "coaltankVan", "tank | Van | coal"),
        (Cards, &[1, 2, 3], "|GB R|UK", "GBRUK", "| GB R | UK"),
        (Inglenook, &[2, 3, 2, 2], "|B T V|V T|", "BTTVV", "| B T V | V T |"),
        (Inglenook, &classic, "||? van|tank ?", "tankvan??", "| | ? van | tank ?"),
    ] {
        let layout = Layout::for_start(puzzle, tracks, text).unwrap();
        let names = (0..layout.wagons() as Wagon).map(|wagon| layout.name(wagon)).join("");
        assert_eq!(names, wagons);
        assert_eq!(layout.start(text, &[]).unwrap().to_string(), meant);
    }
    for (puzzle, tracks, text, cause) in [
        (Inglenook, &classic[..], "||123|4567", "give `wagons` 7"),
        (Inglenook, &classic, "||478|1623", "such as 5, have no place"),
        (Inglenook, &classic, "|9|478|16233", "3 appears twice"),
        (Inglenook, &classic, "||478|1623x", "numbers, as in \"1623x\""),
        (Inglenook, &classic, "||*|tank", "has a *"),
        (Inglenook, &classic, "||Brake Van, Tank|Coal", "type Brake_Van"),
        (Inglenook, &classic, "||box-car|tank", "box_car"),
        (Cards, &[3, 2, 1], "120|30|0", "in place of 0"),
        (Cards, &[3, 2, 1], "1 2|4|", "one is 4"),
        (Cards, &[3, 2, 1], "123", "3 tracks"),
        (Cards, &[3, 2, 1], "||", "0 wagons"),
        (Cards, &[1, 2, 3], "TANK|VAN|COAL", "lower case"),
        (Cards, &[9, 9, 9], "1..99999999999||", "limit"),
    ] {
        let error = Layout::for_start(puzzle, tracks, text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_wildcard_in_a_start_is_no_wagon_that_the_goal_names() {
    let classic = Layout::classic();
    let train = [classic.pattern("train").unwrap()];
    assert!(classic.start("||478|?6??5", &train).is_ok());
    let error = classic.start("||47?|?6?35", &train).unwrap_err();
    assert!(error.to_string().contains("where wagon 8 is"), "{error}");
    assert!(classic.position("||478|?6??5").is_err());
}

#[test]
fn the_words_for_sets_give_the_figures_of_the_paper() {
    let classic = Layout::classic();
    assert_eq!(shown(&classic, "Sorted"), "| | 1 2 3 | 4 5 6 7 8");
    assert_eq!(shown(&classic, " train : 5"), "* | * | * | 1 2 3 4 5");
    for (sets, worst) in [
        ("--from shuffled --to train", 17),
        ("--to train", 18),
        ("--from shuffled --to sorted", 20),
    ] {
        assert_eq!(json(&format!("distances -m 5,3,3 {sets}"))["worst"], worst);
    }
    assert_eq!(run("solve --from sorted --format plan").code, 0);

    // A headshunt is filled last, however long it is.
    assert_eq!(shown(&Layout::inglenook(5, 9, &[2, 2]).unwrap(), "train"), "? | ? ? | 4 5");
    assert_eq!(shown(&Layout::cards(5, &[3, 1, 2]).unwrap(), "sorted"), "3 4 5 | | 1 2");
}

#[test]
fn an_empty_set_is_told_from_a_mistake() {
    let tight = Layout::cards(6, &[4, 2, 1]).unwrap();
    for empty in ["train:5", "train:2", "*|*|7", "*|*|*|*", "*|123|*"] {
        assert_eq!(tight.pattern_if_any(empty).unwrap(), None, "{empty}");
    }
    for mistake in ["trian", "train:x", "*|1-2|*", "*|van|*", "*|0|*"] {
        assert!(tight.pattern_if_any(mistake).is_err(), "{mistake}");
    }
    assert_eq!(tight.pattern_if_any("train:3").unwrap(), Set::TrainOf(3).pattern(&tight).ok());
}

#[test]
fn a_repeated_name_matches_any_that_bear_it_but_no_more() {
    let nameless = Layout::cards(3, &[3, 2]).unwrap();
    let all = Shapes::new(&nameless).unwrap().positions().collect_vec();
    let layout = nameless.with_names(&["tank", "van", "tank"]).unwrap();
    let count = |pattern: &Pattern| all.iter().filter(|position| pattern.matches(position)).count();
    assert_eq!(count(&layout.pattern("tank van tank|").unwrap()), 2);
    assert_eq!(count(&layout.default_goal()), 2);
    assert_eq!(count(&Pattern::from(&layout.sorted())), 1);
    assert_eq!(layout.pattern("*|tank").unwrap().named().collect_vec(), [0, 2]);
    assert!(layout.pattern("tank tank|tank").unwrap_err().to_string().contains("3 times"));
    assert!(
        Pattern::new(&layout, vec![vec![Word::Alike(0), Word::Wagon(2)], vec![Word::Any]]).is_err()
    );
    assert_eq!(layout.position("tank|tank van").unwrap().stacks(), [vec![0], vec![2, 1]]);
}

#[test]
fn what_belongs_to_another_layout_is_refused() {
    let classic = Layout::classic();
    let group = LoopGroup::new(&classic, &Control::default()).unwrap();
    let goal = [classic.default_goal()];
    for other in [Layout::cards(8, &[3, 3, 3, 5]).unwrap(), Layout::inglenook(9, 3, &[9]).unwrap()]
    {
        let mut position = other.sorted();
        assert!(matches!(group.can_reach(&position, &goal), Err(Error::BadInput(_))));
        let foreign = [other.default_goal()];
        assert!(matches!(group.can_reach(&classic.sorted(), &foreign), Err(Error::BadInput(_))));
        assert!(!Pattern::anywhere(&classic).matches(&position));
        assert_eq!(classic.show(&position), other.show(&position));
        let step = Move::Shunt { siding: 1, hold: 1 };
        assert_eq!(classic.play(&mut position, step), Err(IllegalMove::OtherLayout));
    }
    let named = classic.clone().with_names(&["a", "a", "b", "c", "d", "e", "f", "g"]).unwrap();
    assert!(named.check_patterns(&goal).is_ok());
    assert!(classic.check_patterns(&[named.default_goal()]).is_err());
}

/// A layout with repeated names, a start, and a goal that uses the names.
fn problems_with_twins() -> impl Strategy<Value = (Position, Pattern)> {
    let named = layouts(2..=7, 6000).prop_flat_map(|layout| {
        prop::collection::vec("[abc]", layout.wagons())
            .prop_map(move |names| layout.clone().with_names(&names).unwrap())
    });
    let problems = named.prop_flat_map(|layout| (positions(&layout), patterns(&layout)));
    problems.prop_map(|(start, goal)| {
        let by_name = start.layout().pattern(&goal.to_string()).unwrap();
        (start, by_name)
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_loop_group_knows_which_goals_with_twins_can_be_reached((start, goal) in problems_with_twins()) {
        let layout = start.layout();
        let mut seen = std::collections::HashSet::from([start.clone()]);
        let mut waiting = vec![start.clone()];
        while let Some(position) = waiting.pop() {
            let next = layout.neighbours(&position).map(|(_, next)| next);
            waiting.extend(next.filter(|next| seen.insert(next.clone())));
        }
        let expected = seen.iter().any(|position| goal.matches(position));
        let group = LoopGroup::new(layout, &Control::default().with_memory(1 << 30))?;
        prop_assert_eq!(group.can_reach(&start, &[goal])?, expected);
    }

    #[test]
    fn no_text_panics_and_what_is_read_is_written_so_that_it_reads_alike(
        text in "([1-9ABa?*|| ,]|0|10|-|\\.\\.|\\[|é){0,12}"
    ) {
        let Ok(layout) = Layout::for_start(Puzzle::Cards, &[4, 4, 2], &text) else {
            let _ = Layout::cards(3, &[4, 4, 2])?.pattern(&text);
            return Ok(());
        };
        let start = layout.start(&text, &[])?;
        prop_assert_eq!(layout.position(&start.to_string())?, start);
    }
}

#[test]
fn a_position_may_be_nested_lists_as_any_language_prints_them() {
    let read = |text| {
        let layout = Layout::for_start(Puzzle::Cards, &[9, 9, 9], text).unwrap();
        layout.position(text).unwrap().to_string()
    };
    for text in [
        "[[1,2],[3],[]]",
        " ((1, 2), (3,), ()) ",
        "{{1, 2}, {3}, {}}",
        "((1 2) (3) ())",
        "[1,2], [3], []",
        "[1 2]|[3]|[]",
        "[['1','2',''],[3,null],[None,-]]",
        "[[1..2],\n [3],\n []]",
    ] {
        assert_eq!(read(text), "1 2 | 3 |", "{text}");
    }
    assert_eq!(read(r#"[["red"],["green"],[]]"#), "red | green |");
    assert_eq!(read("[['RED'],['GREEN'],['RED']]"), "RED | GREEN | RED");
    assert_eq!(read("[[a b],[c d],[]]"), "a b | c d |");
    let classic = Layout::classic();
    assert_eq!(
        classic.pattern("[[*],[*],[*],[w..4]]").unwrap(),
        classic.pattern("*|*|*|87654").unwrap()
    );
    let sweep = |goal| crate::common::run(&format!("sweep -w 3 --piles 3,2,1 --to '{goal}'"));
    assert_eq!(sweep("[[1,2,3],[],[]]").stderr, sweep("123||").stderr);
}

#[test]
fn the_advice_on_a_zero_works_when_it_is_followed() {
    for (flags, text, offered) in [
        ("", "[[1,2,0],[3,0],[0]]", &["[[1,2],[3],[]]"][..]),
        ("-w 3", "[[1,2,0],[3,0],[0]]", &["[[1,2],[3],[]]"]),
        ("", "[[RED,0],[GREEN],[0]]", &["[[RED],[GREEN],[]]"]),
        ("", "[[0,1],[2],[]]", &["[[1],[2],[]]", "[[1,2],[3],[]]"]),
        ("-w 3", "0 1|2|", &["1 2|3|"]),
        ("", "1 0 2|3 0|0", &["1 2|3|"]),
        ("", "120|30|0", &["12|3|"]),
    ] {
        let solve =
            |text| crate::common::run(&format!("solve --piles 3,2,1 {flags} --from '{text}'"));
        let refusal = solve(text).stderr;
        assert_eq!(refusal.split('\'').skip(1).step_by(2).collect_vec(), offered, "{refusal}");
        assert!(offered.iter().all(|text| solve(text).code == 0), "{refusal}");
    }
}
