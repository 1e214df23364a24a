// Adds up the records of a model's trials, exactly. Twin: src/model/values.rs.
//
// A number's sign, its power of two and its next few binary digits choose a bin. The bin keeps a
// count, and the sum and the sum of squares of the digits that are left. Few of all the bins are
// ever used, so a table gives them slots as they are needed.

@group(0) @binding(0) var<storage, read> stretches: array<Stretch>;
@group(0) @binding(1) var<storage, read> records: array<u32>;
@group(0) @binding(2) var<storage, read_write> tables: array<atomic<u32>>;

// A magnitude is `digits` × 2^(octave − UNIT_OCTAVE − 31), with the highest bit of `digits` set.
struct Number {
    is_negative: bool,
    is_finite: bool,
    octave: u32,
    digits: u32,
}

fn split(word: u32, scalar: u32) -> Number {
    let is_float = scalar == FLOAT;
    let is_negative = (scalar != UNSIGNED) & (word >= 0x80000000u);
    let exponent = (word >> 23u) & 255u;
    let significand = (word & 0x7fffffu) | select(0x800000u, 0u, exponent == 0u);
    let magnitude = select(select(word, 0u - word, is_negative), significand, is_float);
    let last_digits_octave = select(UNIT_OCTAVE, max(exponent, 1u) - 1u, is_float);
    let shift = countLeadingZeros(magnitude | 1u);
    let is_finite = !is_float | (exponent != 255u);
    return Number(is_negative, is_finite, last_digits_octave + 31u - shift, magnitude << shift);
}

// A word that sorts as the number does.
fn rank(word: u32, scalar: u32) -> u32 {
    let of_float = select(word | 0x80000000u, ~word, word >= 0x80000000u);
    return select(select(word, word ^ 0x80000000u, scalar == SIGNED), of_float, scalar == FLOAT);
}

// Where a bin's slot begins, or 0 if the table is too full, which the host sees from the counts. A
// claim that fails for no reason only gives the bin a second slot, which the host adds to the first.
fn slot_of(table: u32, key: u32) -> u32 {
    let stride = ((key * 0x9e3779b9u) >> 16u) | 1u;
    var found = 0u;
    for (var attempt = 0u; (found == 0u) & (attempt < MAX_ATTEMPTS); attempt++) {
        let slot = table + HEADER_WORDS + ((key + attempt * stride) % SLOTS) * SLOT_WORDS;
        let claim = atomicCompareExchangeWeak(&tables[slot + u32(SLOT_KEY)], 0u, key);
        found = select(0u, slot, claim.exchanged | (claim.old_value == key));
    }
    return found;
}

// To a sum of two words.
fn add_long(at: u32, amount: vec2u) {
    let before = atomicAdd(&tables[at], amount.x);
    let high = amount.y + u32(before + amount.x < before);
    if high != 0u {
        atomicAdd(&tables[at + 1u], high);
    }
}

fn add_to_bin(table: u32, number: Number, scalar: u32) {
    let bin = (number.digits >> REST_BITS) % BINS;
    let slot = slot_of(table, 1u + 2u * (number.octave * BINS + bin) + u32(number.is_negative));
    // An f32 has no digits in the lowest bits, and smaller sums carry less often.
    let rest = (number.digits % (1u << REST_BITS)) >> select(0u, FLOAT_GAP_BITS, scalar == FLOAT);
    if slot != 0u {
        atomicAdd(&tables[slot + u32(SLOT_COUNT)], 1u);
        if rest != 0u {
            add_long(slot + u32(SLOT_RESTS), vec2u(rest, 0u));
            add_long(slot + u32(SLOT_SQUARES), mul_wide(rest, rest));
        }
    }
}

@compute @workgroup_size(TALLY_THREADS)
fn model_tally(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let stretch = stretches[id.x];
    var zeros = 0u;
    var others = 0u;
    var lowest = 0xffffffffu;
    var highest = 0u;
    // Two loops, since a software driver pays for a branch that no thread takes.
    let bools = select(0u, stretch.count, stretch.scalar == BOOL);
    for (var place = lane; place < bools; place += TALLY_THREADS) {
        let word = records[stretch.records_at + place];
        zeros += 1u - word;
        others += word;
    }
    for (var place = lane; place < stretch.count - bools; place += TALLY_THREADS) {
        let word = records[stretch.records_at + place];
        let number = split(word, stretch.scalar);
        zeros += u32(number.digits == 0u);
        others += u32(!number.is_finite);
        if number.is_finite & (number.digits != 0u) {
            lowest = min(lowest, rank(word, stretch.scalar));
            highest = max(highest, rank(word, stretch.scalar));
            add_to_bin(stretch.table, number, stretch.scalar);
        }
    }
    atomicAdd(&tables[stretch.table + u32(HEADER_ZEROS)], zeros);
    atomicAdd(&tables[stretch.table + u32(HEADER_OTHERS)], others);
    atomicMax(&tables[stretch.table + u32(HEADER_LOWEST_COMPLEMENT)], ~lowest);
    atomicMax(&tables[stretch.table + u32(HEADER_HIGHEST)], highest);
}
