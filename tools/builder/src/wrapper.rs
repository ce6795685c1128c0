//! What Cargo runs in place of rustc. It uses only std, and any compiler builds it.
//!
//! It records each compiler call, leaves out the crates that nobody names, and compiles another root file in place
//! of a program's or of a crate of procedural macros.

use std::collections::hash_map::DefaultHasher;
use std::env::{self, consts};
use std::ffi::OsString;
use std::fs;
use std::hash::{Hash, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    // With no arguments, this program stands in for the build script of a crate that is left out.
    let Some(rustc) = arguments.next() else { return ExitCode::SUCCESS };
    match Call::new(rustc, arguments.collect()).and_then(Call::run) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

struct Call {
    rustc: OsString,
    /// The arguments as Cargo gave them. It puts a long command line into a file, and passes `@FILE`.
    given: Vec<OsString>,
    /// The arguments with such files read.
    arguments: Vec<String>,
}

/// The files of a call that compiles a crate.
struct Files {
    out_dir: PathBuf,
    /// The name that its outputs share.
    name: String,
    /// The path of its record, without an extension.
    record: PathBuf,
}

impl Call {
    fn new(rustc: OsString, mut given: Vec<OsString>) -> io::Result<Self> {
        if env::var_os("CONTEST_WITHOUT_CHECK_CFG").is_some() {
            while let Some(index) = given.iter().position(|argument| argument == "--check-cfg") {
                given.drain(index..given.len().min(index + 2));
            }
        }
        let mut arguments = Vec::new();
        for argument in given.iter().map(|argument| argument.to_string_lossy()) {
            match argument.strip_prefix('@').map(Path::new) {
                Some(file) => arguments.extend(fs::read_to_string(file).map_err(at(file))?.lines().map(String::from)),
                None => arguments.push(argument.into_owned()),
            }
        }
        Ok(Self { rustc, given, arguments })
    }

    fn run(self) -> io::Result<bool> {
        let Some(files) = self.files() else {
            let status = Command::new(&self.rustc).args(&self.given).status();
            return Ok(status.map_err(at(self.rustc.as_ref()))?.success());
        };
        let records = files.record.with_file_name("");
        fs::create_dir_all(&records).map_err(at(&records))?;
        write(&files.record.with_extension("expansions"), "")?;
        if env::var_os(package_variable("SKIP")).is_some() {
            self.skip(&files)?;
            self.record(&files, "skipped", &[])?;
            return Ok(true);
        }
        self.compile(&files)
    }

    /// The values of an option that is written as `--name value` or as `--name=value`.
    fn values(&self, option: &str) -> Vec<&str> {
        let mut values = Vec::new();
        for (index, argument) in self.arguments.iter().enumerate() {
            if argument == option {
                values.extend(self.arguments.get(index + 1).map(String::as_str));
            } else if let Some(rest) = argument.strip_prefix(option) {
                values.push(rest.trim_start_matches('='));
            }
        }
        values
    }

    /// A question has none, and neither has the call that a build script makes to try something.
    fn files(&self) -> Option<Files> {
        let is_cargos = self.values("--error-format") == ["json"];
        if !is_cargos || !self.values("--emit").iter().any(|kinds| kinds.contains("dep-info")) {
            return None;
        }
        let crate_name = *self.values("--crate-name").first()?;
        let extra = self.values("-C").into_iter().find_map(|value| value.strip_prefix("extra-filename="));
        let name = format!("{crate_name}{}", extra.unwrap_or_default());
        let out_dir = PathBuf::from(self.values("--out-dir").first()?);
        let mut hasher = DefaultHasher::new();
        (&out_dir, &name).hash(&mut hasher);
        let records = PathBuf::from(env::var_os("CONTEST_RECORDS")?);
        Some(Files { out_dir, name, record: records.join(crate_name).join(format!("{:016x}", hasher.finish())) })
    }

    /// Makes empty outputs. They depend on the variable, so Cargo builds the crate as soon as it is wanted.
    fn skip(&self, files: &Files) -> io::Result<()> {
        if self.values("--crate-type") == ["bin"] {
            let script = files.output("", consts::EXE_SUFFIX);
            fs::copy(env::current_exe()?, &script).map_err(at(&script))?;
        }
        for (prefix, suffix) in [("lib", ".rlib"), ("lib", ".rmeta"), (consts::DLL_PREFIX, consts::DLL_SUFFIX)] {
            write(&files.output(prefix, suffix), "")?;
        }
        write(&files.output("", ".d"), &format!("nothing: \n\n# env-dep:{}=1\n", package_variable("SKIP")))
    }

    fn compile(&self, files: &Files) -> io::Result<bool> {
        let mut command = Command::new(&self.rustc);
        let is_program = self.values("--crate-type") == ["bin"] && !files.name.starts_with("build_script_");
        let is_replaceable = is_program || self.values("--crate-type") == ["proc-macro"];
        match env::var(package_variable("SOURCE")) {
            Ok(copy) if is_replaceable => command.args(self.with_root(&copy, files)?),
            _ => command.args(&self.given),
        };
        command.env("CONTEST_EXPANSIONS", files.record.with_extension("expansions"));
        let mut child = command.stderr(Stdio::piped()).spawn().map_err(at(self.rustc.as_ref()))?;
        let mut messages = Vec::new();
        if let Some(stderr) = child.stderr.take() {
            for line in BufReader::new(stderr).split(b'\n') {
                let line = String::from_utf8_lossy(&line?).into_owned();
                eprintln!("{line}");
                messages.push(line);
            }
        }
        self.record(files, "compiled", &messages)?;
        Ok(child.wait()?.success())
    }

    /// The arguments with another root file. They are in a file if Cargo's were.
    fn with_root(&self, root_file: &str, files: &Files) -> io::Result<Vec<String>> {
        let mut arguments = self.arguments.clone();
        if let Some(root) = arguments.iter_mut().find(|argument| argument.ends_with(".rs")) {
            *root = root_file.into();
        }
        if arguments.len() == self.given.len() {
            return Ok(arguments);
        }
        let file = files.record.with_extension("arguments");
        write(&file, &arguments.join("\n"))?;
        Ok(vec![format!("@{}", file.display())])
    }

    /// Writes these fields with a NUL between them: the outcome, the package's folder, its build script's, the current
    /// one, the outputs' folder and name, the arguments, an empty field, and the compiler's messages.
    fn record(&self, files: &Files, outcome: &str, messages: &[String]) -> io::Result<()> {
        let mut fields = vec![
            outcome.into(),
            variable("CARGO_MANIFEST_DIR"),
            variable("OUT_DIR"),
            env::current_dir()?.display().to_string(),
            files.out_dir.display().to_string(),
            files.name.clone(),
        ];
        fields.extend(self.arguments.iter().filter(|argument| !argument.is_empty()).cloned());
        fields.push(String::new());
        fields.extend_from_slice(messages);
        write(&files.record.with_extension("record"), &fields.join("\0"))
    }
}

impl Files {
    fn output(&self, prefix: &str, suffix: &str) -> PathBuf {
        self.out_dir.join(format!("{prefix}{}{suffix}", self.name))
    }
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// The name of a variable that holds a setting for the package that is being compiled.
fn package_variable(setting: &str) -> String {
    format!("CONTEST_{setting}_{}_{}", variable("CARGO_PKG_NAME"), variable("CARGO_PKG_VERSION"))
}

fn write(path: &Path, content: &str) -> io::Result<()> {
    fs::write(path, content).map_err(at(path))
}

/// Adds the path to an error.
fn at(path: &Path) -> impl Fn(io::Error) -> io::Error + '_ {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
