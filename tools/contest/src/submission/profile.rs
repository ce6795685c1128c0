//! What a judge's profile means for a bundle.

use anyhow::{Context, Result, bail};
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

/// Points to `--judge-crates`, if it is off and the judge has a crate of this package's.
pub fn advice_on_crates(request: &Request, profile: &Profile) -> String {
    let is_used = |provided: &Provided| {
        let is_there =
            |package: &Package| package.name == provided.name && package.version.to_string() == provided.version;
        request.package.dependencies.iter().any(|used| used.name == provided.name)
            && request.metadata.packages.iter().any(is_there)
    };
    let names: Vec<String> = provided(profile).into_iter().filter(is_used).map(|provided| provided.name).collect();
    if names.is_empty() || !request.provided.is_empty() {
        return String::new();
    }
    format!("\nhelp: the judge provides {}; --judge-crates leaves such crates out of the file", names.join(", "))
}
