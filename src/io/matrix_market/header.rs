//! The banner and the size line.

use crate::io::text::{Cause, Fields, Lines, number, quote};
use crate::io::values::Values;
use crate::value::Class;
use crate::{Csr, Error, Result, Scalar, ScalarKind};

const EXAMPLE: &str = "\"%%MatrixMarket matrix coordinate real general\"";

/// What a file says of itself. The sizes are within a matrix's limits, but may still be false.
pub(super) struct Header {
    pub banner: Banner,
    pub rows: u32,
    pub cols: u32,
    /// How many entries the file lists.
    pub entries: u64,
}

pub(in crate::io) struct Banner {
    /// One column, whose size and index are left out.
    pub vector: bool,
    /// Values alone, column after column.
    pub array: bool,
    /// Indices alone.
    pub pattern: bool,
    /// Each value is two fields, its real and its imaginary part.
    pub complex: bool,
    /// How the values are read.
    pub values: Values,
    pub symmetry: Symmetry,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::io) enum Symmetry {
    General,
    Symmetric,
    Skew,
    Hermitian,
}

impl Symmetry {
    /// The value that an entry implies across the diagonal, if there is one that `T` holds.
    pub fn image<T: Scalar>(self, value: T, values: Values) -> Option<T> {
        match self {
            Self::General => None,
            Self::Symmetric => Some(value),
            Self::Skew => values.negate(value),
            Self::Hermitian => Some(value.conjugate()),
        }
    }
}

impl Header {
    pub fn read(banner: Banner, lines: &mut Lines) -> Result<Self> {
        let header = loop {
            let Some(line) = lines.line()? else {
                break Err("the file ends before its size line".into());
            };
            let mut fields = Fields::new(&line);
            if !fields.is_empty() {
                break Self::parse(banner, fields);
            }
        };
        header.map_err(|cause| Error::at_line(lines.number(), cause))
    }

    fn parse(banner: Banner, fields: Fields) -> Result<Self, Cause> {
        let size = |field| match number::whole(field) {
            Some(size @ 0..number::EXACT_BELOW) => Ok(size as u64),
            Some(0..) => Err(format!(
                "the size line has {}, over the limit of {} for any size",
                quote(field),
                u32::MAX
            )),
            _ => Err(format!("the size line has {}, which is not a size", quote(field))),
        };
        let sizes: Vec<u64> = fields.map(size).collect::<Result<_, _>>()?;
        let (rows, cols, entries) = match (banner.vector, banner.array, sizes.as_slice()) {
            (false, false, &[rows, cols, entries]) => (rows, cols, Some(entries)),
            (false, true, &[rows, cols]) => (rows, cols, None),
            (true, false, &[rows, entries]) => (rows, 1, Some(entries)),
            (true, true, &[rows]) => (rows, 1, None),
            (vector, array, _) => {
                return Err(format!(
                    "the size line should be \"{}{}\", but it has {} numbers",
                    if vector { "LENGTH" } else { "ROWS COLUMNS" },
                    if array { "" } else { " ENTRIES" },
                    sizes.len()
                ));
            }
        };
        Csr::<bool>::check_shape(rows, cols).map_err(|limit| limit.to_string())?;
        if banner.symmetry != Symmetry::General && rows != cols {
            return Err(format!("a matrix with a symmetry must be square, not {rows}×{cols}"));
        }
        let entries = entries.unwrap_or(match banner.symmetry {
            Symmetry::General => rows * cols,
            Symmetry::Symmetric | Symmetry::Hermitian => (rows * cols + rows) / 2,
            Symmetry::Skew => (rows * cols - rows) / 2,
        });
        Csr::<bool>::check_nnz(entries).map_err(|limit| limit.to_string())?;
        Ok(Self { banner, rows: rows as u32, cols: cols as u32, entries })
    }
}

impl Banner {
    /// What a trimmed line declares, or `None` if it does not start as a banner.
    pub fn parse(line: &[u8]) -> Option<Result<Self, Cause>> {
        let (percents, text) = line.split_at(line.iter().take_while(|&&b| b == b'%').count());
        let mut words = Fields::new(text);
        let named = words.next()?.eq_ignore_ascii_case(b"MatrixMarket");
        (named && !percents.is_empty()).then(|| Self::from_words(words))
    }

    /// The scalar that holds any value of its field. A pattern has none.
    pub fn widest_type(&self) -> Option<ScalarKind> {
        match self.values {
            Values::Absent => None,
            Values::Integers => Some(ScalarKind::I64),
            _ => Some(if self.complex { ScalarKind::C128 } else { ScalarKind::F64 }),
        }
    }

    /// Whether a line keeps enough of a banner to show that it was meant as one.
    pub fn resembles(line: &[u8]) -> bool {
        const WORDS: [&str; 10] = [
            "matrix",
            "market",
            "vector",
            "coordinate",
            "array",
            "real",
            "integer",
            "pattern",
            "general",
            "symmetric",
        ];
        let text = String::from_utf8_lossy(line).to_ascii_lowercase();
        let words = WORDS.iter().filter(|word| text.contains(*word)).count();
        match line {
            [b'%', b'%', next, ..] if !b"% \t".contains(next) => true,
            // A comment of an edge list may well speak of a real symmetric matrix.
            [b'#', ..] => words >= 4,
            _ => words >= 3,
        }
    }

    /// The error for a line that has something else where the banner belongs.
    pub fn missing(line: u64, found: &str) -> Error {
        let cause = format!(
            "expected a Matrix Market banner such as {EXAMPLE}, found {found}: for a file of \
             another format, give --format"
        );
        Error::at_line(line, cause)
    }

    fn from_words(mut words: Fields) -> Result<Self, Cause> {
        let mut choose = |what: &str, choices: &[&'static str]| {
            let word = words.next().ok_or_else(|| {
                format!("the banner ends before its {what}: write one such as {EXAMPLE}")
            })?;
            let known = choices.iter().find(|known| word.eq_ignore_ascii_case(known.as_bytes()));
            known.copied().ok_or_else(|| {
                format!(
                    "unknown {what} {} in the banner: expected {}",
                    quote(word),
                    choices.join(", ")
                )
            })
        };
        let vector = choose("object", &["matrix", "vector"])? == "vector";
        let array = choose("format", &["coordinate", "array"])? == "array";
        let field = choose(
            "field",
            &["real", "double", "float", "integer", "unsigned-integer", "pattern", "complex"],
        )?;
        let symmetry =
            match choose("symmetry", &["general", "symmetric", "skew-symmetric", "hermitian"])? {
                "general" => Symmetry::General,
                "skew-symmetric" => Symmetry::Skew,
                "hermitian" if field == "complex" => Symmetry::Hermitian,
                _ => Symmetry::Symmetric,
            };
        let pattern = field == "pattern";
        let values = match field {
            "pattern" => Values::Absent,
            "integer" | "unsigned-integer" => Values::Integers,
            _ => Values::Reals,
        };
        if let Some(word) = words.next() {
            Err(format!("unexpected {} after the banner's symmetry", quote(word)))
        } else if pattern && (array || symmetry == Symmetry::Skew) {
            Err("a pattern has no values, so it cannot be an array or skew-symmetric".into())
        } else {
            Ok(Self { vector, array, pattern, complex: field == "complex", values, symmetry })
        }
    }
}

/// The banner that we write for a "coordinate" or an "array" file.
pub(in crate::io) fn banner(format: &str, kind: ScalarKind) -> String {
    let field = match kind.class() {
        Class::Float => "real",
        Class::Complex => "complex",
        Class::Signed | Class::Unsigned | Class::Logical => "integer",
    };
    format!("%%MatrixMarket matrix {format} {field} general")
}
