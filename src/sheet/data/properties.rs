//! Each component's constants, as kernels read them.

use super::acids::Acid;
use super::curves;
use super::materials::{Component, Ingredient};
use super::rows::colour;
use super::tags::tag_bits;
use super::units::{
    Units, fixed, molar_energy, packed, rate, share, specific_energy, thickening, whole,
};
use crate::error::{Result, bad};
use crate::gpu::shared_struct;
use crate::sheet::layout::*;

shared_struct! {
    /// Rates are shares of `UNITY` for each step, and "× 2ⁿ" marks other fixed points. A threshold
    /// that is never reached is `SATURATED`.
    struct Properties {
        /// A device that leaves out unused planes has another; `place` is the same everywhere.
        plane: Plane,
        /// In the catalogue.
        place: i32,
        tags: i32,

        // For each unit of mass, × 2¹⁶.
        volume: i32,
        /// Liquid that it keeps from flowing.
        retention: i32,
        /// Its part in a blanket that puts out fire, where a whole one is 2¹².
        smothering: i32,
        smell: i32,
        heat_of_fusion: i32,
        heat_of_combustion: i32,
        heat_of_turning: i32,
        /// What dissolving takes, or gives if it is negative. An acid has that of its gas.
        heat_of_solution: i32,
        /// Its part in the plane of this name, once it is dissolved.
        antifreeze: i32,

        // For each unit of mass, × 2²⁰, in the units of the planes of these names.
        capacity: i32,
        conductance: i32,

        /// Its viscosity in doublings of 1 mm²/s, × 2⁸.
        thickening: i32,
        /// The water that a unit of it makes fully soapy, × 2⁸.
        lathering: i32,

        /// The rise over one cell at its angle of repose.
        repose: i32,
        lifts_at: i32,
        /// A powder's or a fat's self in the air, and the other way round.
        flies_as: Id,
        lands_as: Id,

        melts_into: Id,
        freezes_into: Id,
        melting_point: i32,

        turns_into: Id,
        turns_at: i32,
        /// The rate at `turns_at`, and its doublings for each kelvin, × 2¹⁶.
        turning: i32,
        turning_growth: i32,
        /// The pH above which alkali hurries it.
        own_ph: i32,
        /// The shares of what turns that leave as steam, CO₂ and smoke.
        steam_yield: i32,
        gas_yield: i32,
        smoke_yield: i32,

        /// What acid or bleach makes of a solute: below this pH, or at this rate for each mol/L.
        denatures_into: Id,
        curdles_ph: i32,
        bleaching: i32,

        dissolves_into: Id,
        /// The powders that can come out of this solute or acid, as a mask.
        crystals: i32,
        /// Of the salt that it dissolves into: the acid, and the cations' charge for each of that.
        acid: Id,
        charge: i32,
        /// Of this acid or that salt, for each unit of mass, × 2¹⁶.
        ions: i32,

        /// `BOUND_HEAT` for each of that salt's ions, × 2²⁸; an acid has that of its last form.
        bound_heat: i32,
        /// An acid's mass for each of its ions, × 2²⁸.
        weight: i32,

        /// A powder's solubility; or the protons that an acid has given up, and then its heat.
        curve: Curve,
        /// How much more readily than water an acid evaporates, and how well it bleaches, × 2¹⁶.
        volatility: i32,
        bleaches: i32,
        /// Free acid for each unit of solution, × 2¹⁶: above the first it fizzes off, and above the
        /// second its fumes are a danger. 0 is never.
        gas_limit: i32,
        fumes_limit: i32,
        /// The pH below which any of it fumes.
        fumes_ph: i32,
        /// The sugar that it eats at its best, by its own mass.
        fermenting: i32,

        smoke_point: i32,
        /// From here a flame lights it.
        fire_point: i32,
        autoignition: i32,

        tint: i32,
        /// An indicator's tint at each pH.
        colours: Curve,
        /// 256 at the mass that shows the tint fully, × 2¹⁶.
        tint_strength: i32,
    }
}

/// Those of every component, by id.
pub(crate) fn properties(units: &Units) -> Result<Vec<Properties>> {
    let mut all = vec![Properties::default(); IDS as usize];
    let mut next_curve = Curve(FIXED_CURVE_WORDS);
    for component in &units.catalogue.components {
        let reader = Reader { units, component };
        let found = reader
            .properties()
            .map_err(|error| error.at(&component.name))?;
        all[component.id as usize] = Properties {
            curve: next_curve,
            colours: if component.row.colours.is_empty() {
                INDICATOR_COLOURS
            } else {
                next_curve
            },
            ..found
        };
        next_curve = next_curve + curves::length_of(component);
    }
    for place in 0..IDS_PER_PHASE {
        let powder = all[(IDS_PER_PHASE * POWDER + place) as usize];
        if powder.tags & IS_CRYSTAL != 0 {
            let dissolved = if powder.acid == NONE {
                powder.dissolves_into
            } else {
                powder.acid
            };
            all[dissolved as usize].crystals |= 1 << place;
        }
    }
    Ok(all)
}

/// Looks up one component's figures.
struct Reader<'a> {
    units: &'a Units<'a>,
    component: &'a Component,
}

impl Reader<'_> {
    fn figure(&self, name: &str) -> Option<f64> {
        self.units
            .catalogue
            .figure(self.units.facts, self.component, name)
    }

    fn needed(&self, name: &str) -> Result<f64> {
        self.figure(name).ok_or_else(|| bad!("it needs {name}"))
    }

    fn id(&self, name: &Option<String>) -> Result<Id> {
        name.as_ref()
            .map_or(Ok(NONE), |name| self.units.catalogue.id(name))
    }

    fn threshold(&self, name: &str) -> i32 {
        self.figure(name)
            .map_or(SATURATED, |celsius| self.units.of_celsius(celsius))
    }

    fn concentration(&self, name: &str) -> i32 {
        self.figure(name)
            .map_or(0, |molar| fixed(molar * IONS_PER_MOL_M2 / DEPTH_PER_MM, 16))
    }

    fn lathering(&self) -> i32 {
        let as_ion = self
            .figure("lathers_molar")
            .map(|molar| molar * IONS_PER_MOL_M2 / DEPTH_PER_MM);
        let for_each_of_water = as_ion.or(self.figure("lathers_share"));
        for_each_of_water.map_or(0, |strength| fixed(1.0 / strength.max(1e-6), 8))
    }

    fn ph(&self, name: &str) -> Option<i32> {
        self.figure(name)
            .map(|ph| whole(ph * f64::from(STEPS_PER_PH)))
    }

    fn properties(&self) -> Result<Properties> {
        let Self { units, component } = *self;
        let slope = libm::tan(
            self.figure("repose_deg")
                .unwrap_or(45.0)
                .min(80.0)
                .to_radians(),
        );
        let smothering = |g_m2| fixed(1.0 / (g_m2 * MASS_PER_G_M2), 28);
        let mut properties = Properties {
            plane: component.plane,
            place: component.plane.0 - FIXED_PLANES,
            tags: tag_bits(&component.row.tags)?,
            retention: fixed(self.figure("holds_times").unwrap_or(0.0), 16),
            smothering: self.figure("smothers_g_m2").map_or(0, smothering),
            smell: fixed(self.figure("smell_share").unwrap_or(0.0) / 64.0, 16),
            heat_of_combustion: self.figure("burning_j_g").map_or(0, specific_energy),
            thickening: self.figure("viscosity_mm2_s").map_or(0, thickening),
            lathering: self.lathering(),
            repose: whole(slope * units.cell_mm * DEPTH_PER_MM),
            lifts_at: self
                .figure("lifts_mm_s")
                .map_or(SATURATED, |mm_s| whole(mm_s * WIND_PER_MM_S)),
            flies_as: units
                .catalogue
                .id(&format!("{}-aloft", component.name))
                .unwrap_or(NONE),
            lands_as: if component.phase() == ALOFT {
                self.id(&component.row.like)?
            } else {
                NONE
            },
            gas_limit: self.concentration("gas_molar"),
            fumes_limit: self.concentration("fumes_molar"),
            fumes_ph: self.ph("fumes_ph").map_or(0, |ph| ph.clamp(0, MAX_PH)),
            fermenting: rate(self.figure("fermenting_per_s").unwrap_or(0.0)),
            denatures_into: self.id(&component.row.denatures)?,
            curdles_ph: self.ph("curdles_ph").unwrap_or(0),
            bleaching: rate(self.figure("bleaching_per_s").unwrap_or(0.0)),
            volatility: fixed(self.figure("volatility_times").unwrap_or(0.0), 16),
            bleaches: fixed(self.figure("bleaches_times").unwrap_or(0.0), 16),
            heat_of_solution: self
                .figure("heat_of_solution_j_g")
                .map_or(0, specific_energy),
            smoke_point: self.threshold("smokes_c"),
            fire_point: self.threshold("lights_c"),
            autoignition: self.threshold("catches_c"),
            ..Properties::default()
        };
        self.read_bulk(&mut properties)?;
        self.read_melting(&mut properties)?;
        self.read_turning(&mut properties)?;
        self.read_dissolving(&mut properties)?;
        if let Some((tint, g_m2)) = &component.row.look {
            properties.tint = packed(colour(tint)?);
            properties.tint_strength = fixed(256.0 / (g_m2 * MASS_PER_G_M2), 16).max(1);
        }
        Ok(properties)
    }

    fn read_bulk(&self, properties: &mut Properties) -> Result<()> {
        // Ions are bookkeeping, and what is in the air is at the room's temperature.
        if [ION, ALOFT].contains(&self.component.phase()) {
            return Ok(());
        }
        let density = self.needed("density_kg_m3")?;
        let kg_m2 = 1e-3 / MASS_PER_G_M2;
        let cell_m2 = self.units.cell_mm * self.units.cell_mm * 1e-6;
        let capacity = self.needed("capacity_j_kg_k")? * kg_m2 * ENERGY_PER_J_M2;
        let conductance =
            self.needed("conductivity_w_m_k")? * kg_m2 / density * DT_S * ENERGY_PER_J_M2 / cell_m2;
        properties.volume = fixed(1000.0 / density, 16);
        properties.capacity = fixed(16.0 * capacity, 20);
        // Capped so that conduction and flow together never take more heat than a cell has.
        properties.conductance = fixed(256.0 * conductance.min(capacity / 36.0), 20);
        Ok(())
    }

    /// A solid and its liquid share the solid's figures.
    fn read_melting(&self, properties: &mut Properties) -> Result<()> {
        let melts_into_this =
            |other: &&Component| other.row.melts.as_ref() == Some(&self.component.name);
        let frozen = self.units.catalogue.components.iter().find(melts_into_this);
        let solid = Reader {
            component: frozen.unwrap_or(self.component),
            ..*self
        };
        properties.melts_into = self.id(&self.component.row.melts)?;
        properties.freezes_into = frozen.map_or(NONE, |frozen| frozen.id);
        properties.melting_point = solid.threshold("melts_c");
        properties.heat_of_fusion = specific_energy(solid.figure("melting_j_g").unwrap_or(1.0));
        Ok(())
    }

    /// What it lacks comes from the tables `charring`, if that is what it does, and `cooking`.
    fn read_turning(&self, properties: &mut Properties) -> Result<()> {
        properties.turns_into = self.id(&self.component.row.turns)?;
        properties.own_ph = self.ph("own_ph").unwrap_or(MAX_PH);
        let Some(product) = &self.component.row.turns else {
            return Ok(());
        };
        let Units {
            catalogue, facts, ..
        } = self.units;
        let chars = tag_bits(&catalogue.component(product)?.row.tags)? & IS_CHARRED != 0;
        let figure = |name: &str| {
            let usual = |table: &str| facts.find(&format!("{table}.{name}"));
            self.figure(name)
                .or(usual("charring").filter(|_| chars))
                .or(usual("cooking"))
        };
        let needed = |name| figure(name).map_or_else(|| self.needed(name), Ok);
        let or_none = |name| figure(name).unwrap_or(0.0);
        properties.turns_at = self.units.of_celsius(needed("turns_c")?);
        properties.turning = rate(needed("turning_per_s")?);
        properties.turning_growth = fixed(libm::log2(needed("turning_per_k")?), 16);
        properties.steam_yield = share(or_none("steam_share"));
        properties.gas_yield = share(or_none("co2_share"));
        properties.smoke_yield = share(or_none("smoke_share"));
        let for_steam = or_none("steam_share") * self.units.fact("water.boiling_j_g");
        properties.heat_of_turning = specific_energy(for_steam + or_none("turning_j_g"));
        Ok(())
    }

    /// The moles of particles that a gram makes in solution.
    fn particles_mol_g(&self, dissolved: &Ingredient) -> f64 {
        let Units {
            catalogue, facts, ..
        } = self.units;
        let Ok(solute) = catalogue.component(&dissolved.name) else {
            let moles = self.units.ions_per_mass(dissolved) * MASS_PER_G_M2 / IONS_PER_MOL_M2;
            return moles * f64::from(1 + dissolved.charge);
        };
        let figure = |name| catalogue.figure(facts, solute, name);
        figure("weight_g_mol").map_or(0.0, |weight| {
            figure("particles_times").unwrap_or(1.0) / weight
        })
    }

    /// A powder has the figures of what it dissolves into, and a solute or an acid its own.
    fn read_dissolving(&self, properties: &mut Properties) -> Result<()> {
        let Self { units, component } = *self;
        let into = component.row.dissolves.as_ref();
        let into = into
            .map(|name| units.catalogue.ingredient(name))
            .transpose()?;
        properties.dissolves_into = into.map_or(NONE, |into| into.id);
        properties.acid = into.and_then(|into| into.acid).unwrap_or(NONE);
        properties.charge = into.map_or(0, |into| into.charge);
        // Only a salt that has an acid can be told from the other minerals again.
        if into.is_none_or(|into| into.acid.is_some() != (into.charge > 0)) {
            properties.tags &= !IS_CRYSTAL;
        }
        if into.is_some() {
            self.needed("solubility_times")?;
        }
        let Some(dissolved) = into.or_else(|| units.catalogue.find_ingredient(&component.name))
        else {
            return Ok(());
        };
        let ions = units.ions_per_mass(dissolved);
        properties.ions = fixed(ions, 16);
        properties.antifreeze = fixed(
            self.particles_mol_g(dissolved) * units.antifreeze_g_mol(),
            16,
        );
        if component.is_acid() {
            properties.weight = share(1.0 / ions);
        }
        properties.bound_heat = molar_energy(match dissolved.acid {
            Some(id) => {
                let acid = Acid::named(units.facts, &units.catalogue.by_id(id).name);
                acid.heat_of_form(if component.is_acid() {
                    usize::MAX
                } else {
                    dissolved.charge as usize
                })
            }
            None => f64::from(dissolved.charge) * units.fact("water.neutralising_kj_mol"),
        });
        Ok(())
    }
}
