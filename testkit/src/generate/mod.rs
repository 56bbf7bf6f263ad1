//! Writes a random, well-typed contract whose amounts are a few steps, so that every run can be tried.
//!
//! Most movements get the guard that makes them safe, some get one that is off by a step, and some get none. So
//! many obligations hold for a reason, and many fail narrowly.

mod clause;
mod clause_part;
mod declaration;
mod expression;
mod month;
mod product;
mod promise;
mod statement;

use fastrand::Rng;

/// How much of the language a contract may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forms {
    /// No state for each id, deadlines, actions, promises about steps, or rounding steps.
    Basic,
    /// Each contract draws some features from the whole language.
    All,
    /// As `All`, but each has state for each id, or deadlines, or both.
    KeysAndDeadlines,
    /// As `All`, with products and quotients of run-time values throughout, and more lists and ids.
    Products,
    /// As `All`, with a term of months or years that starts on any day of a month.
    Months,
    /// As `All`, with calendars, date functions, powers, shares, tables, duties, rolling buckets and ways out.
    Clauses,
}

impl Forms {
    pub const EACH: [Self; 6] =
        [Self::Basic, Self::All, Self::KeysAndDeadlines, Self::Products, Self::Months, Self::Clauses];
}

/// The same seed gives the same text.
pub fn random_source(seed: u64, forms: Forms) -> String {
    let mut random = Rng::with_seed(seed.wrapping_mul(3).wrapping_add(forms as u64));
    let mut chance = |percent| random.u8(..100) < percent;
    let is_extended = forms != Forms::Basic;
    let must_extend = forms == Forms::KeysAndDeadlines;
    let has_clauses = forms == Forms::Clauses;
    let (many_products, months) =
        (forms == Forms::Products, forms == Forms::Months || has_clauses && chance(15));
    let keys = is_extended
        && (chance(if must_extend {
            60
        } else if has_clauses {
            45
        } else {
            20
        }) || many_products && chance(15));
    let deadlines = is_extended && (chance(if months { 50 } else { 15 }) || must_extend && !keys);
    let features = Features {
        is_extended,
        keys,
        deadlines,
        ids: keys || chance(10),
        term: deadlines || months || chance(if has_clauses { 75 } else { 25 }),
        months,
        lists: chance(if many_products { 45 } else { 20 }),
        stages: chance(50),
        products: many_products || chance(15),
        many_products,
        gross_totals: chance(15),
        many_stages: is_extended && seed % 16 == 5,
        many_parties: is_extended && seed % 16 == 13,
        decimals: chance(30),
        // Ids, deadlines, months, products and clauses bring many obligations that hold by themselves, so the others fail more often.
        carelessness: if chance(50) { 10 } else { 30 }
            + if has_clauses {
                35
            } else if must_extend || months || many_products {
                25
            } else {
                0
            },
    };
    let mut writer = Writer { random, features, ..Writer::default() };
    if has_clauses {
        writer.choose_clauses();
    }
    writer.contract();
    writer.text
}

#[derive(Clone, Copy, Default)]
struct Features {
    is_extended: bool,
    keys: bool,
    deadlines: bool,
    ids: bool,
    term: bool,
    months: bool,
    lists: bool,
    stages: bool,
    products: bool,
    many_products: bool,
    gross_totals: bool,
    /// So many stages, or parties, that an event is translated once for each.
    many_stages: bool,
    many_parties: bool,
    decimals: bool,
    /// The percentage of guards that are left out, and of those that are off by a step.
    carelessness: u8,
}

/// Which of the clauses of real contracts a contract has.
#[derive(Clone, Copy, Default)]
struct Clauses {
    dates: bool,
    calendar: bool,
    numbers: bool,
    tables: bool,
    grid: bool,
    leader: bool,
    deadlines: bool,
    window: bool,
    duty: bool,
    way_out: bool,
    pattern: bool,
    schedule: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Money,
    Hours,
    Price,
    Int,
    Percent,
    Date,
    Bool,
    Stage,
    Party,
    Id,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Account,
    Pool,
    Bucket,
    Variable,
    Register,
}

#[derive(Clone)]
struct Stored {
    name: String,
    kind: Kind,
    sort: Sort,
    key: Option<Sort>,
    /// Its capacity or the top of its range, in steps.
    most: Option<i32>,
}

#[derive(Clone)]
struct Callee {
    name: String,
    parameters: Vec<Sort>,
    /// `None` for an action.
    result: Option<Sort>,
    /// It may `require`, and read `sender`.
    needs_event: bool,
}

/// What the text being written may use.
#[derive(Clone, Default)]
struct Scope {
    locals: Vec<(String, Sort)>,
    has_list: bool,
    has_sender: bool,
    has_now: bool,
    has_old: bool,
    may_require: bool,
    is_event: bool,
}

type Parameters = Vec<(String, Sort)>;

struct Writer {
    random: Rng,
    features: Features,
    text: String,
    /// The first day, and how many follow it in the term.
    term: (i64, i32),
    stored: Vec<Stored>,
    callees: Vec<Callee>,
    /// Of the one record, `Line`.
    fields: Vec<(String, Sort)>,
    scope: Scope,
    names: usize,
    clauses: Clauses,
    /// Those without a list, each with its parameters and a party that may send it.
    events: Vec<(String, Parameters, &'static str)>,
}

impl Default for Writer {
    fn default() -> Self {
        Self {
            random: Rng::with_seed(0),
            features: Features::default(),
            text: String::new(),
            term: (0, 0),
            stored: Vec::new(),
            callees: Vec::new(),
            fields: Vec::new(),
            scope: Scope::default(),
            names: 0,
            clauses: Clauses::default(),
            events: Vec::new(),
        }
    }
}

impl Writer {
    fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    fn one_of<T>(&mut self, mut choices: Vec<T>) -> Option<T> {
        (!choices.is_empty()).then(|| choices.swap_remove(self.random.u32(..choices.len() as u32) as usize))
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    /// Whatever `inside` does to the scope ends with it.
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let result = inside(self);
        self.scope = outer;
        result
    }

    fn bind(&mut self, stem: &str, sort: Sort) -> String {
        let name = self.fresh(stem);
        self.scope.locals.push((name.clone(), sort));
        name
    }

    /// A new name for an element of the list, whose fields are then in scope.
    fn bind_line(&mut self) -> String {
        let name = self.fresh("line");
        self.scope.locals.extend(self.fields.iter().map(|(field, sort)| (format!("{name}.{field}"), *sort)));
        name
    }

    /// So many steps of the sort; for a date, so many days into the term.
    fn steps(&self, sort: Sort, steps: i32) -> String {
        let (sign, size) = (if steps < 0 { "-" } else { "" }, steps.abs());
        match sort {
            Sort::Money if self.features.decimals => format!("{sign}{}.{} coin", size / 10, size % 10),
            Sort::Money => format!("{steps} coin"),
            Sort::Hours => format!("{steps} hour"),
            Sort::Price => format!("{} per hour", self.steps(Sort::Money, steps)),
            Sort::Percent => format!("{}.{:02}%", 49 + (99 + steps) / 100, (99 + steps) % 100),
            Sort::Date => proof_manifest_dsl::show::date(self.term.0 + i64::from(steps)),
            _ => steps.to_string(),
        }
    }
}

impl Sort {
    fn name(self) -> &'static str {
        match self {
            Self::Money => "coin",
            Self::Hours => "hour",
            Self::Price => "coin per hour",
            Self::Int => "int",
            Self::Percent => "percent",
            Self::Date => "date",
            Self::Bool => "bool",
            Self::Stage => "Stage",
            Self::Party => "Party",
            Self::Id => "Holder",
        }
    }

    fn is_amount(self) -> bool {
        matches!(self, Self::Money | Self::Hours | Self::Price | Self::Int)
    }
}
