//! Makes the wgpu back end act as hardware that is not here: with other subgroups, a watchdog that
//! kills a submit, or no staging memory.

use std::any::Any;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::backend::wgpu::Wgpu;
use crate::backend::{Backend, Variant};

type Choice = dyn Fn(&Variant) -> Subgroups + Send;

#[derive(Default)]
pub struct Rig {
    /// The subgroups that each pipeline gets, which are emulated in workgroup memory.
    pub subgroups: Option<Box<Choice>>,
    /// The pipelines whose subgroups were refused. While there is no list, a refusal fails the test.
    pub refused: Option<Vec<&'static str>>,
    /// The driver runs nothing, so no pipeline could show its subgroups.
    pub skips_probes: bool,
    /// The number of submits that run before one is dropped with no error.
    pub submits_before_drop: Option<usize>,
    pub has_no_staging: bool,
}

#[derive(Clone, Copy)]
pub struct Subgroups {
    pub width: u32,
    /// The lanes that each has. A shuffle from any other gives nonsense.
    pub present: u32,
}

pub fn rig_of(backend: &Arc<dyn Backend>) -> &Mutex<Rig> {
    &(&**backend as &dyn Any).downcast_ref::<Wgpu>().unwrap().rig
}

impl Rig {
    pub fn drops_this_submit(&mut self) -> bool {
        let before = self.submits_before_drop;
        self.submits_before_drop = before.and_then(|submits| submits.checked_sub(1));
        before == Some(0)
    }

    pub fn note_refusal(&mut self, kernel: &'static str) {
        let unexpected = || panic!("the subgroups of {kernel} were refused");
        // A context shows that one by stepping down.
        if kernel != "self_test" {
            self.refused.as_mut().unwrap_or_else(unexpected).push(kernel);
        }
    }

    /// The module with its subgroup inputs and calls replaced, if subgroups are emulated.
    pub fn rewrite(&self, variant: &Variant, source: String) -> String {
        let (Some(choose), Some((head, rest))) =
            (&self.subgroups, source.split_once("@builtin(subgroup_size)"))
        else {
            return source;
        };
        let Subgroups { width, present } = choose(variant);
        let body = rest.split_once(") {").unwrap().1;
        let source = format!(
            "{head}@builtin(local_invocation_index) index: u32) {{
                invocation = index;
                let width = {width}u;
                let subgroup = index / PRESENT;
                let member = index % PRESENT;{body}
            const PRESENT = min({present}u, LANES);"
        );
        let source = (source.replace("subgroupShuffle(scalar", "scalar_Shuffle(scalar"))
            .replace("subgroupShuffleXor(scalar", "scalar_ShuffleXor(scalar")
            .replace("subgroupShuffle", "word_Shuffle");
        let mut emulation = VOTES.to_owned() + &shuffles("word", "u32");
        if source.contains("scalar_Shuffle") {
            emulation += &shuffles("scalar", "Value");
        }
        source + &emulation
    }
}

/// These hide the built-in functions. A vote takes in the whole workgroup, as barriers need it to.
const VOTES: &str = "
var<private> invocation: u32;
var<workgroup> votes: atomic<u32>;

fn subgroupAny(vote: bool) -> bool {
    workgroupBarrier();
    atomicStore(&votes, 0u);
    workgroupBarrier();
    atomicOr(&votes, u32(vote));
    workgroupBarrier();
    return atomicLoad(&votes) != 0u;
}

fn subgroupBallot(all_vote_yes: bool) -> vec4<u32> {
    let lanes = min(max(vec4(PRESENT), vec4(0u, 32u, 64u, 96u)) - vec4(0u, 32u, 64u, 96u), vec4(32u));
    return select((vec4(1u) << (lanes % 32u)) - 1u, vec4(NONE), lanes == vec4(32u));
}
";

fn shuffles(name: &str, item: &str) -> String {
    format!(
        "
var<workgroup> {name}_board: array<{item}, LANES>;

fn {name}_Shuffle(mine: {item}, member: u32) -> {item} {{
    workgroupBarrier();
    {name}_board[invocation] = mine;
    workgroupBarrier();
    if member >= PRESENT {{
        return {item}(123456789);
    }}
    return {name}_board[invocation - invocation % PRESENT + member];
}}

fn {name}_ShuffleXor(mine: {item}, mask: u32) -> {item} {{
    return {name}_Shuffle(mine, (invocation % PRESENT) ^ mask);
}}

fn {name}_ShuffleUp(mine: {item}, distance: u32) -> {item} {{
    return {name}_Shuffle(mine, invocation % PRESENT - distance);
}}
"
    )
}
