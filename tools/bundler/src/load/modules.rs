//! Finding and reading the files of modules.

use super::items::split_inner_attributes;
use super::{Destination, Loader, strip};
use crate::program::{CrateKind, Site};
use crate::syntax::{
    self, Container, DEEPEST_NESTING, Kind, LexError, Source, Span, Token, Visibility, attributes, comma_separated,
    lex, plain_text, written,
};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

/// Where the files of the modules declared at some place are.
#[derive(Clone)]
pub struct Folders {
    /// For `mod name;`.
    by_name: PathBuf,
    /// For `#[path]`.
    by_path: PathBuf,
}

/// A `#[path]`, or the lack of one.
struct Choice {
    /// The predicate that it depends on, if the target decides.
    condition: Option<String>,
    path: Option<String>,
}

/// A file with its features decided.
pub struct LexedFile {
    pub tokens: Vec<Token>,
    /// What follows the last token.
    closing_trivia: Span,
}

impl Folders {
    fn both(folder: PathBuf) -> Self {
        Self { by_name: folder.clone(), by_path: folder }
    }
}

impl Loader<'_> {
    pub(super) fn root(&mut self) -> Result<()> {
        let root = self.program.next_item_id();
        self.program.crates[self.krate].root = root;
        let file = self.krate().root_file.clone();
        let mut to = Destination {
            parent: None,
            site: Site { module: root, last_macro: None },
            owner: None,
            container: Container::Module,
            folders: Folders::both(folder_of(&file)),
        };
        self.push(
            syntax::Item { kind: Kind::Module, name: None, visibility: Visibility::Public, tokens: Vec::new() },
            &to,
        );
        to.parent = Some(root);
        match self.krate().kind {
            CrateKind::ProceduralMacro => self.entry_points(&file, &to),
            _ => self.file_contents(&file, &mut to),
        }
    }

    /// Adds the macros that a crate of procedural macros defines.
    fn entry_points(&mut self, file: &Path, to: &Destination) -> Result<()> {
        let tokens = self.read(file)?.tokens;
        let (_, items) = split_inner_attributes(&tokens);
        for function in syntax::parse_items(items, Container::Module) {
            let entry = attributes(&function.tokens).find(|attribute| attribute.name().starts_with("proc_macro"));
            let Some(entry) = entry else { continue };
            // `#[proc_macro_derive(Name)]` gives its own name. Any other macro has the function's.
            let name = match entry.arguments().first().and_then(Token::ident) {
                Some(derived) => derived.to_owned(),
                None => function.name.clone().unwrap_or_default(),
            };
            let item = syntax::Item { kind: Kind::ProceduralMacro, name: Some(name.clone()), ..function.clone() };
            let id = self.push(item, to);
            self.program.bindings.add(to.site.module, &name, id);
        }
        Ok(())
    }

    /// Adds a module, or one for each file that a target may choose for it.
    pub(super) fn module(&mut self, item: syntax::Item, to: &mut Destination) -> Result<()> {
        // Macros and files can nest modules more deeply than any one file does.
        let around = self.program.ancestors(to.site.module);
        if around.filter(|&it| matches!(self.program.kind(it), Kind::Module)).count() >= DEEPEST_NESTING {
            return Err(self.too_deep(&item.core()[0].span));
        }
        let (choices, bare) = path_choices(&item.tokens);
        let mut earlier: Vec<&str> = Vec::new();
        for choice in &choices {
            let mut tokens = bare.clone();
            if choices.len() > 1 {
                let condition = choice.condition.as_deref().unwrap_or_default();
                let attribute = format!("\n#[cfg(all(not(any({})), {condition}))]", earlier.join(", "));
                tokens.splice(..0, written(&attribute, None));
                earlier.push(condition);
            }
            self.module_at(syntax::Item { tokens, ..item.clone() }, choice.path.as_deref(), to)?;
        }
        Ok(())
    }

    /// Adds one module. `path` is the value of its `#[path]`.
    fn module_at(&mut self, item: syntax::Item, path: Option<&str>, to: &mut Destination) -> Result<()> {
        let name = item.name.clone().unwrap_or_default();
        let id = self.push(item.clone(), to);
        self.program.bindings.add(to.site.module, &name, id);
        let mut inside = Destination { parent: Some(id), site: Site { module: id, ..to.site }, ..to.clone() };
        if let Some(body) = item.body() {
            inside.folders = Folders::both(match path {
                Some(path) => to.folders.by_path.join(path),
                None => to.folders.by_name.join(&name),
            });
            self.body(body, &mut inside)?;
        } else {
            let (file, folders) = module_file(&name, path, &to.folders);
            inside.folders = folders;
            // Cargo has built the crate, so a missing file is one for another target.
            if file.exists() {
                self.file_contents(&file, &mut inside)?;
            }
        }
        let inner = &self.program.items[id].inner_attributes;
        if attributes(&item.tokens).chain(attributes(inner)).any(|attribute| attribute.name() == "macro_use") {
            to.site.last_macro = inside.site.last_macro;
        }
        Ok(())
    }

    fn file_contents(&mut self, path: &Path, to: &mut Destination) -> Result<()> {
        let LexedFile { mut tokens, closing_trivia } = self.read(path)?;
        self.open_files.push(fs_err::canonicalize(path)?);
        if closing_trivia.source.text.contains("include") {
            tokens = self.with_includes_in_code(&tokens)?;
        }
        if let Some(generated) = self.expander().expand(&tokens) {
            tokens = generated;
        }
        self.contents(&tokens, closing_trivia, to)?;
        self.open_files.pop();
        Ok(())
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<LexedFile> {
        let source = Source::read(path, self.krate, self.krate().edition)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let is_open = source.path.as_ref().is_some_and(|path| self.open_files.contains(path));
        ensure!(!is_open, "{} includes itself", path.display());
        self.program.sources.push(source.clone());
        let tokens = match lex(&source) {
            Ok(tokens) => tokens,
            Err(LexError::TooDeep(place)) => return Err(self.too_deep(&place)),
            Err(LexError::Malformed(place)) => {
                let help = "correct the file, even if only another target compiles it";
                return Err(self.refusal(&place, "an unclosed delimiter or a malformed token", help));
            }
        };
        let start = tokens.last().map_or(0, |last| last.remark_end);
        let closing_trivia = Span { start, end: source.text.len(), source };
        Ok(LexedFile { tokens: strip(&tokens, self.krate()), closing_trivia })
    }

    fn too_deep(&self, place: &Span) -> anyhow::Error {
        let cause = format!("this code is nested more than {DEEPEST_NESTING} levels deep");
        self.refusal(place, &cause, "flatten it, or remove it if a `cfg` turns it off")
    }
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).into()
}

/// The file of `mod name;`, and the folders of the modules that it declares.
fn module_file(name: &str, path: Option<&str>, outer: &Folders) -> (PathBuf, Folders) {
    if let Some(path) = path {
        let file = outer.by_path.join(path);
        let folders = Folders::both(folder_of(&file));
        return (file, folders);
    }
    let own_folder = outer.by_name.join(name);
    let flat = outer.by_name.join(format!("{name}.rs"));
    let file = if flat.exists() { flat } else { own_folder.join("mod.rs") };
    let folders = Folders { by_name: own_folder, by_path: folder_of(&file) };
    (file, folders)
}

/// The `#[path]`s of a module, up to the first that always applies, and its tokens without them.
fn path_choices(tokens: &[Token]) -> (Vec<Choice>, Vec<Token>) {
    let mut choices = Vec::new();
    let mut bare = Vec::new();
    let mut rest = tokens;
    for attribute in attributes(tokens) {
        rest = &rest[attribute.tokens.len()..];
        let arguments: Vec<&[Token]> = comma_separated(attribute.arguments()).collect();
        match (attribute.name(), &arguments[..]) {
            ("path", _) => choices.push(Choice { condition: None, path: attribute.value() }),
            ("cfg_attr", [predicate, [key, _, path]]) if key.is("path") => {
                choices.push(Choice { condition: Some(plain_text(predicate)), path: path.string() });
            }
            _ => bare.extend_from_slice(attribute.tokens),
        }
    }
    bare.extend_from_slice(rest);
    match choices.iter().position(|choice| choice.condition.is_none()) {
        Some(unconditional) => choices.truncate(unconditional + 1),
        None => choices.push(Choice { condition: None, path: None }),
    }
    (choices, bare)
}
