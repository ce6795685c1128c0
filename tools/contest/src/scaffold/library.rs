//! Making a personal library.

use super::draft::ensure_valid_name;
use super::names::Names;
use super::{ensure_possible, template};
use crate::system::files;
use crate::system::staging::Staging;
use crate::terminal::print;
use crate::workspace::{Workspace, manifest};
use anyhow::{Context, Result, ensure};
use contest_problem::read_text;
use fs_err as fs;
use toml_edit::{DocumentMut, InlineTable};

pub const FOLDER: &str = "libraries";
const TEMPLATE: &str = "template/Cargo.toml.in";
const SOURCE: &str = "\
//! A pasted file gets only the items here that its solution uses.

#[allow(unused_imports)]
#[macro_use] // `println!` shares the buffer of a solution's `output`.
extern crate shared_io;
";
/// Code could not name a crate that is called as one of these.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final fn for \
                        gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait \
                        true try type typeof unsafe unsized use virtual where while yield";

/// Makes `libraries/NAME`, declares it in the workspace, and gives it to the template.
pub fn create(workspace: &Workspace, name: &str) -> Result<()> {
    ensure_possible(workspace)?;
    ensure_valid_name(name)?;
    ensure!(
        !KEYWORDS.split_whitespace().any(|word| word == name),
        "`{name}` is a keyword of Rust\nhelp: choose another name"
    );
    let _turn = workspace.take_turn("new")?;
    let root = workspace.root();
    let folder = root.join(FOLDER);
    ensure!(Names::of(workspace).take(name, &folder) == name, "the name `{name}` is taken\nhelp: choose another");

    // Both texts are ready before anything is written.
    let (root_path, template_path) = (root.join("Cargo.toml"), root.join(TEMPLATE));
    let root_manifest = declared(&fs::read_to_string(&root_path)?, name)?;
    let template = if template_path.exists() { read_text(&template_path)? } else { template::MANIFEST.into() };
    let template =
        manifest::with_inherited(&template, name).with_context(|| format!("in {}", template_path.display()))?;

    let staging = Staging::new_in(root)?;
    let made = staging.path().join(name);
    let package =
        format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\nrust-version = \"1.73\"\n");
    files::create(&made.join("Cargo.toml"), &format!("{package}\n[dependencies]\nshared-io.workspace = true\n"))?;
    files::create(&made.join("src/lib.rs"), SOURCE)?;
    fs::create_dir_all(&folder)?;
    fs::rename(made, folder.join(name))?;
    files::replace(&root_path, &root_manifest)?;
    files::replace(&template_path, &template)?;

    let source = files::shown(&folder.join(name).join("src/lib.rs"));
    print::result(format_args!("{}: created; a solution can now `use {}`", source.display(), name.replace('-', "_")));
    Ok(())
}

/// The root manifest with the library as a dependency, and as a member, so that its tests run while no problem uses it.
fn declared(original: &str, name: &str) -> Result<String> {
    let mut document: DocumentMut = original.parse()?;
    let path = format!("{FOLDER}/{name}");
    let dependencies = &mut document["workspace"]["dependencies"];
    ensure!(
        dependencies.get(name).is_none(),
        "[workspace.dependencies] has a `{name}` already\nhelp: choose another name"
    );
    dependencies[name] = InlineTable::from_iter([("path", path.as_str())]).into();
    if let Some(members) = document["workspace"].get_mut("members").and_then(|members| members.as_array_mut()) {
        members.push(path);
    }
    Ok(manifest::in_form_of(original, &document))
}
