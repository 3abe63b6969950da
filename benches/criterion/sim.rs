//! Times whole trials of the survival game. The throughput is in zombie-steps.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use btlab_benches::sim::{PlainR3, medium_tiled, play_trial, r3};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use survival_sim::{Arena, Brain};

fn trials(criterion: &mut Criterion) {
    let (usual, tenfold) = (medium_tiled(1, 1), medium_tiled(5, 2));
    bench(criterion, "tree", &usual, &r3());
    bench(criterion, "plain", &usual, &PlainR3::default());
    bench(criterion, "tree_ten_times", &tenfold, &r3());
}

fn bench(criterion: &mut Criterion, name: &str, arena: &Arena, brain: &(impl Brain + Clone)) {
    let mut group = criterion.benchmark_group("sim");
    let steps = arena.zombies() as u64 * u64::from(arena.steps());
    group.sample_size(20).throughput(Throughput::Elements(steps));
    let mut seeds = (0..8).cycle();
    group.bench_function(name, |bencher| {
        bencher.iter(|| play_trial(arena, brain, seeds.next().unwrap_or(0)))
    });
}

criterion_group!(benches, trials);
criterion_main!(benches);
