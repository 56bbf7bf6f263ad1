//! Turns a source with `use` into one text, in which each clause and side is written out under the name of its use.
//! All else reads that text, so a clause means just what its declarations would.
//!
//! | Module | Job |
//! |---|---|
//! | `files` | the other sources, and which paths may be read |
//! | `scope`, `arguments`, `expand` | what each name becomes, and the declarations in those names |
//! | `sides`, `events` | `same` and `link` |
//! | `prune` | what is left out |
//! | `passage`, `draft` | text that knows where it comes from |

mod arguments;
mod draft;
mod events;
mod expand;
mod files;
mod passage;
mod prune;
mod scope;
mod sides;

use typed_arena::Arena;

pub use draft::{Draft, Flaw, Linked};
pub use files::{STANDARD, Shelf, Wanted};
pub use passage::Passage;

use crate::contract::origin::{Origin, Origins, Piece};
use crate::contract::{Heading, Span};
use crate::diagnostic::{Diagnostic, codes};
use crate::syntax::tree::{self, DeclarationKind, Linking};
use expand::{Expansion, scope_alone};
use files::{Files, Source};
use scope::Scope;

/// The declarations that follow a source, before they are one text.
pub struct Drafts {
    pub each: Linked<Vec<Draft>>,
    origins: Origins,
}

/// Whether the source has anything to write out.
pub fn is_needed(tree: &tree::File) -> bool {
    tree.declarations.iter().any(|each| each.linking().is_some())
}

/// What the uses of a source bring in.
pub fn uses_of(text: &str, tree: &tree::File, shelf: Shelf) -> Drafts {
    expanded(text, tree, shelf, |expansion, source| {
        let mut own = Scope::new(source, &source.tree.declarations, String::new());
        own.declare_all(|_, _| None)?;
        expansion.name_joints(&own)?;
        let (mut terms, mut mentions) = (Vec::new(), Vec::new());
        for line in own.declarations {
            match line.linking() {
                Some(Linking::Use(usage)) => expansion.clause(line, usage, &own, &own)?,
                Some(Linking::Side(side)) => terms.extend(expansion.side(line, side, &own)?),
                _ => {
                    let found = own.mentions_in(line);
                    if !matches!(line.kind, DeclarationKind::Opening { .. }) {
                        own.refuse_trespass(&found)?;
                    }
                    mentions.extend(prune::keys(&found));
                }
            }
        }
        if own
            .declarations
            .iter()
            .any(|each| matches!(each.linking(), Some(Linking::Side(_) | Linking::Link(_))))
        {
            expansion.join_terms(&terms, &own)?;
            expansion.join_names(&own)?;
            expansion.link_events(&own)?;
        }
        Ok(mentions)
    })
}

/// The declarations of one clause of a source, with what it uses. Its parameters are left undeclared.
pub fn clause_of(text: &str, tree: &tree::File, name: &str, shelf: Shelf) -> Drafts {
    expanded(text, tree, shelf, |expansion, source| {
        let clause = expansion.clause_in(source, name)?.and_then(tree::Declaration::clause);
        let missing = || {
            Flaw::at(
                codes::UNKNOWN_NAME,
                source.origin(source.tree.span),
                format!("it has no clause `{name}`"),
            )
        };
        let scope = scope_alone(source, clause.ok_or_else(missing)?)?;
        expansion.contents_of_a_clause(&scope, &scope).map(|()| Vec::new())
    })
}

fn expanded(
    text: &str,
    tree: &tree::File,
    shelf: Shelf,
    expand: impl for<'a> FnOnce(&mut Expansion<'a, '_>, Source<'a>) -> Linked<Vec<prune::Key>>,
) -> Drafts {
    let texts = Arena::new();
    let lexed = Arena::new();
    let trees = Arena::new();
    let mut expansion = Expansion::new(Files::new(shelf, (&texts, &lexed, &trees)));
    let mentions = expand(&mut expansion, Source { file: None, text, tree });
    let Expansion { files, mut uses, drafts, .. } = expansion;
    let each = mentions.and_then(|mentions| prune::prune(drafts, &mentions, &mut uses));
    let clauses = tree.declarations.iter().filter(|each| each.clause().is_some());
    let clauses = Vec::from_iter(clauses.map(|each| Heading {
        name: each.name.text.to_string(),
        prose: each.prose.clone(),
        name_span: each.name.span,
        span: each.span,
    }));
    Drafts {
        each,
        origins: Origins {
            own_length: Some(text.len()),
            files: files.all,
            uses,
            clauses,
            ..Origins::default()
        },
    }
}

impl Drafts {
    /// The source and all of them as one text, or with the error that there is in place of them.
    pub fn after(self, source: &str) -> (String, Origins, Option<Diagnostic>) {
        let (mut whole, mut origins) = (Passage::words(source, Origin::default()), self.origins);
        let (drafts, flaw) = match self.each {
            Ok(drafts) => (drafts, None),
            Err(Flaw { error, origin, brought_by }) => (
                vec![Draft { passage: Passage::words("?", origin), brought_by, ..Draft::default() }],
                Some(*error),
            ),
        };
        let mut last_use = None;
        for Draft { passage, prose, brought_by, traits, .. } in drafts {
            whole.text += "\n";
            if let Some(usage) =
                brought_by.filter(|_| std::mem::replace(&mut last_use, brought_by) != brought_by)
            {
                let usage = &origins.uses[usage];
                whole.text += &format!("\n// {}, written out\n", usage.name);
            }
            let start = whole.text.len();
            whole
                .text
                .extend(prose.iter().flat_map(|prose| prose.lines()).map(|line| format!("/// {line}\n")));
            whole.push(&passage);
            origins.pieces.push(Piece { span: Span { start, end: whole.text.len() }, brought_by, traits });
        }
        let span = origins.pieces.first().map_or_else(Span::default, |piece| piece.span);
        origins.stretches = whole.stretches;
        (whole.text + "\n", origins, flaw.map(|error| Diagnostic { span, ..error }))
    }
}
