//! What only Cargo knows: the features that a build turns on, and what build scripts print.

use anyhow::{Context, Result, bail};
use cargo_metadata::{BuildScript, Message, Metadata, Package, PackageId};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::process::{Command, Output};

pub struct Cargo<'m> {
    pub metadata: &'m Metadata,
    pub package: &'m Package,
    pub binary: &'m str,
    /// `cargo tree` for this machine, and for every target.
    trees: [OnceCell<String>; 2],
    checked: OnceCell<Checked>,
}

struct Checked {
    scripts: Vec<BuildScript>,
    errors: Option<String>,
}

impl<'m> Cargo<'m> {
    pub fn new(metadata: &'m Metadata, package: &'m Package, binary: &'m str) -> Self {
        Self { metadata, package, binary, trees: Default::default(), checked: OnceCell::new() }
    }

    /// The features of `package` when only our binary is built, or `None` if it is no part of that build.
    ///
    /// `cargo metadata` will not do: it adds up the features of every member and of their tests.
    pub fn features(&self, package: &Package) -> Result<Option<BTreeSet<String>>> {
        for (tree, target) in self.trees.iter().zip([&[][..], &["--target", "all"]]) {
            if tree.get().is_none() {
                let format = ["--edges", "normal,no-proc-macro", "--prefix", "none", "--format", "{f}|{p}"];
                let output = self.run("tree", &[&format[..], target].concat())?;
                if !output.status.success() {
                    bail!("`cargo tree` failed:\n{}", String::from_utf8_lossy(&output.stderr));
                }
                tree.get_or_init(|| String::from_utf8_lossy(&output.stdout).into_owned());
            }
            let lines = tree.get().into_iter().flat_map(|tree| tree.lines());
            if let Some((list, _)) =
                lines.filter_map(|line| line.split_once('|')).find(|(_, shown)| shows(shown, package))
            {
                return Ok(Some(list.split(',').filter(|name| !name.is_empty()).map(String::from).collect()));
            }
        }
        Ok(None)
    }

    /// What the package's build script printed, if it ran on this machine.
    pub fn build_script(&self, id: &PackageId) -> Result<Option<&BuildScript>> {
        let script = self.checked()?.scripts.iter().find(|script| script.package_id == *id);
        if script.is_none() {
            self.ensure_it_compiles()?;
        }
        Ok(script)
    }

    /// Fails with the compiler's own messages if Cargo cannot compile the binary either.
    pub fn ensure_it_compiles(&self) -> Result<()> {
        match &self.checked()?.errors {
            Some(errors) => bail!("`{}` does not compile:\n{}", self.package.name, errors.trim_end()),
            None => Ok(()),
        }
    }

    fn checked(&self) -> Result<&Checked> {
        if let Some(checked) = self.checked.get() {
            return Ok(checked);
        }
        let output = self.run("check", &["--release", "--quiet", "--bin", self.binary, "--message-format=json"])?;
        let (mut scripts, mut errors) = (Vec::new(), String::new());
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::BuildScriptExecuted(script) => scripts.push(script),
                Message::CompilerMessage(said) if crate::rustc::is_error(&said.message) => {
                    errors += said.message.rendered.as_deref().unwrap_or(&said.message.message);
                }
                _ => {}
            }
        }
        let errors = (!output.status.success()).then(|| errors + &String::from_utf8_lossy(&output.stderr));
        Ok(self.checked.get_or_init(|| Checked { scripts, errors }))
    }

    fn run(&self, verb: &str, arguments: &[&str]) -> Result<Output> {
        Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
            .args([verb, "--color=never", "--manifest-path", self.package.manifest_path.as_str()])
            .args(["--package", &self.package.id.repr])
            .args(arguments)
            .output()
            .context("cannot run cargo")
    }
}

/// Whether `cargo tree` means this package by `name v1.2.3 (source)`.
fn shows(shown: &str, package: &Package) -> bool {
    let Some(rest) = shown.strip_prefix(&format!("{} v{}", package.name, package.version)) else {
        return false;
    };
    let source = rest.trim_end_matches(" (*)");
    match &package.source {
        None => package.manifest_path.parent().is_some_and(|dir| source == format!(" ({dir})")),
        Some(remote) if remote.is_crates_io() => source.is_empty(),
        Some(_) => source.starts_with(" ("),
    }
}
