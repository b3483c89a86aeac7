//! Decoding a tile layer's data into global tile ids.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::data::Data;
use super::document::Layer;
use crate::base::error::{Result, Within, bail};
use crate::formats::number::Whole;
use crate::map::tile::Flip;

/// A global tile id, with flips in its top bits.
#[derive(Clone, Copy)]
pub(super) struct Gid(pub(super) u32);

impl Gid {
    /// Zero is no tile. The fourth flag only turns hexagons, but can outlive a change of orientation.
    pub(super) fn number(self) -> u32 {
        self.0 & (u32::MAX >> 4)
    }

    pub(super) fn flip(self) -> Flip {
        let bit = |index: u32| self.0 >> index & 1 == 1;
        Flip { mirror: [bit(31), bit(30)], diagonal: bit(29) }
    }
}

/// Exactly `count` ids.
pub(super) fn decode(data: Data, layer: &Layer, count: u64) -> Result<Vec<u32>> {
    let gids = match (data, layer.encoding.as_deref()) {
        (Data::Gids(gids), _) => gids,
        (Data::Text(text), Some("csv")) => csv(&text)?,
        (Data::Text(text), Some("base64") | None) => base64(text, layer.compression.as_deref(), count)?,
        (Data::Text(_), Some(other)) => bail!("unknown encoding `{other}`; csv and base64 are supported"),
    };
    if gids.len() as u64 != count {
        bail!("the data holds {} cells, but the width and height make {count}", gids.len());
    }
    Ok(gids)
}

fn csv(text: &str) -> Result<Vec<u32>> {
    // Some exporters end a row with only a line break, and some end the last with a comma.
    let rows = text.lines().map(str::trim).filter(|row| !row.is_empty());
    let fields = rows.flat_map(|row| row.strip_prefix(',').unwrap_or(row).split_terminator(','));
    let gids = fields.zip(1_u64..).map(|(field, nth)| field.parse().within(|| format!("cell {nth}")));
    gids.map(|gid| gid.map(|Whole(gid)| gid)).collect()
}

fn base64(mut text: String, compression: Option<&str>, count: u64) -> Result<Vec<u32>> {
    text.retain(|letter| !letter.is_ascii_whitespace());
    let packed = STANDARD_PAD_INDIFFERENT.decode(text).within(|| "malformed base64")?;
    let packed = packed.as_slice();
    let compression = compression.unwrap_or_default();
    let malformed = || format!("malformed {compression} data");
    let stream: Box<dyn Read> = match compression {
        "" | "none" => Box::new(packed),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).within(malformed)?),
        other => bail!("unknown compression `{other}`; gzip, zlib and zstd are supported"),
    };
    // One byte too many shows that the stream is too long, however far it would go on.
    let mut bytes = Vec::new();
    stream.take(4 * count + 1).read_to_end(&mut bytes).within(malformed)?;
    if bytes.len() as u64 > 4 * count {
        bail!("the data holds more than the {count} cells that the width and height make");
    }
    Ok(bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect())
}
