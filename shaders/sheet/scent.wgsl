// Twin: src/sheet/layers/scent.rs, which has the reasons.

fn fade() {
    let address = scent_at(here.x, here.y);
    let marks = peek(address + SCENTS);
    var scent = peek(address);
    if scent == 0 && marks == 0 {
        return;
    }
    scent -= portion(scent, rules[here.sheet].scent_fading, luck(23));
    scent = min(scent + scale(2 * marks, rules[here.sheet].ant_laying, 1), FULL_SCENT);
    for (var corner = 0; corner < 4; corner++) {
        let site = site_at(here.x + (corner & 1), here.y + (corner >> 1));
        if site != NONE && has(at(site, FLAGS), SCRUBBED | PAPER_ALIGHT) {
            scent = 0;
        }
    }
    poke(address, select(scent, 0, scent < rules[here.sheet].least_scent && marks == 0));
    poke(address + SCENTS, 0);
    here.woken |= SCENT_AWAKE;
}
