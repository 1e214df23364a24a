// The dispatches of a step, in their order, and then those that run between steps. There is no
// physics here. The air's, which follow the stamps, are in air_passes.wgsl.
// src/sheet/twin/passes.rs has a processor's.

fn group_of(group_id: vec3u) -> i32 {
    return i32(group_number(group_id));
}

fn number_of(group_id: vec3u, thread: u32) -> i32 {
    return group_of(group_id) * GROUP_CELLS + i32(thread);
}

// A pass takes its two built-ins apart. In one struct, Tint would no longer know that the
// workgroup's number is uniform, and would refuse a barrier after a branch on it.

// All of a step's stamps. Each tile takes its own in their order. src/sheet/gpu/stamps.rs has the
// message's layout.
@compute @workgroup_size(GROUP_CELLS)
fn stamp_pass(
    @builtin(workgroup_id) group_id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let listed = group_of(group_id) / GROUPS_PER_TILE;
    if listed < message(0) {
        let entry = LIST_START + listed * STAMPED_TILE_WORDS;
        let first_local = group_of(group_id) % GROUPS_PER_TILE * GROUP_CELLS;
        enter_cell(message(entry + STAMPED_TILE), first_local + i32(thread));
        sheet.wake_step = sheet.now;
        let end = message(entry + STAMPED_END);
        for (var pair = message(entry + STAMPED_START); pair < end; pair += 2) {
            apply_stamp(message(pair), message(pair + 1));
            hand_in_ledger();
        }
    }
    sign_off(i32(thread));
}

fn enqueue_tile(queue: i32, layers: i32) {
    let first = enqueue(queue, GROUPS_PER_TILE);
    for (var part = 0; part < GROUPS_PER_TILE; part++) {
        work_items[first + part] = WorkItem(cell.tile, part * GROUP_CELLS, layers, array(-1, -1));
    }
}

// A thread for each tile.
@compute @workgroup_size(GROUP_CELLS)
fn schedule_pass(
    @builtin(workgroup_id) group_id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let tile = number_of(group_id, thread);
    if tile >= grid.sheets * grid.tiles_per_sheet {
        return;
    }
    enter_cell(tile, 0);
    if tile == 0 {
        // This shows the host that the step was taken, even if nothing is awake.
        _ = enqueue(AWAKE_QUEUE, 0);
    }
    if cell.x == 0 && cell.y == 0 {
        write_counter(record_address(AIR_WAKE_REGION, sheet.number) + (sheet.now & 1), 0);
        if is_windy() {
            _ = enqueue(WINDY_QUEUE, 1);
        }
    }
    let layers = schedule();
    if layers != 0 {
        enqueue_tile(AWAKE_QUEUE, layers);
    }
    if has(layers, MATTER_AWAKE) {
        enqueue_tile(MATTER_QUEUE, layers);
    }
    if has(layers, METALLIC) {
        enqueue_tile(METAL_QUEUE, layers);
    }
}

// Enters this thread's cell of its workgroup's item. Gives the cell's awake layers, or none if the
// item leaves it out.
fn enter_item(queue: i32, group_id: vec3u, thread: u32) -> i32 {
    let item = &work_items[item_address(queue, group_of(group_id))];
    let lane = i32(thread);
    enter_cell(item.tile, item.first_local + lane);
    let is_listed = has(item.lanes[lane >> 5], bit(lane));
    return select(0, item.layers, is_listed && is_on_sheet(cell.site));
}

// This and the next make one substep, whose number is the message.
@compute @workgroup_size(GROUP_CELLS)
fn conduct_in_metal_pass(
    @builtin(workgroup_id) group_id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    if group_of(group_id) >= queue_length(METAL_QUEUE) {
        return;
    }
    if enter_item(METAL_QUEUE, group_id, thread) != 0 {
        conduct_in_metal(message(0));
    }
    wake_tile(cell.tile, cell.woken);
}

@compute @workgroup_size(GROUP_CELLS)
fn warm_metal_pass(
    @builtin(workgroup_id) group_id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    if group_of(group_id) >= queue_length(METAL_QUEUE) {
        return;
    }
    if enter_item(METAL_QUEUE, group_id, thread) != 0 {
        warm_metal();
    }
}

// Most awake tiles are bare paper. They get small kernels of their own, here and in
// `settle_bare_pass`, since a large one costs registers, and on some drivers time, even in the
// branches that it does not take.
@compute @workgroup_size(GROUP_CELLS)
fn flow_heat_pass(
    @builtin(workgroup_id) group_id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    if group_of(group_id) >= queue_length(AWAKE_QUEUE) {
        return;
    }
    let layers = enter_item(AWAKE_QUEUE, group_id, thread);
    if has(layers, SCENT_AWAKE) && !has(cell.x | cell.y, 1) {
        fade_scent();
    }
    if has(layers, HEAT_AWAKE) {
        flow_heat();
    }
    wake_tile(cell.tile, cell.woken);
}

@compute @workgroup_size(GROUP_CELLS)
fn flow_matter_pass(
    @builtin(workgroup_id) group_id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    if group_of(group_id) >= queue_length(MATTER_QUEUE) {
        return;
    }
    if has(enter_item(MATTER_QUEUE, group_id, thread), HEAT_AWAKE) {
        flow_matter();
    }
    wake_tile(cell.tile, cell.woken);
}

// A bit for each cell of the workgroup that is not bare.
var<workgroup> unsettled: array<atomic<i32>, 2>;

@compute @workgroup_size(GROUP_CELLS)
fn settle_bare_pass(
    @builtin(workgroup_id) group_id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    if group_of(group_id) >= queue_length(AWAKE_QUEUE) {
        return;
    }
    let lane = i32(thread);
    let layers = enter_item(AWAKE_QUEUE, group_id, thread);
    if has(layers, HEAT_AWAKE) {
        book(CELL_STEPS, 1);
        if !settle_bare(layers) {
            atomicOr(&unsettled[lane >> 5], bit(lane));
        }
    }
    sign_off(lane);
    if lane == 0 {
        let lanes = array(atomicLoad(&unsettled[0]), atomicLoad(&unsettled[1]));
        if (lanes[0] | lanes[1]) != 0 {
            let address = enqueue(UNSETTLED_QUEUE, 1);
            work_items[address] = WorkItem(cell.tile, cell.local, layers, lanes);
        }
    }
}

@compute @workgroup_size(GROUP_CELLS)
fn settle_pass(
    @builtin(workgroup_id) group_id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    if group_of(group_id) >= queue_length(UNSETTLED_QUEUE) {
        return;
    }
    let layers = enter_item(UNSETTLED_QUEUE, group_id, thread);
    if layers != 0 {
        settle(layers);
    }
    sign_off(i32(thread));
}

@compute @workgroup_size(GROUP_CELLS)
fn ant_pass(
    @builtin(workgroup_id) group_id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    ant_place = number_of(group_id, thread);
    if ant_place < grid.ants {
        var ant = ants[ant_place];
        enter_sheet(ant.sheet);
        walk(&ant);
        store_ant(ant);
    }
}

// A thread for each ray of each request.
@compute @workgroup_size(GROUP_CELLS)
fn sense_pass(
    @builtin(workgroup_id) group_id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let number = number_of(group_id, thread) / RAYS;
    if number < message(0) {
        let request = LIST_START + number * REQUEST_WORDS;
        enter_sheet(message(request + REQUEST_SHEET));
        sense(request, number_of(group_id, thread) % RAYS);
    }
}

// A workgroup sums one patch, each thread taking two of its cells.
@compute @workgroup_size(SURVEY_THREADS)
fn survey_pass(
    @builtin(workgroup_id) group_id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let number = group_of(group_id);
    let patches = message(0);
    let lane = i32(thread);
    if number < patches {
        let cover = LIST_START + number * PATCH_WORDS;
        for (var local = lane; local < TILE_CELLS; local += SURVEY_THREADS) {
            enter_cell(message(cover + PATCH_TILE), local);
            survey(cover);
        }
    }
    workgroupBarrier();
    let record = LIST_START + patches * PATCH_WORDS + number * grid.record_words;
    for (var word = lane; number < patches && word < grid.record_words; word += SURVEY_THREADS) {
        message_words[record + word] = atomicLoad(&survey_record[word]);
    }
}

// The message's first word is the view. Then come the images, with rows padded to 64 words.
@compute @workgroup_size(GROUP_CELLS)
fn paint_pass(
    @builtin(workgroup_id) group_id: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let row_words = (grid.width + 63) & ~63;
    let pixel = number_of(group_id, thread);
    enter_sheet(0);
    move_to(pixel % row_words, pixel / row_words);
    if is_on_sheet(cell.site) {
        let image_words = row_words * grid.height;
        for (var image = 0; image < IMAGES; image++) {
            message_words[IMAGES_START + image * image_words + pixel] = paint(message(0), image);
        }
    }
}
