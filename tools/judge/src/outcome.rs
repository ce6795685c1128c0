//! What judging one case gives.

use crate::{Limit, Usage};

/// The result of one case.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// The verdict, with its cause.
    pub outcome: Outcome,
    /// What the program used.
    pub usage: Usage,
    /// The start of its stdout.
    pub stdout: String,
    /// The start of its stderr.
    pub stderr: String,
    /// What it and the interactor said, for an interactive problem.
    pub dialogue: Option<String>,
    /// What the checker or the interactor said as it accepted.
    pub remark: Option<String>,
}

/// A verdict, with its cause. Each text is a message for the user.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Nothing was wrong, as far as that could be checked.
    Accepted(Option<Caveat>),
    /// The program gave a wrong answer.
    WrongAnswer(String),
    /// It exited with an error, or was killed.
    Crashed(String),
    /// Its stack was too small.
    StackOverflow(String),
    /// It broke a limit.
    Exceeded(Limit, String),
}

/// What could not be checked about a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caveat {
    /// The case has no answer, and no checker can do without one.
    OnlyLimits,
    /// The case has no answer, so the checker got an empty file.
    EmptyAnswer,
    /// The case has no answer to compare the interactor's output file with.
    InteractorOutputUnchecked,
    /// The problem has many right answers, and no checker.
    AnyAnswer,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// `AC`
    Accepted,
    /// `WA`
    WrongAnswer,
    /// `RE`
    RuntimeError,
    /// `TLE`, `MLE` or `OLE`
    Exceeded(Limit),
}

impl Verdict {
    /// The abbreviation that judges use.
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::RuntimeError => "RE",
            Self::Exceeded(Limit::Time) => "TLE",
            Self::Exceeded(Limit::Memory) => "MLE",
            Self::Exceeded(Limit::Output) => "OLE",
        }
    }
}

impl Outcome {
    /// The verdict alone.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Accepted(_) => Verdict::Accepted,
            Self::WrongAnswer(_) => Verdict::WrongAnswer,
            Self::Crashed(_) | Self::StackOverflow(_) => Verdict::RuntimeError,
            Self::Exceeded(limit, _) => Verdict::Exceeded(*limit),
        }
    }

    /// Whether the verdict is `AC`.
    pub fn is_accepted(&self) -> bool {
        matches!(self, Self::Accepted(_))
    }

    /// Whether the run stayed within the limits, and nothing says that its answer is right.
    pub fn only_ran(&self) -> bool {
        matches!(self, Self::Accepted(Some(Caveat::OnlyLimits | Caveat::InteractorOutputUnchecked | Caveat::AnyAnswer)))
    }

    /// Why the verdict is not `AC`. With `AC`, it is empty or says what could not be checked.
    pub fn message(&self) -> &str {
        match self {
            Self::Accepted(caveat) => caveat.map_or("", Caveat::message),
            Self::WrongAnswer(message)
            | Self::Crashed(message)
            | Self::StackOverflow(message)
            | Self::Exceeded(_, message) => message,
        }
    }
}

impl Caveat {
    pub(crate) fn message(self) -> &'static str {
        match self {
            Self::OnlyLimits => "no answer, so only the limits were tested",
            Self::EmptyAnswer => "the case has no answer file, so the checker got an empty one",
            Self::InteractorOutputUnchecked => "no answer, so the interactor's output file was not checked",
            Self::AnyAnswer => "within the limits; the answer is not checked",
        }
    }
}
