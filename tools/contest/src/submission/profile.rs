//! What a judge's profile means for a bundle.

use super::breach::{Breach, places};
use anyhow::{Context, Error, Result, anyhow};
use cargo_metadata::Package;
use contest_bundler::{Blamed, Bundle, Edition, Effect, OlderRust, Provided, Release, Request};
use contest_problem::{Profile, ProvidedCrate};

/// Those that the profile lists, or else those that its compiler has.
pub fn editions(profile: &Profile) -> Result<Vec<Edition>> {
    if let (Some(rustc), []) = (profile.rustc, &profile.editions[..]) {
        return Ok(Edition::ALL.into_iter().filter(|edition| edition.first_minor_version() <= rustc.minor).collect());
    }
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

/// The editions after the last of these.
pub fn newer_editions(offered: &[Edition]) -> Vec<Edition> {
    let Some(newest) = offered.iter().max() else { return Vec::new() };
    Edition::ALL.into_iter().filter(|edition| edition > newest).collect()
}

pub fn breaches(profile: &Profile, request: &Request, bundle: &Bundle) -> Vec<Breach> {
    let mut breaches = Vec::new();
    if editions(profile).is_ok_and(|offered| !offered.is_empty() && !offered.contains(&bundle.edition)) {
        let cause = format!("the judge does not offer edition {}", bundle.edition);
        breaches.push(Breach { cause, help: "move the crates to an older edition".into() });
    }
    if let Some(OlderRust { release: Release::Judge(minor), too_new, .. }) = &bundle.older_rust
        && !too_new.is_empty()
    {
        let cause = format!("the judge's Rust 1.{minor} will not compile the file:\n  {}", too_new.join("\n  "));
        breaches.push(Breach { cause, help: format!("write that with what Rust 1.{minor} has") });
    }
    if !profile.threads
        && let Some(places) = places(bundle, Effect::StartsThread)
    {
        breaches.push(Breach {
            cause: format!("the file starts a thread at {places}, and this judge allows none"),
            help: "for a deep recursion, use `shared_io::with_stack`, which works without one".into(),
        });
    }
    breaches.extend(excess_size(profile, request, bundle));
    breaches
}

fn excess_size(profile: &Profile, request: &Request, bundle: &Bundle) -> Option<Breach> {
    let sizes = [
        (bundle.source.len(), profile.source_limit_bytes, "bytes"),
        (bundle.source.chars().count(), profile.source_limit_characters, "characters"),
    ];
    for (size, limit, unit) in sizes {
        if let Some(limit) = limit.filter(|&limit| size > limit) {
            let parts: String = bundle.sizes.iter().map(|(name, size)| format!("\n{size:>9} {name}")).collect();
            let cause = format!("the file has {size} {unit}, but the judge's limit is {limit}. Bytes by crate:{parts}");
            let crates: Vec<&str> = bundle.sizes.iter().map(|(name, _)| name.as_str()).collect();
            let help = advice_on_crates(&crates, request, profile).unwrap_or("use less of the largest crate".into());
            return Some(Breach { cause, help });
        }
    }
    None
}

/// Adds [`advice_on_crates`] to a refusal that blames a dependency.
pub fn with_advice_on_crates(error: Error, request: &Request, profile: &Profile) -> Error {
    let Some(Blamed { packages, .. }) = error.downcast_ref() else { return error };
    match advice_on_crates(&Vec::from_iter(packages.iter().map(String::as_str)), request, profile) {
        Some(advice) => anyhow!("{error:#}\nhelp: {advice}"),
        None => error,
    }
}

/// Points to `--judge-crates`, if it is off and the judge has one of these crates.
fn advice_on_crates(crates: &[&str], request: &Request, profile: &Profile) -> Option<String> {
    let mut names = Vec::new();
    for Provided { name, version, .. } in provided(profile) {
        let is_that_version = |package: &Package| package.name == name && package.version.to_string() == version;
        if crates.contains(&name.as_str()) && request.metadata.packages.iter().any(is_that_version) {
            names.push(name);
        }
    }
    if names.is_empty() || !request.provided.is_empty() {
        return None;
    }
    Some(format!("the judge provides {}; --judge-crates leaves such crates out of the file", names.join(", ")))
}
