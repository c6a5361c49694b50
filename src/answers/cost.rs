//! What a job takes.

/// What a job takes. Bytes are for each rank.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// The most memory that it uses, beside that of the process itself.
    pub memory: u128,
    /// In about how many parts a level is brought into memory: 1 if it all fits.
    pub parts: usize,
    /// A rough estimate of its time, which may be out by a factor of three.
    pub seconds: f64,
    /// An estimate of the most bytes that it holds on disk.
    pub scratch: u128,
    /// An estimate of all the bytes that it writes there.
    pub written: u128,
    /// Whether it is started even with less memory than this, since it may fit all the same.
    pub is_tried: bool,
}

impl Cost {
    pub(crate) fn in_memory(memory: u128, seconds: f64) -> Self {
        Self { memory, parts: 1, seconds, ..Self::default() }
    }

    /// The cost of this job and then another.
    #[must_use]
    pub fn then(self, other: Self) -> Self {
        Self {
            memory: self.memory.max(other.memory),
            parts: self.parts.max(other.parts),
            seconds: self.seconds + other.seconds,
            scratch: self.scratch.max(other.scratch),
            written: self.written + other.written,
            is_tried: self.is_tried || other.is_tried,
        }
    }
}
