//! Draws the tracks of one trial as SVG: `draw TREE.kdl [MAP [SEED [SECONDS]]] > trial.svg`.
//!
//! Zombies are green, and red while they have a target. Humans are blue, with a ring where they died.

use std::error::Error;

use bt_chromosome::{Document, Source};
use survival_sim::{Arena, Figure, Map, Rules, Simulation, TreeBrain};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let argument = |index: usize, default| arguments.get(index).map_or(default, String::as_str);
    let tree = arguments.first().ok_or("usage: draw TREE.kdl [MAP [SEED [SECONDS]]]")?;
    let tree = survival_sim::compile(&Document::read(tree)?.link()?)?;
    let map = argument(1, "medium");
    let map = Map::builtin(map).map_or_else(|| Map::parse(&Source::read(map.as_ref())?), Ok)?;
    let mut rules = Rules::default();
    rules.trial_seconds = argument(3, "15").parse()?;
    let arena = Arena::new(&map, &rules)?;
    let brains = vec![TreeBrain::new(&tree); arena.zombies()];
    let mut trial = Simulation::new(&arena, brains, argument(2, "1").parse()?);

    draw_map(&map);
    let mut before: Vec<Figure> = trial.zombies().chain(trial.humans()).collect();
    while trial.step() {
        let zombies =
            trial.zombies().map(|zombie| (zombie, if zombie.alert { "#d33" } else { "#4a4" }));
        let figures = zombies.chain(trial.humans().map(|human| (human, "#36d")));
        for (before, (now, colour)) in before.iter_mut().zip(figures) {
            draw_step(std::mem::replace(before, now), now, colour);
        }
    }
    for Figure { position: [x, y], .. } in trial.zombies() {
        println!(r##"<circle cx="{x}" cy="{y}" r="{}" fill="#262"/>"##, rules.body_radius);
    }
    println!("</svg>");
    Ok(())
}

fn draw_map(map: &Map) {
    let [width, height] = map.size();
    println!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" stroke-width="0.1">"#
    );
    println!(r##"<rect width="{width}" height="{height}" fill="#fff" stroke="#000"/>"##);
    for [x, y, width, height] in map.obstacles() {
        println!(r##"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#999"/>"##);
    }
    for [x, y] in map.waypoints() {
        println!(r##"<circle cx="{x}" cy="{y}" r="0.2" fill="#ea0"/>"##);
    }
}

fn draw_step(before: Figure, now: Figure, colour: &str) {
    let ([x0, y0], [x, y]) = (before.position, now.position);
    if before.alive {
        println!(r#"<path d="M{x0:.2} {y0:.2}L{x:.2} {y:.2}" stroke="{colour}"/>"#);
    }
    if before.alive && !now.alive {
        println!(r##"<circle cx="{x}" cy="{y}" r="0.7" fill="none" stroke="#000"/>"##);
    }
}
