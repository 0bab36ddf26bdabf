//! Pictures with no window.

use psx_media::Picture;

use super::device::{Gpu, failed, texture};
use super::{GraphicsError, Quality, Renderer, View};
use crate::Size;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Draws pictures into memory. It keeps the last level's scenery ready for the next picture.
pub struct OffscreenTarget {
    renderer: Renderer,
}

impl OffscreenTarget {
    /// Opens the machine's best adapter.
    ///
    /// # Errors
    /// If there is none, or it cannot be opened.
    pub fn new() -> Result<Self, GraphicsError> {
        let instance = Gpu::instance(wgpu::InstanceDescriptor::new_without_display_handle());
        Ok(Self {
            renderer: Renderer::new(Gpu::open(&instance, None)?, FORMAT, Quality::Full),
        })
    }

    /// Draws a picture.
    ///
    /// # Errors
    /// If the picture or the level's textures are too large for the adapter, or it fails.
    pub fn draw(&mut self, view: &View) -> Result<Picture, GraphicsError> {
        let size = view.canvas.pixels();
        let gpu = &self.renderer.gpu;
        if size.width().max(size.height()) > gpu.max_side() {
            return Err(GraphicsError::TooLarge(size, gpu.max_side()));
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = gpu.device.create_texture(&texture(size, FORMAT, usage));
        self.renderer.draw(view, &target)?;
        read_back(&self.renderer.gpu, &target, size)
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
    let (texels, _) = mapped.as_chunks();
    Ok(Picture::from_fn(
        size.width() as u16,
        size.height() as u16,
        |x, y| {
            let [r, g, b, _] = texels[usize::from(y) * (stride as usize / 4) + usize::from(x)];
            [r, g, b]
        },
    ))
}
