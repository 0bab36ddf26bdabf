//! Pictures with no window.

use std::sync::Arc;

use playpen_sim::level::Level;

use super::device::{Copies, Gpu, failed};
use super::world::Effort;
use super::{GraphicsError, Look, Painter, Subject};
use crate::{Canvas, Picture, Scene, Size};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Draws pictures into memory. It keeps the last level's scenery ready for the next picture.
pub struct Darkroom {
    painter: Painter,
    /// The manner of its pictures.
    pub look: Look,
}

impl Darkroom {
    /// Opens the machine's best adapter.
    ///
    /// # Errors
    /// If there is none, or it cannot be opened.
    pub fn new() -> Result<Self, GraphicsError> {
        let instance = Gpu::instance(wgpu::InstanceDescriptor::new_without_display_handle());
        Ok(Self {
            painter: Painter::new(Gpu::open(&instance, None)?, FORMAT, Effort::Full),
            look: Look::default(),
        })
    }

    /// Draws a scene of `level` with `canvas` over it.
    ///
    /// # Errors
    /// If the picture or the level's textures are too large for the adapter, or it fails.
    pub fn picture(
        &mut self,
        level: &Arc<Level>,
        scene: &Scene,
        canvas: &Canvas,
        size: Size,
    ) -> Result<Picture, GraphicsError> {
        let gpu = &self.painter.gpu;
        if size.width().max(size.height()) > gpu.max_side() {
            return Err(GraphicsError::TooLarge(size, gpu.max_side()));
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = gpu.texture(size, FORMAT, usage, Copies::ONE);
        let look = self.look;
        self.painter.paint(
            Subject {
                level,
                scene,
                canvas,
                look,
            },
            &target,
        )?;
        read_back(&self.painter.gpu, &target, size)
    }
}

fn read_back(gpu: &Gpu, texture: &wgpu::Texture, size: Size) -> Result<Picture, GraphicsError> {
    let stride = (size.width() * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let bytes = u64::from(stride) * u64::from(size.height());
    let buffer = gpu.buffer(bytes, wgpu::BufferUsages::MAP_READ);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(stride),
        ..Default::default()
    };
    let to = wgpu::TexelCopyBufferInfo {
        buffer: &buffer,
        layout,
    };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
    gpu.queue.submit([encoder.finish()]);
    // A failure to map shows when the range is asked for.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    gpu.device
        .poll(wgpu::PollType::wait_indefinitely())
        .map_err(failed)?;
    gpu.check()?;
    let mapped = buffer.get_mapped_range(..).map_err(failed)?;
    let mut picture = Picture::filled(size, [0; 3]);
    for (row, bytes) in picture.rows_mut().zip(mapped.chunks(stride as usize)) {
        for (pixel, [r, g, b, _]) in row.iter_mut().zip(bytes.as_chunks().0) {
            *pixel = [*r, *g, *b];
        }
    }
    Ok(picture)
}
