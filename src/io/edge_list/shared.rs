//! The vertices that the edge lists of one operation share.

use super::Dictionary;
use crate::io::operands::Draft;
use crate::io::shapes::Extent;
use crate::io::{Labels, ReadOptions};
use crate::{Result, Scalar};

/// Gives the graphs one size, and the names of their vertices. `has_others` is whether some operand
/// is no edge list.
pub(in crate::io) fn reconcile<T: Scalar>(
    lists: &mut [&mut Draft<T>],
    dictionary: Dictionary,
    has_others: bool,
    options: &ReadOptions,
) -> Result<()> {
    let is_named = |list: &Draft<T>| matches!(list.reading.labels, Labels::Names(_));
    if let Some(named) = lists.iter().find(|list| is_named(list)) {
        if let Some(numbered) = lists.iter().find(|list| !is_named(list) && list.listing.len() > 0)
        {
            return Err(numbered.refusal(
                "its vertices are numbers, and those of another operand names: if these are \
                 names too, give --names"
                    .into(),
            ));
        } else if has_others && !options.names {
            return Err(named.refusal(
                "its vertices have names, and another operand has only numbers: if those follow \
                 the order in which the names first appear, give --names"
                    .into(),
            ));
        }
        let (size, labels) = (dictionary.len(), Labels::Names(dictionary.into_names().into()));
        for list in lists {
            (list.listing.rows, list.listing.cols, list.reading.labels) =
                (size, size, labels.clone());
            list.reading.extent = Extent { own: (size, size), ..Extent::default() };
        }
        return Ok(());
    }
    let is_from_one = |list: &Draft<T>| list.stated_base == Some(1);
    if let Some(from_zero) = lists.iter().find(|list| !is_from_one(list))
        && lists.iter().any(|list| is_from_one(list))
    {
        return Err(from_zero.refusal(
            "its vertices would count from 0, and those of the KONECT operand from 1: give \
             --index-base"
                .into(),
        ));
    }
    refuse_mixed_bases(lists)?;
    if lists.iter().any(|list| !list.reading.extent.is_matrix) {
        lists.iter_mut().for_each(|list| list.reading.extent.is_matrix = false);
    }
    let mut graphs: Vec<_> = lists.iter_mut().filter(|list| !list.reading.is_bipartite).collect();
    let size = graphs.iter().map(|graph| graph.listing.rows).max().unwrap_or(0);
    graphs.iter_mut().for_each(|graph| (graph.listing.rows, graph.listing.cols) = (size, size));
    Ok(())
}

/// CSV output counts from 1 if its operands did, and cannot say so. Such a file has no index 0, and
/// goes further than the lists that have one.
fn refuse_mixed_bases<T>(lists: &[&mut Draft<T>]) -> Result<()> {
    let from_zero = lists.iter().filter(|list| !list.reading.extent.is_base_assumed);
    let Some(size @ 1..) = from_zero.map(|list| list.listing.rows).max() else { return Ok(()) };
    let from_one = lists.iter().find(|list| {
        let Extent { is_matrix, is_base_assumed, .. } = list.reading.extent;
        is_matrix && is_base_assumed && list.listing.rows > size
    });
    from_one.map_or(Ok(()), |list| {
        Err(list.refusal(
            "it seems to count from 1, and another operand counts from 0: if so, first convert it \
             to .mtx with --index-base 1, and if both count from 0, give --index-base 0"
                .into(),
        ))
    })
}
