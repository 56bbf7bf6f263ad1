//! The `manifest` binary, used as its users use it.

#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::panic, reason = "a helper that fails should fail its test")]

mod amendments;
mod chains;
mod clauses;
mod comparison;
mod corpus;
mod countersigning;
mod every_field;
mod exposure;
mod faults;
mod forgery;
mod format1;
mod invoices;
mod later;
mod logs;
mod manual;
mod mappings;
mod openings;
mod options;
mod outputs;
mod pages;
mod patience;
mod private_ids;
mod reconciling;
mod records;
mod saved_cases;
mod signing;
mod solvers;
mod spreadsheets;
mod status;
mod support;
mod trust;
mod workbooks;
