//! The `manifest` binary, used as its users use it.

#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::panic, reason = "a helper that fails should fail its test")]

mod amendments;
mod clauses;
mod comparison;
mod corpus;
mod countersigning;
mod every_field;
mod exposure;
mod faults;
mod forgery;
mod format1;
mod later;
mod logs;
mod manual;
mod openings;
mod options;
mod outputs;
mod pages;
mod private_ids;
mod signing;
mod solvers;
mod spreadsheets;
mod support;
mod trust;
