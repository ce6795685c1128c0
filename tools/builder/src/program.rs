//! The program that a build is for.

use cargo_metadata::Target;

/// A target, and its symbols. The libraries below it are built once, whichever those are.
#[derive(Clone, Copy)]
pub(crate) struct Program<'t> {
    pub target: &'t Target,
    pub symbols: Symbols,
}

/// What an executable says about its own code. With std's debug information, it is ten times as large.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Symbols {
    /// What Cargo's profile asks for.
    OfProfile,
    /// Names, files and lines.
    ForBacktraces,
    /// Nothing. A panic's message still has its place.
    Stripped,
}

impl<'t> From<&'t Target> for Program<'t> {
    fn from(target: &'t Target) -> Self {
        Self { target, symbols: Symbols::OfProfile }
    }
}

impl Symbols {
    /// The flags that only the program's own crate gets.
    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Self::OfProfile => &[],
            Self::ForBacktraces => &["-Cdebuginfo=line-tables-only", "-Cstrip=none"],
            Self::Stripped => &["-Cdebuginfo=0", "-Cstrip=symbols"],
        }
    }
}
