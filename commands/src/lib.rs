//! What each command does, from its flags to its exit status. The binary and the workbench both run this code, so
//! they agree on every rule, those of `sign` too.
//!
//! **No verdict trusts it.** It uses the library's face and the report, as any other program could, and must never
//! know another crate here, how anything is proven, or whether its files are on a disk. It alone names flags.
//!
//! | Module | Job |
//! |---|---|
//! | [`command`], [`arguments`] | each command, and the flags that several share |
//! | [`desk`] | what a front end provides: files, a terminal, a clock |
//! | [`files`], [`folders`], [`output`], [`terminal`] | what may be read and written, and under which name |
//! | [`subject`], [`history`] | a contract, a manifest or a chain, with its logs |
//! | [`trust`], [`key`] | whose signatures count, and the reader's own |
//! | [`annotations`], [`sarif`] | findings for an editor, and for a code scanner |

pub mod annotations;
pub mod arguments;
pub mod command;
pub mod desk;
pub mod failure;
pub mod files;
pub mod folders;
pub mod history;
pub mod key;
pub mod output;
mod predecessor;
mod private_ids;
pub mod remedies;
pub mod sarif;
pub mod status;
pub mod subject;
pub mod terminal;
pub mod trust;
