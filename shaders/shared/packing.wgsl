// Keeps a GPU's lanes busy. A wave of 32 or 64 threads runs for as long as any of them has work, and
// trials differ in length. So now and then a workgroup hands the work that is left to its first
// threads, and the waves after those have nothing to run.

var<workgroup> packed_so_far: atomic<u32>;
var<workgroup> packed_count: u32;
var<workgroup> packed_items: array<u32, PACKED_THREADS>;
var<workgroup> handed_over: array<vec4u, PACKED_THREADS>;

const NO_HEIR = PACKED_THREADS;
// The lane that took this thread's item at the last packing.
var<private> heir: u32;

// Every thread of the workgroup calls this, and says whether its item needs more work. Gives the
// number of those. Each thread whose lane is below it now has one of them, in no certain order.
fn pack(lane: u32, item: ptr<function, u32>, goes_on: bool) -> u32 {
    heir = NO_HEIR;
    if goes_on {
        heir = atomicAdd(&packed_so_far, 1u);
        packed_items[heir] = *item;
    }
    workgroupBarrier();
    *item = packed_items[lane];
    if lane == 0u {
        packed_count = atomicExchange(&packed_so_far, 0u);
    }
    return workgroupUniformLoad(&packed_count);
}

// Sends some words after the item that a thread had before `pack`, and gives those that came with
// its new one.
fn hand_over_words(lane: u32, words: vec4u) -> vec4u {
    if heir != NO_HEIR {
        handed_over[heir] = words;
    }
    workgroupBarrier();
    let received = handed_over[lane];
    workgroupBarrier();
    return received;
}

fn hand_over(lane: u32, values: vec4f) -> vec4f {
    return bitcast<vec4f>(hand_over_words(lane, bitcast<vec4u>(values)));
}
