//! Which packages the reference build can leave out. A manifest may list sixty crates of which a solution names two.

use crate::syntax::{Source, all_tokens, lex};
use cargo_metadata::{DependencyKind, Metadata, Package, PackageId, Target};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

/// The packages below a program.
pub struct Packages<'m> {
    pub wanted: Vec<&'m Package>,
    /// Those that no source file of the user's names, directly or through another package.
    pub unnamed: Vec<&'m Package>,
}

/// Finds which packages the program needs.
///
/// `also_named` holds the names of libraries that turned out to be needed, as by a macro of another crate.
pub fn packages<'m>(
    metadata: &'m Metadata,
    root: &'m Package,
    program: &Target,
    also_named: &[String],
) -> Packages<'m> {
    let packages: FxHashMap<&PackageId, &Package> =
        metadata.packages.iter().map(|package| (&package.id, package)).collect();
    let nodes: FxHashMap<_, _> =
        metadata.resolve.iter().flat_map(|graph| &graph.nodes).map(|node| (&node.id, node)).collect();
    let reach = |is_followed: &mut dyn FnMut(&Package, &cargo_metadata::NodeDep) -> bool| {
        let (mut found, mut waiting) = (FxHashSet::default(), vec![&root.id]);
        while let Some(id) = waiting.pop() {
            if let (true, Some(node)) = (found.insert(id), nodes.get(id)) {
                let followed = node.deps.iter().filter(|dependency| is_followed(packages[id], dependency));
                waiting.extend(followed.map(|dependency| &dependency.pkg));
            }
        }
        found
    };
    let mut words: FxHashMap<PackageId, FxHashSet<String>> = FxHashMap::default();
    let wanted = reach(&mut |package, dependency| {
        let has_kind = |kind| dependency.dep_kinds.iter().any(|used| used.kind == kind);
        if package.source.is_some() || has_kind(DependencyKind::Build) {
            return true;
        }
        let own_program = Some(program).filter(|_| package.id == root.id);
        let named = words.entry(package.id.clone()).or_insert_with(|| crate_names(package, own_program));
        let library_names = packages[&dependency.pkg].targets.iter().map(|target| target.name.replace('-', "_"));
        let mut names = library_names.chain([dependency.name.clone()]);
        named.contains(&dependency.name) || names.any(|name| also_named.contains(&name))
    });
    let is_namesake = |other: &Package| {
        wanted.iter().any(|id| packages[id].name == other.name && packages[id].version == other.version)
    };
    let (wanted, unnamed) =
        reach(&mut |_, _| true).into_iter().map(|id| packages[id]).partition(|package| is_namesake(package));
    Packages { wanted, unnamed }
}

/// The names that may be crates in the package's library and in the program, with the files that may be their modules.
fn crate_names(package: &Package, program: Option<&Target>) -> FxHashSet<String> {
    let libraries = package.targets.iter().filter(|target| is_library(target));
    let mut names = FxHashSet::default();
    for target in libraries.chain(program) {
        let root = target.src_path.as_std_path();
        let mut texts = vec![std::fs::read_to_string(root).unwrap_or_default()];
        if texts[0].contains("mod ") {
            let is_a_root = |file: &PathBuf| package.targets.iter().any(|target| target.src_path == *file);
            let modules = rust_files(root.parent().unwrap_or(root)).filter(|file| !is_a_root(file));
            texts.extend(modules.filter_map(|file| std::fs::read_to_string(file).ok()));
        }
        for text in texts {
            let tokens = lex(&Source::new(text, None)).unwrap_or_default();
            for pair in Vec::from_iter(all_tokens(&tokens)).windows(2) {
                names.extend(pair[0].ident().filter(|_| pair[1].is("::")).map(String::from));
                names.extend(pair[1].ident().filter(|_| pair[0].is("use") || pair[0].is("crate")).map(String::from));
            }
        }
    }
    names
}

pub fn is_library(target: &Target) -> bool {
    target.is_lib() || target.is_rlib() || target.is_dylib() || target.is_proc_macro()
}

fn rust_files(dir: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(dir).into_iter().filter_entry(|entry| entry.file_name() != "target");
    entries.flatten().map(walkdir::DirEntry::into_path).filter(|path| path.extension().is_some_and(|end| end == "rs"))
}
