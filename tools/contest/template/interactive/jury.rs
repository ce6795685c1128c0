//! The judge's side of the dialogue. This file is never bundled.

use contest_jury::{Choices, Dialogue, Jury};

contest_jury::main!(Setter);

struct Setter;

impl Jury for Setter {
    /// Talks to the solution, and returns `Err` with what it did wrong. `input` is a case, which the solution does not see.
    fn interact(&self, _input: &str, _solution: &mut Dialogue) -> Result<(), String> {
        // For example, with ten guesses at a secret number:
        //
        // let secret = contest_jury::numbers::<u32>(input)[0];
        // for _ in 0..10 {
        //     let guess: u32 = solution.read()?;
        //     if guess == secret {
        //         return Ok(());
        //     }
        //     solution.say(if secret < guess { "<" } else { ">" });
        // }
        // Err("ten guesses were not enough".into())
        unimplemented!("`interact` in jury.rs is not written yet")
    }

    /// Returns a case for `contest stress`, such as `contest_jury::line([choices.int(1..=1000)])`.
    fn generate(&self, _choices: &mut Choices) -> String {
        String::new()
    }

    /// `interact` gives the whole verdict, so no answer is needed.
    fn reference(&self, _input: &str) -> String {
        String::new()
    }
}
