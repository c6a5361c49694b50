//! The choices that a job is given, as messages name them.

use std::fmt;
use std::sync::OnceLock;

static SPELLING: OnceLock<fn(Setting) -> String> = OnceLock::new();

/// Declares [`Setting`] from a list of its variants and their names.
macro_rules! settings {
    ($($setting:ident = $name:literal,)*) => {
        /// A choice that an error blames, or advises changing.
        ///
        /// In a message it stands as its name between backticks, unless a program
        /// [spells](Self::spell_as) it as its own users know it: as a flag, say, or a keyword.
        ///
        /// ```
        /// use inglenook::puzzle::Layout;
        /// let message = Layout::cards(0, &[2, 1]).unwrap_err().to_string();
        /// assert!(message.starts_with("`wagons`: "));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Setting {
            $(#[doc = concat!("`", $name, "`")] $setting,)*
        }

        impl Setting {
            /// Its name, in lower case with underscores.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$setting => $name,)*
                }
            }
        }
    };
}

settings! {
    At = "at",
    ByShape = "by_shape",
    Chain = "chain",
    Checkpoint = "checkpoint",
    Colours = "colours",
    Count = "count",
    Curve = "curve",
    Digits = "digits",
    Format = "format",
    From = "from",
    Headshunt = "headshunt",
    Label = "label",
    Memory = "memory",
    Method = "method",
    Names = "names",
    NoDiameter = "no_diameter",
    Only = "only",
    Out = "out",
    Piles = "piles",
    Rows = "rows",
    Sample = "sample",
    Scratch = "scratch",
    SidingCount = "s",
    Sidings = "sidings",
    Size = "size",
    Threads = "threads",
    TimeLimit = "time_limit",
    Timings = "timings",
    To = "to",
    Wagons = "wagons",
    Where = "where",
    Within = "within",
    X = "x",
}

impl Setting {
    /// Has all later messages of this process write their settings as `spelling` says. Only the
    /// first call counts.
    pub fn spell_as(spelling: fn(Self) -> String) {
        SPELLING.get_or_init(|| spelling);
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match SPELLING.get() {
            Some(spelling) => out.write_str(&spelling(*self)),
            None => write!(out, "`{}`", self.name()),
        }
    }
}
