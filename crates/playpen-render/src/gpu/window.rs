//! Pictures in a window.

use std::fmt::Debug;
use std::sync::Arc;

use wgpu::CurrentSurfaceTexture as Next;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

use super::device::{Gpu, failed};
use super::{GraphicsError, Quality, Renderer, View};
use crate::Size;

type MakeSurface = Box<dyn Fn() -> Result<wgpu::Surface<'static>, GraphicsError>>;

/// Draws into a window, in time with its display.
pub struct WindowTarget {
    surface: wgpu::Surface<'static>,
    make_surface: MakeSurface,
    config: wgpu::SurfaceConfiguration,
    /// The size that the surface has been set up for.
    ready_for: Option<Size>,
    renderer: Renderer,
}

impl WindowTarget {
    /// Opens the best adapter that can draw into `window`.
    ///
    /// # Errors
    /// If there is none, or it cannot be opened.
    pub fn new(
        display: impl HasDisplayHandle + Debug + Send + Sync + 'static,
        window: Arc<impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static>,
    ) -> Result<Self, GraphicsError> {
        let options = wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display));
        let instance = Gpu::instance(options);
        let surface = instance.create_surface(Arc::clone(&window));
        let surface = surface.or(Err(GraphicsError::NoAdapter))?;
        let gpu = Gpu::open(&instance, Some(&surface))?;
        let config = surface.get_default_config(&gpu.adapter, 1, 1);
        let mut config = config.ok_or(GraphicsError::NoAdapter)?;
        let plain = [
            wgpu::TextureFormat::Bgra8Unorm,
            wgpu::TextureFormat::Rgba8Unorm,
        ];
        let offered = surface.get_capabilities(&gpu.adapter).formats;
        let format = plain.into_iter().find(|format| offered.contains(format));
        config.format = format.unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        config.desired_maximum_frame_latency = 1;
        let quality = if gpu.is_software() {
            Quality::Fast
        } else {
            Quality::Full
        };
        Ok(Self {
            surface,
            make_surface: Box::new(move || {
                instance.create_surface(Arc::clone(&window)).map_err(failed)
            }),
            renderer: Renderer::new(gpu, config.format, quality),
            config,
            ready_for: None,
        })
    }

    /// Shows a view that is of the window's size. A window that is hidden or being resized may miss it.
    ///
    /// # Errors
    /// If the level's textures are too large for the adapter, or it fails.
    pub fn draw(&mut self, view: &View) -> Result<(), GraphicsError> {
        let size = view.canvas.pixels();
        let gpu = &self.renderer.gpu;
        if self.ready_for != Some(size) {
            self.ready_for = Some(size);
            self.config.width = size.width().min(gpu.max_side());
            self.config.height = size.height().min(gpu.max_side());
            self.surface.configure(&gpu.device, &self.config);
        }
        let next = self.surface.get_current_texture();
        if !matches!(next, Next::Success(_) | Next::Timeout | Next::Occluded) {
            self.ready_for = None;
        }
        match next {
            Next::Success(target) | Next::Suboptimal(target) => {
                self.renderer.draw(view, &target.texture)?;
                self.renderer.gpu.queue.present(target);
            }
            Next::Lost => self.surface = (self.make_surface)()?,
            Next::Timeout | Next::Occluded | Next::Outdated | Next::Validation => {}
        }
        self.renderer.gpu.check()
    }
}
