//! Making the file to paste, and every check that it must pass.

mod agreement;
mod profile;

use crate::cli::{self, WrongCall};
use crate::generators::jury::{self, JuryProgram};
use crate::judging::cases::{self, Detail};
use crate::judging::hazards::{self, CheckedBuild};
use crate::judging::{self, missing_helper};
use crate::system::files;
use crate::terminal::{Progress, print};
use crate::workspace::ProblemCrate;
use agreement::Programs;
use anyhow::{Result, anyhow, bail};
use cargo_metadata::Target;
use contest_bundler::{Bundle, Options, Proof, Request, Submission};
use contest_jury::protocol;
use contest_problem::{Case, Stack, Task};

/// Bundles one program of a problem. An error means that the file must not be written.
pub fn make(problem: &ProblemCrate, target: &Target, arguments: &cli::Bundle) -> Result<Bundle> {
    let task = &problem.task;
    if let Some(error) = &task.unknown_judge {
        bail!(WrongCall(error.to_string()));
    }
    let toolchain = problem.toolchain()?;
    let dependencies = toolchain.builder.dependencies(target, &toolchain.flags)?;
    if !dependencies.unavailable.is_empty() {
        print::warning(format_args!(
            "Cargo cannot download {}, so the file may not compile on another kind of machine",
            dependencies.unavailable.join(", ")
        ));
    }

    let mut request = Request::new(&dependencies.metadata, problem.package, target, options(task, target, arguments)?);
    request.prove = !arguments.no_proof;
    request.judge_minor_version = task.profile.rustc.map(|version| version.minor);
    if task.table.judge_crates {
        request.provided = profile::provided(&task.profile);
        if request.provided.is_empty() {
            print::note("this judge's profile lists no `crates`, so every crate is put in the file");
        }
    }
    let with_advice = |error: anyhow::Error| profile::with_advice_on_crates(&error, &request, &task.profile);
    let progress = Progress::new();
    let submission = request.bundle(&|step| progress.step(step)).map_err(with_advice)?;
    drop(progress);
    submission.bundle.notes.iter().for_each(print::note);
    submission.warnings.iter().for_each(print::warning);
    report(&submission.proof);
    profile::check_size(&task.profile, &submission.bundle).map_err(with_advice)?;
    if !arguments.no_cases {
        check_by_running(problem, &request, &submission)?;
    }
    Ok(submission.bundle)
}

fn options(task: &Task, target: &Target, arguments: &cli::Bundle) -> Result<Options> {
    let mut header = vec![match &task.table.title {
        Some(title) => format!("{}: {title}", target.name),
        None => target.name.clone(),
    }];
    header.extend(task.table.url.clone());
    let editions = profile::editions(&task.profile)?;
    Ok(Options { header, editions, flags: task.profile.flags.clone(), rustc: arguments.rustc.clone() })
}

fn report(proof: &Proof) {
    match proof {
        Proof::Equal { functions, constants, harmless } => {
            let (functions, constants) = (print::count(*functions, "function"), print::count(*constants, "constant"));
            let editions = match harmless {
                0 => String::new(),
                _ => format!(", with a harmless edition difference in {}", print::count(*harmless, "function")),
            };
            print::status(format_args!("proved the same as the Cargo build: {functions} and {constants}{editions}"));
        }
        Proof::Unreadable(reason) => {
            print::warning(format_args!(
                "the file is not proved to match the Cargo build, because this compiler is not understood: {reason}"
            ));
        }
        _ => print::warning("the file is not proved against the Cargo build, because of --no-proof"),
    }
}

fn check_by_running(problem: &ProblemCrate, request: &Request, submission: &Submission) -> Result<()> {
    let bundle = &submission.bundle;
    let cases = cases::all(&problem.task, None)?;
    check_cases(problem, &cases, bundle)
        .map_err(|error| anyhow!("{error:#}\nhelp: if the answers are right, pass --no-cases"))?;

    let optimised = || request.build_with_cargo();
    let programs = Programs { bundle: &bundle.binary, reference: &submission.reference, optimised: &optimised };
    let jury = JuryProgram::build_if_written(problem);
    let agreed = agreement::compare(&problem.task, jury.as_ref(), &programs)?;
    if agreed > 0 {
        print::status(format_args!("the bundle and the Cargo build agree on {}", print::count(agreed, "input")));
    }
    if missing_helper(&problem.task)?.is_none() {
        warn_about_hazards(problem, request.target, cases, jury.as_ref(), bundle)?;
    }
    Ok(())
}

fn check_cases(problem: &ProblemCrate, all: &[Case], bundle: &Bundle) -> Result<()> {
    let cases: Vec<Case> = all.iter().filter(|case| cases::can_judge(&problem.task, case)).cloned().collect();
    if cases.len() < all.len() {
        print::warning(format_args!("skipped {} with no answer", print::count(all.len() - cases.len(), "case")));
    }
    if let Some(missing) = missing_helper(&problem.task)? {
        print::warning(format_args!("{missing}, so the file's answers are not checked"));
        return Ok(());
    }
    if cases.is_empty() {
        print::warning("there are no cases to run, so the file's answers are not checked");
        return Ok(());
    }
    let referee = judging::referee(problem, &bundle.binary)?;
    let tally = cases::run(&referee, &cases, Detail::Failures, |report| {
        if !report.passed {
            print::status(console::strip_ansi_codes(&report.text));
        }
    });
    if !tally.all_passed() {
        bail!("the bundle fails {} of {}", tally.total - tally.passed, print::count(tally.total, "case"));
    }
    print::status(format_args!("the bundle passes {}", print::count(tally.passed, "case")));
    Ok(())
}

/// Runs the checked build, and the bundle on a small stack, on the cases and on the jury's largest input.
fn warn_about_hazards(
    problem: &ProblemCrate,
    target: &Target,
    cases: Vec<Case>,
    jury: Option<&JuryProgram>,
    bundle: &Bundle,
) -> Result<()> {
    let scratch = files::scratch()?;
    let mut inputs: Vec<(String, Case)> =
        cases.into_iter().map(|case| (format!("the case {}", case.name), case)).collect();
    if let Some(jury) = jury {
        match jury.test(&protocol::Request::Largest(0), scratch.path()) {
            Ok(Some(largest)) => inputs.push(("the jury's largest input".into(), largest.write_case(scratch.path())?)),
            Ok(None) => {}
            Err(error) => jury::warn(&error),
        }
    }
    if inputs.is_empty() {
        return Ok(());
    }
    // Code under `cfg(debug_assertions)` is no part of the file, so a fault in it does not stop the file.
    match CheckedBuild::new(problem, target) {
        Ok(mut checked) => {
            for (name, case) in &inputs {
                checked.run(case, name)?.into_iter().for_each(print::warning);
            }
        }
        Err(error) => print::warning(format_args!("skipped the overflow check: {error:#}")),
    }
    if problem.task.rules.stack == Stack::Unknown {
        let referee = judging::referee(problem, &bundle.binary)?;
        for (name, case) in &inputs {
            if hazards::needs_large_stack(&referee, case, name)? {
                break;
            }
        }
    }
    Ok(())
}
