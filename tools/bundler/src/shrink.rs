//! From the linked crates to the smallest text that is shown to compile to the same functions.

use crate::graph::Crate;
use crate::migrate::{Failure, Migration};
use crate::probe::Probe;
use crate::prune::{Grain, Libraries, Pruned, Pruner};
use crate::rustc::Rustc;
use crate::sections::sections;
use crate::sources::Sources;
use crate::text::Text;
use crate::{Edition, Job};
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::path::Path;

/// Each round of the compiler's evidence uncovers a little more.
const MOST_ROUNDS: usize = 5;
const MOST_RETRIES: usize = 3;

pub struct Shrunk {
    /// The smallest first. The last has been compiled.
    pub texts: Vec<Text>,
    pub edition: Edition,
    pub notes: Vec<String>,
}

pub fn shrink(job: &Job, linked: &Text, crates: &[Crate], dir: &Path, sources: &mut Sources) -> Result<Shrunk> {
    let rustc = Rustc::new(None, job.options.cfg_flags())?;
    let host = rustc.ask(dir, &["--print=cfg", "-Cdebug-assertions=off"])?.lines().map(String::from).collect();
    let mut libraries = Libraries::new();
    for krate in crates {
        let below = krate.externs.values().flat_map(|&index| &libraries[crates[index].module.as_str()]);
        libraries.insert(&krate.module, below.copied().chain([krate.module.as_str()]).collect());
    }
    let mut pruner = Pruner { libraries, host, needed_traits: BTreeSet::new() };

    let mut notes = Vec::new();
    let mut failure = String::new();
    for grain in [Grain::Items, Grain::Modules, Grain::Crates] {
        (job.progress)("pruning");
        let text = pruner.prune(linked, grain, None)?.text;
        let edition = choose_edition(&text, crates, &job.options.editions)?;
        let mut migration = Migration { crates, rustc: &rustc, dir, sources, reordered: Vec::new() };
        match migrate_and_probe(&mut migration, &text, edition)? {
            Ok((text, probe)) if grain == Grain::Items => {
                let texts = refine(text, probe, &mut pruner, &mut notes, |text| {
                    (job.progress)(&format!("pruning: {} bytes", text.len()));
                    Ok(Probe::run(&rustc, dir, text, edition)?.map_err(|report| {
                        let messages = report.errors().map(|error| error.rendered.clone().unwrap_or_default());
                        (report.describe(text, sources), messages.collect())
                    }))
                })?;
                return Ok(Shrunk { texts, edition, notes });
            }
            Ok((text, _)) => {
                let kept = if grain == Grain::Modules { "modules" } else { "crates" };
                notes.push(format!("kept whole {kept}, because the file did not compile with less:\n{failure}"));
                return Ok(Shrunk { texts: vec![text], edition, notes });
            }
            Err((broken, report)) => {
                job.cargo.ensure_it_compiles()?;
                if grain == Grain::Items {
                    sources.review(&text)?;
                }
                failure = report.describe(&broken, sources);
            }
        }
    }
    anyhow::bail!(
        "cannot bundle `{}`: it compiles with Cargo, but not as one file with the judge's flags:\n{failure}\n\
         Way round: rewrite those places, or copy what you need from that crate into the solution.",
        job.cargo.package.name
    )
}

/// Most migrations change nothing, so the text as it stands is probed meanwhile.
fn migrate_and_probe(
    migration: &mut Migration,
    text: &Text,
    edition: Edition,
) -> Result<Result<(Text, Probe), Failure>> {
    let (rustc, early_dir) = (migration.rustc, tempfile::tempdir()?);
    std::thread::scope(|scope| {
        let early = scope.spawn(|| Probe::run(rustc, early_dir.path(), text, edition));
        let migrated = match migration.run(text.clone(), edition)? {
            Ok(migrated) => migrated,
            Err(failure) => return Ok(Err(failure)),
        };
        let probed = match migrated.as_str() == text.as_str() {
            true => early.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            false => Probe::run(rustc, migration.dir, &migrated, edition),
        };
        match probed? {
            Ok(probe) => migration.check_drop_order(&migrated, &probe).map(|()| Ok((migrated, probe))),
            Err(report) => Ok(Err((migrated, report))),
        }
    })
}

fn choose_edition(text: &Text, crates: &[Crate], offered: &[Edition]) -> Result<Edition> {
    let used = sections(text, crates)?.into_iter().rev().map(|section| &crates[section.krate]);
    let newest = used.max_by_key(|krate| krate.edition).context("the bundle has no crates")?;
    newest.edition.among(offered).with_context(|| {
        format!(
            "cannot bundle {} (crate `{}`): it is in edition {}, and the judge offers nothing as new\n\
             Way round: move that crate to an older edition, or add this one to the judge's profile.",
            newest.package.manifest_path, newest.package.name, newest.edition
        )
    })
}

/// The errors of a failed probe: for the user, and in full.
type Errors = (String, String);

/// Prunes by the compiler's evidence for as long as that gains something and changes nothing.
fn refine(
    mut text: Text,
    mut probe: Probe,
    pruner: &mut Pruner,
    notes: &mut Vec<String>,
    mut run_probe: impl FnMut(&Text) -> Result<Result<Probe, Errors>>,
) -> Result<Vec<Text>> {
    let (mut rounds, mut retries) = (0, 0);
    while rounds < MOST_ROUNDS {
        let Pruned { text: smaller, lost_impls } = pruner.prune(&text, Grain::Items, Some(&probe))?;
        if !lost_impls {
            return Ok(vec![smaller, text]);
        }
        let (failure, suspects) = match run_probe(&smaller)? {
            Ok(next) if next.functions == probe.functions => {
                (text, probe, rounds) = (smaller, next, rounds + 1);
                continue;
            }
            Ok(_) => ("it would have compiled to other functions".into(), String::new()),
            Err(errors) => errors,
        };
        // An impl whose code never runs may still satisfy a bound, or steer inference. Spare the traits that the
        // errors name, and failing that, all of them.
        retries += 1;
        let spared =
            [suspects.as_str(), text.as_str()].into_iter().skip(usize::from(retries > MOST_RETRIES)).any(|source| {
                let known = pruner.needed_traits.len();
                pruner.needed_traits.extend(source.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from));
                pruner.needed_traits.len() > known
                    && pruner
                        .prune(&text, Grain::Items, Some(&probe))
                        .is_ok_and(|other| other.text.len() > smaller.len())
            });
        if !spared {
            notes.push(format!("kept some unused code, because the file did not hold without it:\n{failure}"));
            break;
        }
    }
    Ok(vec![text])
}
