//! Reads the solids of Tiled maps and LDtk projects as boxes.
