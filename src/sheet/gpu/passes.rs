//! The kernels of `shaders/sheet/passes.wgsl`, what each binds, and their order in a step.

use std::collections::HashMap;

use super::OnGpu;
use super::air::{self, AirDispatch, AirPass};
use super::bindings::*;
use super::queues::*;
use crate::error::Result;
use crate::gpu::{Access, Kernel, UNIFORM_SLOT_BYTES};
use crate::sheet::scene::stamps::Stamp;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    Stamp,
    Air(AirPass),
    Schedule,
    ConductInMetal,
    WarmMetal,
    FlowHeat,
    FlowMatter,
    SettleBare,
    Settle,
    Ant,
    Sense,
    Survey,
    Paint,
}

impl Pass {
    /// Besides the air's.
    pub const OF_EVERY_STEP: [Self; 8] = [
        Self::Stamp,
        Self::Schedule,
        Self::ConductInMetal,
        Self::WarmMetal,
        Self::FlowHeat,
        Self::FlowMatter,
        Self::SettleBare,
        Self::Settle,
    ];

    fn entry_point(self) -> &'static str {
        match self {
            Self::Stamp => "stamp_pass",
            Self::Air(AirPass::Wind) => "wind_pass",
            Self::Air(AirPass::Pressure) => "pressure_pass",
            Self::Air(AirPass::Gases) => "gases_pass",
            Self::Schedule => "schedule_pass",
            Self::ConductInMetal => "conduct_in_metal_pass",
            Self::WarmMetal => "warm_metal_pass",
            Self::FlowHeat => "flow_heat_pass",
            Self::FlowMatter => "flow_matter_pass",
            Self::SettleBare => "settle_bare_pass",
            Self::Settle => "settle_pass",
            Self::Ant => "ant_pass",
            Self::Sense => "sense_pass",
            Self::Survey => "survey_pass",
            Self::Paint => "paint_pass",
        }
    }
}

/// A kernel with its buffers.
pub(super) struct BoundPass {
    kernel: Kernel,
    bound: wgpu::BindGroup,
}

/// The clock's first slot is for the passes between steps.
fn clock_offset(step_in_run: usize) -> u32 {
    (1 + step_in_run) as u32 * UNIFORM_SLOT_BYTES
}

pub(super) fn groups_for(threads: i32) -> u32 {
    (threads as u32).div_ceil(GROUP_CELLS as u32)
}

/// Those of one step, each with its workgroups.
type StampPasses = Vec<(BoundPass, u32)>;

impl OnGpu {
    /// Only the passes that take a `message` bind it. The air's is its sweeps.
    pub(super) fn bind(&self, pass: Pass, message: &wgpu::Buffer) -> Result<BoundPass> {
        use Access::*;
        let buffers = &self.buffers;
        let work = (WORK_BINDING, Write, &buffers.work_items);
        let sized_by = |queues| (QUEUES_BINDING, Uniform, queues);
        let filling = |queues| (QUEUE_WORDS_BINDING, Write, queues);
        let mut bindings = vec![
            (GRID_BINDING, Uniform, &buffers.grid),
            (TABLES_BINDING, Read, &buffers.tables),
            (COUNTERS_BINDING, Write, &buffers.counters),
            (CLOCK_BINDING, UniformSlot, &buffers.clocks),
        ];
        bindings.extend(match pass {
            Pass::Stamp | Pass::Sense | Pass::Survey | Pass::Paint => {
                vec![(MESSAGE_BINDING, Write, message)]
            }
            Pass::Air(_) => vec![(SWEEPS_BINDING, Read, message)],
            Pass::Schedule => vec![work, filling(&buffers.tile_queues)],
            Pass::ConductInMetal => vec![
                (MESSAGE_BINDING, Write, message),
                work,
                sized_by(&buffers.tile_queues),
            ],
            Pass::WarmMetal | Pass::FlowHeat | Pass::FlowMatter => {
                vec![work, sized_by(&buffers.tile_queues)]
            }
            Pass::SettleBare => vec![
                work,
                sized_by(&buffers.tile_queues),
                filling(&buffers.cell_queues),
            ],
            Pass::Settle => vec![work, sized_by(&buffers.cell_queues)],
            Pass::Ant => vec![(ANTS_BINDING, Write, &buffers.ants)],
        });
        let banks = self.banks.cells.iter().chain(&self.banks.pending);
        bindings.extend(
            (FIXED_BINDINGS..)
                .zip(banks)
                .map(|(binding, bank)| (binding, Write, bank)),
        );

        let layout: Vec<_> = bindings
            .iter()
            .map(|&(binding, access, _)| (binding as u32, access))
            .collect();
        let kernel = self
            .gpu
            .kernel_with(&self.source, pass.entry_point(), &layout)?;
        let bound = kernel.bind(
            &self.gpu,
            &bindings
                .iter()
                .map(|&(.., buffer)| buffer)
                .collect::<Vec<_>>(),
        );
        Ok(BoundPass { kernel, bound })
    }

    pub(super) fn bind_air(&self) -> Result<Vec<(BoundPass, u32)>> {
        let bind = |dispatch: AirDispatch| {
            let sweeps = self.gpu.upload("sweeps of the air", &dispatch.sweeps);
            let groups = dispatch.groups_per_sheet * self.grid.sheets;
            Ok((self.bind(Pass::Air(dispatch.pass), &sweeps)?, groups as u32))
        };
        air::dispatches(self.grid.air)
            .into_iter()
            .map(bind)
            .collect()
    }

    pub(super) fn dispatch_air(&self, encoder: &mut wgpu::ComputePass, clock: &[u32]) {
        for (pass, groups) in &self.air_passes {
            pass.kernel
                .dispatch_at(encoder, &pass.bound, clock, *groups);
        }
    }

    /// Submits one pass between steps.
    pub(super) fn run_pass(&self, pass: Pass, message: &wgpu::Buffer, groups: u32) -> Result<()> {
        let BoundPass { kernel, bound } = self.bind(pass, message)?;
        self.gpu.compute(pass.entry_point(), |encoder| {
            kernel.dispatch_at(encoder, &bound, &[0], groups)
        });
        Ok(())
    }

    /// Sets the clock for each of so many steps, and for the passes that follow them.
    pub(super) fn wind_clock(&mut self, steps: usize) {
        let mut slots = vec![0u8; clock_offset(steps) as usize];
        let mut set = |offset: u32, clock: Clock| {
            slots[offset as usize..][..size_of::<Clock>()]
                .copy_from_slice(bytemuck::bytes_of(&clock));
        };
        for step in 0..steps {
            set(
                clock_offset(step),
                Clock {
                    now: self.now,
                    step_in_run: step as i32,
                },
            );
            self.now += 1;
        }
        set(
            0,
            Clock {
                now: self.now,
                step_in_run: 0,
            },
        );
        self.gpu.write(&self.buffers.clocks, &slots);
    }

    /// A hotplate's stamp is the same in every step, and is sent once.
    fn bind_stamps<'s>(
        &self,
        steps: &'s [Vec<Stamp>],
    ) -> Result<HashMap<&'s [Stamp], StampPasses>> {
        let mut by_stamps = HashMap::new();
        for stamps in steps {
            if by_stamps.contains_key(&stamps[..]) {
                continue;
            }
            let bind = |message: Vec<i32>| {
                let groups = (message[0] * GROUPS_PER_TILE) as u32;
                Ok((
                    self.bind(Pass::Stamp, &self.gpu.upload("stamps", &message))?,
                    groups,
                ))
            };
            let passes = super::stamps::messages(&self.grid, stamps)
                .into_iter()
                .map(bind)
                .collect::<Result<_>>()?;
            by_stamps.insert(&stamps[..], passes);
        }
        Ok(by_stamps)
    }

    pub(super) fn submit_steps(
        &mut self,
        steps: &[Vec<Stamp>],
        metal_substeps: usize,
    ) -> Result<()> {
        if self.air_passes.is_empty() {
            self.air_passes = self.bind_air()?;
        }
        for substep in self.metal_passes.len()..metal_substeps {
            let number = self.gpu.upload("substep", &[substep as i32]);
            let passes = [
                self.bind(Pass::ConductInMetal, &number)?,
                self.bind(Pass::WarmMetal, &number)?,
            ];
            self.metal_passes.push(passes);
        }
        self.wind_clock(steps.len());
        let Self {
            gpu, grid, buffers, ..
        } = &*self;
        for queues in [&buffers.tile_queues, &buffers.cell_queues] {
            gpu.write(
                queues,
                &vec![Queue::default(); steps.len() * QUEUE_KINDS as usize],
            );
        }
        let bind = |pass| self.bind(pass, &buffers.no_message);
        let stamps = self.bind_stamps(steps)?;
        let schedule = bind(Pass::Schedule)?;
        let is_blank = self.blank.is_some();
        let mut over_queues = Vec::new();
        for (pass, queues, queue) in [
            (Pass::FlowHeat, &buffers.tile_queues, AWAKE_QUEUE),
            (Pass::FlowMatter, &buffers.tile_queues, MATTER_QUEUE),
            (Pass::SettleBare, &buffers.tile_queues, AWAKE_QUEUE),
            (Pass::Settle, &buffers.cell_queues, UNSETTLED_QUEUE),
        ] {
            if !is_blank || queue == AWAKE_QUEUE {
                over_queues.push((bind(pass)?, queues, queue));
            }
        }
        let ants = (grid.ants > 0).then(|| bind(Pass::Ant)).transpose()?;

        gpu.compute("sheet steps", |encoder| {
            for (step, its_stamps) in steps.iter().enumerate() {
                let clock = [clock_offset(step)];
                for (pass, groups) in stamps[&its_stamps[..]].iter() {
                    pass.kernel
                        .dispatch_at(encoder, &pass.bound, &clock, *groups);
                }
                if !is_blank {
                    self.dispatch_air(encoder, &clock);
                }
                schedule.kernel.dispatch_at(
                    encoder,
                    &schedule.bound,
                    &clock,
                    groups_for(grid.tiles()),
                );
                for pass in self.metal_passes[..metal_substeps].as_flattened() {
                    pass.kernel.dispatch_indirect(
                        encoder,
                        &pass.bound,
                        &clock,
                        &buffers.tile_queues,
                        offset_of_queue(step, METAL_QUEUE),
                    );
                }
                for (pass, queues, queue) in &over_queues {
                    pass.kernel.dispatch_indirect(
                        encoder,
                        &pass.bound,
                        &clock,
                        queues,
                        offset_of_queue(step, *queue),
                    );
                }
                if let Some(pass) = &ants {
                    pass.kernel
                        .dispatch_at(encoder, &pass.bound, &clock, groups_for(grid.ants));
                }
            }
        });
        Ok(())
    }
}
