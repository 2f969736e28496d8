//! Walks a hierarchy of any depth, which may have cycles, without recursion.

use std::sync::Arc;

use foldhash::HashMap;

/// Visits `root` and everything `above` it, each after all that is above it. Nodes that lie on a
/// common cycle are visited together (the path-based search for strong components).
pub(super) fn top_down<N>(
    root: &Arc<N>,
    mut above: impl FnMut(&N) -> Vec<Arc<N>>,
    mut visit: impl FnMut(&[Arc<N>]),
) {
    let first = above(root);
    if first.is_empty() {
        return visit(std::slice::from_ref(root));
    }
    // The nodes that were reached but not visited, and where each component starts among them.
    let (mut open, mut starts) = (vec![root.clone()], vec![0]);
    let mut places = HashMap::from_iter([(Arc::as_ptr(root), Some(0))]);
    let mut path = vec![(0, first.into_iter())];
    while let Some((place, rest)) = path.last_mut() {
        let place = *place;
        let Some(node) = rest.next() else {
            path.pop();
            if starts.pop_if(|start| *start == place).is_some() {
                visit(&open[place..]);
                places.extend(open.drain(place..).map(|node| (Arc::as_ptr(&node), None)));
            }
            continue;
        };
        match places.get(&Arc::as_ptr(&node)) {
            None => {
                places.insert(Arc::as_ptr(&node), Some(open.len()));
                starts.push(open.len());
                path.push((open.len(), above(&node).into_iter()));
                open.push(node);
            }
            Some(&Some(place)) => starts.truncate(starts.partition_point(|&start| start <= place)),
            Some(None) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diamond_is_visited_once_and_a_cycle_together() {
        let edges: [&[usize]; 6] = [&[1, 2], &[3], &[3], &[4], &[3, 5], &[]];
        let nodes: Vec<_> = (0..edges.len()).map(Arc::new).collect();
        let mut visits: Vec<Vec<usize>> = Vec::new();
        top_down(
            &nodes[0],
            |&node| edges[node].iter().map(|&above| nodes[above].clone()).collect(),
            |component| visits.push(component.iter().map(|node| **node).collect()),
        );
        assert_eq!(visits, [vec![5], vec![3, 4], vec![1], vec![2], vec![0]]);
    }
}
