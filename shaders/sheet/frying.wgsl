// What hot fat sends into the air: smoke, drops that steam throws, and the mist of a fireball.
// The amounts are tuned, and not measured.

// Whether a component is droplets of fat in the air.
fn is_mist(id: Id) -> bool {
    let cloud = &tables[sheet.number].properties[id];
    return phase_of(cloud.lands_as) == FAT;
}

// Above its smoke point a fat breaks down, twice as fast for each fixed rise in temperature, but
// never faster than it would burn.
fn smoke() {
    let params = &tables[sheet.number].params;
    for (var rest = held(FAT); rest != 0; rest &= rest - 1) {
        let id = first_component(rest, FAT);
        let fat = &tables[sheet.number].properties[id];
        let excess = temperature_now() - fat.smoke_point;
        if excess < -params.heat.dead_band || amount(id) == 0 {
            continue;
        }
        let doublings = mul_shift(excess, params.frying.smoking_growth, 16);
        let hurried = doubled(params.frying.smoking, doublings);
        let flux = min(hurried, params.fire.pool_burning);
        let smoking = slow_flux(flux, STREAM_SMOKING);
        let mass = min(smoking, amount(id));
        remove(id, mass);
        let smoke = mul_shift(mass, params.frying.smoke_thickness, 8);
        give_off(SMOKE_SOURCE, min(smoke, MAX_PUFF));
    }
}

// A distance from `near` to `far`, with any as likely as any other.
fn scattered_reach(near: i32, far: i32, stream: Stream) -> i32 {
    return near + mul_shift(far - near, dither(stream + 1), 28);
}

// The column and the row that lie `reach` sixteenths of a cell away, in a random direction.
fn scattered_x(reach: i32, stream: Stream) -> i32 {
    let direction = direction_of(dither(stream) >> 12);
    return cell.x + ((cosine(direction, reach) + 8) >> 4);
}

fn scattered_y(reach: i32, stream: Stream) -> i32 {
    let direction = direction_of(dither(stream) >> 12);
    return cell.y + ((sine(direction, reach) + 8) >> 4);
}

fn throw_drop(id: Id, temperature: i32, is_alight: bool) {
    let params = &tables[sheet.number].params;
    let near = params.frying.nearest_drop;
    let reach = scattered_reach(near, params.frying.furthest_drop, STREAM_DROP_FLIGHT);
    let x = scattered_x(reach, STREAM_DROP_FLIGHT);
    let y = scattered_y(reach, STREAM_DROP_FLIGHT);
    let thrown = min(amount(id) / 2, 1 << 17);
    throw_to(x, y, id, thrown, temperature, is_alight);
    announce(SPATTER);
}

// Mist, like all that is aloft, is at the room's temperature, so its heat leaves.
fn blow_mist(id: Id, steam: i32, temperature: i32) {
    let params = &tables[sheet.number].params;
    let fat = &tables[sheet.number].properties[id];
    let available = min(amount(id) / 2, MAX_THROWN_MASS);
    let mass = min(mul_shift(steam, params.frying.misting, 8), available);
    lose_energy(sensible_heat(id, mass, temperature));
    add(id, -mass);
    add(fat.flies_as, mass);
    announce(SPATTER);
}

// Steam takes 1,700 times the room of its water, so where it bursts through hot or burning fat it
// throws drops. Into a flame it also blows a mist, which burns above the sheet, where no water can
// cool it.
fn spatter(steam: i32) {
    let params = &tables[sheet.number].params;
    let in_flame = has(cell.flags, OPEN_FLAME | BY_OPEN_FLAME);
    let is_hot = in_flame || load(TEMPERATURE) >= params.frying.spits_at;
    if held(FAT) == 0 || !is_hot || has(cell.flags, UNDER_LID | COVERED) {
        return;
    }
    // The fat has given the steam its heat, but has not yet mixed with any cold water that is left.
    let temperature = max(temperature_now(), params.vapour.boiling_point);
    let throws = share_of(steam, params.frying.drop_chance, dither(STREAM_DROP)) != 0;
    for (var rest = held(FAT); rest != 0; rest &= rest - 1) {
        let id = first_component(rest, FAT);
        let fat = &tables[sheet.number].properties[id];
        let is_alight = in_flame && fat.flies_as != NONE;
        if throws {
            throw_drop(id, temperature, is_alight);
        }
        if is_alight {
            blow_mist(id, steam, temperature);
        }
    }
}

// Burning mist swells with its own heat. Half of it is thrown on, the further the thicker it is,
// until it is too thin to share. So a fireball's size follows the mass of the fat, and not the
// size of the pan.
fn billow(id: Id) {
    let params = &tables[sheet.number].params;
    let mist = amount(id);
    if mist < 2 * params.frying.thinnest_mist {
        return;
    }
    let doublings = bit_length(mist) - bit_length(params.frying.thinnest_mist);
    let reach = scattered_reach(0, params.frying.billow * doublings, STREAM_BILLOWING);
    let x = scattered_x(reach, STREAM_BILLOWING);
    let y = scattered_y(reach, STREAM_BILLOWING);
    let thrown = min(mist / 2, MAX_THROWN_MASS);
    throw_to(x, y, id, thrown, ROOM_TEMPERATURE, true);
}
