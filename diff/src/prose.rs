//! Compares every `///` line of two versions, wherever it stands.

use std::collections::BTreeMap;

use foldhash::HashMap;
use proof_manifest_dsl::syntax::lex::lex;
use proof_manifest_dsl::syntax::token::{Kind, Token};

use crate::catalogue::Catalogue;
use crate::change::{ChangeKind, Changes, compare_order, pairs};
use crate::form::{Form, Forms};
use proof_manifest_dsl::text::{excerpt, nfc};

const END: (&str, &str) = ("contract/end", "the end of the contract");

/// The prose above and inside one declaration.
struct Prose<'a> {
    title: &'a str,
    /// Among the declarations that have prose.
    position: usize,
    paragraphs: Vec<Paragraph>,
}

struct Paragraph {
    /// Where the lines break is layout.
    words: String,
    /// Inside a declaration: where it stands, and the text that follows it.
    place: Option<(Form, String)>,
}

pub fn compare(sources: [&str; 2], catalogues: &[Catalogue; 2], changes: &mut Changes) {
    let mut forms = Forms::default();
    let [old, new] = [0, 1].map(|side| prose_of(sources[side], &catalogues[side], &mut forms));
    for (id, old, new) in pairs(&old, &new) {
        let paragraphs = [old, new].map(|prose| prose.map_or(&[][..], |prose| &prose.paragraphs));
        let [before, after] = paragraphs.map(|all| Vec::from_iter(all.iter().map(Paragraph::identity)));
        let Some(title) = new.or(old).map(|prose| prose.title).filter(|_| before != after) else { continue };
        let what = match (old, new) {
            (None, _) => "has new prose",
            (_, None) => "loses its prose",
            _ if before.iter().map(|each| each.0).eq(after.iter().map(|each| each.0)) => {
                "has its prose beside other code"
            }
            _ => "has other prose",
        };
        let texts = paragraphs.map(|all| {
            (!all.is_empty()).then(|| all.iter().map(Paragraph::shown).collect::<Vec<_>>().join("\n"))
        });
        changes.note(id, ChangeKind::Change, format!("{title} {what}"), texts);
    }
    let in_order = [old, new].map(|prose| {
        BTreeMap::from_iter(prose.into_iter().map(|(id, prose)| (prose.position, id))).into_values().collect()
    });
    compare_order("prose", "the prose stands in another order", in_order, changes);
}

impl Paragraph {
    fn identity(&self) -> (&str, Option<Form>) {
        (&self.words, self.place.as_ref().map(|place| place.0))
    }

    fn shown(&self) -> String {
        let place = self.place.as_ref().map(|(_, code)| format!(" (before `{code}`)"));
        format!("/// {}{}", self.words, place.unwrap_or_default())
    }
}

fn prose_of<'a>(source: &str, catalogue: &'a Catalogue, forms: &mut Forms) -> BTreeMap<String, Prose<'a>> {
    let (lexed, mut all) = (lex(source), BTreeMap::new());
    let (mut blocks, mut seen, mut read_to) = (Vec::<Form>::new(), HashMap::<Form, usize>::default(), 0);
    let declaration_of =
        |token: &Token| catalogue.written.range(token.span.end..).next().map(|(_, each)| each);
    let is_first = |token: &Token| {
        declaration_of(token).is_none_or(|each| token.span.start <= each.start) || token.kind == Kind::End
    };
    // A phrase is a statement up to its block, a parameter, a field, a variant or an arm's pattern.
    let phrases = lexed.tokens.chunk_by(|one, next| {
        let ends = matches!(one.kind, Kind::OpenBrace | Kind::CloseBrace | Kind::Comma);
        !ends && !next.kind.starts_statement() && next.kind != Kind::CloseBrace && !is_first(next)
    });
    for phrase in phrases {
        let tokens = Vec::from_iter(phrase.iter().filter(|token| token.kind != Kind::Comma));
        let texts = Vec::from_iter(tokens.iter().map(|token| nfc(lexed.text(token.span))));
        if is_first(&phrase[0]) {
            seen.clear();
        }
        let named = forms.other(texts.join(" "), Vec::from_iter(blocks.last().copied()));
        let earlier = *seen.entry(named).and_modify(|count| *count += 1).or_default();
        for (position, token) in tokens.iter().enumerate() {
            let comments = lexed.comments_between(read_to, token.span.start).iter();
            let lines = comments.filter_map(|comment| lexed.text(*comment).strip_prefix("///"));
            let words = lines.filter(|line| !line.starts_with('/')).flat_map(str::split_whitespace);
            let words = nfc(&words.collect::<Vec<_>>().join(" ")).into_owned();
            read_to = token.span.end;
            if words.is_empty() {
                continue;
            }
            let declaration = declaration_of(token).filter(|_| token.kind != Kind::End);
            let (id, title) = declaration.map_or(END, |each| (&*each.id, &*each.title));
            let place = (!is_first(token)).then(|| {
                let following = Vec::from_iter(texts[position..].iter().take(12).map(|text| &**text));
                (
                    forms.other(format!("{earlier} {position}"), [named]),
                    excerpt(&following.join(" ")).to_string(),
                )
            });
            let blank = Prose { title, position: all.len(), paragraphs: Vec::new() };
            all.entry(id.to_owned()).or_insert(blank).paragraphs.push(Paragraph { words, place });
        }
        for token in tokens {
            match token.kind {
                Kind::OpenBrace => blocks.push(forms.other(format!("block {earlier}"), [named])),
                Kind::CloseBrace => _ = blocks.pop(),
                _ => {}
            }
        }
    }
    all
}
