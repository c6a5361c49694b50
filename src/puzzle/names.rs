//! Wagons, and the names that the user gives them.

use std::collections::BTreeMap;

use unicase::UniCase;

use crate::error::{Result, bad_input};

/// A wagon or a card. They count from 0 in code, and from 1 in the notation.
pub type Wagon = u16;

/// What a wagon is called if all the others have names, and it has none.
pub(super) const NAMELESS: &str = "?";

/// A name for each wagon. Wagons with one name are *alike*.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Names {
    spelling: Vec<String>,
    /// For each wagon, the first that has its name.
    kind: Vec<Wagon>,
    /// For the first wagon of each name, all that have it, in order.
    members: Vec<Vec<Wagon>>,
    kinds: BTreeMap<UniCase<String>, Wagon>,
}

impl Names {
    pub fn new(names: &[impl AsRef<str>]) -> Result<Self> {
        let mut spelling = Vec::new();
        for name in names {
            let name = name.as_ref().trim();
            if name.is_empty() {
                bad_input!("name {} is empty", spelling.len() + 1);
            }
            if name != NAMELESS {
                check_letters(name)?;
            }
            spelling.push(name.to_owned());
        }

        let mut kinds = BTreeMap::new();
        let mut kind = Vec::new();
        let mut members = vec![Vec::new(); spelling.len()];
        for (wagon, name) in (0..).zip(&spelling) {
            let first = *kinds.entry(UniCase::new(name.clone())).or_insert(wagon);
            let earlier = &spelling[usize::from(first)];
            if earlier != name {
                bad_input!(
                    "one name is given twice, as {earlier:?} and {name:?}; letter case does not tell wagons apart, so spell it one way for wagons that are alike, or change one"
                );
            }
            kind.push(first);
            members[usize::from(first)].push(wagon);
        }
        Ok(Self { spelling, kind, members, kinds })
    }

    pub fn of(&self, wagon: Wagon) -> &str {
        &self.spelling[usize::from(wagon)]
    }

    pub fn is_nameless(&self, wagon: Wagon) -> bool {
        self.of(wagon) == NAMELESS
    }

    /// The first wagon with this name.
    pub fn find(&self, name: &str) -> Option<Wagon> {
        self.kinds.get(&UniCase::new(name.to_owned())).copied()
    }

    pub fn kind(&self, wagon: Wagon) -> Wagon {
        self.kind[usize::from(wagon)]
    }

    pub fn alike(&self, wagon: Wagon) -> &[Wagon] {
        &self.members[usize::from(self.kind(wagon))]
    }
}

/// The name with this number from 0, among `a` to `z`, `aa`, `ab` and so on.
pub(super) fn letters(number: usize) -> String {
    let mut name = (number / 26).checked_sub(1).map_or_else(String::new, letters);
    name.push(char::from(b'a' + (number % 26) as u8));
    name
}

/// A name holds nothing that the notation uses.
fn check_letters(name: &str) -> Result<()> {
    // Unlike `is_alphanumeric`, this admits the combining marks that many scripts need.
    let is_odd = |letter| !unicode_ident::is_xid_continue(letter);
    let Some(odd) = name.chars().find(|&letter| is_odd(letter)) else { return Ok(()) };
    let parts: Vec<_> = name.split(is_odd).filter(|part| !part.is_empty()).collect();
    let advice =
        if parts.is_empty() { String::new() } else { format!("; type {}", parts.join("_")) };
    bad_input!("{name:?} contains {odd:?}, but a name is letters, digits and _{advice}")
}
