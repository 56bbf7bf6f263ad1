//! The words and signs of the language.

use crate::contract::Span;

pub const BUILT_IN_TYPES: [&str; 6] = ["int", "percent", "days", "date", "bool", "Party"];

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

macro_rules! kinds {
    (words { $($word:ident $word_text:literal)* } signs { $($sign:ident $sign_text:literal)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            Name,
            Number,
            Date,
            Text,
            /// Text that the lexer has already reported.
            Invalid,
            End,
            /// The name `opening` before a number and a brace. Anywhere else it is a name like any other.
            Opening,
            /// Likewise these, where they begin a declaration.
            Example,
            Calendar,
            Duty,
            WayOut,
            Clause,
            Use,
            Assume,
            Same,
            Link,
            $($word,)*
            $($sign,)*
        }

        /// The reserved words of language version 1.
        pub const RESERVED_WORDS: &[&str] = &[$($word_text,)*];

        impl Kind {
            pub fn of_word(word: &str) -> Self {
                match word {
                    $($word_text => Self::$word,)*
                    "_" => Self::Underscore,
                    _ => Self::Name,
                }
            }

            pub fn of_sign(sign: &str) -> Option<Self> {
                match sign {
                    $($sign_text => Some(Self::$sign),)*
                    _ => None,
                }
            }

            pub fn is_reserved_word(self) -> bool {
                matches!(self, $(Self::$word)|*)
            }

            /// As a message names it.
            pub fn description(self) -> &'static str {
                match self {
                    Self::Name => "a name",
                    Self::Number => "a number",
                    Self::Date => "a date such as `2027-01-31`",
                    Self::Text => "a text in quotes",
                    Self::Invalid => "something unreadable",
                    Self::End => "the end of the file",
                    Self::Opening => "`opening`",
                    Self::Example => "`example`",
                    Self::Calendar => "`calendar`",
                    Self::Duty => "`duty`",
                    Self::WayOut => "`way_out`",
                    Self::Clause => "`clause`",
                    Self::Use => "`use`",
                    Self::Assume => "`assume`",
                    Self::Same => "`same`",
                    Self::Link => "`link`",
                    $(Self::$word => concat!("`", $word_text, "`"),)*
                    $(Self::$sign => concat!("`", $sign_text, "`"),)*
                }
            }
        }
    };
}

kinds! {
    words {
        Account "account" Action "action" And "and" Append "append" Assert "assert" At "at" Bucket "bucket"
        Capacity "capacity" Ceiling "ceiling" Const "const" Contract "contract" Credit "credit" Debit "debit"
        Do "do" Else "else" Enforced "enforced" Ensures "ensures" Enum "enum" Event "event" Every "every"
        Exact "exact" False "false" Fn "fn" For "for" From "from" Give "give" Id "id" If "if"
        Implies "implies" In "in" Invariant "invariant" Join "join" Let "let" Match "match" Move "move"
        Not "not" Of "of" Or "or" Party "party" Per "per" Pool "pool" Possible "possible" Record "record"
        Refill "refill" Register "register" Require "require" Return "return" Schedule "schedule" Set "set"
        Spend "spend" Split "split" Take "take" Term "term" Then "then" To "to" True "true" Type "type"
        Unit "unit" Unlimited "unlimited" Var "var" Where "where"
    }
    signs {
        OpenParen "(" CloseParen ")" OpenBracket "[" CloseBracket "]" OpenBrace "{" CloseBrace "}"
        Comma "," Colon ":" Assign "=" Range ".." Arrow "->" FatArrow "=>" Bar "|" Underscore "_"
        Equal "==" NotEqual "!=" Less "<" AtMost "<=" Greater ">" AtLeast ">="
        Plus "+" Minus "-" Star "*" Slash "/" Percent "%"
    }
}

impl Kind {
    pub fn starts_declaration(self) -> bool {
        use Kind::*;
        matches!(self, Term | Party | Unit | Id | Enum | Record | Type | Const | Account | Enforced | Pool)
            || matches!(self, Bucket | Register | Var | Ceiling | Invariant | Possible)
            || matches!(self, Fn | Action | Event | Join | Schedule | Opening)
            || matches!(self, Example | Calendar | Duty | WayOut | Clause | Use | Assume | Same | Link)
    }

    pub fn starts_statement(self) -> bool {
        use Kind::*;
        matches!(self, Require | Assert | Ensures | Let | Set | Append | Move | Debit | Credit | Give | Spend)
            || matches!(self, If | Match | For | Do | Return)
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::CloseParen | Self::CloseBracket | Self::CloseBrace)
    }

    /// Whether a `-` after this subtracts.
    pub fn ends_operand(self) -> bool {
        use Kind::*;
        self.closes() || matches!(self, Name | Number | Date | Percent | True | False)
    }
}
