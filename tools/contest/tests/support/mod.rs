//! Real projects in temporary folders, and the real `contest` binary.
#![allow(dead_code, reason = "each test file uses its own part of this")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub const CONTEST: &str = env!("CARGO_BIN_EXE_contest");

/// The workspace that these tests are in.
pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().into()
}

pub struct Project {
    dir: TempDir,
    target: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn empty() -> Self {
        Self { dir: tempfile::Builder::new().prefix("project ").tempdir().unwrap(), target: None }
    }

    /// One package named `p`, with these lines in its problem table.
    pub fn problem(metadata: &str, main: &str) -> Self {
        let project = Self::empty();
        let package = "[package]\nname = 'p'\nversion = '0.1.0'\nedition = '2021'";
        project.write("Cargo.toml", format!("{package}\n[package.metadata.problem]\n{metadata}\n"));
        project.write("src/main.rs", main);
        project
    }

    /// A copy of this workspace, as a fresh clone has it, but with only the problems whose names hold `problem`.
    /// The copies share a target folder, so that dependencies are built once.
    pub fn clone_with(problem: &str) -> Self {
        let project = Self { target: Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("clones")), ..Self::empty() };
        let is_wanted = |entry: &walkdir::DirEntry| {
            let (name, folder) = (entry.file_name().to_string_lossy(), entry.path().with_file_name(""));
            let is_other = (folder.ends_with("crates") || folder.ends_with("snapshots")) && !name.contains(problem);
            entry.depth() == 0 || !is_other && !matches!(&*name, "target" | ".git" | "fuzz")
        };
        for entry in walkdir::WalkDir::new(checkout()).into_iter().filter_entry(is_wanted).map(Result::unwrap) {
            if entry.file_type().is_file() {
                project.write(
                    entry.path().strip_prefix(checkout()).unwrap().to_str().unwrap(),
                    fs::read(entry.path()).unwrap(),
                );
            }
        }
        project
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

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.dir.path()).stdin(Stdio::null()).env_remove("INSTA_WORKSPACE_ROOT");
        command
            .env("CARGO_TARGET_DIR", self.target.clone().unwrap_or_else(|| self.path("target")))
            .env("CARGO_TERM_COLOR", "never");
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
