//! The methods for a Gram matrix, and their names.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::names::by_name;
use crate::{Error, Result};

/// How a Gram matrix is computed. All methods give the same values up to rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GramMethod {
    /// Sums each row of the result on chip, so that the work is the products plus the cells; or, if Y
    /// is dense enough, multiplies by a dense copy of it.
    #[default]
    Auto,
    /// A lane for each cell merges a row of X with a row of Y.
    PairMerge,
    /// The same, with Y's row in workgroup memory.
    PairMergeCached,
    /// A team of lanes for each cell strides over X's row, and searches Y's.
    TeamSearch,
    /// The same, with Y's row in workgroup memory.
    TeamSearchCached,
    /// The same as [`TeamSearch`](Self::TeamSearch), for two rows of Y at once.
    TeamSearchPaired,
    /// Each row of Y becomes a dense vector, which X multiplies. It takes a value of scratch for
    /// each column.
    DenseVector,
}

impl GramMethod {
    pub(crate) const ALL: &[Self] = &[
        Self::Auto,
        Self::PairMerge,
        Self::PairMergeCached,
        Self::TeamSearch,
        Self::TeamSearchCached,
        Self::TeamSearchPaired,
        Self::DenseVector,
    ];
}

impl Display for GramMethod {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::PairMerge => "pair-merge",
            Self::PairMergeCached => "pair-merge-cached",
            Self::TeamSearch => "team-search",
            Self::TeamSearchCached => "team-search-cached",
            Self::TeamSearchPaired => "team-search-paired",
            Self::DenseVector => "dense-vector",
        })
    }
}

impl FromStr for GramMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("method", Self::ALL, name)
    }
}

#[test]
fn methods_parse_from_their_names() {
    for &method in GramMethod::ALL {
        assert_eq!(method.to_string().parse::<GramMethod>().unwrap(), method);
    }
    let error = "row-merge".parse::<GramMethod>().unwrap_err();
    assert!(error.to_string().contains("team-search-paired, dense-vector"), "{error}");
}
