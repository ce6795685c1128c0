//! Finding the program that a stored setting means, whichever system it was written on.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The names of Python, in the order in which this system is asked for them.
const PYTHONS: [&str; 3] = if cfg!(windows) { ["py", "python", "python3"] } else { ["python3", "python", "py"] };

/// The Python of this machine. Without one, it is the usual name, for the error to show.
pub fn python() -> OsString {
    let found: Vec<PathBuf> = PYTHONS.iter().flat_map(|name| on_path(name)).collect();
    let chosen = found.iter().find(|path| !is_store_alias(path)).or(found.first());
    chosen.map_or(if cfg!(windows) { "python" } else { "python3" }.into(), OsString::from)
}

/// What to run for the first word of a command. Any of Python's names means the one that this machine has.
pub fn program_named(name: &str) -> OsString {
    let is_missing = || on_path(name).iter().all(|path| is_store_alias(path));
    if PYTHONS.contains(&name) && is_missing() { python() } else { name.into() }
}

/// The file at `path`, or the same program as this system names it: `check` is `check.exe`, and the other way round.
pub fn program_at(path: &Path) -> Option<PathBuf> {
    let plain = if path.extension() == Some("exe".as_ref()) { path.with_extension("") } else { path.into() };
    let mut native = plain.into_os_string();
    native.push(EXE_SUFFIX);
    [native.into(), path.into()].into_iter().find(|file: &PathBuf| file.is_file())
}

/// The command that runs a file. A Python script goes to Python, unless the system can start it by its `#!` line.
pub fn command_for_file(file: PathBuf) -> Vec<OsString> {
    if file.extension() == Some("py".as_ref()) && !runs_by_itself(&file) {
        vec![python(), file.into()]
    } else {
        vec![file.into()]
    }
}

/// A setting as a program and its arguments, to be run in `dir`. `None` if its quotes do not match.
pub(crate) fn command_in(dir: &Path, setting: &str) -> Option<Vec<OsString>> {
    let with_slashes = setting.replace('\\', "/");
    if let Some(file) = program_at(&dir.join(setting)).or_else(|| program_at(&dir.join(&with_slashes))) {
        return Some(command_for_file(file));
    }
    let mut words = shlex::split(setting);
    // A backslash separates folders, as on Windows, if that makes a word name a file.
    if let Some(paths) = shlex::split(&with_slashes) {
        let is_as_typed = |word: &String| words.as_ref().is_some_and(|words| words.contains(word));
        if paths.iter().any(|path| !is_as_typed(path) && program_at(&dir.join(path)).is_some()) {
            words = Some(paths);
        }
    }
    let (program, arguments) = words.as_deref()?.split_first()?;
    let mut command = match program_at(&dir.join(program)) {
        Some(file) => command_for_file(file),
        None => vec![program_named(program)],
    };
    command.extend(arguments.iter().map(OsString::from));
    Some(command)
}

fn on_path(name: &str) -> Vec<PathBuf> {
    let dirs = env::var_os("PATH").unwrap_or_default();
    let files = env::split_paths(&dirs).map(|dir| dir.join(format!("{name}{EXE_SUFFIX}")));
    // An alias of the Microsoft Store is a link that cannot be followed.
    files.filter(|file| file.is_file() || is_store_alias(file) && file.symlink_metadata().is_ok()).collect()
}

/// Windows comes with a `python.exe` in this folder that only offers to install Python.
fn is_store_alias(path: &Path) -> bool {
    path.parent().is_some_and(|dir| dir.ends_with("WindowsApps"))
}

#[cfg(unix)]
fn runs_by_itself(script: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    let is_executable = script.metadata().is_ok_and(|data| data.permissions().mode() & 0o111 != 0);
    let text = crate::text::read_at_most(script, 256).unwrap_or_default();
    is_executable && text.starts_with("#!") && !text.contains('\r')
}

#[cfg(not(unix))]
fn runs_by_itself(_: &Path) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_from_either_system_finds_its_program() {
        let dir = tempfile::tempdir().unwrap();
        let [checker, script] =
            [format!("bin/check{EXE_SUFFIX}"), "my check.py".into()].map(|name| dir.path().join(name));
        std::fs::create_dir(dir.path().join("bin")).unwrap();
        std::fs::write(&checker, "").unwrap();
        std::fs::write(&script, "").unwrap();
        let command = |setting| Vec::from_iter(command_in(dir.path(), setting).unwrap().into_iter().map(PathBuf::from));

        for setting in ["./bin/check -v", "bin/check.exe -v", r".\bin\check.exe -v", r"bin\check -v"] {
            assert_eq!(command(setting), [checker.clone(), "-v".into()], "{setting}");
        }
        for setting in ["my check.py", "'my check.py'", r"my\ check.py"] {
            assert_eq!(command(setting), [python().into(), script.clone()], "{setting}");
        }
        assert_eq!(command(r"grep 'a\b'"), ["grep", r"a\b"].map(PathBuf::from));
        assert_eq!(command_in(dir.path(), "'open"), None);
    }
}
