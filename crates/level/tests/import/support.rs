use std::fs;

use jostle_level::{Error, Import, Level, Role, Selector};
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

/// The pieces of one role as x, y, width and height, in order of x and then y.
pub(crate) fn boxes(level: &Level, role: Role) -> Vec<[f64; 4]> {
    let pieces = level.pieces().iter().filter(|piece| piece.role == role);
    let mut boxes: Vec<_> = pieces.map(|it| [it.min[0], it.min[1], it.size[0], it.size[1]]).collect();
    boxes.sort_by(|a, b| a.partial_cmp(b).unwrap());
    boxes
}

pub(crate) fn solids(level: &Level) -> Vec<[f64; 4]> {
    boxes(level, Role::Solid)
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
