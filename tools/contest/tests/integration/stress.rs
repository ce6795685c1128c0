//! `contest stress` finds each plausible wrong solution, and shrinks its input to about a dozen numbers.

use crate::support::{Project, Ran, fixture};

// Declared so that rustfmt and clippy see it.
#[allow(dead_code)]
#[path = "../fixtures/wrong_solutions.rs"]
mod solutions;

/// A problem's jury, with a program that makes a mistake of our choice.
struct Trial {
    workspace: Project,
    solutions: Project,
    /// The problem's number, which tells the program what to solve.
    number: &'static str,
}

impl Trial {
    fn new(number: &'static str, name: &str, metadata: &str) -> Self {
        let workspace = Project::workspace();
        let jury = fixture(&format!("{name}/jury.rs"));
        workspace.add_problem(&format!("stressed-{number}"), metadata, "fn main() {}", &jury);
        let (solutions, _) = Project::submit(&fixture("wrong_solutions.rs"), "2021");
        Self { workspace, solutions, number }
    }

    /// A failing input is saved under the name of the mistake.
    fn stress(&self, mistake: &str, more: &[&str]) -> Ran {
        let command = format!("'{}' {} {mistake}", self.solutions.path("Main").display(), self.number);
        let arguments =
            ["stress", self.number, "--seed", "5", "--time-limit", "20000", "--cmd", &command, "-o", mistake];
        self.workspace.contest(&[&arguments, more].concat())
    }

    fn finds_each(&self, mistakes: &[&str]) {
        for mistake in mistakes {
            self.stress(mistake, &[]).exits(1).gives("WA").says(&["seed 5", "input:", "expected:"]);
            let input = self.workspace.read(mistake);
            assert!((1..=12).contains(&input.split_whitespace().count()), "{mistake}:\n{input}");
        }
    }

    fn finds_nothing_without_a_mistake(&self) {
        self.stress("none", &["--runs", "60"]).ok().says(&["no failure", "60 random inputs and the largest"]);
        assert!(!self.workspace.path("none").exists());
    }
}

#[test]
fn tornado() {
    let trial = Trial::new("20057", "tornado", "");
    trial.finds_each(&["alpha-is-55-percent", "stops-before-the-corner"]);
    trial.finds_nothing_without_a_mistake();
}

#[test]
fn darting_tower() {
    let trial = Trial::new("22238", "darting-tower", "");
    trial.finds_each(&["opposite-direction-hits", "slopes-as-floats", "origin-hits", "zero-hp-survives"]);
}

#[test]
fn battle_royale() {
    let trial = Trial::new("19639", "battle-royale", "checker = 'jury'");
    trial.finds_each(&["fights-at-half", "items-left-over", "sums-in-32-bits"]);
    trial.finds_nothing_without_a_mistake();
}
