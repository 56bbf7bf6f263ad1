//! An e-invoice of EN 16931, in UBL or CII, as the standard's business terms.

pub mod terms;
mod xml;

use proof_manifest_dsl::text::excerpt;

use crate::error::{LogFault, Unreadable};
use crate::row::Kind;
use terms::{BusinessTerm, CREDIT_NOTE_CODES, DOCUMENT};
use xml::Element;

pub struct Invoice {
    root: Element,
    /// The position of its syntax among a term's paths.
    syntax: usize,
}

/// The invoice as a whole, or one item of a group such as its lines.
#[derive(Clone, Copy)]
pub struct Part<'i> {
    invoice: &'i Invoice,
    item: Option<(&'static str, &'i Element)>,
}

impl Invoice {
    pub fn parse(bytes: &[u8]) -> Result<Self, LogFault> {
        let root = xml::parse(bytes)?;
        let syntax = match &*root.name {
            "Invoice" | "CreditNote" => 0,
            "CrossIndustryInvoice" => 1,
            _ => return Err(LogFault::at(root.line, Unreadable::NoInvoice)),
        };
        Ok(Self { root, syntax })
    }

    pub fn whole(&self) -> Part<'_> {
        Part { invoice: self, item: None }
    }
}

impl<'i> Part<'i> {
    pub fn line(&self) -> u64 {
        self.item.map_or(&self.invoice.root, |(_, element)| element).line
    }

    fn elements(&self, name: &str) -> Result<(&'static BusinessTerm, Vec<&'i Element>), Unreadable> {
        let term = terms::named(name).ok_or_else(|| Unreadable::UnknownTerm(name.into()))?;
        let start = match (term.group, self.item) {
            (None, _) => &self.invoice.root,
            (Some(group), Some((own, item))) if group == own => item,
            (Some(group), _) => return Err(Unreadable::OutsideGroup { term: term.name, group }),
        };
        Ok((term, term.paths[self.invoice.syntax].split('|').flat_map(|path| start.all(path)).collect()))
    }

    /// The term's text, which is empty if the invoice lacks it.
    pub fn value(&self, name: &str) -> Result<(String, Kind), Unreadable> {
        if name.eq_ignore_ascii_case(DOCUMENT) {
            let is_credit = self.invoice.root.name == "CreditNote"
                || CREDIT_NOTE_CODES.contains(&&*self.value("BT-3")?.0);
            return Ok((if is_credit { "credit note" } else { "invoice" }.into(), Kind::Typed));
        }
        let (term, mut elements) = self.elements(name)?;
        if term.form == "ownamount" && elements.len() > 1 {
            let currency = self.value("BT-5")?.0;
            elements.retain(|element| element.attribute("currencyID").is_none_or(|code| code == currency));
        }
        let mut values =
            elements.into_iter().map(|element| self.read(term, element)).collect::<Result<Vec<_>, _>>()?;
        values.dedup();
        match &values[..] {
            [one, other, ..] => {
                Err(Unreadable::TwoValues { name: term.name.into(), texts: [one.0.clone(), other.0.clone()] })
            }
            _ => Ok(values.pop().unwrap_or((String::new(), Kind::Typed))),
        }
    }

    fn read(&self, term: &BusinessTerm, element: &Element) -> Result<(String, Kind), Unreadable> {
        let text = element.text.trim();
        Ok(match term.form {
            "text" => (text.into(), Kind::Typed),
            "unitcode" => (element.attribute("unitCode").unwrap_or_default().into(), Kind::Typed),
            "number" => (decimal(text)?, Kind::Number { currency: None }),
            "amount" | "ownamount" => {
                let currency = element
                    .attribute("currencyID")
                    .map_or_else(|| self.value("BT-5").map(|(code, _)| code), |code| Ok(code.into()))?;
                (decimal(text)?, Kind::Number { currency: Some(currency.into()) })
            }
            // CII writes 20270131. In UBL a zone may follow, which does not change the day that is meant.
            "date" => match (element.attribute("format"), text.get(..10)) {
                (Some("102") | None, None) if text.len() == 8 => (text.into(), Kind::Date),
                (None, Some(day))
                    if day.as_bytes()[4] == b'-'
                        && (text == day || text[10..].starts_with(['Z', '+', '-'])) =>
                {
                    (day.into(), Kind::Date)
                }
                _ => return Err(Unreadable::NoDate(excerpt(text).into())),
            },
            _ => return Err(Unreadable::GroupAsValue(term.name)),
        })
    }

    pub fn items(&self, group: &str) -> Result<Vec<Self>, Unreadable> {
        let (term, mut elements) = self.elements(group)?;
        match term.form {
            "group" => {}
            "allowances" | "charges" => {
                let mut kept = Vec::new();
                for element in elements {
                    kept.extend((is_charge(element)? == (term.form == "charges")).then_some(element));
                }
                elements = kept;
            }
            // UBL may give it again in the currency that VAT is accounted in.
            "breakdown" if self.invoice.root.all("TaxTotal").len() > 1 => {
                let currency = self.value("BT-5")?.0;
                let is_own =
                    |amount: &&Element| amount.attribute("currencyID").is_none_or(|code| code == currency);
                elements.retain(|element| element.all("TaxAmount").iter().all(is_own));
            }
            "breakdown" => {}
            _ => return Err(Unreadable::ValueAsGroup(term.name)),
        }
        Ok(elements.into_iter().map(|element| Self { item: Some((term.name, element)), ..*self }).collect())
    }
}

fn is_charge(element: &Element) -> Result<bool, Unreadable> {
    let indicators = [element.all("ChargeIndicator/Indicator"), element.all("ChargeIndicator")];
    match indicators.iter().find(|found| !found.is_empty()).map(|found| (found[0].text.trim(), found.len())) {
        Some(("true" | "1", 1)) => Ok(true),
        Some(("false" | "0", 1)) => Ok(false),
        _ => Err(Unreadable::NoIndicator { line: element.line }),
    }
}

/// XML Schema allows `.5` and `5.`, and no exponent.
fn decimal(text: &str) -> Result<String, Unreadable> {
    let size = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
    if whole.len() + fraction.len() == 0
        || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit())
    {
        return Err(Unreadable::NoNumber(text.into()));
    }
    let (sign, fraction) = (if text.starts_with('-') { "-" } else { "" }, fraction.trim_end_matches('0'));
    Ok(format!("{sign}{whole:0>1}{}{fraction}", if fraction.is_empty() { "" } else { "." }))
}
