//! The pass that draws a scene.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4};
use playpen_sim::level::Level;
use wgpu::{TextureFormat, TextureUsages};

use super::device::{Gpu, PipelineOptions, VertexBuffer, texture};
use super::{GraphicsError, Look, View};
use crate::baked::{Baked, MIP_LEVELS, Patch, Vertex};
use crate::draw_list::{DrawList, Instance, MAX_SHADOWS};
use crate::{Scene, Size};

const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// The lines of the console's picture.
const CONSOLE_LINES: u32 = 240;
/// The most lines that are drawn at [`Quality::Fast`].
const FAST_LINES: u32 = 540;

/// How much work a sharp picture is worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quality {
    Full,
    /// For play on a processor alone: fewer pixels, one sample each, and the plainest filter.
    Fast,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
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
    blending: wgpu::RenderPipeline,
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
    vertices: VertexBuffer,
    atlas: wgpu::Texture,
    inputs: wgpu::BindGroup,
    /// The step of each blink that the atlas shows.
    eyes: Vec<Option<usize>>,
}

pub(super) struct ScenePass {
    quality: Quality,
    shader: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    uniforms: wgpu::Buffer,
    instances: VertexBuffer,
    blended: VertexBuffer,
    pipelines: Option<Pipelines>,
    targets: Option<Targets>,
    loaded: Option<Loaded>,
}

impl ScenePass {
    pub fn new(gpu: &Gpu, quality: Quality) -> Self {
        Self {
            quality,
            shader: gpu
                .device
                .create_shader_module(wgpu::include_wgsl!("scene_pass.wgsl")),
            layout: gpu.inputs(1),
            uniforms: gpu.buffer(size_of::<Uniforms>() as u64, wgpu::BufferUsages::UNIFORM),
            instances: VertexBuffer::new(gpu),
            blended: VertexBuffer::new(gpu),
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
        view: &View,
        picture: Size,
    ) -> Result<wgpu::TextureView, GraphicsError> {
        let View { level, scene, .. } = view;
        let (size, samples) = self.resolution(picture, view.look);
        let mut loaded = match self.loaded.take() {
            Some(loaded) if Arc::ptr_eq(&loaded.level, level) => loaded,
            _ => self.load(gpu, level)?,
        };
        let pipelines = self.pipelines.take().filter(|old| old.samples == samples);
        let pipelines = pipelines.unwrap_or_else(|| self.pipelines(gpu, samples));
        let fits = |old: &Targets| old.size == size && old.samples.is_some() == (samples > 1);
        let targets = self.targets.take().filter(fits);
        let targets = targets.unwrap_or_else(|| Targets::new(gpu, size, samples));

        loaded.blink(gpu, scene);
        let list = DrawList::new(level, &loaded.baked, scene, picture.aspect());
        let mut uniforms = Uniforms {
            to_clip: scene.camera.to_clip(picture.aspect()),
            shadow_count: list.shadows.len() as u32,
            taps: match (view.look, self.quality) {
                (Look::Dithered, _) => 0,
                (Look::Sharp, Quality::Fast) => 2,
                (Look::Sharp, Quality::Full) => 8,
            },
            multisampled: (samples > 1).into(),
            ..Uniforms::zeroed()
        };
        uniforms.shadows[..list.shadows.len()].copy_from_slice(&list.shadows);
        gpu.queue
            .write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        self.instances.fill(gpu, &list.instances);
        let blended: Vec<_> = list
            .blended
            .iter()
            .map(|triangle| triangle.corners)
            .collect();
        self.blended.fill(gpu, &blended);

        let mut pass = targets.begin(encoder, &list);
        pass.set_bind_group(0, &loaded.inputs, &[]);
        pass.set_vertex_buffer(0, loaded.vertices.0.slice(..));
        pass.set_vertex_buffer(1, self.instances.0.slice(..));
        pass.set_pipeline(&pipelines.solid);
        for (instance, vertices) in (1..).zip(&list.solids) {
            pass.draw(vertices.clone(), instance..instance + 1);
        }
        pass.set_vertex_buffer(0, self.blended.0.slice(..));
        let mut first = 0;
        for run in list.blended.chunk_by(|a, b| a.subtracts == b.subtracts) {
            pass.set_pipeline(if run[0].subtracts {
                &pipelines.subtracting
            } else {
                &pipelines.blending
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
        let width = picture.width();
        let height = picture.height();
        let lines = width.min(height);
        match (look, self.quality) {
            (Look::Dithered, _) => {
                // A whole number of pixels to each keeps the dither's pattern even.
                let scale = ((lines + CONSOLE_LINES / 2) / CONSOLE_LINES).max(1);
                (Size::new(width.div_ceil(scale), height.div_ceil(scale)), 1)
            }
            (Look::Sharp, Quality::Full) => (picture, 4),
            (Look::Sharp, Quality::Fast) => {
                let shrunk = |side: u32| side * lines.min(FAST_LINES) / lines;
                (Size::new(shrunk(width), shrunk(height)), 1)
            }
        }
    }

    fn load(&self, gpu: &Gpu, level: &Arc<Level>) -> Result<Loaded, GraphicsError> {
        let mut baked = Baked::new(&level.scenery, gpu.max_side().min(Size::MAX_SIDE))?;
        let mut vertices = VertexBuffer::new(gpu);
        vertices.fill(gpu, &std::mem::take(&mut baked.vertices));
        let [width, height] = baked.atlas.size;
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let atlas = gpu.device.create_texture(&wgpu::TextureDescriptor {
            mip_level_count: MIP_LEVELS,
            ..texture(Size::new(width, height), COLOUR, usage)
        });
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
            inputs: gpu.bind(&self.layout, &self.uniforms, &[&view], &filter),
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
            gpu.pipeline(PipelineOptions {
                shader: &self.shader,
                stages: ["place", if blend.is_some() { "blended" } else { "solid" }],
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
            blending: pipeline(Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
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
            if *shown != Some(step) {
                *shown = Some(step);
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
        let view = |format, usage, sample_count| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                sample_count,
                ..texture(size, format, TextureUsages::RENDER_ATTACHMENT | usage)
            });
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
        list: &DrawList,
    ) -> wgpu::RenderPass<'a> {
        let [r, g, b, a] = list.backdrop.0.map(|c| f64::from(c) / 255.0);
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
