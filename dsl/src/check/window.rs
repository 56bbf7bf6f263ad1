//! A rolling bucket. What is spent is kept under its day, as if that were an id, and comes back when it falls due.

use super::checker::Checker;
use super::term::Term as Formula;
use crate::contract::*;
use crate::value::{Number, Value};

impl Checker<'_> {
    pub(super) fn window(
        &mut self,
        bucket: PlaceId,
        key: Option<Domain>,
        ty: &Type,
        term: Term,
    ) -> Option<()> {
        let whole = Heading { prose: None, ..self.contract[bucket].heading.clone() };
        self.is_later(whole.name_span);
        if !self.contract.id_kinds.last().is_some_and(IdKind::is_of_days) {
            self.contract.id_kinds.push(IdKind {
                heading: Heading { name: IdKind::DAYS.into(), ..whole.clone() },
                pattern: None,
            });
        }
        let days = Some(Domain::Id(KindId(self.contract.id_kinds.len() - 1)));
        let names = match key {
            Some(Domain::Enum(id)) => {
                self.contract[id].variants.iter().map(|variant| format!("spent.{variant}")).collect()
            }
            _ => vec!["spent".to_owned()],
        };
        self.expand(names.len() * 16, whole.name_span)?;
        let date = self.numeric(Measure::Date);
        let mut variable = |name: &str, ty: &Type, first: Number| {
            let id = self.part_of(&whole, name).map(|heading| self.new_place(heading))?;
            let place = &mut self.contract.places[id.0];
            (place.key, place.ty, place.first) = (days, ty.clone(), ByKey::Same(Value::Number(first)));
            Some(id)
        };
        let spent = names.iter().map(|name| variable(name, ty, Number::ZERO)).collect::<Option<_>>()?;
        let returns = variable("returns", &date, term.first.into())?;
        let timer = &mut self.contract.timers[self.names.refills.get(&bucket)?.0];
        (timer.due, timer.work) = (Due::ForEachId(returns), TimedWork::Restore { bucket, spent });
        Some(())
    }

    pub(super) fn spending(
        &mut self,
        amount: Expr,
        mut bucket: Entry,
        site: SiteId,
        span: Span,
    ) -> Option<StatementKind> {
        let timer = self.contract[*self.names.refills.get(&bucket.place)?].clone();
        let (
            PlaceKind::Bucket { window: Some(window), .. },
            Due::ForEachId(returns),
            TimedWork::Restore { spent, .. },
        ) = (self.contract[bucket.place].kind.clone(), timer.due, timer.work)
        else {
            return Some(StatementKind::Spend { amount, bucket, site });
        };
        let Some(Domain::Id(days)) = self.contract[returns].key else { return None };
        self.note_implicit_id(span)?;
        self.frame.effects.now.get_or_insert(span);
        self.frame.effects.size = self.frame.effects.size.saturating_add(8 * spent.len());
        let (ty, mut steps) = (self.contract[bucket.place].ty.clone(), Vec::new());
        let mut named = |value: Expr, ty: Option<Type>| {
            let local = self.new_local("", span);
            self.frame.locals[local.0].ty = ty;
            let name = Expr { kind: ExprKind::Local(local), ..value };
            steps.push(StatementKind::Let { local, value });
            name
        };
        let amount = named(amount, Some(ty));
        bucket.key = bucket.key.map(|key| named(*key, None).into());
        let (now, today) = (Formula::of(ExprKind::Now), Formula::of(ExprKind::Today(days)));
        let set = |place, value: Formula| StatementKind::Set {
            variable: Entry { place, key: Some(today.clone().at(span).into()) },
            value: value.at(span),
            site: None,
        };
        let note = |place| set(place, Formula::read(place, Some(&today)) + Formula(amount.clone()));
        let noted = match bucket.key.clone() {
            None => note(spent[0]),
            Some(key) => {
                let block =
                    |place| Block { branch: None, statements: vec![Statement { kind: note(place), span }] };
                let arms = (0..)
                    .zip(spent)
                    .map(|(variant, place)| Arm { variants: vec![variant], body: block(place) });
                StatementKind::Match { subject: *key, arms: arms.collect() }
            }
        };
        let back = match window {
            Period::Days(days) => now + days,
            Period::Months(months) | Period::MonthEnds(months) => now.months_later(months),
        };
        steps.extend([
            StatementKind::Spend { amount: amount.clone(), bucket, site },
            noted,
            set(returns, back),
        ]);
        Some(Statement::sequence(steps.into_iter().map(|kind| Statement { kind, span }).collect(), span).kind)
    }
}
