//! The methods for a product, and their names.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::names::by_name;
use crate::{Error, Result};

/// How a product is computed. All methods give the same pattern, and the same values up to rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Sorts the rows by kind on the device, and gives each kind the kernel that is fastest for it.
    #[default]
    Auto,
    /// The classic row merge of RMerge and ViennaCL: a team of lanes merges the rows of B.
    RowMerge,
    /// The classic masked product of SuiteSparse:GraphBLAS: a dot for each entry of the mask, in
    /// buckets by the lengths of its rows. It needs a mask that is not complemented.
    BucketedDot,
}

impl Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::RowMerge => "row-merge",
            Self::BucketedDot => "bucketed-dot",
        })
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("method", &[Self::Auto, Self::RowMerge, Self::BucketedDot], name)
    }
}
