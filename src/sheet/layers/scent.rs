//! The ants' trail: it takes their marks, fades, and is lost under water or fine powder.

use super::prelude::*;

/// Run by the top left cell of each scent cell.
#[inline(always)]
pub(super) fn fade(k: &mut Ctx) {
    let address = scent_at(k, k.x, k.y);
    let marks = peek(k, address + MARKS);
    let arriving = peek(k, address + ARRIVING);
    let mut scent = peek(k, address);
    if (scent | arriving | peek(k, address + CROWD)) == 0 {
        return;
    }
    scent -= portion(scent, k.rules.scent_fading, luck(k, 23));
    scent = min(scent + scale(marks, k.rules.ant_laying, 6), FULL_SCENT);
    for corner in 0..4 {
        let site = site_at(k, k.x + (corner & 1), k.y + (corner >> 1));
        if site != NONE && has(at(k, site, FLAGS), SCRUBBED | PAPER_ALIGHT) {
            scent = 0;
        }
    }
    poke(k, address, select(scent, 0, scent < k.rules.least_scent && marks == 0));
    poke(k, address + MARKS, 0);
    poke(k, address + ARRIVING, 0);
    poke(k, address + CROWD, arriving);
    k.woken |= SCENT_AWAKE;
}
