//! From the shapes that a kit lists to polygons, and from lit polygons to meshes.

pub mod block;
pub mod geometry;
pub mod mesh;
pub mod model;
pub mod round;
pub mod space;
