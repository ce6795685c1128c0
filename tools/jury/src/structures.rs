//! The usual parts of an input, made from [`Choices`]. Each item keeps its choices together, so that shrinking can
//! drop it.

use crate::Choices;
use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

/// An undirected graph with no loops and no repeated edges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// How many vertices it has. They are numbered from 1.
    pub vertices: usize,
    /// The two ends of each edge.
    pub edges: Vec<(usize, usize)>,
}

impl Graph {
    /// Formats each edge as a line.
    pub fn edge_lines(&self) -> String {
        self.edges.iter().map(|(from, to)| format!("{from} {to}\n")).collect()
    }
}

/// How a random tree picks its parents. This is not recorded, so one shape can shrink to another.
#[derive(Clone, Copy)]
enum Shape {
    Path,
    Star,
    Deep,
    Any,
}

impl Choices {
    /// The numbers from 1 to a length that is drawn as by `list`, in any order. It shrinks toward ascending order.
    pub fn permutation(&mut self, len: RangeInclusive<usize>) -> Vec<usize> {
        let mut values = Vec::new();
        self.list(len, |choices| choices.extend_permutation(&mut values));
        values
    }

    /// A list of different integers, no longer than `values` allows. It shrinks toward the lowest ones.
    ///
    /// # Panics
    /// There are fewer values than the least length, or as `int` does.
    pub fn distinct<T>(&mut self, len: RangeInclusive<usize>, values: RangeInclusive<T>) -> Vec<T>
    where
        T: Copy + TryInto<i128> + TryFrom<i128>,
    {
        let wide = |end: &T| (*end).try_into().ok().expect("a range must fit in 64 bits");
        let (mut next, high): (i128, i128) = (wide(values.start()), wide(values.end()));
        let available = usize::try_from((high - next + 1).max(0)).unwrap_or(usize::MAX);
        assert!(*len.start() <= available, "the range {next}..={high} has fewer than {} values", len.start());
        // This is a Fisher-Yates shuffle that stores only the places that it has changed.
        let mut moved = HashMap::new();
        self.list(*len.start()..=available.min(*len.end()), |choices| {
            let place = next + choices.int(0..=high - next);
            let displaced = moved.get(&next).copied().unwrap_or(next);
            let value = moved.insert(place, displaced).unwrap_or(place);
            next += 1;
            T::try_from(value).ok().expect("the value lies in the range")
        })
    }

    /// A word that often uses only the first few letters of the alphabet. It shrinks toward the first letter.
    ///
    /// # Panics
    /// The alphabet is empty.
    pub fn word(&mut self, len: RangeInclusive<usize>, alphabet: &str) -> String {
        let letters: Vec<char> = alphabet.chars().collect();
        let last = letters.len().checked_sub(1).expect("the alphabet is empty") as u64;
        let reach = self.unrecorded(|rng| if rng.bool() { last } else { rng.u64(0..=2).min(last) }).unwrap_or(last);
        self.list(len, |choices| letters[choices.choose(last, |rng, _| rng.u64(0..=reach)) as usize])
            .into_iter()
            .collect()
    }

    /// A tree with shuffled labels and at least one vertex. It is often a path, a star or otherwise deep.
    pub fn tree(&mut self, vertices: RangeInclusive<usize>) -> Graph {
        assert!(*vertices.end() > 0, "a tree needs a vertex");
        let shapes = [Shape::Path, Shape::Star, Shape::Deep, Shape::Any, Shape::Any, Shape::Any];
        let shape = self.unrecorded(|rng| shapes[rng.usize(..shapes.len())]).unwrap_or(Shape::Any);
        let mut labels = vec![1];
        let edges = self.list(vertices.start().saturating_sub(1)..=vertices.end() - 1, |choices| {
            let child = labels.len();
            let parent = choices.choose(child as u64 - 1, |rng, last| match shape {
                Shape::Path => last,
                Shape::Star => 0,
                Shape::Deep => rng.u64(last.saturating_sub(2)..=last),
                Shape::Any => rng.u64(0..=last),
            }) as usize;
            choices.extend_permutation(&mut labels);
            choices.pick(&[(parent, child), (child, parent)])
        });
        Graph { vertices: labels.len(), edges: edges.iter().map(|&(from, to)| (labels[from], labels[to])).collect() }
    }

    /// A simple graph, which need not be connected. It has enough vertices for the least number of edges.
    ///
    /// # Panics
    /// No simple graph fits both ranges.
    pub fn graph(&mut self, vertices: RangeInclusive<usize>, edges: RangeInclusive<usize>) -> Graph {
        let vertices = self.len(with_room_for(*edges.start(), vertices));
        self.add_edges(Graph { vertices, edges: Vec::new() }, edges)
    }

    /// A connected simple graph: a tree, and then more edges.
    ///
    /// # Panics
    /// No connected simple graph fits both ranges.
    pub fn connected_graph(&mut self, vertices: RangeInclusive<usize>, edges: RangeInclusive<usize>) -> Graph {
        let most = edges.end().saturating_add(1).min(*vertices.end());
        let tree = self.tree(with_room_for(*edges.start(), *vertices.start()..=most));
        self.add_edges(tree, edges)
    }

    /// Several tests whose sizes add up to at most `total`. `test` makes one of the size that it is given.
    ///
    /// # Panics
    /// The fewest tests of the least size exceed the total.
    pub fn tests<T>(
        &mut self,
        count: RangeInclusive<usize>,
        size: RangeInclusive<usize>,
        total: usize,
        mut test: impl FnMut(&mut Self, usize) -> T,
    ) -> Vec<T> {
        let ((fewest, most), (smallest, largest)) = (count.into_inner(), size.into_inner());
        assert!(fewest * smallest <= total, "{fewest} tests of size {smallest} exceed the total of {total}");
        let (mut left, mut still_needed) = (total, fewest);
        let tests = self.list(fewest..=most, |choices| {
            still_needed = still_needed.saturating_sub(1);
            let room = left - still_needed * smallest;
            if room < smallest {
                return None;
            }
            let size = choices.len(smallest..=largest.min(room));
            left -= size;
            Some(test(choices, size))
        });
        tests.into_iter().flatten().collect()
    }

    /// One step of the inside-out Fisher-Yates shuffle.
    fn extend_permutation(&mut self, values: &mut Vec<usize>) {
        let last = values.len();
        values.push(last + 1);
        values.swap(last, last - self.uniform(0..=last));
    }

    fn add_edges(&mut self, mut graph: Graph, edges: RangeInclusive<usize>) -> Graph {
        let (vertices, least) = (graph.vertices, *edges.start());
        let room = pairs(vertices).min(*edges.end()).saturating_sub(graph.edges.len());
        let needed = least.saturating_sub(graph.edges.len());
        let mut present: HashSet<_> = graph.edges.iter().map(|&(from, to)| (from.min(to), from.max(to))).collect();
        let mut is_new = |(from, to): (usize, usize)| from != to && present.insert((from.min(to), from.max(to)));
        // A small graph may be dense, and a large one stays sparse.
        let spare = if vertices <= 12 { room } else { room.min(2 * vertices) };
        let wanted = self.unrecorded(|rng| needed + rng.usize(0..=spare)).unwrap_or(0);
        let drawn = self.list_of(needed..=room, wanted, |choices| {
            (choices.uniform(0..=vertices - 1) + 1, choices.uniform(0..=vertices - 1) + 1)
        });
        graph.edges.extend(drawn.into_iter().filter(|&edge| is_new(edge)));
        let all_pairs = (1..=vertices).flat_map(|from| (from + 1..=vertices).map(move |to| (from, to)));
        let missing = least.saturating_sub(graph.edges.len());
        graph.edges.extend(all_pairs.filter(|&edge| is_new(edge)).take(missing));
        graph
    }
}

fn pairs(vertices: usize) -> usize {
    vertices.saturating_mul(vertices.saturating_sub(1)) / 2
}

/// The numbers of vertices among which that many edges fit.
fn with_room_for(edges: usize, vertices: RangeInclusive<usize>) -> RangeInclusive<usize> {
    let least = vertices.clone().find(|&count| pairs(count) >= edges);
    least.expect("no graph fits these ranges of vertices and edges")..=*vertices.end()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Attempt, shrink};

    fn components(graph: &Graph) -> usize {
        let mut labels: Vec<usize> = (0..=graph.vertices).collect();
        for &(from, to) in &graph.edges {
            let (old, new) = (labels[from], labels[to]);
            labels.iter_mut().filter(|label| **label == old).for_each(|label| *label = new);
        }
        labels[1..].iter().collect::<HashSet<_>>().len()
    }

    fn degree(graph: &Graph, vertex: usize) -> usize {
        graph.edges.iter().filter(|(from, to)| *from == vertex || *to == vertex).count()
    }

    fn largest_degree(graph: &Graph) -> usize {
        (1..=graph.vertices).map(|vertex| degree(graph, vertex)).max().unwrap_or(0)
    }

    fn assert_simple(graph: &Graph, vertices: RangeInclusive<usize>, edges: RangeInclusive<usize>) {
        assert!(vertices.contains(&graph.vertices) && edges.contains(&graph.edges.len()), "{graph:?}");
        let ends: HashSet<_> = graph.edges.iter().map(|&(from, to)| (from.min(to), from.max(to))).collect();
        assert_eq!(ends.len(), graph.edges.len());
        assert!(ends.iter().all(|&(low, high)| 1 <= low && low < high && high <= graph.vertices));
    }

    #[test]
    fn any_choices_give_valid_values() {
        let mut rng = fastrand::Rng::with_seed(1);
        for run in 0..600 {
            let noise = (0..rng.usize(..400)).map(|_| rng.u64(..) >> rng.u32(56..64)).collect();
            for mut choices in [Choices::random(3, run), Choices::replay(noise)] {
                let mut order = choices.permutation(2..=9);
                order.sort_unstable();
                assert!(order.len() >= 2 && order.iter().copied().eq(1..=order.len()));
                let values = choices.distinct(3..=99, -2..=4);
                assert!(values.len() >= 3 && values.iter().all(|value| (-2..=4).contains(value)));
                assert_eq!(values.iter().collect::<HashSet<_>>().len(), values.len());
                assert_eq!(choices.distinct(2..=2, i64::MIN..=i64::MAX).len(), 2);
                let word = choices.word(1..=5, "aé");
                assert!(!word.is_empty() && word.chars().all(|letter| "aé".contains(letter)));
                let tree = choices.tree(1..=20);
                assert_simple(&tree, 1..=20, tree.vertices - 1..=tree.vertices - 1);
                assert_eq!(components(&tree), 1);
                assert_simple(&choices.graph(0..=9, 0..=20), 0..=9, 0..=20);
                assert_simple(&choices.graph(1..=9, 6..=8), 1..=9, 6..=8);
                let connected = choices.connected_graph(1..=20, 5..=12);
                assert_simple(&connected, 1..=20, 5..=12);
                assert_eq!(components(&connected), 1);
                let sizes = choices.tests(3..=9, 2..=7, 12, |_, size| size);
                assert!(sizes.len() >= 3 && sizes.iter().sum::<usize>() <= 12);
                assert!(sizes.iter().all(|size| (2..=7).contains(size)));
            }
        }
    }

    #[test]
    fn paths_and_stars_are_common() {
        let degrees: Vec<_> = (0..60).map(|run| largest_degree(&Choices::random(1, run).tree(30..=30))).collect();
        assert!(degrees.contains(&2) && degrees.contains(&29));
    }

    /// Shrinks a large failure from each of several seeds.
    fn shrunk<T>(generate: fn(&mut Choices) -> T, fails: fn(&T) -> bool) -> Vec<T> {
        let attempt = |mut choices: Choices| match fails(&generate(&mut choices)) {
            true => Attempt::Fails(choices.recorded().to_vec()),
            false => Attempt::Passes(choices.recorded().len()),
        };
        let from_seed = |seed| {
            let first = (300..).step_by(3).find_map(|run| match attempt(Choices::random(seed, run)) {
                Attempt::Fails(choices) => Some(choices),
                _ => None,
            });
            let best = shrink(first.unwrap(), |choices| Ok(attempt(Choices::replay(choices.to_vec()))));
            generate(&mut Choices::replay(best.unwrap()))
        };
        (0..8).map(from_seed).collect()
    }

    #[track_caller]
    fn assert_small(graphs: Vec<Graph>) {
        let sizes: Vec<_> = graphs.iter().map(|graph| graph.vertices).collect();
        assert!(sizes.iter().all(|&size| size <= 6), "{sizes:?}");
    }

    #[test]
    fn a_tree_shrinks_to_about_five_vertices() {
        // One bug takes every tree for a binary one, and the other takes its diameter for at most three.
        assert_small(shrunk(|choices| choices.tree(1..=1000), |tree| largest_degree(tree) > 3));
        let is_long = |tree: &Graph| (1..=tree.vertices).filter(|&vertex| degree(tree, vertex) > 1).count() > 2;
        assert_small(shrunk(|choices| choices.tree(1..=1000), is_long));
    }

    #[test]
    fn a_graph_shrinks_to_about_five_vertices() {
        // The bug counts the components as if there were no cycle.
        let has_cycle = |graph: &Graph| components(graph) + graph.edges.len() != graph.vertices;
        assert_small(shrunk(|choices| choices.graph(1..=1000, 0..=1000), has_cycle));
        assert_small(shrunk(|choices| choices.connected_graph(1..=1000, 0..=1000), has_cycle));
    }

    #[test]
    fn sequences_shrink() {
        let orders = shrunk(|choices| choices.permutation(1..=99), |order| !order.is_sorted());
        assert!(orders.iter().all(|order| order == &[2, 1]), "{orders:?}");
        let values = shrunk(|choices| choices.distinct(1..=99, 1..=999), |values| values.len() > 2);
        assert!(values.iter().all(|values| values == &[1, 2, 3]), "{values:?}");
        let words = shrunk(|choices| choices.word(1..=99, "abc"), |word| word.contains("ba"));
        assert!(words.iter().all(|word| word == "ba"), "{words:?}");
        let tests = shrunk(
            |choices| choices.tests(1..=9, 1..=50, 99, |choices, size| choices.word(size..=size, "ab")),
            |words| words.iter().any(|word| word.contains("bb")),
        );
        assert!(tests.iter().all(|words| words.concat().len() <= 3), "{tests:?}");
    }
}
