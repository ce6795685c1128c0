//! YAML in which every scalar stays the text that was typed, and whose size is limited with its aliases written out.

use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

/// In MiB.
pub const LARGEST: u64 = 64;
const MOST_VALUES: usize = 200_000;
const DEEPEST: usize = 32;

#[derive(Clone)]
pub enum Yaml {
    /// A scalar without quotes, which may stand for nothing.
    Plain(Rc<str>),
    Quoted(Rc<str>),
    List(Rc<[Yaml]>),
    Map(Rc<BTreeMap<String, Yaml>>),
}

impl Yaml {
    /// Reads the first document.
    pub fn parse(text: &str) -> Result<Self> {
        let mut reader = Reader { parser: Parser::new_from_str(text), anchors: HashMap::new(), size: Size::default() };
        loop {
            match reader.parser.next_token()?.0 {
                Event::DocumentStart => return reader.value(0)?.context("it is empty"),
                Event::StreamEnd => bail!("it is empty"),
                _ => {}
            }
        }
    }

    /// The value under `key`, even if it is null.
    pub fn entry(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Map(entries) => entries.get(key),
            _ => None,
        }
    }

    /// The value under `key`, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).filter(|value| !value.is_null())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Plain(text) if matches!(&**text, "" | "~" | "null" | "Null" | "NULL"))
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Plain(text) | Self::Quoted(text) => Some(text),
            _ => None,
        }
    }

    pub fn text_at(&self, key: &str) -> Result<Option<&str>> {
        let Some(value) = self.get(key) else { return Ok(None) };
        Ok(Some(value.text().with_context(|| format!("`{key}` is not text; put it in quotes"))?))
    }

    pub fn list_at(&self, key: &str) -> Result<&[Self]> {
        match self.get(key) {
            Some(Self::List(items)) => Ok(items),
            None => Ok(&[]),
            Some(_) => bail!("`{key}` is not a list"),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Size {
    values: usize,
    bytes: usize,
}

struct Reader<'t> {
    parser: Parser<std::str::Chars<'t>>,
    anchors: HashMap<usize, (Yaml, Size)>,
    /// Of all that has been read, where an alias counts as what it stands for.
    size: Size,
}

impl Reader<'_> {
    /// The next value, or `None` at the end of a list or a map.
    fn value(&mut self, depth: usize) -> Result<Option<Yaml>> {
        let (event, place) = self.parser.next_token()?;
        let line = place.line();
        ensure!(depth <= DEEPEST, "line {line} is nested deeper than the limit of {DEEPEST}");
        let before = self.size;
        let (value, anchor) = match event {
            Event::Alias(anchor) => {
                let known = self.anchors.get(&anchor).cloned();
                let (value, size) = known.with_context(|| format!("the alias on line {line} is inside its anchor"))?;
                self.count(size, line)?;
                return Ok(Some(value));
            }
            Event::Scalar(text, TScalarStyle::Plain, anchor, None) => (Yaml::Plain(text.into()), anchor),
            Event::Scalar(text, _, anchor, _) => (Yaml::Quoted(text.into()), anchor),
            Event::SequenceStart(anchor, _) => (self.list(depth + 1)?, anchor),
            Event::MappingStart(anchor, _) => (self.map(depth + 1, line)?, anchor),
            _ => return Ok(None),
        };
        self.count(Size { values: 1, bytes: value.text().map_or(0, str::len) }, line)?;
        // The parser numbers anchors from 1.
        if anchor != 0 {
            let size = Size { values: self.size.values - before.values, bytes: self.size.bytes - before.bytes };
            self.anchors.insert(anchor, (value.clone(), size));
        }
        Ok(Some(value))
    }

    fn list(&mut self, depth: usize) -> Result<Yaml> {
        let mut items = Vec::new();
        while let Some(item) = self.value(depth)? {
            items.push(item);
        }
        Ok(Yaml::List(items.into()))
    }

    fn map(&mut self, depth: usize, line: usize) -> Result<Yaml> {
        let mut entries = BTreeMap::new();
        while let Some(key) = self.value(depth)? {
            let key = key.text().with_context(|| format!("a key of the map on line {line} is not text"))?;
            let value = self.value(depth)?.with_context(|| format!("`{key}` has no value"))?;
            ensure!(entries.insert(key.to_owned(), value).is_none(), "the map on line {line} has `{key}` twice");
        }
        Ok(Yaml::Map(entries.into()))
    }

    fn count(&mut self, more: Size, line: usize) -> Result<()> {
        self.size.values += more.values;
        self.size.bytes += more.bytes;
        ensure!(
            self.size.values <= MOST_VALUES && self.size.bytes as u64 <= LARGEST << 20,
            "by line {line}, with any aliases written out, it is past the limit of {MOST_VALUES} values or {LARGEST} MiB"
        );
        Ok(())
    }
}
