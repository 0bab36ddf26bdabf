//! The pass that draws a scene.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4};
use playpen_sim::level::Level;
use wgpu::{TextureFormat, TextureUsages};

use super::device::{Copies, Gpu, Recipe, Stream};
use super::{GraphicsError, Look, Subject};
use crate::baked::{Baked, LEVELS, Patch, Vertex};
use crate::frame::{Frame, Instance, MAX_SHADOWS};
use crate::{Scene, Size};

const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// The lines of the console's picture.
const CONSOLE_LINES: u32 = 240;
/// The most lines that are drawn in a hurry.
const HURRIED_LINES: u32 = 540;

/// How much work a sharp picture is worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    Full,
    /// For play on a processor alone: fewer pixels, one sample each, and the plainest filter.
    Hurried,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct View {
    to_clip: Mat4,
    shadow_count: u32,
    taps: u32,
    multisampled: u32,
    unused: u32,
    shadows: [Vec4; MAX_SHADOWS],
}

struct Pipelines {
    samples: u32,
    solid: wgpu::RenderPipeline,
    mixing: wgpu::RenderPipeline,
    subtracting: wgpu::RenderPipeline,
}

struct Targets {
    size: Size,
    /// Drawn to first, if a pixel has several samples.
    samples: Option<wgpu::TextureView>,
    colour: wgpu::TextureView,
    depth: wgpu::TextureView,
}

/// The level whose scenery the adapter holds.
struct Loaded {
    level: Arc<Level>,
    baked: Baked,
    vertices: Stream,
    atlas: wgpu::Texture,
    inputs: wgpu::BindGroup,
    /// The step of each blink that the atlas shows.
    eyes: Vec<Option<usize>>,
}

pub(super) struct World {
    effort: Effort,
    shader: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    view: wgpu::Buffer,
    instances: Stream,
    veils: Stream,
    pipelines: Option<Pipelines>,
    targets: Option<Targets>,
    loaded: Option<Loaded>,
}

impl World {
    pub fn new(gpu: &Gpu, effort: Effort) -> Self {
        Self {
            effort,
            shader: gpu
                .device
                .create_shader_module(wgpu::include_wgsl!("world.wgsl")),
            layout: gpu.inputs(1),
            view: gpu.buffer(size_of::<View>() as u64, wgpu::BufferUsages::UNIFORM),
            instances: Stream::new(gpu),
            veils: Stream::new(gpu),
            pipelines: None,
            targets: None,
            loaded: None,
        }
    }

    /// Draws the scene of a picture of size `picture`, and gives the texture that it will be in.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        Subject {
            level, scene, look, ..
        }: Subject,
        picture: Size,
    ) -> Result<wgpu::TextureView, GraphicsError> {
        let (size, samples) = self.resolution(picture, look);
        let mut loaded = match self
            .loaded
            .take()
            .filter(|old| Arc::ptr_eq(&old.level, level))
        {
            Some(loaded) => loaded,
            None => self.load(gpu, level)?,
        };
        let pipelines = self.pipelines.take().filter(|old| old.samples == samples);
        let pipelines = pipelines.unwrap_or_else(|| self.pipelines(gpu, samples));
        let fits = |old: &Targets| old.size == size && old.samples.is_some() == (samples > 1);
        let targets = self.targets.take().filter(fits);
        let targets = targets.unwrap_or_else(|| Targets::new(gpu, size, samples));

        loaded.blink(gpu, scene);
        let frame = Frame::new(level, &loaded.baked, scene, picture.aspect());
        let mut view = View {
            to_clip: scene.camera.to_clip(picture.aspect()),
            shadow_count: frame.shadows.len() as u32,
            taps: match (look, self.effort) {
                (Look::Dithered, _) => 0,
                (Look::Sharp, Effort::Hurried) => 2,
                (Look::Sharp, Effort::Full) => 8,
            },
            multisampled: (samples > 1).into(),
            ..View::zeroed()
        };
        view.shadows[..frame.shadows.len()].copy_from_slice(&frame.shadows);
        gpu.queue
            .write_buffer(&self.view, 0, bytemuck::bytes_of(&view));
        self.instances.fill(gpu, &frame.instances);
        let veils: Vec<_> = frame.veils.iter().map(|veil| veil.corners).collect();
        self.veils.fill(gpu, &veils);

        let mut pass = targets.begin(encoder, &frame);
        pass.set_bind_group(0, &loaded.inputs, &[]);
        pass.set_vertex_buffer(0, loaded.vertices.0.slice(..));
        pass.set_vertex_buffer(1, self.instances.0.slice(..));
        pass.set_pipeline(&pipelines.solid);
        for (instance, vertices) in (1..).zip(&frame.solids) {
            pass.draw(vertices.clone(), instance..instance + 1);
        }
        pass.set_vertex_buffer(0, self.veils.0.slice(..));
        let mut first = 0;
        for run in frame.veils.chunk_by(|a, b| a.subtracts == b.subtracts) {
            pass.set_pipeline(match run[0].subtracts {
                true => &pipelines.subtracting,
                false => &pipelines.mixing,
            });
            let end = first + 3 * run.len() as u32;
            pass.draw(first..end, 0..1);
            first = end;
        }
        drop(pass);

        self.loaded = Some(loaded);
        self.pipelines = Some(pipelines);
        Ok(self.targets.insert(targets).colour.clone())
    }

    /// The pixels that the scene is drawn in, and the samples in each.
    fn resolution(&self, picture: Size, look: Look) -> (Size, u32) {
        let (width, height) = (picture.width(), picture.height());
        let lines = width.min(height);
        match (look, self.effort) {
            (Look::Dithered, _) => {
                // A whole number of pixels to each keeps the dither's pattern even.
                let scale = ((lines + CONSOLE_LINES / 2) / CONSOLE_LINES).max(1);
                (Size::new(width.div_ceil(scale), height.div_ceil(scale)), 1)
            }
            (Look::Sharp, Effort::Full) => (picture, 4),
            (Look::Sharp, Effort::Hurried) => {
                let shrunk = |side: u32| side * lines.min(HURRIED_LINES) / lines;
                (Size::new(shrunk(width), shrunk(height)), 1)
            }
        }
    }

    fn load(&self, gpu: &Gpu, level: &Arc<Level>) -> Result<Loaded, GraphicsError> {
        let mut baked = Baked::new(&level.scenery, gpu.max_side().min(Size::MAX_SIDE))?;
        let mut vertices = Stream::new(gpu);
        vertices.fill(gpu, &std::mem::take(&mut baked.vertices));
        let atlas = gpu.texture(
            Size::new(baked.atlas.size[0], baked.atlas.size[1]),
            COLOUR,
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            Copies {
                levels: LEVELS,
                samples: 1,
            },
        );
        for patch in std::mem::take(&mut baked.atlas.patches) {
            upload(gpu, &atlas, &patch);
        }
        let filter = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let view = atlas.create_view(&Default::default());
        Ok(Loaded {
            level: Arc::clone(level),
            eyes: vec![None; baked.atlas.eyes.len()],
            inputs: gpu.bind(&self.layout, &self.view, &[&view], &filter),
            baked,
            vertices,
            atlas,
        })
    }

    fn pipelines(&self, gpu: &Gpu, samples: u32) -> Pipelines {
        let corner = wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x2, 2 => Uint16x4, 3 => Uint8x4, 4 => Unorm8x4
        ];
        let placing = wgpu::vertex_attr_array![
            5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4
        ];
        let buffers = [
            Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &corner,
            }),
            Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Instance>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &placing,
            }),
        ];
        let pipeline = |blend: Option<wgpu::BlendState>| {
            gpu.pipeline(Recipe {
                shader: &self.shader,
                stages: ["place", if blend.is_some() { "veil" } else { "solid" }],
                inputs: &self.layout,
                buffers: &buffers,
                primitive: wgpu::PrimitiveState {
                    front_face: wgpu::FrontFace::Cw,
                    cull_mode: Some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(blend.is_none()),
                    depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: samples,
                    alpha_to_coverage_enabled: blend.is_none() && samples > 1,
                    ..Default::default()
                },
                target: wgpu::ColorTargetState {
                    blend,
                    ..COLOUR.into()
                },
            })
        };
        let subtract = wgpu::BlendState {
            color: wgpu::BlendComponent {
                src_factor: wgpu::BlendFactor::One,
                dst_factor: wgpu::BlendFactor::One,
                operation: wgpu::BlendOperation::ReverseSubtract,
            },
            alpha: wgpu::BlendComponent::OVER,
        };
        Pipelines {
            samples,
            solid: pipeline(None),
            mixing: pipeline(Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
            subtracting: pipeline(Some(subtract)),
        }
    }
}

impl Loaded {
    /// Makes the atlas show each character's eyes as the scene has them.
    fn blink(&mut self, gpu: &Gpu, scene: &Scene) {
        for (eyes, shown) in self.baked.atlas.eyes.iter().zip(&mut self.eyes) {
            let lids = scene.eyelids.iter().find(|(who, _)| *who == eyes.character);
            let shut = lids.map_or(0.0, |(_, shut)| shut.clamp(0.0, 1.0));
            let step = (shut * eyes.steps.len().saturating_sub(1) as f32).round() as usize;
            if shown.replace(step) != Some(step) {
                for patch in eyes.steps.get(step).into_iter().flatten() {
                    upload(gpu, &self.atlas, patch);
                }
            }
        }
    }
}

fn upload(gpu: &Gpu, atlas: &wgpu::Texture, patch: &Patch) {
    for (level, texels) in (0..).zip(&patch.levels) {
        let [corner, size] = [patch.corner, patch.size].map(|pair| pair.map(|c| c >> level));
        gpu.upload(atlas, level, corner, size, texels.as_flattened());
    }
}

impl Targets {
    fn new(gpu: &Gpu, size: Size, samples: u32) -> Self {
        let view = |format, usage, samples| {
            let usage = TextureUsages::RENDER_ATTACHMENT | usage;
            let texture = gpu.texture(size, format, usage, Copies { levels: 1, samples });
            texture.create_view(&Default::default())
        };
        Self {
            size,
            samples: (samples > 1).then(|| view(COLOUR, TextureUsages::empty(), samples)),
            colour: view(COLOUR, TextureUsages::TEXTURE_BINDING, 1),
            depth: view(DEPTH, TextureUsages::empty(), samples),
        }
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        frame: &Frame,
    ) -> wgpu::RenderPass<'a> {
        let [r, g, b, a] = frame.backdrop.0.map(|c| f64::from(c) / 255.0);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.samples.as_ref().unwrap_or(&self.colour),
                depth_slice: None,
                resolve_target: self.samples.as_ref().map(|_| &self.colour),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
