//! Merged meshes, shader-animated instances, selective glow, reflections and adaptive quality for wgpu.
