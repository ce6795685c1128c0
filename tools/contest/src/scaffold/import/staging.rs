//! Writing the new crates in a scratch folder, and moving them into the workspace once all are whole.

use super::dependencies::{Code, Dependency, Library};
use super::versions::Versions;
use super::{Solution, manifest};
use crate::scaffold::draft::crate_name;
use crate::scaffold::library::FOLDER as LIBRARIES;
use crate::scaffold::names::Names;
use crate::scaffold::template::SNAPSHOT_TEST;
use crate::system::staging::Staging;
use crate::workspace::Workspace;
use crate::workspace::requirement::add_features;
use anyhow::{Context, Result, ensure};
use contest_test_all::CRATES;
use fs_err as fs;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use toml_edit::{InlineTable, Table};

pub struct NewCrates<'w> {
    root: &'w Path,
    versions: &'w Versions,
    scratch: Staging,
    names: Names,
    /// The name of the copy of each library, by its folder in the repository.
    copies: HashMap<PathBuf, String>,
    new_libraries: Vec<String>,
    new_crates: Vec<String>,
}

pub fn scratch_in(root: &Path) -> Result<Staging> {
    Staging::new_in(root).with_context(|| format!("cannot write in {}", root.display()))
}

impl<'w> NewCrates<'w> {
    pub fn new(workspace: &'w Workspace, versions: &'w Versions) -> Result<Self> {
        Ok(Self {
            root: workspace.root(),
            versions,
            scratch: scratch_in(workspace.root())?,
            names: Names::of(workspace),
            copies: HashMap::new(),
            new_libraries: Vec::new(),
            new_crates: Vec::new(),
        })
    }

    /// Writes a solution's crate and the libraries that it uses, and returns the crate's name.
    pub fn add_solution(&mut self, solution: &Solution) -> Result<String> {
        let dependencies = self.dependencies(&solution.code)?;
        let name = self.names.take(&solution.draft.name, &self.root.join(CRATES));
        let dir = self.scratch.path().join(&name);
        write_crate(&dir, &manifest::of_solution(&name, solution, &dependencies)?, &solution.code)?;
        // The workspace's own template may need dependencies that this crate lacks.
        write(&dir.join("tests/cases.rs"), SNAPSHOT_TEST.as_bytes())?;
        fs::create_dir(dir.join("cases"))?;
        for (path, text) in &solution.files {
            write(&dir.join(path), text.as_bytes())?;
        }
        self.new_crates.push(name.clone());
        Ok(name)
    }

    fn dependencies(&mut self, code: &Code) -> Result<Table> {
        let mut table = Table::new();
        for (key, dependency) in &code.dependencies {
            let entry = match dependency {
                Dependency::Remote(remote) => self.versions.get(&remote.requirement).entry(key),
                Dependency::Local { library, features, default_features } => {
                    let name = self.add_library(library)?;
                    let mut entry = InlineTable::new();
                    entry.insert("package", name.as_str().into());
                    entry.insert("path", format!("../../{LIBRARIES}/{name}").into());
                    add_features(&mut entry, features, *default_features);
                    entry.into()
                }
            };
            table.insert(key, entry.into());
        }
        Ok(table)
    }

    /// Returns the name of the library's copy. One from an earlier run serves if it is still the same.
    fn add_library(&mut self, library: &Library) -> Result<String> {
        if let Some(name) = self.copies.get(&library.dir) {
            return Ok(name.clone());
        }
        let dependencies = self.dependencies(&library.code)?;
        let wanted = crate_name(&library.package);
        let name = match self.earlier_copy(&wanted, library, &dependencies) {
            Some(name) => name,
            None => {
                let name = self.names.take(&wanted, &self.root.join(LIBRARIES));
                let manifest = manifest::of_library(&name, library, &dependencies);
                write_crate(&self.scratch.path().join(&name), &manifest, &library.code)?;
                self.new_libraries.push(name.clone());
                name
            }
        };
        self.copies.insert(library.dir.clone(), name.clone());
        Ok(name)
    }

    fn earlier_copy(&self, wanted: &str, library: &Library, dependencies: &Table) -> Option<String> {
        let holds = |file: PathBuf, content: &[u8]| fs::read(file).is_ok_and(|found| found == content);
        for entry in fs::read_dir(self.root.join(LIBRARIES)).ok()?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let dir = entry.path();
            if name.starts_with(wanted)
                && holds(dir.join("Cargo.toml"), manifest::of_library(&name, library, dependencies).as_bytes())
                && library.code.sources.files.iter().all(|(path, content)| holds(dir.join(path), content))
            {
                return Some(name);
            }
        }
        None
    }

    /// Moves every crate in, or none if Cargo could not read the workspace with them.
    pub fn move_in(self) -> Result<()> {
        let mut moved = Vec::new();
        let outcome = self.move_all(&mut moved).and_then(|()| self.check_members());
        if outcome.is_err() {
            for (staged, placed) in moved.iter().rev() {
                fs::rename(placed, staged)?;
            }
        }
        outcome.context("nothing was imported")
    }

    /// Libraries go first, so that the workspace is whole even if the run is stopped.
    fn move_all(&self, moved: &mut Vec<(PathBuf, PathBuf)>) -> Result<()> {
        for (folder, names) in [(LIBRARIES, &self.new_libraries), (CRATES, &self.new_crates)] {
            for name in names {
                let staged = self.scratch.path().join(name);
                let placed = self.root.join(folder).join(name);
                fs::create_dir_all(self.root.join(folder))?;
                fs::rename(&staged, &placed)?;
                moved.push((staged, placed));
            }
        }
        Ok(())
    }

    fn check_members(&self) -> Result<()> {
        let workspace = Workspace::open(Some(&self.root.join("Cargo.toml")))?;
        let members: HashSet<&str> = workspace.programs().iter().map(|package| package.name.as_str()).collect();
        ensure!(
            self.new_crates.iter().all(|name| members.contains(name.as_str())),
            "the new crates would not be members of the workspace\nhelp: add \"crates/**/src/..\" to its `members`"
        );
        Ok(())
    }
}

fn write_crate(dir: &Path, manifest: &str, code: &Code) -> Result<()> {
    write(&dir.join("Cargo.toml"), manifest.as_bytes())?;
    for (path, content) in &code.sources.files {
        write(&dir.join(path), content)?;
    }
    Ok(())
}

fn write(file: &Path, content: &[u8]) -> Result<()> {
    fs::create_dir_all(file.with_file_name(""))?;
    Ok(fs::write(file, content)?)
}
