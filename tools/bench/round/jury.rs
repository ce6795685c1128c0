//! The generator and the reference as a jury.

use contest_jury::{Choices, Jury, line, numbers};

contest_jury::main!(Setter);

struct Setter;

impl Jury for Setter {
    fn generate(&self, choices: &mut Choices) -> String {
        let values = choices.list(1..=20, |choices| choices.int(0..=22));
        line([values.len()]) + &line(values)
    }

    fn reference(&self, input: &str) -> String {
        let values = &numbers::<u32>(input)[1..];
        line((0..23).filter(|value| values.contains(value)))
    }
}
