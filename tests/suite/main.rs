//! The integration tests: one binary, with a module for each topic.

mod common;

mod components;

mod design;

mod engine;
mod known_values;
mod rules;
