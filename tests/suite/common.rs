//! What the tests share: running the binary, and drawing random puzzles.

use std::process::{Command, Output};

use inglenook::graph::Shapes;
use inglenook::puzzle::{Layout, Pattern, Position, Puzzle, Wagon, Word};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

/// The binary with these arguments, split as a shell would split them.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inglenook"));
    command.args(shlex::split(arguments).expect("balanced quotes"));
    command
}

/// What a finished run of the binary did.
#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

pub fn run(arguments: &str) -> Run {
    command(arguments).output().unwrap().into()
}

/// The object that a successful run prints with `--format json`.
pub fn json(arguments: &str) -> serde_json::Value {
    let run = run(&format!("{arguments} --format json"));
    assert_eq!(run.code, 0, "{arguments}: {}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

/// Asserts that a run exits with `code`, and that its message contains `cause`.
pub fn assert_refused(arguments: &str, code: i32, cause: &str) {
    let run = run(arguments);
    assert_eq!(run.code, code, "{arguments}: {}", run.stderr);
    assert!(run.stderr.contains(cause), "{arguments}: {}", run.stderr);
}

/// The same `cases` cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1979),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Layouts of both puzzles, connected or not, with two to five tracks and at most `positions`.
pub fn layouts(
    wagons: std::ops::RangeInclusive<usize>,
    positions: usize,
) -> impl Strategy<Value = Layout> {
    let puzzle = prop_oneof![Just(Puzzle::Inglenook), Just(Puzzle::Cards)];
    (puzzle, wagons, prop::collection::vec(1..=6_usize, 2..=5)).prop_filter_map(
        "a puzzle of this size",
        move |(puzzle, w, tracks)| {
            let layout = Layout::new(puzzle, w, tracks).ok()?;
            ((1..=w).fold(Shapes::count(&layout).ok()?, usize::saturating_mul) <= positions)
                .then_some(layout)
        },
    )
}

pub fn positions(layout: &Layout) -> impl Strategy<Value = Position> + use<> {
    let shapes = Shapes::new(layout).unwrap();
    let order = Just((0..layout.wagons() as Wagon).collect::<Vec<_>>()).prop_shuffle();
    (any::<Index>(), order)
        .prop_map(move |(shape, order)| shapes.join(shape.index(shapes.len()), &order))
}

/// Positions with none, some or all of their wagons blurred into wildcards.
pub fn patterns(layout: &Layout) -> impl Strategy<Value = Pattern> + use<> {
    let layout = layout.clone();
    let dice = prop::collection::vec(0..12_u8, layout.wagons() + layout.tracks());
    (positions(&layout), 0..=12_u8, dice).prop_map(move |(position, blur, dice)| {
        let mut dice = dice.into_iter();
        let stacks = position.stacks().iter().map(|stack| {
            let word = |(&wagon, die): (&Wagon, u8)| match die {
                _ if die >= blur => Word::Wagon(wagon),
                _ if die % 2 == 0 => Word::Any,
                _ => Word::Run,
            };
            let mut words: Vec<_> = stack.iter().zip(&mut dice).map(word).collect();
            words.extend(dice.next().filter(|&die| die < blur).map(|_| Word::Run));
            words
        });
        Pattern::new(&layout, stacks.collect()).unwrap()
    })
}
