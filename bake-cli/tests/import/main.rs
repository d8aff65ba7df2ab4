//! Tests of the scene importer.

mod corpus;
