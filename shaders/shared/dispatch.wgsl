// Large dispatches wrap into a second dimension.
fn group_number(group: vec3u) -> u32 {
    return group.y * GROUPS_PER_ROW + group.x;
}
