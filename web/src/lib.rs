//! The workbench's engine: the commands, and what its editor and its trial ask, as WebAssembly.
//!
//! **No verdict trusts it.** It must never know how anything is proven, nor any crate here but the commands, the
//! library's face and the report. It has no rule of its own, and its only way out is one function that takes text.
//!
//! A request is one line of JSON, and then the bytes of its files. `page/protocol.ts` has the same types.

mod boundary;
mod desk;
mod editing;
mod jobs;
mod outside;
mod trying;
