//! The code that an amendment leaves as it was. Only such code may be out of reach from the opening.
//!
//! The rule is one of text, so that every release agrees on it: the same tokens, apart from the names of locals,
//! and no mention of a constant, table, calendar, type, function or action that has changed.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{Contract, Heading, Owner, Span, StatementKind};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::obligation::{ObligationSpec, obligations};
use proof_manifest_dsl::syntax::lex::{lex, nfc};
use proof_manifest_dsl::syntax::token::Kind;

/// The ids of the obligations to reach something that both versions have alike.
pub fn reachability(old: &Contract, new: &Contract) -> BTreeSet<String> {
    let changed = changed_names(old, new);
    let [before, after] = [old, new].map(|contract| {
        let owed = obligations(contract).into_iter();
        BTreeMap::from_iter(owed.filter_map(|each| Some((each.id.clone(), code_of(contract, &each)?))))
    });
    let same =
        after.into_iter().filter(|(id, code)| before.get(id) == Some(code) && code.is_free_of(&changed));
    same.map(|(id, _)| id).collect()
}

#[derive(Default, PartialEq)]
struct Code {
    tokens: Vec<String>,
    /// An enum counts only where something ranges over it, and then stands as `in NAME`.
    mentions: BTreeSet<String>,
}

impl Code {
    fn read(contract: &Contract, owner: Option<Owner>, spans: impl IntoIterator<Item = Span>) -> Self {
        let locals = match owner {
            Some(Owner::Promise(promise)) => &contract[promise].locals[..],
            _ => owner.and_then(|owner| contract.body_of(owner)).map_or(&[][..], |body| &body.locals),
        };
        let locals: BTreeSet<&str> = locals.iter().map(|local| &*local.name).collect();
        let (mut code, mut numbers) = (Self::default(), BTreeMap::new());
        for lexed in spans.into_iter().map(|span| lex(&contract.source[span.start..span.end])) {
            let mut follows_in = false;
            for pair in
                lexed.tokens.windows(2).filter(|pair| pair[0].kind != Kind::Comma || !pair[1].kind.closes())
            {
                let mut text = nfc(lexed.text(pair[0].span)).into_owned();
                let head = text.split('.').next().unwrap_or_default().to_owned();
                if pair[0].kind == Kind::Name {
                    code.mentions.extend(follows_in.then(|| format!("in {text}")));
                    code.mentions.extend([text.clone(), head.clone()]);
                }
                if locals.contains(&*head) && pair[1].kind != Kind::OpenParen {
                    let (next, length) = (numbers.len(), head.len());
                    text.replace_range(..length, &format!("#{}", numbers.entry(head).or_insert(next)));
                }
                follows_in = pair[0].kind == Kind::In;
                code.tokens.push(text);
            }
        }
        code.mentions.retain(|name| !locals.contains(&**name) || is_declared_type_or_callee(contract, name));
        code
    }

    fn is_free_of(&self, changed: &BTreeSet<String>) -> bool {
        self.mentions.is_disjoint(changed)
    }
}

/// A local may share its name with these, which are in other name spaces.
fn is_declared_type_or_callee(contract: &Contract, name: &str) -> bool {
    let types = contract
        .aliases
        .iter()
        .map(|each| &each.heading)
        .chain(contract.records.iter().map(|each| &each.heading));
    types.chain(contract.actions.iter().map(|each| &each.heading)).any(|heading| heading.name == name)
}

fn code_of(contract: &Contract, owed: &ObligationSpec) -> Option<Code> {
    let owner = match owed.goal? {
        Goal::Possible(promise) => Owner::Promise(promise),
        Goal::Taken(step) => step.owner(),
        Goal::ActionTaken(action) => Owner::Action(action),
        Goal::BranchTaken(branch) => {
            let branch = &contract[branch];
            return Some(Code::read(
                contract,
                Some(branch.owner),
                with_its_lets(contract, branch.owner, [branch.test, branch.span]),
            ));
        }
        _ => return None,
    };
    Some(Code::read(contract, Some(owner), [owed.span]))
}

/// A branch, and the `let` statements before it that it reads, however indirectly.
fn with_its_lets(contract: &Contract, owner: Owner, branch: [Span; 2]) -> Vec<Span> {
    let (mut spans, mut lets) = (branch.to_vec(), Vec::new());
    let Some(body) = contract.body_of(owner) else { return spans };
    contract.visit_statements(owner, &mut |statement| match statement.kind {
        _ if statement.span.start >= branch[1].start => {}
        StatementKind::Let { local, .. } | StatementKind::Take { local, .. } => {
            lets.push((local, statement.span))
        }
        StatementKind::Split { part, rest, .. } => {
            lets.extend([(part, statement.span), (rest, statement.span)])
        }
        _ => {}
    });
    let mut read = Code::read(contract, None, branch).mentions;
    for (local, span) in lets.into_iter().rev() {
        if read.contains(&body.locals[local.0].name) {
            read.extend(Code::read(contract, None, [span]).mentions);
            spans.push(span);
        }
    }
    spans
}

/// The names whose declarations differ, or mention one that does.
fn changed_names(old: &Contract, new: &Contract) -> BTreeSet<String> {
    let (before, after) = (declarations(old), declarations(new));
    let mut users = BTreeMap::<&String, Vec<&String>>::new();
    for (name, code) in after.iter().flat_map(|(name, all)| all.iter().map(move |code| (name, code))) {
        code.mentions.iter().for_each(|mention| users.entry(mention).or_default().push(name));
    }
    let mut waiting = Vec::from_iter(
        before.keys().chain(after.keys()).filter(|name| before.get(*name) != after.get(*name)),
    );
    let mut changed = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        if changed.insert(name.clone()) {
            waiting.extend(users.get(name).into_iter().flatten());
        }
    }
    changed
}

fn declarations(contract: &Contract) -> BTreeMap<String, Vec<Code>> {
    let mut all = BTreeMap::<String, Vec<Code>>::new();
    let mut add = |heading: &Heading, owner| {
        all.entry(heading.name.clone()).or_default().push(Code::read(contract, owner, [heading.span]));
    };
    contract.constants.iter().for_each(|each| add(&each.heading, None));
    contract.tables.iter().for_each(|each| add(&each.heading, None));
    contract.calendars.iter().for_each(|each| add(&each.heading, None));
    contract.aliases.iter().for_each(|each| add(&each.heading, None));
    contract.records.iter().for_each(|each| add(&each.heading, None));
    let callees = contract.owners().filter(|owner| matches!(owner, Owner::Function(_) | Owner::Action(_)));
    callees.for_each(|owner| add(contract.heading_of(owner), Some(owner)));
    for each in &contract.enums {
        all.insert(
            format!("in {}", each.heading.name),
            vec![Code { tokens: each.variants.clone(), ..Code::default() }],
        );
    }
    all
}
