//! Names that the user gives to wagons.

use std::collections::BTreeMap;

use unicase::UniCase;

use super::position::Wagon;
use crate::error::{Result, bad_input};

/// Names that differ in more than letter case, and hold nothing that the notation uses.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Names {
    spelling: Vec<String>,
    wagons: BTreeMap<UniCase<String>, Wagon>,
}

impl Names {
    pub fn new(names: &[impl AsRef<str>]) -> Result<Self> {
        let spelling: Vec<String> = names.iter().map(|name| name.as_ref().trim().into()).collect();
        let mut wagons = BTreeMap::new();
        for (wagon, name) in (0..).zip(&spelling) {
            if name.is_empty() {
                bad_input!("name {} is empty", wagon + 1);
            }
            // Unlike `is_alphanumeric`, this admits the combining marks that many scripts need.
            if let Some(odd) = name.chars().find(|&c| !unicode_ident::is_xid_continue(c)) {
                bad_input!("{name:?} contains {odd:?}, but a name is letters, digits and _");
            }
            if wagons.insert(UniCase::new(name.clone()), wagon).is_some() {
                bad_input!("{name:?} is given twice (letter case does not tell names apart)");
            }
        }
        Ok(Self { spelling, wagons })
    }

    pub fn of(&self, wagon: Wagon) -> &str {
        &self.spelling[usize::from(wagon)]
    }

    pub fn find(&self, name: &str) -> Option<Wagon> {
        self.wagons.get(&UniCase::new(name.to_owned())).copied()
    }
}
