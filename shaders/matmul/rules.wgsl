// Chooses a task's bin, by the first rule that it meets. The rules are written by `Rule::encode`,
// and the last one takes everything.

struct Choice {
    bin: u32,
    // Whether the bin's kernel fills all the rows of a run at once.
    takes_runs: bool,
}

fn choose_bin(task: Task, blocks: u32) -> Choice {
    let span = length_of(task.columns);
    let length = length_of(task.entries);
    var rule = 0u;
    loop {
        let most = rules[3u * rule];
        let ratios = rules[3u * rule + 1u];
        let kind = rules[3u * rule + 2u];
        let fits = task.size <= most.x && task.products <= most.y && length <= most.z && span <= most.w;
        let is_full = (span >> ratios.x) <= task.size && length * ratios.y <= task.products;
        let is_light = (task.products >> ratios.z) <= length && (task.products >> ratios.w) <= task.size;
        let is_right_kind = task.piece <= kind.x && blocks <= kind.w;
        if (fits && is_full && is_light && is_right_kind) || rule + 1u == params.rule_count {
            break;
        }
        rule++;
    }
    return Choice(rules[3u * rule + 2u].y, rules[3u * rule + 2u].z != 0u);
}
