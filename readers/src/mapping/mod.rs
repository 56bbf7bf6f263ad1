//! Files that are kept for another purpose, read through a mapping. What no rule takes or skips is an error.

mod apply;
pub mod file;
mod fit;
mod invoice;
pub mod proposal;
mod sheet;

pub use file::Mapping;
pub use fit::BadMapping;
pub use invoice::MappedInvoice;
pub use sheet::MappedSheet;
