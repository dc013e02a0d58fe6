//! Puts triplets in their rows, in two steps that each keep to a core's cache: every piece of the
//! list is ordered by band of rows, and then every band collects its triplets from all the pieces.

use rayon::prelude::*;

use super::{Arrays, Batches, Csr, Triplet};
use crate::allocate::{try_filled, try_reserve, try_with_capacity};
use crate::{Result, Scalar};

/// The most triplets in a piece.
const PIECE: usize = 1 << 16;
/// The fewest that are worth a band.
const BAND: usize = 1 << 15;
/// With more, a band would find too few triplets in each piece.
const MOST_BANDS: usize = 512;

/// Some triplets, in order of band.
struct Piece<'a, T> {
    triplets: &'a [Triplet<T>],
    /// Where each band's triplets start, and then where the last one's end.
    starts: Vec<u32>,
}

impl<'a, T: Scalar> Piece<'a, T> {
    /// Orders the triplets, stably. `band_of` takes a row.
    fn new(
        triplets: &'a mut [Triplet<T>],
        bands: usize,
        band_of: impl Fn(u32) -> usize,
        scratch: &mut Vec<Triplet<T>>,
    ) -> Result<Self> {
        let mut starts = try_with_capacity(bands + 1)?;
        if triplets.is_sorted_by_key(|triplet| band_of(triplet.0)) {
            let start = |band| triplets.partition_point(|triplet| band_of(triplet.0) < band) as u32;
            starts.extend((0..=bands).map(start));
            return Ok(Self { triplets, starts });
        }
        scratch.clear();
        try_reserve(scratch, triplets.len())?;
        scratch.extend_from_slice(triplets);
        starts.resize(bands + 1, 0);
        counting_sort(&[scratch], &mut starts[1..], band_of, |place, triplet| {
            triplets[place] = triplet
        });
        Ok(Self { triplets, starts })
    }

    fn band(&self, band: usize) -> &'a [Triplet<T>] {
        &self.triplets[self.starts[band] as usize..self.starts[band + 1] as usize]
    }
}

/// Gives `put` each triplet with its place in a stable order of its row's key. `ends` has a zero for
/// each key, and gets the end of that key's places.
fn counting_sort<T: Scalar>(
    runs: &[&[Triplet<T>]],
    ends: &mut [u32],
    key_of: impl Fn(u32) -> usize,
    mut put: impl FnMut(usize, Triplet<T>),
) {
    runs.iter().copied().flatten().for_each(|triplet| ends[key_of(triplet.0)] += 1);
    let mut start = 0;
    for count in ends.iter_mut() {
        start += std::mem::replace(count, start);
    }
    runs.iter().copied().flatten().for_each(|&triplet| {
        let cursor = &mut ends[key_of(triplet.0)];
        put(*cursor as usize, triplet);
        *cursor += 1;
    });
}

impl<T: Scalar> Arrays<T> {
    /// Puts each triplet in its row, keeping their order there, so its columns are not yet sorted.
    pub(super) fn bucket(rows: usize, mut batches: Batches<T>) -> Result<Self> {
        let nnz = Csr::<T>::check_nnz(batches.iter().map(|batch| batch.len() as u64).sum())?;
        let mut row_offsets = try_filled(rows + 1, 0)?;
        let (mut columns, mut values) = (try_filled(nnz, 0)?, try_filled(nnz, T::ZERO)?);

        let height = rows.div_ceil((nnz / BAND).clamp(1, MOST_BANDS)).next_power_of_two();
        let (bands, shift) = (rows.div_ceil(height), height.ilog2());
        let pieces: Vec<_> = (batches.par_iter_mut().flat_map(|batch| batch.par_chunks_mut(PIECE)))
            .map_init(Vec::new, |scratch, piece| {
                Piece::new(piece, bands, |row| row as usize >> shift, scratch)
            })
            .collect::<Result<_>>()?;

        let runs = |band| pieces.iter().map(move |piece| piece.band(band));
        let (mut tasks, mut start) = (Vec::new(), 0);
        let (mut later_columns, mut later_values) = (&mut columns[..], &mut values[..]);
        for (band, ends) in row_offsets[1..].chunks_mut(height).enumerate() {
            let length = runs(band).map(<[_]>::len).sum();
            let columns = later_columns.split_off_mut(..length).expect("one for each triplet");
            let values = later_values.split_off_mut(..length).expect("one for each triplet");
            tasks.push((band, start as u32, ends, columns, values));
            start += length;
        }
        tasks.into_par_iter().with_max_len(1).for_each(|(band, start, ends, columns, values)| {
            let put = |place, (_, column, value)| (columns[place], values[place]) = (column, value);
            counting_sort(
                &Vec::from_iter(runs(band)),
                ends,
                |row| row as usize & (height - 1),
                put,
            );
            ends.iter_mut().for_each(|end| *end += start);
        });
        drop(pieces);
        // Returning this much memory to the system takes a while too.
        batches.into_par_iter().for_each(drop);
        Ok(Self { row_offsets, columns, values })
    }
}
