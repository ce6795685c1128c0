//! Trying numbered runs on several cores, with the result that trying them one after another would give.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::thread;

/// Does runs on one thread.
pub trait Worker: Send {
    /// What a run that passes gives.
    type Pass: Send;
    /// What a run that fails gives.
    type Failure: Send;

    /// Does the run with this number.
    fn run(&mut self, number: u64) -> Result<Self::Pass, Self::Failure>;
}

/// How many workers the machine has cores for.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Returns the first run that fails, with its number. A worker takes `block` consecutive runs at a time.
///
/// `passed` gets every run before that one, in order, and may end the search.
pub fn first_failure<W: Worker>(
    runs: Range<u64>,
    block: u64,
    workers: Vec<W>,
    mut passed: impl FnMut(u64, W::Pass) -> ControlFlow<()>,
) -> Option<(u64, W::Failure)> {
    let queue = &Queue { next: AtomicU64::new(runs.start), end: AtomicU64::new(runs.end), block };
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for mut worker in workers {
            let sender = sender.clone();
            scope.spawn(move || queue.work(&mut worker, &sender));
        }
        drop(sender);

        let mut early = BTreeMap::new();
        let mut due = runs.start;
        for (number, result) in results {
            early.insert(number, result);
            while let Some(result) = early.remove(&due) {
                match result {
                    Err(failure) => return Some((due, failure)),
                    Ok(pass) => {
                        if passed(due, pass).is_break() {
                            queue.end_before(0);
                            return None;
                        }
                    }
                }
                due += 1;
            }
        }
        None
    })
}

/// A run's number and its result.
type Finished<W> = (u64, Result<<W as Worker>::Pass, <W as Worker>::Failure>);

/// The runs that no worker has taken yet.
struct Queue {
    next: AtomicU64,
    end: AtomicU64,
    block: u64,
}

impl Queue {
    fn work<W: Worker>(&self, worker: &mut W, results: &mpsc::Sender<Finished<W>>) {
        loop {
            let start = self.next.fetch_add(self.block, Ordering::Relaxed);
            for number in start..start + self.block {
                if number >= self.end.load(Ordering::Relaxed) {
                    return;
                }
                let result = worker.run(number);
                if result.is_err() {
                    self.end_before(number);
                }
                results.send((number, result)).ok();
            }
        }
    }

    fn end_before(&self, number: u64) {
        self.end.fetch_min(number, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Barrier;

    /// Run 3 fails only after run 6 has.
    struct Racer<'r>(&'r Barrier);

    impl Worker for Racer<'_> {
        type Pass = u64;
        type Failure = &'static str;

        fn run(&mut self, number: u64) -> Result<u64, &'static str> {
            match number {
                3 => {
                    self.0.wait();
                    thread::sleep(std::time::Duration::from_millis(20));
                    Err("early")
                }
                6 => {
                    self.0.wait();
                    Err("late")
                }
                _ => Ok(number * number),
            }
        }
    }

    #[test]
    fn the_earliest_failure_wins_and_passes_come_in_order() {
        let barrier = Barrier::new(2);
        let mut seen = Vec::new();
        let failure = first_failure(1..100, 2, vec![Racer(&barrier), Racer(&barrier)], |_, square| {
            seen.push(square);
            ControlFlow::Continue(())
        });
        assert_eq!((failure, seen), (Some((3, "early")), vec![1, 4]));

        let stopped = first_failure(7..u64::MAX, 1, vec![Racer(&barrier)], |number, _| match number {
            ..50 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        });
        assert_eq!(stopped, None);
    }
}
