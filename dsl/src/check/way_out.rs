//! A way out, as an invariant: wherever its condition holds, its steps are accepted and empty the pool to the receiver.
//!
//! A wait cuts the steps into stretches. Each stretch is claimed from every state in which it may begin, and has to
//! end where the next wait may begin. A second invariant says that no timed step spoils a wait.

use std::collections::BTreeSet;

use super::analysis::DefinitionKind as Kind;
use super::checker::{Checker, each};
use super::scope::{Effects, Meaning};
use super::symbols::Space;
use super::term::Term;
use super::ty::Ty;
use crate::contract::{self, *};
use crate::diagnostic::codes;
use crate::obligation::owners_reached;
use crate::source_limits::WAY_OUT_STEPS;
use crate::syntax::tree::{self, Given, StepKind};
use crate::value::Number;
use crate::walk::Stored;

struct Send {
    /// Without this, the step is left out.
    condition: Term,
    /// Its sender and arguments pass the event's door.
    is_admitted: Term,
    trial: Trial,
}

/// The steps between two waits. It may begin where `during` holds, on `day` or later.
struct Stretch {
    during: Term,
    day: Option<Term>,
    sends: Vec<Send>,
}

/// What the contract enforces, and so what has to hold after an event if it is to be accepted.
#[derive(Default)]
struct Enforced {
    shared: Vec<Term>,
    /// For the id in `binder`.
    of_the_id: Vec<Term>,
    binder: Option<(LocalId, KindId)>,
}

fn every(binder: LocalId, over: Collection, body: Term) -> Term {
    Term::of(ExprKind::Aggregate(
        Aggregate { fold: Fold::All, binder, over, filter: None, body: body.0 }.into(),
    ))
}

fn within(value: &Term, low: Option<&Number>, high: Option<&Number>) -> Term {
    Term::all(
        low.map(|low| value.at_least(low.clone()))
            .into_iter()
            .chain(high.map(|high| value.at_most(high.clone()))),
    )
}

impl<'a> Checker<'a> {
    pub(super) fn way_out(&mut self, promise: PromiseId, written: &'a tree::WayOut<'a>) -> Option<()> {
        let span = written.span;
        let conditional = written.steps.iter().filter(
            |step| matches!(&step.kind, StepKind::Line { call: Some(call), .. } if call.condition.is_some()),
        );
        if written.steps.len() > WAY_OUT_STEPS || conditional.count() > WAY_OUT_STEPS / 2 {
            let message = format!(
                "a way out has at most the limit of {WAY_OUT_STEPS} steps, and at most half as many with `if`"
            );
            return self.fail(codes::LIMIT.at(self.contract[promise].heading.name_span, message));
        }
        let each = written.each.as_ref().map_or(Some(None), |each| {
            let (over, element) = self.collection(&each.over)?;
            Some(Some((self.bind(&each.binder, Kind::Local, Meaning::Value(element)), over)))
        })?;
        let id = each.and_then(
            |(local, over)| if let Collection::Ids(kind) = over { Some((local, kind)) } else { None },
        );
        let (pool, ty) = self.holding(&written.pool, &[Kind::Pool], "a pool")?;
        let received = self.received(&written.receiver, &ty);
        let stretches = self.stretches(written);
        let (received, stretches) = (received?, stretches?);
        let enforced = self.enforced(id, &stretches, span)?;
        // To pay the receiver out of its own other pools gives it nothing, so the sum with those may not fall either.
        let with_pools = self.other_pools(written, &pool, &ty).map(|pools| &pool + &received + pools);
        let sums = [&pool + received].into_iter().chain(with_pools);
        let sums = Vec::from_iter(sums.map(|sum| (self.new_local("", span), sum)));
        let (mut claims, mut lasting) = (Vec::new(), Vec::new());
        for (position, stretch) in stretches.iter().enumerate() {
            let goal = match stretches.get(position + 1) {
                Some(next) => next.during.and(within(
                    next.day.as_ref()?,
                    None,
                    self.contract.term?.last.map(Number::from).as_ref(),
                )),
                None => pool.equals(0),
            };
            let tried = self.tried(
                &stretch.sends,
                goal.and(Term::all(sums.iter().map(|(before, sum)| sum.at_least(Term::local(*before))))),
                &enforced,
                span,
            )?;
            let tried = Expansion {
                bindings: sums.iter().map(|(before, sum)| (*before, sum.clone().at(span))).collect(),
                check: None,
                value: tried.0,
                ty: Some(Type::Bool),
            };
            let has_come =
                stretch.day.as_ref().map_or(true.into(), |day| day.at_most(Term::of(ExprKind::Now)));
            claims.push(stretch.during.and(has_come).implies(Term::of(ExprKind::Expansion(tried.into()))));
            lasting.extend(stretch.day.iter().map(|day| {
                let lasts = Term::all([
                    stretch.during.clone(),
                    day.at_most(day.old()),
                    Term::all(sums.iter().map(|(_, sum)| sum.at_least(sum.old()))),
                ]);
                Term::of(ExprKind::IsTimed).and(stretch.during.old()).implies(lasts)
            }));
        }
        let rounds = each.map_or(1, |(_, over)| self.rounds_of(over));
        self.frame.effects.size = self.frame.effects.size.saturating_mul(rounds);
        let for_each = |claim, standing: &[Term]| {
            let claim = match each {
                Some((binder, over @ Collection::Enum(_))) => every(binder, over, claim),
                _ => claim,
            };
            let claim = Term::all(standing.iter().cloned().chain([claim]));
            let claim = enforced
                .binder
                .iter()
                .fold(claim, |claim, (binder, kind)| every(*binder, Collection::Ids(*kind), claim));
            Expr { span, ..claim.at(span) }
        };
        self.claim_of(promise, for_each(Term::all(claims), &enforced.of_the_id), false);
        let while_waiting = self.while_waiting(promise, for_each(Term::all(lasting), &[]))?;
        let (pool, receiver, condition) = (
            written.pool.span,
            written.receiver.span,
            written.condition.as_ref().map(|condition| condition.span),
        );
        let steps = written.steps.iter().map(|step| step.span).collect();
        self.contract.ways_out.push(contract::WayOut {
            promise,
            while_waiting,
            pool,
            receiver,
            condition,
            steps,
        });
        Some(())
    }

    fn claim_of(&mut self, id: PromiseId, condition: Expr, reads_old: bool) {
        let mut reads_now = false;
        self.contract
            .visit_through_calls(&condition, &mut |part| reads_now |= matches!(part.kind, ExprKind::Now));
        let promise = &mut self.contract.promises[id.0];
        (promise.condition, promise.locals, promise.reads_now, promise.reads_old) =
            (condition, self.frame.locals.clone(), reads_now, reads_old);
    }

    /// The second invariant, unless no timed step writes what it reads.
    fn while_waiting(&mut self, first: PromiseId, condition: Expr) -> Option<Option<PromiseId>> {
        let mut written = BTreeSet::new();
        for (timer, Timer { work, .. }) in (0..).map(TimerId).zip(&self.contract.timers) {
            match work {
                TimedWork::Refill(bucket) | TimedWork::Restore { bucket, .. } => {
                    _ = written.insert(Stored::Place(*bucket))
                }
                TimedWork::Schedule(_) => written.extend(self.writes_of(Owner::Schedule(timer))),
            }
        }
        if self.contract.reads_of(&condition).is_disjoint(&written) {
            return Some(None);
        }
        let (mut promise, id) = (self.contract[first].clone(), PromiseId(self.contract.promises.len()));
        promise.heading.name += ".wait";
        if let Some(other) = self.names.get(Space::Clauses, &promise.heading.name) {
            let message = format!("`{}` is also the name of a way out's second claim", promise.heading.name);
            return self.fail(codes::REPEATED_NAME.at(other.span, message));
        }
        self.contract.promises.push(promise);
        self.claim_of(id, condition, true);
        Some(Some(id))
    }

    fn writes_of(&self, owner: Owner) -> BTreeSet<Stored> {
        let mut written = BTreeSet::new();
        for owner in owners_reached(&self.contract, owner) {
            self.contract
                .visit_statements(owner, &mut |statement| written.extend(Stored::written_by(statement)));
        }
        written
    }

    fn holding(&mut self, written: &'a tree::Expr<'a>, kinds: &[Kind], wanted: &str) -> Option<(Term, Type)> {
        let tree::ExprKind::Place(place) = &written.kind else { return None };
        let entry = self.entry(place, kinds, wanted)?;
        let ty = self.contract[entry.place].ty.clone();
        if let Some(key) = place.keys.iter().find(|key| {
            key.name().is_none_or(|key| {
                self.names.get(Space::Values, &key.text).is_some_and(|key| key.kind == Kind::Variable)
            })
        }) {
            return self.fail(
                codes::NO_CLAIM.at(key.span, "the steps could change this key: name a variant, or use `for`"),
            );
        }
        Some((Term(self.read(entry, ExprKind::Read, written.span)?.expr), ty))
    }

    /// What an account holds, or all those of a party together.
    fn received(&mut self, written: &'a tree::Expr<'a>, ty: &Type) -> Option<Term> {
        let tree::ExprKind::Place(place) = &written.kind else { return None };
        let symbol = self.names.get(Space::Values, &place.name.text);
        if symbol.is_some_and(|symbol| symbol.kind != Kind::Party) {
            let (account, holds) = self.holding(written, &[Kind::Account], "an account or a party")?;
            if holds != *ty {
                return self.mismatch(&super::ty::Typed { expr: account.0, ty: Ty::of(&holds) }, &Ty::of(ty));
            }
            return Some(account);
        }
        let party = Term(self.expression_of(written, &Type::Enum(EnumId::PARTY))?);
        let accounts =
            self.owned_by(&party, ty, written.span, |_, place| matches!(place.kind, PlaceKind::Account));
        accounts.or_else(|| {
            let error = codes::NO_CLAIM
                .at(written.span, format!("`{}` owns no account in the pool's unit", place.name.text));
            self.fail(error.help("name an account, or give one its owner: `account bank of PARTY: …`"))
        })
    }

    /// If the receiver is a party: what its other pools hold, if it has any.
    fn other_pools(&mut self, written: &'a tree::WayOut<'a>, pool: &Term, ty: &Type) -> Option<Term> {
        let tree::ExprKind::Place(place) = &written.receiver.kind else { return None };
        if self.names.get(Space::Values, &place.name.text).is_some_and(|symbol| symbol.kind != Kind::Party) {
            return None;
        }
        let (party, own) = (
            Term(self.expression_of(&written.receiver, &Type::Enum(EnumId::PARTY))?),
            self.contract.reads_of(&pool.0),
        );
        self.owned_by(&party, ty, written.span, |id, place| {
            matches!(place.kind, PlaceKind::Pool { .. }) && !own.contains(&Stored::Place(id))
        })
    }

    /// All entries of the wanted places that the party owns, together. `None` if it owns none.
    fn owned_by(
        &mut self,
        party: &Term,
        ty: &Type,
        span: Span,
        is_wanted: impl Fn(PlaceId, &Place) -> bool,
    ) -> Option<Term> {
        let binder = self.new_local("id", span);
        let accounts = (0..)
            .map(PlaceId)
            .zip(&self.contract.places)
            .filter(|(id, place)| is_wanted(*id, place) && place.ty == *ty);
        let owned = accounts.filter_map(|(account, place)| {
            let Ownership::Party(owner) = place.owner? else {
                return Some(Term::read(account, Some(party)));
            };
            let held = match place.key {
                None => Term::read(account, None),
                Some(Domain::Enum(of)) => Term::sum(
                    (0..self.contract[of].variants.len())
                        .map(|key| Term::read(account, Some(&Term::variant(of, key)))),
                ),
                Some(Domain::Id(kind)) => {
                    let (over, body) =
                        (Collection::Ids(kind), Term::read(account, Some(&Term::local(binder))).0);
                    Term::of(ExprKind::Aggregate(
                        Aggregate { fold: Fold::Sum, binder, over, filter: None, body }.into(),
                    ))
                }
            };
            match party.0.kind {
                ExprKind::Literal(crate::value::Value::Variant(party)) => (party == owner).then_some(held),
                _ => Some(party.equals(Term::variant(EnumId::PARTY, owner)).choose(held, 0)),
            }
        });
        let owned = Vec::from_iter(owned);
        (!owned.is_empty()).then(|| Term::sum(owned))
    }

    fn stretches(&mut self, written: &'a tree::WayOut<'a>) -> Option<Vec<Stretch>> {
        let (during, effects) = self.apart(|checker| {
            written
                .condition
                .as_ref()
                .map_or(Some(true.into()), |condition| checker.condition(condition).map(Term))
        });
        self.frame.effects.absorb(effects);
        let (mut stretches, mut reads_now) =
            (vec![Stretch { during: during?, day: None, sends: Vec::new() }], effects.now);
        for step in &written.steps {
            match &step.kind {
                StepKind::Line { date: None, call: Some(call) }
                    if call.repeat.is_none() && call.refused.is_none() =>
                {
                    let send = self.send(call)?;
                    stretches.last_mut()?.sends.push(send);
                }
                StepKind::Wait { until, during } => {
                    self.need_term("a wait", step.span)?;
                    let ((day, own), effects) = self.apart(|checker| {
                        (
                            checker.expression_of(until, &checker.numeric(Measure::Date)),
                            during.as_ref().map(|during| checker.condition(during)),
                        )
                    });
                    self.frame.effects.absorb(effects);
                    reads_now = effects.now.or(reads_now.filter(|_| during.is_none()));
                    if let Some(now) = reads_now {
                        let error = codes::NO_CLAIM
                            .at(now, "a wait's day, and what holds while it lasts, cannot depend on `now`");
                        return self.fail(
                            error.help(
                                "keep the day in a variable, and write `wait until DAY while CONDITION`",
                            ),
                        );
                    }
                    let during = own.map_or(Some(stretches.last()?.during.clone()), |own| own.map(Term))?;
                    stretches.push(Stretch { during, day: Some(Term(day?)), sends: Vec::new() });
                }
                _ => {
                    let message = "a way out has only the steps `PARTY sends EVENT(…)`, with an `if` or without, and `wait until DAY`";
                    return self.fail(codes::MISPLACED_STATEMENT.at(step.span, message));
                }
            }
        }
        Some(stretches)
    }

    fn send(&mut self, call: &'a tree::Call<'a>) -> Option<Send> {
        let sender = self.expression_of(&call.sender, &Type::Enum(EnumId::PARTY));
        let event = EventId(self.find(&call.event, &[Kind::Event], "an event")?.index);
        let Event { parameters, senders, .. } = self.contract[event].clone();
        for effects in Vec::from_iter(
            self.contract.run_by(event).filter_map(|owner| self.effects_of.get(&owner).copied()),
        ) {
            if let Some(cause) = effects.implicit_id {
                let error =
                    codes::NO_CLAIM.at(call.event.span, "no way out can be claimed through this event");
                return self.fail(error.label(
                    cause,
                    "it takes or changes the id in a variable, or spends from a rolling bucket",
                ));
            }
            // The trials before it lie around it.
            self.reach_depth(effects.depth + 3 * WAY_OUT_STEPS, call.event.span)?;
            self.frame.effects.absorb(Effects { size: effects.size, ..Effects::default() });
        }
        let given = self.in_order(&call.arguments, &parameters, call.event.span)?;
        let arguments =
            each(given.into_iter().zip(&parameters).map(|(given, field)| match (given, &field.ty) {
                (Given::Value(value), Type::Bool | Type::Number(_) | Type::Enum(_) | Type::Id(_)) => {
                    self.expression_of(value, &field.ty)
                }
                _ => {
                    self.fail(codes::NO_CLAIM.at(call.event.span, "a way out cannot send a list or a record"))
                }
            }))?;
        let (sender, mut door) = (sender?, Vec::new());
        let barred = (0..self.contract.parties.len()).filter(|party| senders.binary_search(party).is_err());
        door.extend(barred.map(|party| !Term(sender.clone()).equals(Term::variant(EnumId::PARTY, party))));
        for (argument, field) in arguments.iter().zip(&parameters) {
            if let Type::Number(numeric) = &field.ty {
                door.push(within(&Term(argument.clone()), numeric.low.as_ref(), numeric.high.as_ref()));
            }
        }
        let condition = call
            .condition
            .as_ref()
            .map_or(Some(true.into()), |condition| self.condition(condition).map(Term))?;
        Some(Send {
            condition,
            is_admitted: Term::all(door),
            trial: Trial { event, sender, arguments, then: Term::from(true).0 },
        })
    }

    /// That the steps are accepted one after another, and that `goal` then holds.
    fn tried(&mut self, sends: &[Send], goal: Term, enforced: &Enforced, span: Span) -> Option<Term> {
        sends.iter().rev().try_fold(goal, |rest, send| {
            let then =
                Term::all(enforced.shared.iter().chain(&enforced.of_the_id).cloned().chain([rest.clone()])).0;
            let trial = Term::of(ExprKind::Trial(Trial { then, ..send.trial.clone() }.into()));
            let tried = send.condition.choose(send.is_admitted.and(trial), &rest).at(span);
            if send.condition.truth().is_none() {
                self.frame.effects.size = self.frame.effects.size.saturating_mul(2);
            }
            self.count_terms(&tried, 0).map(|()| Term(tried))
        })
    }

    /// What is enforced for each id is claimed of every state too, since one id's breach refuses every event.
    fn enforced(
        &mut self,
        id: Option<(LocalId, KindId)>,
        stretches: &[Stretch],
        span: Span,
    ) -> Option<Enforced> {
        let mut enforced = Enforced { binder: id, ..Enforced::default() };
        let events = stretches
            .iter()
            .flat_map(|stretch| &stretch.sends)
            .flat_map(|send| self.contract.run_by(send.trial.event));
        let written = BTreeSet::from_iter(events.flat_map(|owner| self.writes_of(owner)));
        for id in (0..self.contract.places.len()).map(PlaceId) {
            let capacity = match &self.contract[id].kind {
                PlaceKind::Pool { enforced: true, capacity } => capacity.clone(),
                PlaceKind::Bucket { enforced: true, .. } => None,
                _ => continue,
            };
            let holds = |key: Option<Term>, variant| {
                within(
                    &Term::read(id, key.as_ref()),
                    Some(&Number::ZERO),
                    capacity.as_ref().map(|capacity| capacity.of_variant(variant)),
                )
            };
            match self.contract[id].key {
                None => enforced.shared.push(holds(None, 0)),
                Some(Domain::Enum(of)) => enforced.shared.extend(
                    (0..self.contract[of].variants.len()).map(|key| holds(Some(Term::variant(of, key)), key)),
                ),
                Some(Domain::Id(kind)) => {
                    let binder =
                        self.binder_for(kind, &mut enforced, self.contract[id].heading.name_span, span)?;
                    enforced.of_the_id.push(holds(Some(Term::local(binder)), 0));
                }
            }
        }
        for id in (0..self.contract.promises.len()).map(PromiseId) {
            if !self.contract[id].enforced {
                continue;
            }
            let (Promise { mut condition, locals, heading, reads_old, .. }, first) =
                (self.contract[id].clone(), self.frame.locals.len());
            condition.renumber_locals(&|local| LocalId(first + local.0));
            self.frame.locals.extend(locals);
            let effects = self.effects_of.get(&Owner::Promise(id)).copied().unwrap_or_default();
            self.reach_depth(effects.depth + 3 * WAY_OUT_STEPS, span)?;
            self.frame.effects.size =
                self.frame.effects.size.saturating_add(effects.size.saturating_mul(WAY_OUT_STEPS));
            let ExprKind::Aggregate(whole) = &condition.kind else {
                enforced.shared.push(Term(condition));
                continue;
            };
            let Collection::Ids(kind) = whole.over else {
                enforced.shared.push(Term(condition));
                continue;
            };
            let mut reaches_others = reads_old;
            self.contract.visit_through_calls(&condition, &mut |part| {
                let is_own = match &part.kind {
                    ExprKind::Read(entry) | ExprKind::Inflow(entry) | ExprKind::Outflow(entry) => {
                        self.contract[entry.place].key == Some(Domain::Id(kind))
                    }
                    ExprKind::Aggregate(inner)
                        if inner.fold == Fold::Sum && matches!(inner.over, Collection::Ids(_)) =>
                    {
                        return reaches_others |= !self.contract.reads_of(part).is_disjoint(&written);
                    }
                    ExprKind::Member { register, .. } => self.contract[*register].members == Domain::Id(kind),
                    _ => false,
                };
                reaches_others |=
                    !is_own && Stored::read_by(part).is_some_and(|read| written.contains(&read));
            });
            if reaches_others {
                return self.refuse_enforced(heading.name_span, span);
            }
            let binder = self.binder_for(kind, &mut enforced, heading.name_span, span)?;
            let mut holds =
                whole.filter.clone().map_or(true.into(), Term).implies(Term(whole.body.clone())).0;
            holds.renumber_locals(&|local| if local == whole.binder { binder } else { local });
            enforced.of_the_id.push(Term(holds));
        }
        Some(enforced)
    }

    fn binder_for(
        &mut self,
        kind: KindId,
        enforced: &mut Enforced,
        name: Span,
        span: Span,
    ) -> Option<LocalId> {
        let (binder, has) = *enforced.binder.get_or_insert_with(|| {
            let local = self.new_local("id", span);
            self.frame.locals[local.0].ty = Some(Type::Id(kind));
            (local, kind)
        });
        if has == kind { Some(binder) } else { self.refuse_enforced(name, span) }
    }

    fn refuse_enforced<T>(&mut self, name: Span, span: Span) -> Option<T> {
        let error = codes::NO_CLAIM
            .at(span, "this way out cannot be claimed: whether its steps are accepted depends on other ids");
        self.fail(
            error
                .label(name, "this is enforced for every id")
                .help("guard the events with `require`, and drop `enforced`"),
        )
    }
}
