//! What the comments above an edge list say about it.

use super::header::has_stated_names;
use super::vocabulary::{Meaning, WEIGHTS, ends, mentions};
use crate::io::ReadOptions;
use crate::io::text::{Dialect, Line, Preamble, separator};

/// The names in a comment that is a header over `count` fields, as `numpy.savetxt` writes one.
/// There are none if they agree with the usual order of columns.
pub(super) fn header(
    preamble: &Preamble,
    count: usize,
    options: &ReadOptions,
) -> Option<Vec<Vec<u8>>> {
    let mut headers = Vec::from_iter(preamble.comments().filter_map(|line| names(line, count)));
    headers.reverse();
    if options.columns.is_some() {
        return headers.into_iter().find(|names| has_stated_names(names, options));
    }
    let has_ends = |names: &&Vec<_>| ends(names).iter().all(|places| places.len() == 1);
    if let Some(names) = headers.iter().find(has_ends) {
        // With no header a third column is the weight, and only a name that denies it changes that.
        let keeps_weight = count == 3
            && ends(names) == [[0], [1]]
            && Meaning::of(&names[2]) != Meaning::Description;
        return (!keeps_weight).then(|| names.clone());
    }
    // Other words may be prose. They count, and then leave the columns in doubt, only if they deny
    // the usual order.
    headers.into_iter().find(|names| {
        let [first, _, last] = &names[..] else { return false };
        match Meaning::of(last) {
            Meaning::Unknown => {
                mentions("index idx time timestamp", first) && !mentions(WEIGHTS, last)
            }
            meaning => meaning == Meaning::Description,
        }
    })
}

/// The words of a comment, after any title such as `Columns:`, if there are `count` of them.
fn names(comment: Line, count: usize) -> Option<Vec<Vec<u8>>> {
    let remark = comment.remark();
    let untitled = remark.splitn(2, |&byte| byte == b':').last()?;
    let is_word = |name: &Vec<u8>| name.iter().any(|b| b.is_ascii_alphabetic() || !b.is_ascii());
    let splits = [(untitled, separator(untitled, None)), (untitled, None), (remark, None)];
    let mut splits = (splits.into_iter())
        .map(|(text, separator)| Dialect { separator, has_text: true }.fields(text));
    splits.find(|names| names.len() == count && names.iter().all(is_word))
}

/// Whether a comment starts like SNAP's `# Undirected graph`.
pub(super) fn say_undirected(preamble: &Preamble) -> bool {
    preamble.comments().any(|line| {
        let remark = String::from_utf8_lossy(line.remark()).to_lowercase();
        let words = remark.split(|letter: char| !letter.is_alphanumeric());
        let mut words = words.filter(|word| {
            !matches!(*word, "" | "a" | "an" | "simple" | "weighted" | "unweighted")
        });
        words.next() == Some("undirected")
            && matches!(words.next(), None | Some("graph" | "network"))
    })
}

/// Whether they are those that NetworkX writes above an adjacency list, and above no edge list.
pub(super) fn are_of_adjacency_list(preamble: &Preamble) -> bool {
    preamble.comments().any(|line| line.number == 2 && line.text.starts_with(b"# GMT "))
}
