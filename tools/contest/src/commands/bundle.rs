//! `contest bundle`: the file is written only after every check has passed.

use crate::differential::{self, Programs};
use crate::hazards::CheckedBuild;
use crate::print::{self, Progress};
use crate::workspace::{self, Workspace};
use crate::{cli, clipboard, compile, files, hazards, judges, jury, overwrite, trial};
use anyhow::{Context, Result, anyhow, bail, ensure};
use cargo_metadata::{Package, Target};
use contest_bundler::{Bundle, Options, Proof, Provided, Request, Submission};
use contest_judge::Setup;
use contest_jury::protocol;
use contest_problem::{Case, Problem, Profile, Stack};
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

pub fn bundle(manifest: Option<&Path>, arguments: &cli::Bundle) -> Result<ExitCode> {
    let workspace = Workspace::open(manifest)?;
    let (package, mut problem) = workspace.select(&arguments.selection)?;
    problem.metadata.judge = arguments.judge.clone().or(problem.metadata.judge);
    let binary = match &arguments.example {
        Some(name) => workspace::example(package, name)?,
        None => workspace::binary(package, arguments.bin.as_deref())?,
    };
    let is_main = workspace::binary(package, None).is_ok_and(|main| main == binary);
    let name = if is_main { format!("{}.rs", package.name) } else { format!("{}-{}.rs", package.name, binary.name) };
    let default = workspace.metadata.target_directory.join("submissions").join(name);
    let path = files::shown(arguments.output.as_deref().unwrap_or(default.as_std_path()));
    let to_stdout = path == Path::new("-");

    overwrite::check(&workspace, &path)?;

    let bundle = proven(&workspace, package, binary, &problem, arguments).map_err(|error| {
        let older = if !to_stdout && path.is_file() {
            format!(" An older {} is still there.", path.display())
        } else {
            String::new()
        };
        let text = format!("{error:#}\nNothing was written.{older}");
        if error.is::<cli::WrongCall>() { cli::WrongCall(text).into() } else { anyhow!(text) }
    })?;

    if to_stdout {
        let written = std::io::stdout().write_all(bundle.source.as_bytes());
        written
            .or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
            .context("cannot write to stdout")?;
    } else {
        let is_there = |input: &std::path::PathBuf| path.canonicalize().is_ok_and(|path| *input == path);
        ensure!(!bundle.inputs.iter().any(is_there), "{} is a source file, and is never overwritten", path.display());
        overwrite::write(&workspace, &path, &bundle.source)?;
    }
    print::status(format_args!("{} bytes; submit as Rust {}", bundle.source.len(), bundle.edition));
    if arguments.copy && clipboard::copy(&bundle.source) {
        print::status("copied to the clipboard");
    } else if arguments.copy {
        let place = if to_stdout { "on stdout".into() } else { format!("at {}", path.display()) };
        print::warning(format_args!(
            "no clipboard was found (wl-copy, xclip, xsel, pbcopy or clip.exe); the file is {place}"
        ));
    }
    if !to_stdout {
        print::result(path.display());
    }
    Ok(ExitCode::SUCCESS)
}

fn proven(
    workspace: &Workspace,
    package: &Package,
    binary: &Target,
    problem: &Problem,
    arguments: &cli::Bundle,
) -> Result<Bundle> {
    let profile = judges::profile(problem)?;
    let heading = match &problem.metadata.title {
        Some(title) => format!("{}: {title}", binary.name),
        None => binary.name.clone(),
    };
    let options = Options {
        header: [heading].into_iter().chain(problem.metadata.url.clone()).collect(),
        editions: judges::editions(&profile)?,
        flags: profile.flags.clone(),
        rustc: arguments.rustc.clone(),
    };
    let builder = compile::builder(workspace, package)?;
    let dependencies = builder.dependencies(binary, &compile::judge_flags(&builder, problem)?)?;
    if !dependencies.unavailable.is_empty() {
        print::warning(format_args!(
            "Cargo cannot download {}, so the file may not compile on another kind of machine",
            dependencies.unavailable.join(", ")
        ));
    }
    let mut request = Request::new(&dependencies.metadata, package, binary, options);
    request.prove = !arguments.no_proof;
    if arguments.judge_crates || problem.settings()?.judge_crates {
        request.provided = judges::provided(&profile);
        if request.provided.is_empty() {
            print::note("this judge's profile lists no `crates`, so every crate is put in the file");
        }
    }
    let with_advice = |error: anyhow::Error| anyhow!("{error:#}{}", advice_on_judge_crates(&request, &profile));
    let progress = Progress::new();
    let Submission { bundle, proof, warnings, reference, .. } =
        request.bundle(&|step| progress.step(step)).map_err(with_advice)?;
    drop(progress);
    bundle.notes.iter().for_each(print::note);
    warnings.iter().for_each(print::warning);
    report(&proof);
    judges::check_size(&profile, &bundle).map_err(with_advice)?;
    if !arguments.no_cases {
        let cases = trial::cases(problem, None)?;
        check_cases(workspace, package, problem, &cases, &bundle)
            .map_err(|error| anyhow!("{error:#}\nhelp: if the answers are right, pass --no-cases"))?;
        let optimised = || request.build_with_cargo();
        let programs = Programs { bundle: &bundle.binary, reference: &reference, optimised: &optimised };
        let jury = jury::build_if_written(workspace, package, problem);
        let agreed = differential::compare(problem, jury.as_deref(), &programs)?;
        if agreed > 0 {
            print::status(format_args!("the bundle and the Cargo build agree on {}", print::count(agreed, "input")));
        }
        if trial::missing_helper(problem)?.is_none() {
            warn_about_hazards(workspace, &request, problem, cases, jury.as_deref(), &bundle)?;
        }
    }
    Ok(bundle)
}

/// Points to `--judge-crates`, if it is off and the judge has a crate of this package's.
fn advice_on_judge_crates(request: &Request, profile: &Profile) -> String {
    let is_used = |provided: &Provided| {
        let is_there =
            |package: &Package| package.name == provided.name && package.version.to_string() == provided.version;
        request.package.dependencies.iter().any(|used| used.name == provided.name)
            && request.metadata.packages.iter().any(is_there)
    };
    let names: Vec<String> =
        judges::provided(profile).into_iter().filter(is_used).map(|provided| provided.name).collect();
    if names.is_empty() || !request.provided.is_empty() {
        return String::new();
    }
    format!("\nhelp: the judge provides {}; --judge-crates leaves such crates out of the file", names.join(", "))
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

/// Runs the checked build, and the bundle on a small stack, on the cases and on the jury's largest input.
fn warn_about_hazards(
    workspace: &Workspace,
    request: &Request,
    problem: &Problem,
    cases: Vec<Case>,
    jury: Option<&Path>,
    bundle: &Bundle,
) -> Result<()> {
    let scratch = files::scratch()?;
    let mut inputs: Vec<(String, Case)> =
        cases.into_iter().map(|case| (format!("the case {}", case.name), case)).collect();
    let largest = jury.and_then(|jury| {
        jury::ask(jury, &problem.dir, &protocol::Request::Largest(0), scratch.path()).inspect_err(jury::warn).ok()
    });
    if let Some(largest) = largest.filter(|largest| !largest.input.is_empty()) {
        inputs.push(("the jury's largest input".into(), largest.write_case(scratch.path())?));
    }
    if inputs.is_empty() {
        return Ok(());
    }
    let judge = trial::judge(workspace, request.package, problem, vec![bundle.binary.clone().into()])?;
    // Code under `cfg(debug_assertions)` is no part of the file, so a fault in it does not stop the file.
    match CheckedBuild::new(workspace, request.package, request.target, problem, judge.jury.clone()) {
        Ok(mut checked) => {
            for (name, case) in &inputs {
                checked.run(case, name)?.into_iter().for_each(print::warning);
            }
        }
        Err(error) => print::warning(format_args!("skipped the overflow check: {error:#}")),
    }
    if problem.rules()?.stack == Stack::Unknown {
        for (name, case) in &inputs {
            if hazards::needs_large_stack(&judge, case, name)? {
                break;
            }
        }
    }
    Ok(())
}

fn check_cases(
    workspace: &Workspace,
    package: &Package,
    problem: &Problem,
    cases: &[Case],
    bundle: &Bundle,
) -> Result<()> {
    let (cases, ungraded): (Vec<_>, Vec<_>) = cases.iter().cloned().partition(|case| trial::can_judge(problem, case));
    if !ungraded.is_empty() {
        print::warning(format_args!("skipped {} with no answer", print::count(ungraded.len(), "case")));
    }
    let none = cases.is_empty().then(|| "there are no cases to run".to_owned());
    if let Some(obstacle) = trial::missing_helper(problem)?.or(none) {
        print::warning(format_args!("{obstacle}, so the file's answers are not checked"));
        return Ok(());
    }
    let judge = trial::judge(workspace, package, problem, vec![bundle.binary.clone().into()])?;
    let passed = trial::run_cases(&judge, Setup::default(), trial::Detail::Failures, &cases, |outcome| {
        if !outcome.passed {
            print::status(console::strip_ansi_codes(&outcome.text));
        }
    });
    if passed < cases.len() {
        bail!("the bundle fails {} of {}", cases.len() - passed, print::count(cases.len(), "case"));
    }
    print::status(format_args!("the bundle passes {}", print::count(passed, "case")));
    Ok(())
}
