//! `contest test --watch`.
#![cfg(target_os = "linux")]

use crate::support::{CONTEST, Project, run};
use std::fs;
use std::io::{BufRead, BufReader, Lines, PipeReader};
use std::path::Path;
use std::process::Child;
use std::time::Duration;

const WAITING: &str = "waiting for a save";

struct Watcher {
    /// `timeout`, which passes a signal on to the watcher alone.
    process: Child,
    lines: Lines<BufReader<PipeReader>>,
}

impl Watcher {
    fn start(project: &Project, arguments: &[&str]) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = project.command("timeout");
        command.args(["--foreground", "120", CONTEST, "test", "--watch"]).args(arguments);
        let process = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        Self { process, lines: BufReader::new(reader).lines() }
    }

    #[track_caller]
    fn expect(&mut self, text: &str) {
        assert!(self.lines.any(|line| line.unwrap().contains(text)), "no `{text}`");
    }

    /// Sends SIGTERM, and returns what is printed until no process has the pipe open.
    fn stop(mut self, project: &Project) -> Vec<String> {
        run(project.command("kill").arg(self.process.id().to_string())).ok();
        self.process.wait().unwrap();
        self.lines.map(Result::unwrap).collect()
    }
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    assert!((0..6000).inspect(|_| std::thread::sleep(Duration::from_millis(10))).any(|_| condition()));
}

#[test]
fn it_survives_errors_and_renames_and_stops_an_old_run() {
    let project = Project::problem("time-limit-ms = 600000", "fn main( {");
    project.case("one", "", "1");
    let mut watcher = Watcher::start(&project, &[]);
    let save = |source: &str| {
        project.write("src/.main.rs.new", source);
        fs::rename(project.path("src/.main.rs.new"), project.path("src/main.rs")).unwrap();
    };
    watcher.expect(WAITING);
    save("fn main() { std::fs::write(\"started\", \"\").unwrap(); loop { std::thread::park() } }");
    wait_until(|| project.path("started").exists());
    save("fn main() { println!(\"1\") }");
    watcher.expect("1 of 1 case passed");
    project.case("one", "", "2");
    watcher.expect("0 of 1 case passed");
    watcher.stop(&project);
}

#[test]
fn it_sees_every_source_and_none_of_the_programs_own_files() {
    let project = Project::problem("", "");
    let elsewhere = Project::empty();
    elsewhere.write("linked.rs", "1");
    project.write("src/target_sum.rs", "1");
    std::os::unix::fs::symlink(elsewhere.path("linked.rs"), project.path("src/linked.rs")).unwrap();
    project.case("one", "", "11");
    let program = "echo run >> log.txt; echo $$ > src/debug.out; echo > copy.rs; cat src/target_sum.rs src/linked.rs";
    project.write("copy.rs", "\n");
    let mut watcher = Watcher::start(&project, &["--cmd", program]);
    watcher.expect("1 of 1 case passed");
    watcher.expect(WAITING);
    project.write("src/target_sum.rs", "2");
    watcher.expect("found `21`");
    watcher.expect(WAITING);
    elsewhere.write("linked.rs", "3");
    watcher.expect("found `23`");
    watcher.expect(WAITING);
    std::thread::sleep(Duration::from_millis(500));
    assert_eq!(watcher.stop(&project), Vec::<String>::new());
    assert_eq!(project.read("log.txt"), "run\n".repeat(3));
}

#[test]
fn its_run_ends_with_it() {
    let project = Project::problem("time-limit-ms = 600000", "");
    project.case("one", "", "");
    let watcher = Watcher::start(&project, &["--cmd", "echo $$ > id.new; mv id.new id; exec sleep 100"]);
    wait_until(|| project.path("id").exists());
    assert_eq!(watcher.stop(&project), Vec::<String>::new());
    wait_until(|| !Path::new("/proc").join(project.read("id").trim()).exists());
}

#[test]
fn it_writes_the_file_only_when_every_case_passes() {
    let project = Project::problem("", "fn main() { println!(\"2\") }");
    project.case("one", "", "1");
    let file = project.target().join("submissions/p.rs");
    let mut watcher = Watcher::start(&project, &["--bundle"]);
    watcher.expect(WAITING);
    assert!(!file.exists());
    project.write("src/main.rs", "fn main() { println!(\"1\") }");
    watcher.expect("proved the same as the Cargo build, and passes 1 case");
    watcher.expect(WAITING);
    assert!(fs::read_to_string(file).unwrap().contains("println!(\"1\")"));
    watcher.stop(&project);
}
