//! Turns a picture of a web page into a 3D maze of islands and bridges.
