//! What a list of counts, such as the lengths of rows, comes to.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    pub total: u64,
    pub greatest: u32,
}

impl std::iter::Sum for Extent {
    fn sum<I: Iterator<Item = Self>>(extents: I) -> Self {
        extents.fold(Self::default(), |all, next| Self {
            total: all.total + next.total,
            greatest: all.greatest.max(next.greatest),
        })
    }
}
