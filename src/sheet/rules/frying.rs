//! What hot fat sends into the air: smoke, drops that steam throws, and the mist of a fireball.
//! The amounts are tuned, and not measured.

use super::matter::{add, lose_energy, phase_of, remove, sensible_heat, temperature_now};
use super::numerics::{cosine, direction_of, dither, doubled, sine, slow_flux};
use super::prelude::*;
use super::signals::{announce, give_off};
use super::transport::throw_to;

layer! {
    params FryingParams(units) {
        /// At the smoke point, and its doublings for each kelvin, × 2¹⁶.
        smoking = mass_flux(units.fact("smoking.fat_g_m2_s"));
        smoking_growth = units.growth("smoking.doubling_k");
        /// Smoke for each unit of mass, × 2⁸.
        smoke_thickness = fixed(units.fact("smoking.thickness_times"), 8);
        spits_at = units.temperature("spatter.from_c");
        /// The chance of a drop, for each unit of steam.
        drop_chance = {
            let unit_mg = units.cell_mm * units.cell_mm * 1e-3 / MASS_PER_G_M2;
            share(unit_mg / units.fact("spatter.steam_a_drop_mg"))
        };
        /// A drop's flight, in 1/16 cells.
        nearest_drop = whole(16.0 * units.fact("spatter.near_mm") / units.cell_mm);
        furthest_drop = whole(16.0 * units.fact("spatter.far_mm") / units.cell_mm);
        /// Mist for each unit of steam, × 2⁸.
        misting = fixed(units.fact("mist.fat_times"), 8);
        mist_burning = rate(1.0 / units.fact("mist.life_s"));
        thinnest_mist = units.mass("mist.thinnest_g_m2");
        /// In 1/16 cells, for each doubling of the mist.
        billow = whole(16.0 * units.fact("mist.billow_mm") / units.cell_mm);
    }
    streams {
        STREAM_DROP = 16;
        /// For the angle and for the distance.
        STREAM_DROP_FLIGHT[2] = 17;
        STREAM_SMOKING = 26;
        STREAM_BILLOWING[2] = 27;
    }
}

/// Whether a component is droplets of fat in the air.
pub(super) fn is_mist(sheet: &SheetData, id: Id) -> bool {
    let cloud = properties(sheet, id);
    return phase_of(cloud.lands_as) == FAT;
}

/// Above its smoke point a fat breaks down, twice as fast for each fixed rise in temperature, but
/// never faster than it would burn.
pub(super) fn smoke(cell: &mut Cell) {
    let params = cell.params;
    for id in components(held(cell, FAT), FAT) {
        let fat = properties(cell, id);
        let excess = temperature_now(cell) - fat.smoke_point;
        if excess < -params.heat.dead_band || amount(cell, id) == 0 {
            continue;
        }
        let doublings = mul_shift(excess, params.frying.smoking_growth, 16);
        let hurried = doubled(cell, params.frying.smoking, doublings);
        let flux = min(hurried, params.fire.pool_burning);
        let smoking = slow_flux(cell, flux, STREAM_SMOKING);
        let mass = min(smoking, amount(cell, id));
        remove(cell, id, mass);
        let smoke = mul_shift(mass, params.frying.smoke_thickness, 8);
        give_off(cell, SMOKE_SOURCE, min(smoke, MAX_PUFF));
    }
}

/// A distance from `near` to `far`, with any as likely as any other.
fn scattered_reach(cell: &Cell, near: i32, far: i32, stream: Stream) -> i32 {
    return near + mul_shift(far - near, dither(cell, stream + 1), 28);
}

/// The column and the row that lie `reach` sixteenths of a cell away, in a random direction.
fn scattered_x(cell: &Cell, reach: i32, stream: Stream) -> i32 {
    let direction = direction_of(cell, dither(cell, stream) >> 12);
    return cell.x + ((cosine(direction, reach) + 8) >> 4);
}

fn scattered_y(cell: &Cell, reach: i32, stream: Stream) -> i32 {
    let direction = direction_of(cell, dither(cell, stream) >> 12);
    return cell.y + ((sine(direction, reach) + 8) >> 4);
}

fn throw_drop(cell: &mut Cell, id: Id, temperature: i32, is_alight: bool) {
    let params = cell.params;
    let near = params.frying.nearest_drop;
    let reach = scattered_reach(cell, near, params.frying.furthest_drop, STREAM_DROP_FLIGHT);
    let x = scattered_x(cell, reach, STREAM_DROP_FLIGHT);
    let y = scattered_y(cell, reach, STREAM_DROP_FLIGHT);
    let thrown = min(amount(cell, id) / 2, 1 << 17);
    throw_to(cell, x, y, id, thrown, temperature, is_alight);
    announce(cell, SPATTER);
}

/// Mist, like all that is aloft, is at the room's temperature, so its heat leaves.
fn blow_mist(cell: &mut Cell, id: Id, steam: i32, temperature: i32) {
    let params = cell.params;
    let fat = properties(cell, id);
    let available = min(amount(cell, id) / 2, MAX_THROWN_MASS);
    let mass = min(mul_shift(steam, params.frying.misting, 8), available);
    lose_energy(cell, sensible_heat(cell, id, mass, temperature));
    add(cell, id, -mass);
    add(cell, fat.flies_as, mass);
    announce(cell, SPATTER);
}

/// Steam takes 1,700 times the room of its water, so where it bursts through hot or burning fat it
/// throws drops. Into a flame it also blows a mist, which burns above the sheet, where no water can
/// cool it.
pub(super) fn spatter(cell: &mut Cell, steam: i32) {
    let params = cell.params;
    let in_flame = has(cell.flags, OPEN_FLAME | BY_OPEN_FLAME);
    let is_hot = in_flame || load(cell, TEMPERATURE) >= params.frying.spits_at;
    if held(cell, FAT) == 0 || !is_hot || has(cell.flags, UNDER_LID | COVERED) {
        return;
    }
    // The fat has given the steam its heat, but has not yet mixed with any cold water that is left.
    let temperature = max(temperature_now(cell), params.vapour.boiling_point);
    let throws = share_of(steam, params.frying.drop_chance, dither(cell, STREAM_DROP)) != 0;
    for id in components(held(cell, FAT), FAT) {
        let fat = properties(cell, id);
        let is_alight = in_flame && fat.flies_as != NONE;
        if throws {
            throw_drop(cell, id, temperature, is_alight);
        }
        if is_alight {
            blow_mist(cell, id, steam, temperature);
        }
    }
}

/// Burning mist swells with its own heat. Half of it is thrown on, the further the thicker it is,
/// until it is too thin to share. So a fireball's size follows the mass of the fat, and not the
/// size of the pan.
pub(super) fn billow(cell: &mut Cell, id: Id) {
    let params = cell.params;
    let mist = amount(cell, id);
    if mist < 2 * params.frying.thinnest_mist {
        return;
    }
    let doublings = bit_length(mist) - bit_length(params.frying.thinnest_mist);
    let reach = scattered_reach(cell, 0, params.frying.billow * doublings, STREAM_BILLOWING);
    let x = scattered_x(cell, reach, STREAM_BILLOWING);
    let y = scattered_y(cell, reach, STREAM_BILLOWING);
    let thrown = min(mist / 2, MAX_THROWN_MASS);
    throw_to(cell, x, y, id, thrown, ROOM_TEMPERATURE, true);
}
