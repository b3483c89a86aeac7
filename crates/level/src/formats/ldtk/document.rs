//! The parts of an LDtk project that bear on geometry, as written.

use serde::Deserialize;
use serde_json::Value;

use super::version;
use crate::base::error::Result;
use crate::formats::number::{Real, Whole};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Project {
    pub(super) default_grid_size: Option<Whole<u32>>,
    pub(super) defs: Definitions,
    /// A project has either a layout and levels of its own, or worlds that each do.
    pub(super) world_layout: Option<Layout>,
    pub(super) levels: Vec<Level>,
    pub(super) worlds: Vec<World>,
    #[serde(skip)]
    pub(super) lacks_definitions: bool,
}

impl Project {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        version::check(text)?;
        Ok(serde_json::from_str(text)?)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct World {
    pub(super) identifier: String,
    pub(super) world_layout: Option<Layout>,
    pub(super) levels: Vec<Level>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Layout {
    Free,
    GridVania,
    LinearHorizontal,
    LinearVertical,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level {
    pub(super) identifier: String,
    pub(super) world_x: Option<Real>,
    pub(super) world_y: Option<Real>,
    pub(super) px_wid: Real,
    pub(super) px_hei: Real,
    pub(super) external_rel_path: Option<String>,
    pub(super) layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(rename = "__type")]
    pub(super) kind: String,
    #[serde(rename = "__cWid")]
    pub(super) columns: Whole<u32>,
    #[serde(rename = "__cHei")]
    pub(super) rows: Whole<u32>,
    #[serde(rename = "__gridSize")]
    pub(super) grid_size: Whole<u32>,
    #[serde(rename = "__pxTotalOffsetX")]
    pub(super) total_offset_x: Option<Real>,
    #[serde(rename = "__pxTotalOffsetY")]
    pub(super) total_offset_y: Option<Real>,
    pub(super) px_offset_x: Option<Real>,
    pub(super) px_offset_y: Option<Real>,
    #[serde(rename = "__tilesetDefUid")]
    pub(super) tileset_uid: Option<Whole<i64>>,
    pub(super) int_grid_csv: Option<Vec<Whole<u32>>>,
    /// What `intGridCsv` replaced.
    pub(super) int_grid: Option<Vec<SparseValue>>,
    #[serde(default)]
    pub(super) grid_tiles: Vec<Tile>,
    #[serde(default)]
    pub(super) auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub(super) entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseValue {
    pub(super) coord_id: Whole<u32>,
    /// One less than the value that `intGridCsv` would hold.
    pub(super) v: Whole<i32>,
}

#[derive(Deserialize)]
pub(super) struct Tile {
    pub(super) px: [Real; 2],
    #[serde(default, rename = "t")]
    pub(super) id: Whole<u32>,
    /// Bit 0 mirrors it horizontally, and bit 1 vertically.
    #[serde(default, rename = "f")]
    pub(super) flips: Whole<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    pub(super) px: [Real; 2],
    /// Early versions leave the pivot and the size to the definition.
    #[serde(rename = "__pivot")]
    pub(super) pivot: Option<[Real; 2]>,
    pub(super) width: Option<Real>,
    pub(super) height: Option<Real>,
    #[serde(default, rename = "__tags")]
    pub(super) tags: Vec<String>,
    pub(super) iid: Option<String>,
    #[serde(default)]
    pub(super) field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(default, rename = "__value")]
    pub(super) value: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Definitions {
    pub(super) layers: Vec<LayerDefinition>,
    pub(super) entities: Vec<EntityDefinition>,
    pub(super) tilesets: Vec<TilesetDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub(super) identifier: String,
    pub(super) int_grid_values: Vec<ValueDefinition>,
    pub(super) int_grid_values_groups: Vec<GroupDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ValueDefinition {
    /// Early versions number the values by their order.
    pub(super) value: Option<Whole<u32>>,
    pub(super) identifier: Option<String>,
    pub(super) group_uid: Option<Whole<i64>>,
}

#[derive(Deserialize)]
pub(super) struct GroupDefinition {
    pub(super) uid: Whole<i64>,
    pub(super) identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntityDefinition {
    pub(super) identifier: String,
    pub(super) width: Real,
    pub(super) height: Real,
    pub(super) pivot_x: Real,
    pub(super) pivot_y: Real,
    pub(super) tags: Vec<String>,
    pub(super) field_defs: Vec<FieldDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct FieldDefinition {
    pub(super) identifier: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TilesetDefinition {
    pub(super) uid: Whole<i64>,
    pub(super) identifier: String,
    pub(super) enum_tags: Vec<EnumTag>,
    pub(super) custom_data: Vec<CustomData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumTag {
    pub(super) enum_value_id: String,
    pub(super) tile_ids: Vec<Whole<u32>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CustomData {
    pub(super) tile_id: Whole<u32>,
    pub(super) data: String,
}
