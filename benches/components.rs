//! Counting components from the loop group, and listing designs.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use inglenook::graph::LoopGroup;
use inglenook::puzzle::Layout;
use inglenook::{Control, theory};

fn loop_group(criterion: &mut Criterion) {
    let control = Control::default();
    for layout in [
        Layout::inglenook(8, 3, &[3, 3, 5]),
        Layout::inglenook(60, 10, &[25, 26, 30]),
        Layout::inglenook(60, 20, &[20, 20, 60]),
        Layout::cards(1000, &[999, 999, 1]),
    ] {
        let layout = layout.unwrap();
        criterion.bench_function(&format!("components {layout}"), |bencher| {
            bencher.iter(|| LoopGroup::new(&layout, &control).unwrap().components());
        });
    }
}

fn design(criterion: &mut Criterion) {
    criterion.bench_function("design -w 100 -H 10 -s 5", |bencher| {
        bencher.iter(|| theory::minimal_sidings(black_box(100), 10, 5).unwrap());
    });
}

criterion_group!(benches, loop_group, design);
criterion_main!(benches);
