//! Runs the real binary on `cases/` and on the jury's inputs.

#[path = "../jury.rs"]
mod jury;

fn main() -> std::process::ExitCode {
    contest_jury::suite!().with_jury(jury::JURY).run(|name, output| insta::assert_snapshot!(name, output))
}
