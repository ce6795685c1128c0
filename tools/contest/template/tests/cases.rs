fn main() -> std::process::ExitCode {
    let suite = contest_suite::suite!();
    suite.run(|name, output| insta::assert_snapshot!(name, output))
}
