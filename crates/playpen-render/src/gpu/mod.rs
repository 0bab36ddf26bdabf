//! The graphics adapter, and the two places that it draws to.

mod darkroom;
mod device;
mod flat;
mod screen;
mod world;

use std::sync::Arc;

use playpen_sim::level::Level;

pub use self::darkroom::Darkroom;
use self::device::Gpu;
pub use self::screen::Screen;
use crate::{Canvas, Scene, Size};

/// What gives a machine with no graphics card an adapter.
const ADAPTER_REMEDY: &str = if cfg!(target_os = "linux") {
    "install Mesa, which draws without a graphics card: the package is mesa-vulkan-drivers on \
     Debian, Ubuntu and Fedora, and vulkan-swrast on Arch"
} else {
    "install or update the driver of the graphics card"
};

/// Why nothing could be drawn.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum GraphicsError {
    /// The machine has nothing to draw with.
    #[error("no graphics adapter was found")]
    #[diagnostic(help("{ADAPTER_REMEDY}"))]
    NoAdapter,
    /// The picture is larger than the adapter can make.
    #[error("this graphics adapter cannot draw a picture of {0}")]
    #[diagnostic(help("ask for at most {1} pixels each way"))]
    TooLarge(Size, u32),
    /// The level's textures do not fit the adapter's largest image.
    #[error("the level's textures do not fit in an image {max_side} texels square")]
    #[diagnostic(help("use fewer textures, or fewer palettes with each"))]
    TooManyTextures {
        /// The side of that image.
        max_side: u32,
    },
    /// The adapter gave up.
    #[error("the graphics adapter failed: {0}")]
    #[diagnostic(help(
        "try a smaller picture, or another kind of driver with WGPU_BACKEND=vulkan, gl, dx12 or metal"
    ))]
    Failed(String),
}

/// The manner of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Look {
    /// Every pixel, with smooth edges and filtered textures.
    #[default]
    Sharp,
    /// About 240 lines of unfiltered texels in 15-bit dithered colour, as on the console.
    Dithered,
}

/// Draws a scene and then a canvas.
struct Painter {
    gpu: Gpu,
    world: world::World,
    flat: flat::Flat,
}

/// One picture's contents.
#[derive(Clone, Copy)]
struct Subject<'a> {
    level: &'a Arc<Level>,
    scene: &'a Scene,
    canvas: &'a Canvas,
    look: Look,
}

impl Painter {
    fn new(gpu: Gpu, format: wgpu::TextureFormat, effort: world::Effort) -> Self {
        Self {
            world: world::World::new(&gpu, effort),
            flat: flat::Flat::new(&gpu, format),
            gpu,
        }
    }

    fn paint(&mut self, subject: Subject, target: &wgpu::Texture) -> Result<(), GraphicsError> {
        let size = Size::new(target.width(), target.height());
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let scene = self.world.draw(&self.gpu, &mut encoder, subject, size)?;
        self.flat
            .draw(&self.gpu, &mut encoder, &scene, subject, target);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check()
    }
}
