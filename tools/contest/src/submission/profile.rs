//! What a judge's profile means for a bundle.

use crate::terminal::print;
use anyhow::{Context, Error, Result, anyhow, bail};
use cargo_metadata::Package;
use contest_bundler::{Bundle, Edition, Provided, Request};
use contest_problem::{Profile, ProvidedCrate};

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

/// A size in bytes that is within both of the judge's limits.
pub fn size_limit(profile: &Profile) -> Option<usize> {
    [profile.source_limit_bytes, profile.source_limit_characters].into_iter().flatten().min()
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

/// Only Linux makes such a program fail here, and only on a case that gets that far. `shared_io::with_stack` calls
/// `spawn_scoped`, and works without a thread.
pub fn warn_about_threads(profile: &Profile, bundle: &Bundle) {
    if profile.threads {
        return;
    }
    let code = bundle.source.lines().map(|line| line.split("//").next().unwrap_or_default()).collect::<String>();
    if code.contains("thread") && code.contains("spawn(") {
        print::warning(
            "the file seems to start a thread, and this judge allows none\n  \
             help: for a deep recursion, use `shared_io::with_stack`, which works without one",
        );
    }
}

/// Points to `--judge-crates`, if it is off and the judge has one of the crates that the error is about.
pub fn with_advice_on_crates(error: &Error, request: &Request, profile: &Profile) -> Error {
    let text = format!("{error:#}");
    let mut names = Vec::new();
    for Provided { name, version, .. } in provided(profile) {
        // A refusal quotes a crate's name, and a list of sizes ends a line with it.
        let is_named =
            text.contains(&format!("`{name}`")) || text.lines().any(|line| line.ends_with(&format!(" {name}")));
        let is_that_version = |package: &Package| package.name == name && package.version.to_string() == version;
        if is_named && request.metadata.packages.iter().any(is_that_version) {
            names.push(name);
        }
    }
    if names.is_empty() || !request.provided.is_empty() {
        return anyhow!(text);
    }
    anyhow!("{text}\nhelp: the judge provides {}; --judge-crates leaves such crates out of the file", names.join(", "))
}
