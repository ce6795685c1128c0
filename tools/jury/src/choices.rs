//! A recorded stream of random choices. Each is a number, and a smaller number makes a simpler input.

use fastrand::Rng;
use std::ops::RangeInclusive;

/// A generator that has drawn this many zeros past the end of a replay is in a retry loop that cannot end.
const LONGEST_OVERRUN: usize = 1 << 20;

/// The source of every decision that a generator takes.
#[derive(Debug)]
pub struct Choices {
    source: Source,
    /// How far above its minimum a random length may be.
    size: u64,
    made: Vec<u64>,
}

#[derive(Debug)]
enum Source {
    Random(Rng),
    Replay(Vec<u64>),
}

impl Choices {
    /// The choices for one run of a seeded series. Early runs are tiny, and later ones grow.
    pub fn random(seed: u64, run: u64) -> Self {
        let rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ run.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        // Most bugs show on a few values, so two runs in three stay small however long the series is.
        let size = (1 + run / 10).min(if run.is_multiple_of(3) { 200 } else { 6 });
        Self { source: Source::Random(rng), size, made: Vec::new() }
    }

    /// Makes the recorded choices again. One that is too large is clamped, and missing ones are 0.
    pub fn replay(recorded: Vec<u64>) -> Self {
        Self { source: Source::Replay(recorded), size: 0, made: Vec::new() }
    }

    /// The choices made so far.
    pub fn recorded(&self) -> &[u64] {
        &self.made
    }

    /// An integer that is often small, at an end of the range, or equal to an earlier one. It shrinks toward 0.
    ///
    /// # Panics
    /// The range is empty, or holds more than 64 bits.
    pub fn int<T: Copy + TryInto<i128> + TryFrom<i128>>(&mut self, range: RangeInclusive<T>) -> T {
        let size = self.size;
        let recent = self.made[self.made.len().saturating_sub(12)..].to_vec();
        self.in_range(range, |rng, most| match rng.u8(..10) {
            0 | 1 => rng.u64(0..=3),
            2 => rng.u64(0..=size * 4),
            3 => most,
            4 => most.saturating_sub(rng.u64(0..=3)),
            5 => rng.choice(recent).unwrap_or(0),
            6 => rng.u64(0..=most) >> rng.u32(0..=most.max(1).ilog2()),
            _ => rng.u64(0..=most),
        })
    }

    /// An integer with no bias, as for the largest input. It shrinks toward 0, and panics as `int` does.
    pub fn uniform<T: Copy + TryInto<i128> + TryFrom<i128>>(&mut self, range: RangeInclusive<T>) -> T {
        self.in_range(range, |rng, most| rng.u64(0..=most))
    }

    /// A length that starts near the bottom of the range and grows with the runs.
    pub fn len(&mut self, range: RangeInclusive<usize>) -> usize {
        let size = self.size;
        self.in_range(range, |rng, most| rng.u64(0..=most.min(size)))
    }

    /// A list whose length is drawn as by `len`. Shrinking can drop any of its items.
    pub fn list<T>(&mut self, range: RangeInclusive<usize>, item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let size = self.size as usize;
        let wanted = self.unrecorded(|rng| range.start() + rng.usize(0..=size)).unwrap_or(0);
        self.list_of(range, wanted, item)
    }

    /// A list that has the `wanted` length when it is random, as far as the range allows.
    pub(crate) fn list_of<T>(
        &mut self,
        range: RangeInclusive<usize>,
        wanted: usize,
        mut item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let (least, most) = range.into_inner();
        let mut items = Vec::new();
        // Each item follows a choice to go on, so that deleting a run of choices deletes just that item.
        while items.len() < most {
            let go_on = self.choose(1, |_, _| u64::from(items.len() < wanted)) == 1;
            if !go_on && items.len() >= least {
                break;
            }
            items.push(item(self));
        }
        items
    }

    /// One of the options, each as likely as the others. It shrinks toward the first.
    ///
    /// # Panics
    /// There are none.
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        assert!(!options.is_empty(), "there is nothing to pick from");
        options[self.uniform(0..=options.len() - 1)].clone()
    }

    fn in_range<T>(&mut self, range: RangeInclusive<T>, draw: impl FnOnce(&mut Rng, u64) -> u64) -> T
    where
        T: Copy + TryInto<i128> + TryFrom<i128>,
    {
        let wide = |end: &T| (*end).try_into().ok().expect("a range must fit in 64 bits");
        let (low, high): (i128, i128) = (wide(range.start()), wide(range.end()));
        assert!(low <= high, "the range {low}..={high} is empty");
        let simplest = 0.clamp(low, high);
        let downward = low < simplest && (high == simplest || self.choose(1, |rng, _| rng.u64(0..=1)) == 1);
        let (sign, reach) = if downward { (-1, simplest - low) } else { (1, high - simplest) };
        let distance = self.choose(reach.try_into().expect("a range must fit in 64 bits"), draw);
        T::try_from(simplest + sign * i128::from(distance)).ok().expect("the value lies in the range")
    }

    /// Draws something that only steers later random choices. A replay has no use for it.
    pub(crate) fn unrecorded<T>(&mut self, draw: impl FnOnce(&mut Rng) -> T) -> Option<T> {
        match &mut self.source {
            Source::Random(rng) => Some(draw(rng)),
            Source::Replay(_) => None,
        }
    }

    pub(crate) fn choose(&mut self, most: u64, draw: impl FnOnce(&mut Rng, u64) -> u64) -> u64 {
        let choice = match &mut self.source {
            Source::Random(rng) => draw(rng, most),
            Source::Replay(recorded) => {
                assert!(self.made.len() < recorded.len() + LONGEST_OVERRUN, "the generator does not end");
                recorded.get(self.made.len()).copied().unwrap_or(0)
            }
        };
        self.made.push(choice.min(most));
        choice.min(most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn generate(choices: &mut Choices) -> Vec<(i64, u8, i32)> {
        choices.list(1..=9, |c| (c.int(i64::MIN..=i64::MAX), c.int(3..=5), c.uniform(-9..=-7)))
    }

    #[test]
    fn values_stay_in_range_reach_its_ends_and_replay() {
        let mut seen = Vec::new();
        for run in 0..200 {
            let mut choices = Choices::random(7, run);
            let items = generate(&mut choices);
            assert!((1..=9).contains(&items.len()));
            assert_eq!(generate(&mut Choices::replay(choices.recorded().to_vec())), items);
            seen.extend(items);
        }
        assert!(seen.iter().all(|(_, small, negative)| (3..=5).contains(small) && (-9..=-7).contains(negative)));
        assert!([i64::MIN, 0, i64::MAX].iter().all(|end| seen.iter().any(|item| item.0 == *end)));
    }

    #[test]
    fn no_choices_give_the_simplest_input() {
        assert_eq!(generate(&mut Choices::replay(Vec::new())), [(0, 3, -7)]);
    }
}
