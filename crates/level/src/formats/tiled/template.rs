//! The templates that objects fill their gaps from. Each file is read once.

use std::collections::HashMap;
use std::mem;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::syntax::parse;
use super::{document, xml};
use crate::base::error::{Result, Within, bail};
use crate::formats::files;
use crate::formats::files::References;
use crate::map::metadata::Metadata;

pub(super) struct Template {
    pub(super) path: PathBuf,
    pub(super) object: document::Object,
    /// Its properties, shared among its instances.
    pub(super) meta: Arc<Metadata>,
    /// Loaded only for an object layer, because a tileset's own shapes may use this template.
    pub(super) tileset: Option<document::Tileset>,
}

#[derive(Default)]
pub(super) struct Templates(HashMap<PathBuf, Rc<Template>>);

impl Templates {
    /// The template of an object that is written in the file `from`.
    pub(super) fn of(
        &mut self,
        object: &document::Object,
        from: &Path,
        references: &mut References,
    ) -> Result<Option<Rc<Template>>> {
        let Some(reference) = &object.template else { return Ok(None) };
        let path = files::resolve(from, reference);
        if !self.0.contains_key(&path) {
            let template =
                references.load(&path, |text| Template::parse(&path, text)).within(|| "template")?;
            self.0.insert(path.clone(), Rc::new(template));
        }
        Ok(self.0.get(&path).cloned())
    }
}

impl Template {
    fn parse(path: &Path, text: &str) -> Result<Self> {
        let document::Template { tileset, mut object } = parse(text, xml::template)?;
        if object.template.is_some() {
            bail!("a template cannot use another template");
        }
        let meta =
            Arc::new(Metadata { properties: mem::take(&mut object.properties), ..Metadata::default() });
        Ok(Self { path: path.to_owned(), object, meta, tileset })
    }
}
