//! The rules that a problem is judged by.

use crate::{Stack, text};
use anyhow::{Error, Result, bail};
use contest_compare::{Comparison, LetterCase, Spacing, first_difference, mixes_yes_or_no};
use std::path::Path;
use std::str::FromStr;

/// The rules that every command and test judges a problem by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// How an output is compared with the answer, where there is no checker.
    pub compare: Compare,
    /// Whether that comparison ignores the case of letters.
    pub ignore_case: bool,
    /// The absolute or relative error that it allows in a number.
    pub tolerance: Option<f64>,
    /// How the checker and the interactor are called.
    pub protocol: Protocol,
    /// The stack that the judge gives.
    pub stack: Stack,
    pub(crate) yes_and_no: YesAndNo,
}

/// Whether the words yes and no may have another letter case than in the answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum YesAndNo {
    /// They may not, because the metadata says `ignore-case = false`.
    AsWritten,
    /// They may, if the answer itself spells one of them in two ways.
    AnyCaseIfMixed,
    AnyCase,
}

/// The `compare` setting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compare {
    /// The same tokens, however they are spaced.
    Tokens,
    /// The same tokens on the same lines. Blank lines and the width of a gap do not count.
    TokensByLine,
    /// The same lines. Only spaces at the end of a line and blank lines at the end do not count.
    Lines,
}

/// The `protocol` setting.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Protocol {
    /// `checker INPUT OUTPUT ANSWER`, which accepts with exit 0.
    #[default]
    Testlib,
    /// `validator INPUT ANSWER FEEDBACK_DIR/`, which gets the output on stdin and accepts with exit 42.
    Kattis,
}

impl FromStr for Compare {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "tokens" => Ok(Self::Tokens),
            "tokens-by-line" => Ok(Self::TokensByLine),
            "lines" => Ok(Self::Lines),
            _ => bail!("unknown variant `{name}`, expected one of `tokens`, `tokens-by-line`, `lines`"),
        }
    }
}

impl FromStr for Protocol {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "testlib" => Ok(Self::Testlib),
            "kattis" => Ok(Self::Kattis),
            _ => bail!("unknown variant `{name}`, expected `testlib` or `kattis`"),
        }
    }
}

impl Rules {
    /// Whether these rules take `output` for `answer`, where there is no checker.
    pub fn accepts(&self, output: &str, answer: &str) -> bool {
        output == answer
            || matches!(first_difference(&mut output.as_bytes(), &mut answer.as_bytes(), &self.comparison()), Ok(None))
    }

    /// The rules for one answer file. If it spells yes or no in several letter cases, they take any case for those.
    pub fn for_answer(mut self, answer: &Path) -> Result<Self> {
        if self.yes_and_no == YesAndNo::AnyCaseIfMixed && mixes_yes_or_no(&mut text::open(answer)?)? {
            self.yes_and_no = YesAndNo::AnyCase;
        }
        Ok(self)
    }

    pub(crate) fn comparison(&self) -> Comparison {
        let spacing = match self.compare {
            Compare::Tokens => Spacing::Ignored,
            Compare::TokensByLine => Spacing::LineBreaks,
            Compare::Lines => Spacing::Exact,
        };
        let letter_case = if self.ignore_case {
            LetterCase::Ignored
        } else if self.yes_and_no == YesAndNo::AnyCase {
            LetterCase::IgnoredInYesAndNo
        } else {
            LetterCase::Exact
        };
        Comparison { spacing, letter_case, tolerance: self.tolerance }
    }
}
