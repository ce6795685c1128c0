//! Shrinking a failure by simplifying the choices that generated it. The input stays valid, because the
//! generator makes it anew from every candidate.

use anyhow::Result;
use std::collections::{BTreeSet, HashMap};

/// The most choices that one deletion takes from an arbitrary place: about one item of a list.
const LONGEST_ITEM: usize = 12;
/// The choices that one vertex of a tree takes.
const VERTEX_LEN: usize = 4;
/// Choices up to this one may be the numbers of vertices in an input that is nearly minimal.
const LARGEST_LABEL: u64 = 8;

/// The result of trying some choices.
#[derive(Clone, Debug)]
pub enum Attempt {
    /// The input that they generate shows the failure. These are the choices that the generator made.
    Fails(Vec<u64>),
    /// It does not. The generator made this many choices.
    Passes(usize),
    /// There is no time for more attempts.
    Stop,
}

/// Returns the simplest failing choices that it can find: fewer first, then smaller.
pub fn shrink(failing: Vec<u64>, attempt: impl FnMut(&[u64]) -> Result<Attempt>) -> Result<Vec<u64>> {
    let mut search = Search { best: failing, attempt, tried: HashMap::new(), stopped: false };
    // Cheap steps come first, and the expensive ones wait until those have nothing left to gain.
    let steps = [
        Search::delete_halves,
        Search::delete_items,
        Search::lower_each,
        Search::lower_branches,
        Search::lower_counts,
        Search::lower_pairs,
        Search::rename_values,
        Search::delete_and_renumber,
    ];
    let mut step = 0;
    while step < steps.len() && !search.stopped {
        let before = search.best.clone();
        steps[step](&mut search)?;
        step = if search.best == before || step < 2 { step + 1 } else { 0 };
    }
    Ok(search.best)
}

struct Search<F> {
    best: Vec<u64>,
    attempt: F,
    /// How many choices the generator made from each candidate so far.
    tried: HashMap<Vec<u64>, usize>,
    stopped: bool,
}

impl<F: FnMut(&[u64]) -> Result<Attempt>> Search<F> {
    /// Adopts the candidate if it fails and is simpler.
    fn improves(&mut self, candidate: Vec<u64>) -> Result<bool> {
        if self.stopped || self.tried.contains_key(&candidate) {
            return Ok(false);
        }
        let (used, made) = match (self.attempt)(&candidate)? {
            Attempt::Fails(made) => (made.len(), Some(made)),
            Attempt::Passes(used) => (used, None),
            Attempt::Stop => {
                self.stopped = true;
                return Ok(false);
            }
        };
        self.tried.insert(candidate, used);
        let simpler = made.filter(|made| (made.len(), made) < (self.best.len(), &self.best));
        Ok(simpler.map(|made| self.best = made).is_some())
    }

    /// The best choices, with those at `places` lowered by `amount`.
    fn lowered(&self, places: &[usize], amount: u64) -> Option<Vec<u64>> {
        let mut candidate = self.best.clone();
        for &place in places {
            let choice = candidate.get_mut(place)?;
            *choice = choice.checked_sub(amount)?;
        }
        Some(candidate)
    }

    fn delete_runs(&mut self, len: usize, stride: usize) -> Result<()> {
        let mut start = 0;
        while start + len <= self.best.len() && !self.stopped {
            if !self.improves([&self.best[..start], &self.best[start + len..]].concat())? {
                start += stride;
            }
        }
        Ok(())
    }

    /// Removes large parts of a long input, by deleting or zeroing half of it, then a quarter, and so on.
    fn delete_halves(&mut self) -> Result<()> {
        let mut len = self.best.len() / 2;
        while len > LONGEST_ITEM {
            self.delete_runs(len, len)?;
            for start in (0..self.best.len()).step_by(len) {
                let mut candidate = self.best.clone();
                candidate.iter_mut().skip(start).take(len).for_each(|choice| *choice = 0);
                self.improves(candidate)?;
            }
            len /= 2;
        }
        // A length that was drawn first drops the whole tail at once.
        (0..4).try_for_each(|place| self.lower(&[place]))
    }

    fn delete_items(&mut self) -> Result<()> {
        (1..=LONGEST_ITEM).rev().try_for_each(|len| self.delete_runs(len, 1))
    }

    fn lower_each(&mut self) -> Result<()> {
        (0..self.best.len()).try_for_each(|place| self.lower(&[place]))
    }

    /// Lowers the choices at `places` together, as far as bisection can.
    fn lower(&mut self, places: &[usize]) -> Result<()> {
        let Some(Some(room)) = places.iter().map(|&place| self.best.get(place).copied()).min() else {
            return Ok(());
        };
        let mut try_amount =
            |amount| self.lowered(places, amount).map_or(Ok(false), |candidate| self.improves(candidate));
        for left in 0..room.min(3) {
            if try_amount(room - left)? {
                return Ok(());
            }
        }
        for power in (0..room.checked_ilog2().map_or(0, |top| top + 1)).rev() {
            try_amount(1 << power)?;
        }
        Ok(())
    }

    /// Takes an earlier branch of the generator, and deletes the choices that only the later one made.
    fn lower_branches(&mut self) -> Result<()> {
        for place in 0..self.best.len() {
            for (amount, len) in [(1, 1), (1, 2), (2, 1), (2, 2)] {
                if let Some(mut candidate) = self.lowered(&[place], amount).filter(|all| place + len < all.len()) {
                    candidate.drain(place + 1..=place + len);
                    self.improves(candidate)?;
                }
            }
        }
        Ok(())
    }

    /// Lowers a choice that is a count by one, and deletes the item that it no longer covers, wherever that is.
    fn lower_counts(&mut self) -> Result<()> {
        for place in 0..self.best.len() {
            let Some(candidate) = self.lowered(&[place], 1) else { continue };
            if self.improves(candidate.clone())? {
                return Ok(());
            }
            let lost = candidate.len().saturating_sub(*self.tried.get(&candidate).unwrap_or(&usize::MAX));
            // The generator stopped short of the end, by as many choices as one item takes.
            for start in (place + 1..=candidate.len() - lost).filter(|_| lost > 0) {
                if self.improves([&candidate[..start], &candidate[start + lost..]].concat())? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Gives all the choices that have one value a lower one, which renames a vertex or merges it with another.
    fn rename_values(&mut self) -> Result<()> {
        for old in BTreeSet::from_iter(self.best.clone()) {
            for new in 0..old.min(LARGEST_LABEL) {
                let renamed = self.best.iter().map(|&choice| if choice == old { new } else { choice });
                if self.improves(renamed.collect())? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Deletes a vertex, and lowers the later choices that name the vertices after it.
    fn delete_and_renumber(&mut self) -> Result<()> {
        for start in 0..self.best.len().saturating_sub(VERTEX_LEN) {
            for deleted in 1..LARGEST_LABEL {
                let later = self.best[start + VERTEX_LEN..].iter().map(|&choice| choice - u64::from(choice > deleted));
                if self.improves(self.best[..start].iter().copied().chain(later).collect())? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Lowers two choices that the failure needs to be equal, or a fixed distance apart.
    fn lower_pairs(&mut self) -> Result<()> {
        for first in 0..self.best.len() {
            for second in first + 1..self.best.len().min(first + 2 * LONGEST_ITEM) {
                if let Some(candidate) = self.lowered(&[first, second], 1)
                    && self.improves(candidate)?
                {
                    self.lower(&[first, second])?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Choices;

    fn smallest(generate: fn(&mut Choices) -> Vec<i32>, fails: fn(&[i32]) -> bool) -> Vec<i32> {
        let try_on = |mut choices: Choices| match fails(&generate(&mut choices)) {
            true => Attempt::Fails(choices.recorded().to_vec()),
            false => Attempt::Passes(choices.recorded().len()),
        };
        let first = (900..).find_map(|run| match try_on(Choices::random(1, run)) {
            Attempt::Fails(choices) => Some(choices),
            _ => None,
        });
        let best = shrink(first.unwrap(), |choices| Ok(try_on(Choices::replay(choices.to_vec())))).unwrap();
        generate(&mut Choices::replay(best))
    }

    #[test]
    fn lists_and_counted_loops_shrink_to_the_minimum() {
        let list = |choices: &mut Choices| choices.list(0..=99, |choices| choices.int(-1000..=1000));
        let counted = |choices: &mut Choices| (0..choices.len(0..=99)).map(|_| choices.int(-1000..=1000)).collect();
        for generate in [list, counted] {
            assert_eq!(smallest(generate, |values| values.iter().any(|&value| value < -500)), [-501]);
            assert_eq!(smallest(generate, |values| values.windows(2).any(|w| w[0] == w[1] && w[0] > 9)), [10, 10]);
        }
    }

    #[test]
    fn an_earlier_branch_with_fewer_choices_is_found() {
        let generate = |choices: &mut Choices| {
            let kind = choices.uniform(0..=2);
            let mut values = vec![kind + if kind == 2 { choices.int(0..=9) } else { 0 }];
            values.extend((0..choices.len(0..=3)).map(|_| choices.int(0..=9)));
            values
        };
        let try_on = |recorded: &[u64]| {
            let mut choices = Choices::replay(recorded.to_vec());
            Ok(match generate(&mut choices)[..] {
                [1 | 2, 9, 9] => Attempt::Fails(choices.recorded().to_vec()),
                _ => Attempt::Passes(choices.recorded().len()),
            })
        };
        assert_eq!(shrink(vec![2, 0, 2, 9, 9], try_on).unwrap(), [1, 2, 9, 9]);
    }

    #[test]
    fn it_stops_when_told_to() {
        let mut calls = 0;
        let best = shrink(vec![5; 40], |_| {
            calls += 1;
            Ok(Attempt::Stop)
        });
        assert_eq!((best.unwrap(), calls), (vec![5; 40], 1));
    }
}
