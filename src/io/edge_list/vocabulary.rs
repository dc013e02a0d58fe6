//! What the name of a column says about it.

use crate::io::text::data;

/// What headers call the columns of sources, of targets and of weights.
pub(super) const SOURCES: &str = "source src from u row";
pub(super) const TARGETS: &str = "target dst to destination v col column";
pub(super) const WEIGHTS: &str = "weight weights wt w value values val data";

/// What may stand beside the name of an end, as in `FromNodeId`.
const VERTICES: &str = "id idx index name node nodeid vertex vertexid";
const QUANTITIES: &str = "affinity amount capacity cnt coefficient confidence corr correlation \
    cost costs count counts delay dist distance duration flow freq frequency intensity km latency \
    len length meters metres miles minutes multiplicity price prob probability qty quantity rate \
    rating score sim similarity strength traveltime val value volume wgt wt";
/// These make a `time` a length of time.
const DURATIONS: &str = "drive driving elapsed flight lead response run transit travel trip wait \
    waiting walk walking";
const INSTANTS: &str = "created date day epoch month t ts unixts updated week when year";
const TAGS: &str = "category class id idx index j key kind label layer name node type vertex";
/// Nouns that head columns of words, and so may be among those words too.
const HEADINGS: &str = "antonym author category child concept context cue doc document entity \
    head hypernym hyponym item label lemma name neighbor neighbour node object parent response \
    subject synonym tag tail term token topic user vertex word";

/// What a column that is neither an end nor named as the weight holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// Something measured on the edge, such as a cost.
    Quantity,
    /// A time, a label or something about a vertex.
    Description,
    Unknown,
}

impl Meaning {
    pub fn of(name: &[u8]) -> Self {
        let words = words(name);
        let has = |list| words.iter().any(|word| is_in(list, word));
        let of_word = |word: &String| {
            if word.contains("weight") || is_in(QUANTITIES, word) {
                Some(Self::Quantity)
            } else if word.starts_with("time") || word.ends_with("time") {
                Some(if has(DURATIONS) { Self::Quantity } else { Self::Description })
            } else {
                (is_in(INSTANTS, word) || is_in(TAGS, word)).then_some(Self::Description)
            }
        };
        if words.first().is_some_and(|word| is_in(SOURCES, word) || is_in(TARGETS, word)) {
            return Self::Description;
        }
        // The last noun decides: a `rating_date` is a date, but a `cost_per_day` is a cost.
        let noun = words.split(|word| word == "per").next().unwrap_or_default();
        noun.iter().rev().find_map(of_word).unwrap_or(Self::Unknown)
    }
}

/// The places of the names that are in a list.
pub(super) fn named(names: &[Vec<u8>], list: &str) -> Vec<usize> {
    (0..names.len()).filter(|&place| is_in(list, &plain(&names[place]))).collect()
}

/// The places of the names for a source, and of those for a target. Where the usual names lack
/// either, a pair such as `source_id` and `target_id` serves.
pub(super) fn ends(names: &[Vec<u8>]) -> [Vec<usize>; 2] {
    let usual = [SOURCES, TARGETS].map(|list| named(names, list));
    if usual.iter().all(|places| !places.is_empty()) {
        return usual;
    }
    let [sources, targets] = [SOURCES, TARGETS].map(|list| {
        let nouns = names.iter().enumerate();
        Vec::from_iter(nouns.filter_map(|(place, name)| Some((place, noun_beside(list, name)?))))
    });
    let paired = [(&sources, &targets), (&targets, &sources)].map(|(these, others)| {
        let paired = these.iter().filter(|this| others.iter().any(|other| other.1 == this.1));
        Vec::from_iter(paired.map(|this| this.0))
    });
    if paired[0].is_empty() { usual } else { paired }
}

/// Whether some fields name a source and a target.
pub(super) fn name_both_ends(names: &[Vec<u8>]) -> bool {
    ends(names).iter().all(|places| !places.is_empty())
}

/// Whether one of a name's words is in a list.
pub(super) fn mentions(list: &str, name: &[u8]) -> bool {
    words(name).iter().any(|word| is_in(list, word))
}

pub(super) fn is_heading(name: &[u8]) -> bool {
    is_in(HEADINGS, &plain(name))
}

/// A name in lower case, without a comment or a unit in brackets.
pub(super) fn plain(name: &[u8]) -> String {
    without_unit(name).to_lowercase()
}

fn without_unit(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(data(name));
    name.split(['(', '[', '（']).next().unwrap_or_default().trim().into()
}

/// The words in lower case of a name such as `edge_cost2` or `FromNodeId`.
fn words(name: &[u8]) -> Vec<String> {
    let letters = Vec::from_iter(without_unit(name).chars());
    let humps = letters.chunk_by(|left, right| !(left.is_lowercase() && right.is_uppercase()));
    let words = humps.flat_map(|hump| hump.split(|letter| !letter.is_alphabetic()));
    let words = words.filter(|word| !word.is_empty());
    words.map(|word| String::from_iter(word).to_lowercase()).collect()
}

/// The word for a vertex that a name has before or after one from a list.
fn noun_beside(list: &str, name: &[u8]) -> Option<String> {
    let name = plain(name).replace(|letter: char| !letter.is_alphanumeric(), "");
    let nouns = list.split(' ').flat_map(|end| [name.strip_prefix(end), name.strip_suffix(end)]);
    nouns.flatten().find(|noun| is_in(VERTICES, noun)).map(String::from)
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
