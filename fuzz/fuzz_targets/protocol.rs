//! All that a game in another process can send: a hello, and then a line for each trial of a search.
#![no_main]

use std::io::Cursor;

use bt_evolve::fitness::{Fitness, Term};
use bt_evolve::{Ask, AskTell, Description, Experiment, External, Role, Search, Starter};
use bt_world::protocol::{read_answer, read_hello, read_line, trial_line};

const NODES: &str = "action row; condition is_wet { float level min=0 max=1 }
    mapped { selector; sequence; row }; generated { guard is_wet { float level min=0 max=1 } }";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut stream = Cursor::new(bytes);
    let mut lines = std::iter::from_fn(|| {
        let mut line = Vec::new();
        read_line(&mut stream, &mut line).ok().map(|()| line)
    });
    let Some(Ok(declared)) = lines.next().map(|line| read_hello(&line)) else { return };
    let game = Description::new(Role::new(
        "agent",
        1,
        NODES.parse().unwrap(),
        ["strokes"].into_iter().collect(),
    ));
    _ = (declared.check_fit(&game), declared.description());
    let starter = External::starter_of(declared.clone(), &Starter::new("fitness.size = -1"));
    _ = Experiment::load_over::<External>(starter, None, &[]);

    let fitness = Fitness::new().with_term("strokes", Term::new("strokes", 1.0));
    let mut search =
        Search::new(Experiment::new(game.clone(), "row".parse().unwrap(), fitness)).unwrap();
    // Each line answers several trials, so that a short input reaches the replays of its traces.
    for line in Vec::from_iter(lines).iter().cycle().take(40) {
        let Ask::Trial(trial) = search.ask() else { return };
        trial_line(&game, &trial).unwrap();
        let answer = read_answer(line, &trial.clone().with_id(0.into()), &game, &declared);
        assert!(answer.iter().all(|outcome| outcome.check(game.role(), 1).is_ok()));
        _ = search.tell(trial.id(), answer);
    }
});
