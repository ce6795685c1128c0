use contest_jury::{Choices, Jury, line, numbers};

contest_jury::main!(Setter);

struct Setter;

impl Jury for Setter {
    fn generate(&self, choices: &mut Choices) -> String {
        line([choices.int(-1000..=1000), choices.int(-1000..=1000)])
    }

    fn reference(&self, input: &str) -> String {
        line([numbers::<i64>(input).iter().sum::<i64>()])
    }
}
