//! The crate's integration tests, in one binary so that they are linked once.

mod build;
mod edit;
mod edit_workbook;
mod folder;
mod kind;
mod office;
mod plans;
mod read;
mod read_legacy;
mod read_office;
mod read_pdf;
mod read_text;
mod sheets;
mod sql;
mod write;
