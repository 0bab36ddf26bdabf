//! An open adapter, with the few ways in which it is used.

use std::sync::{Arc, OnceLock};

use super::GraphicsError;
use crate::Size;

pub(super) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that went wrong. By default wgpu would panic.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Looks for adapters. `WGPU_BACKEND` chooses among kinds of driver.
    pub fn instance(mut options: wgpu::InstanceDescriptor) -> wgpu::Instance {
        options.flags = wgpu::InstanceFlags::empty();
        wgpu::Instance::new(options.with_env())
    }

    pub fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Self, GraphicsError> {
        let adapter = instance.request_adapter(&wgpu::RequestAdapterOptions {
            compatible_surface: surface,
            ..Default::default()
        });
        let adapter = pollster::block_on(adapter).or(Err(GraphicsError::NoAdapter))?;
        let limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let opened = adapter.request_device(&wgpu::DeviceDescriptor {
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        });
        let (device, queue) = pollster::block_on(opened).map_err(failed)?;
        let failure = Arc::new(OnceLock::new());
        let on_error = Arc::clone(&failure);
        let on_loss = Arc::clone(&failure);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |_, cause| {
            on_loss.get_or_init(|| cause);
        });
        Ok(Self {
            adapter,
            device,
            queue,
            failure,
        })
    }

    /// Whether all has gone well so far.
    pub fn check(&self) -> Result<(), GraphicsError> {
        self.failure
            .get()
            .map_or(Ok(()), |cause| Err(failed(cause)))
    }

    /// Whether the processor is doing the drawing.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Copies rows of texels into a rectangle of one level of a texture.
    pub fn upload(
        &self,
        to: &wgpu::Texture,
        level: u32,
        [x, y]: [u32; 2],
        size: [u32; 2],
        bytes: &[u8],
    ) {
        let place = wgpu::TexelCopyTextureInfo {
            mip_level: level,
            origin: wgpu::Origin3d { x, y, z: 0 },
            ..to.as_image_copy()
        };
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(bytes.len() as u32 / size[1]),
            ..Default::default()
        };
        self.queue.write_texture(place, bytes, layout, extent(size));
    }

    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// The layout of a shader's inputs: its uniforms, then `textures` textures, then a sampler.
    pub fn inputs(&self, textures: usize) -> wgpu::BindGroupLayout {
        let uniforms = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let types = [vec![uniforms], vec![texture; textures], vec![sampler]].concat();
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        self.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            })
    }

    /// Fills a layout from [`Self::inputs`].
    pub fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        uniforms: &wgpu::Buffer,
        textures: &[&wgpu::TextureView],
        sampler: &wgpu::Sampler,
    ) -> wgpu::BindGroup {
        let textures = textures
            .iter()
            .map(|view| wgpu::BindingResource::TextureView(view));
        let resources = std::iter::once(uniforms.as_entire_binding())
            .chain(textures)
            .chain([wgpu::BindingResource::Sampler(sampler)]);
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &(0..).zip(resources).map(entry).collect::<Vec<_>>(),
        })
    }

    pub fn pipeline(&self, options: PipelineOptions) -> wgpu::RenderPipeline {
        let layout = self
            .device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[Some(options.inputs)],
                immediate_size: 0,
            });
        self.device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(options.stages[1]),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: options.shader,
                    entry_point: Some(options.stages[0]),
                    compilation_options: Default::default(),
                    buffers: options.buffers,
                },
                primitive: options.primitive,
                depth_stencil: options.depth,
                multisample: options.multisample,
                fragment: Some(wgpu::FragmentState {
                    module: options.shader,
                    entry_point: Some(options.stages[1]),
                    compilation_options: Default::default(),
                    targets: &[Some(options.target)],
                }),
                multiview_mask: None,
                cache: None,
            })
    }
}

/// Describes a flat texture with one mip level and one sample.
pub(super) fn texture(
    size: Size,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: extent([size.width(), size.height()]),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// What differs from one pipeline to another.
pub(super) struct PipelineOptions<'a> {
    pub shader: &'a wgpu::ShaderModule,
    /// The names of the vertex and fragment functions.
    pub stages: [&'a str; 2],
    pub inputs: &'a wgpu::BindGroupLayout,
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub primitive: wgpu::PrimitiveState,
    pub depth: Option<wgpu::DepthStencilState>,
    pub multisample: wgpu::MultisampleState,
    pub target: wgpu::ColorTargetState,
}

/// Vertices that can be replaced, in a buffer that grows as needed.
pub(super) struct VertexBuffer(pub wgpu::Buffer);

impl VertexBuffer {
    pub fn new(gpu: &Gpu) -> Self {
        Self(gpu.buffer(4096, wgpu::BufferUsages::VERTEX))
    }

    pub fn fill(&mut self, gpu: &Gpu, items: &[impl bytemuck::Pod]) {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let size = bytes.len() as u64;
        if size > self.0.size() {
            let roomier = (size + size / 4).next_multiple_of(4);
            self.0 = gpu.buffer(roomier, wgpu::BufferUsages::VERTEX);
        }
        gpu.queue.write_buffer(&self.0, 0, bytes);
    }
}

pub(super) fn failed(cause: impl ToString) -> GraphicsError {
    GraphicsError::Failed(cause.to_string())
}

fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width,
        height,
        depth_or_array_layers: 1,
    }
}
