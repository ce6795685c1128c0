//! The setter's side, for `contest stress`. It is never bundled, and is ignored while `generate` gives nothing.

use contest_jury::{Choices, Jury};

contest_jury::main!(Setter);

struct Setter;

impl Jury for Setter {
    /// A valid input, such as `contest_jury::line(choices.list(1..=100, |choices| choices.int(0..=9)))`.
    fn generate(&self, _choices: &mut Choices) -> String {
        String::new()
    }

    /// Its answer by the plainest method, such as a loop over `contest_jury::numbers::<i64>(input)`.
    fn reference(&self, _input: &str) -> String {
        String::new()
    }
}
