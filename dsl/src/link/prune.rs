//! Leaves out what a contract does not need of its clauses and sides.

use foldhash::HashMap;

use super::draft::{Draft, Flaw, Linked};
use super::scope::Space;
use crate::contract::origin::{MustReach, Use};
use crate::diagnostic::codes;
use crate::syntax::mentions::{Mention, Mentions, Role};
use crate::syntax::tree::{DeclarationKind, PlaceKind};

pub type Key = (Space, String);

pub fn keys(mentions: &[Mention]) -> Vec<Key> {
    mentions
        .iter()
        .filter_map(|each| Some((Space::of_role(each.role)?, each.name.text.to_string())))
        .collect()
}

/// How the drafts name each other.
pub struct Outline {
    pub position_of: HashMap<Key, usize>,
    pub each: Vec<Sketch>,
}

pub struct Sketch {
    pub mentions: Vec<Key>,
    is_promise: bool,
    is_enforced: bool,
    /// An action or a function.
    pub is_callable: bool,
    is_step: bool,
    /// A schedule, a duty or a bucket.
    pub is_timed: bool,
    reads_time: bool,
}

impl Outline {
    pub fn of(drafts: &[Draft]) -> Linked<Self> {
        let (mut position_of, mut each) = (HashMap::default(), Vec::new());
        for draft in drafts {
            each.push(draft.read(|declaration| {
                position_of
                    .extend(Space::of(declaration).map(|space| ((space, draft.name.clone()), each.len())));
                let mentions = Mentions::in_declaration(declaration, &[]);
                let is_time = |each: &Mention| {
                    matches!((each.role, &*each.name.text), (Role::Value, "now") | (Role::Called, "old"))
                };
                let is_callable = matches!(
                    declaration.kind,
                    DeclarationKind::Action { .. } | DeclarationKind::Function { .. }
                );
                Ok(Sketch {
                    mentions: keys(&mentions),
                    is_promise: matches!(declaration.kind, DeclarationKind::Promise { .. }),
                    is_enforced: declaration.enforced,
                    is_callable,
                    is_step: declaration.body().is_some() && !is_callable,
                    is_timed: match &declaration.kind {
                        DeclarationKind::Place { kind, .. } => {
                            matches!(**kind, PlaceKind::Bucket { .. } | PlaceKind::Window { .. })
                        }
                        other => matches!(other, DeclarationKind::Schedule { .. } | DeclarationKind::Duty(_)),
                    },
                    reads_time: mentions.iter().any(is_time),
                })
            })?);
        }
        Ok(Self { position_of, each })
    }

    pub fn named_by(&self, position: usize) -> impl Iterator<Item = usize> {
        self.each[position].mentions.iter().filter_map(|key| self.position_of.get(key).copied())
    }

    /// Whether each reads `now` or `old`, itself or through a function.
    fn reads_time(&self) -> Vec<bool> {
        let mut callers = vec![Vec::new(); self.each.len()];
        for caller in 0..self.each.len() {
            self.named_by(caller)
                .filter(|callee| self.each[*callee].is_callable)
                .for_each(|callee| callers[callee].push(caller));
        }
        let first = (0..self.each.len()).filter(|position| self.each[*position].reads_time);
        closure(self.each.len(), first, |position| callers[position].clone())
    }
}

pub fn closure(
    count: usize,
    first: impl Iterator<Item = usize>,
    next: impl Fn(usize) -> Vec<usize>,
) -> Vec<bool> {
    let (mut is_reached, mut waiting) = (vec![false; count], Vec::from_iter(first));
    while let Some(position) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[position], true) {
            waiting.extend(next(position));
        }
    }
    is_reached
}

/// Keeps state, steps and promises, and whatever those or the own source name.
///
/// A side's promises about days and steps are about its own term and its own steps, so they stay with it.
pub fn prune(drafts: Vec<Draft>, own_mentions: &[Key], uses: &mut [Use]) -> Linked<Vec<Draft>> {
    let outline = Outline::of(&drafts)?;
    let (reads_time, mut kept) = (outline.reads_time(), Vec::new());
    for (position, (draft, sketch)) in drafts.iter().zip(&outline.each).enumerate() {
        let stays_behind = draft.is_of_a_side && sketch.is_promise && reads_time[position];
        if stays_behind && sketch.is_enforced {
            let message = "this promise of a side is enforced and reads `now` or `old`, so it would refuse the other side's events";
            return Err(draft.flaw(codes::BAD_LINK, draft.passage.whole(), message));
        }
        let is_needed = draft.traits.must_reach != MustReach::Nothing || sketch.is_step;
        kept.extend((is_needed && !stays_behind).then_some(position));
    }
    refuse_reaching_in(&drafts, &outline, own_mentions, uses)?;
    let named = own_mentions.iter().filter_map(|key| outline.position_of.get(key).copied());
    let is_kept =
        closure(drafts.len(), kept.into_iter().chain(named), |position| outline.named_by(position).collect());

    let mut has_code = vec![(false, false); uses.len()];
    for ((draft, sketch), is_kept) in drafts.iter().zip(&outline.each).zip(&is_kept) {
        if let Some(usage) = draft.brought_by.filter(|_| sketch.is_step || sketch.is_callable) {
            has_code[usage] = (true, has_code[usage].1 || *is_kept);
        }
    }
    uses.iter_mut().zip(has_code).for_each(|(usage, (has, keeps))| usage.is_idle = has && !keeps);
    let kept = drafts.into_iter().zip(is_kept).filter(|(_, is_kept)| *is_kept);
    kept.map(|(mut draft, _)| match draft.lack.take() {
        Some(mut lack) => {
            lack.error.message += &format!(" for `{}`", draft.name);
            Err(lack)
        }
        None => Ok(draft),
    })
    .collect()
}

/// Only whoever uses a clause may run its actions, since another could break what that user guarantees.
fn refuse_reaching_in(drafts: &[Draft], outline: &Outline, own_mentions: &[Key], uses: &[Use]) -> Linked<()> {
    let callers =
        drafts.iter().zip(&outline.each).map(|(draft, sketch)| (draft.brought_by, &sketch.mentions[..]));
    for (caller, mentions) in callers.chain([(None, own_mentions)]) {
        for key in mentions.iter().filter(|(space, _)| *space == Space::Steps) {
            let Some(action) = outline.position_of.get(key).filter(|each| outline.each[**each].is_callable)
            else {
                continue;
            };
            let (action, is_linked) = (&drafts[*action], drafts[*action].traits.is_stand_in);
            if let Some(owner) = action
                .brought_by
                .filter(|owner| caller != Some(*owner) && caller != uses[*owner].within && !is_linked)
            {
                let message = format!(
                    "`{}` is run from outside the clause that uses `{}`",
                    action.name, uses[owner].name
                );
                return Err(Flaw {
                    brought_by: uses[owner].within,
                    ..Flaw::at(codes::BAD_USE, uses[owner].line, message)
                });
            }
        }
    }
    Ok(())
}
