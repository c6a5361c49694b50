//! Searches and diameters, beside the speed of this machine's memory.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use inglenook::graph::{Counts, factorial};
use inglenook::puzzle::{Layout, Pattern, Wagon};
use inglenook::search::{DistanceTable, diameter, distances};
use inglenook::{Control, Engine};
use rayon::prelude::*;

fn positions(layout: &Layout) -> Throughput {
    Throughput::Elements(Counts::of(layout).unwrap().positions.try_into().unwrap())
}

/// The positions, but for the order of the wagons that `goal` does not name.
fn vertices(layout: &Layout, goal: &Pattern) -> Throughput {
    let spare = layout.wagons() - goal.named().count();
    let vertices = Counts::of(layout).unwrap().positions / factorial(spare);
    Throughput::Elements(vertices.try_into().unwrap())
}

fn searches(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("search");
    let (fast, alone) = (Control::default(), Control::default().with_threads(1));
    let reference = Control::default().with_engine(Engine::Reference);
    for (name, layout, goal, control) in [
        ("reference", Ok(Layout::classic()), None, &reference),
        ("one thread", Layout::inglenook(11, 4, &[4, 4, 5]), None, &alone),
        ("all threads", Ok(Layout::classic()), None, &fast),
        ("all threads", Layout::inglenook(11, 4, &[4, 4, 5]), None, &fast),
        ("all threads", Layout::cards(10, &[6, 6, 4, 3, 2]), None, &fast),
        ("a train of three", Layout::inglenook(24, 4, &[9, 9, 9]), Some("*|*|*|1 2 3 *"), &fast),
        ("a train of seven", Layout::inglenook(12, 4, &[4, 5, 7]), Some("train:7"), &fast),
        ("a train of five", Layout::inglenook(14, 4, &[6, 6, 5]), Some("*|*|*|1 2 3 4 5"), &fast),
    ] {
        let layout = layout.unwrap();
        let goals =
            [goal.map_or(Pattern::from(&layout.sorted()), |goal| layout.pattern(goal).unwrap())];
        let starts = [Pattern::anywhere(&layout)];
        group.throughput(vertices(&layout, &goals[0])).bench_function(
            format!("{name}, {layout}"),
            |bencher| {
                bencher.iter(|| distances(&layout, &starts, &goals, control).unwrap());
            },
        );
    }
}

fn diameters(criterion: &mut Criterion) {
    let (mut group, control) = (criterion.benchmark_group("diameter"), Control::default());
    for layout in
        [Layout::cards(5, &[4, 3, 2]), Ok(Layout::classic()), Layout::inglenook(10, 3, &[4, 4, 5])]
    {
        let layout = layout.unwrap();
        group.throughput(positions(&layout)).bench_function(layout.to_string(), |bencher| {
            bencher.iter(|| diameter(&layout, &control).unwrap());
        });
    }
    let layout = Layout::inglenook(11, 4, &[4, 4, 5]).unwrap();
    let little = Control::default().with_memory(2_834_092_800 * 58 / 800);
    group.throughput(positions(&layout)).bench_function("in 0.58 bits a position", |bencher| {
        bencher.iter(|| diameter(&layout, &little).unwrap());
    });
}

fn tables(criterion: &mut Criterion) {
    let layout = Layout::inglenook(11, 4, &[4, 4, 5]).unwrap();
    let make =
        || DistanceTable::new(&layout, &[layout.default_goal()], &Control::default()).unwrap();
    let mut group = criterion.benchmark_group("table");
    group.throughput(positions(&layout)).bench_function("making", |bencher| bencher.iter(make));

    let table = make();
    let mut random = fastrand::Rng::with_seed(1);
    let mut order: [Wagon; 11] = std::array::from_fn(|wagon| wagon as Wagon);
    let draw = |_| {
        random.shuffle(&mut order);
        (random.usize(..table.shapes().len()), order)
    };
    let starts: Vec<_> = (0..1_000_000).map(draw).collect();
    group.throughput(Throughput::Elements(starts.len() as u64)).bench_function(
        "lookups",
        |bencher| {
            bencher.iter(|| {
                starts
                    .iter()
                    .filter_map(|(shape, order)| table.lookup(*shape, order))
                    .sum::<usize>()
            });
        },
    );
    let all = || starts.iter().map(|(shape, order)| (*shape, &order[..]));
    group.bench_function("lookups in a run", |bencher| {
        bencher.iter(|| table.lookup_all(all()).flatten().sum::<usize>());
    });
}

/// A level reads one copy of the ball and writes the other, so it cannot beat a plain copy.
fn memory(criterion: &mut Criterion) {
    let (from, mut to) = (vec![1_u8; 1 << 29], vec![2_u8; 1 << 29]);
    let piece = from.len().div_ceil(rayon::current_num_threads());
    let mut group = criterion.benchmark_group("memory");
    group.throughput(Throughput::Bytes(from.len() as u64)).bench_function("copy", |bencher| {
        bencher.iter(|| {
            to.par_chunks_mut(piece)
                .zip(from.par_chunks(piece))
                .for_each(|(to, from)| black_box(to).copy_from_slice(from))
        });
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = searches, diameters, tables, memory
}
criterion_main!(benches);
