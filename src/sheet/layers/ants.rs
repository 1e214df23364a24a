//! Ants: they wander, follow trail by the ratio of what their feelers sense, and lay more.

use super::prelude::*;

fn smell_ahead(k: &Ctx, angle: i32) -> i32 {
    let mut sum = 0;
    // A feeler sweeps its whole length, so a narrow trail is not stepped over.
    for third in 1..4 {
        let reach = k.rules.ant_reach * third / 3;
        let x = (k.ant.x + sine(k, angle + TURN / 4, reach)) >> 12;
        let y = (k.ant.y + sine(k, angle, reach)) >> 12;
        if is_inside(k, x, y) {
            sum += peek(k, scent_at(k, x, y));
        }
    }
    sum / 3
}

/// An ant never steps to a place where this is greater. It is 0 on open paper, and grows with the depth or the heat
/// of what ants keep off, so one that is overtaken leaves by the way it came.
fn hindrance(k: &Ctx, x: i32, y: i32) -> i32 {
    let site = site_at(k, x >> 12, y >> 12);
    if site == NONE {
        return HUGE;
    }
    let soiled = has(at(k, site, FLAGS), SCRUBBED) || at(k, site, OILS) > 0;
    let unpleasant =
        select(0, 1 + (at(k, site, DEPTH) >> 10), soiled) + max(at(k, site, HEAT) - k.rules.ant_too_hot, 0);
    select(unpleasant, HUGE - 1, has(at(k, site, FLAGS), WALL))
}

fn is_in_probe(k: &Ctx, probe: i32, x: i32, y: i32) -> bool {
    let across = (x - peek(k, probe + 1)) >> 4;
    let down = (y - peek(k, probe + 2)) >> 4;
    let radius = peek(k, probe + 3) >> 4;
    let bits = clamp(2 * width(radius) - 24, 1, 30);
    let near = max(abs(across), abs(down)) <= radius;
    near && scale(across, across, bits) + scale(down, down, bits) <= scale(radius, radius, bits)
}

pub(crate) fn walk(k: &mut Ctx) {
    if k.now < k.ant.leaves {
        return;
    }
    let left = smell_ahead(k, k.ant.heading - k.rules.ant_feeler);
    let right = smell_ahead(k, k.ant.heading + k.rules.ant_feeler);
    let all_three = left + smell_ahead(k, k.ant.heading) + right;
    let on_trail = all_three >= k.rules.ant_faint;
    let steering = select(0, scale(k.rules.ant_turn, ratio(right - left, all_three, 12), 12), on_trail);
    let whim = hash(k.rules.seed, k.ant.number, k.now, 24) - WHOLE / 2;
    let wander = scale(select(k.rules.ant_wander, k.rules.ant_trail_wander, on_trail), whim, 27);
    let heading = k.ant.heading + steering + wander;
    k.ant.on_trail = i32::from(on_trail);

    let x = k.ant.x + sine(k, heading + TURN / 4, k.rules.ant_pace);
    let y = k.ant.y + sine(k, heading, k.rules.ant_pace);
    // A step along each axis is tried too, so that a diagonal wall holds.
    let worst = max(hindrance(k, x, y), min(hindrance(k, x, k.ant.y), hindrance(k, k.ant.x, y)));
    if worst > hindrance(k, k.ant.x, k.ant.y) {
        k.ant.heading = (k.ant.heading + signed(3 * k.rules.ant_turn, has(k.ant.number, 1))) & (TURN - 1);
        return;
    }
    for number in 0..k.grid.probes {
        let probe = k.grid.probes_at + number * PROBE_WORDS;
        let was_in = k.ant.paces > 0 && is_in_probe(k, probe, k.ant.x, k.ant.y);
        if peek(k, probe) == k.sheet && !was_in && is_in_probe(k, probe, x, y) {
            post(k, probe + 4, 1);
        }
    }
    k.ant.x = x;
    k.ant.y = y;
    k.ant.heading = heading & (TURN - 1);
    k.ant.paces += 1;
    post(k, scent_at(k, x >> 12, y >> 12) + SCENTS, 1);
    wake(k, tile_at(k, x >> 12, y >> 12), SCENT_AWAKE);
}
