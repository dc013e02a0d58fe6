// The group of tasks that one workgroup takes. With SHARED it has up to MAX_TEAMS small tasks, and a
// team of lanes reads the row of A for each; without, it has one task.

struct TaskGroup {
    first_task: u32,
    tasks: u32,
    // The workgroup has 2^team_bits teams.
    team_bits: u32,
}

#if SHARED
// The list holds `tasks_16` tasks that go 16 to a workgroup, then `tasks_8`, and so on. The
// larger tasks start first.
fn find_task_group(workgroup: u32) -> TaskGroup {
    let sizes = array(params.tasks_1, params.tasks_2, params.tasks_4, params.tasks_8, params.tasks_16);
    var group = TaskGroup();
    var end = params.first_task + params.task_count;
    var index = workgroup;
    #unroll
    for (var bits = 0u; bits < GROUP_SIZES; bits++) {
        let workgroups = (sizes[bits] + (1u << bits) - 1u) >> bits;
        end -= sizes[bits];
        if index < workgroups {
            group = TaskGroup(end + (index << bits), min(1u << bits, sizes[bits] - (index << bits)), bits);
        }
        // Past its own class the index wraps, and so matches no other.
        index -= workgroups;
    }
    return group;
}

fn team_of_lane(group: TaskGroup) -> u32 {
    return (lane << group.team_bits) / LANES;
}
#else
fn find_task_group(workgroup: u32) -> TaskGroup {
    return TaskGroup(params.first_task + workgroup, 1u, 0u);
}

fn team_of_lane(group: TaskGroup) -> u32 {
    return 0u;
}
#endif

fn team_width(group: TaskGroup) -> u32 {
    return LANES >> group.team_bits;
}

fn member_of_lane(group: TaskGroup) -> u32 {
    return lane & (team_width(group) - 1u);
}

// The task of this lane's team, or an empty one.
fn task_of_lane(group: TaskGroup) -> Task {
    if team_of_lane(group) >= group.tasks {
        return Task();
    }
    return load_task(group.first_task + team_of_lane(group));
}
