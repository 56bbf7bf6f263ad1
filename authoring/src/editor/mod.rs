//! What an editor asks, in offsets and with no protocol.

mod buffer;
mod colours;
mod complete;

pub use buffer::{Buffer, NotRenamed, is_member};
pub use colours::word_classes;
pub use complete::{Completion, Offered};
pub use proof_manifest_dsl::{Definition, DefinitionKind};
