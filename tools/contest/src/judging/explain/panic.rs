//! A panic, as a program's stderr tells it.

use contest_judge::is_own_source;
use std::path::{Path, PathBuf};

const ANNOUNCEMENT: &str = " panicked at ";

pub struct Panic {
    /// The first line of its message.
    pub message: String,
    /// The place that it names, which may be in std.
    pub place: Place,
    /// The places in the user's code that led to it, innermost first.
    pub callers: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub file: PathBuf,
    pub line: usize,
    /// A backtrace has none on Windows.
    pub column: Option<usize>,
}

impl Panic {
    /// The first one, since a thread's panic is followed by that of the thread which waits for it.
    ///
    /// A relative path starts at `compiled_in` in the message, and at `ran_in` in the backtrace.
    pub fn first_in(stderr: &str, compiled_in: &Path, ran_in: &Path) -> Option<Self> {
        let report = stderr.split(ANNOUNCEMENT).nth(1)?;
        let mut lines = report.lines();
        let place = Place::parse(lines.next()?.trim_end_matches(':'), compiled_in)?;
        let message = lines.next()?.into();
        let mut callers = Vec::new();
        for line in lines {
            if let Some(place) = line.trim_start().strip_prefix("at ") {
                callers.extend(Place::parse(place, ran_in));
            }
        }
        Some(Self { message, place, callers })
    }

    pub fn is_in_own_code(&self) -> bool {
        is_own_source(&self.place.file.to_string_lossy())
    }

    /// The innermost place that the user wrote.
    pub fn own_place(&self) -> Option<&Place> {
        if self.is_in_own_code() { Some(&self.place) } else { self.callers.first() }
    }

    /// The operation whose result was too large or too small, by the name of its trait.
    pub fn overflowed_operation(&self) -> Option<&'static str> {
        match self.message.as_str() {
            "attempt to add with overflow" => Some("Add"),
            "attempt to subtract with overflow" => Some("Sub"),
            "attempt to multiply with overflow" => Some("Mul"),
            _ => None,
        }
    }
}

impl Place {
    /// Reads `FILE:LINE` or `FILE:LINE:COLUMN`.
    pub fn parse(text: &str, dir: &Path) -> Option<Self> {
        let (rest, last) = split_number(text)?;
        let (file, line, column) = match split_number(rest) {
            Some((file, line)) => (file, line, Some(last)),
            None => (rest, last, None),
        };
        Some(Self { file: dir.join(file).components().collect(), line, column })
    }
}

/// What a program printed before it panicked.
pub fn text_before(stderr: &str) -> &str {
    let Some((before, _)) = stderr.split_once(ANNOUNCEMENT) else { return stderr };
    &before[..before.rfind("thread '").unwrap_or(before.len())]
}

fn split_number(text: &str) -> Option<(&str, usize)> {
    let (rest, number) = text.rsplit_once(':')?;
    Some((rest, number.parse().ok()?))
}
