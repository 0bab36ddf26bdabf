//! The pass that brings a scene to its picture's size and draws the canvas on it.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::device::{Copies, Gpu, Recipe, Stream};
use super::{Look, Subject};
use crate::Size;
use crate::canvas::Mark;
use crate::font::Font;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Page {
    canvas: Vec2,
    pixels: Vec2,
    dithered: u32,
    linear: u32,
    unused: [u32; 2],
}

pub(super) struct Flat {
    layout: wgpu::BindGroupLayout,
    page: wgpu::Buffer,
    font: wgpu::TextureView,
    bilinear: wgpu::Sampler,
    marks: Stream,
    enlarge: wgpu::RenderPipeline,
    ink: wgpu::RenderPipeline,
}

impl Flat {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let shader = gpu
            .device
            .create_shader_module(wgpu::include_wgsl!("flat.wgsl"));
        let layout = gpu.inputs(2);
        let pipeline = |stages, buffers, blend| {
            gpu.pipeline(Recipe {
                shader: &shader,
                stages,
                inputs: &layout,
                buffers,
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth: None,
                multisample: Default::default(),
                target: wgpu::ColorTargetState {
                    blend,
                    ..format.into()
                },
            })
        };
        let marks = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Mark>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32, 4 => Float32x2,
                5 => Uint32, 6 => Unorm8x4
            ],
        })];
        let over = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;
        let side = Font::SHEET_SIDE as u32;
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let font = gpu.texture(
            Size::new(side, side),
            wgpu::TextureFormat::R8Unorm,
            usage,
            Copies::ONE,
        );
        gpu.upload(&font, 0, [0; 2], [side; 2], &Font::get().sheet());
        Self {
            enlarge: pipeline(["cover", "enlarge"], &[], None),
            ink: pipeline(["lay", "ink"], &marks, Some(over)),
            page: gpu.buffer(size_of::<Page>() as u64, wgpu::BufferUsages::UNIFORM),
            font: font.create_view(&Default::default()),
            bilinear: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            marks: Stream::new(gpu),
            layout,
        }
    }

    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &wgpu::TextureView,
        Subject { canvas, look, .. }: Subject,
        target: &wgpu::Texture,
    ) {
        let page = Page {
            canvas: canvas.size(),
            pixels: Vec2::new(target.width() as f32, target.height() as f32),
            dithered: (look == Look::Dithered).into(),
            linear: target.format().has_srgb_suffix().into(),
            unused: [0; 2],
        };
        gpu.queue
            .write_buffer(&self.page, 0, bytemuck::bytes_of(&page));
        self.marks.fill(gpu, &canvas.marks);
        let inputs = gpu.bind(
            &self.layout,
            &self.page,
            &[scene, &self.font],
            &self.bilinear,
        );
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        });
        pass.set_bind_group(0, &inputs, &[]);
        pass.set_pipeline(&self.enlarge);
        pass.draw(0..4, 0..1);
        pass.set_pipeline(&self.ink);
        pass.set_vertex_buffer(0, self.marks.0.slice(..));
        pass.draw(0..4, 0..canvas.marks.len() as u32);
    }
}
