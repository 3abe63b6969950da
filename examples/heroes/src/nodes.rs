//! The heroes' nodes in compiled form, and the function that binds them by name.

use bt_lab::evolve::chromosome::{Call, Diagnostic, Library, Node};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Behavior {
    Fear,
    Attack,
    Treasure,
    Shopping,
    Wandering,
}

impl Behavior {
    const ALL: [Self; 5] =
        [Self::Fear, Self::Attack, Self::Treasure, Self::Shopping, Self::Wandering];
    pub(crate) const NAMES: [&str; 5] = ["fear", "attack", "treasure", "shopping", "wandering"];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Sought {
    Refuge,
    Monster,
    Chest,
    Market,
    Anywhere,
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    /// The scorer of a utility selector, with the appetite for each child.
    Desire(Vec<f32>),
    Behavior(Behavior),
    IsScared {
        courage: f32,
    },
    IsWounded,
    Find(Sought),
    Go,
    Fight,
    Open,
    Buy,
    Hide,
    DrinkPotion,
}

pub(crate) fn bind(call: Call<'_>, library: &Library) -> Result<Op, Diagnostic> {
    let appetite = |child: &Node| library.value(child, "appetite")?.as_float();
    Ok(match call.name() {
        "desire" => {
            let appetites = call.node().children().iter().map(appetite);
            Op::Desire(appetites.map(|value| value.unwrap_or(0.0) as f32).collect())
        }
        "behavior" => {
            let name = call.text("name")?;
            let unknown = || Diagnostic::unknown("behavior", name, Behavior::NAMES);
            let named = Behavior::ALL.into_iter().find(|behavior| behavior.name() == name);
            Op::Behavior(named.ok_or_else(unknown)?)
        }
        "is_scared" => Op::IsScared { courage: call.float("courage")? as f32 },
        "is_wounded" => Op::IsWounded,
        "find" => Op::Find(match call.text("what")? {
            "refuge" => Sought::Refuge,
            "monster" => Sought::Monster,
            "chest" => Sought::Chest,
            "market" => Sought::Market,
            _ => Sought::Anywhere,
        }),
        "go" => Op::Go,
        "fight" => Op::Fight,
        "open" => Op::Open,
        "buy" => Op::Buy,
        "hide" => Op::Hide,
        "drink_potion" => Op::DrinkPotion,
        other => return Err(Diagnostic::error(format!("a hero cannot `{other}`"))),
    })
}
