//! Editions, and which one a bundle gets.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use std::fmt;

/// An edition of Rust.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(try_from = "u16", into = "u16")]
#[allow(missing_docs)]
pub enum Edition {
    E2015 = 2015,
    E2018 = 2018,
    E2021 = 2021,
    E2024 = 2024,
}

impl Edition {
    /// Every edition, the oldest first.
    pub const ALL: [Self; 4] = [Self::E2015, Self::E2018, Self::E2021, Self::E2024];

    /// The 85 of Rust 1.85, the first release that has edition 2024.
    pub fn first_minor_version(self) -> u32 {
        match self {
            Self::E2015 => 0,
            Self::E2018 => 31,
            Self::E2021 => 56,
            Self::E2024 => 85,
        }
    }

    /// The oldest of `offered` that is at least this one. With none on offer, any will do.
    ///
    /// Failing that, code of 2021 is tried as 2018. Much of it means the same there, and the proof refuses the rest.
    pub(crate) fn among(self, offered: &[Self]) -> Option<Self> {
        match offered.iter().copied().filter(|&edition| edition >= self).min() {
            None if offered.is_empty() => Some(self),
            None if self == Self::E2021 && offered.contains(&Self::E2018) => Some(Self::E2018),
            found => found,
        }
    }
}

impl TryFrom<u16> for Edition {
    type Error = anyhow::Error;

    fn try_from(year: u16) -> Result<Self> {
        match Self::ALL.into_iter().find(|&edition| edition as u16 == year) {
            Some(edition) => Ok(edition),
            None => bail!("{year} is not an edition that this version knows: 2015, 2018, 2021 or 2024"),
        }
    }
}

impl From<Edition> for u16 {
    fn from(edition: Edition) -> Self {
        edition as Self
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", *self as u16)
    }
}
