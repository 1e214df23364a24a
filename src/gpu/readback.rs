//! Bringing buffers back to the host, without stalling the work queued behind them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use bytemuck::Pod;

use super::Gpu;
use crate::error::Result;

/// A copy on its way.
pub(crate) struct Readback {
    staging: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Gpu {
    /// Starts to copy `buffer`, as it will be after all that has been submitted.
    pub fn fetch(&self, buffer: &wgpu::Buffer) -> Readback {
        self.fetch_part(buffer, 0..buffer.size())
    }

    pub fn fetch_part(&self, buffer: &wgpu::Buffer, bytes: std::ops::Range<u64>) -> Readback {
        let size = bytes.end - bytes.start;
        let staging = self.buffer(size as usize, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        let submission = self.encode(|encoder| encoder.copy_buffer_to_buffer(buffer, bytes.start, &staging, 0, size));
        let (done, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| _ = done.send(result));
        Readback { staging, submission, mapped }
    }

    pub fn read<T: Pod>(&self, buffer: &wgpu::Buffer) -> Result<Vec<T>> {
        self.fetch(buffer).wait(self)
    }
}

impl Readback {
    pub fn wait<T: Pod>(self, gpu: &Gpu) -> Result<Vec<T>> {
        gpu.check()?;
        let until = wgpu::PollType::Wait { submission_index: Some(self.submission), timeout: None };
        // wgpu panics in `poll` when the device is lost under it.
        let polled = catch_unwind(AssertUnwindSafe(|| gpu.device.poll(until)));
        gpu.check()?;
        polled.map_err(|_| gpu.failure("the device was lost"))?.map_err(|why| gpu.failure(why))?;
        self.mapped.recv().map_err(|why| gpu.failure(why))?.map_err(|why| gpu.failure(why))?;
        let bytes = self.staging.get_mapped_range(..).map_err(|why| gpu.failure(why))?;
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    }
}
