//! What a sweep costs for each layout, and what it costs to take up a finished one.

use criterion::{Criterion, criterion_group, criterion_main};
use inglenook::Control;
use inglenook::sweep::{Experiment, Table};

fn sweeps(criterion: &mut Criterion) {
    let grid = "wagons = '2..6' \n headshunt = '1..4' \n s = '2..3' \n sidings = '1..6'";
    let (experiment, control) = (Experiment::parse(grid).unwrap(), Control::default());
    let mut group = criterion.benchmark_group("sweep");
    group.sample_size(10);
    group
        .bench_function("up to 6 wagons", |bench| bench.iter(|| experiment.run(&control).unwrap()));

    let mut csv = Vec::new();
    experiment.run(&control).unwrap().write(&mut csv).unwrap();
    group.bench_function("the same, resumed when complete", |bench| {
        bench.iter(|| {
            let mut table = Table::parse(&csv).unwrap();
            experiment.sweep().unwrap().run(&mut table, &control, &mut ()).unwrap();
            table
        });
    });
}

criterion_group!(benches, sweeps);
criterion_main!(benches);
