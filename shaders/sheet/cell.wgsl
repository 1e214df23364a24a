// Twin: src/sheet/layers/cell.rs, which has the reasons.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<storage, read> rules: array<Rules>;
@group(0) @binding(2) var<storage, read> kinds: array<Kind>;
@group(0) @binding(3) var<storage, read> curves: array<i32>;
@group(0) @binding(4) var<storage, read_write> cells: array<i32>;
@group(0) @binding(5) var<storage, read_write> pending: array<i32>;
@group(0) @binding(6) var<storage, read_write> board: array<atomic<i32>>;
@group(0) @binding(7) var<storage, read_write> ants: array<Ant>;
// A stamp, the sizes of the next dispatches, or a picture.
@group(0) @binding(8) var<storage, read_write> words: array<i32>;

struct Here {
    now: i32,
    wakes: i32,
    sheet: i32,
    kinds: i32,
    curves: i32,
    tile: i32,
    x: i32,
    y: i32,
    local: i32,
    site: i32,
    energy: i32,
    capacity: i32,
    flags: i32,
    woken: i32,
    books: array<i32, ACCOUNTS>,
    ant: Ant,
}

var<private> here: Here;

fn begin(sheet: i32) {
    here.now = peek(CLOCK);
    here.wakes = here.now + 1;
    here.sheet = sheet;
    here.kinds = sheet * IDS;
    here.curves = sheet * grid.curve_words;
}

fn sign_off() {
    for (var account = 0; account < ACCOUNTS; account++) {
        let amount = here.books[account];
        if amount != 0 {
            // Each addition passes on its own carry, so the total is exact in any order.
            let address = grid.books_at + 2 * (here.tile * ACCOUNTS + account);
            let before = bitcast<u32>(atomicAdd(&board[address], amount));
            let carried = i32(before + bitcast<u32>(amount) < before) - i32(amount < 0);
            if carried != 0 {
                post(address + 1, carried);
            }
        }
    }
    wake(here.tile, here.woken);
}

fn at(site: i32, plane: i32) -> i32 {
    return cells[site + plane * PLANE_WORDS];
}

fn own(plane: i32) -> i32 {
    return cells[here.site + plane * PLANE_WORDS];
}

fn put(plane: i32, value: i32) {
    cells[here.site + plane * PLANE_WORDS] = value;
}

fn pend(plane: i32, change: i32) {
    pending[here.site + plane * PLANE_WORDS] += change;
}

fn pend_bits(plane: i32, bits: i32) {
    pending[here.site + plane * PLANE_WORDS] |= bits;
}

fn collect(plane: i32) -> i32 {
    let value = pending[here.site + plane * PLANE_WORDS];
    pending[here.site + plane * PLANE_WORDS] = 0;
    return value;
}

fn peek(address: i32) -> i32 {
    return atomicLoad(&board[address]);
}

fn poke(address: i32, value: i32) {
    atomicStore(&board[address], value);
}

fn post(address: i32, more: i32) {
    atomicAdd(&board[address], more);
}

fn post_bits(address: i32, bits: i32) {
    if (peek(address) & bits) != bits {
        atomicOr(&board[address], bits);
    }
}

fn post_most(address: i32, value: i32) {
    atomicMax(&board[address], value);
}

fn book(account: i32, amount: i32) {
    here.books[account] += amount;
}

fn luck_at(x: i32, y: i32, process: i32) -> i32 {
    return hash(rules[here.sheet].seed, x + y * 4096, here.now, process);
}
