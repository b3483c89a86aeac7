//! Filling a closed outline.
//!
//! Each slanted edge becomes the face of slopes that lie inside it. Their legs then stand in for the edge, which
//! leaves a region of level and upright edges, and that is cut into boxes. Slopes may overlap each other.

use i_overlay::core::fill_rule::FillRule;
use jostle::Vector;

use super::columns::columns;
use super::edge::{self, Edge};
use super::edge_tree::EdgeTree;
use super::stairs::{Stair, stairs};
use super::{Budget, Part, line, tidy};
use crate::base::error::Result;
use crate::output::level::Role;

pub(super) fn parts(corners: Vec<Vector>, role: Role, budget: &mut Budget) -> Result<Vec<Part>> {
    let rings = tidy::untangle(corners, budget)?;
    let edges: Vec<Edge> = rings.iter().flat_map(|ring| edge::around(ring)).collect();
    if role == Role::OneWay && edges.iter().any(|edge| edge.is_slanted()) {
        // Parts inside it would catch whoever jumps through.
        return Ok(edges.into_iter().filter(|edge| edge.faces_up()).map(line::ledge).collect());
    }
    let outline = EdgeTree::new(edges);
    let (mut parts, mut stepped_rings) = (Vec::new(), Vec::new());
    for ring in &rings {
        let mut stepped = Vec::new();
        for edge in edge::around(ring) {
            if !edge.is_slanted() {
                stepped.push(edge.from);
                continue;
            }
            for Stair { face, fits } in stairs(edge, &outline, budget)? {
                stepped.extend([face.from, face.corner()]);
                // In a sharp tip the ground stays whole and smooth, and the underside gives way.
                if fits || face.faces_up() {
                    parts.push(face.slope(role));
                }
            }
        }
        stepped_rings.push(stepped);
    }
    // Where slopes overlap or jut out, the stepped rings wind backwards.
    let boxes = columns(&tidy::filled(&stepped_rings, FillRule::Positive));
    parts.extend(boxes.into_iter().map(|[min, max]| Part::between(min, max, None, role)));
    Ok(parts)
}
