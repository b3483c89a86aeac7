use std::fs;

use jostle::{DVec2, Slope};
use jostle_level::{Error, Import, Level, Piece, Role, Selector};
use tempfile::TempDir;

pub(crate) const CAVE: &str = "tests/fixtures/cave.tmx";

pub(crate) fn selector(text: &str) -> Selector {
    text.parse().unwrap()
}

pub(crate) fn solid(text: &str) -> Import {
    Import::new().solid(selector(text))
}

pub(crate) fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// Writes the files and reads the first.
pub(crate) fn read_files(import: &Import, files: &[(&str, &str)]) -> Result<Level, Error> {
    import.read(folder(files).path().join(files[0].0))
}

pub(crate) fn read(import: &Import, text: &str) -> Level {
    read_files(import, &[("map", text)]).unwrap()
}

#[track_caller]
pub(crate) fn assert_refused(result: Result<Level, Error>, naming: &[&str]) {
    let message = result.unwrap_err().to_string();
    for words in naming {
        assert!(message.contains(words), "`{words}` is missing from: {message}");
    }
}

/// The boxes of one role as x, y, width and height, in order of x and then y.
pub(crate) fn boxes(level: &Level, role: Role) -> Vec<[f64; 4]> {
    let pieces = level.pieces().iter().filter(|piece| piece.role == role && piece.slope.is_none());
    let mut boxes: Vec<_> = pieces.map(|it| [it.min[0], it.min[1], it.size[0], it.size[1]]).collect();
    boxes.sort_by(|a, b| a.partial_cmp(b).unwrap());
    boxes
}

pub(crate) fn solids(level: &Level) -> Vec<[f64; 4]> {
    boxes(level, Role::Solid)
}

/// The slopes of one role, as for [`boxes`].
pub(crate) fn slopes(level: &Level, role: Role) -> Vec<([f64; 4], Slope)> {
    let pieces = level.pieces().iter().filter(|piece| piece.role == role);
    let mut slopes: Vec<_> =
        pieces.filter_map(|it| Some(([it.min[0], it.min[1], it.size[0], it.size[1]], it.slope?))).collect();
    slopes.sort_by(|a, b| a.partial_cmp(b).unwrap());
    slopes
}

pub(crate) fn covers(piece: &Piece, point: DVec2) -> bool {
    let from_center = point - (piece.min + piece.size / 2.0);
    from_center.abs().cmple(piece.size / 2.0).all()
        && piece.slope.is_none_or(|slope| slope.normal(piece.size).dot(from_center) <= 0.0)
}

pub(crate) fn is_covered(level: &Level, point: [f64; 2]) -> bool {
    level.pieces().iter().any(|piece| covers(piece, point.into()))
}

pub(crate) fn printed<T: ToString>(items: &[T]) -> String {
    Vec::from_iter(items.iter().map(T::to_string)).join(" ")
}

pub(crate) fn object_layer(name: &str, objects: &str) -> String {
    format!("<objectgroup name='{name}'>{objects}</objectgroup>")
}

pub(crate) fn polygon(points: &str) -> String {
    format!("<object><polygon points='{points}'/></object>")
}

pub(crate) fn flag(name: &str) -> String {
    format!("<properties><property name='{name}' type='bool' value='true'/></properties>")
}

/// A tileset whose first tiles have these collision shapes.
pub(crate) fn shaped_tiles(shapes: &[&str]) -> String {
    let tile = |(id, shapes)| format!("<tile id='{id}'><objectgroup>{shapes}</objectgroup></tile>");
    format!(
        "<tileset firstgid='1' name='set'>{}</tileset>",
        String::from_iter(shapes.iter().enumerate().map(tile))
    )
}

/// An XML map with a grid of 10 pixels.
pub(crate) fn tmx(body: &str) -> String {
    format!("<map orientation='orthogonal' tilewidth='10' tileheight='10'>\n{body}</map>")
}

/// A JSON map with a grid of 10 pixels.
pub(crate) fn tmj(tilesets: &str, layers: &str) -> String {
    format!(r#"{{"tilewidth": 10, "tileheight": 10, "tilesets": [{tilesets}], "layers": [{layers}]}}"#)
}

/// A tile layer whose rows are set apart by spaces.
pub(crate) fn layer(name: &str, rows: &str) -> String {
    let height = rows.split(' ').count();
    let csv = rows.replace(' ', ",\n");
    let width = csv.split(',').count() / height;
    format!(
        "<layer name='{name}' width='{width}' height='{height}'><data encoding='csv'>{csv}</data></layer>"
    )
}

pub(crate) fn packed_layer(width: u64, height: u64, compression: &str, bytes: &[u8]) -> String {
    use base64::Engine;
    let text = base64::engine::general_purpose::STANDARD.encode(bytes);
    let data = format!("<data encoding='base64' compression='{compression}'>\n {text}\n</data>");
    format!("<layer name='A' width='{width}' height='{height}'>{data}</layer>")
}

pub(crate) fn compress(compression: &str, bytes: &[u8]) -> Vec<u8> {
    use std::io::Read;
    let (mut packed, effort) = (Vec::new(), flate2::Compression::fast());
    match compression {
        "gzip" => flate2::read::GzEncoder::new(bytes, effort).read_to_end(&mut packed).unwrap(),
        "zlib" => flate2::read::ZlibEncoder::new(bytes, effort).read_to_end(&mut packed).unwrap(),
        "zstd" => {
            return ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest);
        }
        _ => return bytes.to_vec(),
    };
    packed
}
