//! Maps, and reading them from KDL.

use bt_chromosome::{Diagnostic, Location, Node, Source};
use glam::Vec2;

use crate::rules::MAX_BODIES;
use crate::space::Rect;

const VERSION: u32 = 1;

/// The maximum width or height. Positions are `f32`, which cannot resolve millimetres beyond this
/// distance.
const MAX_SIDE_M: f64 = 10_000.0;

const BUILTIN: [(&str, &str); 3] = [
    ("small", include_str!("../data/maps/small.kdl")),
    ("medium", include_str!("../data/maps/medium.kdl")),
    ("large", include_str!("../data/maps/large.kdl")),
];

/// A walled field with waypoints and rectangular obstacles, which may overlap. Use one of the
/// [built-in maps](Self::builtin), or [parse](Self::parse) one from KDL like this. Lengths are in
/// metres, measured from the top left corner.
///
/// ```kdl
/// size width=26 height=24
/// zombies 20
/// obstacle x=3 y=4 width=6 height=2.4
/// waypoint x=12 y=6
/// ```
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) size: Vec2,
    pub(crate) zombies: usize,
    pub(crate) obstacles: Vec<Rect>,
    pub(crate) waypoints: Vec<(Vec2, Option<Location>)>,
    /// The place in the file that gives the size, for errors about the whole map.
    pub(crate) location: Option<Location>,
}

impl Map {
    /// Lists the names of the paper's maps.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        BUILTIN.into_iter().map(|(name, _)| name)
    }

    /// Returns the paper's map with this name: `small`, `medium` or `large`.
    pub fn builtin(name: &str) -> Option<Self> {
        let (_, text) = BUILTIN.into_iter().find(|(builtin, _)| *builtin == name)?;
        Self::parse(&Source::new(&format!("<{name} map>"), text)).ok()
    }

    /// Parses a map from KDL. An error names the line that caused it.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let nodes = Node::parse_all(source)?;
        let sole = |name: &str| {
            let mut named = nodes.iter().filter(|node| node.name() == name);
            match (named.next(), named.next()) {
                (_, Some(again)) => Err(again.error(format!("`{name}` is given twice"))),
                (first, None) => Ok(first),
            }
        };
        if let Some(node) = sole("version")? {
            Diagnostic::check_version("map", count(node, i64::MAX)?.unsigned_abs(), VERSION)
                .map_err(|error| error.at(node.location().cloned()))?;
        }
        let known = ["version", "size", "zombies", "obstacle", "waypoint"];
        if let Some(node) = nodes.iter().find(|node| !known.contains(&node.name())) {
            return Err(
                Diagnostic::unknown("map entry", node.name(), known).at(node.location().cloned())
            );
        }
        let needed = |name: &str, example: &str| {
            let missing = || Diagnostic::error(format!("the map needs a line such as `{example}`"));
            sole(name)?.ok_or_else(|| missing().at(source.location(0)))
        };
        let size = needed("size", "size width=26 height=24")?;
        let mut map = Self {
            size: numbers(size, ["width", "height"])?.into(),
            zombies: count(needed("zombies", "zombies 20")?, MAX_BODIES as i64)? as usize,
            obstacles: Vec::new(),
            waypoints: Vec::new(),
            location: size.location().cloned(),
        };
        nodes.iter().try_for_each(|node| map.add(node))?;
        Ok(map)
    }

    fn add(&mut self, node: &Node) -> Result<(), Diagnostic> {
        if node.name() == "obstacle" {
            let [x, y, width, height] = numbers(node, ["x", "y", "width", "height"])?;
            let obstacle = Rect { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) };
            if !obstacle.overlaps(Rect { min: Vec2::ZERO, max: self.size }) {
                return Err(node.error("the obstacle lies outside the map"));
            }
            self.obstacles.push(obstacle);
        } else if node.name() == "waypoint" {
            self.waypoints.push((numbers(node, ["x", "y"])?.into(), node.location().cloned()));
        }
        Ok(())
    }

    /// Returns the width and the height, in metres.
    pub fn size(&self) -> [f32; 2] {
        self.size.into()
    }

    /// Lists each obstacle as `[x, y, width, height]`.
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = [f32; 4]> {
        self.obstacles.iter().map(|rect| [rect.min.x, rect.min.y, rect.size().x, rect.size().y])
    }

    /// Lists each waypoint as `[x, y]`.
    pub fn waypoints(&self) -> impl ExactSizeIterator<Item = [f32; 2]> {
        self.waypoints.iter().map(|&(at, _)| at.into())
    }
}

/// Reads the single integer argument of a node such as `zombies 20`.
fn count(node: &Node, most: i64) -> Result<i64, Diagnostic> {
    let count = match (node.arguments(), node.properties().next(), node.children()) {
        ([value], None, []) => value.as_integer(),
        _ => None,
    };
    count.filter(|count| (1..=most).contains(count)).ok_or_else(|| {
        node.error(format!("`{}` takes one whole number from 1 to {most}", node.name()))
    })
}

/// Reads a node's numeric properties. The node must have exactly the ones in `names`.
fn numbers<const N: usize>(node: &Node, names: [&str; N]) -> Result<[f32; N], Diagnostic> {
    if let Some((name, _)) = node.properties().find(|(name, _)| !names.contains(name)) {
        return Err(Diagnostic::unknown("property", name, names).at(node.location().cloned()));
    }
    let usage = || node.error(format!("`{}` takes {}=…", node.name(), names.join("=… ")));
    if !(node.arguments().is_empty() && node.children().is_empty()) {
        return Err(usage());
    }
    let mut numbers = [0.0; N];
    for (number, name) in numbers.iter_mut().zip(names) {
        let least = if let "x" | "y" = name { -MAX_SIDE_M } else { 0.01 };
        let value = node.property(name).ok_or_else(usage)?;
        let Some(valid) = value.as_float().filter(|x| (least..=MAX_SIDE_M).contains(x)) else {
            let range = format!("from {least} to {MAX_SIDE_M}");
            return Err(node.error(format!("`{name}` must be a number {range}, not {value}")));
        };
        *number = valid as f32;
    }
    Ok(numbers)
}
