//! The base and the width that the LIBSVM operands of one operation share.

use rayon::prelude::*;

use crate::io::operands::Draft;
use crate::io::shapes::Extent;
use crate::io::{Labels, ReadOptions};
use crate::{Result, Scalar};

/// Turns the files' indices into columns.
pub(in crate::io) fn reconcile<T: Scalar>(
    files: &mut [&mut Draft<T>],
    options: &ReadOptions,
) -> Result<()> {
    let has_zero = |file: &&mut Draft<T>| {
        file.listing.batches.par_iter().any(|batch| batch.iter().any(|feature| feature.1 == 0))
    };
    let zeros: Vec<_> = files.iter().map(has_zero).collect();
    let is_stated = |base| files.iter().any(|file| file.stated_base == Some(base));
    let shared_base = match (is_stated(0), is_stated(1)) {
        (true, true) => None,
        (false, false) => Some(u32::from(!zeros.contains(&true))),
        (_, is_one) => Some(u32::from(is_one)),
    };
    let is_base_assumed = shared_base == Some(1) && !is_stated(1);
    for (file, has_zero) in files.iter_mut().zip(zeros) {
        let base = file.stated_base.or(shared_base).ok_or_else(|| {
            file.refusal("the other LIBSVM files state different bases: give --index-base".into())
        })?;
        if base == 1 && has_zero {
            let witness = if options.index_base.is_some() { "--index-base" } else { "a header" };
            return Err(file.refusal(format!(
                "a feature has the index 0, but {witness} says that they count from 1: \
                 if they count from 0, give --index-base 0"
            )));
        }
        let width = file.listing.cols.saturating_sub(base as usize);
        if let Some(features) = options.features.filter(|&features| features < width) {
            return Err(file.refusal(format!(
                "the feature index {}, counted from {base}, needs --features {width}, not {features}",
                file.listing.cols - 1
            )));
        }
        if base == 1 {
            let shift =
                |batch: &mut Vec<(_, u32, _)>| batch.iter_mut().for_each(|entry| entry.1 -= 1);
            file.listing.batches.par_iter_mut().for_each(shift);
        }
        file.reading.labels = Labels::Numbers(base);
        file.reading.own_width = options.features.unwrap_or(width);
        let base_alone = file.stated_base.unwrap_or(u32::from(!has_zero));
        let width_alone = file.listing.cols.saturating_sub(base_alone as usize);
        file.reading.extent = Extent {
            own: (file.listing.rows, file.reading.own_width),
            width_alone: options.features.or(Some(width_alone)),
            is_base_assumed,
            ..Extent::default()
        };
    }
    let width = files.iter().map(|file| file.reading.own_width).max().unwrap_or(0);
    files.iter_mut().for_each(|file| file.listing.cols = width);
    Ok(())
}
