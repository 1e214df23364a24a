// How a rule reaches memory. src/sheet/rules/memory.rs has the same functions over the host's.

// One sheet's. They share a binding, which leaves room for two banks among WebGPU's eight.
struct Tables {
    params: Params,
    properties: array<Properties, IDS>,
    curves: array<i32, MAX_CURVE_WORDS>,
}

@group(0) @binding(GRID_BINDING) var<uniform> grid: Grid;
@group(0) @binding(TABLES_BINDING) var<storage, read> tables: array<Tables>;
@group(0) @binding(COUNTERS_BINDING) var<storage, read_write> counters: array<atomic<i32>>;
// What the host has sent to this pass, and room for its answer.
@group(0) @binding(MESSAGE_BINDING) var<storage, read_write> message_words: array<i32>;
@group(0) @binding(ANTS_BINDING) var<storage, read_write> ants: array<Ant>;
// The cells and their pending changes lie in as many banks as they need. src/sheet/gpu/banks.rs
// writes their bindings, and `cells_word`, `set_cells_word`, `pending_word` and `set_pending_word`.

// The address of a cell's first plane.
alias Site = i32;
const OFF_SHEET: Site = NONE;

struct SheetData {
    // Among the sheets that step together.
    number: i32,
    now: i32,
    // The step for which what is disturbed must wake: this one until its tiles are scheduled, and
    // the next one after that.
    wake_step: i32,
    // Where the host knows that there are none, ants need not look for any.
    may_have_walls: bool,
}

struct Cell {
    x: i32,
    y: i32,
    tile: i32,
    // Its place in its tile.
    local: i32,
    site: Site,

    // These planes change too often to go through memory. `derive_planes` writes them back.
    energy: i32,
    capacity: i32,
    flags: i32,

    // The layers that it has disturbed, and what it has booked, until its pass enters them.
    woken: i32,
    ledger: array<i32, ACCOUNTS>,
}

// This thread's.
var<private> sheet: SheetData;
var<private> cell: Cell;

// Where cells are.

fn is_inside(x: i32, y: i32) -> bool {
    return (u32(x) < u32(grid.width)) & (u32(y) < u32(grid.height));
}

fn tile_at(x: i32, y: i32) -> i32 {
    return sheet.number * grid.tiles_per_sheet + (y >> 4) * grid.tiles_across + (x >> 4);
}

fn local_at(x: i32, y: i32) -> i32 {
    return (y & 15) * TILE_SIDE + (x & 15);
}

fn site_at(x: i32, y: i32) -> Site {
    return select(OFF_SHEET, tile_at(x, y) * grid.tile_stride + local_at(x, y), is_inside(x, y));
}

// A neighbour, at most one cell away on each axis.
fn site_beside(across: i32, down: i32) -> Site {
    return site_at(cell.x + across, cell.y + down);
}

fn is_on_sheet(site: Site) -> bool {
    return site != OFF_SHEET;
}

// Planes.

// Any cell's, in a pass that writes none.
fn load_at(site: Site, plane: Plane) -> i32 {
    return cells_word(site, plane);
}

fn load(plane: Plane) -> i32 {
    return cells_word(cell.site, plane);
}

fn store(plane: Plane, value: i32) {
    set_cells_word(cell.site, plane, value);
}

// The mask of the components of a phase that the cell holds.
fn held(phase: Phase) -> i32 {
    return load(MASKS + phase);
}

// A component's mass, or its moles if it is an ion.
fn amount(id: Id) -> i32 {
    return load(tables[sheet.number].properties[id].plane);
}

// Only the planes from `FIRST_PENDING_PLANE` on have pending changes.
fn pending(plane: Plane) -> i32 {
    return pending_word(cell.tile * grid.pending_stride + cell.local, plane - FIRST_PENDING_PLANE);
}

fn set_pending(plane: Plane, value: i32) {
    let first = cell.tile * grid.pending_stride + cell.local;
    set_pending_word(first, plane - FIRST_PENDING_PLANE, value);
}

fn add_pending(plane: Plane, change: i32) {
    set_pending(plane, pending(plane) + change);
}

fn or_pending(plane: Plane, bits: i32) {
    set_pending(plane, pending(plane) | bits);
}

// An amount goes over a face, between this cell and a neighbour. Each of them books its own side.
fn move_across(taker: Site, plane: Plane, size: i32) {
    add_pending(plane, select(-size, size, taker == cell.site));
}

// Both of them mark what has gone over it.
fn mark_across(taker: Site, plane: Plane, bits: i32) {
    or_pending(plane, bits);
}

fn take_pending(plane: Plane) -> i32 {
    let value = pending(plane);
    set_pending(plane, 0);
    return value;
}

// What a tile reports when its pass ends.

fn book(account: Account, size: i32) {
    cell.ledger[account] += size;
}

fn keep_awake(layers: i32) {
    cell.woken |= layers;
}

// Counters.

fn record_address(region: Region, record: i32) -> i32 {
    return grid.regions[region].start + record * grid.regions[region].record_words;
}

// On DirectX 12 and OpenGL this is a read-modify-write, so what all threads read belongs elsewhere.
fn read_counter(address: i32) -> i32 {
    return atomicLoad(&counters[address]);
}

fn write_counter(address: i32, value: i32) {
    atomicStore(&counters[address], value);
}

fn add_to_counter(address: i32, more: i32) {
    atomicAdd(&counters[address], more);
}

fn or_counter(address: i32, bits: i32) {
    if bits != 0 && (read_counter(address) & bits) != bits {
        atomicOr(&counters[address], bits);
    }
}

fn max_counter(address: i32, value: i32) {
    atomicMax(&counters[address], value);
}

// Of a word of the inbox of the cell at x and y.
fn inbox_address(x: i32, y: i32, word: InboxWord) -> i32 {
    return record_address(INBOX_REGION, tile_at(x, y)) + word * PLANE_WORDS + local_at(x, y);
}

// Where an inbox has the mass of a fat, or of something aloft.
fn inbox_mass_word(id: Id) -> InboxWord {
    return FIXED_INBOX_WORDS + tables[sheet.number].properties[id].place - grid.first_flying_place;
}

fn inbox_mask_word(phase: Phase) -> InboxWord {
    return grid.inbox_words - 2 + phase - FAT;
}

// An ant's route. It is seldom needed, so it stays in the buffer and takes no registers.

// Of this thread's ant, in `ants`.
var<private> ant_place: i32;

fn landmark(ant: ptr<function, Ant>, number: i32) -> i32 {
    return ants[ant_place].route[number];
}

fn set_next_landmark(ant: ptr<function, Ant>, spot: i32) {
    ants[ant_place].route[ant.landmarks] = spot;
}

// Writes back all else that a step can change.
fn store_ant(ant: Ant) {
    let stored = &ants[ant_place];
    stored.x = ant.x;
    stored.y = ant.y;
    stored.heading = ant.heading;
    stored.on_trail = ant.on_trail;
    stored.paces = ant.paces;
    stored.task = ant.task;
    stored.load = ant.load;
    stored.rich = ant.rich;
    stored.pause = ant.pause;
    stored.delivered = ant.delivered;
    stored.eaten_low = ant.eaten_low;
    stored.eaten_high = ant.eaten_high;
    stored.skirting = ant.skirting;
    stored.edge = ant.edge;
    stored.met_edge_at = ant.met_edge_at;
    stored.looked_back = ant.looked_back;
    stored.landmarks = ant.landmarks;
}

// Tables and messages.

fn look_up(curve: Curve, place: i32) -> i32 {
    return tables[sheet.number].curves[curve + place];
}

fn message(word: i32) -> i32 {
    return message_words[word];
}

// The lowest id in a phase's mask.
fn first_component(mask: i32, phase: Phase) -> Id {
    return IDS_PER_PHASE * phase + firstTrailingBit(mask);
}

// A survey's record. It starts as zeros.

var<workgroup> survey_record: array<atomic<i32>, MAX_RECORD_WORDS>;

// The first of a component's two sums.
fn component_sum(id: Id) -> Sum {
    return FIXED_SUMS + 2 * tables[sheet.number].properties[id].place;
}

fn add_to_sum(sum: Sum, value: i32) {
    if value != 0 {
        atomicAdd(&survey_record[RECORD_SUMS + 2 * sum], value & 0xffff);
        atomicAdd(&survey_record[RECORD_SUMS + 2 * sum + 1], value >> 16);
    }
}

fn max_in_record(word: i32, value: i32) {
    atomicMax(&survey_record[word], value);
}
