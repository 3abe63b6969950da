//! Pareto fronts. A point is a list of costs, and lower costs are better.

/// Whether one point is nowhere worse than another, and somewhere better.
pub(crate) fn dominates(one: &[f64], other: &[f64]) -> bool {
    one != other && one.iter().zip(other).all(|(one, other)| one <= other)
}

/// The indices of the finite points that no other dominates. Of equal points, only the first is listed.
pub(crate) fn front(points: &[Vec<f64>]) -> Vec<usize> {
    let is_on_front = |&index: &usize| {
        let point = &points[index];
        point.iter().all(|cost| cost.is_finite())
            && !points[..index].contains(point)
            && !points.iter().any(|other| dominates(other, point))
    };
    (0..points.len()).filter(is_on_front).collect()
}

/// The distance from the lowest cost to the highest, or 0 for none.
pub(crate) fn range(costs: impl Iterator<Item = f64> + Clone) -> f64 {
    (costs.clone().fold(f64::MIN, f64::max) - costs.fold(f64::MAX, f64::min)).max(0.0)
}

/// The indices of up to `most` points: the front, and then the front of the rest. Each is [`spread`].
pub(crate) fn best_spread(points: &[Vec<f64>], most: usize) -> Vec<usize> {
    let (first, mut rest) = (front(points), points.to_vec());
    let is_taken = |point: &&mut Vec<f64>| first.iter().any(|&index| points[index] == **point);
    rest.iter_mut().filter(is_taken).for_each(|point| point.fill(f64::NAN));
    let second = front(&rest);
    [first, second].into_iter().flat_map(|layer| spread(points, layer)).take(most).collect()
}

/// The distance between two points, with each axis measured in its own unit.
pub(crate) fn distance(one: &[f64], other: &[f64], units: &[f64]) -> f64 {
    let steps = one.iter().zip(other).zip(units).map(|((one, other), unit)| (one - other) / unit);
    steps.map(|step| step * step).sum::<f64>().sqrt()
}

/// Orders some points so that the first few are evenly spread: the best on each axis, and then always the one that is
/// farthest from all before it.
pub(crate) fn spread(points: &[Vec<f64>], mut rest: Vec<usize>) -> Vec<usize> {
    let unit =
        |axis: usize| range(rest.iter().map(|&index| points[index][axis])).max(f64::MIN_POSITIVE);
    let (units, mut order) =
        (Vec::from_iter((0..points.first().map_or(0, Vec::len)).map(unit)), Vec::new());
    let best_on = |axis: usize| {
        rest.iter().copied().min_by(|&a, &b| points[a][axis].total_cmp(&points[b][axis]))
    };
    for end in Vec::from_iter((0..units.len()).filter_map(best_on)) {
        order.extend(rest.extract_if(.., |index| *index == end));
    }
    let gap = |order: &[usize], index: usize| {
        let gaps = order.iter().map(|&other| distance(&points[index], &points[other], &units));
        gaps.fold(f64::MAX, f64::min)
    };
    while let Some(place) =
        (0..rest.len()).max_by(|&a, &b| gap(&order, rest[a]).total_cmp(&gap(&order, rest[b])))
    {
        order.push(rest.remove(place));
    }
    order
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_front_lacks_beaten_and_repeated_points_and_spreads_from_its_ends() {
        let points = [[1, 9], [2, 8], [5, 5], [6, 5], [9, 1], [5, 5], [8, 2]];
        let points = points.map(|point| point.map(f64::from).to_vec());
        let front = super::front(&points);
        assert_eq!(front, [0, 1, 2, 4, 6]);
        assert_eq!(super::spread(&points, front)[..3], [0, 4, 2]);
    }
}
