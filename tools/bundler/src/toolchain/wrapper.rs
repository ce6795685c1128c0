//! What Cargo runs in place of rustc for the reference build. It uses only std, and any compiler builds it.
//!
//! It records each compiler call beside that call's output, leaves out the crates that nobody names, and
//! compiles the recording copy of a crate of procedural macros in place of the original.

use std::env::{self, consts};
use std::ffi::OsString;
use std::fs;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

fn main() -> io::Result<ExitCode> {
    let mut arguments = env::args_os().skip(1);
    // With no arguments, this program stands in for the build script of a crate that is left out.
    let Some(rustc) = arguments.next() else { return Ok(ExitCode::SUCCESS) };
    let call = Call { arguments: arguments.collect() };
    let mut command = Command::new(rustc);
    let copy = env::var_os(package_variable("SOURCE")).filter(|_| call.values("--crate-type").eq(["proc-macro"]));
    let is_root_file = |argument: &OsString| Path::new(argument).extension().is_some_and(|end| end == "rs");
    command.args(
        call.arguments.iter().map(|argument| copy.as_ref().filter(|_| is_root_file(argument)).unwrap_or(argument)),
    );
    let succeeded = match call.output("", "") {
        None => command.status()?.success(),
        Some(_) if env::var_os(package_variable("SKIP")).is_some() => call.skip().map(|()| true)?,
        Some(_) => call.record(command)?,
    };
    Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// The name of a variable that holds a setting for the package that is being compiled.
fn package_variable(setting: &str) -> String {
    format!("CONTEST_{setting}_{}_{}", variable("CARGO_PKG_NAME"), variable("CARGO_PKG_VERSION"))
}

struct Call {
    arguments: Vec<OsString>,
}

impl Call {
    fn values<'c>(&'c self, option: &'c str) -> impl Iterator<Item = &'c str> {
        self.arguments.windows(2).filter(move |pair| pair[0] == option).filter_map(|pair| pair[1].to_str())
    }

    /// The path of one of its outputs. A question, and a build script's own call, have none.
    fn output(&self, prefix: &str, suffix: &str) -> Option<PathBuf> {
        let extra = self.values("-C").find_map(|value| value.strip_prefix("extra-filename="));
        let is_cargos =
            self.arguments.iter().any(|argument| argument.to_string_lossy().starts_with("--emit=dep-info,"));
        let name = format!("{prefix}{}{}{suffix}", self.values("--crate-name").next()?, extra.unwrap_or_default());
        Some(Path::new(self.values("--out-dir").next()?).join(name)).filter(|_| is_cargos)
    }

    fn write(&self, prefix: &str, suffix: &str, content: &str) -> io::Result<()> {
        self.output(prefix, suffix).map_or(Ok(()), |path| fs::write(path, content))
    }

    /// Makes empty outputs. They depend on the variable, so Cargo builds the crate as soon as it is wanted.
    fn skip(&self) -> io::Result<()> {
        if let Some(script) = self.output("", consts::EXE_SUFFIX).filter(|_| self.values("--crate-type").eq(["bin"])) {
            fs::copy(env::current_exe()?, script)?;
        }
        for (prefix, suffix) in [("lib", ".rlib"), ("lib", ".rmeta"), (consts::DLL_PREFIX, consts::DLL_SUFFIX)] {
            self.write(prefix, suffix, "")?;
        }
        self.write("", ".record", "")?;
        self.write("", ".d", &format!("nothing: \n\n# env-dep:{}=1\n", package_variable("SKIP")))
    }

    /// Compiles, and writes the package's folder, the current folder, the arguments, an empty field and the
    /// compiler's messages, with a NUL between them.
    fn record(&self, mut command: Command) -> io::Result<bool> {
        let mut fields = vec![variable("CARGO_MANIFEST_DIR"), env::current_dir()?.display().to_string()];
        fields.extend(self.arguments.iter().map(|argument| argument.to_string_lossy().into_owned()));
        fields.push(String::new());
        self.write("", ".expansions", "")?;
        command.envs(self.output("", ".expansions").map(|path| ("CONTEST_EXPANSIONS", path)));
        let mut child = command.stderr(Stdio::piped()).spawn()?;
        for line in child.stderr.take().into_iter().flat_map(|stderr| BufReader::new(stderr).lines()) {
            let line = line?;
            eprintln!("{line}");
            fields.push(line);
        }
        self.write("", ".record", &fields.join("\0"))?;
        Ok(child.wait()?.success())
    }
}
