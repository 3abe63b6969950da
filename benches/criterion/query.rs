//! Times a nearest-neighbor query on 6,000 cases of 7 attributes, with the index and with a linear
//! scan.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use bt_imitate::Policy;
use btlab_benches::query::{Scan, Workload};
use criterion::{Criterion, criterion_group, criterion_main};

fn queries(criterion: &mut Criterion) {
    for Workload { name, cases, queries } in [Workload::demonstration(), Workload::scattered()] {
        let (index, mut scan) = (Policy::new(&cases), Scan::new(&cases));
        let mut queries = queries.iter().cycle();
        criterion
            .benchmark_group(name)
            .bench_function("index", |timer| {
                timer.iter(|| queries.next().map(|at| index.choose(at)))
            })
            .bench_function("scan", |timer| timer.iter(|| queries.next().map(|at| scan.choose(at))))
            .bench_function("build", |timer| timer.iter(|| Policy::new(&cases)));
    }
}

criterion_group!(benches, queries);
criterion_main!(benches);
