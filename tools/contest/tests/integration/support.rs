//! Real projects in temporary folders, and the real `contest` binary.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "some tests run only on Linux"))]

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub const CONTEST: &str = env!("CARGO_BIN_EXE_contest");

/// The workspace that these tests are in.
pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().into()
}

/// The text of a file in `tests/fixtures`.
pub fn fixture(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap()
}

/// The Cargo that runs the tests, which need not be the one that built them.
pub fn cargo() -> PathBuf {
    std::env::var_os("CARGO").unwrap_or(env!("CARGO").into()).into()
}

pub struct Project {
    dir: TempDir,
    target: TargetFolder,
}

/// Where a project's builds go.
enum TargetFolder {
    /// `target` in the project, where nothing is built yet.
    Own,
    /// A folder that earlier projects have built in, and that no other uses while the lock is held.
    Borrowed { path: PathBuf, _lock: File },
    /// The folder of all workspaces at once, so that the jury's libraries are built only there.
    Workspaces,
}

impl TargetFolder {
    /// Takes the first free folder. The project's files are written afterwards, so Cargo finds them newer than any
    /// build of a package with the same name.
    fn borrow() -> Self {
        let pool = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pool");
        fs::create_dir_all(&pool).unwrap();
        let mut number = 0;
        loop {
            let path = pool.join(number.to_string());
            let lock = File::create(path.with_extension("lock")).unwrap();
            match lock.try_lock() {
                Ok(()) => {
                    for results in
                        ["submissions", "contest/bundles", "contest/checked", "contest/passed", "contest/handed-over"]
                    {
                        let results = path.join(results);
                        if results.exists() {
                            fs::remove_dir_all(results).unwrap();
                        }
                    }
                    return Self::Borrowed { path, _lock: lock };
                }
                Err(fs::TryLockError::WouldBlock) => number += 1,
                Err(error) => panic!("cannot lock {}: {error}", path.display()),
            }
        }
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// An empty folder, which builds in its own `target`.
    pub fn empty() -> Self {
        Self { dir: tempfile::Builder::new().prefix("project ").tempdir().unwrap(), target: TargetFolder::Own }
    }

    /// An empty folder, which builds where the builder's wrapper and the registry's crates are compiled already.
    pub fn with_warm_target() -> Self {
        Self { target: TargetFolder::borrow(), ..Self::empty() }
    }

    /// One package named `p`, with these lines in its problem table, and a warm target folder.
    pub fn problem(metadata: &str, main: &str) -> Self {
        let project = Self::with_warm_target();
        let package = "[package]\nname = 'p'\nversion = '0.1.0'\nedition = '2021'";
        project.write("Cargo.toml", format!("{package}\n[package.metadata.problem]\n{metadata}\n"));
        project.write("src/main.rs", main);
        project
    }

    /// For a test that looks into `target`, or that needs it empty.
    pub fn with_own_target(self) -> Self {
        Self { target: TargetFolder::Own, ..self }
    }

    /// A workspace with no problems, which uses the checkout's libraries where they are.
    ///
    /// All of these share a target folder, so each problem that is built needs a name that no other test uses.
    pub fn workspace() -> Self {
        let project = Self { target: TargetFolder::Workspaces, ..Self::empty() };
        project.write("Cargo.toml", fixture("workspace.toml").replace("CHECKOUT", checkout().to_str().unwrap()));
        project.write("Cargo.lock", fs::read(checkout().join("Cargo.lock")).unwrap());
        project.write("template/src/main.rs", fixture("template.rs"));
        project.write("crates/.gitkeep", "");
        project
    }

    /// A workspace from `contest init`. It shares the target folder of [`workspace`](Self::workspace).
    pub fn initialised() -> Self {
        let project = Self { target: TargetFolder::Workspaces, ..Self::empty() };
        project.contest(&["init"]).ok().says(&["made a workspace"]);
        project
    }

    /// Adds a problem to a workspace, with these lines in its problem table.
    pub fn add_problem(&self, name: &str, metadata: &str, solution: &str, jury: &str) {
        let manifest = fixture("problem.toml").replace("NAME", name);
        self.write(&format!("crates/{name}/Cargo.toml"), format!("{manifest}{metadata}\n"));
        self.write(&format!("crates/{name}/src/main.rs"), solution);
        self.write(&format!("crates/{name}/jury.rs"), jury);
        self.write(&format!("crates/{name}/tests/cases.rs"), fixture("cases.rs"));
    }

    /// Adds a case to a problem of a workspace.
    pub fn add_case(&self, problem: &str, name: &str, input: &str, answer: &str) {
        self.write(&format!("crates/{problem}/cases/{name}.in"), input);
        self.write(&format!("crates/{problem}/cases/{name}.out"), answer);
    }

    /// Adds a problem with a checker, two answers, a refusal and their snapshots to a workspace.
    pub fn add_battle_royale(&self, name: &str) {
        let solution = fixture("battle-royale/solution.rs");
        self.add_problem(name, "judge = 'boj'\nchecker = 'jury'", &solution, &fixture("battle-royale/jury.rs"));
        let snapshot = |case: &str, output: &str| {
            let text = format!("---\nsource: crates/{name}/tests/cases.rs\n---\n{output}");
            self.write(&format!("snapshots/{name}/{case}.snap"), text);
        };
        for (case, input, answer) in [("no-enemies", "0 2 6\n3\n3\n", "1\n2\n"), ("lost", "2 0 6\n3\n3\n", "0\n")] {
            self.add_case(name, case, input, answer);
            snapshot(case, answer);
        }
        let refusal = "line 1: M must be in 1..=1000000000, found 0\n";
        self.write(&format!("crates/{name}/cases/no-health.in"), "1 0 0\n0\n");
        self.write(&format!("crates/{name}/cases/no-health.err"), refusal);
        snapshot("no-health", &format!("refused: {refusal}"));
    }

    /// How many things a workspace has in `crates`, besides the file that keeps the folder.
    pub fn crates(&self) -> usize {
        let entries = self.path("crates").read_dir().unwrap();
        entries
            .filter(|entry| {
                entry.as_ref().unwrap().file_name() != ".gitkeep" && entry.as_ref().unwrap().file_name() != ".keep"
            })
            .count()
    }

    /// Runs the snapshot test of a workspace's problem, as `just test-all` does.
    pub fn suite(&self, problem: &str, arguments: &[&str]) -> Ran {
        let mut command = self.command(cargo());
        run(command.args(["test", "--test", "cases", "--package", problem]).args(arguments).env("INSTA_UPDATE", "no"))
    }

    /// Runs the package `app` with plain Cargo. It means what a release build means, but is not optimised.
    pub fn run_app(&self) -> Ran {
        let mut command = self.command(cargo());
        command.args(["run", "--release", "--quiet", "--package", "app"]);
        run(command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"))
    }

    pub fn target(&self) -> PathBuf {
        match &self.target {
            TargetFolder::Own => self.path("target"),
            TargetFolder::Borrowed { path, .. } => path.clone(),
            TargetFolder::Workspaces => Path::new(env!("CARGO_TARGET_TMPDIR")).join("workspaces"),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn append(&self, name: &str, content: &str) {
        self.write(name, fs::read_to_string(self.path(name)).unwrap_or_default() + content);
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn case(&self, name: &str, input: &str, answer: &str) {
        self.write(&format!("cases/{name}.in"), input);
        self.write(&format!("cases/{name}.out"), answer);
    }

    /// Makes the folder a git repository with one commit, and returns its URL.
    pub fn commit(&self) -> String {
        let commit =
            ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--quiet", "--message=Add"];
        for arguments in [&["init", "--quiet"][..], &["add", "."], &commit] {
            run(self.command("git").args(arguments)).ok();
        }
        format!("file://{}", self.path("").display()).replace(' ', "%20")
    }

    /// Writes a shell script that can be run.
    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) {
        // If this process held the file open for writing, a child of another test could inherit that and make
        // it "busy".
        self.write(&format!("{name}.txt"), format!("#!/bin/sh\n{body}\n"));
        run(self.command("install").args([&format!("{name}.txt"), name])).ok();
    }

    /// Stands in for rustup, with these toolchains and their compilers. It logs its calls in `rustup-calls`.
    #[cfg(unix)]
    pub fn rustup_with(&self, toolchains: &[(&str, &Path)]) {
        let mut script = format!("echo \"$*\" >> '{}'\n", self.path("rustup-calls").display());
        for (name, rustc) in toolchains {
            script += &format!("[ \"$*\" != 'toolchain list' ] || echo '{name}'\n");
            script += &format!("[ \"$*\" != 'which --toolchain {name} rustc' ] || echo '{}'\n", rustc.display());
        }
        self.script("stand-ins/rustup", &script);
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.dir.path()).stdin(Stdio::null());
        command.env_remove("INSTA_WORKSPACE_ROOT").env_remove("INSTA_UPDATE");
        command.env("CARGO_TARGET_DIR", self.target()).env("CARGO_TERM_COLOR", "never");
        // With the toolchain's own folder first, no call of the compiler has to start rustup.
        // A test's own stand-ins come before that, and the machine's other toolchains stay out of sight.
        let mut folders = vec![self.path("stand-ins"), empty_rustup(), cargo().with_file_name("")];
        folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
        command.env("PATH", std::env::join_paths(folders).unwrap());
        command
    }

    pub fn contest(&self, arguments: &[&str]) -> Ran {
        run(self.command(CONTEST).args(arguments))
    }

    /// Compiles a file as a judge does, in a folder of its own. The program is `Main` there.
    pub fn submit(source: &str, edition: &str) -> (Self, Ran) {
        let judge = Self::empty();
        judge.write("Main.rs", source);
        let compiled = run(judge.command("rustc").args(["-O", "--edition", edition, "Main.rs"])).ok();
        (judge, compiled)
    }
}

/// A folder whose `rustup` lists no toolchain.
fn empty_rustup() -> PathBuf {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("empty-rustup");
    fs::create_dir_all(&dir).unwrap();
    // It is there already unless this is the first test.
    #[cfg(unix)]
    std::os::unix::fs::symlink("/usr/bin/true", dir.join("rustup")).ok();
    dir
}

pub fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Asserts that stdout has a line with this verdict, followed by a time.
    #[track_caller]
    pub fn gives(self, verdict: &str) -> Self {
        let words: Vec<&str> = self.stdout.split_whitespace().collect();
        let is_given = words.windows(3).any(|words| words[0] == verdict && words[2] == "ms");
        assert!(is_given, "the verdict {verdict} is missing from stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr holds each of the texts.
    #[track_caller]
    pub fn says(self, texts: &[&str]) -> Self {
        for text in texts {
            let is_said = self.stdout.contains(text) || self.stderr.contains(text);
            assert!(is_said, "`{text}` is missing from stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        }
        self
    }
}
