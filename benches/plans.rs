//! Shortest plans, and the general planners on a large layout.

use criterion::{Criterion, criterion_group, criterion_main};
use inglenook::Control;
use inglenook::plan::{Method, deal, solve};
use inglenook::puzzle::{Layout, Pattern};

fn plans(criterion: &mut Criterion) {
    let control = Control::default();
    let ten = Layout::inglenook(10, 3, &[4, 4, 5]).unwrap();
    let thousand = Layout::inglenook(1000, 20, &[500, 500, 481]).unwrap();
    let mut group = criterion.benchmark_group("solve");
    group.sample_size(10);
    for (layout, method) in [
        (&Layout::classic(), Method::Optimal),
        (&ten, Method::Optimal),
        (&thousand, Method::Constructive),
        (&thousand, Method::Shaker),
    ] {
        let (start, goals) = (deal(layout, 1), [Pattern::from(&layout.sorted())]);
        group.bench_function(format!("{method} {layout}"), |bencher| {
            bencher.iter(|| solve(layout, &start, &goals, method, &control).unwrap());
        });
    }
}

criterion_group!(benches, plans);
criterion_main!(benches);
