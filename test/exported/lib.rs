//! The test that copies this crate adds a module for each export.
