// What the passes share. A workgroup is 64 cells: four rows of one tile. There is no physics here.

@group(0) @binding(CLOCK_BINDING) var<uniform> clock: Clock;
@group(0) @binding(WORK_BINDING) var<storage, read_write> work_items: array<WorkItem>;
// A pass that is sized by a queue reads it as a uniform. One that fills a queue sees its words.
@group(0) @binding(QUEUES_BINDING) var<uniform> queues: array<Queue, QUEUES_PER_RUN>;
@group(0) @binding(QUEUE_WORDS_BINDING) var<storage, read_write> queue_words: array<atomic<i32>>;

fn enter_sheet(number: i32) {
    sheet = SheetData(number, clock.now, clock.now + 1, true);
}

fn move_to(x: i32, y: i32) {
    cell.x = x;
    cell.y = y;
    cell.tile = tile_at(x, y);
    cell.local = local_at(x, y);
    cell.site = site_at(x, y);
}

// A cell of a tile, which may lie past the sheet's edge. The tile is the same for the whole
// workgroup, so a GPU works all but the last two lines out once.
fn enter_cell(tile: i32, local: i32) {
    enter_sheet(tile / grid.tiles_per_sheet);
    let on_sheet = tile - sheet.number * grid.tiles_per_sheet;
    let row = on_sheet / grid.tiles_across;
    let column = on_sheet - row * grid.tiles_across;
    cell.tile = tile;
    cell.local = local;
    cell.x = column * TILE_SIDE + (local & 15);
    cell.y = row * TILE_SIDE + (local >> 4);
    cell.site = select(OFF_SHEET, tile * grid.tile_stride + local, is_inside(cell.x, cell.y));
}

// Queues. Each step has its own, so none needs clearing between steps.

fn queue_length(queue: i32) -> i32 {
    return queues[clock.step_in_run * QUEUE_KINDS + queue].length;
}

fn item_address(queue: i32, place: i32) -> i32 {
    return queue * GROUPS_PER_TILE * grid.sheets * grid.tiles_per_sheet + place;
}

// Makes room for so many items, and gives the address of the first. The queue's dispatch grows with
// it, so no pass is needed to size that.
fn enqueue(queue: i32, count: i32) -> i32 {
    let start = (clock.step_in_run * QUEUE_KINDS + queue) * QUEUE_WORDS;
    let first = atomicAdd(&queue_words[start + QUEUE_LENGTH], count);
    let per_row = i32(GROUPS_PER_ROW);
    atomicMax(&queue_words[start + QUEUE_GROUPS_X], min(first + count, per_row));
    atomicMax(&queue_words[start + QUEUE_GROUPS_Y], (first + count + per_row - 1) / per_row);
    atomicMax(&queue_words[start + QUEUE_GROUPS_Z], 1);
    return item_address(queue, first);
}

// The ledger. A workgroup adds up what its cells have booked, in halves that cannot wrap, so that
// the counters get one addition from all of them.

var<workgroup> group_ledger: array<atomic<i32>, 2 * ACCOUNTS>;
var<workgroup> group_woken: atomic<i32>;

fn hand_in_ledger() {
    for (var account = 0; account < ACCOUNTS; account++) {
        let size = cell.ledger[account];
        if size != 0 {
            atomicAdd(&group_ledger[2 * account], size & 0xffff);
            atomicAdd(&group_ledger[2 * account + 1], size >> 16);
            cell.ledger[account] = 0;
        }
    }
}

// Each addition passes on its own carry, so the total is exact in any order.
fn add_to_wide_counter(address: i32, low: i32, high: i32) {
    let before = bitcast<u32>(atomicAdd(&counters[address], low));
    let carried = high + i32(before + bitcast<u32>(low) < before);
    if carried != 0 {
        add_to_counter(address + 1, carried);
    }
}

// Every thread of a workgroup must call this. The first few then take an account each.
fn sign_off(lane: i32) {
    hand_in_ledger();
    atomicOr(&group_woken, cell.woken);
    workgroupBarrier();
    if lane < ACCOUNTS {
        let low = atomicLoad(&group_ledger[2 * lane]);
        let high = atomicLoad(&group_ledger[2 * lane + 1]) + (low >> 16);
        if (low | high) != 0 {
            let address = record_address(LEDGER_REGION, cell.tile) + 2 * lane;
            add_to_wide_counter(address, (high << 16) | (low & 0xffff), high >> 16);
        }
        wake_tile(cell.tile, select(0, atomicLoad(&group_woken), lane == 0));
    }
}
