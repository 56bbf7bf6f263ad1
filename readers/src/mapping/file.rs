//! The mapping file. `docs/mappings.md` defines it.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::invoice::terms;
use crate::marks::{DateOrder, DecimalMark};

/// Says how a file that is kept for another purpose gives events.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Mapping {
    pub(crate) sheet: Option<String>,
    pub(crate) encoding: Option<String>,
    pub(crate) decimal: Option<DecimalMark>,
    pub(crate) dates: Option<DateOrder>,
    pub(crate) time_zone: Option<String>,
    pub(super) date: Option<String>,
    pub(super) signs: BTreeMap<String, Sign>,
    pub(super) skip: Vec<Conditions>,
    pub(super) events: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sign {
    #[serde(alias = "+")]
    Plus,
    #[serde(alias = "-")]
    Minus,
}

/// By column. All must hold.
pub type Conditions = BTreeMap<String, Short<Test>>;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub event: String,
    #[serde(default)]
    pub when: Conditions,
    /// A plain text is the party's name.
    pub by: Short<Origin>,
    pub date: Option<String>,
    pub key: Option<String>,
    pub group: Option<String>,
    /// A plain text is a column.
    #[serde(default)]
    pub args: BTreeMap<String, Short<Origin>>,
}

/// Where a value comes from.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Origin {
    pub column: Option<String>,
    pub value: Option<String>,
    pub default: Option<String>,
    pub values: BTreeMap<String, String>,
    /// The column that holds its `DR` or `CR`.
    pub sign: Option<String>,
    pub negate: bool,
    /// What a number without a `%` counts.
    pub percent: Option<Scale>,
    /// The group of an invoice that gives a list.
    pub each: Option<String>,
    pub fields: Option<BTreeMap<String, Short<Origin>>>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    Points,
    Fraction,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub is: Option<Quality>,
    pub contains: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    Empty,
    Filled,
    Positive,
    Negative,
}

/// A text, a list of texts, or the long form.
#[derive(Clone, Debug)]
pub enum Short<T> {
    Texts(Vec<String>),
    Long(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Short<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShortVisitor(PhantomData))
    }
}

struct ShortVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ShortVisitor<T> {
    type Value = Short<T>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a text, in quotes if it looks like a number, or a mapping")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Short<T>, E> {
        Ok(Short::Texts(vec![text.into()]))
    }

    fn visit_bool<E: Error>(self, truth: bool) -> Result<Short<T>, E> {
        self.visit_str(&truth.to_string())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Short<T>, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Short<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Short::Texts)
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Short<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(members)).map(Short::Long)
    }
}

impl Short<Origin> {
    fn add_columns<'m>(&'m self, columns: &mut Vec<&'m str>) {
        match self {
            Self::Texts(names) => columns.extend(names.iter().map(String::as_str)),
            Self::Long(Origin { column, sign, each, fields, .. }) => {
                columns.extend([column, sign, each].into_iter().flatten().map(String::as_str));
                fields.iter().flat_map(BTreeMap::values).for_each(|field| field.add_columns(columns));
            }
        }
    }
}

impl Rule {
    /// Those that it reads, apart from its `when` and the date.
    pub fn columns(&self) -> Vec<&str> {
        let mut columns = Vec::from_iter([&self.key, &self.group].into_iter().flatten().map(String::as_str));
        let sender = Some(&self.by).filter(|by| matches!(by, Short::Long(_)));
        self.args.values().chain(sender).for_each(|origin| origin.add_columns(&mut columns));
        columns
    }

    pub fn is_for_invoices(&self) -> bool {
        let says_which_document = |(column, test): (&String, &Short<Test>)| {
            column == terms::DOCUMENT
                && matches!(test, Short::Texts(texts) if texts.iter().all(|text| ["invoice", "credit note"].contains(&&**text)))
        };
        let columns = self.columns();
        (columns.is_empty() && self.when.iter().any(says_which_document))
            || columns.into_iter().chain(self.when.keys().map(String::as_str)).any(terms::looks_like_one)
    }
}
