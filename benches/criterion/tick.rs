//! Times one frame of each tick workload on each engine. The throughput is in ticks.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use btlab_benches::tick::{CASES, Engine};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

fn frames(criterion: &mut Criterion) {
    for (name, workload, agents) in CASES {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(20).throughput(Throughput::Elements(agents.into()));
        for engine in Engine::ALL {
            let mut crowd = None;
            group.bench_function(format!("{engine:?}").to_lowercase(), |bencher| {
                let crowd = crowd.get_or_insert_with(|| engine.crowd(workload, agents));
                bencher.iter(|| crowd.frame());
            });
        }
    }
}

criterion_group!(benches, frames);
criterion_main!(benches);
