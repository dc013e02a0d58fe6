// The sum in the semiring over all the lanes of a workgroup, always by the same tree.

var<workgroup> team_values: array<Value, LANES / TEAM>;

// Only the first lane gets the sum. Every lane must call it, with a barrier between two calls.
fn workgroup_add(value: Value) -> Value {
    let own = team_add(value, TEAM);
    if lane % TEAM == 0u {
        team_values[lane / TEAM] = own;
    }
    workgroupBarrier();
    var sum = empty_sum();
    for (var team = lane; team < LANES / TEAM && lane < TEAM; team += TEAM) {
        sum = add(sum, team_values[team]);
    }
    return team_add(sum, min(TEAM, LANES / TEAM));
}
