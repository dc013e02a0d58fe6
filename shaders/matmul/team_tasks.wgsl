// Teams that take listed tasks.

// The task of this lane's team, or an empty one.
fn task_of_team(group: TaskGroup) -> Task {
    if team.number >= group.tasks {
        return Task();
    }
    return load_task(group.first_task + team.number);
}
