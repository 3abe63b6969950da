//! Random trees of every kind of node, and random events.

use bt_runtime::Abort;
use proptest::prelude::*;

use crate::compare::Event;
use crate::spec::{ENDS, Kind, Spec};

pub(crate) fn events() -> impl Strategy<Value = Vec<Event>> {
    let event = prop_oneof![
        60 => (0..3u64).prop_map(Event::Tick), 15 => Just(Event::Snapshot),
        2 => Just(Event::Interrupt), 1 => Just(Event::Reset), 1 => Just(Event::Swap),
    ];
    prop::collection::vec(event, 1..80)
}

pub(crate) fn specs() -> impl Strategy<Value = Spec> {
    use Kind::*;
    let (time, flag) = (|| 0..5u64, any::<bool>);
    let abort = prop::sample::select(&[Abort::None, Abort::Own, Abort::Lower, Abort::Both][..]);
    let ends = || prop::sample::select(&ENDS[..]);
    let leaf = prop_oneof![
        30 => Just(Action), 8 => Just(Condition), 3 => flag().prop_map(Constant),
        4 => time().prop_map(Wait), 1 => Just(Interrupt),
        2 => (time(), time()).prop_map(|(least, more)| RandomWait(least, more)), 2 => Just(Write),
    ];
    let composite = prop_oneof![
        10 => Just(Chain(false)), 4 => Just(Chain(true)), 2 => flag().prop_map(Reactive),
        2 => (0..20u32, 0..20u32).prop_map(|(s, f)| Parallel(s, f)),
        1 => Just(Random), 1 => Just(Utility), 1 => Just(Switch), 1 => Just(RandomSequence),
        2 => (flag(), flag()).prop_map(|(yields, resets)| Memory(yields, resets)), 3 => flag().prop_map(Branching),
        1 => (0..4u32, 0..4u32, flag()).prop_map(|(s, f, repeats)| FullParallel(s, f, repeats)),
    ];
    let decorator = prop_oneof![
        12 => (flag(), abort).prop_map(|(negate, abort)| Guard(negate, abort)),
        1 => Just(Invert), 2 => flag().prop_map(Force), 1 => Just(UntilFailure), 1 => Just(Decorator),
        3 => (flag(), prop::option::of(0..4u32)).prop_map(|(on, count)| Loop(on, count)),
        6 => (0..5usize, time(), ends()).prop_map(|(which, t, ends)| [Cooldown(t, ends), TimeLimit(t), Delay(t), Service(t), Chance(t)][which]),
        1 => (0..4u32, ends()).prop_map(|(count, ends)| RunLimit(count, ends)), 1 => any::<Option<bool>>().prop_map(Once),
        1 => prop::option::of(0..4u32).prop_map(YieldingRepeat),
    ];
    let wrap = move |inner: BoxedStrategy<Spec>| {
        (inner, prop::collection::vec(decorator.clone(), 0..3)).prop_map(|(spec, kinds)| {
            kinds.into_iter().fold(spec, |child, kind| Spec(kind, vec![child]))
        })
    };
    wrap(leaf.prop_map(|kind| Spec(kind, vec![])).boxed()).prop_recursive(4, 60, 3, move |child| {
        wrap(
            (composite.clone(), prop::collection::vec(child, 0..5))
                .prop_map(|(kind, children)| Spec::fitted(kind, children))
                .boxed(),
        )
    })
}
