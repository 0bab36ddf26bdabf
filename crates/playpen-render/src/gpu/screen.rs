//! Pictures in a window.

use std::fmt::Debug;
use std::sync::Arc;

use playpen_sim::level::Level;
use wgpu::CurrentSurfaceTexture as Next;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

use super::device::{Gpu, failed};
use super::world::Effort;
use super::{GraphicsError, Look, Painter, Subject};
use crate::{Canvas, Scene, Size};

type MakeSurface = Box<dyn Fn() -> Result<wgpu::Surface<'static>, GraphicsError>>;

/// Draws into a window, in time with its display.
pub struct Screen {
    surface: wgpu::Surface<'static>,
    make_surface: MakeSurface,
    config: wgpu::SurfaceConfiguration,
    /// The size that the surface has been set up for.
    ready_for: Option<Size>,
    painter: Painter,
    /// The manner of its pictures.
    pub look: Look,
}

impl Screen {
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
        let effort = if gpu.is_software() {
            Effort::Hurried
        } else {
            Effort::Full
        };
        Ok(Self {
            surface,
            make_surface: Box::new(move || {
                instance.create_surface(Arc::clone(&window)).map_err(failed)
            }),
            painter: Painter::new(gpu, config.format, effort),
            config,
            ready_for: None,
            look: Look::default(),
        })
    }

    /// Shows a scene of `level` with `canvas` over it, in a window that is now `size`. A window that
    /// is hidden or being resized may miss a picture.
    ///
    /// # Errors
    /// If the level's textures are too large for the adapter, or it fails.
    pub fn show(
        &mut self,
        level: &Arc<Level>,
        scene: &Scene,
        canvas: &Canvas,
        size: Size,
    ) -> Result<(), GraphicsError> {
        let gpu = &self.painter.gpu;
        if self.ready_for.replace(size) != Some(size) {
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
                let look = self.look;
                self.painter.paint(
                    Subject {
                        level,
                        scene,
                        canvas,
                        look,
                    },
                    &target.texture,
                )?;
                self.painter.gpu.queue.present(target);
            }
            Next::Lost => self.surface = (self.make_surface)()?,
            Next::Timeout | Next::Occluded | Next::Outdated | Next::Validation => {}
        }
        self.painter.gpu.check()
    }
}
