//! Finding and reading the files of modules and of `include!`.

use super::{Loader, Position, strip};
use crate::program::{CrateKind, Site};
use crate::syntax::{
    self, Container, Kind, MacroCall, Source, Span, Token, Visibility, all_tokens, attributes, comma_separated, lex,
    plain_text, written,
};
use anyhow::{Context, Result, anyhow, ensure};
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

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).into()
}

impl Loader<'_> {
    pub(super) fn root(&mut self) -> Result<()> {
        let (root, file) = (self.program.next_item_id(), self.krate().root_file.clone());
        self.program.crates[self.krate].root = root;
        let folders = Folders { by_name: folder_of(&file), by_path: folder_of(&file) };
        let site = Site { module: root, last_macro: None };
        let mut place = Position { parent: None, site, owner: None, container: Container::Module, folders };
        self.push(
            syntax::Item { kind: Kind::Module, name: None, visibility: Visibility::Public, tokens: Vec::new() },
            &place,
        );
        place.parent = Some(root);
        match self.krate().kind {
            CrateKind::ProceduralMacro => self.entry_points(&file, &place),
            _ => self.file_contents(&file, &mut place),
        }
    }

    /// Adds the macros that a crate of procedural macros defines.
    fn entry_points(&mut self, file: &Path, place: &Position) -> Result<()> {
        let (tokens, _) = self.read(file)?;
        let start =
            attributes(&tokens).take_while(|attribute| attribute.is_inner).map(|inner| inner.tokens.len()).sum();
        for function in syntax::parse_items(&tokens[start..], Container::Module) {
            let Some(entry) = attributes(&function.tokens).find(|attribute| attribute.name().starts_with("proc_macro"))
            else {
                continue;
            };
            let name = entry.arguments().first().and_then(Token::ident).map(String::from).or(function.name.clone());
            let id =
                self.push(syntax::Item { kind: Kind::ProceduralMacro, name: name.clone(), ..function.clone() }, place);
            self.program.bindings.add(place.site.module, &name.unwrap_or_default(), id);
        }
        Ok(())
    }

    /// Adds a module, or one for each file that a target may choose for it.
    pub(super) fn module(&mut self, item: syntax::Item, place: &mut Position) -> Result<()> {
        let name = item.name.clone().unwrap_or_default();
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
            let id = self.push(syntax::Item { tokens, ..item.clone() }, place);
            self.program.bindings.add(place.site.module, &name, id);
            let by_name = place.folders.by_name.join(&name);
            let path = choice.path.as_ref().map(|path| place.folders.by_path.join(path));
            let mut inside = Position { parent: Some(id), site: Site { module: id, ..place.site }, ..place.clone() };
            if let Some(body) = item.body() {
                let folder = path.unwrap_or(by_name);
                inside.folders = Folders { by_name: folder.clone(), by_path: folder };
                self.body(body, &mut inside)?;
            } else {
                let flat = place.folders.by_name.join(format!("{name}.rs"));
                let usual = if flat.exists() { flat } else { by_name.join("mod.rs") };
                let file = path.clone().unwrap_or(usual);
                let by_name = if path.is_some() { folder_of(&file) } else { by_name };
                inside.folders = Folders { by_name, by_path: folder_of(&file) };
                // Cargo has built the crate, so a missing file is one for another target.
                if file.exists() {
                    self.file_contents(&file, &mut inside)?;
                }
            }
            let inner = &self.program.items[id].inner_attributes;
            if attributes(&item.tokens).chain(attributes(inner)).any(|attribute| attribute.name() == "macro_use") {
                place.site.last_macro = inside.site.last_macro;
            }
        }
        Ok(())
    }

    fn file_contents(&mut self, path: &Path, place: &mut Position) -> Result<()> {
        let (tokens, closing_trivia) = self.read(path)?;
        self.open.push(fs_err::canonicalize(path)?);
        let may_include = closing_trivia.source.text.contains("include");
        let tokens = if may_include { self.with_included_expressions(&tokens)? } else { tokens };
        self.contents(&self.expander().expand(&tokens).unwrap_or(tokens), closing_trivia, place)?;
        self.open.pop();
        Ok(())
    }

    /// The tokens of a file with its features decided, and what follows the last of them.
    fn read(&mut self, path: &Path) -> Result<(Vec<Token>, Span)> {
        let source = Source::read(path, self.krate, self.krate().edition)
            .with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(!self.open.iter().any(|open| Some(open) == source.path.as_ref()), "{} includes itself", path.display());
        self.program.sources.push(source.clone());
        let tokens = lex(&source).map_err(|place| {
            anyhow!(
                "{}:{}:{}: an unclosed delimiter or a malformed token",
                path.display(),
                place.line(),
                place.column()
            )
        })?;
        let end = Span { start: tokens.last().map_or(0, |last| last.remark_end), end: source.text.len(), source };
        Ok((strip(&tokens, self.krate()), end))
    }

    /// The tokens of the file that an `include!` names, if it can be found.
    pub(super) fn included(&mut self, call: &MacroCall) -> Result<Option<Vec<Token>>> {
        let beside = call.name.span.source.path.as_deref().map(folder_of).unwrap_or_default();
        match self.krate().constant(call.arguments.inner()).map(|path| beside.join(path)).filter(|path| path.is_file())
        {
            Some(path) => Ok(Some(self.read(&path)?.0)),
            None => Ok(None),
        }
    }

    /// Replaces each `include!` that is an expression by its file, in parentheses.
    pub(super) fn with_included_expressions(&mut self, mut tokens: &[Token]) -> Result<Vec<Token>> {
        if !all_tokens(tokens).any(|token| token.is("include")) {
            return Ok(tokens.into());
        }
        let mut replaced: Vec<Token> = Vec::new();
        while let Some(first) = tokens.first() {
            let call = MacroCall::parse(tokens).filter(|call| call.std_name() == Some("include"));
            let is_item = |tokens: &[Token]| {
                syntax::parse_items(tokens, Container::Module).iter().all(|item| !matches!(item.kind, Kind::Unknown))
            };
            if let Some(call) = call
                && let Some(file) = self.included(&call)?.filter(|file| !is_item(file))
            {
                let file = self.with_included_expressions(&file)?;
                replaced.push(written("()", None)[0].with_inner(file).with_trivia_of(first));
                tokens = &tokens[call.len..];
                continue;
            }
            replaced.push(match first.is_group() {
                true => first.with_inner(self.with_included_expressions(first.inner())?),
                false => first.clone(),
            });
            tokens = &tokens[1..];
        }
        Ok(replaced)
    }
}

/// The `#[path]`s of a module, up to the first that always applies, and its tokens without them.
fn path_choices(tokens: &[Token]) -> (Vec<Choice>, Vec<Token>) {
    let (mut choices, mut bare, mut len) = (Vec::new(), Vec::new(), 0);
    for attribute in attributes(tokens) {
        len += attribute.tokens.len();
        match (attribute.name(), &comma_separated(attribute.arguments()).collect::<Vec<_>>()[..]) {
            ("path", _) => choices.push(Choice { condition: None, path: attribute.value() }),
            ("cfg_attr", [predicate, [key, _, path]]) if key.is("path") => {
                choices.push(Choice { condition: Some(plain_text(predicate)), path: path.string() });
            }
            _ => bare.extend_from_slice(attribute.tokens),
        }
    }
    bare.extend_from_slice(&tokens[len..]);
    choices.push(Choice { condition: None, path: None });
    choices.truncate(choices.iter().position(|choice| choice.condition.is_none()).unwrap_or_default() + 1);
    (choices, bare)
}
