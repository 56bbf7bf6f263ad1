//! Turns a log into events: JSON Lines, CSV, workbooks and e-invoices. `docs/logs.md` and `docs/mappings.md` have the rules.
//!
//! **Trusted for an opening**, and for no proof. It must never know what an event does, or touch a file.
//!
//! A log is read right or not at all: what could mean two things is a [`LogFault`], never a guess.
//!
//! | Read in this order | Job |
//! |---|---|
//! | `source` | which form a file has; each gives lines as they are written |
//! | `json`, [`chain`] | JSON Lines, and the hashes of those that are recorded |
//! | `csv`, `workbook`, `header`, `sheet` | rows, and what they say in the log's own columns |
//! | `invoice`, `mapping` | the terms of EN 16931, and files in other columns |
//! | `values`, `numbers`, `dates` | a cell as a value |
//! | `reader`, [`ids`], `order` | files merged by date, and each line held against those before it |

pub mod chain;
mod csv;
mod currency;
mod dates;
mod error;
mod format;
pub mod handwritten;
mod header;
pub mod ids;
mod invoice;
mod json;
mod lines;
mod mapping;
mod marks;
mod names;
mod numbers;
mod order;
mod reader;
mod row;
mod sheet;
mod source;
mod strays;
mod values;
mod workbook;
mod written;

pub use error::{Excess, LogFault, Unreadable};
pub use format::LogFormat;
pub use mapping::{BadMapping, Mapping};
pub use marks::{DateOrder, DecimalMark};
pub use names::folded;
pub use reader::{ReadLine, Reader, Reading};
pub use written::Stamp;
