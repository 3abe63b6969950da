//! Times one frame of each tick workload on each engine. The throughput is in ticks.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use btlab_benches::tick::{CASES, ENGINES};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

fn frames(criterion: &mut Criterion) {
    for (name, workload, agents) in CASES {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(20).throughput(Throughput::Elements(agents.into()));
        for (name, engine) in ENGINES {
            let mut crowd = None;
            group.bench_function(name, |bencher| {
                let crowd = crowd.get_or_insert_with(|| engine(workload, agents));
                bencher.iter(|| crowd.frame());
            });
        }
    }
}

criterion_group!(benches, frames);
criterion_main!(benches);
