//! `deal`.

use inglenook::plan::{self, Dealing, Deck};
use inglenook::puzzle::Layout;
use inglenook::search::DistanceTable;
use inglenook::{Control, Engine};
use itertools::Itertools;

use crate::common::{assert_refused, json, run};

fn rows(call: &str) -> Vec<Vec<String>> {
    let dealt = run(&format!("deal {call}"));
    assert!(dealt.code == 0 && dealt.stdout.starts_with("from,to,moves\n"), "{dealt:?}");
    dealt.stdout.lines().skip(1).map(|row| row.split(',').map(String::from).collect()).collect()
}

#[test]
fn a_deck_has_different_starts_of_the_difficulty_that_was_asked_for() {
    let classic = Layout::classic();
    for (from, to) in [("shuffled", "train"), ("anywhere", "sorted"), ("*|* 1 *|*|? *", "train:5")]
    {
        let table =
            DistanceTable::new(&classic, &[classic.pattern(to).unwrap()], &Control::default())
                .unwrap();
        let call = format!("--from '{from}' --to {to} --moves 12..14 --count 40");
        let deck = rows(&format!("{call} --seed 1"));
        for row in &deck {
            let (start, moves) = (classic.position(&row[0]).unwrap(), row[2].parse().unwrap());
            assert!(classic.pattern(from).unwrap().matches(&start) && (12..=14).contains(&moves));
            assert_eq!(table.distance(&start), Some(moves));
            assert_eq!(classic.pattern(&row[1]).unwrap(), table.goals()[0]);
        }
        assert!(deck.len() == 40 && deck.iter().all_unique());
        assert_eq!(rows(&format!("{call} --seed 1 --threads 3 --memory 30M")), deck);
        assert_ne!(rows(&format!("{call} --seed 2")), deck);
    }
}

#[test]
fn where_there_are_too_few_it_deals_them_all_and_says_so() {
    // The 78 hardest starts of the paper are 13 but for the three spare wagons.
    let hardest = rows("--moves 17 --count 20 --seed 1");
    assert_eq!(hardest.iter().map(|row| row[0].replace(['1', '2', '3'], "?")).unique().count(), 13);
    assert_eq!(hardest.len(), 13);
    assert!(run("deal --moves 17 --count 20").stderr.contains("13 starts and not 20"));
    assert!(run("deal --moves 30").stderr.contains("no start needs that number of moves"));
    assert_eq!(rows("--from anywhere --to sorted --moves 21.. --count 20").len(), 11);
    assert_eq!(rows("--from anywhere --to sorted --moves ..2 --count 30").len(), 6 + 18);
    assert_eq!(rows("--moves 2..3").len(), 0);
    let large = "-w 20 --piles 20,20,20 --from anywhere --to sorted";
    assert_eq!(rows(&format!("{large} --moves 3 --count 20")).len(), 12);
}

/// The part of a deck's starts that pass a test must be that of all the starts.
#[test]
fn starts_are_drawn_evenly_from_a_union() {
    let classic = Layout::classic();
    let control = Control::default();
    let starts = ["|*|*|*", "*|*|* 1 *|? ? *"].map(|text| classic.pattern(text).unwrap());
    let deck =
        Deck::deal(&classic, &starts, &classic.default_goal(), 0..=usize::MAX, 4_000, 7, &control)
            .unwrap();
    let mut shares = [[0.0; 2]; 4];
    let mut tally = |start: &inglenook::puzzle::Position, side: usize| {
        let tracks = start.stacks();
        let tests = [true, tracks[0].is_empty(), tracks[2].contains(&0), tracks[3].len() == 5];
        shares.iter_mut().zip(tests).for_each(|(share, passed)| share[side] += f64::from(passed));
    };
    deck.puzzles().iter().for_each(|(start, _)| tally(start, 0));
    let anywhere = [inglenook::puzzle::Pattern::anywhere(&classic)];
    inglenook::search::each_start(&classic, &starts, &anywhere, None, &control, |start, _| {
        tally(start, 1);
        Ok(())
    })
    .unwrap();
    let [dealt, all] = shares[0];
    assert!(shares.iter().all(|[a, b]| (a / dealt - b / all).abs() < 0.025), "{shares:?}");
}

#[test]
fn each_of_a_few_starts_is_dealt_about_as_often() {
    let tower = Layout::cards(3, &[3, 2, 1]).unwrap();
    let (starts, goal) = ([tower.pattern("anywhere").unwrap()], tower.pattern("123||").unwrap());
    let control = Control::default().with_threads(1).with_memory(1 << 30);
    let deal = |seed| Deck::deal(&tower, &starts, &goal, 0..=8, 9, seed, &control).unwrap();
    let times = (0..400).flat_map(|seed| deal(seed).puzzles().to_vec()).counts();
    assert!(
        times.len() == 36 && times.values().all(|times| (70..130).contains(times)),
        "{times:?}"
    );
}

#[test]
fn solve_reads_a_deck_and_agrees_with_it() {
    let layout = "--names tank,tank,van,van,coal -H 2 -m 3,2,2";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("deck.csv");
    std::fs::write(&path, run(&format!("deal {layout} --to sorted --count 99")).stdout).unwrap();
    let solved = run(&format!("solve {layout} --problems '{}'", path.display())).stdout;
    let rows = solved.lines().skip(1).map(|row| row.split(',').collect_vec()).collect_vec();
    // Five wagons with two pairs of twins have 30 orders, and one is the goal.
    assert!(rows.len() == 29 && rows.iter().all(|row| row[2] == row[3]), "{solved}");
}

#[test]
fn each_card_shows_its_start_and_its_goal() {
    let svg = run("deal --moves 15 --count 6 --format svg").stdout;
    for (mark, times) in
        [(">Goal<", 6), ("in 15 moves", 6), (">?<", 18), (">1<", 6 + 12), (">8<", 12)]
    {
        assert_eq!(svg.matches(mark).count(), times, "{mark}");
    }
}

#[test]
fn drawn_trains_have_their_difficulty_and_their_answers_replay_in_a_chain() {
    let alike = Layout::inglenook(5, 2, &[2, 2, 3]).unwrap().with_names(&["a", "a", "b", "b", "c"]);
    let reference = Control::default().with_engine(Engine::Reference);
    for (layout, from, moves) in [
        (Layout::inglenook(6, 2, &[4, 2, 2]).unwrap(), "anywhere", 9..=12),
        (Layout::inglenook(6, 2, &[2, 2, 4]).unwrap(), "1|*|*|* 2 *", 4..=6),
        (Layout::cards(5, &[2, 3, 2]).unwrap(), "sorted", 5..=9),
        (alike.unwrap(), "shuffled", 4..=9),
    ] {
        let starts = vec![layout.pattern(from).unwrap()];
        for chain in [false, true] {
            let (starts, moves) = (starts.clone(), moves.clone());
            let dealing =
                Dealing { starts, goal: None, moves, count: 8, seed: 5, chain, answers: true };
            let cards = dealing.deal(&layout, &Control::default()).unwrap().cards().collect_vec();
            assert!(cards.len() == 8 && !cards.iter().map(|card| &card.goal).all_equal());
            let mut end = None;
            for card in cards {
                match end.filter(|_| chain) {
                    Some(end) => assert_eq!(card.start, end),
                    None => assert!(dealing.starts[0].matches(&card.start)),
                }
                let (starts, goals) = ([(&card.start).into()], [card.goal]);
                let found = inglenook::search::distances(&layout, &starts, &goals, &reference);
                assert_eq!(found.unwrap().worst(), Some(card.moves));
                let plan = card.plan.unwrap();
                assert!(dealing.moves.contains(&card.moves) && plan.moves().len() == card.moves);
                end = plan.replay(&layout, &card.start).ok();
                assert!(goals[0].matches(end.as_ref().unwrap()));
            }
        }
    }
}

#[test]
fn drawn_trains_outnumber_the_starts_of_one_goal_and_run_out_only_when_all_are_dealt() {
    let hardest = rows("--to random --moves 17 --count 40 --seed 1");
    assert!(hardest.len() == 40 && hardest.iter().all_unique());
    // There are 13 hardest puzzles but for the names, so a given start has 13 such trains.
    assert_eq!(rows("--from sorted --to random --moves 17 --count 40").len(), 13);
    assert!(run("deal --to random --chain --moves 2").stderr.contains("0 cards and not 10"));
}

#[test]
fn a_seed_deals_the_deck_and_the_start_that_it_always_has() {
    assert_eq!(rows("--from '*|* 1 *|*|? *' --count 2 --seed 7")[1][0], "2 3 | 7 1 6 | 8 | 4 5");
    let both = json("solve --from random --to random --seed 7");
    assert_eq!(both["from"], "| 8 1 | 3 5 | 7 6 4 2");
    assert_eq!(both["to"], json("solve --from sorted --to random --seed 7")["to"]);
}

#[test]
fn each_train_is_drawn_about_as_often_whatever_the_start() {
    let layout = Layout::cards(3, &[1, 1, 2]).unwrap();
    let first_card = |seed| plan::deal(&layout, seed).stacks().concat()[0];
    let times = (0..3600).map(|seed| (first_card(seed), plan::draw_train(&layout, seed))).counts();
    assert!(times.len() == 18 && times.values().all(|times| (150..250).contains(times)));
}

#[test]
fn a_pdf_has_pages_of_the_paper_that_was_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("print.pdf");
    let pages = |call: &str| {
        assert_eq!(run(&format!("{call} --out '{}'", path.display())).code, 0);
        let pdf = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        let width = |page: &str| page.split(['[', ' ', '.']).flat_map(str::parse::<u32>).nth(2);
        pdf.split("/MediaBox").skip(1).flat_map(width).collect_vec()
    };
    assert_eq!(pages("deal --count 7 --answers --format pdf"), [595; 3]);
    assert_eq!(pages("replay --from sorted --plan 'm3 p2' --paper letter"), [612]);
    assert_eq!(pages("solve -w 20 -H 5 -m 20,20 --from sorted --to train"), [841]);
    let answers = run("deal --moves 15 --count 2 --answers --format svg").stdout;
    assert!(answers.contains(">Answer 2: 15 moves<") && answers.matches(" siding ").count() == 30);
}

#[test]
fn a_deck_that_makes_no_sense_is_refused() {
    assert_refused("deal --moves 17..12", 2, "--moves");
    assert_refused("deal --moves hard", 2, "12..17");
    assert_refused("deal --count 0", 2, "--count");
    assert_refused("deal --count 2000000", 3, "limit of 1000000");
    assert_refused("deal --to '1|2'", 2, "--to");
    assert_refused("deal --chain", 2, "--to must be random");
    assert_refused("deal --format pdf", 2, "--out");
    assert_refused("deal --paper letter", 2, "--format pdf");
}
