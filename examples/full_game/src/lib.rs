//! Turns any web page into a 3D maze, and rolls a ball through it by the tilt of your phone.
