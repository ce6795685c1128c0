//! Making the file to paste, and every check that it must pass.

mod agreement;
mod profile;
mod runs;

use crate::cli::{self, WrongCall};
use crate::terminal::{Progress, print};
use crate::workspace::ProblemCrate;
use anyhow::{Result, bail};
use cargo_metadata::Target;
use contest_bundler::{Bundle, Options, Proof, Request, Submission};
use contest_problem::Task;
use runs::{Passed, SideBuilds};

/// A file that may be written.
pub struct Made {
    pub bundle: Bundle,
    /// One line on what is known about it. It is empty if nothing is.
    pub summary: String,
}

/// Bundles one program of a problem. An error means that the file must not be written.
pub fn make(problem: &ProblemCrate, target: &Target, arguments: &cli::Bundle) -> Result<Made> {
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
    request.size_limit = profile::size_limit(&task.profile);
    request.judge_minor_version = task.profile.rustc.map(|version| version.minor);
    if task.table.judge_crates {
        request.provided = profile::provided(&task.profile);
        if request.provided.is_empty() {
            print::note("this judge's profile lists no `crates`, so every crate is put in the file");
        }
    }
    let with_advice = |error: anyhow::Error| profile::with_advice_on_crates(&error, &request, &task.profile);
    let (submission, side_builds) = build_all(problem, &request, arguments);
    let submission = submission.map_err(with_advice)?;
    report(&submission, arguments);
    profile::warn_about_threads(&task.profile, &submission.bundle);
    profile::check_size(&task.profile, &submission.bundle).map_err(with_advice)?;

    let mut passed = Passed::default();
    if let Some(side_builds) = side_builds {
        passed = runs::check(problem, &request, &submission, side_builds)?;
    }
    if arguments.verbose && passed.agreed > 0 {
        print::status(format_args!("the bundle and the Cargo build agree on {}", print::count(passed.agreed, "input")));
    }
    Ok(Made { summary: summary(&submission.proof, &passed), bundle: submission.bundle })
}

/// Makes the file, and meanwhile builds the other programs that its checks need.
fn build_all(
    problem: &ProblemCrate,
    request: &Request,
    arguments: &cli::Bundle,
) -> (Result<Submission>, Option<SideBuilds>) {
    let progress = Progress::new();
    let tell = |step: &str| if arguments.verbose { progress.step(step) } else { progress.detail(step) };
    if arguments.no_cases {
        return (request.bundle(&tell), None);
    }
    std::thread::scope(|scope| {
        let side_builds = scope.spawn(|| SideBuilds::build(problem, request.target));
        let submission = request.bundle(&tell);
        progress.detail("building the programs that check the file");
        (submission, Some(side_builds.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
    })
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

fn report(submission: &Submission, arguments: &cli::Bundle) {
    submission.bundle.notes.iter().for_each(print::note);
    if arguments.verbose {
        submission.remarks.iter().for_each(print::note);
    }
    submission.warnings.iter().for_each(print::warning);
    let (functions, constants, harmless) = match &submission.proof {
        Proof::Equal { functions, constants, harmless } => (*functions, *constants, *harmless),
        Proof::DestructorsMoved { functions, constants, .. } => (*functions, *constants, 0),
        Proof::Unreadable(reason) => {
            return print::warning(format_args!(
                "the file is not proved to match the Cargo build, because this compiler is not understood: {reason}"
            ));
        }
        _ => return print::warning("the file is not proved against the Cargo build, because of --no-proof"),
    };
    if arguments.verbose {
        let mut line =
            format!("compared {} and {}", print::count(functions, "function"), print::count(constants, "constant"));
        if harmless > 0 {
            line += &format!(", with a harmless edition difference in {}", print::count(harmless, "function"));
        }
        print::status(line);
    }
}

fn summary(proof: &Proof, passed: &Passed) -> String {
    let proof = match proof {
        Proof::Equal { .. } => "proved the same as the Cargo build".into(),
        Proof::DestructorsMoved { places, .. } => format!(
            "matches the Cargo build except for when std's destructors run at {}, which is not proved harmless",
            print::count(*places, "place")
        ),
        _ => String::new(),
    };
    let cases = print::count(passed.cases, "case");
    let runs = if passed.are_answers_checked {
        format!("passes {cases}")
    } else {
        format!("runs {cases} within the limits, with unchecked answers")
    };
    if passed.cases == 0 {
        proof
    } else if proof.is_empty() {
        format!("the bundle {runs}")
    } else {
        format!("{proof}, and {runs}")
    }
}
