//! Shortest plans, lists of problems, and the general planners on a large layout.

use criterion::{Criterion, criterion_group, criterion_main};
use inglenook::Control;
use inglenook::plan::{Method, Problems, deal, solve};
use inglenook::puzzle::{Layout, Pattern};

fn plans(criterion: &mut Criterion) {
    let control = Control::default();
    let ten = Layout::inglenook(10, 3, &[4, 4, 5]).unwrap();
    let thirteen = Layout::inglenook(13, 4, &[5, 5, 5]).unwrap();
    let cards = Layout::cards(20, &[20; 10]).unwrap();
    let thousand = Layout::inglenook(1000, 20, &[500, 500, 481]).unwrap();
    let mut group = criterion.benchmark_group("solve");
    group.sample_size(10);
    for (layout, method) in [
        (&Layout::classic(), Method::Optimal),
        (&ten, Method::Optimal),
        (&thirteen, Method::Optimal),
        (&cards, Method::Optimal),
        (&thousand, Method::Constructive),
        (&thousand, Method::Shaker),
    ] {
        let start = deal(layout, 1);
        let goals = [Pattern::from(&deal(layout, 2))];
        group.bench_function(format!("{method} {layout}"), |bencher| {
            bencher.iter(|| solve(layout, &start, &goals, method, &control).unwrap());
        });
    }
    group.bench_function(format!("10,000 problems {ten}"), |bencher| {
        bencher.iter(|| {
            let mut problems = Problems::new(&ten);
            let goals = [ten.default_goal()];
            (0..10_000).for_each(|seed| problems.push(&deal(&ten, seed), &goals).unwrap());
            problems.solve(false, &control, |_, _| Ok(())).unwrap();
        });
    });
}

criterion_group!(benches, plans);
criterion_main!(benches);
