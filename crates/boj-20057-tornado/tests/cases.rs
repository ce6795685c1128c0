fn main() -> std::process::ExitCode {
    let suite = contest_jury::suite!().with_jury(jury::JURY);
    suite.run(|name, output| insta::assert_snapshot!(name, output))
}

#[path = "../jury.rs"]
mod jury;
