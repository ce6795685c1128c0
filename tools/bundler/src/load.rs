//! Reading a crate into one text: its modules and `include!`s inlined, and its conditions settled.

use crate::graph::{Crate, Role};
use crate::sources::Sources;
use crate::syntax::{Item, ItemKind, Kind, LexError, Token, Tokens, inner_attributes_len, items, lex};
use crate::text::{Edits, Text};
use crate::{builtins, cfg, tidy};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

pub fn load(krate: &Crate, sources: &mut Sources) -> Result<Text> {
    let root = krate.target.src_path.as_std_path();
    Loader { krate, sources, open: Vec::new() }.file(root, folder_of(root))
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).into()
}

/// Where the files of the modules declared at some place are.
#[derive(Clone)]
struct Folders {
    /// For `mod name;`.
    by_name: PathBuf,
    /// For `#[path]`.
    by_path: PathBuf,
    /// For `include!`.
    of_file: PathBuf,
}

struct Loader<'l> {
    krate: &'l Crate<'l>,
    sources: &'l mut Sources,
    open: Vec<PathBuf>,
}

impl Loader<'_> {
    fn file(&mut self, path: &Path, by_name: PathBuf) -> Result<Text> {
        let text = self.sources.read(path, &self.krate.package.name)?;
        let identity = path.canonicalize()?;
        ensure!(!self.open.contains(&identity), "{} includes itself", path.display());
        let settled = match self.krate.role {
            Role::Solution => cfg::settle(&text, self.krate, self.sources),
            _ => tidy::strip_docs(&text).and_then(|text| cfg::settle(&text, self.krate, self.sources)),
        };
        let text = settled.map_err(|error| match error.downcast_ref() {
            Some(&LexError(offset)) => error.context(self.sources.place(&text, offset)),
            None => error,
        })?;

        self.open.push(identity);
        let mut edits = Edits::default();
        let folders = Folders { by_name, by_path: folder_of(path), of_file: folder_of(path) };
        self.inline(&text, &lex(text.as_str())?, &folders, &mut edits)?;
        self.open.pop();
        Ok(text.edited(edits).trimmed())
    }

    fn inline(&mut self, text: &Text, tokens: &[Token], folders: &Folders, edits: &mut Edits) -> Result<()> {
        let mut index = 0;
        while index < tokens.len() {
            let item = Item::parse(&tokens[index..]);
            if let Some(item) = item.filter(|item| item.kind == ItemKind::Module && item.ident().is_some()) {
                self.module(text, &item, folders, edits)?;
                index += item.tokens.len();
                continue;
            }
            if tokens.call_at(index) == Some("include") {
                self.include(text, tokens, index, folders, edits)?;
            } else if tokens[index].kind == Kind::Group && tokens.before(index, 2) != "stringify" {
                self.inline(text, &tokens[index].inner, folders, edits)?;
            }
            index += 1;
        }
        Ok(())
    }

    fn module(&mut self, text: &Text, item: &Item, folders: &Folders, edits: &mut Edits) -> Result<()> {
        let name = item.ident().unwrap_or_default();
        // The first `path` that applies wins, and a `cfg_attr` that is still here depends on the target.
        let mut choices: Vec<(Option<&str>, String)> = Vec::new();
        let mut bare = Edits::default();
        for (all, attribute) in item.attributes() {
            let parts = attribute.inside(1).comma_separated();
            let (condition, setting) = match parts[..] {
                [predicate, setting] if attribute.at(0) == "cfg_attr" => {
                    (Some(&text.as_str()[predicate.span()]), setting)
                }
                _ => (None, attribute),
            };
            if let Some(path) = setting.get(2).filter(|_| setting.at(0) == "path").and_then(Token::string) {
                choices.push((condition, path));
                let span = all.span();
                bare.delete(&text.as_str()[item.span()], span.start - item.span().start..span.end - item.span().start);
            }
        }
        if let Some(body) = item.body() {
            let folder =
                choices.first().map_or_else(|| folders.by_name.join(name), |(_, path)| folders.by_path.join(path));
            return self.inline(
                text,
                &body.inner,
                &Folders { by_name: folder.clone(), by_path: folder, ..folders.clone() },
                edits,
            );
        }

        let mut files: Vec<_> = choices
            .iter()
            .map(|(condition, path)| {
                let file = folders.by_path.join(path);
                (*condition, folder_of(&file), file)
            })
            .collect();
        if files.iter().all(|(condition, ..)| condition.is_some()) {
            let (flat, folder) = (folders.by_name.join(format!("{name}.rs")), folders.by_name.join(name));
            files.push((None, folder.clone(), if flat.exists() { flat } else { folder.join("mod.rs") }));
        }
        let declaration = text.slice(item.span().start..item.span().end - 1).edited(bare);
        let (mut inlined, mut earlier) = (Text::default(), Vec::new());
        for (condition, folder, file) in files {
            if condition.is_some() || !earlier.is_empty() {
                inlined.push(format!(
                    "#[cfg(all(not(any({})), {}))]\n",
                    earlier.join(", "),
                    condition.unwrap_or_default()
                ));
            }
            // A missing file is an error only on a target that needs it.
            let body = match file.exists() {
                true => self.file(&file, folder)?,
                false => format!("compile_error!(\"the file of the module `{name}` is missing\");").into(),
            };
            if !body.as_str().ends_with(cfg::NEVER) || !earlier.is_empty() || condition.is_some() {
                inlined.push(declaration.clone().then(" {\n").then(body).then("\n}\n"));
            }
            let Some(condition) = condition else { break };
            earlier.push(condition);
        }
        edits.replace(item.span(), inlined);
        Ok(())
    }

    fn include(
        &mut self,
        text: &Text,
        tokens: &[Token],
        index: usize,
        folders: &Folders,
        edits: &mut Edits,
    ) -> Result<()> {
        let path = builtins::constant(tokens.inside(index + 2), self.krate).map(|path| folders.of_file.join(path));
        let Some(path) = path.filter(|path| path.is_file()) else {
            let cause = "the file that this `include!` names cannot be found";
            self.sources.forbid(text, tokens[index].start, cause, "give its path as a string literal");
            return Ok(());
        };
        let included = self.file(&path, folder_of(&path))?;
        let inner = lex(included.as_str())?;
        let in_items: usize = items(&inner).iter().map(|item| item.tokens.len()).sum();
        let call = builtins::call_span(tokens, index);
        if in_items + inner_attributes_len(&inner) < inner.len() {
            edits.replace(call, Text::from("(").then(included.clone()).then("\n)"));
        } else {
            let end = if tokens.at(index + 3) == ";" { tokens[index + 3].end() } else { call.end };
            // Attributes on the call govern every item of the file.
            let mut first = index;
            while tokens.before(first, 2) == "#" {
                first -= 2;
            }
            let attributes = text.slice(tokens[first..index].span());
            let mut governed = Edits::default();
            for item in items(&inner).iter().filter(|_| first < index) {
                governed.insert(item.span().start, attributes.clone().then("\n"));
            }
            edits.replace(tokens[first].start.min(call.start)..end, included.edited(governed).then("\n"));
        }
        Ok(())
    }
}
