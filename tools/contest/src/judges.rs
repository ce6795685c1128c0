//! What a judge's profile means for a bundle.

use crate::cli::WrongCall;
use anyhow::{Context, Result, bail};
use contest_bundler::{Bundle, Edition, Provided};
use contest_problem::{Problem, Profile, ProvidedCrate, UnknownJudge};

/// The problem's profile. A name that no profile has is a usage error.
pub fn profile(problem: &Problem) -> Result<Profile> {
    problem
        .profile()
        .map_err(|error| if error.is::<UnknownJudge>() { WrongCall(error.to_string()).into() } else { error })
}

pub fn editions(profile: &Profile) -> Result<Vec<Edition>> {
    let editions = profile.editions.iter().map(|&year| Edition::try_from(year));
    editions.collect::<Result<_>>().context("in the `editions` of the judge's profile")
}

pub fn provided(profile: &Profile) -> Vec<Provided> {
    let provided = profile.crates.iter().map(|(name, entry)| match entry {
        ProvidedCrate::Version(version) => Provided::new(name, version.trim_start_matches('='), &[]),
        ProvidedCrate::Detailed { version, features } => Provided::new(name, version.trim_start_matches('='), features),
    });
    provided.collect()
}

pub fn check_size(profile: &Profile, bundle: &Bundle) -> Result<()> {
    let sizes = [
        (bundle.source.len(), profile.source_limit_bytes, "bytes"),
        (bundle.source.chars().count(), profile.source_limit_characters, "characters"),
    ];
    for (size, limit, unit) in sizes {
        if let Some(limit) = limit.filter(|&limit| size > limit) {
            let parts: String = bundle.sizes.iter().map(|(name, size)| format!("\n{size:>9} {name}")).collect();
            bail!("the file has {size} {unit}, but the judge's limit is {limit}. Bytes by crate:{parts}");
        }
    }
    Ok(())
}
