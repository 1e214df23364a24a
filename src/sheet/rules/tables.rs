//! All that one sheet's rules read and never write.

use super::Params;
use crate::error::Result;
use crate::random::{FOR_SHEET, stream};
use crate::sheet::data::curves::curves;
use crate::sheet::data::properties::{Properties, properties};
use crate::sheet::layout::*;
use crate::sheet::scene::stamps::Surface;
use crate::sheet::scene::{Probe, Scene};

#[derive(Clone)]
pub(crate) struct Tables {
    pub params: Params,
    /// By id.
    pub properties: Vec<Properties>,
    pub curves: Vec<i32>,
}

impl Tables {
    /// From the scene's facts as they now are.
    pub fn of(scene: &Scene) -> Result<Self> {
        let units = scene.units();
        let mut curves = curves(&units);
        let probe_list = curves[PROBE_LIST.0 as usize..].chunks_mut(PROBE_WORDS as usize);
        for (words, Probe { area, from, .. }) in probe_list.zip(&scene.probes) {
            words[PROBE_FROM as usize] = *from;
            words[PROBE_X as usize] = units.subcells(area.path_mm[0].x);
            words[PROBE_Y as usize] = units.subcells(area.path_mm[0].y);
            words[PROBE_RADIUS as usize] = units.subcells(area.radius_mm);
        }
        let seed = stream(scene.seed, FOR_SHEET, 0, 0)[0] as i32;
        let properties = properties(&units)?;
        let params = Params::new(&units, seed, scene.probes.len() as i32)?;
        Ok(Self {
            params,
            properties,
            curves,
        })
    }

    pub fn surface<'a>(&'a self, scene: &'a Scene, grid: &'a Grid, number: i32) -> Surface<'a> {
        Surface {
            scene,
            properties: &self.properties,
            grid,
            number,
        }
    }

    pub fn of_component(&self, id: Id) -> &Properties {
        &self.properties[id as usize]
    }

    pub fn curve(&self, curve: Curve, length: i32) -> &[i32] {
        &self.curves[curve.0 as usize..][..length as usize]
    }
}
