//! The pass that brings a scene to its picture's size and draws the canvas on it.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::device::{Gpu, PipelineOptions, VertexBuffer, texture};
use super::{Look, View};
use crate::Size;
use crate::canvas::Shape;
use crate::font::Font;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    canvas: Vec2,
    pixels: Vec2,
    dithered: u32,
    linear: u32,
    unused: [u32; 2],
}

pub(super) struct CanvasPass {
    layout: wgpu::BindGroupLayout,
    uniforms: wgpu::Buffer,
    font: wgpu::TextureView,
    bilinear: wgpu::Sampler,
    shapes: VertexBuffer,
    scene_pipeline: wgpu::RenderPipeline,
    shape_pipeline: wgpu::RenderPipeline,
}

impl CanvasPass {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let shader = gpu
            .device
            .create_shader_module(wgpu::include_wgsl!("canvas_pass.wgsl"));
        let layout = gpu.inputs(2);
        let pipeline = |stages, buffers, blend| {
            gpu.pipeline(PipelineOptions {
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
        let shapes = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Shape>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32, 4 => Float32x2,
                5 => Uint32, 6 => Unorm8x4
            ],
        })];
        let over = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;
        let side = Font::SHEET_SIDE as u32;
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let font = texture(Size::new(side, side), wgpu::TextureFormat::R8Unorm, usage);
        let font = gpu.device.create_texture(&font);
        gpu.upload(&font, 0, [0; 2], [side; 2], &Font::get().sheet());
        Self {
            scene_pipeline: pipeline(["scene_vertex", "scene_fragment"], &[], None),
            shape_pipeline: pipeline(["shape_vertex", "shape_fragment"], &shapes, Some(over)),
            uniforms: gpu.buffer(size_of::<Uniforms>() as u64, wgpu::BufferUsages::UNIFORM),
            font: font.create_view(&Default::default()),
            bilinear: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            shapes: VertexBuffer::new(gpu),
            layout,
        }
    }

    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &wgpu::TextureView,
        View { canvas, look, .. }: &View,
        target: &wgpu::Texture,
    ) {
        let uniforms = Uniforms {
            canvas: canvas.size(),
            pixels: Vec2::new(target.width() as f32, target.height() as f32),
            dithered: (*look == Look::Dithered).into(),
            linear: target.format().has_srgb_suffix().into(),
            unused: [0; 2],
        };
        gpu.queue
            .write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        self.shapes.fill(gpu, &canvas.shapes);
        let textures = [scene, &self.font];
        let inputs = gpu.bind(&self.layout, &self.uniforms, &textures, &self.bilinear);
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
        pass.set_pipeline(&self.scene_pipeline);
        pass.draw(0..4, 0..1);
        pass.set_pipeline(&self.shape_pipeline);
        pass.set_vertex_buffer(0, self.shapes.0.slice(..));
        pass.draw(0..4, 0..canvas.shapes.len() as u32);
    }
}
