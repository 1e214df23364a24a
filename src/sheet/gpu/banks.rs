//! The buffers of the cells. A binding holds 2 GB at most on most GPUs, so a large sheet lies in
//! several, which we call banks.
//!
//! Planes are dealt out to the banks in turn. A rule that names its plane therefore names its bank
//! too, and the compiler drops the branch.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use super::bindings::FIXED_BINDINGS;
use super::room::Room;
use crate::gpu::{Gpu, Transfer};
use crate::sheet::layout::*;

pub(crate) const MAX_BANKS: usize = 4;
pub(super) const MODULE_NAMES: [&str; MAX_BANKS] = [
    "sheet",
    "sheet in 2 banks",
    "sheet in 3 banks",
    "sheet in 4 banks",
];

/// The most that any pass binds besides its banks.
const OTHER_STORAGE_BUFFERS: usize = 4;
const PLANE_LENGTH: usize = PLANE_WORDS as usize;

/// The bindings of the cells and of their pending changes, and functions to read and write a word
/// of each.
pub(super) fn wgsl(banks: usize) -> String {
    let mut text = String::new();
    let mut binding = FIXED_BINDINGS;
    for name in ["cells", "pending"] {
        for bank in 0..banks {
            _ = writeln!(
                text,
                "@group(0) @binding({binding}) var<storage, read_write> {name}_{bank}: array<i32>;"
            );
            binding += 1;
        }
        let in_its_bank = |statement: fn(&str) -> String| {
            let branch = |bank| {
                let word =
                    format!("{name}_{bank}[site + i32(u32(plane) / {banks}u) * PLANE_WORDS]");
                let test = if bank + 1 < banks {
                    format!("if u32(plane) % {banks}u == {bank}u ")
                } else {
                    String::new()
                };
                format!("{test}{{ {} }}", statement(&word))
            };
            (0..banks).map(branch).collect::<Vec<_>>().join(" else ")
        };
        let read = in_its_bank(|word| format!("return {word};"));
        let write = in_its_bank(|word| format!("{word} = value;"));
        _ = writeln!(
            text,
            "fn {name}_word(site: Site, plane: Plane) -> i32 {{ {read} }}"
        );
        _ = writeln!(
            text,
            "fn set_{name}_word(site: Site, plane: Plane, value: i32) {{ {write} }}"
        );
    }
    text
}

pub(super) struct Banks {
    pub cells: Vec<wgpu::Buffer>,
    pub pending: Vec<wgpu::Buffer>,
    /// For each of the host's planes, the device's.
    planes: Vec<Plane>,
    /// From one tile to the next within a bank, in words.
    pub tile_stride: usize,
    pub pending_stride: usize,
}

fn tile_stride(planes: usize, banks: usize) -> usize {
    planes.div_ceil(banks) * PLANE_LENGTH
}

impl Banks {
    /// The fewest that hold a grid with every component, if the device can bind so many.
    pub fn needed(gpu: &Gpu, grid: &Grid) -> Option<usize> {
        let storage_buffers = gpu.device.limits().max_storage_buffers_per_shader_stage as usize;
        let bindable = storage_buffers.saturating_sub(OTHER_STORAGE_BUFFERS) / 2;
        let bytes =
            |banks| 4 * grid.tiles() as u64 * tile_stride(grid.planes as usize, banks) as u64;
        (1..=bindable.min(MAX_BANKS)).find(|&banks| bytes(banks) <= gpu.max_buffer_bytes)
    }

    pub fn new(gpu: &Gpu, grid: &Grid, room: &Room, banks: usize) -> Self {
        let pending_stride = tile_stride((room.count() - FIRST_PENDING_PLANE) as usize, banks);
        let tile_stride = tile_stride(room.count() as usize, banks);
        let all = |label, stride| {
            (0..banks)
                .map(|_| gpu.zeroed::<i32>(label, grid.tiles() as usize * stride))
                .collect()
        };
        Self {
            cells: all("cells", tile_stride),
            pending: all("pending changes", pending_stride),
            planes: room.planes().to_vec(),
            tile_stride,
            pending_stride,
        }
    }

    /// Copies the cells to banks whose room has grown, and so has new planes after the old ones.
    /// Between steps nothing is pending.
    pub fn copy_to(&self, gpu: &Gpu, grid: &Grid, grown: &Self) {
        let [old_bytes, new_bytes] = [self, grown].map(|banks| 4 * banks.tile_stride as u64);
        gpu.encode("make room for new components", |encoder| {
            for (old, new) in self.cells.iter().zip(&grown.cells) {
                for tile in 0..grid.tiles() as u64 {
                    let [from, to] = [tile * old_bytes, tile * new_bytes];
                    encoder.copy_buffer_to_buffer(old, from, new, to, old_bytes);
                }
            }
        });
    }

    /// The bank of one of the device's planes, and where it starts in a tile there.
    fn place_of(&self, Plane(plane): Plane) -> (usize, usize) {
        let (plane, banks) = (plane as usize, self.cells.len());
        (plane % banks, plane / banks * PLANE_LENGTH)
    }

    /// `words` are whole tiles as the host has them, from `first_tile` on. There must be room for
    /// all that they hold.
    pub fn write(&self, gpu: &Gpu, first_tile: i32, words: &[i32]) {
        let tiles = words.chunks(self.planes.len() * PLANE_LENGTH);
        let mut shares = vec![vec![0; tiles.len() * self.tile_stride]; self.cells.len()];
        for (number, tile) in tiles.enumerate() {
            let planes = self.planes.iter().zip(tile.chunks(PLANE_LENGTH));
            for (&plane, words) in planes.filter(|&(&plane, _)| Room::is_kept(plane)) {
                let (bank, start) = self.place_of(plane);
                shares[bank][number * self.tile_stride + start..][..PLANE_LENGTH]
                    .copy_from_slice(words);
            }
        }
        let start = 4 * first_tile as u64 * self.tile_stride as u64;
        for (buffer, share) in self.cells.iter().zip(shares) {
            gpu.queue
                .write_buffer(buffer, start, bytemuck::cast_slice(&share));
        }
    }

    /// Starts to read one of the host's planes of each tile, without its padding.
    pub fn fetch_plane(
        &self,
        gpu: &Arc<Gpu>,
        plane: Plane,
        tiles: Range<i32>,
    ) -> Transfer<Vec<i32>> {
        let (bank, in_tile) = self.place_of(self.planes[plane.0 as usize]);
        let part = |tile: i32| {
            let start = 4 * (tile as usize * self.tile_stride + in_tile) as u64;
            (&self.cells[bank], start..start + 4 * TILE_CELLS as u64)
        };
        gpu.transfer(&Vec::from_iter(tiles.map(part)))
    }

    /// Starts to read whole tiles, as the host has them.
    pub fn fetch(&self, gpu: &Arc<Gpu>, tiles: Range<i32>) -> Transfer<Vec<i32>> {
        let stride = self.tile_stride;
        let bytes = 4 * stride as u64 * tiles.start as u64..4 * stride as u64 * tiles.end as u64;
        let parts = Vec::from_iter(self.cells.iter().map(|buffer| (buffer, bytes.clone())));
        let places = Vec::from_iter(self.planes.iter().map(|&plane| self.place_of(plane)));
        gpu.transfer(&parts).map(move |by_bank: Vec<i32>| {
            let mut words = Vec::with_capacity(tiles.len() * places.len() * PLANE_LENGTH);
            for tile in 0..tiles.len() {
                for (bank, in_tile) in &places {
                    let start = (bank * tiles.len() + tile) * stride + in_tile;
                    words.extend_from_slice(&by_bank[start..][..PLANE_LENGTH]);
                }
            }
            words
        })
    }
}
