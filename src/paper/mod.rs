//! The paper's results, computed afresh: the ledger of its claims, and the files of `reproduce`.

mod claims;
#[cfg(feature = "plot")]
mod folder;
#[cfg(feature = "plot")]
mod plans;
#[cfg(feature = "plot")]
mod reproduce;

#[cfg(feature = "plot")]
pub use self::{
    folder::Kept, reproduce::EXPERIMENTS, reproduce::Reproduction, reproduce::reproduce,
};
pub use claims::{Claim, Histogram, Ledger, Verdict};
