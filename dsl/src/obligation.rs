//! What has to be proven of a contract, and what each such thing is called.
//!
//! Ids and statements are sealed in manifests, so the rules here are part of the format.

use std::collections::{BTreeMap, BTreeSet};

use crate::contract::origin::MustReach;
use crate::contract::{
    BranchId, BranchKind, ByKey, Contract, ExitKind, Heading, Measure, Owner, PlaceId, PlaceKind, PromiseId,
    PromiseKind, RegisterId, SiteId, SiteKind, Span, Type, UnitId,
};
use crate::goal::{Goal, Step};
use crate::show;
use crate::syntax::tokens_of;
use crate::value::Number;
use crate::walk::Stored;

/// A row of the manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Property {
    Determinism,
    Totality,
    Exhaustiveness,
    TypePhysics,
    Linearity,
    Conservation,
    PoolSafety,
    CeilingSafety,
    RangeSafety,
    Claims,
    DeadJoins,
    DeadBranches,
    FragmentExits,
}

impl Property {
    /// In the manifest's order.
    pub const ALL: [Self; 13] = [
        Self::Determinism,
        Self::Totality,
        Self::Exhaustiveness,
        Self::TypePhysics,
        Self::Linearity,
        Self::Conservation,
        Self::PoolSafety,
        Self::CeilingSafety,
        Self::RangeSafety,
        Self::Claims,
        Self::DeadJoins,
        Self::DeadBranches,
        Self::FragmentExits,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Determinism => "determinism",
            Self::Totality => "totality",
            Self::Exhaustiveness => "exhaustiveness",
            Self::TypePhysics => "type-physics",
            Self::Linearity => "linearity",
            Self::Conservation => "conservation",
            Self::PoolSafety => "pool-safety",
            Self::CeilingSafety => "ceiling-safety",
            Self::RangeSafety => "range-safety",
            Self::Claims => "claims",
            Self::DeadJoins => "dead-joins",
            Self::DeadBranches => "dead-branches",
            Self::FragmentExits => "fragment-exits",
        }
    }

    /// Whether the static checks settle it, so that it has no obligations.
    pub fn is_static(self) -> bool {
        self < Self::Conservation
    }

    /// Whether an id of this property can start with `prefix`.
    pub fn overlaps(self, prefix: &str) -> bool {
        self.name().starts_with(prefix)
            || prefix.strip_prefix(self.name()).is_some_and(|rest| rest.starts_with('/'))
    }
}

#[derive(Clone, Debug)]
pub struct ObligationSpec {
    /// `PROPERTY/SUBJECT`, with a third part where a subject can have several.
    pub id: String,
    pub property: Property,
    pub subject: String,
    /// `None` for a fragment exit.
    pub goal: Option<Goal>,
    pub exit: Option<ExitKind>,
    /// What it is about, in the language's own syntax. It is never a sentence.
    pub statement: String,
    pub prose: Option<String>,
    pub span: Span,
    /// A promise that folds to `true`, or reads nothing that any step writes.
    pub trivial: bool,
}

impl ObligationSpec {
    /// The statement, with the words that say what is owed where the syntax alone does not. It is never sealed.
    pub fn in_words(&self) -> String {
        let formal = &self.statement;
        match self.exit {
            Some(ExitKind::UnlimitedPool | ExitKind::UnboundedRegister | ExitKind::UnboundedVariable) => {
                format!("{formal} is unbounded")
            }
            Some(ExitKind::EndlessTerm) => format!("{formal} needs time, and the term has no end"),
            Some(ExitKind::KeyedById) => format!("{formal} is keyed by id"),
            Some(ExitKind::Product | ExitKind::Quotient) => format!("{formal} is not linear"),
            None if self.property == Property::Conservation => {
                format!("pools and accounts keep their total of {}", self.subject)
            }
            None => formal.clone(),
        }
    }
}

/// Every obligation, by property and then in source order.
pub fn obligations(contract: &Contract) -> Vec<ObligationSpec> {
    obligations_under(contract, "")
}

/// The obligations whose ids start with `prefix`.
pub fn obligations_under(contract: &Contract, prefix: &str) -> Vec<ObligationSpec> {
    let mut list = List { contract, prefix, obligations: Vec::new() };
    list.add_conservation();
    list.add_bounds();
    list.add_promises();
    list.add_sites();
    list.add_reachability();
    list.add_exits();
    list.number_twins();
    list.obligations.retain(|obligation| obligation.id.starts_with(prefix));
    list.obligations.sort_by_key(|obligation| obligation.property);
    list.obligations
}

/// The obligations that are judged after each step: conservation, bounds, ceilings, invariants and `possible`.
pub fn promises(contract: &Contract) -> Vec<ObligationSpec> {
    let mut list = List { contract, prefix: "", obligations: Vec::new() };
    list.add_conservation();
    list.add_bounds();
    list.add_promises();
    list.obligations
}

struct List<'c> {
    contract: &'c Contract,
    prefix: &'c str,
    obligations: Vec<ObligationSpec>,
}

impl List<'_> {
    fn wants(&self, properties: &[Property]) -> bool {
        properties.iter().any(|property| property.overlaps(self.prefix))
    }

    fn tokens(&self, span: Span) -> String {
        tokens_of(&self.contract.source, span)
    }

    fn add(
        &mut self,
        property: Property,
        subject: &Heading,
        part: &str,
        goal: Goal,
        statement: String,
    ) -> &mut ObligationSpec {
        let separator = if part.is_empty() { "" } else { "/" };
        self.obligations.push_mut(ObligationSpec {
            id: format!("{}/{}{separator}{part}", property.name(), subject.name),
            property,
            subject: subject.name.clone(),
            goal: Some(goal),
            exit: None,
            statement,
            prose: subject.prose.clone(),
            span: subject.span,
            trivial: false,
        })
    }

    /// An obligation about one part of a body. The body's prose stands with the body's own obligation.
    fn add_part(
        &mut self,
        property: Property,
        subject: &Heading,
        part: &str,
        goal: Goal,
        statement: String,
        span: Span,
    ) {
        let added = self.add(property, subject, part, goal, statement);
        (added.span, added.prose) = (span, None);
    }

    fn add_conservation(&mut self) {
        let contract = self.contract;
        let held = contract.places.iter().filter_map(|place| match (&place.kind, &place.ty) {
            (PlaceKind::Pool { .. } | PlaceKind::Account, Type::Number(numeric)) => match numeric.measure {
                Measure::Unit(unit) => Some(unit),
                _ => None,
            },
            _ => None,
        });
        for unit in held.collect::<BTreeSet<UnitId>>() {
            let heading = &contract[unit].heading;
            let statement = format!("unit {}", heading.name);
            self.add(Property::Conservation, heading, "", Goal::Conservation(unit), statement);
        }
    }

    fn add_bounds(&mut self) {
        let contract = self.contract;
        for (id, place) in (0..).map(PlaceId).zip(&contract.places) {
            let Type::Number(numeric) = &place.ty else { continue };
            let bound = |relation: &str, limit: &ByKey<Number>| {
                let key = place.key.map(|domain| format!("[{}]", show::type_name(contract, &domain.ty())));
                let limit = show::by_key(
                    contract,
                    place,
                    &limit.map(|limit| show::quantity(contract, limit, numeric.measure)),
                );
                format!("{}{} {relation} {limit}", place.heading.name, key.unwrap_or_default())
            };
            match &place.kind {
                PlaceKind::Pool { capacity, .. } if self.wants(&[Property::PoolSafety]) => {
                    self.add(
                        Property::PoolSafety,
                        &place.heading,
                        "floor",
                        Goal::Floor(id),
                        bound(">=", &ByKey::Same(Number::ZERO)),
                    );
                    if let Some(capacity) = capacity {
                        self.add(
                            Property::PoolSafety,
                            &place.heading,
                            "capacity",
                            Goal::Capacity(id),
                            bound("<=", capacity),
                        );
                    }
                }
                PlaceKind::Bucket { .. } => {
                    self.add(
                        Property::CeilingSafety,
                        &place.heading,
                        "",
                        Goal::Floor(id),
                        bound(">=", &ByKey::Same(Number::ZERO)),
                    );
                }
                _ => {}
            }
        }
        for (id, register) in (0..).map(RegisterId).zip(&contract.registers) {
            if let Some(capacity) = &register.capacity {
                let limit = show::grouped(&capacity.clone().into(), 0);
                let statement = format!("count({}) <= {limit}", register.heading.name);
                self.add(Property::PoolSafety, &register.heading, "", Goal::RegisterCapacity(id), statement);
            }
        }
    }

    fn add_promises(&mut self) {
        let contract = self.contract;
        if contract.promises.is_empty() {
            return;
        }
        let written = written_by_steps(contract);
        for (id, promise) in (0..).map(PromiseId).zip(&contract.promises) {
            let (property, goal) = match promise.kind {
                PromiseKind::Ceiling => (Property::CeilingSafety, Goal::Holds(id)),
                PromiseKind::Invariant => (Property::Claims, Goal::Holds(id)),
                PromiseKind::Possible => (Property::Claims, Goal::Possible(id)),
            };
            let statement = self.tokens(promise.condition.span);
            self.add(property, &promise.heading, "", goal, statement).trivial =
                !promise.reads_now && contract.reads_of(&promise.condition).is_disjoint(&written);
        }
    }

    fn add_sites(&mut self) {
        if !self.wants(&[Property::RangeSafety, Property::Claims]) {
            return;
        }
        let contract = self.contract;
        let mut sites_of = foldhash::HashMap::<Owner, Vec<SiteId>>::default();
        for (id, site) in (0..).map(SiteId).zip(&contract.sites) {
            sites_of.entry(site.owner).or_default().push(id);
        }
        for (owner, step) in contract.owners().filter_map(|owner| Some((owner, step_of(owner)?))) {
            let reached = owners_reached(contract, owner);
            for id in reached.iter().filter_map(|owner| sites_of.get(owner)).flatten() {
                let site = &contract[*id];
                let (property, kind) = match site.kind {
                    SiteKind::NegativeAmount => (Property::RangeSafety, "amount"),
                    SiteKind::Split => (Property::RangeSafety, "split"),
                    SiteKind::VariableRange => (Property::RangeSafety, "set"),
                    SiteKind::ArgumentRange => (Property::RangeSafety, "argument"),
                    SiteKind::ResultRange => (Property::RangeSafety, "result"),
                    SiteKind::Division => (Property::RangeSafety, "division"),
                    SiteKind::Calendar => (Property::RangeSafety, "calendar"),
                    SiteKind::Domain => (Property::RangeSafety, "domain"),
                    SiteKind::NoId => (Property::RangeSafety, "id"),
                    SiteKind::Assert => (Property::Claims, "assert"),
                    SiteKind::Ensures => (Property::Claims, "ensures"),
                };
                if self.wants(&[property]) {
                    let statement = self.tokens(site.span);
                    let within = if site.owner == owner {
                        String::new()
                    } else {
                        format!("{}/", contract.heading_of(site.owner).name)
                    };
                    let part = format!("{within}{kind}-{}", fingerprint(&statement));
                    self.add_part(
                        property,
                        contract.heading_of(owner),
                        &part,
                        Goal::NoFault(step, *id),
                        statement,
                        site.span,
                    );
                }
            }
        }
    }

    fn add_reachability(&mut self) {
        if !self.wants(&[Property::DeadJoins, Property::DeadBranches]) {
            return;
        }
        let contract = self.contract;
        for owner in contract.owners().filter(|owner| !contract.is_opening_step(*owner)) {
            let (property, keyword, goal) = match owner {
                Owner::Event(id) => (Property::DeadBranches, "event", Goal::Taken(Step::Event(id))),
                Owner::Join(id) => (Property::DeadJoins, "join", Goal::Taken(Step::Join(id))),
                Owner::Schedule(id) => {
                    let keyword = if contract.duty_of(id).is_some() { "duty" } else { "schedule" };
                    (Property::DeadBranches, keyword, Goal::Taken(Step::Schedule(id)))
                }
                Owner::Action(id) => (Property::DeadBranches, "action", Goal::ActionTaken(id)),
                Owner::Function(_) | Owner::Promise(_) => continue,
            };
            let heading = contract.heading_of(owner);
            if contract.origins.must_reach(heading.span) != MustReach::Nothing {
                self.add(property, heading, "", goal, format!("{keyword} {}", heading.name));
            }
        }
        let branches = (0..).map(BranchId).zip(&contract.branches);
        for (id, branch) in branches.filter(|(_, branch)| {
            !contract.is_opening_step(branch.owner)
                && contract.origins.must_reach(branch.span) == MustReach::ItsBranchesToo
        }) {
            let test = self.tokens(branch.test);
            let part = fingerprint(&test);
            let (part, statement) = match branch.kind {
                BranchKind::Then => (format!("then-{part}"), format!("if {test}")),
                BranchKind::Else => (format!("else-{part}"), format!("if {test} {{}} else")),
                BranchKind::Arm => (format!("arm-{part}"), format!("{test} =>")),
                BranchKind::Lapse => ("lapse".into(), format!("{test} else")),
            };
            let subject = contract.heading_of(branch.owner);
            self.add_part(
                Property::DeadBranches,
                subject,
                &part,
                Goal::BranchTaken(id),
                statement,
                branch.span,
            );
        }
    }

    fn add_exits(&mut self) {
        if !self.wants(&[Property::FragmentExits]) {
            return;
        }
        for exit in &self.contract.exits {
            let subject = &exit.subject;
            let (part, statement) = match exit.kind {
                ExitKind::UnlimitedPool => ("unlimited".into(), format!("pool {subject}")),
                ExitKind::UnboundedRegister => ("register".into(), format!("register {subject}")),
                ExitKind::EndlessTerm => ("endless".into(), subject.clone()),
                ExitKind::UnboundedVariable => ("variable".into(), format!("var {subject}")),
                ExitKind::KeyedById => ("keyed".into(), subject.clone()),
                ExitKind::Product | ExitKind::Quotient => {
                    let tokens = self.tokens(exit.span);
                    (format!("nonlinear-{}", fingerprint(&tokens)), tokens)
                }
            };
            self.obligations.push(ObligationSpec {
                id: format!("{}/{subject}/{part}", Property::FragmentExits.name()),
                property: Property::FragmentExits,
                subject: subject.clone(),
                goal: None,
                exit: Some(exit.kind),
                statement,
                prose: None,
                span: exit.span,
                trivial: false,
            });
        }
    }

    /// Obligations with the same text get `-2`, `-3`… in the order of the tests of the branches that they stand in,
    /// so that reordering the arms of a `match` renames none.
    fn number_twins(&mut self) {
        let mut positions = BTreeMap::<&str, Vec<usize>>::new();
        for (position, obligation) in self.obligations.iter().enumerate() {
            positions.entry(&obligation.id).or_default().push(position);
        }
        let twins: Vec<Vec<usize>> = positions.into_values().filter(|twins| twins.len() > 1).collect();
        let mut arms: Vec<_> =
            self.contract.branches.iter().filter(|branch| branch.kind == BranchKind::Arm).collect();
        arms.sort_by_key(|arm| arm.span);
        for mut twins in twins {
            twins.sort_by_cached_key(|position| {
                let span = self.obligations[*position].span;
                let earlier = &arms[..arms.partition_point(|arm| arm.span.start < span.start)];
                let owner = earlier.last().map(|arm| arm.owner);
                let mut candidates = earlier.iter().rev().take_while(|arm| Some(arm.owner) == owner);
                candidates.find(|arm| span.end <= arm.span.end).map(|arm| self.tokens(arm.test))
            });
            for (number, position) in (1..).zip(twins).skip(1) {
                self.obligations[position].id += &format!("-{number}");
            }
        }
    }
}

pub fn step_of(owner: Owner) -> Option<Step> {
    match owner {
        Owner::Event(id) => Some(Step::Event(id)),
        Owner::Join(id) => Some(Step::Join(id)),
        Owner::Schedule(id) => Some(Step::Schedule(id)),
        _ => None,
    }
}

/// The declaration, and every action and function that it runs, however indirectly.
pub fn owners_reached(contract: &Contract, start: Owner) -> Vec<Owner> {
    let mut reached = vec![start];
    if contract.actions.is_empty() && contract.functions.is_empty() {
        return reached;
    }
    let (mut seen, mut next) = (foldhash::HashSet::default(), 0);
    while let Some(&owner) = reached.get(next) {
        next += 1;
        reached.extend(contract.called_by(owner).into_iter().filter(|owner| seen.insert(*owner)));
    }
    reached
}

/// What some event, join or timed step can write.
fn written_by_steps(contract: &Contract) -> BTreeSet<Stored> {
    let steps = contract.owners().filter(|owner| step_of(*owner).is_some());
    let running: foldhash::HashSet<Owner> = steps.flat_map(|step| owners_reached(contract, step)).collect();
    let mut written = BTreeSet::new();
    for owner in running {
        contract.visit_statements(owner, &mut |statement| written.extend(Stored::written_by(statement)));
    }
    written
}

/// Six hexadecimal digits of the text's FNV-1a hash. It only names: equal fingerprints are numbered apart.
pub fn fingerprint(text: &str) -> String {
    let hash =
        text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{:06x}", hash >> 8)
}
