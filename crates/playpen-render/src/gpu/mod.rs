//! The graphics adapter, and the two places that it draws to.

mod canvas_pass;
mod device;
mod offscreen;
mod scene_pass;
mod window;

use std::sync::Arc;

use playpen_sim::level::Level;

use self::canvas_pass::CanvasPass;
use self::device::Gpu;
pub use self::offscreen::OffscreenTarget;
use self::scene_pass::{Quality, ScenePass};
pub use self::window::WindowTarget;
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

pub enum GraphicsError {
    /// The machine has nothing to draw with.
    #[error("no graphics adapter was found")]
    #[diagnostic(help("{ADAPTER_REMEDY}"))]
    NoAdapter,
    /// The picture is larger than the adapter can make.
    #[error("this graphics adapter cannot draw a picture of {0}")]
    #[diagnostic(help("ask for at most {1} pixels each way"))]
    TooLarge(Size, u32),
    /// A contact sheet's cells would have no pixels.
    #[error("a picture of {0} has no room for {1} views")]
    #[diagnostic(help("ask for a larger one"))]
    TooSmall(Size, u32),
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

pub enum Look {
    /// Every pixel, with smooth edges and filtered textures.
    #[default]
    Sharp,
    /// About 240 lines of unfiltered texels in 15-bit dithered colour, as on the console.
    Dithered,
}

/// All that one picture shows.
#[derive(Clone, Debug)]
pub struct View {
    /// The level that the scene is of.
    pub level: Arc<Level>,
    /// The world.
    pub scene: Scene,
    /// What lies over it. The picture is of the size that this was made for.
    pub canvas: Canvas,
    /// The manner to draw it in.
    pub look: Look,
}

impl View {
    /// A sharp picture of a scene, with nothing over it.
    pub fn new(level: &Arc<Level>, scene: Scene, size: Size) -> Self {
        Self {
            level: Arc::clone(level),
            scene,
            canvas: Canvas::new(size),
            look: Look::Sharp,
        }
    }
}

/// Draws a scene and then a canvas.
struct Renderer {
    gpu: Gpu,
    scene: ScenePass,
    canvas: CanvasPass,
}

impl Renderer {
    fn new(gpu: Gpu, format: wgpu::TextureFormat, quality: Quality) -> Self {
        Self {
            scene: ScenePass::new(&gpu, quality),
            canvas: CanvasPass::new(&gpu, format),
            gpu,
        }
    }

    fn draw(&mut self, view: &View, target: &wgpu::Texture) -> Result<(), GraphicsError> {
        let gpu = &self.gpu;
        let size = Size::new(target.width(), target.height());
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let scene = self.scene.draw(gpu, &mut encoder, view, size)?;
        self.canvas.draw(gpu, &mut encoder, &scene, view, target);
        gpu.queue.submit([encoder.finish()]);
        gpu.check()
    }
}
