//! Inputs and answers for `contest stress`. This file is never bundled.

use contest_jury::{Choices, Jury};

contest_jury::main!(Setter);

struct Setter;

impl Jury for Setter {
    /// Returns a valid input, such as `contest_jury::line(choices.list(1..=100, |choices| choices.int(0..=9)))`.
    fn generate(&self, _choices: &mut Choices) -> String {
        String::new()
    }

    /// Returns the answer by brute force, such as a loop over `contest_jury::numbers::<i64>(input)`.
    fn reference(&self, _input: &str) -> String {
        unimplemented!("jury.rs has no `reference` yet")
    }

    // To test the time and memory limits, add `fn largest(&self, choices: &mut Choices) -> Option<String>`.

    // With `contest set checker=jury`, this says what is wrong with an output.
    // fn check(&self, input: &str, output: &str, answer: &str) -> Result<(), String> {
    //     Ok(())
    // }
}
