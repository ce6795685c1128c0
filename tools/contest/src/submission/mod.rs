//! Making the file to paste, and every check that it must pass.

mod agreement;
mod breach;
mod closing;
pub mod handover;
mod profile;
mod runs;
mod streams;

use crate::cli;
use crate::terminal::{Progress, print};
use crate::workspace::{ProblemCrate, missing_crates};
use anyhow::Result;
use cargo_metadata::{Metadata, Target};
use contest_bundler::{Bundle, Effect, Proof, Request};
use runs::{Passed, SideBuilds};
use std::thread::ScopedJoinHandle;

/// A file that may be written.
pub struct Made {
    pub bundle: Bundle,
    /// What is known about it, and what could not be checked.
    pub closing_lines: Vec<String>,
}

/// Bundles one program of a problem. An error means that the file must not be written.
pub fn make(problem: &ProblemCrate, target: &Target, arguments: &cli::Bundle) -> Result<Made> {
    missing_crates::add(problem, target, cli::Mode::Release)?;
    std::thread::scope(|scope| {
        // These start first, since Cargo's first steps for the file leave a core idle.
        let mut side_builds = None;
        if !arguments.no_cases {
            side_builds = Some(scope.spawn(|| SideBuilds::build(problem, target)));
        }
        make_and_check(problem, target, arguments, side_builds)
    })
}

/// Without side builds, nothing is run.
fn make_and_check(
    problem: &ProblemCrate,
    target: &Target,
    arguments: &cli::Bundle,
    side_builds: Option<ScopedJoinHandle<SideBuilds>>,
) -> Result<Made> {
    let task = &problem.task;
    let toolchain = problem.toolchain()?;
    let dependencies = toolchain.builder.dependencies(target, &toolchain.flags)?;
    let mut request = request(problem, &dependencies.metadata, target, arguments)?;
    let bundle = make_file(&mut request, arguments);
    let side_builds = side_builds.map(wait_for);
    let bundle = bundle.map_err(|error| profile::with_advice_on_crates(error, &request, &task.profile))?;
    report(&bundle, arguments);
    let mut breaches = profile::breaches(&task.profile, &request, &bundle);
    breaches.extend(streams::breaches(task, &bundle));
    if !arguments.force {
        breach::refuse(&breaches)?;
    }

    let mut passed = Passed::default();
    if let Some(side_builds) = side_builds {
        let mut problem = problem.clone();
        // With --force, the user says that the judge has them.
        problem.task.profile.threads |= bundle.effects.contains_key(&Effect::StartsThread);
        passed = runs::check(&problem, &request, &bundle, side_builds)?;
    }
    if arguments.verbose && passed.agreed > 0 {
        print::status(format_args!("the bundle and the Cargo build agree on {}", print::count(passed.agreed, "input")));
    }

    let mut closing_lines = closing::lines(task, &bundle, &passed);
    if !dependencies.unavailable.is_empty() {
        closing_lines.push(format!(
            "Cargo cannot download {}, so the file may not compile on another kind of machine",
            dependencies.unavailable.join(", ")
        ));
    }
    for breach in &breaches {
        closing_lines.push(format!("written because of --force, although {}", breach.cause));
    }
    Ok(Made { bundle, closing_lines })
}

fn request<'r>(
    problem: &'r ProblemCrate,
    metadata: &'r Metadata,
    target: &'r Target,
    arguments: &cli::Bundle,
) -> Result<Request<'r>> {
    let (table, judge) = (&problem.task.table, &problem.task.profile);
    let mut header = vec![match &table.title {
        Some(title) => format!("{}: {title}", target.name),
        None => target.name.clone(),
    }];
    header.extend(table.url.clone());

    let mut provided = Vec::new();
    if table.judge_crates {
        provided = profile::provided(judge);
        if provided.is_empty() {
            print::note("this judge's profile lists no `crates`, so every crate is put in the file");
        }
    }
    Ok(Request {
        metadata,
        package: problem.package,
        target,
        header,
        editions: profile::editions(judge)?,
        flags: judge.flags.clone(),
        rustc: arguments.rustc.clone(),
        judge_minor_version: judge.rustc.map(|version| version.minor),
        provided,
        size_limit: profile::size_limit(judge),
        allows_threads: judge.threads,
        prove: !arguments.no_proof,
    })
}

/// With --force, a file that fails is tried again in the editions that the judge does not offer.
fn make_file(request: &mut Request, arguments: &cli::Bundle) -> Result<Bundle> {
    let progress = Progress::new();
    let tell = |step: &str| if arguments.verbose { progress.step(step) } else { progress.detail(step) };
    let bundle = request.bundle(&tell);
    let newer_editions = profile::newer_editions(&request.editions);
    if bundle.is_err() && arguments.force && !newer_editions.is_empty() {
        request.editions.extend(newer_editions);
        return request.bundle(&tell);
    }
    bundle
}

fn wait_for(side_builds: ScopedJoinHandle<SideBuilds>) -> SideBuilds {
    let progress = Progress::new();
    progress.detail("building the programs that check the file");
    side_builds.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn report(bundle: &Bundle, arguments: &cli::Bundle) {
    bundle.notes.iter().for_each(print::note);
    if arguments.verbose {
        bundle.remarks.iter().for_each(print::note);
    }
    bundle.warnings.iter().for_each(print::warning);
    if arguments.verbose
        && let Proof::Equal { functions, constants, harmless } = bundle.proof
    {
        let mut line =
            format!("compared {} and {}", print::count(functions, "function"), print::count(constants, "constant"));
        if harmless > 0 {
            line += &format!(", with a harmless edition difference in {}", print::count(harmless, "function"));
        }
        print::status(line);
    }
}
