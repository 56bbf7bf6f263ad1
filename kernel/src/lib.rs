//! Checks certificates in exact arithmetic.
