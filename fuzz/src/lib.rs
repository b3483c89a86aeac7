//! What the fuzz targets share. Each check panics when a promise is broken.

pub mod calls;
pub mod envelope;
pub mod future;
pub mod solid;
pub mod wire;
