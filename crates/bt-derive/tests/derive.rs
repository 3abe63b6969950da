//! A game that uses every mark, from its library to its ticks.
#![cfg(feature = "world")]

use bt_derive::chromosome::{Library, compile_to_bytes};
use bt_derive::runtime::{Agent, Directive, Exit, Game, Status};
use bt_derive::world::{Cast, Ending, Failure, Stepped, Trial, World};
use bt_derive::{Choice, Keys, Nodes, Record, nodes, stepped};

#[derive(Clone, Copy, Debug, Default, PartialEq, Choice)]
enum Mood {
    #[default]
    AtEase,
    #[choice(name = "angry")]
    Furious,
}

#[derive(Clone, Default, Keys)]
struct Board {
    #[key(0..=100)]
    health: u8,
    #[key(writable)]
    mood: Option<Mood>,
}

#[derive(Clone, Default)]
struct Troll {
    board: Board,
    frame: u64,
    log: Vec<String>,
}

#[nodes(Op, keys(club))]
impl Game for Troll {
    type Memory = u32;

    fn now(&self) -> u64 {
        self.frame
    }

    fn random(&mut self) -> u32 {
        0
    }

    #[blackboard]
    fn board(&mut self) -> &mut Board {
        &mut self.board
    }

    /// Is it hurt
    /// this badly?
    ///
    /// Only programmers read this.
    #[condition(tests(health))]
    fn is_hurt(&self, #[param(1..=99, default = 50, positional)] below: u8) -> bool {
        self.board.health < below
    }

    #[action(name = "smash", reads(club))]
    fn hit(
        &mut self,
        ticks: &mut u32,
        #[param(default = Mood::Furious)] mood: Mood,
        #[param(default = "Ha")] cry: &str,
    ) -> Status {
        *ticks += 1;
        self.log.push(format!("{cry} {} {ticks}", mood.word()));
        Status::Running
    }

    #[exit(hit, patient)]
    fn stop(&mut self, reason: Exit) {
        self.log.push(format!("{reason:?}"));
    }

    #[decorator]
    fn patient(&self, ticks: &mut u32) -> Directive {
        *ticks += 1;
        if *ticks > 2 { Directive::Fail } else { Directive::Continue }
    }

    #[service(writes(club))]
    fn grab(&mut self) {
        self.log.push("grab".into());
    }

    #[chooser]
    fn last(&self, children: usize) -> Option<usize> {
        children.checked_sub(1)
    }

    #[scorer]
    fn rising(&self, child: usize) -> f32 {
        child as f32
    }
}

#[test]
fn the_library_is_the_one_that_a_user_would_write() {
    let written = r#"
        key health integer min=0 max=100 sensed=#true
        key mood choice at_ease angry
        key club
        condition is_hurt about="Is it hurt this badly?" { integer below min=1 max=99 default=50 positional=#true; tests health }
        action smash { choice mood at_ease angry default=angry; text cry default=Ha; reads club }
        decorator patient; service grab { writes club }; chooser last; scorer rising"#;
    assert_eq!(Op::library().to_string(), written.parse::<Library>().unwrap().to_string());
}

#[test]
fn a_tree_and_its_compiled_file_call_the_same_methods() {
    let text = "sequence {
        set mood angry; is_hurt; compare health is 7
        service grab interval=9 { switch last { fail; utility_selector rising { fail; patient { smash cry=Ho } } } }
    }";
    let tree = text.parse().unwrap();
    let bytes = compile_to_bytes(&tree, Op::library()).unwrap();
    for compiled in [Op::compile(&tree).unwrap(), Op::load(&bytes).unwrap()] {
        let (mut agent, mut troll) = (Agent::new(&compiled), Troll::default());
        troll.board.health = 7;
        assert_eq!(
            [(); 3].map(|()| agent.tick(&mut troll)),
            [Status::Running, Status::Running, Status::Failure]
        );
        assert_eq!(troll.log, ["grab", "Ho angry 1", "Ho angry 2", "Aborted", "Failed"]);
        assert_eq!(troll.board.mood, Some(Mood::Furious));
    }
}

#[test]
fn a_file_for_another_version_of_the_game_is_refused_by_name() {
    let older: Library = "key health boolean; action dance; action is_hurt".parse().unwrap();
    for (text, says) in
        [("dance", "`dance`"), ("is_hurt", "`is_hurt`"), ("is_set health", "another type")]
    {
        let error =
            Op::load(&compile_to_bytes(&text.parse().unwrap(), &older).unwrap()).unwrap_err();
        assert!(error.to_string().contains(says), "{error}");
    }
}

#[derive(Record)]
struct Brawl {
    aborts: usize,
    is_over: bool,
}

#[derive(Clone)]
struct Cave;

#[stepped(role = "troll")]
impl Stepped for Cave {
    type Episode = Troll;

    fn begin(&self, _: &str, _: u64) -> Result<Troll, Failure> {
        Ok(Troll::default())
    }

    fn step(&self, troll: &mut Troll) -> Result<Option<Ending>, Failure> {
        troll.frame += 1;
        Ok((troll.frame == 10).then_some(Ending::Won))
    }

    fn interrupts(&self, troll: &Troll) -> bool {
        troll.frame.is_multiple_of(3)
    }

    fn measure(&self, troll: &Troll) -> Brawl {
        Brawl {
            aborts: troll.log.iter().filter(|call| *call == "Aborted").count(),
            is_over: troll.frame == 10,
        }
    }
}

#[test]
fn a_stepped_game_is_a_whole_world_and_can_interrupt_its_agent() {
    let game = Cave.describe();
    assert!(game.stepper().is_some());
    assert_eq!(Vec::from_iter(game.role().measures().names()), ["aborts", "is_over"]);
    let trial =
        Trial::new(0.into(), 0, "default", [Cast::new("troll", [&"smash".parse().unwrap()])]);
    assert_eq!(Vec::from_iter(Cave.play(&trial).unwrap().records("troll")), [[3.0, 1.0]]);
}
