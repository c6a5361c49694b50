//! Times inglenook beside another program on random layouts, and checks that their answers agree.
//!
//! ```sh
//! cargo build --release
//! cargo run --release --example compare -- search --seed 7 -- PROGRAM [ARGUMENT...]
//! ```
//!
//! The program is called with its arguments and then `ing|cards WAGONS CAPACITIES JOB`, in which an
//! inglenook's first capacity is its headshunt. For the job `one:LENGTHS` it searches from a
//! position with those track lengths and prints `levels=[1, 7, ...]`. For the job `pruned` it prints
//! `diameter=N`. Its threads are set through `RAYON_NUM_THREADS`. With no program, the comparison
//! is with inglenook's own reference search, on layouts small enough for that.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use clap::Parser;
use inglenook::graph::{Counts, Shapes};
use inglenook::puzzle::{Layout, Puzzle, Wagon};
use itertools::Itertools;

#[derive(Parser)]
struct Options {
    /// What to time
    job: Job,
    /// Chooses the layouts and the sources
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many layouts to draw
    #[arg(long, default_value_t = 12)]
    layouts: usize,
    /// How many runs to take the best of
    #[arg(long, default_value_t = 3)]
    runs: usize,
    /// How many threads each program gets
    #[arg(long, default_value_t = 2)]
    threads: usize,
    /// The binary to time
    #[arg(long, default_value = "target/release/inglenook")]
    product: PathBuf,
    /// The program to compare with, and its first arguments
    #[arg(last = true)]
    program: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Job {
    /// One search from a random position
    Search,
    /// The diameter
    Diameter,
}

impl Options {
    /// The wagons and the positions that a layout may have.
    fn sizes(&self) -> (RangeInclusive<usize>, RangeInclusive<usize>) {
        match (self.job, self.program.is_empty()) {
            (Job::Search, false) => (10..=11, 500_000_000..=6_000_000_000),
            (Job::Diameter, false) => (9..=10, 50_000_000..=600_000_000),
            (Job::Search, true) => (8..=9, 2_000_000..=20_000_000),
            (Job::Diameter, true) => (6..=7, 30_000..=200_000),
        }
    }

    /// A connected layout with four or five tracks.
    fn draw(&self, puzzle: Puzzle, random: &mut fastrand::Rng) -> Shapes {
        let (wagons, positions) = self.sizes();
        let layouts = std::iter::repeat_with(|| {
            let capacities = (0..random.usize(4..=5)).map(|_| random.usize(1..=7)).collect();
            Layout::new(puzzle, random.usize(wagons.clone()), capacities)
        });
        let mut shapes = layouts
            .flatten()
            .filter(inglenook::theory::predicted_connected)
            .flat_map(|layout| Shapes::new(&layout));
        shapes.find(|shapes| positions.contains(&size(shapes))).expect("the draws never end")
    }

    /// The product's command and the other program's.
    fn commands(&self, shapes: &Shapes, source: usize) -> [Command; 2] {
        let layout = shapes.layout();
        let own = |engine| {
            let mut command = Command::new(&self.product);
            let goal =
                layout.show(&shapes.join(source, &(0..layout.wagons() as Wagon).collect_vec()));
            match self.job {
                Job::Search => command.args(["distances", "--to", &goal]),
                Job::Diameter => command.arg("analyze"),
            };
            command.args(
                format!("{layout} --format json --engine {engine} --threads {}", self.threads)
                    .split(' '),
            );
            command
        };
        let Some((program, arguments)) = self.program.split_first() else {
            return [own("fast"), own("reference")];
        };
        let mut other = Command::new(program);
        other.env("RAYON_NUM_THREADS", self.threads.to_string()).args(arguments);
        other.arg(if layout.puzzle() == Puzzle::Cards { "cards" } else { "ing" });
        other.args([layout.wagons().to_string(), layout.capacities().iter().join(",")]);
        other.arg(match self.job {
            Job::Search => format!("one:{}", shapes.lengths(source).iter().join(",")),
            Job::Diameter => "pruned".into(),
        });
        [own("fast"), other]
    }

    /// Runs a command, and returns its seconds and its answer, in either program's format.
    fn time(&self, command: &mut Command) -> (f64, String) {
        let start = Instant::now();
        let output = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
        let seconds = start.elapsed().as_secs_f64();
        assert!(
            output.status.success(),
            "{command:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        let (keys, allowed) = match self.job {
            Job::Search => (["\"histogram\":[", "levels=["], ", "),
            Job::Diameter => (["\"diameter\":", "diameter="], ""),
        };
        let text = String::from_utf8_lossy(&output.stdout);
        let (_, rest) = keys.iter().find_map(|key| text.split_once(key)).expect("an answer");
        (
            seconds,
            rest.chars()
                .take_while(|&c| c.is_ascii_digit() || allowed.contains(c))
                .filter(|&c| c != ' ')
                .collect(),
        )
    }
}

fn size(shapes: &Shapes) -> usize {
    let positions = Counts::of(shapes.layout()).expect("a small layout").positions;
    positions.try_into().expect("a small layout")
}

fn main() {
    let options = Options::parse();
    let mut random = fastrand::Rng::with_seed(options.seed);
    let mut ratios = Vec::new();
    println!(
        "{:<28} {:<10} {:>11} {:>9} {:>9} {:>7}",
        "layout", "source", "positions", "ours", "theirs", "ratio"
    );
    for puzzle in [Puzzle::Inglenook, Puzzle::Cards].into_iter().cycle().take(options.layouts) {
        let shapes = options.draw(puzzle, &mut random);
        let source = random.usize(..shapes.len());
        let (mut commands, mut best) = (options.commands(&shapes, source), [f64::INFINITY; 2]);
        for _ in 0..options.runs {
            let [ours, theirs] = commands.each_mut().map(|command| options.time(command));
            assert_eq!(ours.1, theirs.1, "the answers differ for {}", shapes.layout());
            best = [best[0].min(ours.0), best[1].min(theirs.0)];
        }
        let source = if options.job == Job::Search {
            shapes.lengths(source).iter().join(",")
        } else {
            String::new()
        };
        let (layout, [ours, theirs]) = (shapes.layout().to_string(), best);
        println!(
            "{layout:<28} {source:<10} {:>11} {ours:>9.3} {theirs:>9.3} {:>7.2}",
            size(&shapes),
            theirs / ours
        );
        ratios.push(theirs / ours);
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!(
        "geometric mean {mean:.2}, least {:.2}",
        ratios.into_iter().fold(f64::INFINITY, f64::min)
    );
}
