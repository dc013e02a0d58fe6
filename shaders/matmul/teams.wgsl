// A workgroup, divided into teams that each take a task and have a part of `table`.
//
// Teams are interleaved: lane n is of team n modulo their number, and so is word n of an array on chip.
// So lanes that go through their own teams' words together use different memory banks.

struct Team {
    // There are 2^bits teams.
    bits: u32,
    number: u32,
    member: u32,
    width: u32,
}

var<private> team: Team;

fn form_teams(bits: u32) {
    team = Team(bits, lane & ((1u << bits) - 1u), lane >> bits, LANES >> bits);
}

// Where the team has its word of this number.
fn team_word(index: u32) -> u32 {
    return (index << team.bits) + team.number;
}

#if ONE_SUBGROUP
fn any_lane(is_so: bool) -> bool {
    return subgroupAny(is_so);
}

fn exchange(value: u32, mask: u32) -> u32 {
    return subgroupShuffleXor(value, mask);
}
#else
var<workgroup> exchanged: array<u32, LANES>;

#if SUBGROUPS
fn any_lane(is_so: bool) -> bool {
    return workgroup_max(u32(is_so)) != 0u;
}
#else
fn any_lane(is_so: bool) -> bool {
    return any_team(is_so);
}
#endif

fn exchange(value: u32, mask: u32) -> u32 {
    workgroupBarrier();
    exchanged[lane] = value;
    workgroupBarrier();
    return exchanged[lane ^ mask];
}
#endif

// Every lane must call it.
fn scan_team(value: u32, team_bits: u32) -> Scan {
    var scan = Scan(0u, value);
    for (var mask = 1u << team_bits; mask < LANES; mask *= 2u) {
        let other = exchange(scan.total, mask);
        scan = Scan(scan.before + select(0u, other, (lane & mask) != 0u), scan.total + other);
    }
    return scan;
}
