//! The integration tests: one binary, with a module for each topic.

mod common;

mod alike;
mod by_rules;
mod clusters;
mod components;

mod decks;
mod design;

mod diameters;
mod distances;
mod drawings;
mod engine;
mod imports;
mod known_values;
mod launchers;
mod limits;
mod manual;
mod planners;
mod problems;
mod reading;
mod referee;
mod replay;
mod reproduce;
mod results;

mod rules;
mod scratch;
mod shortest;
mod sweeps;
mod table;
mod verify;
