//! Checks the fast geometry against slow and obvious implementations.

use glam::Vec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::fan::{Ring, Surroundings};
use super::{Mesh, Pathfinder, Place, Rect, Sight, Sweep};
use crate::Map;
use crate::chance::Chance;

const FIELD: Rect = Rect { min: Vec2::ZERO, max: Vec2::new(30.0, 40.0) };

/// Obstacles on a coarse lattice, so that they often touch and overlap.
fn obstacles() -> impl Strategy<Value = Vec<Rect>> {
    let rect = (0..60u8, 0..80u8, 1..16u8, 1..16u8).prop_map(|(x, y, width, height)| {
        let half = |x: u8, y: u8| Vec2::new(x.into(), y.into()) / 2.0;
        Rect { min: half(x, y), max: half(x + width, y + height) }
    });
    prop::collection::vec(rect, 0..40)
}

fn corners(rect: &Rect) -> [Vec2; 4] {
    [rect.min, rect.max, rect.min.with_x(rect.max.x), rect.min.with_y(rect.max.y)]
}

/// Whether a line passes through the inside of a rectangle.
fn crosses(rect: Rect, from: Vec2, to: Vec2) -> bool {
    let sides = corners(&rect).map(|corner| (to - from).perp_dot(corner - from));
    rect.overlaps(Rect { min: from.min(to), max: from.max(to) })
        && sides.iter().any(|&side| side > 0.0)
        && sides.iter().any(|&side| side < 0.0)
}

fn is_clear(obstacles: &[Rect], margin: f32, from: Vec2, to: Vec2) -> bool {
    !obstacles.iter().any(|rect| crosses(rect.grown(margin), from, to))
}

fn path(mesh: &Mesh, from: Place, to: Place) -> Vec<Vec2> {
    let mut corners = [Vec2::ZERO; 200];
    let count = Pathfinder::new(mesh).corners(mesh, from, to, &mut corners);
    [&[from.at], &corners[..count], &[to.at]].concat()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn sight_agrees_with_trying_every_obstacle(obstacles in obstacles(), seed: u64) {
        let (sight, mut chance) = (Sight::new(FIELD, &obstacles), Chance::new(seed));
        for _ in 0..100 {
            let from = FIELD.max * Vec2::new(chance.unit(), chance.unit());
            let to = FIELD.clamp(from + chance.in_disc() * 40.0 * chance.unit());
            let (surely, maybe) = (is_clear(&obstacles, 1e-3, from, to), is_clear(&obstacles, -1e-3, from, to));
            prop_assert!(surely != maybe || sight.is_clear(from, to) == surely);
        }
    }

    #[test]
    fn a_fan_agrees_with_trying_every_line(obstacles in obstacles(), seed: u64) {
        let mut chance = Chance::new(seed);
        let from = FIELD.max * Vec2::new(chance.unit(), chance.unit());
        let ring = Ring::new(|i| crate::tuning::direction(22.5 * i as f64)).placed(from, 6.0);
        let near = Surroundings::new(FIELD, &obstacles, 6.5);
        let blocked = ring.blocked(from, Rect::around(from, 6.0), near.of(from), 0.5);
        for (index, to) in (0..16).map(|i| (i, ring.point(i))) {
            let surely = is_clear(&obstacles, 0.501, from, to);
            let maybe = is_clear(&obstacles, 0.499, from, to);
            prop_assert!(surely != maybe || (blocked >> index & 1 == 0) == surely);
            prop_assert_eq!(ring.inside(FIELD) >> index & 1 == 1, FIELD.contains(to));
        }
    }

    #[test]
    fn no_stride_ends_inside_or_beyond_an_obstacle(obstacles in obstacles(), seed: u64) {
        let (mesh, mut chance) = (Mesh::new(FIELD, &obstacles).unwrap(), Chance::new(seed));
        let start = mesh.random_place(&mut chance);
        let mut place = start;
        for _ in 0..300 {
            place = mesh.slide(place, place.at + chance.in_disc() * 10.0).0;
            prop_assert!(FIELD.contains(place.at) && mesh.connected(start, place));
            prop_assert!(!obstacles.iter().any(|rect| rect.overlaps(Rect::around(place.at, 0.0))));
        }
    }

    #[test]
    fn a_path_crosses_no_obstacle(obstacles in obstacles(), seed: u64) {
        let (mesh, mut chance) = (Mesh::new(FIELD, &obstacles).unwrap(), Chance::new(seed));
        for _ in 0..20 {
            let (from, to) = (mesh.random_place(&mut chance), mesh.random_place(&mut chance));
            if mesh.connected(from, to) {
                let path = path(&mesh, from, to);
                prop_assert!(path.windows(2).all(|leg| is_clear(&obstacles, -1e-3, leg[0], leg[1])));
            }
        }
    }

    #[test]
    fn a_sweep_finds_what_trying_every_body_finds(seed: u64, field in [10f32..400.0, 10f32..400.0], count in 1..150usize, distance in 1f32..70.0) {
        let (mut chance, field, mut bookmark) = (Chance::new(seed), Vec2::from(field), 0);
        let mut scatter = || Vec::from_iter((0..count).map(|_| (field + 2.0) * Vec2::new(chance.unit(), chance.unit()) - 1.0));
        let mut sweep = Sweep::new(field, scatter().into_iter());
        for bodies in [scatter(), scatter()] {
            let (mut pairs, mut near) = (Vec::new(), Vec::new());
            sweep.update(&bodies, |&at| at);
            sweep.pairs(distance, &mut pairs);
            sweep.near(bodies[0], distance, &mut bookmark, |body| near.push(body));
            // A distance that differs from the limit only by rounding may count either way.
            let is_within = |a: usize, b: usize, share: f32| bodies[a].distance(bodies[b]) < share * distance;
            let pairs = pairs.iter().map(|pair| pair.bodies.map(|body| body as usize));
            let mut pairs = Vec::from_iter(pairs.map(|[a, b]| (a.min(b), a.max(b))));
            prop_assert!(pairs.iter().all(|&(a, b)| is_within(a, b, 1.42)) && near.iter().all(|&body| is_within(0, body, 1.001)));
            pairs.retain(|&(a, b)| is_within(a, b, 0.999));
            near.retain(|&body| is_within(0, body, 0.999));
            pairs.sort_unstable();
            near.sort_unstable();
            let all_pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
            prop_assert_eq!(pairs, Vec::from_iter(all_pairs.filter(|&(a, b)| is_within(a, b, 0.999))));
            prop_assert_eq!(near, Vec::from_iter((0..count).filter(|&body| is_within(0, body, 0.999))));
        }
    }
}

/// The length of the shortest path, by Dijkstra's method over every corner.
fn shortest(obstacles: &[Rect], from: Vec2, to: Vec2) -> f32 {
    let points = obstacles.iter().flat_map(corners).chain([to]);
    let mut open: Vec<_> = points.map(|at| (at, f32::INFINITY)).collect();
    let mut here = (from, 0.0);
    while here.0 != to {
        for (at, length) in
            open.iter_mut().filter(|(at, _)| is_clear(obstacles, -1e-3, here.0, *at))
        {
            *length = length.min(here.1 + here.0.distance(*at));
        }
        let nearest = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1)).unwrap();
        here = open.swap_remove(nearest);
    }
    here.1
}

#[test]
fn paths_on_the_default_map_are_on_average_within_three_percent_of_the_shortest() {
    let map = Map::builtin("medium").unwrap();
    let obstacles: Vec<Rect> = map.obstacles.iter().map(|rect| rect.grown(0.42)).collect();
    let mesh = Mesh::new(Rect { min: Vec2::ZERO, max: map.size }.grown(-0.42), &obstacles).unwrap();
    let mut chance = Chance::new(1);
    let detours = (0..100).map(|_| {
        let (from, to) = (mesh.random_place(&mut chance), mesh.random_place(&mut chance));
        let length: f32 = path(&mesh, from, to).windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        length / shortest(&obstacles, from.at, to.at)
    });
    let mean = detours.sum::<f32>() / 100.0;
    assert!((1.0..1.03).contains(&mean), "{mean}");
}

#[test]
fn spawns_are_uniform_over_free_space() {
    let wall = Rect { min: Vec2::new(3.0, 0.0), max: Vec2::new(21.0, 40.0) };
    let (mesh, mut chance) = (Mesh::new(FIELD, &[wall]).unwrap(), Chance::new(1));
    let on_narrow_side = (0..4000).filter(|_| mesh.random_place(&mut chance).at.x <= 3.0).count();
    assert!((900..1100).contains(&on_narrow_side), "{on_narrow_side}");
}
