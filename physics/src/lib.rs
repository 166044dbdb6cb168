//! Rolling balls on triangle meshes, ghost objects, moving platforms and a fixed-rate runner.
