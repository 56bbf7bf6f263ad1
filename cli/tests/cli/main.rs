//! The `manifest` binary, used as its users use it.

#![cfg(all(test, unix))]

mod amendments;
mod faults;
mod forgery;
mod limits;
mod logs;
mod options;
mod pages;
mod signing;
mod support;
