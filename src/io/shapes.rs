//! The shapes that an operation should see, where files leave them open.
//!
//! LIBSVM does not record a width, nor an edge list a shape, so [`OperandReader`] gives them the
//! largest that their files suggest. An operation may cut off the empty rows and columns that this
//! adds.
//!
//! [`OperandReader`]: super::OperandReader

use super::{FileFormat, Reading};

type Shape = (usize, usize);

/// What the reader knows of a shape that its file leaves open.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    /// The shape that the matrix was given.
    pub shared: Shape,
    /// The least shape that holds the entries.
    pub own: Shape,
    /// It is a list under `row,col`, and shares its numbers with no graph.
    pub is_matrix: bool,
    /// The width that the file has when it is read alone, unless that is unlikely to be its author's.
    pub width_alone: Option<usize>,
    /// Nothing states the base, and with no index 0 it could be either.
    pub is_base_assumed: bool,
}

/// The lengths that the rows or the columns of an operand can have.
#[derive(Clone, Copy)]
struct Side {
    least: usize,
    chosen: usize,
    most: usize,
}

impl Side {
    /// Gives the two one length, if they allow any.
    fn join(&mut self, other: &mut Self) {
        let length = self.chosen.max(other.chosen).min(self.most).min(other.most);
        if length >= self.least.max(other.least) {
            (self.chosen, other.chosen) = (length, length);
        }
    }

    /// Whether the other's length is fixed, and is one that nothing in this side's file suggests.
    fn is_unlike(self, other: Self) -> bool {
        other.least == other.most && ![self.least, self.most].contains(&other.most)
    }
}

/// The shapes in which to use the factors of a product, before any transpose, and its mask. Each
/// factor comes with whether it is transposed.
///
/// No shape is larger than the one that was read, or loses an entry. Operands that cannot fit still
/// do not.
///
/// ```
/// use wgsparse::io::{self, ReadOptions, Source};
///
/// let text = "row,col,value\n0,0,1\n9,1,3\n";
/// let x = ReadOptions::new().read::<f64>(Source::stream("x", text.as_bytes()))?.reading;
/// assert_eq!(io::fit_product([(&x, true), (&x, false)], None).0, [(10, 2); 2]);
/// assert_eq!(io::fit_product([(&x, false), (&x, false)], None).0, [(10, 10); 2]);
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub fn fit_product(
    factors: [(&Reading, bool); 2],
    mask: Option<&Reading>,
) -> ([Shape; 2], Option<Shape>) {
    let [(a, is_a_transposed), (b, is_b_transposed)] = factors;
    let is_square = a.extent.own == b.extent.own && is_a_transposed == is_b_transposed;
    let [[mut rows, mut a_inner], [mut b_inner, mut cols]] =
        factors.map(|(reading, is_transposed)| oriented(reading.sides(is_square), is_transposed));
    if !a_inner.is_unlike(b_inner) && !b_inner.is_unlike(a_inner) {
        a_inner.join(&mut b_inner);
    }
    let mask = mask.map(|mask| {
        let [mut mask_rows, mut mask_cols] = mask.sides(false);
        rows.join(&mut mask_rows);
        cols.join(&mut mask_cols);
        (mask_rows.chosen, mask_cols.chosen)
    });
    let shapes =
        [oriented([rows, a_inner], is_a_transposed), oriented([b_inner, cols], is_b_transposed)];
    (shapes.map(|[rows, cols]| (rows.chosen, cols.chosen)), mask)
}

fn oriented([rows, cols]: [Side; 2], is_transposed: bool) -> [Side; 2] {
    if is_transposed { [cols, rows] } else { [rows, cols] }
}

impl Reading {
    /// The shape in which to use the matrix as a vector. An edge list whose entries are all in its
    /// first column or its first row is one.
    pub fn vector_shape(&self) -> Shape {
        let Extent { shared: (rows, cols), own, .. } = self.extent;
        match own {
            _ if self.format != Some(FileFormat::Edges) || self.is_bipartite => (rows, cols),
            (_, 0 | 1) => (rows, cols.min(1)),
            (1, _) => (1, cols),
            _ => (rows, cols),
        }
    }

    /// The number of columns that the file has when it is read alone, which a kernel's default gamma
    /// follows. It is `None` for an edge list that does not show how many its author meant.
    pub fn width_alone(&self) -> Option<usize> {
        self.extent.width_alone
    }

    /// The options that may give the rows or the columns of the file `name` the length that another
    /// operand calls for, as a phrase for people.
    pub fn advice_for_length(&self, name: &str, is_columns: bool, wanted: usize) -> Option<String> {
        let Side { least, most, .. } = self.sides(false)[usize::from(is_columns)];
        let is_one_longer = [least, most].contains(&wanted.saturating_add(1));
        match (self.format?, self.extent.is_base_assumed) {
            (FileFormat::Libsvm, false) if is_columns && most < wanted => {
                Some(format!("if {name} only lacks the last features, give --features {wanted}"))
            }
            (FileFormat::Libsvm, true) if is_columns && most < wanted => Some(format!(
                "{name} shows neither its base nor its width: give --index-base 0 (as scikit-learn \
                 writes) or --index-base 1 (as LIBSVM does), with --features {wanted}"
            )),
            (FileFormat::Edges, true) if is_one_longer => {
                Some(format!("if {name} counts from 1, give --index-base 1"))
            }
            _ => None,
        }
    }

    fn sides(&self, is_square: bool) -> [Side; 2] {
        let Extent { shared, own, is_matrix, .. } = self.extent;
        let least = if is_matrix || self.format == Some(FileFormat::Libsvm) { own } else { shared };
        let chosen = if is_matrix && !is_square { own } else { shared };
        [
            Side { least: least.0, chosen: chosen.0, most: shared.0 },
            Side { least: least.1, chosen: chosen.1, most: shared.1 },
        ]
    }
}
