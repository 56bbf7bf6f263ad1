//! The other sources that a contract names. They come from the caller's shelf, and nothing here reads a file.

use foldhash::HashMap;
use typed_arena::Arena;

use super::draft::{Flaw, Linked};
use crate::contract::Span;
use crate::contract::origin::{File, Origin};
use crate::diagnostic::codes;
use crate::source_limits::{FILES, SOURCE_BYTES};
use crate::syntax::lex::{Lexed, lex};
use crate::syntax::tree::{self, Quoted};
use crate::syntax::{normalise, parse};

/// What stands before the name of a clause of the standard library.
pub const STANDARD: &str = "standard:";

/// A source that a contract asks for.
#[derive(Clone, Copy, Debug)]
pub struct Wanted<'w> {
    /// As in [`File::name`]. A path in it never leaves the contract's folder.
    pub name: &'w str,
    /// As it is written, which is from the folder of the file that asks.
    pub path: &'w str,
    /// If a manifest's source is wanted: that manifest's hash.
    pub sealed: Option<&'w str>,
}

/// Gives the text of a source, or says why it has none.
pub type Shelf<'s> = &'s mut dyn FnMut(Wanted) -> Result<String, String>;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub file: Option<usize>,
    pub text: &'a str,
    pub tree: &'a tree::File<'a>,
}

impl Source<'_> {
    pub fn origin(&self, span: Span) -> Origin {
        Origin { file: self.file, span }
    }
}

pub struct Files<'a, 's> {
    pub all: Vec<File>,
    /// By name and hash.
    opened: HashMap<(String, Option<String>), Source<'a>>,
    /// For each file, what the names of the files that it asks for begin with: a manifest, and a folder.
    bases: Vec<(String, String)>,
    bytes: usize,
    shelf: Shelf<'s>,
    texts: &'a Arena<String>,
    lexed: &'a Arena<Lexed<'a>>,
    trees: &'a Arena<tree::File<'a>>,
}

impl<'a, 's> Files<'a, 's> {
    pub fn new(
        shelf: Shelf<'s>,
        (texts, lexed, trees): (&'a Arena<String>, &'a Arena<Lexed<'a>>, &'a Arena<tree::File<'a>>),
    ) -> Self {
        let (all, opened, bases) = Default::default();
        Self { all, opened, bases, bytes: 0, shelf, texts, lexed, trees }
    }

    pub fn standard(&mut self, asker: Origin, clause: &str) -> Linked<Source<'a>> {
        let (manifest, _) = self.base_of(asker);
        let name = format!("{manifest}{STANDARD}{clause}");
        self.open(asker, Wanted { name: &name, path: clause, sealed: None }, (manifest, String::new()))
    }

    pub fn at_path(&mut self, within: Source, path: &Quoted, sealed: Option<&Quoted>) -> Linked<Source<'a>> {
        let (asker, path) = (within.origin(path.span), &*path.text);
        let is_plain =
            |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':', '!']);
        if !path.split('/').all(is_plain) {
            let flaw = Flaw::at(codes::NO_SOURCE, asker, "a `use` reads only below the folder of its file");
            return Err(flaw.help("write a path with `/` between its parts, none of which begins with `.`"));
        }
        if sealed.is_none() && !path.ends_with(".contract") {
            let flaw = Flaw::at(codes::NO_SOURCE, asker, "the name of a source ends in `.contract`");
            return Err(flaw
                .help("name a manifest with its hash: `use contract \"FILE\" sealed \"SHA-256\" as NAME`"));
        }
        let (manifest, folder) = self.base_of(asker);
        let name = format!("{manifest}{folder}{path}");
        let base = match sealed {
            Some(_) => (format!("{name}!"), String::new()),
            None => (manifest, folder + path.trim_end_matches(|each| each != '/')),
        };
        self.open(asker, Wanted { name: &name, path, sealed: sealed.map(|hash| &*hash.text) }, base)
    }

    fn base_of(&self, asker: Origin) -> (String, String) {
        asker.file.map(|file| self.bases[file].clone()).unwrap_or_default()
    }

    fn open(&mut self, asker: Origin, wanted: Wanted, base: (String, String)) -> Linked<Source<'a>> {
        let key = (wanted.name.to_owned(), wanted.sealed.map(str::to_owned));
        if let Some(source) = self.opened.get(&key) {
            return Ok(*source);
        }
        if self.all.len() == FILES {
            return Err(Flaw::at(
                codes::LIMIT,
                asker,
                format!("a contract reads at most {FILES} other sources"),
            ));
        }
        let text = (self.shelf)(wanted).map_err(|why| Flaw::at(codes::NO_SOURCE, asker, why))?;
        self.bytes += text.len();
        if self.bytes > SOURCE_BYTES {
            let message =
                format!("the sources that it uses are larger than the limit of {} MiB", SOURCE_BYTES >> 20);
            return Err(Flaw::at(codes::LIMIT, asker, message));
        }
        let (file, text) = (Some(self.all.len()), &**self.texts.alloc(normalise(&text).into_owned()));
        self.all.push(File { name: key.0.clone(), text: text.into() });
        self.bases.push(base);
        let (tree, errors) = parse(self.lexed.alloc(lex(text)));
        if let Some(error) = errors.into_iter().min_by_key(|error| error.span.start) {
            return Err(Flaw {
                origin: Origin { file, span: error.span },
                brought_by: None,
                error: error.into(),
            });
        }
        Ok(*self.opened.entry(key).or_insert(Source { file, text, tree: self.trees.alloc(tree) }))
    }
}
