//! Facts in real units, turned into the whole numbers that the kernels use.

use super::facts::Facts;
use super::materials::{Component, Ingredient, Pantry, colour};
use super::planes::*;
use super::scene::Probe;
use crate::error::{Result, bad, find_name};
use crate::gpu::shared_struct;
use crate::random::{FOR_SHEET, stream};

const TAGS: [&str; 15] = [
    "dye",
    "indicator",
    "fine",
    "sugar",
    "food",
    "sweet",
    "drink",
    "brown",
    "set",
    "fat",
    "molten",
    "grain",
    "meaty",
    "salty",
    "bad-for-dogs",
];

/// The version of the sheet's rules and data. Raise it with any change that alters a result, so that no sweep mixes
/// rows from before and after.
pub(crate) const RULES_VERSION: u32 = 2;

/// That of a file which does not say.
pub(crate) fn first_rules() -> u32 {
    1
}

pub(crate) fn tag_bits<S: AsRef<str>>(names: &[S]) -> Result<i32> {
    names.iter().try_fold(0, |bits, name| Ok(bits | 1 << find_name("tag", name.as_ref(), TAGS)?))
}

pub(crate) fn tag_names(bits: i32) -> Vec<&'static str> {
    (0..).zip(TAGS).filter(|(place, _)| bits >> place & 1 == 1).map(|(_, name)| name).collect()
}

shared_struct! {
    /// One sheet's constants. Temperatures are heats; rates are shares of `WHOLE` for each step; conductances are as
    /// in the plane; and "× 2ⁿ" marks other fixed points.
    struct Rules {
        seed: i32,
        probes: i32,
        /// The room, in 1/256 °C.
        room: i32,
        rest: i32,
        ceiling: i32,
        loss: i32,
        /// More conductance for each unit of heat, × 2²⁰.
        loss_growth: i32,
        plate: i32,
        plate_boiling: i32,
        flame_energy: i32,
        boils_at: i32,
        /// Energy for each mass, × 2¹⁶, as are all latent heats and heats of burning.
        boiling: i32,
        /// The same for water that must first be warmed from the room's temperature.
        flashing: i32,
        spreading: i32,
        wicking: i32,
        mixing: i32,
        pinning: i32,
        soak: i32,
        kept: i32,
        wet: i32,
        /// Mass in a step, × 2⁸.
        drying: i32,
        steaming: i32,
        /// Doublings for each kelvin, × 2¹⁶.
        steaming_growth: i32,
        dissolving: i32,
        escape: i32,
        /// Doublings for each step of pH, × 2¹⁶.
        alkaline_growth: i32,
        most_turning: i32,
        gas_share: i32,
        paper: i32,
        catches_at: i32,
        /// The front's advance in a step.
        front: i32,
        /// Mass in a step, × 2⁸.
        paper_burning: i32,
        pool_burning: i32,
        ember: i32,
        pool_above: i32,
        heat_kept: i32,
        buried: i32,
        flare: i32,
        ash: i32,
        ash_share: i32,
        alkali: i32,
        alkali_share: i32,
        /// Mass in a step at the smoke point, × 2⁸; doublings for each kelvin, × 2¹⁶; and smoke for each mass, × 2⁸.
        smoking: i32,
        smoking_growth: i32,
        smoke_thickness: i32,
        /// Mist for each mass of steam, × 2⁸.
        misting: i32,
        mist_burning: i32,
        thinnest_mist: i32,
        /// In 1/16 cells.
        billow: i32,
        spits_at: i32,
        /// The chance of a drop for each mass of steam, × 2²⁸, and its flight in 1/16 cells.
        spatter: i32,
        spatter_near: i32,
        spatter_far: i32,
        falling: i32,
        /// Mass in a step for each unit of wind above the threshold, × 2¹⁶.
        lifting: i32,
        barrier: i32,
        /// Cells, and air cells × 2⁸, crossed in a step for each unit of wind, × 2²⁸ and 2¹⁶.
        drift: i32,
        air_drift: i32,
        air_mixing: i32,
        /// For wind, haze and smell.
        air_fading: [i32; 3],
        scent_fading: i32,
        least_scent: i32,
        /// Ants' lengths are in `FINE` units, and their angles in `TURN` units for each step.
        ant_pace: i32,
        ant_reach: i32,
        ant_feeler: i32,
        ant_turn: i32,
        ant_wander: i32,
        ant_trail_wander: i32,
        ant_faint: i32,
        /// × 2¹².
        ant_by_ratio: i32,
        ant_pause: i32,
        /// Scent for the 64 marks of an ant coming home; the marks of one that is searching, or going out again; and
        /// their factor for rich food, × 2⁸.
        ant_laying: i32,
        ant_searching: i32,
        ant_returning: i32,
        ant_rich: i32,
        ant_homing: i32,
        ant_turning_back: i32,
        ant_skirting: i32,
        ant_crumb: i32,
        ant_door: i32,
        ant_length: i32,
        /// For all animals. The room itself is never too hot.
        too_hot: i32,
        /// The rise over a cell's side at 45°.
        cell_depth: i32,
    }
}

shared_struct! {
    /// One component's constants.
    struct Kind {
        plane: i32,
        tags: i32,
        /// For each mass, × 2¹⁶: depth, liquid held back, share of a blanket that puts out fire (of 2¹²), and smell.
        volume: i32,
        holds: i32,
        smothers: i32,
        smell: i32,
        /// For each mass, × 2²⁰.
        capacity: i32,
        conductance: i32,
        repose: i32,
        melts_into: i32,
        freezes_into: i32,
        melts_at: i32,
        melting: i32,
        turns_into: i32,
        turns_at: i32,
        turning: i32,
        turning_growth: i32,
        /// `TOP_PH` for a change that alkali does not hurry.
        own_ph: i32,
        dissolves_into: i32,
        /// Mass for each mass of water, × 2¹⁶.
        solubility: i32,
        acid: i32,
        charge: i32,
        /// Of this acid or of the salt that this dissolves into, for each mass, × 2¹⁶.
        ions: i32,
        /// For an acid: its curve, and the ions that stay dissolved as gas for each mass of solution, × 2¹⁶.
        curve_at: i32,
        gas_limit: i32,
        /// The same for free acid whose fumes are a danger.
        fumes_limit: i32,
        /// The step of pH below which any of that acid fumes.
        fumes_ph: i32,
        fermenting: i32,
        smokes_at: i32,
        lights_at: i32,
        catches_at: i32,
        burning: i32,
        lifts_at: i32,
        /// A powder's or a fat's self in the air, and the other way round.
        flies_as: i32,
        lands_as: i32,
        tint: i32,
        /// 256 at the mass that shows the tint fully, × 2¹⁶.
        strength: i32,
    }
}

/// All that one sheet's kernels read and never write.
#[derive(Clone)]
pub(crate) struct Tables {
    pub rules: Rules,
    /// By id.
    pub kinds: Vec<Kind>,
    pub curves: Vec<i32>,
}

/// What the conversions depend on.
pub(crate) struct Scales<'a> {
    pub pantry: &'a Pantry,
    pub facts: &'a Facts,
    pub cell_mm: f64,
    pub room_c: f64,
}

const DT_S: f64 = 1.0 / STEPS_A_SECOND as f64;

pub(crate) fn whole(value: f64) -> i32 {
    value.round().clamp((-HUGE).into(), HUGE.into()) as i32
}

fn fixed(value: f64, bits: i32) -> i32 {
    whole(libm::ldexp(value, bits))
}

fn share(value: f64) -> i32 {
    fixed(value.min(1.0), 28)
}

fn rate(per_s: f64) -> i32 {
    share(-libm::expm1(-per_s * DT_S))
}

fn per_mass(j_g: f64) -> i32 {
    fixed(j_g * ENERGY_PER_J_M2 / MASS_PER_G_M2, 16)
}

fn packed([r, g, b]: [u8; 3]) -> i32 {
    i32::from_le_bytes([r, g, b, 0])
}

impl Scales<'_> {
    pub fn heat(&self, celsius: f64) -> i32 {
        whole((celsius - self.room_c) * HEAT_PER_K)
    }

    /// Ions for each mass of an acid or a salt; 0 for anything else.
    pub fn ions_a_mass(&self, ingredient: &Ingredient) -> f64 {
        let weight = self.facts.find(&format!("{}.weight_g_mol", ingredient.name));
        weight.map_or(0.0, |weight| IONS_PER_MOL_M2 / MASS_PER_G_M2 / weight)
    }

    pub fn air_side(&self) -> i32 {
        whole(self.facts.get("air.cell_mm") / self.cell_mm).clamp(1, 64)
    }

    pub fn tables(&self, seed: u64, probes: &[Probe]) -> Result<Tables> {
        let mut curves = self.curves();
        for Probe { area, from, .. } in probes {
            let lengths_mm = [area.path_mm[0].x, area.path_mm[0].y, area.radius_mm];
            curves.push(*from);
            curves.extend(lengths_mm.map(|mm| whole(mm / self.cell_mm * f64::from(FINE))));
        }
        curves.resize(ACIDS_AT as usize, 0);
        let mut kinds = vec![Kind::default(); IDS as usize];
        for (plane, component) in (FIXED_PLANES..).zip(&self.pantry.components) {
            let kind = self.kind(component).map_err(|error| error.at(&component.name))?;
            kinds[component.id as usize] = Kind { plane, curve_at: curves.len() as i32, ..kind };
            if component.id / 32 == ION && component.id != CHARGE {
                curves.extend(self.acid_curve(component));
            }
        }
        Ok(Tables { rules: self.rules(seed, probes.len())?, kinds, curves })
    }

    fn rules(&self, seed: u64, probes: usize) -> Result<Rules> {
        let (cell, fact) = (self.cell_mm, |name| self.facts.get(name));
        let heat = |name| self.heat(fact(name));
        let depth = |name| whole(fact(name) * DEPTH_PER_MM);
        let mass = |name| whole(fact(name) * MASS_PER_G_M2);
        let mass_rate = |g_m2_s: f64| fixed(g_m2_s * MASS_PER_G_M2 * DT_S, 8);
        let conductance = |name| fact(name) * ENERGY_PER_J_M2 * DT_S * 256.0;
        // A cell has four faces, and may never give more than it has.
        let diffusion = |name, side_mm: f64, most: f64| share((fact(name) * DT_S / (side_mm * side_mm)).min(most));
        let angle = |rad: f64| whole(rad / std::f64::consts::TAU * f64::from(TURN));
        let length = |mm: f64| whole(mm / cell * f64::from(FINE));
        let scent = |share: f64| whole(share * f64::from(FULL_SCENT));
        let air_mm = cell * f64::from(self.air_side());
        let warming_j_g = fact("water.capacity_j_kg_k") / 1000.0 * (fact("water.boils_c") - self.room_c).max(0.0);
        let paper = &self.pantry.component("paper")?.row;
        let residue = |name: &Option<String>| {
            name.as_ref().map_or(Err(bad!("paper needs ash and alkali")), |name| self.pantry.id(name))
        };
        Ok(Rules {
            seed: stream(seed, FOR_SHEET, 0, 0)[0] as i32,
            probes: probes as i32,
            room: whole(self.room_c * HEAT_PER_K),
            rest: whole(fact("heat.rest_k") * HEAT_PER_K),
            ceiling: heat("heat.ceiling_c").max(0),
            loss: whole(conductance("heat.loss_w_m2_k")),
            loss_growth: fixed(conductance("heat.loss_growth_w_m2_k2") / HEAT_PER_K, 20),
            plate: whole(conductance("hotplate.contact_w_m2_k")),
            plate_boiling: whole(conductance("hotplate.boiling_contact_w_m2_k")),
            flame_energy: whole(fact("match.flux_w_m2") * ENERGY_PER_J_M2 * DT_S),
            boils_at: heat("water.boils_c"),
            boiling: per_mass(fact("water.boiling_j_g")),
            flashing: per_mass(fact("water.boiling_j_g") + warming_j_g),
            spreading: diffusion("liquid.spreading_mm2_s", cell, 0.2),
            wicking: diffusion("liquid.wicking_mm2_s", cell, 0.2),
            mixing: diffusion("liquid.mixing_mm2_s", cell, 0.02),
            pinning: depth("liquid.pinning_mm"),
            soak: depth("liquid.soak_mm"),
            kept: depth("liquid.kept_mm"),
            wet: mass("liquid.wet_g_m2"),
            drying: mass_rate(fact("liquid.drying_g_m2_s")),
            steaming: mass_rate(fact("liquid.steaming_g_m2_s")),
            steaming_growth: fixed(1.0 / fact("liquid.steaming_halving_k"), 16),
            dissolving: rate(fact("liquid.dissolving_per_s")),
            escape: rate(fact("fizz.escape_per_s")),
            alkaline_growth: fixed(libm::log2(fact("browning.alkaline_per_ph")) / f64::from(PH_STEPS), 16),
            most_turning: rate(fact("cooking.most_per_s")),
            gas_share: share(fact("fermenting.gas_share")),
            paper: mass("paper.weight_g_m2"),
            catches_at: heat("paper.catches_c"),
            front: fixed((fact("fire.front_mm_s") * DT_S / cell).min(1.0), 16).max(1),
            // A cell must outlast the front's way to the next one.
            paper_burning: mass_rate(
                fact("paper.weight_g_m2") * fact("fire.front_mm_s") / fact("fire.width_mm").max(2.0 * cell),
            )
            .max(1),
            pool_burning: mass_rate(fact("fire.pool_g_m2_s")),
            ember: heat("fire.ember_c"),
            pool_above: whole(fact("fire.pool_above_k") * HEAT_PER_K),
            heat_kept: share(fact("fire.kept_share")),
            buried: depth("fire.buried_mm"),
            flare: mass("fire.flare_g_m2"),
            ash: residue(&paper.ash)?,
            ash_share: share(fact("paper.ash_share")),
            alkali: residue(&paper.alkali)?,
            alkali_share: share(fact("paper.alkali_share")),
            smoking: mass_rate(fact("smoking.fat_g_m2_s")),
            smoking_growth: fixed(1.0 / fact("smoking.doubling_k"), 16),
            smoke_thickness: fixed(fact("smoking.thickness_times"), 8),
            misting: fixed(fact("mist.fat_times"), 8),
            mist_burning: rate(1.0 / fact("mist.life_s")),
            thinnest_mist: mass("mist.thinnest_g_m2"),
            billow: whole(16.0 * fact("mist.billow_mm") / cell),
            spits_at: heat("spatter.from_c"),
            spatter: share(cell * cell * 1e-3 / MASS_PER_G_M2 / fact("spatter.steam_a_drop_mg")),
            spatter_near: whole(16.0 * fact("spatter.near_mm") / cell),
            spatter_far: whole(16.0 * fact("spatter.far_mm") / cell),
            falling: rate(fact("dust.falling_per_s")),
            lifting: fixed(fact("dust.lifting_g_m2_s") * MASS_PER_G_M2 * DT_S / (100.0 * WIND_PER_MM_S), 16),
            barrier: mass("dust.barrier_g_m2"),
            drift: share(DT_S / cell / WIND_PER_MM_S),
            air_drift: fixed(256.0 * DT_S / air_mm / WIND_PER_MM_S, 16),
            air_mixing: diffusion("air.mixing_mm2_s", air_mm, 0.2),
            air_fading: ["air.wind_life_s", "air.haze_life_s", "air.smell_life_s"].map(|name| rate(1.0 / fact(name))),
            scent_fading: rate(1.0 / fact("scent.mean_life_s")),
            least_scent: scent(fact("scent.least_share")),
            ant_pace: length(fact("ant.speed_mm_s") * DT_S),
            ant_reach: length(fact("ant.reach_mm")),
            ant_feeler: angle(fact("ant.feeler_deg").to_radians()),
            ant_turn: angle(fact("ant.turn_rad_s") * DT_S),
            ant_wander: angle(fact("ant.wander_rad_s") * DT_S),
            ant_trail_wander: angle(fact("ant.wander_rad_s") * fact("ant.trail_wander_share") * DT_S),
            ant_faint: scent(fact("ant.faint_share")).max(1),
            ant_by_ratio: fixed(fact("ant.ratio_share"), 12),
            ant_pause: whole(fact("ant.feeling_pause_s") / DT_S),
            ant_laying: scent(
                (fact("ant.laying_share") * fact("ant.speed_mm_s") * DT_S / (4.0 * cell * cell)).min(1.0),
            ),
            ant_searching: fixed(fact("ant.searching_share"), 6),
            ant_returning: fixed(fact("ant.returning_share"), 6),
            ant_rich: fixed(1.0 + fact("ant.rich_share"), 8),
            ant_homing: angle(fact("ant.homing_rad_s") * DT_S),
            ant_turning_back: share(fact("ant.turning_back_share")),
            ant_skirting: whole(fact("ant.skirting_pause_s") / DT_S),
            ant_crumb: whole(fact("ant.crumb_mg") * 1e3 * MASS_PER_G_M2 / (cell * cell)).clamp(1, 1 << 22),
            ant_door: length(fact("ant.door_mm")).max(FINE),
            ant_length: length(2.0),
            too_hot: heat("animal.too_hot_c").max(whole(5.0 * HEAT_PER_K)),
            cell_depth: whole(cell * DEPTH_PER_MM),
        })
    }

    fn kind(&self, component: &Component) -> Result<Kind> {
        let (pantry, row, phase) = (self.pantry, &component.row, component.id / 32);
        let figure = |name| pantry.figure(self.facts, component, name);
        let need = |name| figure(name).ok_or_else(|| bad!("facts.toml has no {name} for it"));
        let id = |name: &Option<String>| name.as_ref().map_or(Ok(NONE), |name| pantry.id(name));
        let threshold = |name| figure(name).map_or(HUGE, |celsius| self.heat(celsius));
        let concentration = |name| figure(name).map_or(0, |molar| fixed(molar * IONS_PER_MOL_M2 / DEPTH_PER_MM, 16));
        let tags = tag_bits(&row.tags)?;
        let frozen = pantry.components.iter().find(|other| other.row.melts.as_ref() == Some(&component.name));
        let melting = |name| pantry.figure(self.facts, frozen.unwrap_or(component), name);
        let dissolved = row.dissolves.as_ref().map(|name| pantry.ingredient(name)).transpose()?;
        let mut kind = Kind {
            tags,
            holds: fixed(figure("holds_times").unwrap_or(0.0), 16),
            smothers: figure("smothers_g_m2").map_or(0, |g_m2| fixed(1.0 / (g_m2 * MASS_PER_G_M2), 28)),
            smell: fixed(figure("smell_share").unwrap_or(0.0) / 64.0, 16),
            repose: whole(
                libm::tan(figure("repose_deg").unwrap_or(45.0).min(80.0).to_radians()) * self.cell_mm * DEPTH_PER_MM,
            ),
            melts_into: id(&row.melts)?,
            freezes_into: frozen.map_or(NONE, |solid| solid.id),
            melts_at: melting("melts_c").map_or(HUGE, |celsius| self.heat(celsius)),
            melting: per_mass(melting("melting_j_g").unwrap_or(1.0)),
            turns_into: id(&row.turns)?,
            own_ph: figure("own_ph").map_or(TOP_PH, |ph| whole(ph * f64::from(PH_STEPS))),
            dissolves_into: dissolved.map_or(NONE, |into| into.id),
            acid: dissolved.and_then(|into| into.acid).unwrap_or(NONE),
            charge: dissolved.map_or(0, |into| into.charge),
            ions: fixed(
                dissolved.or(pantry.ingredient(&component.name).ok()).map_or(0.0, |it| self.ions_a_mass(it)),
                16,
            ),
            gas_limit: concentration("gas_molar"),
            fumes_limit: concentration("fumes_molar"),
            fumes_ph: figure("fumes_ph").map_or(0, |ph| whole(ph * f64::from(PH_STEPS)).clamp(0, TOP_PH)),
            smokes_at: threshold("smokes_c"),
            fermenting: rate(figure("fermenting_per_s").unwrap_or(0.0)),
            lights_at: threshold("lights_c"),
            catches_at: threshold("catches_c"),
            burning: figure("burning_j_g").map_or(0, per_mass),
            lifts_at: figure("lifts_mm_s").map_or(HUGE, |speed| whole(speed * WIND_PER_MM_S)),
            flies_as: pantry.id(&format!("{}-aloft", component.name)).unwrap_or(NONE),
            lands_as: if phase == ALOFT { id(&row.like)? } else { NONE },
            ..Kind::default()
        };
        // Ions are bookkeeping, and dust in the air is at the room's temperature.
        if phase != ION && phase != ALOFT {
            let (density, kg_m2) = (need("density_kg_m3")?, 1e-3 / MASS_PER_G_M2);
            let capacity = need("capacity_j_kg_k")? * kg_m2 * ENERGY_PER_J_M2;
            let conductance = need("conductivity_w_m_k")? * kg_m2 / density * DT_S * ENERGY_PER_J_M2
                / (self.cell_mm * self.cell_mm * 1e-6);
            kind.volume = fixed(1000.0 / density, 16);
            kind.capacity = fixed(16.0 * capacity, 20);
            // Capped so that conduction and flow together never take more heat than a cell has.
            kind.conductance = fixed(256.0 * conductance.min(capacity / 36.0), 20);
        }
        if row.turns.is_some() {
            kind.turns_at = self.heat(need("turns_c")?);
            kind.turning = rate(need("turning_per_s")?);
            kind.turning_growth = fixed(libm::log2(need("turning_per_k")?), 16);
        }
        if dissolved.is_some() {
            kind.solubility = fixed(need("solubility_times")?, 16);
        }
        if let Some((tint, g_m2)) = &row.look {
            (kind.tint, kind.strength) = (packed(colour(tint)?), fixed(256.0 / (g_m2 * MASS_PER_G_M2), 16).max(1));
        }
        Ok(kind)
    }

    fn curves(&self) -> Vec<i32> {
        let fact = |name: &str| self.facts.get(&format!("fermenting.{name}"));
        let vigours = [
            (fact("from_c"), 0.0),
            (fact("best_c"), 1.0),
            (fact("suffers_c"), fact("suffering_share")),
            (fact("idle_c"), 0.0),
        ];
        let channel =
            |c: usize| self.pantry.indicator.iter().map(|(ph, rgb)| (*ph, f64::from(rgb[c]))).collect::<Vec<_>>();
        let channels = [0, 1, 2].map(channel);
        let table = |count: i32| (0..count).map(f64::from);
        let phs = || table(TOP_PH + 1).map(|step| step / f64::from(PH_STEPS));
        (table(256).map(|n| fixed(libm::exp2(n / 256.0), 16)))
            .chain(table(1024).map(|n| fixed(libm::sin(n / 1024.0 * std::f64::consts::TAU), 14)))
            .chain(table(256).map(|n| fixed(-libm::log2(n.max(1.0) / 255.0), 8)))
            .chain(table(256).map(|n| packed(crate::plot::perceptual(n as f32 / 255.0))))
            .chain(table(128).map(|celsius| share(along(&vigours, celsius))))
            .chain(phs().map(|ph| fixed(libm::exp10(-ph) * IONS_PER_MOL_M2 / DEPTH_PER_MM, 28)))
            .chain(phs().map(|ph| packed(channels.each_ref().map(|points| along(points, ph).round() as u8))))
            .collect()
    }

    /// The protons that one molecule has given up on average, at each step of pH.
    fn acid_curve(&self, acid: &Component) -> impl Iterator<Item = i32> + use<> {
        let pkas: Vec<f64> = (1..=3).map_while(|n| self.facts.find(&format!("{}.pka{n}_ph", acid.name))).collect();
        (0..=TOP_PH).map(move |step| {
            let (mut weight, mut weights, mut given) = (1.0, 1.0, 0.0);
            for (protons, pka) in (1..).zip(&pkas) {
                weight *= libm::exp10(f64::from(step) / f64::from(PH_STEPS) - pka);
                weights += weight;
                given += f64::from(protons) * weight;
            }
            fixed(given / weights, 28)
        })
    }
}

/// Straight lines through `points`, level beyond their ends.
fn along(points: &[(f64, f64)], x: f64) -> f64 {
    match points.iter().position(|point| point.0 > x) {
        None => points.last().map_or(0.0, |last| last.1),
        Some(0) => points[0].1,
        Some(n) => {
            points[n - 1].1 + (points[n].1 - points[n - 1].1) * (x - points[n - 1].0) / (points[n].0 - points[n - 1].0)
        }
    }
}
