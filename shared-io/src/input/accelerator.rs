//! Bringing in the vector code for reading. Nothing else names that code.

use super::Input;
#[cfg(target_arch = "x86_64")]
use crate::x86;

impl Input {
    pub(crate) fn accelerate(&mut self) {
        #[cfg(target_arch = "x86_64")]
        {
            self.scan = scan;
        }
    }

    /// Reads without vector code, as under [`run_small`](crate::run_small), to compare the two.
    ///
    /// ```
    /// let mut input = shared_io::Input::from_bytes("1 2 3\n").portable();
    /// assert_eq!(input.read::<[u8; 3]>()?, [1, 2, 3]);
    /// # Ok::<(), shared_io::Error>(())
    /// ```
    #[must_use]
    pub fn portable(mut self) -> Self {
        self.scan = |_| {};
        self
    }
}

#[cfg(target_arch = "x86_64")]
fn scan(input: &mut Input) {
    input.end_batch();
    let offset = input.dropped + input.at as u64;
    if offset >= input.scanned_to {
        let len = x86::scan::scan(&input.bytes[..input.end], input.at, &mut input.values, &mut input.ends);
        if len > 0 {
            (input.taken, input.words_taken) = (0, 0);
            input.scanned_to = offset + u64::from(input.ends[len]);
        }
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use crate::input::{Input, SLOTS};

    /// Reads this line 500,000 times, and returns the percentage of those reads after which a batch goes on.
    fn percent_in_batches(line: &str, read_line: fn(&mut Input)) -> usize {
        let mut input = Input::from_bytes(line.repeat(500_000));
        let mut count = 0;
        for _ in 0..500_000 {
            read_line(&mut input);
            count += usize::from(input.taken < SLOTS);
        }
        count / 5000
    }

    #[test]
    fn words_are_read_in_batches_only_among_integers() {
        let among_integers = percent_in_batches("add 1 2\n", |input| drop(input.get::<(String, u8, u8)>()));
        let expected = if is_x86_feature_detected!("avx2") { 99..=100 } else { 0..=0 };
        assert!(expected.contains(&among_integers), "{among_integers}");
        assert!(percent_in_batches("101\n", |input| drop(input.get::<String>())) <= 2);
    }
}
