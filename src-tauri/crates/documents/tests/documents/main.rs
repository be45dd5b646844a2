//! The crate's integration tests, in one binary so that they are linked once.

mod build;
mod kind;
mod read;
mod read_legacy;
mod read_office;
mod read_pdf;
mod read_text;
