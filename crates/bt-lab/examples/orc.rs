//! An orc fights a scripted knight. Each of its actions costs stamina, and fails without it.
use bt_derive::{Keys, Record, nodes, runtime::Game, stepped};
use bt_lab::evolve::{Ending, Failure, Starter, Stepped, operators::Random};

const EXPERIMENT: &str = "evolution = { start = 'start.kdl', trials = 3000 }
    fitness = { damage = 1, died = -50, size = -1 }";
const START: &str = "selector {
    guard compare health below 30 { sequence { walk -1; block } }
    guard compare gap above 3 { selector { cooldown 2 after=success { strike 1 }; walk 1 } }
    guard compare stamina at_least 5 { sequence { strike 3; strike 1 } }
    block }";

#[derive(Clone, Default, Keys)]
struct Orc {
    #[key(0.0..=100.0)]
    health: f32,
    #[key(0.0..=10.0)]
    stamina: f32,
    #[key(1.0..=10.0)]
    gap: f32,
    #[key]
    blow_is_coming: bool,
    damage: u32,
    frame: u64,
    seed: u64,
}

#[nodes(Op, blackboard)]
impl Game for Orc {
    fn now(&self) -> u64 {
        self.frame * 250_000
    }
    fn random(&mut self) -> u32 {
        self.seed = Random::new(self.seed).bits();
        self.seed as u32
    }
    /// Steps toward the knight, or back.
    #[action]
    fn walk(&mut self, #[param(-1.0..=1.0, positional)] metres: f32) -> Option<()> {
        self.spend(0.5).map(|()| self.gap = (self.gap - metres).clamp(1.0, 10.0))
    }
    /// Swings the axe, which reaches 4 metres.
    #[action]
    fn strike(&mut self, #[param(1..=3, default = 2, positional)] force: u32) -> Option<()> {
        self.spend(force as f32).map(|()| self.damage += force * force * u32::from(self.gap <= 4.0))
    }
    /// Wards off the blow that is coming.
    #[action]
    fn block(&mut self) -> Option<()> {
        self.spend(1.0).map(|()| self.blow_is_coming = false)
    }
}

impl Orc {
    fn spend(&mut self, cost: f32) -> Option<()> {
        (self.stamina >= cost).then(|| self.stamina -= cost)
    }
}

#[derive(Record)]
struct Fight {
    damage: u32,
    died: bool,
}

#[derive(Clone, Default)]
struct Duel;

#[stepped(role = "orc", starter = Starter::new(EXPERIMENT).with_file("start.kdl", START))]
impl Stepped for Duel {
    type Episode = Orc;

    fn begin(&self, _case: &str, seed: u64) -> Result<Orc, Failure> {
        Ok(Orc { health: 100.0, stamina: 10.0, gap: 10.0, seed, ..Orc::default() })
    }
    /// The knight lands the blow that he has raised, comes nearer, and may raise another.
    fn step(&self, orc: &mut Orc) -> Result<Option<Ending>, Failure> {
        orc.health -= if orc.blow_is_coming && orc.gap <= 2.0 { 25.0 } else { 0.0 };
        (orc.gap, orc.stamina) = ((orc.gap - 0.5).max(1.0), (orc.stamina + 0.5).min(10.0));
        (orc.blow_is_coming, orc.frame) = (orc.random().is_multiple_of(6), orc.frame + 1);
        let ending = if orc.health > 0.0 { Ending::Won } else { Ending::Lost };
        Ok((orc.frame == 240 || ending == Ending::Lost).then_some(ending))
    }
    fn measure(&self, orc: &Orc) -> Fight {
        Fight { damage: orc.damage, died: orc.health <= 0.0 }
    }
}

fn main() -> std::process::ExitCode {
    bt_lab::main::<Duel>()
}
